/* Reads a store: vertices by key, edges by vertex, and vertices by indexed values.
 *
 * A gk_store is an open file, which any number of threads may share. Each thread reads it through
 * its own gk_reader. Reads take no locks. Every block is checked against its checksum before its
 * first use, so damage gives GK_DAMAGED and never a wrong answer. */
#ifndef GRAPHKILN_READER_H
#define GRAPHKILN_READER_H

#include "graphkiln/schema.h"

GK_BEGIN_API

typedef struct gk_store gk_store;
typedef struct gk_reader gk_reader;

gk_status gk_store_open(const char *path, gk_store **store, gk_error *error);

/* Closes the store. Close its readers, walks and searches first. The file stays open for as long as
 * a table of table.h, or a prepared query, needs it. */
void gk_store_close(gk_store *store);

/* Returns the schema, which lasts until the store is closed. */
const gk_schema *gk_store_schema(const gk_store *store);

/* Returns the size of the file in bytes. */
uint64_t gk_store_size(const gk_store *store);

/* Reads the whole store, on all processors, and checks every checksum, the order of keys, both
 * directions of every edge, the indexes, the counts and the digest. */
gk_status gk_store_verify(gk_store *store, gk_error *error);

gk_status gk_reader_open(gk_store *store, gk_reader **reader, gk_error *error);
void gk_reader_close(gk_reader *reader);

/* Finds a vertex by the parts of its key. Gives GK_NOT_FOUND if there is no such vertex or key
 * space. */
gk_status gk_reader_find(gk_reader *reader, const char *key_space, const gk_value *key,
                         size_t key_count, gk_id *vertex, gk_error *error);

/* Finds a vertex by key parts that are written as in a mapping's sources. An empty part of a
 * partial key is absent. `label` names a key space, or else a label that the vertex has. Like the
 * next four calls, it ends the life of what the reader last returned. */
gk_status gk_reader_find_text(gk_reader *reader, const char *label, const char *const *key,
                              size_t key_count, gk_id *vertex, gk_error *error);

typedef struct {
    gk_id id;
    const gk_key_space *key_space;
    const gk_value *key;       /* key_space->key_count parts */
    const char *const *labels; /* those of the key space, then the rest in byte order */
    size_t label_count;
    const gk_property *properties; /* the key's parts unless hidden, then the rest by name */
    size_t property_count;
} gk_vertex;

/* These two read a whole vertex, and an edge's properties. What they and the next two return
 * belongs to the reader, and lasts until the next of those four calls on it. */
gk_status gk_reader_vertex(gk_reader *reader, gk_id id, gk_vertex *vertex, gk_error *error);
gk_status gk_reader_edge_properties(gk_reader *reader, gk_id edge, const gk_property **properties,
                                    size_t *count, gk_error *error);

/* Fills in only the id, the key space and the key, which is quicker than gk_reader_vertex. */
gk_status gk_reader_key(gk_reader *reader, gk_id id, gk_vertex *vertex, gk_error *error);

/* Decodes one property of a vertex. The value's type is GK_NULL if the vertex lacks it. */
gk_status gk_reader_property(gk_reader *reader, gk_id vertex, const char *name, gk_value *value,
                             gk_error *error);

typedef enum { GK_OUT, GK_IN } gk_direction;

/* A walk is a cursor over edges. It can be started any number of times, and belongs to one
 * thread. */
typedef struct gk_walk gk_walk;

gk_status gk_walk_open(gk_store *store, gk_walk **walk, gk_error *error);
void gk_walk_close(gk_walk *walk);

/* Starts on a vertex's edges of one type, or of all if `type` is NULL. They come in order of type,
 * then of the other end. A type that the store lacks has no edges. */
gk_status gk_walk_start(gk_walk *walk, gk_id vertex, gk_direction direction, const char *type,
                        gk_error *error);

/* Starts on every edge of the store, in order of id. */
gk_status gk_walk_start_all(gk_walk *walk, gk_error *error);

/* Gives the next edge, or GK_DONE after the last. An edge's type lasts until the store is
 * closed. The id of an incoming edge takes a search among its start's edges, so where no ids are
 * needed gk_walk_neighbours is much quicker. */
gk_status gk_walk_next(gk_walk *walk, gk_edge *edge, gk_error *error);

/* These are the other ends of some edges of one vertex and type, one for each edge. */
typedef struct {
    gk_id vertex;
    const gk_edge_type *type;
    const gk_id *ids; /* in order; they last until the next call on the walk */
    size_t count;     /* at least 1 */
} gk_neighbours;

/* Gives the other ends of the next edges, or GK_DONE after the last. The edges of one vertex and
 * type may take several calls. */
gk_status gk_walk_neighbours(gk_walk *walk, gk_neighbours *neighbours, gk_error *error);

/* Skips up to `*count` edges without decoding them, and subtracts their number from `*count`. */
gk_status gk_walk_skip(gk_walk *walk, uint64_t *count, gk_error *error);

/* Counts the edges that remain, without decoding them, and ends the walk. */
gk_status gk_walk_count(gk_walk *walk, uint64_t *count, gk_error *error);

/* A search is a cursor over an index. It belongs to one thread. */
typedef struct gk_search gk_search;

gk_status gk_search_open(gk_store *store, gk_search **search, gk_error *error);
void gk_search_close(gk_search *search);

/* Starts on the vertices whose first `count` indexed properties have these values, in the same
 * types. They come in order of their indexed values, then of id. `index` must point into the
 * store's schema. */
gk_status gk_search_equal(gk_search *search, const gk_index *index, const gk_value *values,
                          size_t count, gk_error *error);

typedef struct {
    gk_value value; /* GK_NULL if there is no bound on that side */
    bool inclusive;
} gk_bound;

/* Starts as gk_search_equal does, but the next indexed property must also have the type of the
 * bounds and lie between them. */
gk_status gk_search_range(gk_search *search, const gk_index *index, const gk_value *values,
                          size_t count, const gk_bound *low, const gk_bound *high, gk_error *error);

/* Starts as gk_search_equal does, but the next indexed property must also be a string that starts
 * with `prefix`. */
gk_status gk_search_prefix(gk_search *search, const gk_index *index, const gk_value *values,
                           size_t count, const char *prefix, size_t prefix_size, gk_error *error);

/* Gives the next vertex, or GK_DONE after the last. */
gk_status gk_search_next(gk_search *search, gk_id *vertex, gk_error *error);

GK_END_API

#endif
