/* The names, key spaces, edge types, indexes and constraints of a build in progress.
 *
 * Names get numbers in the order in which workers meet them, which differs from run to run. When no
 * more can come, gk_registry_rank maps those to their ranks in byte order, which the store uses.
 * Until then it is safe for many threads at once; entries stay put and do not change. */
#ifndef GK_BUILDER_REGISTRY_H
#define GK_BUILDER_REGISTRY_H

#include <pthread.h>

#include "base/string_set.h"
#include "builder/declaration.h"
#include "builder/kept_types.h"
#include "builder/origin.h"
#include "store/catalog/catalog.h"

typedef struct {
    gk_key_space space;
    bool dropped_key;
    gk_on_conflict on_conflict;
    const gk_conflict_exception *exceptions;
    size_t exception_count;
    uint16_t number;
    const uint16_t *labels; /* the numbers of the space's labels */
    atomic_uint_least64_t count;
    atomic_bool has_own_labels;       /* Some row has given a vertex a label beside the space's. */
    _Atomic(gk_row_id) last_deletion; /* the last row to delete one of its vertices, or 0 */
} gk_space_entry;

static inline bool gk_space_gives_label(const gk_space_entry *space, uint16_t label) {
    for (size_t i = 0; i < space->space.label_count; i++)
        if (space->labels[i] == label) return true;
    return false;
}

typedef struct {
    gk_edge_type type;
    gk_on_conflict on_conflict;
    bool hidden_identity;
    gk_edge_match match;
    uint16_t number;
    uint16_t identity[GK_MAX_KEY_PARTS];
    bool becomes_unique;   /* It is not so in the first base. */
    atomic_bool has_marks; /* See edge_marks.h. */
} gk_type_entry;

typedef struct {
    gk_index index;
    uint16_t number;
    atomic_bool referenced; /* Edges find their ends through it. */
    atomic_uint_least64_t count;
} gk_index_entry;

/* The names of one kind, such as labels. Ranking sets the last three members. */
typedef struct {
    gk_string_set names;
    gk_buf only_removed; /* by number, up to the last that is true: a bool */
    gk_buf entries;      /* by number: pointers, for key spaces and edge types */
    uint16_t *ranks;     /* by number */
    uint16_t *numbers;   /* by rank */
    bool reordered;      /* whether any rank differs from its number */
} gk_name_table;

typedef struct {
    pthread_mutex_t lock;
    gk_arena arena;
    gk_name_table tables[GK_DICTIONARIES];
    gk_name_table spaces;
    gk_buf indexes;        /* pointers; in the catalog's order once ranked */
    uint16_t *index_ranks; /* by number */
    gk_buf constraints;    /* gk_constraint; in the catalog's order once ranked */
    gk_kept_types kept_types;
    bool any_unique; /* among the edge types */
} gk_registry;

void gk_registry_init(gk_registry *registry, gk_budget *budget);
void gk_registry_release(gk_registry *registry);

/* Gives the number of a label or a property name, which is added if it is new. */
gk_status gk_registry_name(gk_registry *registry, gk_dictionary_id dictionary, gk_bytes name,
                           uint16_t *number, gk_error *error);

/* Does the same for a name that a row removes. Unless something gives that name too, it is ranked
 * after all others, and the catalog lacks it. */
gk_status gk_registry_removed_name(gk_registry *registry, gk_dictionary_id dictionary,
                                   gk_bytes name, uint16_t *number, gk_error *error);

/* The numbers that one thread has been given, so that it need not take the lock for them again. */
typedef struct {
    gk_string_set names;
    gk_buf numbers;
    bool of_removals; /* The caller sets this if the names are those that rows remove. */
} gk_name_cache;

void gk_name_cache_init(gk_name_cache *cache, gk_budget *budget);
void gk_name_cache_release(gk_name_cache *cache);

/* Does the same as those two. A cache serves one dictionary. */
gk_status gk_registry_cached_name(gk_registry *registry, gk_dictionary_id dictionary,
                                  gk_name_cache *cache, gk_bytes name, uint16_t *number,
                                  gk_error *error);

/* Renumbers the names so far by rank, so that they need not be renumbered in every record. Nothing
 * may hold their numbers yet. */
gk_status gk_registry_presort(gk_registry *registry, gk_dictionary_id dictionary, gk_error *error);

/* These add an entry, or give the one that has the name already. */
gk_status gk_registry_space(gk_registry *registry, const gk_new_key_space *space,
                            const gk_space_entry **entry, gk_error *error);
gk_status gk_registry_type(gk_registry *registry, const gk_new_edge_type *type,
                           const gk_type_entry **entry, gk_error *error);

/* These return NULL if there is no such entry. */
const gk_space_entry *gk_registry_find_space(gk_registry *registry, gk_bytes name);
const gk_type_entry *gk_registry_find_type(gk_registry *registry, gk_bytes name);

/* Adds an index. If `entry` is not NULL it is set, and edges may find their ends through the index.
 */
gk_status gk_registry_index(gk_registry *registry, const gk_space_entry *space,
                            const char *const *properties, size_t count,
                            const gk_index_entry **entry, gk_error *error);

/* Adds a constraint, unless there is one just like it. */
gk_status gk_registry_constraint(gk_registry *registry, const gk_constraint *constraint,
                                 gk_error *error);

/* Ranks the names so far, and makes `catalog` anew from them and the entries' counts. */
gk_status gk_registry_rank(gk_registry *registry, gk_catalog *catalog, gk_error *error);

/* Takes the dropped keys out of the catalog, once nothing more is to be looked up. */
void gk_registry_drop_keys(const gk_registry *registry, gk_catalog *catalog);

static inline void *gk_name_table_entry(const gk_name_table *table, size_t number) {
    return GK_ITEMS(void *, &table->entries)[number];
}

static inline void *gk_name_table_ranked(const gk_name_table *table, size_t rank) {
    return gk_name_table_entry(table, table->numbers[rank]);
}

/* Replaces the numbers in cells by ranks. */
void gk_registry_rank_cells(const gk_registry *registry, gk_dictionary_id properties,
                            uint8_t *cells, size_t size);

#endif
