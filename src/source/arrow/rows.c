#include "source/arrow/rows.h"

#include "base/text.h"
#include "batch/arrow_vector.h"
#include "batch/arrow_wire.h"
#include "source/limits.h"
#include "value/json_writer.h"

enum { FIRST_BATCH_ROWS = 32, LEAST_BATCH_SIZE = 4096 };

static void add_column(gk_arrow_source *source, const char *name, gk_type_code type) {
    gk_buf *text = &source->signature;
    size_t start = text->size;
    if (*name && gk_text_is_valid(gk_bytes_of(name)))
        gk_buf_add_text(text, name);
    else
        gk_buf_format(text, "column_%zu", source->types.size + 1);
    text->failed = text->failed ||
                   !gk_column_names_add(&source->names, gk_bytes_after(gk_buf_bytes(text), start));
    gk_buf_add_byte(text, 0);
    gk_buf_add_byte(text, type);
    gk_buf_add_byte(&source->types, type);
}

static bool is_needed(const gk_source_options *options, const char *name) {
    for (size_t i = 0; i < options->csv.needed_count; i++)
        if (gk_names_match_loosely(gk_bytes_of(options->csv.needed[i]), gk_bytes_of(name)))
            return true;
    return false;
}

/* The metadata survives when a table is filtered or split. So, as in pandas, the index counts only
 * if it has the table's length. */
static void add_range_index(gk_arrow_source *source, uint64_t rows) {
    const gk_range_index *index = &source->table->index;
    if (!index->name || index->rows != rows) return;
    for (size_t i = 0; i < source->table->count; i++)
        if (strcmp(source->table->types[i].name, index->name) == 0) return;
    source->has_index = true;
    add_column(source, index->name, GK_INT);
    gk_buf_add(&source->constants, &(gk_value){0}, sizeof(gk_value));
}

/* A column of the table comes before a folder of its name, and an inner folder before an outer. */
static void add_partitions(gk_arrow_source *source) {
    const gk_input *input = source->reader.input;
    for (size_t i = input->partition_count; i-- > 0;) {
        const gk_partition *partition = &input->partitions[i];
        if ((partition->only_if_needed && !is_needed(source->reader.options, partition->column)) ||
            gk_column_names_find(&source->names, partition->column) != GK_NO_COLUMN)
            continue;
        add_column(source, partition->column, (gk_type_code)partition->value.type);
        gk_buf_add(&source->constants, &partition->value, sizeof partition->value);
    }
}

gk_status gk_arrow_source_describe(gk_arrow_source *source, const gk_arrow_columns *table,
                                   uint64_t rows, gk_error *error) {
    gk_source_reader *reader = &source->reader;
    gk_budget *budget = reader->options->budget;
    source->table = table;
    source->types.budget = source->constants.budget = source->signature.budget = budget;
    gk_column_names_init(&source->names, budget);
    for (size_t i = 0; i < table->count; i++)
        add_column(source, table->types[i].name,
                   table->faults[i] ? GK_NULL : table->types[i].stored);
    add_range_index(source, rows);
    add_partitions(source);
    reader->columns = &source->names;
    reader->column_types = source->types.data;
    reader->signature = gk_buf_bytes(&source->signature);
    reader->empty = source->types.size == 0;
    return source->signature.failed || source->types.failed || source->constants.failed
               ? gk_fail_memory(error, budget)
               : GK_OK;
}

void gk_arrow_source_release(gk_arrow_source *source) {
    gk_column_names_release(&source->names);
    gk_buf_release(&source->types);
    gk_buf_release(&source->constants);
    gk_buf_release(&source->signature);
}

static bool is_wanted(const gk_arrow_source *source, size_t column) {
    return !source->reader.wanted || source->reader.wanted[column];
}

gk_status gk_arrow_source_check_wanted(const gk_arrow_source *source, gk_error *error) {
    for (size_t i = 0; i < source->table->count; i++)
        if (source->table->faults[i] && is_wanted(source, i))
            return gk_fail_at(error, GK_INVALID, source->reader.input->name, 0,
                              "column %s: %s, or list it under ignore",
                              gk_quote_name(gk_column_names_at(&source->names, i)).text,
                              source->table->faults[i]);
    return GK_OK;
}

gk_status gk_arrow_chunk_receive(gk_source_cursor *cursor, const gk_arrow_projection *projection,
                                 gk_error *error) {
    gk_arrow_chunk *chunk = cursor->state;
    chunk->arena.budget = cursor->options->budget;
    chunk->next = chunk->end = 0;
    gk_arena_reset(&chunk->arena);
    if (!gk_arrow_wire_read_rows(gk_buf_bytes(&cursor->chunk.bytes), &projection->wire_type,
                                 &chunk->arena, &chunk->received))
        return chunk->arena.failed
                   ? gk_fail_memory(error, chunk->arena.budget)
                   : gk_fail(error, GK_SYSTEM, "rows of %s were garbled on their way; try again",
                             cursor->reader->input->name);
    chunk->batch = (gk_arrow_array){&projection->wire_type, &chunk->received};
    chunk->children = projection->children;
    chunk->end = chunk->received.length;
    return GK_OK;
}

/* One batch, while it is being read. */
typedef struct {
    gk_source_cursor *cursor;
    const gk_arrow_source *source;
    gk_arrow_chunk *chunk;
    size_t count;            /* of rows */
    size_t width;            /* how many columns are wanted */
    uint32_t *columns;       /* for each of those: its number in the source */
    gk_batch_space space;    /* with fields for each of those, and for one more */
    size_t column;           /* which of those is being read */
    const char **faults;     /* for each row: why it is bad. It is NULL until a row is. */
    uint32_t *fault_columns; /* for each bad row: the column at fault */
} batch_job;

static gk_field *fields_of(const batch_job *job, size_t wanted) {
    return job->space.fields + wanted * job->space.capacity;
}

static gk_status note_fault(void *context, size_t row, gk_error *error) {
    batch_job *job = context;
    gk_arena *arena = &job->cursor->arena;
    if (!job->faults) {
        job->faults = gk_arena_alloc(arena, job->count, sizeof *job->faults);
        job->fault_columns = gk_arena_alloc(arena, job->count, sizeof *job->fault_columns);
    }
    if (!arena->failed && !job->faults[row]) {
        job->faults[row] = gk_arena_text(arena, gk_bytes_of(error->message));
        job->fault_columns[row] = job->columns[job->column];
    }
    return arena->failed ? gk_fail_memory(error, arena->budget) : GK_OK;
}

static gk_status read_range_index(const batch_job *job, gk_field *fields, gk_error *error) {
    const gk_range_index *index = &job->source->table->index;
    gk_arena *arena = &job->cursor->arena;
    uint64_t *words = gk_arena_take(arena, job->count, sizeof *words);
    if (!words) return gk_fail_memory(error, arena->budget);
    for (size_t row = 0; row < job->count; row++) {
        words[row] = (uint64_t)index->start + (job->chunk->row - 1 + row) * (uint64_t)index->step;
        fields[row] = (gk_field){(uint8_t *)&words[row], .quoted = true, .kind = GK_FIELD_TYPED,
                                 .type = GK_INT};
    }
    return GK_OK;
}

static gk_status read_column(batch_job *job, gk_error *error) {
    const gk_arrow_source *source = job->source;
    gk_arrow_chunk *chunk = job->chunk;
    size_t column = job->columns[job->column];
    gk_field *fields = fields_of(job, job->column);
    if (column < source->table->count)
        return gk_arrow_read_fields(&chunk->values,
                                    gk_arrow_child(chunk->batch, chunk->children[column]),
                                    chunk->batch.data->offset + chunk->next, job->count, fields,
                                    &(gk_arrow_refusals){note_fault, job}, error);
    if (column == source->table->count && source->has_index)
        return read_range_index(job, fields, error);
    const gk_value *value = &GK_ITEMS(gk_value, &source->constants)[column - source->table->count];
    gk_field field =
        gk_source_field_of(job->cursor->options, &job->cursor->arena, *value, (gk_bytes){0});
    for (size_t row = 0; row < job->count; row++)
        fields[row] = field;
    return GK_OK;
}

/* Reads the chunk's next rows, and leaves its position where it is. */
static gk_status read_rows(batch_job *job, size_t most, gk_batch *batch, gk_error *error) {
    gk_source_cursor *cursor = job->cursor;
    gk_arrow_reader *values = &job->chunk->values;
    size_t width = gk_column_names_count(&job->source->names);
    job->columns = gk_arena_take(&cursor->arena, width, sizeof *job->columns);
    for (uint32_t i = 0; job->columns && i < width; i++)
        if (is_wanted(job->source, i)) job->columns[job->width++] = i;
    gk_status status = gk_source_start_batch(cursor, job->width + 1, batch, &job->space, error);
    job->count =
        gk_min(gk_min(most, job->space.capacity), (size_t)(job->chunk->end - job->chunk->next));
    values->arena.budget = values->text.budget = cursor->options->budget;
    values->binary_is_text = cursor->options->binary_is_text;
    gk_arena_reset(&values->arena);
    for (; !status && job->column < job->width; job->column++)
        status = read_column(job, error);
    return status;
}

GK_INLINE size_t field_size(const gk_field *field) {
    if (field->kind != GK_FIELD_VALUE) return field->size;
    const gk_field_box *box = gk_field_box_of(field);
    return box->json.size ? box->json.size : gk_typed_field_size(&box->value);
}

static bool is_of_fixed_size(const batch_job *job, size_t wanted) {
    gk_type_code type = job->source->types.data[job->columns[wanted]];
    return type && gk_type_code_is_word(type);
}

/* Ends the batch behind the row that fills it, and returns its size. */
static size_t cut_long_batch(batch_job *job, size_t most) {
    size_t size = 0;
    gk_error fault;
    for (size_t row = 0; row < job->count; row++) {
        for (job->column = 0; job->column < job->width; job->column++) {
            size_t own = field_size(&fields_of(job, job->column)[row]);
            size += own;
            if (own <= GK_MAX_FIELD) continue;
            gk_error_set(&fault, GK_INVALID,
                         "the value has more than 64 MiB, which is the limit; shorten it");
            note_fault(job, row, &fault);
        }
        if (size > most) job->count = row + 1;
    }
    return size;
}

/* A batch is bounded by its bytes, since the rules copy them. */
static void limit_size(batch_job *job) {
    size_t usual = gk_max(job->chunk->size, LEAST_BATCH_SIZE);
    size_t size = 0;
    for (size_t i = 0; i < job->width; i++)
        for (size_t row = 0, count = is_of_fixed_size(job, i) ? 0 : job->count; row < count; row++)
            size += field_size(&fields_of(job, i)[row]);
    if (size > 2 * usual) size = cut_long_batch(job, 2 * usual);
    job->chunk->batch_rows = gk_clamp(job->count * usual / (size + 1), 1, GK_BATCH_ROWS);
    gk_text_chunk_lock_if_long(&job->cursor->chunk, size);
}

/* Applies the settings for spaces, empty text and null markers, as to a query's values. */
static void apply_settings(gk_source_cursor *cursor, gk_field *field) {
    gk_value value = gk_field_value(field);
    bool is_typed = field->kind == GK_FIELD_TYPED || field->kind == GK_FIELD_VALUE;
    if (is_typed && gk_source_prints_as_null(cursor->options, &value, &cursor->message)) {
        *field = gk_absent_field();
    } else if (field->kind == GK_FIELD_TEXT || value.type == GK_LIST) {
        gk_type_code type = field->type;
        *field = gk_source_field_of(cursor->options, &cursor->arena, value, gk_field_json(field));
        field->type = type;
    }
    cursor->arena.failed |= cursor->message.failed;
}

static void apply_all_settings(const batch_job *job) {
    const gk_source_options *options = job->cursor->options;
    if (!options->null_count && options->csv.rules.trim != GK_TRIM_BOTH &&
        options->csv.rules.empty != GK_EMPTY_ABSENT)
        return;
    for (size_t i = 0; i < job->width; i++)
        for (size_t row = 0; row < job->count; row++)
            apply_settings(job->cursor, &fields_of(job, i)[row]);
}

/* Reports the bad rows, and moves the others up. */
static gk_status drop_bad_rows(batch_job *job, gk_error *error) {
    size_t kept = 0;
    for (size_t row = 0; row < job->count; row++) {
        if (job->faults[row]) {
            gk_buf_add_text(&job->cursor->message, job->faults[row]);
            gk_status status = gk_source_reject(
                job->cursor, job->chunk->row + row, false,
                gk_column_names_at(&job->source->names, job->fault_columns[row]), error);
            if (status) return status;
            continue;
        }
        for (size_t i = 0; i < job->width; i++)
            fields_of(job, i)[kept] = fields_of(job, i)[row];
        job->space.row_ids[kept++] = job->space.row_ids[row];
    }
    job->count = kept;
    return GK_OK;
}

/* The columns that are not wanted share one whose fields are all absent. */
static void place_columns(const batch_job *job, gk_batch *batch) {
    size_t width = gk_column_names_count(&job->source->names);
    const gk_field **columns = gk_arena_take(&job->cursor->arena, width, sizeof *columns);
    gk_field *unread = fields_of(job, job->width);
    if (!columns) return;
    for (size_t row = 0; job->width < width && row < job->count; row++)
        unread[row] = gk_absent_field();
    for (size_t i = 0; i < width; i++)
        columns[i] = unread;
    for (size_t i = 0; i < job->width; i++)
        columns[job->columns[i]] = fields_of(job, i);
    *batch = (gk_batch){job->count, job->space.row_ids, .width = width, .columns = columns};
}

gk_status gk_arrow_chunk_next(gk_source_cursor *cursor, gk_batch *batch, gk_error *error) {
    gk_arrow_chunk *chunk = cursor->state;
    batch_job job = {cursor, (gk_arrow_source *)cursor->reader, .chunk = chunk};
    if (chunk->next == chunk->end) return GK_DONE;
    gk_status status =
        read_rows(&job, chunk->batch_rows ? chunk->batch_rows : FIRST_BATCH_ROWS, batch, error);
    if (status) return status;
    limit_size(&job);
    size_t read = job.count;
    uint64_t first_id = cursor->first_id + chunk->row;
    for (size_t row = 0; row < read; row++)
        job.space.row_ids[row] = first_id + row;
    if (job.faults && !cursor->arena.failed) status = drop_bad_rows(&job, error);
    apply_all_settings(&job);
    place_columns(&job, batch);
    cursor->counts.lines.rows += read;
    chunk->next += (int64_t)read;
    chunk->row += read;
    return status;
}

/* A row is an object of the wanted columns, in which a value that cannot be read is null. */
gk_status gk_arrow_chunk_find_row(gk_source_cursor *cursor, uint64_t row, gk_buf *text,
                                  gk_error *error) {
    gk_arrow_chunk *chunk = cursor->state;
    batch_job job = {cursor, (gk_arrow_source *)cursor->reader, .chunk = chunk};
    gk_batch batch;
    if (row - chunk->row >= (uint64_t)(chunk->end - chunk->next)) return GK_DONE;
    chunk->next += (int64_t)(row - chunk->row);
    chunk->row = row;
    gk_arena_reset(&cursor->arena);
    gk_status status = read_rows(&job, 1, &batch, error);
    if (status) return status;
    gk_json_writer json = {.out = text};
    gk_json_begin_object(&json);
    for (size_t i = 0; i < job.width; i++) {
        gk_value value = gk_field_value(fields_of(&job, i));
        gk_bytes spelled = gk_field_json(fields_of(&job, i));
        gk_json_write_name(&json,
                           gk_bytes_of(gk_column_names_at(&job.source->names, job.columns[i])));
        if (spelled.data)
            gk_buf_add_bytes(gk_json_begin_raw(&json), spelled);
        else
            gk_json_write_value(&json, &value);
    }
    gk_json_end_object(&json);
    return gk_buf_check(text, error);
}

void gk_arrow_chunk_release(void *state) {
    gk_arrow_chunk *chunk = state;
    gk_arrow_reader_release(&chunk->values);
    gk_arena_release(&chunk->arena);
}
