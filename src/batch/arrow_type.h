/* Parses an ArrowSchema into a tree of types, each of which says how its arrays are laid out and
 * what its values become. docs/arrow.md has the table of those. */
#ifndef GK_BATCH_ARROW_TYPE_H
#define GK_BATCH_ARROW_TYPE_H

#include "graphkiln/arrow.h"
#include "value/timezone.h"
#include "value/type.h"

/* What a value means. */
typedef enum {
    GK_ARROW_NULL,
    GK_ARROW_BOOL,
    GK_ARROW_INT,
    GK_ARROW_FLOAT,
    GK_ARROW_DECIMAL,
    GK_ARROW_STRING,
    GK_ARROW_JSON,
    GK_ARROW_BINARY,
    GK_ARROW_UUID,
    GK_ARROW_TEMPORAL, /* a count of days or of ticks */
    GK_ARROW_INTERVAL,
    GK_ARROW_PARTS, /* a struct of one value's parts, as in arrow_parts.h */
    GK_ARROW_LIST,
    GK_ARROW_MAP,
    GK_ARROW_STRUCT,
    GK_ARROW_UNION,
    GK_ARROW_MIXED,      /* a struct that stands for whichever of its fields is set */
    GK_ARROW_DICTIONARY, /* Its one child is the type of the values. */
    GK_ARROW_RUNS,       /* Its children are the types of the run ends and of the values. */
} gk_arrow_kind;

/* Which buffers an array has. All but the first three begin with validity bits. */
typedef enum {
    GK_ARROW_NO_BUFFERS,
    GK_ARROW_TYPE_IDS,
    GK_ARROW_TYPE_IDS_AND_OFFSETS,
    GK_ARROW_ONLY_VALIDITY, /* A list has `width` items. */
    GK_ARROW_BITS,
    GK_ARROW_FIXED,   /* values of `width` bytes */
    GK_ARROW_OFFSETS, /* offsets of `width` bytes, and for text the bytes that they point into */
    GK_ARROW_RANGES,  /* offsets and sizes of `width` bytes */
    GK_ARROW_VIEWS,   /* views of 16 bytes, the buffers that they point into, and their sizes */
} gk_arrow_layout;

typedef struct gk_arrow_type {
    gk_arrow_kind kind;
    gk_arrow_layout layout;
    size_t width;
    /* The type of its values in a store. It is GK_NULL if there are none, or if they differ. A list
     * that has a null in it is JSON, whatever this says. */
    gk_type_code stored;
    bool is_unsigned;
    int64_t ticks; /* in a second; 0 if days are counted */
    int32_t scale; /* of a decimal */
    int32_t offset;
    const gk_zone *zone;  /* of a timestamp, in place of the offset; or NULL */
    const uint8_t *cases; /* by a union's type id: one more than the number of its child, or 0 */
    const char *name;
    const struct gk_arrow_type *children;
    size_t child_count;
} gk_arrow_type;

/* Returns the type of the values behind any dictionaries and runs. */
static inline const gk_arrow_type *gk_arrow_decoded(const gk_arrow_type *type) {
    while (type->kind == GK_ARROW_DICTIONARY || type->kind == GK_ARROW_RUNS)
        type = &type->children[type->child_count - 1];
    return type;
}

/* Returns whether a node of a schema is there, with a format and an array for its children. */
static inline bool gk_arrow_schema_is_sound(const struct ArrowSchema *schema) {
    return schema && schema->format && schema->n_children >= 0 &&
           (schema->n_children == 0 || schema->children);
}

/* Parses the schema of a record batch, whose children are its columns. The type points into the
 * schema, the arena and the zones. It fails with GK_INVALID, and names the column, if a type is
 * malformed or unknown. */
gk_status gk_arrow_type_parse(const struct ArrowSchema *schema, gk_arena *arena,
                              gk_zone_cache *zones, gk_arrow_type *type, gk_error *error);

/* Does the same for one column, and does not name it in a message. */
gk_status gk_arrow_column_type_parse(const struct ArrowSchema *schema, gk_arena *arena,
                                     gk_zone_cache *zones, gk_arrow_type *type, gk_error *error);

/* Returns the value of a key in a schema's metadata, which may be NULL, or else no bytes. */
gk_bytes gk_arrow_metadata_find(const char *metadata, const char *wanted);

#endif
