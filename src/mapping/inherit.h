/* What a mapping leaves unsaid, its bases say: keys, types, labels, indexes and uniqueness. */
#ifndef GK_MAPPING_INHERIT_H
#define GK_MAPPING_INHERIT_H

#include "mapping/form.h"

/* Completes the declarations, and fails the form where they contradict a base. */
void gk_mapping_inherit(gk_form *form, gk_mapping *mapping);

#endif
