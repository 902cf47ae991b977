/* graphkiln's own mapping format, to a plan. docs/mapping.md describes it. */
#ifndef GK_MAPPING_SPEC_PARSER_H
#define GK_MAPPING_SPEC_PARSER_H

#include "mapping/spec/yaml_decoder.h"

void gk_plan_read(gk_decoder *dec, const gk_yaml *root, gk_mapping *mapping);

/* The parts of a source: how its files are written, and what to make of their rows. */
void gk_read_source_format(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                           gk_source *source);
void gk_native_read_rules(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source);

gk_property_types gk_read_property_types(gk_decoder *dec, const gk_yaml *node);

/* Those of a source's or a type's keys that say how its values are written. */
void gk_read_parse_options(gk_decoder *dec, const gk_yaml *node, gk_parse_options *dates,
                           gk_parse_options *numbers);

/* Adds a condition to the written steps, and returns the name of its column; NULL for no node. */
const char *gk_native_add_test(gk_decoder *dec, const gk_yaml *node, gk_buf *steps);

#endif
