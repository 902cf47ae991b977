#include "source/csv/chunk.h"

gk_status gk_csv_chunk_cursor(gk_csv_chunk *chunk, const gk_csv_dialect *dialect,
                              const gk_scanner *scanner, gk_csv_cursor *cursor, gk_error *error) {
    gk_bytes bytes = gk_buf_bytes(&chunk->text->bytes);
    if (!chunk->marked) gk_csv_find_marks(scanner, dialect, bytes, &chunk->marks);
    *cursor = gk_csv_cursor_at(dialect, bytes, true, GK_ITEMS(uint32_t, &chunk->marks),
                               chunk->text->line);
    return gk_buf_check(&chunk->marks, error);
}

typedef struct {
    const gk_csv_dialect *dialect;
    gk_csv_chunk *chunk;
} cut_job;

static bool find_last_record(void *context, gk_chunker *file, gk_bytes bytes, size_t *size) {
    const cut_job *job = context;
    /* One more byte shows the tokenizer that a CR at the end is not half of a CRLF. */
    bytes.size += bytes.data[bytes.size - 1] == '\r';
    const uint32_t *marks =
        gk_csv_find_marks(file->scanner, job->dialect, bytes, &job->chunk->marks);
    if (!marks) return false;
    gk_csv_cursor cursor = gk_csv_cursor_at(job->dialect, bytes, false, marks, file->line);
    gk_csv_record record;
    gk_field fields[64];
    while (gk_csv_split(&cursor, &record, fields, GK_COUNT(fields)))
        continue;
    *size = cursor.at;
    *(uint32_t *)cursor.mark = (uint32_t)*size; /* A list of marks ends with the size. */
    job->chunk->marked = *size > 0;
    file->line = cursor.line;
    return true;
}

gk_status gk_csv_read_chunk(gk_csv_file *file, const gk_csv_dialect *dialect, size_t size,
                            gk_csv_chunk *chunk, gk_error *error) {
    gk_buf_reset(&chunk->marks, 4 * size + GK_MIB);
    chunk->marked = false;
    chunk->traits = file->traits;
    return gk_chunker_read(&file->text, size, gk_csv_dialect_special_bytes(dialect),
                           find_last_record, &(cut_job){dialect, chunk}, chunk->text, error);
}
