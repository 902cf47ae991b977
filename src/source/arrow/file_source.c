#include "source/arrow/file_source.h"

#include <inttypes.h>
#include <stdio.h>

#include "batch/arrow_wire.h"
#include "columnar/helper.h"
#include "columnar/magic.h"
#include "source/arrow/rows.h"

/* One helper's way through one piece. */
typedef struct scan {
    struct scan *next; /* among those that may not have ended */
    size_t piece;
    uint64_t first_row;
    uint64_t stated_rows;
    atomic_uint cursors; /* those that have chosen it, and have no reply yet */
    atomic_bool ended;
    pthread_mutex_t lock; /* guards what follows */
    gk_helper *helper;
    uint64_t rows; /* so far */
} scan;

typedef struct {
    gk_arrow_source source;
    int fd;
    uint64_t number; /* by which a helper knows that it has this file open */
    gk_arrow_columns table;
    gk_arrow_projection projection;
    gk_buf piece_rows;    /* uint64_t */
    uint64_t stated_rows; /* in all pieces; 0 if they do not say */
    atomic_uint_fast64_t rows_read;

    /* These belong to whoever is taking a chunk. */
    size_t next_piece;
    uint64_t next_row;
    scan *scans;
} file_reader;

typedef struct {
    gk_arrow_chunk chunk;
    scan *chosen; /* whose next reply is the chunk */
} file_state;

bool gk_input_is_columnar(const gk_input *input) {
    gk_error ignored;
    int fd;
    if (gk_input_open(input, &fd, &ignored)) return false;
    bool is_columnar = gk_columnar_format_of(fd, input->size) != GK_NOT_COLUMNAR;
    gk_input_close(input, fd);
    return is_columnar;
}

gk_status gk_input_fail_not_columnar(const gk_input *input, gk_error *error) {
    return gk_fail_at(error, GK_BAD_DATA, input->name, 0,
                      "this is no Parquet or Arrow file, though its source is of those; fetch it "
                      "again, or leave it out with a glob such as *.parquet");
}

/* Puts the file, and the remedy, around what a helper says. `rows` may be NULL. */
static gk_status explain(const file_reader *own, const scan *rows, gk_status status,
                         gk_error *error) {
    const gk_input *input = own->source.reader.input;
    if (status <= GK_DONE) return status;
    gk_error given = *error;
    if (gk_input_check_unchanged(input, own->fd, error)) return error->status;
    const gk_budget *budget = own->source.reader.options->budget;
    if (status == GK_NO_MEMORY && budget && budget->exceeded)
        return gk_fail(
            error, status,
            "decoding %s needs more than the memory budget of %zu MiB, as many columns or "
            "large pages do; raise options.memory, or use fewer of its columns",
            input->name, budget->limit / GK_MIB);
    if (status != GK_BAD_DATA) {
        gk_error_prefix(error, "cannot read %s: ", input->name);
        return status;
    }
    char place[48] = "";
    if (rows)
        snprintf(place, sizeof place, " at or after row %" PRIu64, rows->first_row + rows->rows);
    gk_error_set(
        error, status,
        "%s is damaged%s, or uses a feature that cannot be read (%s); fetch or write it again",
        input->name, place, given.message);
    gk_error_set_place(error, input->name, rows ? rows->first_row + rows->rows : 0, 0);
    return status;
}

static gk_status open_in_helper(file_reader *own, gk_helper *helper, gk_buf *reply,
                                gk_error *error) {
    const gk_budget *budget = own->source.reader.options->budget;
    uint8_t request[GK_VARINT_MAX];
    const uint8_t *end =
        gk_store_varint(request, budget ? gk_min(budget->limit, INT64_MAX) : INT64_MAX);
    helper->file = own->number;
    return gk_helper_call(helper, GK_REQUEST_OPEN, gk_bytes_between(request, end), own->fd, reply,
                          error);
}

static gk_status read_footer(file_reader *own, gk_cursor reply, gk_error *error) {
    gk_arena *arena = &own->table.arena;
    struct ArrowSchema schema;
    for (uint64_t left = gk_take_varint(&reply); left && !reply.failed; left--) {
        uint64_t rows = gk_take_varint(&reply);
        gk_buf_add64(&own->piece_rows, rows);
        if (rows != GK_UNKNOWN_ROWS) own->stated_rows += rows;
    }
    if (!gk_arrow_wire_take_schema(&reply, arena, &schema) || own->piece_rows.failed)
        return gk_fail_memory(error, arena->budget);
    gk_status status =
        gk_arrow_columns_parse(&own->table, &schema, own->source.reader.input->name, error);
    return status ? status
                  : gk_arrow_source_describe(&own->source, &own->table, own->stated_rows, error);
}

static gk_status open_file(gk_source_reader *reader, gk_error *error) {
    file_reader *own = (file_reader *)reader;
    const gk_source_options *options = reader->options;
    const gk_input *input = reader->input;
    own->table.arena.budget = own->piece_rows.budget = options->budget;
    own->number = atomic_fetch_add(&options->helpers->files, 1) + 1;
    own->next_row = 1;
    reader->empty = input->size == 0;
    gk_status status = gk_input_open(input, &own->fd, error);
    if (!status) status = gk_input_check_unchanged(input, own->fd, error);
    if (status || reader->empty) return status;
    if (!gk_columnar_format_of(own->fd, input->size))
        return gk_input_fail_not_columnar(input, error);
    gk_helper *helper = NULL;
    gk_buf reply = {.budget = options->budget};
    status = gk_helper_acquire(options->helpers, own->number, &helper, error);
    if (!status) status = open_in_helper(own, helper, &reply, error);
    gk_helper_release(helper);
    status = status ? explain(own, NULL, status, error)
                    : read_footer(own, (gk_cursor){.rest = gk_buf_bytes(&reply)}, error);
    gk_buf_release(&reply);
    return status;
}

static void free_scan(scan *rows) {
    gk_helper_release(rows->helper);
    pthread_mutex_destroy(&rows->lock);
    gk_free(rows);
}

static void close_file(gk_source_reader *reader, bool for_good) {
    file_reader *own = (file_reader *)reader;
    if (!for_good) return;
    for (scan *rows; (rows = own->scans); free_scan(rows))
        own->scans = rows->next;
    gk_input_close(reader->input, own->fd);
    gk_buf_release(&own->piece_rows);
    gk_arrow_source_release(&own->source);
    gk_arrow_columns_release(&own->table);
}

/* Frees the scans that are over, and returns the least busy of those that have not ended, or NULL.
 */
static scan *least_busy(file_reader *own) {
    scan *best = NULL;
    for (scan **link = &own->scans, *rows; (rows = *link);) {
        if (rows->ended && rows->cursors == 0) {
            *link = rows->next;
            free_scan(rows);
            continue;
        }
        if (!rows->ended && (!best || rows->cursors <= best->cursors)) best = rows;
        link = &rows->next;
    }
    return best;
}

static scan *add_scan(file_reader *own) {
    scan *rows = gk_alloc(own->source.reader.options->budget, 1, sizeof *rows);
    if (!rows) return NULL;
    uint64_t stated = GK_ITEMS(uint64_t, &own->piece_rows)[own->next_piece];
    *rows = (scan){own->scans, own->next_piece++, own->next_row, stated,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    own->next_row += stated;
    return own->scans = rows;
}

static gk_status choose_scan(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                             gk_error *error) {
    file_reader *own = (file_reader *)reader;
    file_state *state = cursor->state;
    gk_budget *budget = reader->options->budget;
    gk_status status =
        own->projection.children ? GK_OK : gk_arrow_source_check_wanted(&own->source, error);
    if (status) return status;
    if (!own->projection.children &&
        !gk_arrow_columns_project(&own->table, reader->wanted, &own->projection))
        return gk_fail_memory(error, budget);
    state->chunk.size = size;
    state->chunk.next = state->chunk.end;
    state->chosen = least_busy(own);
    if ((!state->chosen || state->chosen->cursors) &&
        own->next_piece < GK_LENGTH(uint64_t, &own->piece_rows) && !(state->chosen = add_scan(own)))
        return gk_fail_memory(error, budget);
    uint64_t rows = reader->totals.lines.read = own->rows_read;
    if (rows <= own->stated_rows && rows)
        reader->offset =
            (uint64_t)((double)reader->input->size * ((double)rows / (double)own->stated_rows));
    if (state->chosen) {
        state->chosen->cursors++;
        return GK_OK;
    }
    status = gk_input_check_unchanged(reader->input, own->fd, error);
    return status ? status : GK_DONE;
}

static gk_status start_scan(file_reader *own, scan *rows, gk_source_cursor *cursor,
                            gk_error *error) {
    gk_buf *request = &cursor->message;
    gk_buf *reply = &cursor->chunk.bytes;
    gk_status status =
        gk_helper_acquire(cursor->options->helpers, own->number, &rows->helper, error);
    if (!status && rows->helper->file != own->number)
        status = open_in_helper(own, rows->helper, reply, error);
    gk_buf_add_varint(request, rows->piece);
    gk_buf_add_varint(request, ((file_state *)cursor->state)->chunk.size);
    for (size_t i = 0; i < own->table.count; i++)
        if (own->projection.children[i] != GK_NO_COLUMN) gk_buf_add_varint(request, i);
    if (!status) status = gk_buf_check(request, error);
    if (!status)
        status =
            gk_helper_call(rows->helper, GK_REQUEST_START, gk_buf_bytes(request), -1, reply, error);
    request->size = 0;
    return status;
}

/* Gives GK_DONE at the end of the piece. The caller holds the scan's lock. */
static gk_status read_reply(file_reader *own, scan *rows, gk_source_cursor *cursor,
                            gk_error *error) {
    gk_arrow_chunk *chunk = cursor->state;
    gk_status status = rows->helper ? GK_OK : start_scan(own, rows, cursor, error);
    if (!status)
        status = gk_helper_call(rows->helper, GK_REQUEST_NEXT, (gk_bytes){0}, -1,
                                &cursor->chunk.bytes, error);
    if (!status) status = gk_arrow_chunk_receive(cursor, &own->projection, error);
    uint64_t count = status ? 0 : (uint64_t)chunk->end;
    if (status <= GK_DONE && rows->stated_rows != GK_UNKNOWN_ROWS &&
        (status ? rows->rows < rows->stated_rows : rows->rows + count > rows->stated_rows))
        status = gk_fail(error, GK_BAD_DATA,
                         "a row group does not have the %" PRIu64 " rows that it states",
                         rows->stated_rows);
    if (status) return explain(own, rows, status, error);
    chunk->row = rows->first_row + rows->rows;
    rows->rows += count;
    own->rows_read += count;
    return GK_OK;
}

/* Waits for the chunk that the cursor has taken. It may have no rows. */
static gk_status fetch(gk_source_cursor *cursor, gk_error *error) {
    file_state *state = cursor->state;
    scan *rows = state->chosen;
    pthread_mutex_lock(&rows->lock);
    gk_status status =
        rows->ended ? GK_DONE : read_reply((file_reader *)cursor->reader, rows, cursor, error);
    if (status) {
        gk_helper_release(rows->helper);
        rows->helper = NULL;
        rows->ended = true;
    }
    pthread_mutex_unlock(&rows->lock);
    rows->cursors--;
    return status;
}

const gk_source_format *gk_arrow_file_source(void) {
    static const gk_source_format format = {sizeof(file_reader),
                                            sizeof(file_state),
                                            open_file,
                                            close_file,
                                            choose_scan,
                                            fetch,
                                            gk_arrow_chunk_next,
                                            gk_arrow_chunk_find_row,
                                            gk_arrow_chunk_release};
    return &format;
}
