#include "source/query/source.h"

#include "base/text.h"
#include "graphkiln/query.h"
#include "store/store.h"
#include "value/copy.h"
#include "value/json_writer.h"

typedef struct {
    gk_source_reader reader;
    gk_store *store;
    gk_reader *graph;
    gk_query *query;
    gk_column_names columns;
} query_reader;

typedef struct {
    gk_arena arena;
    gk_value *values; /* row by row */
    size_t count;
    size_t next;
    uint64_t first; /* the number of the first row */
} query_state;

static gk_status open_query(gk_source_reader *reader, gk_error *error) {
    query_reader *own = (query_reader *)reader;
    const gk_source_options *source = reader->options;
    gk_query_options options = {.memory = source->budget->limit,
                                .reproducible = true,
                                .keep_going = source->keep_going,
                                .context = source->context,
                                .threads = source->threads,
                                .temp_dir = source->temp_dir};
    gk_column_names_init(&own->columns, source->budget);
    reader->columns = &own->columns;
    if (reader->input->command || reader->input->stream)
        return gk_fail(error, GK_INVALID, "%s gives rows, and not a store; use options.binds",
                       reader->input->command ? "a command" : "a stream");
    gk_status status = gk_store_open(reader->input->path, &own->store, error);
    if (!status && !gk_same_file(&own->store->file, &reader->input->file))
        return gk_fail(error, GK_BAD_DATA,
                       "%s was replaced while it was being read; run the build again",
                       reader->input->path);
    if (!status) status = gk_reader_open(own->store, &own->graph, error);
    if (!status)
        status = gk_query_open(own->graph, source->query, strlen(source->query), &options,
                               &own->query, error);
    if (status) return status;
    size_t count;
    const char *const *names = gk_query_columns(own->query, &count);
    return gk_column_names_set(&own->columns, names, count) ? GK_OK
                                                            : gk_fail_memory(error, source->budget);
}

static void close_query(gk_source_reader *reader, bool for_good) {
    query_reader *own = (query_reader *)reader;
    if (for_good) {
        gk_column_names_release(&own->columns);
        return;
    }
    gk_query_close(own->query);
    gk_reader_close(own->graph);
    gk_store_close(own->store);
}

gk_store *gk_query_source_store(gk_source_reader *reader) {
    return ((query_reader *)reader)->store;
}

const char *const *gk_query_source_notes(gk_source_reader *reader, size_t *count) {
    return gk_query_notes(((query_reader *)reader)->query, count);
}

static gk_status keep_row(const query_reader *own, query_state *state, const gk_value *row,
                          gk_error *error) {
    size_t width = gk_column_names_count(&own->columns);
    gk_value *copy = state->values + state->count++ * width;
    for (size_t i = 0; i < width; i++) {
        if (gk_value_holds_elements(&row[i]))
            return gk_fail(
                error, GK_INVALID,
                "the column %s holds a vertex or an edge; return its key or its properties",
                gk_quote_name(gk_column_names_at(&own->columns, i)).text);
        copy[i] = row[i];
        if (!gk_value_deep_copy(&state->arena, &copy[i]))
            return gk_fail_memory(error, state->arena.budget);
    }
    return GK_OK;
}

static gk_status take_rows(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                           gk_error *error) {
    query_reader *own = (query_reader *)reader;
    query_state *state = cursor->state;
    size_t width = gk_column_names_count(&own->columns);
    size_t capacity = gk_batch_capacity(width);
    state->arena.budget = reader->options->budget;
    gk_arena_release(&state->arena);
    state->values = gk_arena_take(&state->arena, capacity * width, sizeof *state->values);
    state->count = state->next = 0;
    state->first = reader->totals.lines.read + 1;
    gk_status status = state->values ? GK_OK : gk_fail_memory(error, state->arena.budget);
    size += gk_arena_size(&state->arena);
    for (const gk_value *row; !status && state->count < capacity &&
                              gk_arena_size(&state->arena) < size &&
                              !(status = gk_query_next(own->query, &row, error));)
        status = keep_row(own, state, row, error);
    reader->totals.lines.read += state->count;
    if (status != GK_DONE) return status;
    reader->offset = reader->input->size;
    if (state->count) return GK_OK;
    status = gk_store_check_unchanged(own->store, error);
    return status ? status : GK_DONE;
}

static void print_row(const gk_source_cursor *cursor, size_t row, gk_buf *out) {
    const gk_column_names *columns = cursor->reader->columns;
    size_t width = gk_column_names_count(columns);
    gk_json_writer json = {.out = out};
    gk_json_begin_object(&json);
    for (size_t i = 0; i < width; i++) {
        gk_json_write_name(&json, gk_bytes_of(gk_column_names_at(columns, i)));
        gk_json_write_value(&json, &((query_state *)cursor->state)->values[row * width + i]);
    }
    gk_json_end_object(&json);
}

/* Moves the cursor's message to its arena. */
static gk_bytes take_printed(gk_source_cursor *cursor) {
    gk_bytes text = gk_buf_bytes(&cursor->message);
    text.data = (const uint8_t *)gk_arena_text(&cursor->arena, text);
    cursor->arena.failed |= cursor->message.failed;
    cursor->message.size = 0;
    return text;
}

static gk_field field_of(gk_source_cursor *cursor, const gk_value *value) {
    bool marked = gk_source_prints_as_null(cursor->options, value, &cursor->message);
    cursor->arena.failed |= cursor->message.failed;
    return marked ? gk_absent_field()
                  : gk_source_field_of(cursor->options, &cursor->arena, *value, (gk_bytes){0});
}

static gk_status next_batch(gk_source_cursor *cursor, gk_batch *batch, gk_error *error) {
    query_state *state = cursor->state;
    gk_batch_space space;
    if (state->next == state->count) return GK_DONE;
    gk_status status = gk_source_start_batch(cursor, gk_column_names_count(cursor->reader->columns),
                                             batch, &space, error);
    if (status) return status;
    gk_bytes *objects = cursor->options->wants_objects
                            ? gk_arena_take(&cursor->arena, space.capacity, sizeof *objects)
                            : NULL;
    for (; batch->count < space.capacity && state->next < state->count;
         batch->count++, state->next++) {
        space.row_ids[batch->count] = cursor->first_id + state->first + state->next;
        for (size_t i = 0; i < batch->width; i++)
            space.fields[i * space.capacity + batch->count] =
                field_of(cursor, &state->values[state->next * batch->width + i]);
        if (!objects) continue;
        print_row(cursor, state->next, &cursor->message);
        objects[batch->count] = take_printed(cursor);
    }
    batch->objects = objects;
    cursor->counts.lines.rows += batch->count;
    return GK_OK;
}

static gk_status find_row(gk_source_cursor *cursor, uint64_t number, gk_buf *text,
                          gk_error *error) {
    const query_state *state = cursor->state;
    if (number - state->first >= state->count) return GK_DONE;
    print_row(cursor, number - state->first, text);
    return gk_buf_check(text, error);
}

static void release_state(void *state) {
    gk_arena_release(&((query_state *)state)->arena);
}

const gk_source_format *gk_query_source(void) {
    static const gk_source_format format = {sizeof(query_reader),
                                            sizeof(query_state),
                                            open_query,
                                            close_query,
                                            take_rows,
                                            NULL,
                                            next_batch,
                                            find_row,
                                            release_state};
    return &format;
}
