/* The keys of a JSON source, which are its columns. JSON has no header, so they are numbered as
 * they are met, by any number of threads. */
#ifndef GK_SOURCE_JSON_KEYS_H
#define GK_SOURCE_JSON_KEYS_H

#include "base/string_set.h"
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock; /* guards what follows */
    gk_string_set names;
    gk_buf met; /* a bool for each: whether an object has it */
    size_t met_count;
} gk_json_keys;

#define GK_TOO_MANY_KEYS (GK_NO_NAME - 1)

void gk_json_keys_init(gk_json_keys *keys, gk_budget *budget);
void gk_json_keys_release(gk_json_keys *keys);

/* Returns a key's column, GK_TOO_MANY_KEYS past the limit, or GK_NO_NAME when out of memory.
 * Without `met` it only reserves one. */
uint32_t gk_json_keys_add(gk_json_keys *keys, gk_bytes name, bool met);

size_t gk_json_keys_count(gk_json_keys *keys);

/* Returns a column's key, with a NUL behind it. It lasts until the keys are released. */
gk_bytes gk_json_keys_name(gk_json_keys *keys, size_t column);

#endif
