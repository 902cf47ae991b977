/* Enters a mapping's key spaces, edge types and indexes in the builder's registry. */
#ifndef GK_MAPPING_LOAD_DECLARE_H
#define GK_MAPPING_LOAD_DECLARE_H

#include "mapping/load/bind.h"

/* Registers all that the mapping names outright. No binding may be alive. */
gk_status gk_load_declare(gk_load *load, gk_error *error);

/* Gives a plan its entry in the registry. */
gk_status gk_element_plan_register(gk_load *load, gk_rule_kind kind, gk_element_plan *element,
                                   gk_error *error);

/* Returns whether a source that is read in pass 2 takes edge types from a column. */
bool gk_load_has_late_edge_types(const gk_load *load);

#endif
