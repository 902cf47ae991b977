/* Checks that the rules, settings and declarations of a plan agree with each other. */
#ifndef GK_MAPPING_SPEC_VALIDATE_H
#define GK_MAPPING_SPEC_VALIDATE_H

#include "mapping/spec/plan.h"

/* Checks all that can be known before any file is opened. The loader calls the two functions below
 * for the rest. */
gk_status gk_plan_validate(const gk_mapping *mapping, gk_error *error);

/* Refuses any setting that does not apply to the source's format. That format may be known only
 * once the source's files have been found. */
gk_status gk_source_check_settings(const gk_mapping *mapping, const gk_source *source,
                                   gk_error *error);

/* Fails with GK_INVALID if a rule does not suit the declaration of a label or an edge type. */
gk_status gk_rule_check(const gk_rule *rule, const gk_declaration *entry, gk_error *error);

#endif
