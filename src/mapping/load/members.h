/* `properties_from`: the members of an object become properties.
 *
 * Each member is cast as a field of that column would be. Its cell is then sorted in among the
 * cells that the rule's columns gave. */
#ifndef GK_MAPPING_LOAD_MEMBERS_H
#define GK_MAPPING_LOAD_MEMBERS_H

#include "mapping/load/converter.h"

/* Returns the current row's cells with the members of a rule's object among them. `properties` are
 * those that the cells may have, in order. What its nulls clear is added to the converter's
 * `removals`. */
gk_bytes gk_convert_members(gk_converter *converter, gk_bound_rule *bound,
                            const gk_element_plan *element, gk_property_plan *const *properties,
                            gk_bytes cells);

#endif
