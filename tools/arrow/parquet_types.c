#include "parquet_types.h"

#include "batch/arrow_array.h"
#include "batch/arrow_parts.h"

#define INT96_EXTENSION GK_ARROW_OWN_PREFIX "localdatetime"

enum { NANOS_IN_MICRO = 1000, NANOS_IN_MILLI = 1000000 };

static void mend_int96_schema(struct ArrowSchema *schema, gk_arena *arena) {
    static const struct __attribute__((packed)) {
        int32_t pairs;
        int32_t key_size;
        char key[sizeof GK_ARROW_EXTENSION_KEY - 1];
        int32_t name_size;
        char name[sizeof INT96_EXTENSION - 1];
    } metadata = {1, sizeof metadata.key, GK_ARROW_EXTENSION_KEY, sizeof metadata.name,
                  INT96_EXTENSION};
    size_t count;
    const gk_arrow_part *parts = gk_arrow_parts_of(GK_LOCAL_DATETIME, &count);
    struct ArrowSchema *children = gk_arena_alloc(arena, count, sizeof *children);
    schema->children = gk_arena_alloc(arena, count, sizeof *schema->children);
    schema->metadata = (const char *)&metadata;
    if (arena->failed) return;
    schema->format = "+s";
    schema->n_children = (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        children[i] = (struct ArrowSchema){.format = parts[i].format, .name = parts[i].name};
        schema->children[i] = &children[i];
    }
}

static void mend_leaves(const file_reader *reader, struct ArrowSchema *schema, size_t *leaf,
                        gk_arena *arena) {
    for (int64_t i = 0; i < schema->n_children; i++)
        mend_leaves(reader, schema->children[i], leaf, arena);
    if (schema->format[0] == '+') return;
    leaf_kind kind = file_reader_leaf_kind(reader, (*leaf)++);
    if (kind == LEAF_ENUM && strcmp(schema->format, "z") == 0) schema->format = "u";
    if (kind == LEAF_INTERVAL && strcmp(schema->format, "w:12") == 0) schema->format = "tin";
    if (kind == LEAF_INT96 && strncmp(schema->format, "tsu:", 4) == 0)
        mend_int96_schema(schema, arena);
}

void mend_schema(const file_reader *reader, struct ArrowSchema *schema, gk_arena *arena) {
    mend_leaves(reader, schema, &(size_t){0}, arena);
}

/* Returns a copy of an array of fixed-width values, with other values. */
static struct ArrowArray *with_values(const struct ArrowArray *array, const void *values,
                                      gk_arena *arena) {
    struct ArrowArray *copy = gk_arena_take(arena, 1, sizeof *copy);
    const void **buffers = gk_arena_take(arena, 2, sizeof *buffers);
    if (arena->failed) return NULL;
    buffers[0] = array->buffers[0];
    buffers[1] = values;
    *copy = *array;
    copy->buffers = buffers;
    return copy;
}

/* Parquet has three unsigned numbers, of months, days and milliseconds. */
static struct ArrowArray *mend_intervals(const struct ArrowArray *array, gk_arena *arena) {
    size_t count = (size_t)(array->offset + array->length);
    uint8_t *values = gk_arena_take(arena, count, 16);
    for (size_t i = 0; values && i < count; i++) {
        const uint8_t *given = (const uint8_t *)array->buffers[1] + 12 * i;
        memcpy(values + 16 * i, given, 8);
        gk_store64(values + 16 * i + 8, (uint64_t)gk_load32(given + 8) * NANOS_IN_MILLI);
    }
    return with_values(array, values, arena);
}

static struct ArrowArray *mend_int96(const struct ArrowArray *array,
                                     const struct ArrowArray *in_nanos, gk_arena *arena) {
    int64_t count = array->offset + array->length;
    uint64_t *extra = gk_arena_take(arena, (size_t)count, sizeof *extra);
    for (int64_t i = 0; extra && i < count; i++)
        extra[i] = (uint64_t)gk_arrow_int(in_nanos->buffers[1], i, 8, true) -
                   (uint64_t)gk_arrow_int(array->buffers[1], i, 8, true) * NANOS_IN_MICRO;
    struct ArrowArray *whole = with_values(array, NULL, arena);
    struct ArrowArray **parts = gk_arena_take(arena, 2, sizeof *parts);
    if (arena->failed) return NULL;
    struct ArrowArray unsliced = *array;
    unsliced.offset = 0;
    unsliced.length = count;
    parts[0] = with_values(&unsliced, array->buffers[1], arena);
    parts[1] = with_values(&unsliced, extra, arena);
    whole->n_children = 2;
    whole->children = parts;
    return whole;
}

struct ArrowArray *mend_array(const gk_arrow_type *type, const struct ArrowArray *array,
                              const struct ArrowArray *in_nanos, gk_arena *arena) {
    if (type->kind == GK_ARROW_INTERVAL) return mend_intervals(array, arena);
    if (type->kind == GK_ARROW_PARTS && array->n_children == 0 && in_nanos)
        return mend_int96(array, in_nanos, arena);
    size_t count = (size_t)array->n_children;
    struct ArrowArray *copy = gk_arena_take(arena, 1, sizeof *copy);
    struct ArrowArray **children = gk_arena_alloc(arena, count, sizeof *children);
    if (arena->failed) return NULL;
    *copy = *array;
    copy->children = children;
    for (size_t i = 0; i < gk_min(count, type->child_count); i++)
        children[i] = mend_array(&type->children[i], array->children[i],
                                 in_nanos ? in_nanos->children[i] : NULL, arena);
    return arena->failed ? NULL : copy;
}
