/* Reads the settings of a source that say how its files and its values are written. Their keys must
 * also be in the list in parser.c. docs/input.md describes them. */
#ifndef GK_MAPPING_SPEC_SOURCE_FORMAT_H
#define GK_MAPPING_SPEC_SOURCE_FORMAT_H

#include "mapping/spec/yaml_decoder.h"

void gk_read_source_format(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                           gk_source *source);

/* Reads the settings for parsing values, which both a source and a property's type may have.
 * `dates` is for the temporal types, and `numbers` for all others. */
void gk_read_parse_options(gk_decoder *dec, const gk_yaml *node, gk_parse_options *dates,
                           gk_parse_options *numbers);

#endif
