/* Completes a plan from the base stores that the build starts from. Their schemas supply whatever
 * keys, types, labels, indexes and uniqueness the mapping leaves out. */
#ifndef GK_MAPPING_SPEC_INHERIT_H
#define GK_MAPPING_SPEC_INHERIT_H

#include "mapping/spec/yaml_decoder.h"

/* Completes the declarations, and fails the decoder if one of them contradicts a base. */
void gk_plan_inherit(gk_decoder *dec, gk_mapping *mapping);

#endif
