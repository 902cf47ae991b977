/* Writes the times that reports have measured. */
#ifndef GK_OUTPUT_JSON_SECONDS_H
#define GK_OUTPUT_JSON_SECONDS_H

#include "value/json_writer.h"

/* Writes a time with six significant digits, and always with a point or an exponent. */
void gk_json_write_seconds(gk_json_writer *json, double seconds);

#endif
