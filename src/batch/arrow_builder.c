/* append_value has every rule. A vector of ints, floats, dates, strings or lists goes through a
 * kernel instead, which fills a buffer in one loop.
 *
 * Buffers remember a failure to grow. So the functions here return false only for a value that does
 * not fit, and memory is checked once, when the batch is finished. */
#include "batch/arrow_builder.h"

#include "base/text.h"
#include "batch/arrow_parts.h"
#include "batch/arrow_value.h"
#include "value/cell.h"
#include "value/json_writer.h"
#include "value/validate.h"

enum { MOST_BUFFERS = 3 };

static const gk_value null_value = {.type = GK_NULL};

gk_status gk_arrow_builder_open(gk_arrow_builder *builder, const gk_arrow_type *type,
                                gk_error *error) {
    *builder = (gk_arrow_builder){.type = type};
    if (type->child_count == 0) return GK_OK;
    builder->children = gk_alloc(NULL, type->child_count, sizeof *builder->children);
    gk_status status = builder->children ? GK_OK : gk_fail_memory(error, NULL);
    for (size_t i = 0; !status && i < type->child_count; i++)
        status = gk_arrow_builder_open(&builder->children[i], &type->children[i], error);
    return status;
}

void gk_arrow_builder_release(gk_arrow_builder *builder) {
    for (size_t i = 0; builder->children && i < builder->type->child_count; i++)
        gk_arrow_builder_release(&builder->children[i]);
    gk_free(builder->children);
    gk_buf_release(&builder->validity);
    gk_buf_release(&builder->values);
    gk_buf_release(&builder->text);
}

/* Extends a bitmap with set bits until it has `count`. */
static bool extend_bits(gk_buf *bits, size_t count) {
    size_t missing = (count + 7) / 8 - bits->size;
    uint8_t *added = gk_buf_extend(bits, missing);
    if (added && missing) memset(added, 0xFF, missing);
    return added != NULL;
}

/* Clears a bit that lies after all those that are clear so far. */
static void clear_bit(gk_buf *bits, size_t index) {
    if (extend_bits(bits, index + 1)) bits->data[index / 8] &= (uint8_t) ~(1U << index % 8);
}

static void mark_null(gk_arrow_builder *own, size_t index) {
    own->null_count++;
    clear_bit(&own->validity, index);
}

/* Returns where the ends of the next texts or lists go, or NULL. Offsets begin with a zero. */
static int64_t *extend_offsets(gk_arrow_builder *own, size_t count) {
    if (own->values.size == 0) gk_buf_add_zeros(&own->values, sizeof(int64_t));
    return gk_buf_extend(&own->values, count * sizeof(int64_t));
}

static void add_offset(gk_arrow_builder *own) {
    int64_t *end = extend_offsets(own, 1);
    if (end) *end = (int64_t)(own->children ? own->children->length : own->text.size);
}

static void add_word(gk_arrow_builder *own, int64_t word) {
    if (own->type->width == sizeof(int32_t))
        gk_buf_add(&own->values, &(int32_t){(int32_t)word}, sizeof(int32_t));
    else
        gk_buf_add(&own->values, &word, sizeof word);
}

/* A store's strings are not checked as they are read, and consumers trust them to be UTF-8. */
static bool is_utf8(gk_bytes text) {
    gk_value string = gk_value_from_text(text);
    return !gk_value_validate(&string);
}

static bool append_value(gk_arrow_builder *own, const gk_value *value);

static void append_null(gk_arrow_builder *own) {
    mark_null(own, own->length++);
    if (own->type->layout == GK_ARROW_FIXED) add_word(own, 0);
    if (own->type->layout == GK_ARROW_OFFSETS) add_offset(own);
    for (size_t i = 0; own->type->layout == GK_ARROW_ONLY_VALIDITY && i < own->type->child_count;)
        append_null(&own->children[i++]);
}

static bool add_items(gk_arrow_builder *own, const gk_value *list) {
    bool fits = list->type == GK_LIST || list->type == GK_PATH;
    for (size_t i = 0; fits && i < list->as.list.count; i++)
        fits = append_value(own->children, &list->as.list.items[i]);
    add_offset(own);
    return fits;
}

static bool add_members(gk_arrow_builder *own, const gk_value *map) {
    size_t found = 0;
    if (map->type != GK_MAP) return false;
    for (size_t i = 0; i < own->type->child_count; i++) {
        const gk_value *member = gk_map_find(map, gk_bytes_of(own->type->children[i].name));
        found += member != NULL;
        if (!append_value(&own->children[i], member ? member : &null_value)) return false;
    }
    return found == map->as.list.count;
}

static bool add_parts(gk_arrow_builder *own, const gk_value *value) {
    gk_value parts[GK_ARROW_MOST_PARTS];
    bool fits = value->type == own->type->stored;
    if (fits) gk_arrow_split(value, parts);
    for (size_t i = 0; fits && i < own->type->child_count; i++)
        fits = append_value(&own->children[i], &parts[i]);
    return fits;
}

/* The fields are named after their types. One that is named "list" takes lists of any type. */
static bool add_mixed(gk_arrow_builder *own, const gk_value *value) {
    const char *name = gk_type_code_name(gk_type_code_of(value));
    const char *general = gk_type_code_name((gk_type_code)value->type);
    bool placed = false;
    for (size_t i = 0; i < own->type->child_count; i++) {
        const char *field = own->type->children[i].name;
        bool takes = !placed && (strcmp(field, name) == 0 || strcmp(field, general) == 0);
        if (!append_value(&own->children[i], takes ? value : &null_value)) return false;
        placed |= takes;
    }
    return placed;
}

static bool add_scalar(gk_arrow_builder *own, const gk_value *value) {
    const gk_arrow_type *type = own->type;
    int64_t word;
    if (gk_type_is_element(value->type) && type->stored == GK_INT) {
        add_word(own, (int64_t)gk_element_id(value));
    } else if (value->type == GK_MAP && type->kind == GK_ARROW_JSON) {
        size_t start = own->text.size;
        gk_print_json(&own->text, value);
        add_offset(own);
        return own->text.failed || is_utf8(gk_bytes_after(gk_buf_bytes(&own->text), start));
    } else if (value->type != type->stored) {
        return false;
    } else if (type->layout == GK_ARROW_OFFSETS) {
        gk_buf_add_bytes(&own->text, gk_value_text(value));
        add_offset(own);
        return is_utf8(gk_value_text(value));
    } else if (type->layout == GK_ARROW_BITS) {
        if (!value->as.boolean) clear_bit(&own->values, own->length);
    } else if (type->ticks) {
        if (!gk_arrow_count_ticks(type, value, &word)) return false;
        add_word(own, word);
    } else {
        add_word(own, value->type == GK_FLOAT ? (int64_t)gk_float_bits(value->as.real)
                                              : value->as.integer);
    }
    return true;
}

static bool append_value(gk_arrow_builder *own, const gk_value *value) {
    bool fits;
    if (value->type == GK_NULL) return append_null(own), true;
    switch (own->type->kind) {
    case GK_ARROW_LIST: fits = add_items(own, value); break;
    case GK_ARROW_STRUCT: fits = add_members(own, value); break;
    case GK_ARROW_PARTS: fits = add_parts(own, value); break;
    case GK_ARROW_MIXED: fits = add_mixed(own, value); break;
    default: fits = add_scalar(own, value); break;
    }
    own->length++;
    return fits;
}

/* Counts the rows of a vector that a kernel has added, and marks the nulls among them. Returns
 * false if a row has another type than the column. */
static bool count_rows(gk_arrow_builder *own, const gk_type_code *types, gk_selection rows) {
    size_t first = own->length;
    own->length += rows.count;
    if (gk_selection_is_dense(rows) && types[0] == own->type->stored &&
        memcmp(types, types + 1, rows.count - 1) == 0)
        return true;
    for (size_t i = 0; i < rows.count; i++) {
        if (types[rows.rows[i]] == GK_NULL)
            mark_null(own, first + i);
        else if (types[rows.rows[i]] != own->type->stored)
            return false;
    }
    return true;
}

/* The words of null rows are undefined, and are written as zeros. */
static bool append_words(gk_arrow_builder *own, const gk_vector *vector, gk_selection rows) {
    size_t nulls = own->null_count;
    size_t width = own->type->width;
    if (!count_rows(own, vector->types, rows)) return false;
    void *out = gk_buf_extend(&own->values, rows.count * width);
    if (out && width == sizeof(int64_t) && nulls == own->null_count && gk_selection_is_dense(rows))
        return memcpy(out, vector->words, rows.count * width), true;
    for (size_t i = 0; out && i < rows.count; i++) {
        uint64_t word = vector->types[rows.rows[i]] ? vector->words[rows.rows[i]] : 0;
        if (width == sizeof(int64_t))
            ((uint64_t *)out)[i] = word;
        else
            ((uint32_t *)out)[i] = (uint32_t)word;
    }
    return true;
}

/* The strings are all UTF-8 if they are together, and none starts inside a character. */
static bool append_strings(gk_arrow_builder *own, const gk_vector *vector, gk_selection rows) {
    size_t size = 0;
    if (!count_rows(own, vector->types, rows)) return false;
    for (size_t i = 0; i < rows.count; i++)
        size += vector->types[rows.rows[i]] ? vector->payloads[rows.rows[i]].size : 0;
    int64_t *ends = extend_offsets(own, rows.count);
    uint8_t *start = gk_buf_extend(&own->text, size);
    if (!ends || !start) return true;
    const uint8_t *base = own->text.data;
    uint8_t *at = start;
    bool splits = false;
    for (size_t i = 0; i < rows.count; i++) {
        gk_bytes text =
            vector->types[rows.rows[i]] ? vector->payloads[rows.rows[i]] : (gk_bytes){0};
        if (text.size) {
            splits |= gk_byte_continues(text.data[0]);
            at = gk_copy_padded(at, text);
        }
        ends[i] = at - base;
    }
    return !splits && is_utf8((gk_bytes){start, size});
}

/* Adds the items of a list of ints or floats. */
static bool add_numbers(gk_arrow_builder *items, gk_bytes payload) {
    gk_cursor cursor = {.rest = payload};
    while (cursor.rest.size) {
        gk_cell item = {.code = items->type->stored, .payload = gk_take_sized(&cursor)};
        if (cursor.failed || item.payload.size > sizeof(uint64_t)) return false;
        gk_buf_add(&items->values, &(uint64_t){gk_cell_word(item)}, sizeof(uint64_t));
        items->length++;
    }
    return true;
}

static bool append_lists_of_numbers(gk_arrow_builder *own, const gk_vector *vector,
                                    gk_selection rows) {
    bool fits = count_rows(own, vector->types, rows);
    for (size_t i = 0; fits && i < rows.count; i++) {
        if (vector->types[rows.rows[i]])
            fits = add_numbers(own->children, vector->payloads[rows.rows[i]]);
        add_offset(own);
    }
    return fits;
}

static bool append_each(gk_arrow_builder *own, const gk_vector *vector, gk_selection rows,
                        gk_arena *arena) {
    bool fits = true;
    for (size_t i = 0; fits && i < rows.count; i++) {
        gk_value value;
        fits = gk_vector_get(vector, rows.rows[i], arena, &value) && append_value(own, &value);
    }
    return fits;
}

static gk_status fail_misfit(const gk_arrow_builder *column, gk_error *error) {
    return gk_fail(error, GK_INVALID, "column %s has a value that its Arrow type does not hold",
                   gk_quote_name(column->type->name).text);
}

gk_status gk_arrow_append_value(gk_arrow_builder *column, const gk_value *value, gk_error *error) {
    return append_value(column, value) ? GK_OK : fail_misfit(column, error);
}

gk_status gk_arrow_append_vector(gk_arrow_builder *column, const gk_vector *vector,
                                 gk_selection rows, gk_arena *arena, gk_error *error) {
    bool fits;
    if (rows.count == 0) return GK_OK;
    switch (column->type->stored) {
    case GK_INT:
    case GK_FLOAT:
    case GK_DATE: fits = append_words(column, vector, rows); break;
    case GK_STRING: fits = append_strings(column, vector, rows); break;
    case GK_LIST | GK_INT:
    case GK_LIST | GK_FLOAT: fits = append_lists_of_numbers(column, vector, rows); break;
    default: fits = append_each(column, vector, rows, arena); break;
    }
    if (fits) return GK_OK;
    return arena->failed ? gk_fail_memory(error, arena->budget) : fail_misfit(column, error);
}

size_t gk_arrow_builder_size(const gk_arrow_builder *builder) {
    size_t size = builder->values.size + builder->text.size;
    for (size_t i = 0; i < builder->type->child_count; i++)
        size += gk_arrow_builder_size(&builder->children[i]);
    return size;
}

/* What an exported array owns. Each has its own, since a consumer may move a child out and keep it
 * for longer than the parent. The pointers to the children lie behind them. */
typedef struct {
    const void *buffers[MOST_BUFFERS];
    struct ArrowArray children[];
} array_block;

static void release_array(struct ArrowArray *array) {
    array_block *block = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (block->children[i].release) block->children[i].release(&block->children[i]);
    for (size_t i = 0; i < MOST_BUFFERS; i++)
        gk_free((void *)block->buffers[i]);
    gk_free(block);
    array->release = NULL;
}

/* Completes the buffers, and returns how many the type has. Only validity may be left NULL. */
static int64_t complete_buffers(gk_arrow_builder *own) {
    gk_arrow_layout layout = own->type->layout;
    if (layout == GK_ARROW_NO_BUFFERS) return 0;
    if (own->null_count) extend_bits(&own->validity, own->length);
    if (layout == GK_ARROW_ONLY_VALIDITY) return 1;
    if (layout == GK_ARROW_BITS) extend_bits(&own->values, own->length);
    if (layout == GK_ARROW_OFFSETS) extend_offsets(own, 0);
    gk_buf_room(&own->values, 0);
    if (layout != GK_ARROW_OFFSETS || own->children) return 2;
    gk_buf_room(&own->text, 0);
    return 3;
}

/* The next batch is likely to be as large, so its buffers need not be copied as they grow. */
static void start_next(gk_arrow_builder *own) {
    gk_arrow_builder next = {own->type, .children = own->children};
    if (own->values.size) gk_buf_room(&next.values, own->values.size);
    if (own->text.size) gk_buf_room(&next.text, own->text.size);
    *own = next;
}

/* Returns false if memory has run out, now or before. */
static bool export_array(gk_arrow_builder *own, struct ArrowArray *out) {
    size_t count = own->type->child_count;
    int64_t buffer_count = complete_buffers(own);
    if (own->validity.failed || own->values.failed || own->text.failed) return false;
    array_block *block =
        gk_alloc(NULL, 1, sizeof *block + count * (sizeof *out + sizeof(struct ArrowArray *)));
    if (!block) return false;
    block->buffers[0] = own->validity.data;
    block->buffers[1] = own->values.data;
    block->buffers[2] = own->text.data;
    *out = (struct ArrowArray){
        (int64_t)own->length,      (int64_t)own->null_count,
        .n_buffers = buffer_count, .n_children = (int64_t)count,
        .buffers = block->buffers, .children = (void *)(block->children + count),
        .release = release_array,  .private_data = block};
    start_next(own);
    for (size_t i = 0; i < count; i++)
        if (!export_array(&own->children[i], out->children[i] = &block->children[i])) return false;
    return true;
}

gk_status gk_arrow_builder_finish(gk_arrow_builder *builder, size_t rows, struct ArrowArray *batch,
                                  gk_error *error) {
    builder->length = rows;
    batch->release = NULL;
    if (export_array(builder, batch)) return GK_OK;
    if (batch->release) batch->release(batch);
    return gk_fail_memory(error, NULL);
}
