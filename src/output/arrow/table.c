/* Implements graphkiln/table.h too.
 *
 *   opening    the store's schema --> columns --table_scan.h, for times--> survey --> Arrow type
 *   a stream   table_scan.h --vectors--> batch/arrow_builder.h --> ArrowArray
 *
 * A query's table has query_rows.h in the place of the store and the scan.
 *
 * A table does not change once it is open. A stream holds one step of its scan, and the batch that
 * it is building. */
#include "output/arrow/table.h"

#include <errno.h>

#include "base/system.h"
#include "base/text.h"
#include "batch/arrow_builder.h"
#include "batch/arrow_schema.h"
#include "output/arrow/query_rows.h"
#include "query/query.h"
#include "source/limits.h"

enum { DEFAULT_BATCH_ROWS = 65536, BATCH_SIZE = 16 << 20 };

struct gk_arrow_table {
    atomic_size_t references; /* its caller's, and one for each stream */
    gk_store *store;          /* NULL for a query */
    gk_query_rows result;
    gk_arena arena;
    gk_table_rows rows;
    gk_table_column *columns;
    size_t column_count;
    size_t batch_rows;
    gk_arrow_survey survey;
    struct ArrowSchema schema; /* The type points into it. */
    gk_arrow_type type;
};

/* A column that a table can have. */
typedef struct {
    const char *name;
    gk_table_column column;
    const char *role; /* for its metadata; NULL for a property, and for a key's part that is one */
    bool nullable;
    bool on_request;             /* It is left out unless it is asked for. */
    gk_type_code type;           /* GK_NULL for a property */
    const gk_property_use *uses; /* a property's, one for each of its types */
    size_t use_count;
} candidate;

typedef struct {
    gk_arrow_table *table;
    gk_buf candidates; /* in their default order */
} listing;

static void add_candidate(listing *list, candidate added) {
    gk_buf_add(&list->candidates, &added, sizeof added);
}

/* Adds a column that is no property. */
static void add_own(listing *list, const char *name, const char *role, gk_column_role kind,
                    bool on_request) {
    add_candidate(list, (candidate){name,
                                    {.role = kind},
                                    role,
                                    false,
                                    on_request,
                                    .type = kind == GK_ROLE_LABELS ? GK_LIST | GK_STRING : GK_INT});
}

/* The uses of one name are next to each other. */
static void add_properties(listing *list, gk_dictionary_id dictionary, const gk_property_use *uses,
                           size_t count) {
    for (size_t start = 0, end = 1; start < count; start = end++) {
        const char *name = uses[start].name;
        while (end < count && strcmp(uses[end].name, name) == 0)
            end++;
        uint32_t number = gk_catalog_find(&list->table->store->catalog, dictionary, name);
        add_candidate(list, (candidate){name,
                                        {GK_ROLE_PROPERTY, number, NULL},
                                        .nullable = true,
                                        .uses = &uses[start],
                                        .use_count = end - start});
    }
}

static bool has_further_labels(const gk_schema *schema, const gk_key_space *space) {
    size_t count = 0;
    for (const gk_label *label = schema->labels; label < schema->labels + schema->label_count;
         label++)
        for (size_t i = 0; i < label->use_count; i++)
            count += label->uses[i].key_space == space && label->uses[i].count > 0;
    return count > space->label_count;
}

static const char *name_key_part(gk_arena *arena, const gk_key_space *space, uint32_t part) {
    if (!space->hidden_key) return space->key[part].name;
    return space->key_count == 1 ? "_key" : gk_arena_format(arena, "_key_%u", part + 1);
}

static void list_vertex_columns(listing *list, const gk_key_space *space) {
    add_own(list, "_id", "id", GK_ROLE_ID, list->table->rows.keys && space->key_count);
    for (uint32_t i = 0; i < space->key_count; i++) {
        const char *name = name_key_part(&list->table->arena, space, i);
        add_candidate(list, (candidate){name,
                                        {GK_ROLE_KEY, i, NULL},
                                        space->hidden_key ? "key" : NULL,
                                        space->partial_key,
                                        .type = (gk_type_code)space->key[i].type});
    }
    add_properties(list, GK_VERTEX_PROPERTIES, space->properties, space->property_count);
    add_own(list, "_labels", "labels", GK_ROLE_LABELS,
            !has_further_labels(&list->table->store->catalog.schema, space));
}

/* Returns how many bytes of a name go into that of a column, which must not get too long. */
static int clipped(const char *name) {
    enum { MOST_CHARACTERS = 100 };
    return (int)gk_text_offset(gk_bytes_of(name), MOST_CHARACTERS);
}

/* Adds the key of an end in one key space, as in `_from_id`. If the end may lie in others, the
 * columns are named after the space too, as in `_from_Person_id`. */
static void add_end_key(listing *list, const char *role, gk_table_column end, bool is_alone) {
    gk_arena *arena = &list->table->arena;
    const gk_key_space *space = end.space;
    const char *stem =
        is_alone ? gk_arena_format(arena, "_%s", role)
                 : gk_arena_format(arena, "_%s_%.*s", role, clipped(space->name), space->name);
    if (!space->key_count)
        add_candidate(list, (candidate){stem, end, role, !is_alone, .type = GK_INT});
    for (; stem && end.number < space->key_count; end.number++) {
        const char *part = name_key_part(arena, space, end.number);
        const char *name = part ? gk_arena_format(arena, "%s%s%.*s", stem,
                                                  space->hidden_key ? "" : "_", clipped(part), part)
                                : NULL;
        add_candidate(list, (candidate){name, end, role, !is_alone || space->partial_key,
                                        .type = (gk_type_code)space->key[end.number].type});
    }
}

static void add_end(listing *list, const gk_edge_type *type, const char *role,
                    gk_column_role kind) {
    const gk_schema *schema = &list->table->store->catalog.schema;
    if (!list->table->rows.keys || !type->connection_count) {
        add_own(list, kind == GK_ROLE_FROM ? "_from" : "_to", role, kind, false);
        return;
    }
    bool *is_used = gk_alloc(NULL, schema->key_space_count, sizeof *is_used);
    size_t count = 0;
    for (size_t i = 0; is_used && i < type->connection_count; i++) {
        const gk_connection *link = &type->connections[i];
        bool *own = &is_used[(kind == GK_ROLE_FROM ? link->from : link->to) - schema->key_spaces];
        count += !*own;
        *own = true;
    }
    for (size_t i = 0; is_used && i < schema->key_space_count; i++)
        if (is_used[i])
            add_end_key(list, role, (gk_table_column){kind, 0, &schema->key_spaces[i]}, count == 1);
    list->candidates.failed |= !is_used;
    gk_free(is_used);
}

static void list_edge_columns(listing *list, const gk_edge_type *type) {
    add_own(list, "_id", "id", GK_ROLE_ID, true);
    add_end(list, type, "from", GK_ROLE_FROM);
    add_end(list, type, "to", GK_ROLE_TO);
    add_properties(list, GK_EDGE_PROPERTIES, type->properties, type->property_count);
}

static void list_query_columns(listing *list, const gk_query *query) {
    size_t count;
    const char *const *names = gk_query_columns(query, &count);
    for (uint32_t i = 0; i < count; i++)
        add_candidate(list, (candidate){names[i], {GK_ROLE_PROPERTY, i, NULL}, .nullable = true});
}

static const candidate *find_candidate(const listing *list, const char *name,
                                       const candidate *except) {
    const candidate *all = GK_ITEMS(candidate, &list->candidates);
    for (size_t i = 0; i < GK_LENGTH(candidate, &list->candidates); i++)
        if (&all[i] != except && strcmp(all[i].name, name) == 0) return &all[i];
    return NULL;
}

/* A property keeps its name. Another column with that name gets more underscores before it. */
static gk_status list_columns(listing *list, const gk_query *query, gk_error *error) {
    gk_arrow_table *table = list->table;
    if (query)
        list_query_columns(list, query);
    else if (table->rows.space)
        list_vertex_columns(list, table->rows.space);
    else if (table->rows.type)
        list_edge_columns(list, table->rows.type);
    for (size_t i = 0; i < GK_LENGTH(candidate, &list->candidates); i++) {
        candidate *own = &GK_ITEMS(candidate, &list->candidates)[i];
        while (!table->arena.failed && own->role && find_candidate(list, own->name, own))
            own->name = gk_arena_format(&table->arena, "_%s", own->name);
    }
    return table->arena.failed || list->candidates.failed ? gk_fail_memory(error, NULL) : GK_OK;
}

static gk_status fail_unknown(const char *owner, const char *kind, const gk_nearest *nearest,
                              gk_error *error) {
    return gk_fail(error, GK_NOT_FOUND, "%s has no %s %s%s%s", owner, kind,
                   gk_quote_name(nearest->wanted).text, nearest->best ? "; the nearest is " : "",
                   nearest->best ? gk_quote_name(nearest->best).text : "");
}

static gk_status fail_no_column(const listing *list, const char *name, gk_error *error) {
    const gk_table_rows *rows = &list->table->rows;
    gk_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < GK_LENGTH(candidate, &list->candidates); i++)
        gk_nearest_offer(&nearest, GK_ITEMS(candidate, &list->candidates)[i].name);
    if (!rows->store) return fail_unknown("the query", "column", &nearest, error);
    return fail_unknown(gk_quote_name(rows->space ? rows->space->name : rows->type->name).text,
                        "column", &nearest, error);
}

/* The columns whose Arrow types depend on their values. */
typedef struct {
    gk_table_column *columns;
    gk_arrow_field **fields;
    size_t count;
    gk_poll poll; /* Its function may be NULL. */
} surveyed_columns;

static void choose_column(gk_arrow_table *table, const candidate *chosen,
                          surveyed_columns *surveyed) {
    gk_arrow_survey *survey = &table->survey;
    gk_arrow_field *field =
        gk_arrow_survey_add(survey, chosen->name, chosen->role, chosen->nullable);
    bool needs_values = gk_arrow_survey_note_type(survey, field, chosen->type);
    for (size_t i = 0; i < chosen->use_count; i++)
        needs_values |= gk_arrow_survey_note_type(
            survey, field, (gk_type_code)(chosen->uses[i].type | chosen->uses[i].item_type));
    table->columns[table->column_count++] = chosen->column;
    surveyed->columns[surveyed->count] = chosen->column;
    surveyed->fields[surveyed->count] = field;
    surveyed->count += needs_values || !table->store;
}

static gk_status choose_columns(listing *list, const gk_arrow_table_options *options,
                                surveyed_columns *surveyed, gk_error *error) {
    gk_arrow_table *table = list->table;
    candidate *all = GK_ITEMS(candidate, &list->candidates);
    size_t count = GK_LENGTH(candidate, &list->candidates);
    bool *taken = gk_arena_alloc(&table->arena, count, sizeof *taken);
    table->columns = gk_arena_take(&table->arena, count, sizeof *table->columns);
    surveyed->columns = gk_arena_take(&table->arena, count + 1, sizeof *surveyed->columns);
    surveyed->fields = gk_arena_take(&table->arena, count + 1, sizeof(gk_arrow_field *));
    if (table->arena.failed) return gk_fail_memory(error, NULL);
    for (size_t i = 0; !options->columns && i < count; i++)
        if (!all[i].on_request) choose_column(table, &all[i], surveyed);
    for (size_t i = 0; options->columns && i < options->column_count; i++) {
        const char *name = options->columns[i] ? options->columns[i] : "";
        const candidate *found = find_candidate(list, name, NULL);
        if (!found) return fail_no_column(list, name, error);
        if (taken[found - all])
            return gk_fail(error, GK_INVALID, "the column %s is asked for twice; name it once",
                           gk_quote_name(name).text);
        taken[found - all] = true;
        choose_column(table, found, surveyed);
    }
    return GK_OK;
}

static gk_status survey_step(gk_arrow_table *table, gk_table_scan *scan, gk_table_column column,
                             gk_arrow_field *field, gk_error *error) {
    gk_vector vector;
    gk_status status = gk_table_scan_read(scan, column, &vector, error);
    for (size_t i = 0; !status && i < scan->selection.count; i++) {
        gk_value value;
        if (!gk_vector_get(&vector, scan->selection.rows[i], &scan->scan.arena, &value))
            return gk_table_scan_fail(scan, column, error);
        gk_arrow_survey_note_value(&table->survey, field, &value);
    }
    return status;
}

static gk_status survey_store(gk_arrow_table *table, const surveyed_columns *surveyed,
                              gk_error *error) {
    gk_table_scan scan;
    gk_status status = gk_table_rows_find(&table->rows, &table->arena, error);
    if (status || surveyed->count == 0) return status;
    gk_table_scan_init(&scan, &table->rows, surveyed->columns, surveyed->count, 0, 1);
    while (!status && !(status = gk_table_scan_next(&scan, GK_BATCH_ROWS, error))) {
        if (surveyed->poll.check) status = surveyed->poll.check(surveyed->poll.context, error);
        for (size_t i = 0; !status && i < surveyed->count; i++)
            status = survey_step(table, &scan, surveyed->columns[i], surveyed->fields[i], error);
    }
    gk_table_scan_release(&scan);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status run_query(gk_arrow_table *table, gk_query *query, const surveyed_columns *surveyed,
                           gk_error *error) {
    const char *given = query->options.temp_dir;
    const char *folder =
        gk_arena_text(&table->arena, gk_bytes_of(given ? given : gk_system_temp_dir()));
    gk_query_column *columns = gk_arena_take(&table->arena, surveyed->count, sizeof *columns);
    if (table->arena.failed) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < surveyed->count; i++)
        columns[i] = (gk_query_column){surveyed->columns[i].number, surveyed->fields[i]};
    table->survey.merges_lists = true;
    return gk_query_rows_keep(&table->result, query, columns, surveyed->count, &table->survey,
                              folder, error);
}

/* Opens the table of some rows of a store, or else of a query. */
static gk_status open_table(gk_table_rows rows, gk_query *query, gk_poll poll,
                            const gk_arrow_table_options *given, gk_arrow_table **opened,
                            gk_error *error) {
    gk_arrow_table_options options = given ? *given : (gk_arrow_table_options){0};
    gk_arrow_table *table = gk_alloc(NULL, 1, sizeof *table);
    *opened = NULL;
    if (!table) return gk_fail_memory(error, NULL);
    atomic_init(&table->references, 1);
    table->store = rows.store ? gk_store_retain(rows.store) : NULL;
    table->result = GK_QUERY_ROWS_INIT;
    table->rows = rows;
    table->batch_rows = options.batch_rows ? options.batch_rows : DEFAULT_BATCH_ROWS;
    listing list = {.table = table};
    surveyed_columns surveyed = {.poll = poll};
    gk_status status = list_columns(&list, query, error);
    if (!status) status = choose_columns(&list, &options, &surveyed, error);
    gk_buf_release(&list.candidates);
    if (!status)
        status = query ? run_query(table, query, &surveyed, error)
                       : survey_store(table, &surveyed, error);
    if (!status) status = gk_arrow_survey_export(&table->survey, &table->schema, error);
    if (!status)
        status = gk_arrow_type_parse(&table->schema, &table->arena, &table->survey.zones,
                                     &table->type, error);
    if (status) gk_arrow_table_close(table);
    *opened = status ? NULL : table;
    return status;
}

static gk_status open_by_name(gk_store *store, bool of_edges, const char *name,
                              const gk_arrow_table_options *options, gk_arrow_table **opened,
                              gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    gk_nearest nearest = {.wanted = name ? name : ""};
    gk_table_rows rows = {store, of_edges ? NULL : gk_schema_key_space(schema, nearest.wanted),
                          .type = of_edges ? gk_schema_edge_type(schema, nearest.wanted) : NULL};
    *opened = NULL;
    if (!rows.space && !rows.type) {
        for (size_t i = 0; i < (of_edges ? schema->edge_type_count : schema->key_space_count); i++)
            gk_nearest_offer(&nearest,
                             of_edges ? schema->edge_types[i].name : schema->key_spaces[i].name);
        return fail_unknown(store->path, of_edges ? "edge type" : "key space", &nearest, error);
    }
    return open_table(rows, NULL, (gk_poll){0}, options, opened, error);
}

gk_status gk_arrow_table_open_keyed(gk_table_rows rows, const gk_arrow_table_options *options,
                                    gk_poll poll, gk_arrow_table **table, gk_error *error) {
    return open_table(rows, NULL, poll, options, table, error);
}

gk_status gk_arrow_table_from_query(gk_query *query, const gk_arrow_table_options *options,
                                    gk_arrow_table **table, gk_error *error) {
    return open_table((gk_table_rows){0}, query, (gk_poll){0}, options, table, error);
}

gk_status gk_arrow_table_open_vertices(gk_store *store, const char *key_space,
                                       const gk_arrow_table_options *options,
                                       gk_arrow_table **table, gk_error *error) {
    return open_by_name(store, false, key_space, options, table, error);
}

gk_status gk_arrow_table_open_edges(gk_store *store, const char *type,
                                    const gk_arrow_table_options *options, gk_arrow_table **table,
                                    gk_error *error) {
    return open_by_name(store, true, type, options, table, error);
}

const gk_arrow_type *gk_arrow_table_type(const gk_arrow_table *table) {
    return &table->type;
}

uint64_t gk_arrow_table_count(const gk_arrow_table *table) {
    const gk_table_rows *rows = &table->rows;
    return rows->space ? rows->space->count : rows->type ? rows->type->count : table->result.count;
}

const gk_table_column *gk_arrow_table_columns(const gk_arrow_table *table) {
    return table->columns;
}

void gk_arrow_table_close(gk_arrow_table *table) {
    if (!table || atomic_fetch_sub(&table->references, 1) > 1) return;
    if (table->schema.release) table->schema.release(&table->schema);
    gk_arrow_survey_release(&table->survey);
    gk_query_rows_release(&table->result);
    gk_arena_release(&table->arena);
    gk_store_close(table->store);
    gk_free(table);
}

typedef struct {
    gk_arrow_table *table;
    gk_query_cursor cursor;
    gk_table_scan *scan; /* NULL for a query */
    gk_arrow_builder builder;
    gk_status status; /* of the last call for a batch */
    gk_error error;
} stream_state;

/* An export is to be read again, so it has no value that is too long for a source. A byte of a
 * payload counts for at most 16 there, and the column's size spares most steps the search. */
static gk_status check_sizes(gk_table_scan *scan, const gk_vector *vector,
                             const gk_arrow_builder *column, gk_error *error) {
    const gk_table_rows *rows = scan->rows;
    if (!rows->keys || gk_arrow_builder_size(column) < GK_MAX_FIELD / 64) return GK_OK;
    for (size_t i = 0; i < scan->selection.count; i++) {
        size_t row = scan->selection.rows[i];
        gk_value value;
        if (!vector->types[row] || gk_type_code_is_word(vector->types[row]) ||
            vector->payloads[row].size < GK_MAX_FIELD / 16)
            continue;
        if (!gk_vector_get(vector, row, &scan->scan.arena, &value))
            return gk_fail_memory(error, NULL);
        if (gk_typed_field_size(&value) > GK_MAX_FIELD)
            return gk_fail(error, GK_BAD_DATA,
                           "%s of %s has a value of more than 64 MiB, which no build would read; "
                           "export the store as jsonl",
                           gk_quote_name(column->type->name).text,
                           gk_quote_name(rows->space ? rows->space->name : rows->type->name).text);
    }
    return GK_OK;
}

static gk_status append_column(gk_table_scan *scan, gk_table_column column, gk_arrow_builder *to,
                               gk_error *error) {
    gk_vector vector;
    gk_status status = gk_table_scan_read(scan, column, &vector, error);
    if (status) return status;
    if (gk_arrow_append_vector(to, &vector, scan->selection, &scan->scan.arena, error))
        return gk_table_scan_fail(scan, column, error);
    return check_sizes(scan, &vector, to, error);
}

static gk_status append_labels(gk_table_scan *scan, gk_arrow_builder *to, gk_error *error) {
    gk_value *lists;
    gk_status status = gk_table_scan_read_labels(scan, &lists, error);
    for (size_t row = 0; !status && row < scan->count; row++)
        status = gk_arrow_append_value(to, &lists[row], error);
    return status;
}

/* Appends from 1 to `*count` rows and sets `*count`, or gives GK_DONE. */
static gk_status append_step(stream_state *own, size_t *count) {
    if (!own->scan) return gk_query_cursor_append(&own->cursor, &own->builder, count, &own->error);
    const gk_table_column *columns = own->table->columns;
    gk_status status = gk_table_scan_next(own->scan, *count, &own->error);
    *count = own->scan->selection.count;
    for (size_t i = 0; !status && i < own->table->column_count; i++)
        status = columns[i].role == GK_ROLE_LABELS
                     ? append_labels(own->scan, &own->builder.children[i], &own->error)
                     : append_column(own->scan, columns[i], &own->builder.children[i], &own->error);
    return status;
}

/* A null takes as much room as a value, so a very wide table goes in shorter steps. */
static gk_status build_batch(stream_state *own, struct ArrowArray *batch) {
    const gk_arrow_table *table = own->table;
    size_t step = gk_max(BATCH_SIZE / sizeof(uint64_t) / (table->column_count + 1), 1);
    size_t rows = 0;
    while (rows < table->batch_rows && gk_arrow_builder_size(&own->builder) < BATCH_SIZE) {
        size_t count = gk_min(step, table->batch_rows - rows);
        gk_status status = append_step(own, &count);
        if (status == GK_DONE && rows) break;
        if (status) return status;
        rows += count;
    }
    return gk_arrow_builder_finish(&own->builder, rows, batch, &own->error);
}

static int errno_of(gk_status status) {
    return status <= GK_DONE ? 0 : status == GK_NO_MEMORY ? ENOMEM : EIO;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    stream_state *own = stream->private_data;
    return errno_of(gk_arrow_survey_export(&own->table->survey, schema, &own->error));
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch) {
    stream_state *own = stream->private_data;
    *batch = (struct ArrowArray){0};
    if (!own->status) own->status = build_batch(own, batch);
    return errno_of(own->status);
}

gk_status gk_arrow_table_next(struct ArrowArrayStream *stream, struct ArrowArray *batch,
                              gk_error *error) {
    const stream_state *own = stream->private_data;
    if (get_next(stream, batch)) *error = own->error;
    return own->status;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    const stream_state *own = stream->private_data;
    return own->error.status ? own->error.message : NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream_state *own = stream->private_data;
    gk_arrow_builder_release(&own->builder);
    gk_query_cursor_release(&own->cursor);
    if (own->scan) gk_table_scan_release(own->scan);
    gk_arrow_table_close(own->table);
    gk_free(own);
    stream->release = NULL;
}

gk_status gk_arrow_table_stream(gk_arrow_table *table, uint32_t part, uint32_t parts,
                                struct ArrowArrayStream *stream, gk_error *error) {
    stream->release = NULL;
    if (part >= parts)
        return gk_fail(error, GK_INVALID,
                       "there is no part %u of %u; the whole table is part 0 of 1", part, parts);
    stream_state *own = gk_alloc(NULL, 1, sizeof *own + (table->store ? sizeof *own->scan : 0));
    if (!own) return gk_fail_memory(error, NULL);
    atomic_fetch_add(&table->references, 1);
    own->table = table;
    own->cursor = gk_query_cursor_of(&table->result, part, parts);
    own->scan = table->store ? (gk_table_scan *)(own + 1) : NULL;
    if (own->scan)
        gk_table_scan_init(own->scan, &table->rows, table->columns, table->column_count, part,
                           parts);
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, own};
    gk_status status = gk_arrow_builder_open(&own->builder, &table->type, error);
    if (status) release_stream(stream);
    return status;
}
