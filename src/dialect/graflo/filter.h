/* Translates a vertex type's filters into conditions that are never null. */
#ifndef GK_DIALECT_GRAFLO_FILTER_H
#define GK_DIALECT_GRAFLO_FILTER_H

#include "dialect/graflo/pipeline.h"

/* Returns the condition that the fields pass a filter, or a list of filters. */
const gk_term *gk_graflo_filter(gk_translator *tr, const gk_yaml *filter, const gk_ptrs *fields);

#endif
