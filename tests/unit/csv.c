/* The scanners against each other, and the whole CSV reader against libcsv. */
#include <stdio.h>

#include "source/csv/rows.h"
#include "unit.h"

TEST(the_scanners_agree_on_any_bytes) {
    static const uint8_t alphabet[] = {'a', ',', '"', '\\', '\r', '\n', 0, 0x7F, 0x80, 0xAC, 0xFF};
    const gk_scanner *scanners[] = {gk_scanner_portable(), gk_scanner_best()};
    gk_special_bytes specials = {',', '"', '\\'};
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        uint8_t data[300 + GK_SLACK];
        uint32_t marks[2][GK_COUNT(data) + 64];
        for (size_t i = 0, rarity = 1 + below(&seed, 60); i < sizeof data; i++)
            data[i] = below(&seed, rarity) ? 'x' : alphabet[below(&seed, sizeof alphabet)];
        gk_bytes bytes = {data, below(&seed, 300)};
        gk_text_summary expected = {.ascii = true};
        size_t count = 0;
        for (uint32_t i = 0; i < bytes.size; i++) {
            expected.lines += data[i] == '\r' || (data[i] == '\n' && !(i && data[i - 1] == '\r'));
            expected.quoted |= data[i] == '"' || data[i] == '\\';
            expected.ascii &= data[i] && data[i] < 0x80;
            if (data[i] && strchr(",\"\\\r\n", data[i])) marks[0][count++] = 5 + i;
        }
        for (size_t i = 0; i < GK_COUNT(scanners); i++) {
            gk_text_summary found = scanners[i]->summarize(specials, bytes);
            assert_true(found.lines == expected.lines && found.quoted == expected.quoted &&
                        found.ascii == expected.ascii);
            assert_int_equal(scanners[i]->find_marks(specials, bytes, 5, marks[1]) - marks[1],
                             count);
            assert_memory_equal(marks[0], marks[1], count * sizeof(uint32_t));
        }
    }
}

static void add_field(gk_buf *text, uint64_t *seed) {
    static const char *const pieces[] = {
        "a", " ", "é", "0123456789012345678901234567890", "\\", ",", "\"\"", "\n", "\r\n", "\r"};
    bool quoted = below(seed, 3) == 0;
    gk_buf_add_text(text, quoted ? "\"" : "");
    for (size_t i = below(seed, 6); i > 0; i--)
        gk_buf_add_text(text, pieces[below(seed, quoted ? GK_COUNT(pieces) : 5)]);
    gk_buf_add_text(text, quoted ? "\"" : "");
}

/* Each row ends in a field with text, since a row without any is passed over. */
static void add_rows(gk_buf *text, uint64_t *seed) {
    for (size_t rows = below(seed, 40); rows > 0; rows--) {
        for (int i = 0; i < 3; i++) {
            add_field(text, seed);
            gk_buf_add_byte(text, ',');
        }
        gk_buf_add_text(text, below(seed, 2) ? "z" : "\"z\n\"");
        if (rows > 1 || below(seed, 2)) gk_buf_add_text(text, below(seed, 2) ? "\n" : "\r\n");
    }
}

static void keep_field(void *text, size_t size, void *out) {
    gk_buf_add_byte(out, text != NULL);
    gk_buf_add_sized(out, (gk_bytes){text, text ? size : 0});
}

static int is_no_space(unsigned char byte) {
    return byte & 0;
}

static void read_with_libcsv(gk_bytes text, gk_buf *out) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    csv_set_space_func(&parser, is_no_space);
    assert_int_equal(csv_parse(&parser, text.data, text.size, keep_field, NULL, out), text.size);
    assert_int_equal(csv_fini(&parser, keep_field, NULL, out), 0);
    csv_free(&parser);
}

static void read_with_scanner(const gk_scanner *scanner, size_t chunk_size, gk_buf *out) {
    gk_csv_options options = {.dialect = {gk_bytes_of(","), .quote = '"', .escape = GK_NO_BYTE}};
    gk_error error;
    gk_input input;
    gk_csv_file file;
    gk_csv_layout layout;
    gk_text_chunk text = {0};
    gk_csv_chunk chunk = {.text = &text};
    gk_csv_rows rows;
    gk_csv_rows_init(&rows, NULL);
    assert_ok(gk_input_init(&input, "t.csv", &error));
    assert_ok(gk_csv_open(&file, &layout, &input, &options, scanner, NULL, &error));
    while (gk_csv_read_chunk(&file, &layout.dialect, chunk_size, &chunk, &error) == GK_OK) {
        assert_ok(gk_csv_rows_start(&rows, &layout, scanner, &chunk, &error));
        while (gk_csv_rows_next(&rows, &error) == GK_OK) {
            assert_int_equal(rows.state, GK_ROW_OK);
            for (const gk_field *field = rows.fields; field < rows.fields + rows.record.count;
                 field++)
                keep_field(field->size || field->quoted ? (void *)field->data : NULL, field->size,
                           out);
        }
    }
    gk_csv_rows_release(&rows);
    gk_buf_release(&text.bytes);
    gk_buf_release(&chunk.marks);
    gk_csv_layout_release(&layout);
    gk_chunker_close(&file.text);
}

TEST(any_chunks_and_either_scanner_read_what_libcsv_does) {
    uint64_t seed = 2;
    for (int round = 0; round < 1500; round++) {
        gk_buf text = {0};
        gk_buf expected = {0};
        gk_buf found = {0};
        for (int i = 0; i < (round % 10 ? 1 : 30); i++)
            add_rows(&text, &seed), gk_buf_add_text(&text, round % 10 ? "" : "\n");
        FILE *file = fopen("t.csv", "w");
        fprintf(file, "a,b,c,d\n%s", gk_buf_text(&text));
        fclose(file);
        read_with_libcsv(gk_buf_bytes(&text), &expected);
        read_with_scanner(round % 4 < 2 ? gk_scanner_best() : gk_scanner_portable(),
                          1 + below(&seed, 300), &found);
        assert_true(gk_bytes_equal(gk_buf_bytes(&expected), gk_buf_bytes(&found)));
        gk_buf_release(&text);
        gk_buf_release(&expected);
        gk_buf_release(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scanners_agree_on_any_bytes),
        cmocka_unit_test(any_chunks_and_either_scanner_read_what_libcsv_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
