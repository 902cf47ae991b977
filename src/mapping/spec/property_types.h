/* Reads a `types` map, which gives each property the name of a type, or a type with settings. */
#ifndef GK_MAPPING_SPEC_PROPERTY_TYPES_H
#define GK_MAPPING_SPEC_PROPERTY_TYPES_H

#include "mapping/spec/yaml_decoder.h"

gk_property_types gk_read_property_types(gk_decoder *dec, const gk_yaml *node);

#endif
