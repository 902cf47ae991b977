/* Makes the cells of a rule's vertices or edges from their columns. */
#ifndef GK_MAPPING_LOAD_PROPERTIES_H
#define GK_MAPPING_LOAD_PROPERTIES_H

#include "mapping/load/converter.h"

/* Makes the cells of the selected rows, which all have one plan, in the current rule's output.
 * Either all of them delete or none does. */
void gk_convert_properties(gk_converter *converter, gk_element_plan *element,
                           gk_selection selection);

/* Returns whether the current row has a value for any property that the last call looked at. */
bool gk_has_property_values(const gk_converter *converter);

#endif
