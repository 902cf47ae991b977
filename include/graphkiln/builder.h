/* The inserter: a store from vertices and edges that a program supplies, one at a time or as Arrow
 * record batches.
 *
 * Call order: open; declare and add, in any order, except that a key space is declared before it is
 * used and a unique edge type before its first edge; finish; free. Freeing without finishing aborts
 * and leaves nothing behind. A builder copies what is declared and added. Any number of threads may
 * declare and add at once, and all their calls must have returned before the finish.
 *
 * GK_INVALID means that the call did nothing and the builder is as it was. After any other failure
 * it can only be freed. */
#ifndef GRAPHKILN_BUILDER_H
#define GRAPHKILN_BUILDER_H

#include "graphkiln/arrow.h"
#include "graphkiln/reader.h"
#include "graphkiln/report.h"

GK_BEGIN_API

typedef struct {
    const char *phase; /* lasts for ever */
    uint64_t rows;     /* done in this phase */
    double fraction;   /* of this phase that is done; negative if unknown */
    double seconds;    /* since this phase began */
} gk_progress;

#define GK_ALL_BAD_ROWS UINT64_MAX
#define GK_LEAST_MEMORY ((size_t)8 << 20)

enum { GK_MAX_BASES = 1000 };

/* Stores to start from, earliest first: docs/merge.md. They must stay open until the build ends. */
typedef struct {
    gk_store *const *stores;
    size_t count;
} gk_bases;

/* A build's turn to replace a store: see gk_lock_acquire. */
typedef struct gk_lock gk_lock;

/* A last test of the finished store, before it is given its name. gk_check_build makes one. */
typedef struct {
    /* Any failure is the build's, and nothing is published. The store is open only during the call.
     * The build is cancelled once `keep_going(build)`, which should be called often, is false. */
    gk_status (*run)(void *context, gk_store *store, bool (*keep_going)(void *build), void *build,
                     gk_error *error);
    void *context;
    const char *output; /* a file that it writes, which a mapping may not read; or NULL */
} gk_build_check;

/* All zeros gives the defaults. What they point to must last until the build ends. */
typedef struct {
    bool force;            /* replace an existing file */
    bool dry_run;          /* check and count everything, but write no store */
    unsigned threads;      /* default: all processors */
    size_t memory;         /* at least 8 MiB; default: 1 GiB, or half of what there is if less */
    const char *temp_dir;  /* default: the store's folder; in a dry run, the system's */
    uint64_t max_bad_rows; /* with more, the build fails; default: none */
    const char *rejects;   /* a file for the bad rows, as JSON lines */
    const char *tuning;    /* for tests; see docs/architecture.md */
    /* Called as each phase starts and some times a second after, from any thread but one at a time.
     * Returning false cancels the build. */
    bool (*progress)(void *context, const gk_progress *progress);
    void *context;
    gk_bases bases; /* what they declare need not be declared again. A mapping brings its own */
    const gk_lock *lock;  /* on the build's path, if the caller holds one */
    gk_build_check check; /* For this, a dry run writes its store to a temporary file. */
} gk_build_options;

/* Lets builds that add to one store in place take turns, among threads and processes alike. Call
 * order: acquire; open the base; build once, with the lock in the options; release. A build that is
 * not given the lock waits for it before it replaces the store. Readers never wait.
 *
 * This waits for as long as another holds the lock on `path`, and meanwhile calls the options'
 * `progress`, which may cancel. `options` may be NULL. */
gk_status gk_lock_acquire(const char *path, const gk_build_options *options, gk_lock **lock,
                          gk_error *error);
void gk_lock_release(gk_lock *lock);

/* What to do when mentions of one vertex, or one unique edge, give a property different values. */
typedef enum {
    GK_CONFLICT_ERROR,
    GK_CONFLICT_FIRST,
    GK_CONFLICT_LAST,
    GK_CONFLICT_COLLECT, /* the distinct values, as a sorted list */
    GK_CONFLICT_REJECT   /* any mention after the first is a bad row, and is left out whole */
} gk_on_conflict;

/* A property with a rule of its own, which is not GK_CONFLICT_REJECT. */
typedef struct {
    const char *property;
    gk_on_conflict on_conflict;
} gk_conflict_exception;

/* What to do when no vertex has the key that an edge names. */
typedef enum { GK_MISSING_ERROR, GK_MISSING_SKIP, GK_MISSING_CREATE } gk_missing;

typedef struct {
    const char *name;
    const gk_key_part *key; /* with none, every added vertex is new and no edge can name it */
    size_t key_count;
    bool partial_key;
    const char *const *labels; /* for all its vertices; if NULL, the name */
    size_t label_count;
    gk_on_conflict on_conflict;
    bool hidden_key; /* it links vertices and finds them, but is not among their properties */
    const gk_conflict_exception *exceptions;
    size_t exception_count;
    /* The key merges, orders and links the vertices, and the stored key space then has none. */
    bool dropped_key;
} gk_new_key_space;

/* Which parallel edges a delete or an update applies to, in a type that is not unique. */
typedef enum {
    GK_MATCH_ENDS, /* all those with its ends */
    GK_MATCH_ONE,  /* the one with its ends and its identity; several are a bad row */
    GK_MATCH_ALL   /* all those with its ends and its identity */
} gk_edge_match;

typedef struct {
    const char *name;
    bool unique;
    const char *const *identity; /* properties that, with its ends, identify an edge */
    size_t identity_count;
    gk_on_conflict on_conflict;
    bool hidden_identity; /* it only merges mentions, and the stored type is not unique */
    gk_edge_match match;
} gk_new_edge_type;

/* How a row changes a base: docs/changes.md. With none of these flags, it adds or upserts. */
enum {
    GK_CHANGE_DELETE = 1, /* The vertex goes with its edges, or the edges with these ends go. */
    GK_CHANGE_UPDATE = 2, /* What does not exist is not made. */
    GK_CHANGE_CLEAR = 4,  /* A GK_NULL value removes the property. */
    GK_CHANGE_REPLACE = 8 /* The base's edges of this type from this start go. */
};

typedef struct {
    const char *key_space;
    const gk_value *key;
    size_t key_count;
    const char *const *labels; /* beside those of the key space */
    size_t label_count;
    const gk_property *properties; /* not the key's; a GK_NULL value is left out */
    size_t property_count;
    unsigned change; /* GK_CHANGE flags */
    const char *const *removed_labels;
    size_t removed_label_count;
} gk_new_vertex;

typedef struct {
    const char *key_space;
    const gk_value *key;
    size_t key_count;
    gk_missing missing;
} gk_reference;

typedef struct {
    const char *type;
    gk_reference from;
    gk_reference to;
    const gk_property *properties;
    size_t property_count;
    unsigned change; /* With GK_CHANGE_REPLACE, `to` may be all zeros for no edge at all. */
} gk_new_edge;

/* The order of rows settles GK_CONFLICT_FIRST, GK_CONFLICT_LAST and GK_CONFLICT_REJECT, the ids of
 * vertices without keys, and which of two rows in conflict is the bad one. Rows are in order of
 * their parts, and within a part in the order in which they were added. So if no two threads share
 * a part, the store and the report are the same however their calls interleave. Single rows are in
 * part 0. */
enum { GK_MAX_PARTS = 1 << 24 };

/* How the rows of a record batch become vertices. The columns that are not named are properties. */
typedef struct {
    const char *key_space;
    const char *const *key; /* a column for each part of the key; if none, those with their names */
    size_t key_count;
    const char *labels; /* a column of further labels, as strings or lists of them; or NULL */
    uint32_t part;
    unsigned change; /* GK_CHANGE flags, for every row */
} gk_new_vertices;

typedef struct {
    const char *key_space;
    const char *const *key; /* a column for each part of the key */
    size_t key_count;
    gk_missing missing;
} gk_reference_columns;

/* The same for edges. */
typedef struct {
    const char *type;
    gk_reference_columns from;
    gk_reference_columns to;
    uint32_t part;
    unsigned change;
} gk_new_edges;

typedef struct gk_builder gk_builder;

/* `options` may be NULL, and so may `path` in a dry run. */
gk_status gk_builder_open(const char *path, const gk_build_options *options, gk_builder **builder,
                          gk_error *error);

gk_status gk_builder_declare_key_space(gk_builder *builder, const gk_new_key_space *space,
                                       gk_error *error);

/* Only a type that is unique, or has a `match`, needs declaring. */
gk_status gk_builder_declare_edge_type(gk_builder *builder, const gk_new_edge_type *type,
                                       gk_error *error);

/* The index is built at the finish, by sorting. */
gk_status gk_builder_declare_index(gk_builder *builder, const char *key_space,
                                   const char *const *properties, size_t count, gk_error *error);

/* Indexes some properties, and makes it a bad row to give a second vertex the same values. */
gk_status gk_builder_declare_unique(gk_builder *builder, const char *key_space,
                                    const char *const *properties, size_t count, gk_error *error);

gk_status gk_builder_add_vertex(gk_builder *builder, const gk_new_vertex *vertex, gk_error *error);
gk_status gk_builder_add_edge(gk_builder *builder, const gk_new_edge *edge, gk_error *error);

/* These add each row of a record batch, with the types that docs/arrow.md gives. They only borrow
 * the schema and the batch, which the caller releases. A large batch is spread over those of the
 * builder's threads that are idle. If any value cannot be stored the call fails with GK_INVALID,
 * and so adds nothing. The first such row's number, from 1, is the line of the error's place. */
gk_status gk_builder_add_vertex_batch(gk_builder *builder, const gk_new_vertices *columns,
                                      const struct ArrowSchema *schema,
                                      const struct ArrowArray *batch, gk_error *error);
gk_status gk_builder_add_edge_batch(gk_builder *builder, const gk_new_edges *columns,
                                    const struct ArrowSchema *schema,
                                    const struct ArrowArray *batch, gk_error *error);

/* These do the same with each batch of a stream, on all the builder's threads. The stream is used,
 * and its batches are released, only on the calling thread. The caller releases the stream itself.
 *
 * A schema that does not fit is GK_INVALID. Rows cannot be taken back, so a value that cannot be
 * stored is GK_BAD_DATA, with its row's number in the stream. A failure of the stream is GK_SYSTEM.
 */
gk_status gk_builder_add_vertex_stream(gk_builder *builder, const gk_new_vertices *columns,
                                       struct ArrowArrayStream *stream, gk_error *error);
gk_status gk_builder_add_edge_stream(gk_builder *builder, const gk_new_edges *columns,
                                     struct ArrowArrayStream *stream, gk_error *error);

/* Sorts, writes and publishes the store. Conflicts and missing ends come to light here, as
 * GK_BAD_DATA if there are more than max_bad_rows. A build in place fails with GK_EXISTS if another
 * has replaced its base meanwhile, which a gk_lock prevents. Unless `report` is NULL it is set: to
 * a report for gk_report_free after a success, too many bad rows, or a check that gives
 * GK_BAD_DATA, and to NULL otherwise. */
gk_status gk_builder_finish(gk_builder *builder, gk_report **report, gk_error *error);

void gk_builder_free(gk_builder *builder);

GK_END_API

#endif
