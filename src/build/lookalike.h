/* Keys that people typed may differ by accident: "Max", "MAX" and " Max". They stay apart, since no
 * value is ever changed, but the report warns of them. Only small key spaces are looked at. */
#ifndef GK_BUILD_LOOKALIKE_H
#define GK_BUILD_LOOKALIKE_H

#include "build/lookup.h"
#include "build/report.h"

/* The lookup must be sealed. */
gk_status gk_lookalikes_report(const gk_lookup *lookup, gk_owned_report *report, gk_error *error);

#endif
