/* What a mapping leaves unsaid, its bases say: keys, types, labels, indexes and uniqueness. */
#ifndef GK_MAPPING_SPEC_INHERIT_H
#define GK_MAPPING_SPEC_INHERIT_H

#include "mapping/spec/yaml_decoder.h"

/* Completes the declarations, and fails the form where they contradict a base. */
void gk_plan_inherit(gk_decoder *dec, gk_mapping *mapping);

#endif
