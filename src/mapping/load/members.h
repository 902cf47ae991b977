/* `properties_from`: the members of an object become properties.
 *
 * Each member takes the object's place in the row for a moment, and is converted as that column
 * would be. Its cell is then sorted in among the cells that the rule's columns gave. */
#ifndef GK_MAPPING_LOAD_MEMBERS_H
#define GK_MAPPING_LOAD_MEMBERS_H

#include "mapping/load/converter.h"

/* Adds the members of a rule's object to the cells that it has just made. */
void gk_convert_members(gk_converter *converter, gk_bound_rule *bound, gk_element_plan *element);

#endif
