#include "dialect/neo4j/peek.h"

#include "base/system.h"
#include "base/text.h"
#include "source/csv/row_reader.h"
#include "value/scan.h"

/* A pipe can be read once, so the mapping keeps a copy of it. */
static const char *copy_pipe(gk_tree *tree, gk_input *input) {
    const char *folder = tree->options->temp_dir ? tree->options->temp_dir : gk_system_temp_dir();
    folder = gk_tree_copy(tree, gk_bytes_of(folder));
    gk_input *kept = gk_buf_extend(&tree->mapping->copies, sizeof *kept);
    if (!kept) gk_tree_check(tree, gk_fail_memory(tree->form.error, NULL));
    gk_status status = gk_input_spool(input, folder, NULL, NULL, tree->form.error);
    if (kept) *kept = *input;
    gk_tree_check(tree, status);
    return gk_tree_format(tree, "/dev/fd/%d", input->copy.fd);
}

static gk_status read_lines(gk_arena *arena, const gk_input *input, const char *encoding,
                            gk_peeked *peeked, gk_error *error) {
    gk_csv_options options = {.encoding = encoding};
    gk_csv_reader scan;
    gk_csv_options_for_lines(&options);
    gk_status status = gk_csv_reader_open(&scan, input, &options, NULL, error);
    while (!status && peeked->count < GK_PEEKED_LINES &&
           !(status = gk_csv_reader_next(&scan, error))) {
        gk_bytes line = scan.rows.record.raw;
        gk_bytes separator = line;
        if (scan.rows.record.line == 1 && gk_scan_text(&separator, "sep=") && separator.size == 1) {
            peeked->separator = gk_arena_text(arena, separator);
            continue;
        }
        const gk_bytes *chunk = &scan.rows.cursor.bytes;
        peeked->unended = !peeked->count && line.data + line.size == chunk->data + chunk->size;
        /* A NUL would cut the copy short, and might leave it valid text. */
        char *copy = gk_arena_text(arena, line);
        if (copy && strlen(copy) < line.size) copy[strlen(copy)] = '\xFF';
        peeked->lines[peeked->count] = copy;
        peeked->numbers[peeked->count++] = scan.rows.record.line;
    }
    gk_csv_reader_close(&scan);
    return status == GK_DONE ? GK_OK : status;
}

gk_peeked *gk_tree_peek(gk_tree *tree, const char *path, const char *encoding) {
    gk_peeked *peeked = gk_tree_alloc(tree, sizeof *peeked);
    gk_input input;
    gk_tree_check(tree, gk_input_init(&input, path, tree->form.error));
    peeked->path = gk_input_is_pipe(&input) ? copy_pipe(tree, &input) : path;
    gk_tree_check(tree, read_lines(tree->form.arena, &input, encoding, peeked, tree->form.error));
    return peeked;
}

gk_node *gk_tree_split(gk_tree *tree, const char *line, const char *delimiter, const char *quote) {
    gk_csv_dialect dialect = {gk_bytes_of(delimiter), *quote ? *quote : GK_NO_BYTE, GK_NO_BYTE,
                              .spaced = *delimiter != ' '};
    gk_bytes bytes = gk_bytes_of(gk_tree_copy(tree, gk_bytes_of(line)));
    size_t room = 1;
    for (const char *at = line; room <= GK_MAX_COLUMNS && (at = strstr(at, delimiter)); at++)
        room++;
    gk_field *fields = gk_tree_alloc(tree, room * sizeof *fields);
    const uint32_t *marks = gk_csv_find_marks(gk_scanner_best(), &dialect, bytes, &tree->text);
    gk_tree_check(tree, GK_OK);
    gk_csv_cursor cursor = gk_csv_cursor_at(&dialect, bytes, true, marks, 1);
    gk_csv_record record = {0};
    gk_csv_split(&cursor, &record, fields, room);
    tree->text.size = 0;
    gk_node *cells = gk_tree_list(tree);
    for (gk_field *field = fields; field < fields + gk_min(record.count, room); field++) {
        gk_csv_decoder decoder = {0};
        tree->form.arena->failed |=
            field->encoded && !gk_csv_decode(&decoder, &dialect, field, (uint8_t *)field->data);
        gk_csv_decoder_release(&decoder);
        gk_tree_add_text(tree, cells, gk_tree_copy(tree, gk_text_trim(gk_field_bytes(field))));
    }
    return cells;
}
