/* Keys that people typed may differ by accident: "Max", "MAX" and " Max". They stay apart, since no
 * value is ever changed, but the report warns of them. Only small key spaces are looked at. */
#ifndef GK_BUILDER_VERTICES_SIMILAR_KEYS_H
#define GK_BUILDER_VERTICES_SIMILAR_KEYS_H

#include "builder/lookup/key_lookup.h"
#include "builder/owned_report.h"

/* The lookup must be sealed. */
gk_status gk_similar_keys_report(const gk_lookup *lookup, gk_owned_report *report, gk_error *error);

#endif
