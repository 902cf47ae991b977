/* graphkiln's own mapping format, to a plan. docs/mapping.md describes it. */
#ifndef GK_MAPPING_NATIVE_H
#define GK_MAPPING_NATIVE_H

#include "mapping/form.h"

void gk_native_read(gk_form *form, const gk_node *root, gk_mapping *mapping);

/* The parts of a source: how its files are written, and what to make of their rows. */
void gk_native_read_format(gk_form *form, const gk_node *node, gk_compiler *compiler,
                           gk_source *source);
void gk_native_read_rules(gk_form *form, const gk_node *node, gk_source *source);

#endif
