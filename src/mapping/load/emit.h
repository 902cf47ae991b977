/* Feeds a converted batch to the builder. Names from columns are registered only now, so that a bad
 * row leaves none behind. */
#ifndef GK_MAPPING_LOAD_EMIT_H
#define GK_MAPPING_LOAD_EMIT_H

#include "mapping/load/converter.h"

/* Feeds what the rules have made, except from the parents that are `bad`. */
void gk_convert_emit(gk_converter *converter, const bool *bad);

#endif
