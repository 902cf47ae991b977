/* Columns from cells, and from a store by vector, by group and by row. */
#include "graphkiln/graphkiln.h"
#include "store/scan/reader.h"
#include "unit.h"

#include <stdio.h>

enum { VERTICES = 30000, BARE_FROM = 9000, BARE_TO = 26000, PROPERTIES = 10, MOST_ITEMS = 4 };

static gk_error error;

static gk_bytes payload_of(const gk_array *values, size_t index, uint8_t *space) {
    if (values->payloads) return values->payloads[index];
    return (gk_bytes){space, values->words
                                 ? gk_payload_store_word(space, values->code, values->words[index])
                                 : 0};
}

/* Checks that a group has just the cells of some rows. */
static void assert_group_has(const gk_column_group *group, const gk_bytes *rows) {
    static gk_bytes rest[GK_CHUNK_ROWS];
    memcpy(rest, rows, group->row_count * sizeof *rows);
    for (const gk_group_column *at = group->columns; at < group->columns + group->column_count;
         at++) {
        assert_true(at == group->columns || gk_column_order(at[-1].name, at[-1].values.code) <
                                                gk_column_order(at->name, at->values.code));
        assert_true(at->values.count > 0 && !at->rows == (at->values.count == group->row_count));
        for (size_t i = 0; i < at->values.count; i++) {
            uint8_t space[8];
            size_t row = gk_group_row(at, i);
            assert_true(rest[row].size > 0 && gk_group_rank(at, row) == i);
            gk_cell cell = gk_cell_next(&rest[row]);
            assert_true(cell.name == at->name && cell.code == at->values.code);
            assert_true(gk_bytes_equal(cell.payload, payload_of(&at->values, i, space)));
        }
    }
    for (size_t row = 0; row < group->row_count; row++)
        assert_int_equal(rest[row].size, 0);
}

/* Points each row at its cells, whose sizes the rows have. */
static void place_rows(const gk_buf *cells, gk_bytes *rows, size_t count) {
    for (size_t row = 0, at = 0; row < count; at += rows[row++].size)
        rows[row].data = cells->data + at;
}

/* A stride of 1 gives every row every name, and a long one gives each a few of very many. */
TEST(a_group_has_the_cells_of_its_rows_however_sparse_they_are) {
    static const uint8_t text[200] = "text";
    gk_column_grouper grouper;
    gk_buf cells = {0};
    gk_bytes rows[300];
    gk_column_grouper_init(&grouper, NULL);
    for (uint64_t turn = 0, seed = 1; turn < 200; turn++) {
        size_t stride = (size_t[]){1, 2, 5, 60, 8000}[turn % 5];
        size_t count = 1 + below(&seed, GK_COUNT(rows));
        assert_non_null(gk_buf_array(&cells, 0, 0));
        for (size_t row = 0; row < count; row++) {
            size_t start = cells.size;
            for (size_t name = below(&seed, stride); name < 8 * stride;
                 name += 1 + below(&seed, 2 * stride - 1)) {
                size_t kind = (name + (turn % 2 ? below(&seed, 2) : 0)) % 3;
                if (kind == 0)
                    gk_cell_add(
                        &cells,
                        (gk_cell){(uint16_t)name, GK_STRING, {text, below(&seed, sizeof text)}});
                else
                    gk_cell_add_word(&cells, (uint16_t)name, kind == 1 ? GK_INT : GK_FLOAT,
                                     chance(&seed) >> below(&seed, 64));
            }
            if (turn % 3) gk_cells_add_label(&cells, start, (uint16_t)below(&seed, stride));
            rows[row].size = cells.size - start;
        }
        gk_column_group group;
        place_rows(&cells, rows, count);
        assert_ok(gk_column_group_make(&grouper, rows, count, &group, &error));
        assert_int_equal(group.row_count, count);
        assert_group_has(&group, rows);
    }
    gk_column_grouper_release(&grouper);
    gk_buf_release(&cells);
}

typedef struct {
    char text[128];
    gk_value items[MOST_ITEMS];
} value_space;

/* Returns what a vertex has for a property, whose number is its letter. Some vertices have none. */
static gk_value value_of(uint64_t vertex, size_t property, value_space *space) {
    uint64_t seed = vertex * PROPERTIES + property;
    uint64_t n = (chance(&seed), chance(&seed));
    size_t absent = (size_t[]){0, 50, 97}[(property + vertex / 3000) % 3];
    if ((vertex >= BARE_FROM && vertex < BARE_TO) || below(&seed, 100) < absent)
        return (gk_value){0};
    for (size_t i = 0; i < MOST_ITEMS; i++)
        space->items[i] = gk_float((double)below(&seed, 5000) / 10);
    snprintf(space->text, sizeof space->text, "%.*s %llu", property == 4 ? 0 : 80,
             "A sentence that is long, and the same in every row, so that zstd makes little of it",
             (unsigned long long)(property == 4   ? n >> 4
                                  : property == 5 ? n % 20
                                                  : vertex));
    switch (property) {
    case 0: return gk_int((int64_t)(vertex * 100 + n % 100));
    case 1: return gk_int((int64_t)(n % 5) << 50 | 1);
    case 2: return gk_float(n % 40 ? (double)(n % 1000) / 100 : 1 / (double)(n | 1));
    case 3: return n % 2 ? gk_bool(n % 3) : n % 3 ? gk_string("mixed") : gk_float(0.5);
    case 7:
        return (gk_value){GK_DATETIME,
                          .as.datetime = {(int64_t)(n % 1000000), 0, 0, n % 3 ? NULL : "UTC"}};
    case 8: return (gk_value){GK_LIST, .as.list = {space->items, n % MOST_ITEMS, GK_FLOAT}};
    case 9: return (gk_value){GK_DATE, .as.days = (int64_t)(n % 20000)};
    default: return gk_string(space->text);
    }
}

static bool has_label(uint64_t vertex) {
    return vertex < BARE_FROM && vertex % 7 == 0;
}

static gk_store *open_sample(void) {
    static const char names[PROPERTIES][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    static const gk_key_part part = {"k", GK_INT};
    gk_builder *builder;
    gk_store *store;
    assert_ok(gk_builder_open("sample.gk", &(gk_build_options){.force = true}, &builder, &error));
    assert_ok(gk_builder_declare_key_space(
        builder, &(gk_new_key_space){.name = "V", .key = &part, .key_count = 1}, &error));
    for (uint64_t id = 0; id < VERTICES; id++) {
        gk_value key = gk_int((int64_t)id);
        value_space spaces[PROPERTIES];
        gk_property properties[PROPERTIES];
        for (size_t i = 0; i < PROPERTIES; i++)
            properties[i] = (gk_property){names[i], value_of(id, i, &spaces[i])};
        gk_new_vertex vertex = {"V",
                                &key,
                                1,
                                (const char *[]){"Seventh"},
                                has_label(id),
                                properties,
                                .property_count = PROPERTIES};
        assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    }
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open("sample.gk", &store, &error));
    assert_int_equal(gk_catalog_find(&store->catalog, GK_VERTEX_PROPERTIES, "j"), PROPERTIES - 1);
    assert_int_equal(gk_catalog_find(&store->catalog, GK_LABELS, "Seventh"), 0);
    return store;
}

static void assert_same(const gk_value *found, const gk_value *expected) {
    gk_buf cells[2] = {0};
    assert_int_equal(found->type, expected->type);
    if (found->type == GK_NULL) return;
    gk_cell_add_value(&cells[0], 0, found);
    gk_cell_add_value(&cells[1], 0, expected);
    assert_true(gk_bytes_equal(gk_buf_bytes(&cells[0]), gk_buf_bytes(&cells[1])));
    gk_buf_release(&cells[0]);
    gk_buf_release(&cells[1]);
}

static void check_vector(gk_column_reader *reader, gk_column_key key, uint64_t first,
                         size_t count) {
    gk_arena arena = {0};
    gk_vector vector;
    gk_value found;
    assert_true(gk_vector_allocate(&vector, count, &arena));
    assert_ok(gk_columns_read_vector(reader, key, first, count, &arena, &vector, &error));
    assert_ok(gk_columns_seek(reader, (first + VERTICES / 2) % VERTICES, &error));
    for (size_t i = 0; i < count; i++) {
        value_space space;
        gk_value expected = !key.is_label          ? value_of(first + i, key.name, &space)
                            : has_label(first + i) ? gk_bool(true)
                                                   : (gk_value){0};
        assert_true(gk_vector_get(&vector, i, &arena, &found));
        assert_same(&found, &expected);
    }
    gk_arena_release(&arena);
}

static void check_group(gk_column_reader *reader, uint64_t first, size_t most) {
    static gk_bytes rows[GK_CHUNK_ROWS];
    gk_arena arena = {0};
    gk_buf cells = {0};
    gk_column_group group;
    assert_ok(gk_columns_read_group(reader, first, most, &arena, &group, &error));
    assert_int_equal(group.row_count, gk_min(most, reader->first + reader->count - first));
    assert_non_null(gk_buf_room(&cells, 1));
    for (size_t row = 0; row < group.row_count; row++) {
        size_t start = cells.size;
        for (size_t name = 0; name < PROPERTIES; name++) {
            value_space space;
            gk_value value = value_of(first + row, name, &space);
            if (value.type != GK_NULL) gk_cell_add_value(&cells, (uint16_t)name, &value);
        }
        if (has_label(first + row)) gk_cells_add_label(&cells, start, 0);
        rows[row].size = cells.size - start;
    }
    place_rows(&cells, rows, group.row_count);
    assert_group_has(&group, rows);
    gk_buf_release(&cells);
    gk_arena_release(&arena);
}

TEST(any_rows_can_be_read_as_a_vector_as_a_group_or_alone) {
    gk_store *store = open_sample();
    gk_reader *reader;
    gk_arena arena = {0};
    assert_ok(gk_reader_open(store, &reader, &error));
    gk_column_reader *columns = &reader->vertex_columns;
    for (uint64_t turn = 0, seed = 2; turn < 660; turn++) {
        uint32_t name = (uint32_t)turn % (PROPERTIES + 1);
        uint64_t first = below(&seed, VERTICES);
        size_t count = gk_min(1 + below(&seed, turn % 2 ? GK_BATCH_ROWS : 40), VERTICES - first);
        gk_column_key key = {name % PROPERTIES, name == PROPERTIES};
        check_vector(columns, key, first, count);
        if (turn % 7 == 0) check_group(columns, first, count);
        value_space space;
        gk_value found;
        gk_value expected = value_of(first, key.name, &space);
        assert_ok(gk_columns_find(columns, first, key.name, &arena, &found, &error));
        assert_same(&found, &expected);
    }
    gk_arena_release(&arena);
    gk_reader_close(reader);
    gk_store_close(store);
}

TEST(a_chunk_gives_the_range_of_a_column) {
    gk_store *store = open_sample();
    gk_reader *reader;
    const gk_value_range *range;
    assert_ok(gk_reader_open(store, &reader, &error));
    gk_column_reader *columns = &reader->vertex_columns;
    assert_ok(gk_columns_seek(columns, 0, &error));
    assert_in_range(columns->count, 1000, 3000); /* in which every vertex has the first property */
    assert_ok(gk_columns_range(columns, &columns->columns[0], &range, &error));
    assert_int_equal(range->least, value_of(0, 0, &(value_space){0}).as.integer);
    assert_int_equal(range->greatest,
                     value_of(columns->count - 1, 0, &(value_space){0}).as.integer);
    for (gk_column *at = columns->columns; at < columns->columns + columns->column_count; at++) {
        assert_ok(gk_columns_range(columns, at, &range, &error));
        if (at->name == 6) assert_memory_equal(range->greatest_text, "A sentence that ", 16);
        if (at->code == GK_LABEL || at->code & GK_LIST) assert_null(range);
    }
    gk_reader_close(reader);
    gk_store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_has_the_cells_of_its_rows_however_sparse_they_are),
        cmocka_unit_test(any_rows_can_be_read_as_a_vector_as_a_group_or_alone),
        cmocka_unit_test(a_chunk_gives_the_range_of_a_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
