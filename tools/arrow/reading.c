#include "reading.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"
#include "parquet_types.h"

#define MOST_MAPPED (4 * GK_MIB)

enum { FIRST_REPLY_ROWS = 1024, MOST_REPLY_ROWS = 65536 };

static void drop_batch(reading *job) {
    if (job->batch.release) job->batch.release(&job->batch);
    if (job->in_nanos.release) job->in_nanos.release(&job->in_nanos);
    gk_arena_reset(&job->batch_space);
    job->mended = NULL;
    job->sent = 0;
}

/* The way through the wire gives a copy that can be mended. */
static gk_status keep_schema(reading *job, struct ArrowSchema *given, gk_error *error) {
    gk_buf flat = {0};
    bool kept = gk_arrow_wire_add_schema(&flat, given) &&
                gk_arrow_wire_take_schema(&(gk_cursor){.rest = gk_buf_bytes(&flat)},
                                          &job->file_space, &job->schema);
    job->file_space.failed |= flat.failed;
    gk_buf_release(&flat);
    given->release(given);
    if (kept) mend_schema(job->reader, &job->schema, &job->file_space);
    if (job->file_space.failed) return gk_fail_memory(error, NULL);
    return kept ? GK_OK : gk_fail(error, GK_BAD_DATA, "its types are nested too deep");
}

gk_status reading_open(reading *job, int fd, gk_cursor request, gk_buf *reply, gk_error *error) {
    struct stat file;
    struct ArrowSchema schema;
    arrow_failure failure;
    drop_batch(job);
    file_reader_close(job->reader);
    job->reader = NULL;
    gk_arena_reset(&job->file_space);
    if (fstat(fd, &file)) return gk_fail_system(error, errno, "the file did not arrive");
    uint64_t size = (uint64_t)file.st_size;
    gk_columnar_format format = gk_columnar_format_of(fd, size);
    job->is_parquet = format == GK_PARQUET;
    if (!file_reader_open(fd, size, format, gk_take_varint(&request), &job->reader, &schema,
                          &failure))
        return fail_with(&failure, error);
    gk_status status = keep_schema(job, &schema, error);
    if (status) return status;
    gk_buf_add_varint(reply, file_reader_piece_count(job->reader));
    for (size_t i = 0; i < file_reader_piece_count(job->reader); i++)
        gk_buf_add_varint(reply, (uint64_t)file_reader_piece_rows(job->reader, i));
    gk_arrow_wire_add_schema(reply, &job->schema);
    return GK_OK;
}

gk_status reading_start(reading *job, gk_cursor request, gk_error *error) {
    gk_arena *arena = &job->piece_space;
    size_t piece = gk_take_varint(&request);
    size_t most = (size_t)job->schema.n_children;
    job->reply_size = gk_take_varint(&request);
    job->reply_rows = FIRST_REPLY_ROWS;
    drop_batch(job);
    gk_arena_reset(arena);
    struct ArrowSchema read = job->schema;
    int *columns = gk_arena_take(arena, most, sizeof *columns);
    read.children = gk_arena_take(arena, most, sizeof *read.children);
    if (arena->failed) return gk_fail_memory(error, NULL);
    size_t count = 0;
    for (size_t column;
         request.rest.size && count < most && (column = gk_take_varint(&request)) < most; count++) {
        columns[count] = (int)column;
        read.children[count] = job->schema.children[column];
    }
    read.n_children = (int64_t)count;
    read.metadata = NULL;
    arrow_failure failure;
    gk_status status = gk_arrow_type_parse(&read, arena, &job->zones, &job->type, error);
    if (!status &&
        !file_reader_start(job->reader, piece, columns, count, job->reply_size, &failure))
        status = fail_with(&failure, error);
    return status;
}

static gk_status next_batch(reading *job, gk_error *error) {
    arrow_failure failure;
    drop_batch(job);
    if (!file_reader_next(job->reader, &job->batch, &job->in_nanos, &failure))
        return fail_with(&failure, error);
    if (!job->batch.release) return GK_DONE;
    const struct ArrowArray *twin = job->in_nanos.release ? &job->in_nanos : NULL;
    job->mended = job->is_parquet ? mend_array(&job->type, &job->batch, twin, &job->batch_space)
                                  : &job->batch;
    if (!job->mended) return gk_fail_memory(error, NULL);
    return gk_arrow_batch_check((gk_arrow_array){&job->type, job->mended}, error)
               ? gk_fail(error, GK_BAD_DATA, "a batch does not fit its schema")
               : GK_OK;
}

gk_status reading_next(reading *job, gk_buf *reply, gk_error *error) {
    gk_status status = GK_OK;
    while (!status && (!job->mended || job->sent == job->mended->length))
        status = next_batch(job, error);
    if (status) return status;
    size_t count = gk_min(job->reply_rows, (size_t)(job->mended->length - job->sent));
    status = gk_arrow_wire_add_rows(reply, (gk_arrow_array){&job->type, job->mended}, job->sent,
                                    &count, 2 * job->reply_size, error);
    job->sent += (int64_t)count;
    job->reply_rows = gk_clamp(count * job->reply_size / (reply->size + 1), 1, MOST_REPLY_ROWS);
    job->since_forget += reply->size;
    if (job->since_forget > MOST_MAPPED)
        file_reader_forget_pages(job->reader), job->since_forget = 0;
    return status;
}
