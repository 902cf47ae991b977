/* Sorts the rows of a batch by their shapes. A shape is all that a format needs to know of a vertex
 * or an edge apart from its values: its key space or its type and ends' key spaces, its labels, the
 * names and types of its properties, and the format's verdict on each value.
 *
 * The rows descend a trie, a column at a time. Each starts at the root for its key spaces and type,
 * and moves to a child for each column that it has. Rows that end at one node have one shape, which
 * is the path to that node. So the work and the memory follow the number of values, however sparse
 * the columns are. Equal shapes may have several nodes. */
#ifndef GK_OUTPUT_EXPORT_SHAPES_H
#define GK_OUTPUT_EXPORT_SHAPES_H

#include "output/export/ranges.h"

/* What a format makes of a value. */
typedef struct {
    const char *reason; /* why it cannot hold the value as it is, or NULL */
    unsigned traits;    /* any other facts that it must know, as bits of its own */
} gk_verdict;

/* A judge runs on any thread. It sees one value for a whole column of ints, floats, bools or
 * dates. */
typedef gk_verdict (*gk_judge)(gk_export_worker *worker, const gk_value *value, bool of_edge);

/* A property or a label of a shape. */
typedef struct {
    const char *name;
    uint32_t number; /* of the name in the catalog; GK_NO_NAME for a part of the key */
    uint32_t column; /* in the batch */
    gk_type_code code;
    gk_verdict verdict;
} gk_shape_cell;

typedef struct {
    gk_id first;                   /* the first row that has it */
    uint64_t count;                /* the rows that have it */
    const gk_edge_type *type;      /* NULL for vertices */
    const gk_key_space *spaces[2]; /* of the vertices, or of the edges' two ends */
    const char *owner;             /* the name of the type, or else of the key space */
    gk_verdict key;                /* on the first part of the key, even if that is hidden */
    size_t property_count;
    size_t cell_count;
    gk_shape_cell cells[]; /* the properties, and then the labels that not all of the space has */
} gk_shape;

static inline size_t gk_shape_label_count(const gk_shape *shape) {
    return shape->type ? 0
                       : shape->spaces[0]->label_count + shape->cell_count - shape->property_count;
}

static inline const char *gk_shape_label(const gk_shape *shape, size_t index) {
    const gk_key_space *space = shape->spaces[0];
    return index < space->label_count
               ? space->labels[index]
               : shape->cells[shape->property_count + index - space->label_count].name;
}

/* Tells whether the vertices of a key space have a key that is not among their properties. */
static inline bool gk_hides_key(const gk_key_space *space) {
    return space->hidden_key && space->key_count;
}

/* Tells whether a key is one string or one int. */
static inline bool gk_has_plain_key(const gk_key_space *space) {
    return space->key_count == 1 && !space->partial_key &&
           (space->key->type == GK_STRING || space->key->type == GK_INT);
}

/* What a survey of the shapes leaves for later passes. */
typedef struct {
    gk_judge judge;
    /* For each property of vertices and of edges, whether any verdict on it has a reason. Later
     * passes judge no other properties, and so see no traits of those. NULL during the survey. */
    const bool *has_reasons[2];
} gk_survey;

/* Gives `visit` the shapes of all vertices and then of all edges, in order of their first rows and
 * on the caller's thread. It gets a shape again for each batch that has it. To fail for lack of
 * memory, it marks the exporter's arena. */
gk_status gk_survey_shapes(gk_exporter *exporter, gk_survey *survey, gk_judge judge,
                           void (*visit)(void *context, const gk_shape *shape), void *context);

/* A batch whose rows are sorted by shape. It lasts until the worker's next scan. */
typedef struct {
    gk_export_worker *worker;
    gk_id first;
    size_t count;
    const gk_edge_triple *edges; /* NULL for vertices, which have the next two */
    const gk_key_space *space;
    const gk_bytes *keys;
    gk_group_column *columns; /* one for each part of the key, and then those of the scan */
    size_t key_columns;
    size_t column_count;
    uint32_t *nodes; /* for each row, its node in the trie */
    size_t node_count;
    gk_buf trie;
} gk_shaped_batch;

/* Reads the batch that starts at `first`, with the parts that the pass names. The survey is NULL if
 * nothing is to be judged. Release the batch even if this fails. */
gk_status gk_shaped_batch_read(gk_shaped_batch *batch, gk_export_worker *worker,
                               const gk_range_pass *pass, const gk_survey *survey, gk_id first,
                               gk_id end, gk_error *error);
void gk_shaped_batch_release(gk_shaped_batch *batch);

/* Appends the shape of a row to `out`, with a count of 1. Returns it, or NULL. */
gk_shape *gk_shaped_batch_shape(const gk_shaped_batch *batch, size_t row, gk_buf *out);

/* These two decode a value of one of the batch's columns, and the parts of a row's key. What they
 * give lasts until either is called again. */
gk_status gk_shaped_batch_value(const gk_shaped_batch *batch, const gk_array *values, size_t index,
                                gk_value *value, gk_error *error);
gk_status gk_shaped_batch_key(const gk_shaped_batch *batch, size_t row, gk_value *parts,
                              gk_error *error);

#endif
