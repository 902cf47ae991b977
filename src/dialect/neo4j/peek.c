#include "dialect/neo4j/peek.h"

#include "base/system.h"
#include "base/text.h"
#include "source/arrow/file_source.h"
#include "source/arrow/rows.h"
#include "source/csv/decoder.h"
#include "source/text/lines.h"
#include "value/scan.h"

/* Opens an input, and returns the path to read it by. A pipe can be read only once, so that is the
 * path of a copy, which the mapping owns. */
static const char *open_input(gk_translator *tr, const char *path, gk_input *input) {
    gk_translator_check(tr, gk_input_init(input, path, tr->dec.error));
    if (!gk_input_is_pipe(input)) return path;
    const char *folder = tr->options->temp_dir ? tr->options->temp_dir : gk_system_temp_dir();
    folder = gk_translator_copy(tr, gk_bytes_of(folder));
    gk_input *kept = gk_buf_extend(&tr->mapping->copies, sizeof *kept);
    if (!kept) gk_translator_check(tr, gk_fail_memory(tr->dec.error, NULL));
    gk_status status = gk_input_spool(input, folder, NULL, NULL, tr->dec.error);
    if (kept) *kept = *input;
    gk_translator_check(tr, status);
    return gk_translator_format(tr, "/dev/fd/%d", input->copy.fd);
}

static void keep_lines(gk_arena *arena, const gk_text_chunk *chunk, gk_file_head *head) {
    gk_lines lines = gk_lines_of(chunk, (gk_bytes){0});
    gk_line_counts unused = {0};
    for (gk_line next; head->count < GK_HEAD_LINES && gk_lines_next(&lines, &next, &unused);) {
        gk_bytes line = next.text;
        gk_bytes separator = line;
        if (next.number == 1 && gk_scan_text(&separator, "sep=") && separator.size == 1) {
            head->separator = gk_arena_text(arena, separator);
            continue;
        }
        head->unterminated =
            !head->count && line.data + line.size == chunk->bytes.data + chunk->bytes.size;
        /* A NUL would cut the copy short, so it is replaced by a byte that is never valid text. */
        char *copy = gk_arena_text(arena, line);
        if (copy && strlen(copy) < line.size) copy[strlen(copy)] = '\xFF';
        head->lines[head->count] = copy;
        head->numbers[head->count++] = next.number;
    }
}

static gk_status read_lines(gk_arena *arena, const gk_input *input, const char *encoding,
                            gk_file_head *head, gk_error *error) {
    enum { CHUNK_SIZE = 16 * 1024 };
    gk_chunker file;
    gk_text_chunk chunk = {0};
    gk_status status = gk_chunker_open(&file, input, encoding, gk_scanner_best(), NULL, error);
    while (!status && head->count < GK_HEAD_LINES &&
           !(status = gk_lines_read_chunk(&file, CHUNK_SIZE, &chunk, error)))
        keep_lines(arena, &chunk, head);
    gk_buf_release(&chunk.bytes);
    gk_chunker_close(&file);
    return status == GK_DONE ? GK_OK : status;
}

gk_file_head *gk_peek_file(gk_translator *tr, const char *path, const char *encoding) {
    gk_file_head *head = gk_translator_alloc(tr, sizeof *head);
    gk_input input;
    head->path = open_input(tr, path, &input);
    gk_translator_check(tr, read_lines(tr->dec.arena, &input, encoding, head, tr->dec.error));
    return head;
}

static void keep_columns(gk_arena *arena, const gk_arrow_source *source, gk_table_head *head) {
    head->columns = gk_arena_alloc(arena, source->table->count, sizeof *head->columns);
    for (; head->columns && head->count < source->table->count; head->count++) {
        const gk_arrow_type *type = &source->table->types[head->count];
        bool readable = !gk_arrow_source_fault(source, head->count);
        if (readable && type->kind == GK_ARROW_DICTIONARY) type = type->children;
        head->columns[head->count] = (gk_table_column){
            gk_arena_text(arena, gk_bytes_of(gk_column_names_at(&source->names, head->count))),
            readable ? type->kind : GK_ARROW_NULL, source->reader.column_types[head->count]};
    }
}

gk_table_head *gk_peek_table(gk_translator *tr, const char *path) {
    gk_table_head *head = gk_translator_alloc(tr, sizeof *head);
    gk_source_options options = {gk_arrow_file_source(), .helpers = &tr->helpers};
    gk_source_reader *reader = NULL;
    gk_input input;
    head->path = open_input(tr, path, &input);
    gk_status status = gk_source_open(&options, &input, &reader, tr->dec.error);
    if (!status && !reader->empty)
        keep_columns(tr->dec.arena, (const gk_arrow_source *)reader, head);
    gk_source_close(reader);
    gk_translator_check(tr, status);
    return head;
}

gk_yaml *gk_peek_fields(gk_translator *tr, const char *line, const char *delimiter,
                        const char *quote) {
    gk_csv_dialect dialect = {gk_bytes_of(delimiter), *quote ? *quote : GK_NO_BYTE, GK_NO_BYTE,
                              .spaced = *delimiter != ' '};
    gk_bytes bytes = gk_bytes_of(gk_translator_copy(tr, gk_bytes_of(line)));
    size_t room = 1;
    for (const char *at = line; room <= GK_MAX_COLUMNS && (at = strstr(at, delimiter)); at++)
        room++;
    gk_field *fields = gk_translator_alloc(tr, room * sizeof *fields);
    const uint32_t *marks = gk_csv_find_marks(gk_scanner_best(), &dialect, bytes, &tr->scratch);
    gk_translator_check(tr, GK_OK);
    gk_csv_cursor cursor = gk_csv_cursor_at(&dialect, bytes, true, marks, 1);
    gk_csv_record record = {0};
    gk_csv_split(&cursor, &record, fields, room);
    tr->scratch.size = 0;
    gk_yaml *cells = gk_yaml_new_list(tr);
    for (gk_field *field = fields; field < fields + gk_min(record.count, room); field++) {
        gk_csv_decoder decoder = {0};
        tr->dec.arena->failed |=
            field->encoded && !gk_csv_decode(&decoder, &dialect, field, (uint8_t *)field->data);
        gk_csv_decoder_release(&decoder);
        gk_yaml_add_text(tr, cells, gk_translator_copy(tr, gk_text_trim(gk_field_bytes(field))));
    }
    return cells;
}
