/* Makes the keys of a rule's vertices or references from their columns. */
#ifndef GK_MAPPING_LOAD_KEYS_H
#define GK_MAPPING_LOAD_KEYS_H

#include "mapping/load/converter.h"

/* Makes the keys of the selected rows, which all have one plan, in the current rule's output. The
 * rows that have a key get GK_MADE. */
void gk_convert_keys(gk_converter *converter, gk_element_plan *element, gk_selection selection);

/* Returns whether every part of the current row's key is blank. */
bool gk_key_is_blank(const gk_converter *converter, const gk_element_plan *element);

/* Marks the current row as bad if a required field is blank. */
void gk_check_required(gk_converter *converter, const gk_property_plan *target,
                       const gk_field *field, bool may_be_empty_text);

#endif
