/* The names, key spaces, edge types and indexes of a build in progress.
 *
 * Names get numbers in the order in which workers meet them, which differs from run to run. When no
 * more can come, gk_registry_rank maps those to their ranks in byte order, which the store uses.
 * Until then it is safe for many threads at once; entries stay put and do not change. */
#ifndef GK_BUILDER_REGISTRY_H
#define GK_BUILDER_REGISTRY_H

#include <pthread.h>

#include "base/string_set.h"
#include "graphkiln/builder.h"
#include "store/catalog/catalog.h"

typedef struct {
    gk_key_space space;
    gk_on_conflict on_conflict;
    const gk_conflict_exception *exceptions;
    size_t exception_count;
    uint16_t number;
    const uint16_t *labels; /* the numbers of the space's labels */
    atomic_uint_least64_t count;
} gk_space_entry;

typedef struct {
    gk_edge_type type;
    gk_on_conflict on_conflict;
    bool hidden_identity;
    uint16_t number;
    uint16_t identity[GK_MAX_KEY_PARTS];
} gk_type_entry;

typedef struct {
    gk_index index;
    uint16_t number;
    atomic_bool looked_into; /* by edges */
    atomic_uint_least64_t count;
} gk_index_entry;

/* How an edge finds an end: by its key, or by a value in an index, where several vertices with that
 * value make a bad row, or mean the one with the least id, or an edge to each, or no edge. */
typedef enum { GK_BY_KEY, GK_BY_ONE, GK_BY_FIRST, GK_BY_ALL, GK_BY_NONE, GK_MATCHINGS } gk_matching;

/* One kind of name. The last three members are set by ranking. */
typedef struct {
    gk_string_set names;
    gk_buf entries;    /* by number: pointers, for key spaces and edge types */
    uint16_t *ranks;   /* by number */
    uint16_t *numbers; /* by rank */
    bool reordered;    /* whether any rank differs from its number */
} gk_name_table;

typedef struct {
    pthread_mutex_t lock;
    gk_arena arena;
    gk_name_table rosters[GK_DICTIONARIES];
    gk_name_table spaces;
    gk_buf indexes;        /* pointers; in the catalog's order once ranked */
    uint16_t *index_ranks; /* by number */
    bool any_unique;
} gk_registry;

void gk_registry_init(gk_registry *registry, gk_budget *budget);
void gk_registry_release(gk_registry *registry);

/* Why some text cannot be a name, to follow the text in a message; NULL if it can. */
const char *gk_name_fault(gk_bytes name);

/* These fail with GK_INVALID. The registry makes these checks itself. */
gk_status gk_name_check(gk_bytes name, gk_error *error);
gk_status gk_new_key_space_check(const gk_new_key_space *space, gk_error *error);
gk_status gk_new_edge_type_check(const gk_new_edge_type *type, gk_error *error);
gk_status gk_new_index_check(const char *const *properties, size_t count, gk_error *error);

/* The number of a label or a property's name, old or new. */
gk_status gk_registry_name(gk_registry *registry, gk_dictionary_id dictionary, gk_bytes name,
                           uint16_t *number, gk_error *error);

/* Renumbers the names so far by rank, so that they need not be renumbered in every record. Nothing
 * may hold their numbers yet. */
gk_status gk_registry_presort(gk_registry *registry, gk_dictionary_id dictionary, gk_error *error);

/* These give the entry that has the name already, if there is one. */
gk_status gk_registry_space(gk_registry *registry, const gk_new_key_space *space,
                            const gk_space_entry **entry, gk_error *error);
gk_status gk_registry_type(gk_registry *registry, const gk_new_edge_type *type,
                           const gk_type_entry **entry, gk_error *error);

/* NULL if there is none. */
const gk_space_entry *gk_registry_find_space(gk_registry *registry, gk_bytes name);
const gk_type_entry *gk_registry_find_type(gk_registry *registry, gk_bytes name);

/* Unless `entry` is NULL it is set, and edges may look into the index. */
gk_status gk_registry_index(gk_registry *registry, const gk_space_entry *space,
                            const char *const *properties, size_t count,
                            const gk_index_entry **entry, gk_error *error);

int gk_index_compare(const gk_index *a, const gk_index *b);

/* Ranks the names so far, and makes `catalog` anew from them and the entries' counts. */
gk_status gk_registry_rank(gk_registry *registry, gk_catalog *catalog, gk_error *error);

static inline void *gk_name_table_entry(const gk_name_table *roster, size_t number) {
    return GK_ITEMS(void *, &roster->entries)[number];
}

static inline void *gk_name_table_ranked(const gk_name_table *roster, size_t rank) {
    return gk_name_table_entry(roster, roster->numbers[rank]);
}

/* Replaces the numbers in cells by ranks. */
void gk_registry_rank_cells(const gk_registry *registry, gk_dictionary_id properties,
                            uint8_t *cells, size_t size);

#endif
