/* An Arrow type, and arrays of it whose buffers have the right sizes and any contents. A value is
 * refused or can be stored, and a kernel gives what the scalar reader does. The wire keeps every
 * value, and its bytes are refused or safe to read once one of them is changed.
 *
 * The first line is the formats of a tree, parents first, with spaces between. Before each is a
 * digit for its number of children, or & if it has a dictionary. Behind it may come a | and a name,
 * and another | and an extension. The rest fills the buffers. */
#include "batch/arrow_parts.h"
#include "batch/arrow_vector.h"
#include "batch/arrow_wire.h"
#include "fuzz.h"
#include "value/cell.h"
#include "value/json_writer.h"
#include "value/validate.h"

enum { LENGTH = 12, MOST_BLOCKS = 400, WIDEST = 64 };

typedef struct {
    char *formats;
    gk_bytes filling;
    size_t used;
    void *blocks[MOST_BLOCKS];
    size_t block_count;
    bool too_wide; /* for its buffers to have been made whole */
} maker;

static void *take_block(maker *own, size_t size) {
    require(own->block_count < MOST_BLOCKS);
    return own->blocks[own->block_count++] = calloc(1, size + !size);
}

static uint8_t next_byte(maker *own) {
    return own->filling.size ? own->filling.data[own->used++ % own->filling.size] : 0;
}

static uint8_t *fill(maker *own, size_t size) {
    uint8_t *buffer = take_block(own, size);
    for (size_t i = 0; i < size; i++)
        buffer[i] = next_byte(own);
    return buffer;
}

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
}

static const char *make_metadata(maker *own, const char *extension) {
    static const char key[] = GK_ARROW_EXTENSION_KEY;
    int32_t sizes[] = {1, sizeof key - 1, (int32_t)strlen(extension)};
    char *metadata = take_block(own, sizeof sizes + sizeof key + strlen(extension));
    char *at = mempcpy(mempcpy(metadata, sizes, 8), key, sizeof key - 1);
    memcpy(mempcpy(at, &sizes[2], 4), extension, (size_t)sizes[2]);
    return metadata;
}

static struct ArrowSchema *make_schema(maker *own) {
    char *word = own->block_count > MOST_BLOCKS / 8 ? NULL : strsep(&own->formats, " ");
    if (!word || !*word) return NULL;
    struct ArrowSchema *schema = take_block(own, sizeof *schema);
    char *rest = word + 1;
    const char *format = strsep(&rest, "|");
    const char *name = rest ? strsep(&rest, "|") : word;
    *schema = (struct ArrowSchema){format, name, rest ? make_metadata(own, rest) : NULL,
                                   .n_children = *word == '&' ? 0 : (*word & 7) % 5,
                                   .release = release_schema};
    schema->children = take_block(own, (size_t)schema->n_children * sizeof(void *));
    for (int64_t i = 0; i < schema->n_children; i++)
        schema->children[i] = make_schema(own);
    if (*word == '&') schema->dictionary = make_schema(own);
    return schema;
}

/* The last offset, and the sizes of a view's buffers, are all that says how much text there is. */
static void fill_buffers(maker *own, const gk_arrow_type *type, struct ArrowArray *array) {
    size_t count = (size_t)(array->offset + array->length);
    size_t width = type->layout == GK_ARROW_TYPE_IDS_AND_OFFSETS ? 4 : gk_min(type->width, WIDEST);
    int64_t text_size = next_byte(own);
    own->too_wide |= type->width > WIDEST;
    const void **buffers = array->buffers = take_block(own, 4 * sizeof(void *));
    uint8_t *values = fill(own, type->layout == GK_ARROW_BITS
                                    ? (count + 7) / 8
                                    : (count + (type->layout == GK_ARROW_OFFSETS)) * width);
    if (type->layout == GK_ARROW_OFFSETS)
        memcpy(values + count * width,
               width == 4 ? (void *)&(int32_t){(int32_t)text_size} : &text_size, width);
    buffers[0] = fill(own, type->layout < GK_ARROW_ONLY_VALIDITY ? count : (count + 7) / 8);
    buffers[1] = values;
    buffers[2] = fill(own, type->layout == GK_ARROW_RANGES ? count * width : (size_t)text_size);
    buffers[3] = memcpy(take_block(own, 8), &text_size, 8);
}

static struct ArrowArray *make_array(maker *own, const gk_arrow_type *type) {
    struct ArrowArray *array = take_block(own, sizeof *array);
    *array = (struct ArrowArray){LENGTH, .n_buffers = 4, .release = release_array};
    array->null_count = -(next_byte(own) & 1);
    array->offset = next_byte(own) % 3;
    fill_buffers(own, type, array);
    array->children = take_block(own, type->child_count * sizeof(void *));
    for (size_t i = 0; i < type->child_count; i++)
        array->children[i] = make_array(own, &type->children[i]);
    if (type->kind == GK_ARROW_DICTIONARY)
        array->dictionary = array->children[0];
    else
        array->n_children = (int64_t)type->child_count;
    return array;
}

static void compare_readings(gk_arrow_array column, gk_arena *arena) {
    gk_arrow_reader reader = {0};
    gk_buf cells[2] = {0};
    gk_vector vector;
    gk_error error;
    for (size_t first = 0, count; first < LENGTH; first += count + 1) {
        count = LENGTH - first;
        gk_status status =
            gk_arrow_read_vector(&reader, column, (int64_t)first, &count, arena, &vector, &error);
        check_message(status, &error);
        for (size_t row = 0; row < count + (status != GK_OK); row++) {
            gk_value values[2];
            require(gk_arrow_read_value(&reader, column, (int64_t)(first + row), values, &error) ==
                    (row < count ? GK_OK : GK_INVALID));
            if (row == count) break;
            require(gk_vector_get(&vector, row, arena, values + 1) &&
                    values[0].type == values[1].type);
            for (size_t i = 0; values->type && i < 2; i++) {
                require(!gk_value_validate(&values[i]));
                gk_cell_add_value(&cells[i], 0, &values[i]);
            }
        }
    }
    require(gk_bytes_equal(gk_buf_bytes(&cells[0]), gk_buf_bytes(&cells[1])));
    gk_buf_release(&cells[0]);
    gk_buf_release(&cells[1]);
    gk_arrow_reader_release(&reader);
}

static gk_status mark_refused(void *printed, size_t row, gk_error *error) {
    check_message(error->status, error);
    gk_buf_format(printed, "%zu refused\n", row);
    return GK_OK;
}

static void print_fields(gk_arrow_array batch, gk_buf *printed) {
    gk_arrow_reader reader = {0};
    gk_field fields[LENGTH];
    gk_error error;
    size_t count = gk_min((size_t)batch.data->length, LENGTH);
    require(!gk_arrow_read_fields(&reader, gk_arrow_child(batch, 0), 0, count, fields,
                                  &(gk_arrow_refusals){mark_refused, printed}, &error));
    for (size_t row = 0; row < count; row++) {
        gk_value value = gk_field_value(&fields[row]);
        gk_print_json(printed, &value);
        gk_buf_add_bytes(printed, gk_field_json(&fields[row]));
    }
    gk_arrow_reader_release(&reader);
}

/* Returns a copy of just the right size, so that a sanitizer sees any read beyond it. */
static gk_bytes with_one_change(maker *own, const gk_buf *flat) {
    uint8_t *copy = memcpy(take_block(own, flat->size), flat->data, flat->size);
    size_t place = next_byte(own);
    copy[place % flat->size] = next_byte(own);
    return (gk_bytes){copy, flat->size};
}

static void send_rows(maker *own, gk_arrow_array batch, gk_arena *arena) {
    gk_buf flat = {0};
    gk_buf printed[2] = {0};
    gk_arrow_type plain;
    struct ArrowArray received;
    gk_error error;
    size_t count = LENGTH;
    require(gk_arrow_wire_type(batch.type, arena, &plain));
    if (!gk_arrow_wire_add_rows(&flat, batch, 0, &count, GK_MIB, &error) && count == LENGTH) {
        require(gk_arrow_wire_read_rows(gk_buf_bytes(&flat), &plain, arena, &received));
        print_fields(batch, &printed[0]);
        print_fields((gk_arrow_array){&plain, &received}, &printed[1]);
        require(gk_bytes_equal(gk_buf_bytes(&printed[0]), gk_buf_bytes(&printed[1])));
        if (gk_arrow_wire_read_rows(with_one_change(own, &flat), &plain, arena, &received))
            print_fields((gk_arrow_array){&plain, &received}, &printed[1]);
    }
    gk_buf_release(&flat);
    gk_buf_release(&printed[0]);
    gk_buf_release(&printed[1]);
}

static void send_schema(maker *own, const struct ArrowSchema *schema, gk_arena *arena,
                        gk_zone_cache *zones) {
    gk_buf flat = {0};
    struct ArrowSchema received;
    gk_arrow_type type;
    gk_error error;
    require(
        gk_arrow_wire_add_schema(&flat, schema) &&
        gk_arrow_wire_take_schema(&(gk_cursor){.rest = gk_buf_bytes(&flat)}, arena, &received) &&
        !gk_arrow_type_parse(&received, arena, zones, &type, &error));
    if (gk_arrow_wire_take_schema(&(gk_cursor){.rest = with_one_change(own, &flat)}, arena,
                                  &received))
        check_message(gk_arrow_type_parse(&received, arena, zones, &type, &error), &error);
    gk_buf_release(&flat);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_arena arena = {0};
    gk_zone_cache zones = {0};
    gk_arrow_type type;
    gk_error error;
    const uint8_t *end = size ? memchr(data, '\n', size) : NULL;
    if (!end) return 0;
    maker own = {gk_arena_text(&arena, gk_bytes_between(data, end)),
                 .filling = gk_bytes_between(end + 1, data + size)};
    struct ArrowSchema *column = make_schema(&own);
    struct ArrowSchema schema = {"+s", .n_children = 1, .children = &column,
                                 .release = release_schema};
    gk_status status = gk_arrow_type_parse(&schema, &arena, &zones, &type, &error);
    check_message(status, &error);
    if (!status) {
        struct ArrowArray *array = make_array(&own, type.children);
        struct ArrowArray batch = {
            LENGTH, 0, 0, 1, 1, (const void *[]){NULL}, &array, .release = release_array};
        if (!own.too_wide && !gk_arrow_batch_check((gk_arrow_array){&type, &batch}, &error)) {
            compare_readings((gk_arrow_array){type.children, array}, &arena);
            send_rows(&own, (gk_arrow_array){&type, &batch}, &arena);
        }
        send_schema(&own, &schema, &arena, &zones);
    }
    while (own.block_count)
        free(own.blocks[--own.block_count]);
    gk_zone_cache_release(&zones);
    gk_arena_release(&arena);
    return 0;
}
