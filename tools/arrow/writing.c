#include "writing.h"

#include "failure.h"

static void add_to_reply(void *reply, const void *data, size_t size) {
    gk_buf_add(reply, data, size);
}

static gk_status fail_request(bool out_of_memory, gk_error *error) {
    return out_of_memory ? gk_fail_memory(error, NULL)
                         : gk_fail(error, GK_INVALID, "a request to write is malformed");
}

gk_status writing_begin(writing *job, gk_cursor request, gk_buf *reply, gk_error *error) {
    struct ArrowSchema schema;
    arrow_failure failure;
    gk_columnar_format format = (gk_columnar_format)gk_take_varint(&request);
    gk_arena_reset(&job->file_space);
    if (job->writer || !gk_arrow_wire_take_schema(&request, &job->file_space, &schema))
        return fail_request(job->file_space.failed, error);
    gk_status status =
        gk_arrow_type_parse(&schema, &job->file_space, &job->zones, &job->type, error);
    if (status || file_writer_open(format, &schema, (file_output){add_to_reply, reply},
                                   &job->writer, &failure))
        return status;
    return fail_with(&failure, error);
}

gk_status writing_add(writing *job, gk_bytes rows, gk_error *error) {
    struct ArrowArray batch;
    arrow_failure failure;
    gk_arena_reset(&job->batch_space);
    if (!job->writer || !gk_arrow_wire_read_rows(rows, &job->type, &job->batch_space, &batch))
        return fail_request(job->batch_space.failed, error);
    return file_writer_add(job->writer, &batch, &failure) ? GK_OK : fail_with(&failure, error);
}

gk_status writing_end(writing *job, gk_cursor request, gk_error *error) {
    arrow_failure failure;
    if (!job->writer) return fail_request(false, error);
    if (!file_writer_finish(job->writer, gk_take_varint(&request), &failure))
        return fail_with(&failure, error);
    file_writer_close(job->writer);
    job->writer = NULL;
    return GK_OK;
}

gk_status writing_merge(writing *job, gk_cursor request, gk_buf *reply, gk_error *error) {
    arrow_failure failure;
    size_t count = 0;
    for (gk_cursor ahead = request; ahead.rest.size; count++)
        gk_take_sized(&ahead);
    gk_arena_reset(&job->batch_space);
    parquet_footer *footers = gk_arena_take(&job->batch_space, count, sizeof *footers);
    if (!footers) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < count; i++) {
        gk_bytes footer = gk_take_sized(&request);
        footers[i] = (parquet_footer){footer.data, footer.size};
    }
    return merge_footers(footers, count, (file_output){add_to_reply, reply}, &failure)
               ? GK_OK
               : fail_with(&failure, error);
}
