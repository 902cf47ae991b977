/* Writes what check --json prints, which is also a part of a build's summary. */
#ifndef GK_OUTPUT_JSON_CHECK_JSON_H
#define GK_OUTPUT_JSON_CHECK_JSON_H

#include "graphkiln/check.h"
#include "value/json_writer.h"

/* Adds the report's members to the open object. */
void gk_json_add_check_members(gk_json_writer *json, const gk_check_report *report);

#endif
