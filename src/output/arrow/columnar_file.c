#include "output/arrow/columnar_file.h"

#include "batch/arrow_wire.h"

/* The usual row group has this many rows, or this many bytes in Arrow's form. */
enum { GROUP_ROWS = 1 << 19, GROUP_SIZE = 16 << 20 };

/* A Parquet file starts with the magic, and ends with a footer, its size and the magic again. */
enum { MAGIC_SIZE = 4, TAIL_SIZE = 8 };

typedef struct {
    gk_columnar_file *file;
    const gk_columnar_part *part;
    struct ArrowArrayStream stream;
    gk_helper *helper;
    gk_buf request;
    gk_buf reply;
    gk_buf head; /* the first bytes of the helper's file */
    gk_error *error;
} part_writer;

/* Replaces `out` by the next batch of a stream and gives its rows, or else gives GK_DONE. */
static gk_status next_rows(gk_arrow_table *table, struct ArrowArrayStream *stream, gk_buf *out,
                           size_t *count, gk_error *error) {
    struct ArrowArray batch;
    gk_status status = gk_arrow_table_next(stream, &batch, error);
    if (status) return status;
    out->size = 0;
    *count = (size_t)batch.length;
    status = gk_arrow_wire_add_rows(out, (gk_arrow_array){gk_arrow_table_type(table), &batch}, 0,
                                    count, SIZE_MAX, error);
    if (!status && *count < (size_t)batch.length)
        status = gk_fail(error, GK_BAD_DATA, "some neighbouring rows have more than 1 GiB");
    batch.release(&batch);
    return status;
}

gk_status gk_columnar_count_parts(gk_arrow_table *table, uint32_t *parts, gk_error *error) {
    struct ArrowArrayStream stream;
    gk_buf sample = {0};
    size_t count = 0;
    uint64_t rows = gk_arrow_table_count(table);
    *parts = 1;
    if (rows <= GK_COLUMNAR_BATCH_ROWS) return GK_OK;
    gk_status status = gk_arrow_table_stream(table, 0, 1, &stream, error);
    if (status) return status;
    status = next_rows(table, &stream, &sample, &count, error);
    uint64_t each = gk_clamp(count * GROUP_SIZE / (sample.size + 1), 1, GROUP_ROWS);
    *parts = (uint32_t)gk_min((rows + each - 1) / each, UINT32_MAX);
    stream.release(&stream);
    gk_buf_release(&sample);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status call(gk_helper *helper, gk_helper_request request, const gk_buf *body,
                      gk_buf *reply, gk_error *error) {
    gk_status status = gk_buf_check(body, error);
    if (!status) status = gk_helper_call(helper, request, gk_buf_bytes(body), -1, reply, error);
    if (status) gk_error_prefix(error, "cannot encode the rows: ");
    return status;
}

static gk_status take_turn(const part_writer *own) {
    const gk_columnar_part *part = own->part;
    return part->take_turn ? part->take_turn(part->poll.context, own->error) : GK_OK;
}

/* Sends the request. The reply is part of an IPC file, or at most the magic of a Parquet file. */
static gk_status pass_on(part_writer *own, gk_helper_request request) {
    gk_status status = call(own->helper, request, &own->request, &own->reply, own->error);
    if (status || own->file->format == GK_PARQUET) {
        gk_buf_add_bytes(&own->head, gk_buf_bytes(&own->reply));
        return status ? status : gk_buf_check(&own->head, own->error);
    }
    return gk_text_sink_write(own->file->sink, gk_buf_bytes(&own->reply), own->error);
}

static gk_status begin_group(part_writer *own) {
    struct ArrowSchema schema;
    if (own->stream.get_schema(&own->stream, &schema)) return gk_fail_memory(own->error, NULL);
    own->request.size = own->head.size = 0;
    gk_buf_add_varint(&own->request, own->file->format);
    gk_arrow_wire_add_schema(&own->request, &schema);
    schema.release(&schema);
    return pass_on(own, GK_REQUEST_BEGIN);
}

static gk_status end_group(part_writer *own) {
    gk_columnar_file *file = own->file;
    gk_status status = take_turn(own);
    if (status) return status;
    uint64_t offset = file->sink->written + file->sink->text.size;
    own->request.size = 0;
    gk_buf_add_varint(&own->request, offset ? offset - MAGIC_SIZE : 0);
    if (file->format != GK_PARQUET) return pass_on(own, GK_REQUEST_END);
    status = call(own->helper, GK_REQUEST_END, &own->request, &own->reply, own->error);
    if (status) return status;
    gk_bytes bytes = gk_buf_bytes(&own->reply);
    size_t footer = bytes.size < TAIL_SIZE
                        ? SIZE_MAX
                        : (size_t)gk_load32(bytes.data + bytes.size - TAIL_SIZE) + TAIL_SIZE;
    if (footer > bytes.size || own->head.size != MAGIC_SIZE)
        return gk_fail(own->error, GK_SYSTEM, GK_HELPER_NAME " has given a malformed row group");
    if (offset == 0) gk_buf_add_bytes(&file->sink->text, gk_buf_bytes(&own->head));
    gk_buf_add_sized(&file->footers, gk_bytes_after(bytes, bytes.size - footer));
    bytes.size -= footer;
    return gk_text_sink_write(file->sink, bytes, own->error);
}

/* Returns GK_DONE if the part has ended with this group. */
static gk_status write_group(part_writer *own) {
    bool is_bounded = own->file->format == GK_PARQUET;
    gk_poll poll = own->part->poll;
    gk_status status = begin_group(own);
    for (size_t rows = 0, size = 0, count;
         !status && !(is_bounded && (rows / 2 >= GROUP_ROWS || size / 2 >= GROUP_SIZE));
         rows += count, size += own->request.size) {
        count = 0;
        status = poll.check(poll.context, own->error);
        if (!status)
            status = next_rows(own->file->table, &own->stream, &own->request, &count, own->error);
        if (!status) status = pass_on(own, GK_REQUEST_ADD);
    }
    gk_status ended = status > GK_DONE ? status : end_group(own);
    return ended ? ended : status;
}

gk_status gk_columnar_file_write(gk_columnar_file *file, const gk_columnar_part *part,
                                 gk_error *error) {
    part_writer own = {file, part, .error = error};
    gk_status status =
        gk_arrow_table_stream(file->table, part->number, part->count, &own.stream, error);
    if (!status) status = gk_helper_acquire(file->helpers, 0, &own.helper, error);
    while (!status)
        status = write_group(&own);
    /* A helper that is in the middle of a file is of no use to the next part. */
    if (own.helper) own.helper->failed |= status != GK_DONE;
    gk_helper_release(own.helper);
    if (own.stream.release) own.stream.release(&own.stream);
    gk_buf_release(&own.request);
    gk_buf_release(&own.reply);
    gk_buf_release(&own.head);
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_columnar_file_finish(gk_columnar_file *file, gk_error *error) {
    if (file->format != GK_PARQUET) return GK_OK;
    gk_helper *helper;
    gk_buf footer = {0};
    gk_status status = gk_helper_acquire(file->helpers, 0, &helper, error);
    if (!status) status = call(helper, GK_REQUEST_MERGE, &file->footers, &footer, error);
    if (!status) status = gk_text_sink_write(file->sink, gk_buf_bytes(&footer), error);
    gk_helper_release(helper);
    gk_buf_release(&footer);
    return status;
}

void gk_columnar_file_release(gk_columnar_file *file) {
    gk_buf_release(&file->footers);
}
