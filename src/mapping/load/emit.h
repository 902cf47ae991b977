/* Feeds a converted row to the builder. Names from columns are registered only now, so that a bad
 * row leaves none behind. */
#ifndef GK_MAPPING_LOAD_EMIT_H
#define GK_MAPPING_LOAD_EMIT_H

#include "mapping/load/converter.h"

/* Checks a vertex's extra labels, and returns whether a column gave any. */
bool gk_convert_check_labels(gk_converter *converter, const gk_bound_rule *bound);

/* Feeds what the rules made. */
gk_status gk_convert_emit(gk_converter *converter);

#endif
