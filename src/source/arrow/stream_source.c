#include "source/arrow/stream_source.h"

#include <errno.h>

#include "batch/arrow_wire.h"
#include "source/arrow/rows.h"

#define SPOOLED_SIZE (256 * GK_KIB)

enum { CHUNK_ROWS = 16 * GK_BATCH_ROWS };

/* Some rows of a batch that is held, or some that have been spooled. */
typedef struct {
    const struct ArrowArray *batch; /* NULL if they are spooled */
    uint64_t start;                 /* the first one's index, or its place in the file */
    size_t size;                    /* in the file */
    size_t rows;
} stream_chunk;

struct gk_received_stream {
    struct ArrowSchema schema;
    gk_arrow_columns table;
    gk_arrow_projection readable;
    gk_buf chunks;  /* stream_chunk */
    gk_buf held;    /* struct ArrowArray, as the stream gave them */
    gk_arena views; /* for the same without the columns that cannot be read */
    gk_temp_file spool;
    uint64_t spool_size;
    gk_buf message;
    size_t message_rows; /* how many will probably fill one */
};

static gk_status fail_stream(const gk_input *input, struct ArrowArrayStream *stream, int cause,
                             gk_error *error) {
    const char *reason = stream->release ? stream->get_last_error(stream) : NULL;
    if (!reason) return gk_fail_system(error, cause, "%s failed", input->name);
    /* The code adds nothing to a reason, and that of Polars is no errno value. */
    gk_status status = gk_fail(error, GK_SYSTEM, "%s failed: %.700s", input->name, reason);
    error->system_error = cause;
    return status;
}

/* Gives a batch with only the columns that can be read, and checks it. */
static gk_status make_view(gk_received_stream *own, const struct ArrowArray *batch,
                           struct ArrowArray **made, gk_error *error) {
    struct ArrowArray *view = *made = gk_arena_take(&own->views, 1, sizeof *view);
    struct ArrowArray **children = gk_arena_take(&own->views, own->table.count, sizeof *children);
    if (own->views.failed) return gk_fail_memory(error, NULL);
    if (batch->n_children != (int64_t)own->table.count || (batch->n_children && !batch->children))
        return gk_fail(error, GK_BAD_DATA, "a batch does not fit its schema; check its producer");
    for (size_t i = 0; i < own->table.count; i++)
        if (own->readable.children[i] != GK_NO_COLUMN)
            children[own->readable.children[i]] = batch->children[i];
    *view = *batch;
    view->children = children;
    view->n_children = (int64_t)own->readable.type.child_count;
    if (!gk_arrow_batch_check((gk_arrow_array){&own->readable.type, view}, error)) return GK_OK;
    return error->status = GK_BAD_DATA;
}

static gk_status spool_rows(gk_received_stream *own, gk_arrow_array batch, stream_chunk *chunk,
                            gk_error *error) {
    own->message.size = 0;
    chunk->rows = gk_min(chunk->rows, own->message_rows);
    gk_status status = gk_arrow_wire_add_rows(&own->message, batch, (int64_t)chunk->start,
                                              &chunk->rows, 2 * SPOOLED_SIZE, error);
    *chunk = (stream_chunk){NULL, own->spool_size, own->message.size, chunk->rows};
    own->message_rows = gk_clamp(chunk->rows * SPOOLED_SIZE / (chunk->size + 1), 1, CHUNK_ROWS);
    own->spool_size += chunk->size;
    return status
               ? status
               : gk_temp_file_write(&own->spool, gk_buf_bytes(&own->message), chunk->start, error);
}

/* It takes over the batch. */
static gk_status keep_batch(gk_input *input, struct ArrowArray *batch, gk_error *error) {
    gk_received_stream *own = input->received;
    bool holds = input->stream->in_memory;
    struct ArrowArray *view;
    if (!holds) gk_arena_reset(&own->views);
    gk_status status = make_view(own, batch, &view, error);
    for (size_t done = 0; !status && done < (size_t)batch->length;) {
        stream_chunk chunk = {view, done, 0, gk_min((size_t)batch->length - done, CHUNK_ROWS)};
        if (!holds)
            status = spool_rows(own, (gk_arrow_array){&own->readable.type, view}, &chunk, error);
        gk_buf_add(&own->chunks, &chunk, sizeof chunk);
        done += chunk.rows;
        input->size += chunk.rows;
    }
    if (holds) gk_buf_add(&own->held, batch, sizeof *batch);
    if (!holds || own->held.failed) batch->release(batch);
    if (status == GK_BAD_DATA) gk_error_prefix(error, "%s: ", input->name);
    return !status && (own->held.failed || own->chunks.failed) ? gk_fail_memory(error, NULL)
                                                               : status;
}

static gk_status read_stream(gk_input *input, struct ArrowArrayStream *stream,
                             gk_wait_callback on_wait, void *context, gk_error *error) {
    gk_received_stream *own = input->received;
    int cause = stream->get_schema(stream, &own->schema);
    if (cause) return own->schema.release = NULL, fail_stream(input, stream, cause, error);
    gk_status status = gk_arrow_columns_parse(&own->table, &own->schema, input->name, error);
    if (!status && !gk_arrow_columns_project(&own->table, NULL, &own->readable))
        return gk_fail_memory(error, NULL);
    while (!status) {
        struct ArrowArray batch;
        if ((cause = stream->get_next(stream, &batch)))
            return fail_stream(input, stream, cause, error);
        if (!batch.release) break;
        status = keep_batch(input, &batch, error);
        if (!status && on_wait) status = on_wait(context, error);
    }
    return status;
}

gk_status gk_input_receive(gk_input *input, const char *folder, gk_wait_callback on_wait,
                           void *context, gk_error *error) {
    gk_received_stream *own = input->received = gk_alloc(NULL, 1, sizeof *own);
    if (!own) return gk_fail_memory(error, NULL);
    own->spool = GK_TEMP_FILE_INIT;
    own->message_rows = GK_BATCH_ROWS;
    /* The size counts rows, and one for the schema, so that no stream seems to be empty. */
    input->size = 1;
    gk_status status =
        input->stream->in_memory ? GK_OK : gk_temp_file_open(&own->spool, folder, error);
    if (status) return status;
    struct ArrowArrayStream stream = {0};
    int cause = input->stream->open(input->stream->context, &stream);
    if (cause || !stream.release)
        return gk_fail_system(error, cause ? cause : EINVAL, "cannot open %s", input->name);
    status = read_stream(input, &stream, on_wait, context, error);
    stream.release(&stream);
    gk_buf_release(&own->message);
    return status;
}

void gk_received_stream_free(gk_received_stream *own) {
    if (!own) return;
    struct ArrowArray *held = GK_ITEMS(struct ArrowArray, &own->held);
    for (size_t i = 0; i < GK_LENGTH(struct ArrowArray, &own->held); i++)
        held[i].release(&held[i]);
    if (own->schema.release) own->schema.release(&own->schema);
    gk_arrow_columns_release(&own->table);
    gk_buf_release(&own->chunks);
    gk_buf_release(&own->held);
    gk_arena_release(&own->views);
    gk_temp_file_close(&own->spool);
    gk_free(own);
}

typedef struct {
    gk_arrow_source source;
    size_t next_chunk;
} stream_reader;

typedef struct {
    gk_arrow_chunk chunk;
    const stream_chunk *spooled; /* NULL if the rows are in memory */
} stream_state;

static gk_status open_stream(gk_source_reader *reader, gk_error *error) {
    return gk_arrow_source_describe((gk_arrow_source *)reader, &reader->input->received->table,
                                    reader->input->size - 1, error);
}

static void close_stream(gk_source_reader *reader, bool for_good) {
    if (for_good) gk_arrow_source_release((gk_arrow_source *)reader);
}

static gk_status take_chunk(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                            gk_error *error) {
    stream_reader *own = (stream_reader *)reader;
    const gk_received_stream *received = reader->input->received;
    stream_state *state = cursor->state;
    gk_arrow_chunk *chunk = &state->chunk;
    gk_status status = own->next_chunk ? GK_OK : gk_arrow_source_check_wanted(&own->source, error);
    if (status) return status;
    if (own->next_chunk == GK_LENGTH(stream_chunk, &received->chunks)) return GK_DONE;
    const stream_chunk *taken = &GK_ITEMS(stream_chunk, &received->chunks)[own->next_chunk++];
    state->spooled = taken->batch ? NULL : taken;
    chunk->size = size;
    chunk->batch = (gk_arrow_array){&received->readable.type, taken->batch};
    chunk->children = received->readable.children;
    chunk->next = (int64_t)taken->start;
    chunk->end = chunk->next + (int64_t)taken->rows;
    chunk->row = reader->totals.lines.read + 1;
    reader->offset = reader->totals.lines.read += taken->rows;
    return GK_OK;
}

static gk_status read_back(gk_source_cursor *cursor, gk_error *error) {
    const gk_received_stream *received = cursor->reader->input->received;
    const stream_chunk *spooled = ((stream_state *)cursor->state)->spooled;
    if (!spooled) return GK_OK;
    void *room = gk_buf_array(&cursor->chunk.bytes, spooled->size, 1);
    gk_status status =
        room ? gk_temp_file_read(&received->spool, room, spooled->size, spooled->start, error)
             : gk_fail_memory(error, cursor->options->budget);
    return status ? status : gk_arrow_chunk_receive(cursor, &received->readable, error);
}

const gk_source_format *gk_arrow_stream_source(void) {
    static const gk_source_format format = {sizeof(stream_reader),
                                            sizeof(stream_state),
                                            open_stream,
                                            close_stream,
                                            take_chunk,
                                            read_back,
                                            gk_arrow_chunk_next,
                                            gk_arrow_chunk_find_row,
                                            gk_arrow_chunk_release};
    return &format;
}
