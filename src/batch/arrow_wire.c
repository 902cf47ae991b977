/* An array is its length, its count of nulls, its validity bits if there are any, its other buffers
 * and its children. Each part is padded to eight bytes. The type and the length give all sizes, but
 * for that of a text buffer, which is the last offset. */
#include "batch/arrow_wire.h"

enum { DEEPEST = 128 };

#define LARGEST_ROW (1024 * GK_MIB)

/* Metadata is a count of pairs, and then each key and value behind its size. Returns its size, or
 * more than `most` if it is malformed. */
static size_t metadata_size(const uint8_t *metadata, size_t most) {
    if (most < 4) return SIZE_MAX;
    size_t size = 4;
    for (int64_t left = 2 * (int64_t)(int32_t)gk_load32(metadata); left > 0; left--) {
        if (size > most - 4 || (int32_t)gk_load32(metadata + size) < 0) return SIZE_MAX;
        size += 4 + (size_t)gk_load32(metadata + size);
    }
    return size;
}

static bool add_schema(gk_buf *out, const struct ArrowSchema *schema, unsigned depth) {
    if (!gk_arrow_schema_is_sound(schema) || depth > DEEPEST) return false;
    const uint8_t *metadata = (const uint8_t *)schema->metadata;
    size_t size = metadata ? metadata_size(metadata, INT32_MAX) : 0;
    if (size > INT32_MAX) return false;
    gk_buf_add_sized(out, gk_bytes_of(schema->format));
    gk_buf_add_sized(out, gk_bytes_of(schema->name ? schema->name : ""));
    gk_buf_add_sized(out, (gk_bytes){metadata, size});
    gk_buf_add_varint(out, (uint64_t)schema->flags);
    gk_buf_add_varint(out, (uint64_t)schema->n_children);
    for (int64_t i = 0; i < schema->n_children; i++)
        if (!add_schema(out, schema->children[i], depth + 1)) return false;
    gk_buf_add_byte(out, schema->dictionary != NULL);
    return !schema->dictionary || add_schema(out, schema->dictionary, depth + 1);
}

bool gk_arrow_wire_add_schema(gk_buf *out, const struct ArrowSchema *schema) {
    return add_schema(out, schema, 0);
}

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static struct ArrowSchema *take_schema(gk_cursor *in, gk_arena *arena, unsigned depth) {
    struct ArrowSchema *schema = gk_arena_alloc(arena, 1, sizeof *schema);
    if (!schema || depth > DEEPEST) return NULL;
    schema->release = release_schema;
    schema->format = gk_arena_text(arena, gk_take_sized(in));
    schema->name = gk_arena_text(arena, gk_take_sized(in));
    gk_bytes metadata = gk_take_sized(in);
    if (metadata.size && metadata_size(metadata.data, metadata.size) > metadata.size) return NULL;
    if (metadata.size) schema->metadata = gk_arena_text(arena, metadata);
    schema->flags = (int64_t)gk_take_varint(in);
    uint64_t count = gk_take_varint(in);
    if (in->failed || count > in->rest.size) return NULL;
    schema->n_children = (int64_t)count;
    schema->children = gk_arena_alloc(arena, count, sizeof *schema->children);
    for (size_t i = 0; !arena->failed && i < count; i++)
        if (!(schema->children[i] = take_schema(in, arena, depth + 1))) return NULL;
    if (gk_take_byte(in) && !(schema->dictionary = take_schema(in, arena, depth + 1))) return NULL;
    return in->failed || arena->failed ? NULL : schema;
}

bool gk_arrow_wire_take_schema(gk_cursor *in, gk_arena *arena, struct ArrowSchema *schema) {
    const struct ArrowSchema *taken = take_schema(in, arena, 0);
    if (taken) *schema = *taken;
    return taken != NULL;
}

/* Returns the size of each offset of an array whose values vary in length, or else 0. */
static size_t offset_width(const gk_arrow_type *type) {
    if (type->layout == GK_ARROW_VIEWS) return 8;
    return type->layout == GK_ARROW_OFFSETS || type->layout == GK_ARROW_RANGES ? type->width : 0;
}

bool gk_arrow_wire_type(const gk_arrow_type *type, gk_arena *arena, gk_arrow_type *plain) {
    const char *name = type->name;
    type = gk_arrow_decoded(type);
    gk_arrow_type *children = gk_arena_alloc(arena, type->child_count, sizeof *children);
    *plain = *type;
    plain->name = name;
    plain->children = children;
    if (type->kind == GK_ARROW_UNION) plain->layout = GK_ARROW_TYPE_IDS;
    if (offset_width(type)) plain->layout = GK_ARROW_OFFSETS, plain->width = offset_width(type);
    for (size_t i = 0; children && i < type->child_count; i++)
        gk_arrow_wire_type(&type->children[i], arena, &children[i]);
    return !arena->failed;
}

typedef struct {
    gk_buf *out;
    gk_arena scratch;
    size_t room; /* the bytes that may still be used, in both of those */
    bool too_large;
    bool malformed;
} writer;

/* Some values of an array, by their positions. */
typedef struct {
    gk_arrow_array array;
    const int64_t *at;
    size_t count;
} picked;

static bool has_stopped(const writer *own) {
    return own->too_large || own->malformed || own->out->failed || own->scratch.failed;
}

static bool use_room(writer *own, size_t count, size_t size) {
    own->too_large |= size && count > own->room / size;
    if (has_stopped(own)) return false;
    own->room -= count * size;
    return true;
}

/* Returns a new buffer for the caller to fill, or NULL. It is valid until the next is added. */
static uint8_t *add_buffer(writer *own, size_t count, size_t size) {
    if (!use_room(own, count, size)) return NULL;
    size_t padded = (count * size + 7) / 8 * 8;
    uint8_t *buffer = gk_buf_extend(own->out, padded);
    if (buffer && padded) gk_store64(buffer + padded - 8, 0);
    return buffer;
}

static int64_t *new_indices(writer *own, size_t count) {
    return use_room(own, count, 1) ? gk_arena_take(&own->scratch, count, sizeof(int64_t)) : NULL;
}

/* Adds a bit for each value that is there and, unless `bits` is NULL, has its bit set in those. */
static void add_bits(writer *own, picked values, const uint8_t *bits) {
    uint8_t *out = add_buffer(own, (values.count + 7) / 8, 1);
    if (out) memset(out, 0, (values.count + 7) / 8);
    for (size_t i = 0; out && i < values.count; i++)
        out[i / 8] |=
            (uint8_t)((values.at[i] >= 0 && (!bits || gk_arrow_bit(bits, values.at[i]))) << i % 8);
}

GK_INLINE void copy_fixed(uint8_t *out, picked values, size_t width) {
    const uint8_t *from = values.array.data->buffers[1];
    for (size_t i = 0; i < values.count; i++, out += width)
        if (values.at[i] < 0)
            memset(out, 0, width);
        else
            memcpy(out, from + (size_t)values.at[i] * width, width);
}

static bool is_run(picked values) {
    int64_t differences = values.count && values.at[0] >= 0 ? 0 : 1;
    for (size_t i = 1; i < values.count; i++)
        differences |= values.at[i] - values.at[i - 1] - 1;
    return differences == 0;
}

static void add_fixed(writer *own, picked values) {
    size_t width = values.array.type->width;
    uint8_t *out = add_buffer(own, values.count, width);
    if (!out || width == 0) return;
    if (is_run(values))
        memcpy(out, (const uint8_t *)values.array.data->buffers[1] + (size_t)values.at[0] * width,
               values.count * width);
    else if (width == 8)
        copy_fixed(out, values, 8);
    else
        copy_fixed(out, values, width);
}

/* Returns a buffer for some offsets, which has the first. */
static uint8_t *add_offsets(writer *own, picked values) {
    uint8_t *out = add_buffer(own, values.count + 1, offset_width(values.array.type));
    if (out) gk_store64(out, 0);
    return out;
}

/* Sets the offset behind a value, and returns whether that still has room. */
GK_INLINE bool set_end(writer *own, uint8_t *offsets, size_t width, size_t number, size_t end) {
    if (width == 8)
        gk_store64(offsets + 8 * (number + 1), end);
    else
        gk_store32(offsets + 4 * (number + 1), (uint32_t)end);
    if (end <= own->room) return true;
    own->too_large = true;
    return false;
}

/* Strings that follow each other in their buffer, as most do, are copied together. */
GK_INLINE void copy_strings(writer *own, picked values, gk_arrow_layout layout, size_t width) {
    gk_bytes *runs = gk_arena_take(&own->scratch, values.count + 1, sizeof *runs);
    uint8_t *offsets = runs ? add_offsets(own, values) : NULL;
    if (!offsets) return;
    gk_bytes *last = runs;
    *last = (gk_bytes){(const uint8_t *)"", 0};
    size_t end = 0;
    for (size_t i = 0; i < values.count; i++) {
        gk_arrow_span span = values.at[i] < 0 ? (gk_arrow_span){0}
                             : layout == GK_ARROW_VIEWS
                                 ? gk_arrow_span_by_view(values.array.data, values.at[i])
                                 : gk_arrow_span_by_offsets(values.array.data, values.at[i], width);
        if (span.spare < 0) own->malformed = true;
        if (span.bytes.data == last->data + last->size)
            last->size += span.bytes.size;
        else if (span.bytes.size)
            *++last = span.bytes;
        if (!set_end(own, offsets, width, i, end += span.bytes.size)) return;
    }
    for (uint8_t *out = add_buffer(own, end, 1); out && runs <= last; runs++)
        out = mempcpy(out, runs->data, runs->size);
}

static void add_strings(writer *own, picked values) {
    if (values.array.type->layout == GK_ARROW_VIEWS)
        copy_strings(own, values, GK_ARROW_VIEWS, 8);
    else if (values.array.type->width == 8)
        copy_strings(own, values, GK_ARROW_OFFSETS, 8);
    else
        copy_strings(own, values, GK_ARROW_OFFSETS, 4);
}

/* Returns how many items a list has, and gives the index of the first. */
static size_t find_items(writer *own, picked lists, size_t number, int64_t *first) {
    size_t count = 0;
    if (lists.at[number] < 0 || gk_arrow_items_at(lists.array, lists.at[number], first, &count))
        return count;
    own->malformed = true;
    return 0;
}

static void add_array(writer *own, gk_arrow_array array, int64_t *indices, size_t count);

/* A list of a fixed size has its items even if it is absent. */
static void add_lists(writer *own, picked values) {
    const gk_arrow_type *type = values.array.type;
    size_t width = offset_width(type);
    size_t fixed = width ? 0 : type->width;
    size_t total = values.count * fixed;
    int64_t first = 0;
    uint8_t *offsets = width ? add_offsets(own, values) : NULL;
    for (size_t i = 0; offsets && i < values.count; i++)
        if (!set_end(own, offsets, width, i, total += find_items(own, values, i, &first))) return;
    int64_t *indices = new_indices(own, total);
    int64_t *next = indices;
    for (size_t i = 0; indices && i < values.count; i++) {
        size_t count = find_items(own, values, i, &first);
        for (size_t j = 0; j < gk_max(count, fixed); j++)
            *next++ = j < count ? first + (int64_t)j : GK_ARROW_ABSENT;
    }
    add_array(own, gk_arrow_child(values.array, 0), indices, total);
}

static void add_fields(writer *own, picked values) {
    int64_t *indices = new_indices(own, values.count);
    for (size_t i = 0; indices && i < values.array.type->child_count; i++)
        add_array(own, gk_arrow_child(values.array, i),
                  memcpy(indices, values.at, values.count * sizeof *indices), values.count);
}

/* A union has no validity bits, so an absent value becomes a null of its first child. */
static void add_union(writer *own, picked values) {
    const gk_arrow_type *type = values.array.type;
    const void *const *buffers = values.array.data->buffers;
    const uint8_t *first_id = memchr(type->cases, 1, INT8_MAX + 1);
    uint8_t *ids = add_buffer(own, values.count, 1);
    for (size_t i = 0; ids && i < values.count; i++) {
        ids[i] = values.at[i] >= 0 ? ((const uint8_t *)buffers[0])[values.at[i]]
                 : first_id        ? (uint8_t)(first_id - type->cases)
                                   : UINT8_MAX;
        own->malformed |= ids[i] > INT8_MAX || !type->cases[ids[i]];
    }
    int64_t *indices = new_indices(own, values.count);
    for (size_t child = 0; indices && child < type->child_count; child++) {
        for (size_t i = 0; i < values.count; i++) {
            int64_t at = values.at[i];
            bool is_its = at >= 0 && type->cases[((const uint8_t *)buffers[0])[at]] == child + 1;
            indices[i] = !is_its ? GK_ARROW_ABSENT
                         : type->layout == GK_ARROW_TYPE_IDS
                             ? at
                             : gk_arrow_int(buffers[1], at, 4, true);
        }
        add_array(own, gk_arrow_child(values.array, child), indices, values.count);
    }
}

/* It overwrites the indices, which are NULL if there was no room for them. */
static void add_array(writer *own, gk_arrow_array array, int64_t *indices, size_t count) {
    if (!indices || has_stopped(own)) return;
    picked values = {gk_arrow_locate(array, indices, count), indices, count};
    const gk_arrow_type *type = values.array.type;
    size_t nulls = 0;
    for (size_t i = 0; i < count; i++)
        nulls += indices[i] < 0;
    for (size_t i = 0; nulls && i < count; i++)
        own->malformed |= indices[i] == GK_ARROW_OUTSIDE;
    gk_buf_add64(own->out, count);
    gk_buf_add64(own->out, type->kind == GK_ARROW_UNION ? 0 : nulls);
    if (nulls && type->layout >= GK_ARROW_ONLY_VALIDITY) add_bits(own, values, NULL);
    if (type->kind == GK_ARROW_UNION)
        add_union(own, values);
    else if (type->kind == GK_ARROW_LIST || type->kind == GK_ARROW_MAP)
        add_lists(own, values);
    else if (type->layout == GK_ARROW_ONLY_VALIDITY)
        add_fields(own, values);
    else if (type->layout == GK_ARROW_BITS)
        add_bits(own, values, values.array.data->buffers[1]);
    else if (type->layout == GK_ARROW_FIXED)
        add_fixed(own, values);
    else if (type->layout != GK_ARROW_NO_BUFFERS)
        add_strings(own, values);
}

gk_status gk_arrow_wire_add_rows(gk_buf *out, gk_arrow_array batch, int64_t first, size_t *count,
                                 size_t size, gk_error *error) {
    size_t start = out->size;
    writer own;
    for (;; *count = (*count + 1) / 2) {
        own = (writer){out, .scratch.budget = out->budget,
                       .room = *count > 1 ? gk_min(size, LARGEST_ROW) : LARGEST_ROW};
        out->size = start;
        int64_t *indices = new_indices(&own, *count);
        for (size_t i = 0; indices && i < *count; i++)
            indices[i] = first + (int64_t)i;
        add_array(&own, batch, indices, *count);
        out->failed |= own.scratch.failed;
        gk_arena_release(&own.scratch);
        if (!own.too_large || *count <= 1) break;
    }
    if (own.malformed)
        return gk_fail(error, GK_BAD_DATA, "an offset or an index points outside its array");
    if (own.too_large) return gk_fail(error, GK_BAD_DATA, "a row has more than 1 GiB");
    return gk_buf_check(out, error);
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
}

static const void *take_buffer(gk_cursor *in, uint64_t count, size_t size) {
    in->failed |= size && count > in->rest.size / size;
    return in->failed ? NULL : gk_take(in, (count * size + 7) / 8 * 8).data;
}

static uint64_t take_count(gk_cursor *in) {
    const uint8_t *word = take_buffer(in, 1, 8);
    uint64_t count = word ? gk_load64(word) : 0;
    in->failed |= count > LARGEST_ROW;
    return in->failed ? 0 : count;
}

static void take_buffers(gk_cursor *in, const gk_arrow_type *type, struct ArrowArray *array) {
    uint64_t length = (uint64_t)array->length;
    const void **next = array->buffers;
    if (type->layout >= GK_ARROW_ONLY_VALIDITY)
        *next++ = array->null_count ? take_buffer(in, (length + 7) / 8, 1) : NULL;
    if (type->layout == GK_ARROW_TYPE_IDS) *next++ = take_buffer(in, length, 1);
    if (type->layout == GK_ARROW_BITS) *next++ = take_buffer(in, (length + 7) / 8, 1);
    if (type->layout == GK_ARROW_FIXED) *next++ = take_buffer(in, length, type->width);
    if (type->layout == GK_ARROW_OFFSETS) *next++ = take_buffer(in, length + 1, type->width);
    if (type->layout == GK_ARROW_OFFSETS && !type->child_count && !in->failed)
        *next++ = take_buffer(
            in, (uint64_t)gk_arrow_int(array->buffers[1], array->length, type->width, false), 1);
    array->n_buffers = next - array->buffers;
}

static bool take_array(gk_cursor *in, const gk_arrow_type *type, gk_arena *arena,
                       struct ArrowArray *array) {
    enum { MOST_BUFFERS = 3 };
    struct ArrowArray *children = gk_arena_alloc(arena, type->child_count, sizeof *children);
    *array =
        (struct ArrowArray){.n_children = (int64_t)type->child_count, .release = release_array};
    array->buffers = gk_arena_alloc(arena, MOST_BUFFERS, sizeof *array->buffers);
    array->children = gk_arena_alloc(arena, type->child_count, sizeof *array->children);
    array->length = (int64_t)take_count(in);
    array->null_count = (int64_t)take_count(in);
    if (arena->failed) return false;
    take_buffers(in, type, array);
    for (size_t i = 0; !in->failed && i < type->child_count; i++)
        if (!take_array(in, &type->children[i], arena, array->children[i] = &children[i]))
            return false;
    return !in->failed;
}

bool gk_arrow_wire_read_rows(gk_bytes bytes, const gk_arrow_type *plain, gk_arena *arena,
                             struct ArrowArray *batch) {
    gk_cursor in = {.rest = bytes};
    gk_error error;
    return take_array(&in, plain, arena, batch) && in.rest.size == 0 &&
           !gk_arrow_batch_check((gk_arrow_array){plain, batch}, &error);
}
