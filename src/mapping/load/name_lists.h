/* Reads the lists of names that a rule has for a row: the labels that it adds, and the labels and
 * properties that it removes. */
#ifndef GK_MAPPING_LOAD_NAME_LISTS_H
#define GK_MAPPING_LOAD_NAME_LISTS_H

#include "mapping/load/converter.h"

/* Checks the current row's lists for the current rule, and returns whether a column gave any name.
 */
bool gk_check_name_lists(gk_converter *converter, const gk_element_plan *element);

/* Returns a copy of the current row's cells, with its removals before them and its labels behind.
 * The plan must be registered. */
gk_bytes gk_add_name_lists(gk_converter *converter, const gk_element_plan *element, gk_bytes cells);

static inline bool gk_rule_has_name_lists(const gk_rule *rule) {
    return rule->lists[GK_EXTRA_LABELS].count || rule->lists[GK_REMOVED_LABELS].count ||
           rule->lists[GK_REMOVED_PROPERTIES].count;
}

#endif
