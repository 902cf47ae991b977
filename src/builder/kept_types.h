/* Remembers the types of a build's properties. The store keeps those that end up without a value,
 * so that a later build on it does not take their values for text. */
#ifndef GK_BUILDER_KEPT_TYPES_H
#define GK_BUILDER_KEPT_TYPES_H

#include <pthread.h>

#include "base/string_set.h"
#include "store/catalog/catalog.h"

typedef struct {
    pthread_mutex_t lock;
    gk_string_set entries;
} gk_kept_types;

void gk_kept_types_init(gk_kept_types *types, gk_budget *budget);
void gk_kept_types_release(gk_kept_types *types);

/* Any thread may add a type. The build's own comes before a base's. */
gk_status gk_kept_types_add(gk_kept_types *types, gk_kept_type kept, bool of_base, gk_error *error);
gk_status gk_kept_types_add_base(gk_kept_types *types, const gk_catalog *base, gk_error *error);

/* Gives a catalog one type for each property, in a fixed order. They last as long as `types`. */
gk_status gk_kept_types_list(const gk_kept_types *types, gk_catalog *catalog, gk_error *error);

#endif
