#include "source/csv/chunk.h"

void gk_csv_chunk_release(gk_csv_chunk *chunk) {
    gk_buf_release(&chunk->bytes);
    gk_buf_release(&chunk->marks);
}

gk_status gk_csv_chunk_cursor(gk_csv_chunk *chunk, const gk_csv_dialect *dialect,
                              const gk_scanner *scanner, gk_csv_cursor *cursor, gk_error *error) {
    gk_bytes bytes = gk_buf_bytes(&chunk->bytes);
    if (!chunk->marked) gk_csv_find_marks(scanner, dialect, bytes, &chunk->marks);
    *cursor =
        gk_csv_cursor_at(dialect, bytes, true, GK_ITEMS(uint32_t, &chunk->marks), chunk->line);
    return gk_buf_check(&chunk->marks, error);
}

/* Returns the end of the last whole line. A CR at the very end does not count, since an LF may yet
 * follow it. */
static size_t whole_lines(gk_bytes bytes) {
    size_t size = bytes.size - (bytes.size && bytes.data[bytes.size - 1] == '\r');
    while (size && !gk_is_line_end(bytes.data[size - 1]))
        size--;
    return size;
}

/* Sets `size` to the bytes that are whole records, and counts their lines. Returns false when out
 * of memory. */
static bool find_cut(gk_csv_file *file, const gk_csv_dialect *dialect, gk_csv_chunk *chunk,
                     size_t *size) {
    gk_bytes bytes = gk_buf_bytes(&chunk->bytes);
    if (!file->ended) bytes.size = whole_lines(bytes);
    gk_text_summary summary =
        file->scanner->summarize(gk_csv_dialect_special_bytes(dialect), bytes);
    chunk->ascii = summary.ascii;
    chunk->marked = summary.quoted && !file->ended;
    *size = bytes.size;
    if (!chunk->marked) {
        file->line += summary.lines;
        return true;
    }
    /* One more byte shows the tokenizer that a CR at the end is not half of a CRLF. */
    bytes.size += bytes.data[bytes.size - 1] == '\r';
    gk_csv_cursor cursor = gk_csv_cursor_at(
        dialect, bytes, false, gk_csv_find_marks(file->scanner, dialect, bytes, &chunk->marks),
        file->line);
    if (!cursor.mark) return false;
    gk_csv_record record;
    gk_field fields[64];
    while (gk_csv_split(&cursor, &record, fields, GK_COUNT(fields)))
        continue;
    *size = cursor.at;
    *(uint32_t *)cursor.mark = (uint32_t)*size; /* A list of marks ends with the size. */
    file->line = cursor.line;
    return true;
}

static gk_status fail_long_record(const gk_csv_file *file, bool memory, gk_error *error) {
    gk_error_set(error, memory ? GK_NO_MEMORY : GK_BAD_DATA,
                 "the row that starts here is longer than %s; if a quote opens in "
                 "it by mistake, correct that or set quote: none%s",
                 memory ? "the memory allows" : "256 MiB, which is the limit",
                 memory ? ", and otherwise raise options.memory" : "");
    return gk_error_locate(error, file->input->name, file->line);
}

/* Reads on until the chunk has a whole record. The steps are small, so that little is left over for
 * the next chunk. */
static gk_status fill(gk_csv_file *file, const gk_csv_dialect *dialect, size_t wanted,
                      gk_csv_chunk *chunk, size_t *size, gk_error *error) {
    gk_buf *bytes = &chunk->bytes;
    size_t more = wanted > bytes->size ? wanted - bytes->size : 0;
    for (bool first = true;; first = false) {
        if (chunk->long_row_lock && !chunk->is_long && bytes->size + more > chunk->long_size)
            chunk->is_long = !pthread_mutex_lock(chunk->long_row_lock);
        gk_status status = gk_stream_read_into(file->stream, bytes, more, &file->ended, error);
        if (!status && !find_cut(file, dialect, chunk, size))
            status = gk_fail_memory(error, bytes->budget);
        if (status == GK_NO_MEMORY && !first) return fail_long_record(file, true, error);
        if (status || *size || file->ended) return status;
        if (bytes->size >= GK_MAX_ROW) return fail_long_record(file, false, error);
        more = gk_min(gk_min(bytes->size / 2 + 1, GK_MAX_FIELD / 4), GK_MAX_ROW - bytes->size);
    }
}

gk_status gk_csv_read_chunk(gk_csv_file *file, const gk_csv_dialect *dialect, size_t size,
                            gk_csv_chunk *chunk, gk_error *error) {
    if (file->ended && file->rest.size == 0) return GK_DONE;
    gk_buf_reset(&chunk->bytes, 4 * size + GK_MIB);
    gk_buf_reset(&chunk->marks, 4 * size + GK_MIB);
    gk_buf_add_bytes(&chunk->bytes, gk_buf_bytes(&file->rest));
    gk_buf_reset(&file->rest, GK_MIB);
    chunk->line = file->line;
    chunk->traits = file->traits;
    size_t cut = 0;
    gk_status status = fill(file, dialect, size, chunk, &cut, error);
    if (status) return status;
    gk_buf_add_bytes(&file->rest, gk_bytes_after(gk_buf_bytes(&chunk->bytes), cut));
    chunk->bytes.size = cut;
    gk_csv_note_taken(file, gk_buf_bytes(&chunk->bytes));
    file->line += file->unended;
    return gk_buf_check(&file->rest, error);
}
