/* Reads graphkiln's own mapping format from a YAML tree into a plan. docs/mapping.md describes the
 * format. Each map's keys are listed in the function that reads it, and any other key is
 * refused. */
#ifndef GK_MAPPING_SPEC_PARSER_H
#define GK_MAPPING_SPEC_PARSER_H

#include "mapping/spec/yaml_decoder.h"

/* Fills in the mapping's declarations and sources. A failure is left in the decoder. */
void gk_plan_read(gk_decoder *dec, const gk_yaml *root, gk_mapping *mapping);

#endif
