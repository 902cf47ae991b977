#include "output/export/shapes.h"

#include "value/key.h"

typedef struct {
    uint32_t parent;
    uint32_t depth; /* 0 for a root */
    uint32_t column;
    uint32_t child;   /* the newest, or 0, which is a root's number */
    uint32_t sibling; /* the next older, or 0 */
    gk_verdict verdict;
} node;

static gk_status fail_decoding(const gk_export_worker *worker, gk_table_id table, gk_error *error) {
    return worker->values.failed ? gk_fail_memory(error, worker->budget)
                                 : gk_fail_malformed(error, &worker->scan.store->tables[table]);
}

gk_status gk_shaped_batch_value(const gk_shaped_batch *batch, const gk_array *values, size_t index,
                                gk_value *value, gk_error *error) {
    gk_export_worker *worker = batch->worker;
    if (values->code & GK_LIST) gk_arena_reset(&worker->values);
    if (values->code == GK_STRING)
        gk_value_set_text(value, values->payloads[index]);
    else if (values->words)
        *value = gk_value_from_word((gk_type)values->code, values->words[index]);
    else if (!gk_payload_read(values->code, values->payloads[index], &worker->values, value))
        return fail_decoding(worker, batch->edges ? GK_TABLE_EDGE_COLUMNS : GK_TABLE_VERTEX_COLUMNS,
                             error);
    return GK_OK;
}

gk_status gk_shaped_batch_key(const gk_shaped_batch *batch, size_t row, gk_value *parts,
                              gk_error *error) {
    gk_arena_reset(&batch->worker->values);
    return gk_key_read(batch->keys[row], batch->space, &batch->worker->values, parts)
               ? GK_OK
               : fail_decoding(batch->worker, GK_TABLE_KEYS, error);
}

/* Reading */

/* Turns a part of the keys into a column, by closing up the rows that lack it. */
static gk_group_column column_of(const gk_shaped_batch *batch, gk_type type, gk_vector part) {
    bool is_word = gk_type_code_is_word((gk_type_code)type);
    gk_array values = {(gk_type_code)type, batch->count, is_word ? part.words : NULL,
                       .payloads = is_word ? NULL : part.payloads};
    if (!batch->space->partial_key) return (gk_group_column){.values = values};
    uint16_t *rows = gk_arena_take(&batch->worker->scan.arena, batch->count, sizeof *rows);
    values.count = 0;
    for (size_t row = 0; rows && row < batch->count; row++) {
        if (part.types[row] == GK_NULL) continue;
        if (is_word)
            part.words[values.count] = part.words[row];
        else
            part.payloads[values.count] = part.payloads[row];
        rows[values.count++] = (uint16_t)row;
    }
    return (gk_group_column){.rows = rows, .values = values};
}

static gk_status list_columns(gk_shaped_batch *batch, const gk_vector *key_parts,
                              const gk_column_group *group, gk_error *error) {
    gk_arena *arena = &batch->worker->scan.arena;
    batch->count = group->row_count;
    batch->column_count = batch->key_columns + group->column_count;
    batch->columns = gk_arena_take(arena, batch->column_count, sizeof *batch->columns);
    for (size_t i = 0; batch->columns && i < batch->column_count; i++)
        batch->columns[i] = key_parts && i < batch->key_columns
                                ? column_of(batch, batch->space->key[i].type, key_parts[i])
                                : group->columns[i - batch->key_columns];
    return arena->failed ? gk_fail_memory(error, arena->budget) : GK_OK;
}

static gk_status read_vertices(gk_shaped_batch *batch, gk_id end, unsigned parts, gk_error *error) {
    gk_export_worker *worker = batch->worker;
    gk_vertex_batch read;
    gk_vector key_parts[GK_MAX_KEY_PARTS];
    gk_status status = gk_scan_vertices(&worker->scan, batch->first, end, parts, &read, error);
    if (!status)
        status = gk_scan_split_keys(&worker->scan, &read, &worker->scratch, key_parts, error);
    if (status) return status;
    batch->space = read.space;
    batch->keys = read.keys;
    batch->key_columns = read.space->key_count;
    return list_columns(batch, key_parts, &read.columns, error);
}

static gk_status read_edges(gk_shaped_batch *batch, gk_id end, unsigned parts, gk_error *error) {
    gk_edge_batch read;
    gk_status status = gk_scan_edges(&batch->worker->scan, batch->first, end, parts, &read, error);
    batch->edges = read.edges;
    return status ? status : list_columns(batch, NULL, &read.columns, error);
}

/* The trie */

/* After a failure it returns 0. */
static uint32_t add_node(gk_buf *trie, const node *added) {
    gk_buf_add(trie, added, sizeof *added);
    return trie->failed ? 0 : (uint32_t)GK_LENGTH(node, trie) - 1;
}

/* Columns come in order, so the children for this one are the newest. */
static uint32_t descend(gk_buf *trie, uint32_t from, uint32_t column, gk_verdict verdict) {
    const node *nodes = GK_ITEMS(node, trie);
    for (uint32_t at = nodes[from].child; at && nodes[at].column == column; at = nodes[at].sibling)
        if (nodes[at].verdict.reason == verdict.reason &&
            nodes[at].verdict.traits == verdict.traits)
            return at;
    uint32_t child =
        add_node(trie, &(node){from, nodes[from].depth + 1, column, 0, nodes[from].child, verdict});
    return GK_ITEMS(node, trie)[from].child = child;
}

static bool is_in(const gk_key_space *space, gk_id vertex) {
    return vertex - space->first < space->count;
}

/* Gives each edge the root for its type and key spaces. A collision in the cache of roots only
 * costs a second root. */
static void find_roots(gk_shaped_batch *batch) {
    enum { CACHE_SIZE = 256 };
    struct {
        uint64_t group;
        uint32_t root;
    } cache[CACHE_SIZE] = {0};
    const gk_schema *schema = &batch->worker->scan.store->catalog.schema;
    const gk_edge_triple *edges = batch->edges;
    for (size_t row = 0; row < batch->count;) {
        size_t type = edges[row].type;
        const gk_key_space *from = gk_schema_key_space_of(schema, edges[row].from);
        const gk_key_space *to = gk_schema_key_space_of(schema, edges[row].to);
        uint64_t group = (uint64_t)(type + 1) << 32 | (uint64_t)(from - schema->key_spaces) << 16 |
                         (uint64_t)(to - schema->key_spaces);
        size_t at = gk_u64_map_hash(group) % CACHE_SIZE;
        if (cache[at].group != group) cache[at].root = add_node(&batch->trie, &(node){0});
        cache[at].group = group;
        do
            batch->nodes[row++] = cache[at].root;
        while (row < batch->count && edges[row].type == type && is_in(from, edges[row].from) &&
               is_in(to, edges[row].to));
    }
}

static bool needs_verdicts(const gk_shaped_batch *batch, const gk_survey *survey, size_t number) {
    const gk_group_column *column = &batch->columns[number];
    if (!survey || column->values.code == GK_LABEL) return false;
    const bool *has_reasons = survey->has_reasons[batch->edges != NULL];
    return !has_reasons || number < batch->key_columns || has_reasons[column->name];
}

static gk_status split_by_column(gk_shaped_batch *batch, const gk_survey *survey, uint32_t number,
                                 gk_error *error) {
    const gk_group_column *column = &batch->columns[number];
    const gk_array *values = &column->values;
    size_t judged = !needs_verdicts(batch, survey, number) ? 0 : values->words ? 1 : values->count;
    gk_verdict verdict = {0};
    uint32_t from = UINT32_MAX; /* Neighbouring rows mostly take the same step. */
    uint32_t to = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (i < judged) {
            gk_value value;
            gk_status status = gk_shaped_batch_value(batch, values, i, &value, error);
            if (status) return status;
            verdict = survey->judge(batch->worker, &value, batch->edges != NULL);
        }
        uint32_t *at = &batch->nodes[gk_group_row(column, i)];
        if (i < judged || *at != from) to = descend(&batch->trie, from = *at, number, verdict);
        *at = to;
    }
    return GK_OK;
}

gk_status gk_shaped_batch_read(gk_shaped_batch *batch, gk_export_worker *worker,
                               const gk_range_pass *pass, const gk_survey *survey, gk_id first,
                               gk_id end, gk_error *error) {
    *batch = (gk_shaped_batch){worker, first, .trie.budget = worker->budget};
    gk_status status =
        (pass->of_edges ? read_edges : read_vertices)(batch, end, pass->parts, error);
    if (status) return status;
    batch->nodes = gk_arena_alloc(&worker->scan.arena, batch->count, sizeof *batch->nodes);
    add_node(&batch->trie, &(node){0});
    if (!batch->nodes || batch->trie.failed) return gk_fail_memory(error, worker->budget);
    if (batch->edges) find_roots(batch);
    for (uint32_t i = 0; !status && i < batch->column_count; i++)
        status = split_by_column(batch, survey, i, error);
    batch->node_count = GK_LENGTH(node, &batch->trie);
    bool failed = batch->trie.failed || worker->scratch.failed || worker->zones.arena.failed;
    return status || !failed ? status : gk_fail_memory(error, worker->budget);
}

void gk_shaped_batch_release(gk_shaped_batch *batch) {
    gk_buf_release(&batch->trie);
}

static gk_shape_cell cell_of(const gk_shaped_batch *batch, const node *step) {
    const gk_dictionary *names = batch->worker->scan.store->catalog.dictionaries;
    const gk_group_column *column = &batch->columns[step->column];
    gk_type_code code = column->values.code;
    if (step->column < batch->key_columns)
        return (gk_shape_cell){batch->space->key[step->column].name, GK_NO_NAME, step->column, code,
                               step->verdict};
    names += code == GK_LABEL ? GK_LABELS
             : batch->edges   ? GK_EDGE_PROPERTIES
                              : GK_VERTEX_PROPERTIES;
    return (gk_shape_cell){names->names[column->name], column->name, step->column, code,
                           step->verdict};
}

static size_t shape_size(size_t cell_count) {
    return sizeof(gk_shape) + cell_count * sizeof(gk_shape_cell);
}

gk_shape *gk_shaped_batch_shape(const gk_shaped_batch *batch, size_t row, gk_buf *out) {
    const gk_schema *schema = &batch->worker->scan.store->catalog.schema;
    const node *nodes = GK_ITEMS(node, &batch->trie);
    const node *last = &nodes[batch->nodes[row]];
    size_t hidden = batch->edges || !batch->space->hidden_key ? 0 : batch->key_columns;
    size_t count = 0;
    gk_verdict key = {0};
    for (const node *step = last; step->depth; step = &nodes[step->parent]) {
        count += step->column >= hidden;
        if (step->column == 0 && batch->key_columns) key = step->verdict;
    }
    gk_shape *shape = gk_buf_extend(out, shape_size(count));
    if (!shape) return NULL;
    *shape = (gk_shape){batch->first + row, 1, .spaces = {batch->space}, .key = key,
                        .cell_count = count};
    for (const node *step = last; count; step = &nodes[step->parent]) {
        shape->cells[--count] = cell_of(batch, step);
        shape->property_count += shape->cells[count].code != GK_LABEL;
    }
    if (batch->edges) {
        shape->type = &schema->edge_types[batch->edges[row].type];
        shape->spaces[0] = gk_schema_key_space_of(schema, batch->edges[row].from);
        shape->spaces[1] = gk_schema_key_space_of(schema, batch->edges[row].to);
    }
    shape->owner = batch->edges ? shape->type->name : batch->space->name;
    return shape;
}

/* The survey. A range's items are its shapes, back to back. */

typedef struct {
    gk_exporter *exporter;
    gk_range_pass pass;
    gk_survey survey;
    bool *has_reasons;
    void (*visit)(void *context, const gk_shape *shape);
    void *context;
} surveyor;

static gk_status list_shapes(const gk_shaped_batch *batch, gk_buf *out, gk_error *error) {
    uint32_t *counts =
        gk_arena_alloc(&batch->worker->scan.arena, batch->node_count, sizeof *counts);
    if (!counts) return gk_fail_memory(error, batch->worker->budget);
    for (size_t row = 0; row < batch->count; row++)
        counts[batch->nodes[row]]++;
    for (size_t row = 0, left = batch->count; left; row++) {
        uint32_t *count = &counts[batch->nodes[row]];
        gk_shape *shape = *count ? gk_shaped_batch_shape(batch, row, out) : NULL;
        if (shape) shape->count = *count;
        left -= *count;
        *count = 0;
    }
    return gk_buf_check(out, error);
}

static gk_status survey_batch(const void *context, gk_export_worker *worker, gk_id *next, gk_id end,
                              gk_range_output *output, gk_error *error) {
    const surveyor *own = context;
    gk_shaped_batch batch;
    gk_status status =
        gk_shaped_batch_read(&batch, worker, &own->pass, &own->survey, *next, end, error);
    if (!status) status = list_shapes(&batch, &output->items, error);
    *next += batch.count;
    gk_shaped_batch_release(&batch);
    return status;
}

static gk_status visit_shapes(void *context, const gk_range_output *output) {
    surveyor *own = context;
    for (size_t at = 0; at < output->items.size && !own->exporter->arena.failed;) {
        const gk_shape *shape = (const void *)(output->items.data + at);
        for (size_t i = 0; i < shape->property_count; i++)
            if (shape->cells[i].verdict.reason && shape->cells[i].number != GK_NO_NAME)
                own->has_reasons[shape->cells[i].number] = true;
        own->visit(own->context, shape);
        at += shape_size(shape->cell_count);
    }
    return gk_export_check(own->exporter);
}

gk_status gk_survey_shapes(gk_exporter *exporter, gk_survey *survey, gk_judge judge,
                           void (*visit)(void *context, const gk_shape *shape), void *context) {
    const gk_dictionary *names = exporter->store->catalog.dictionaries;
    surveyor own = {exporter, .survey.judge = judge, .visit = visit, .context = context};
    gk_status status = GK_OK;
    survey->judge = judge;
    for (int of_edges = 0; !status && of_edges < 2; of_edges++) {
        size_t count = names[of_edges ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES].count;
        survey->has_reasons[of_edges] = own.has_reasons =
            gk_arena_alloc(&exporter->arena, count, 1);
        own.pass = (gk_range_pass){of_edges, GK_SCAN_ALL, survey_batch, visit_shapes, &own};
        status = gk_export_check(exporter);
        if (!status) status = gk_export_ranges(exporter, &own.pass);
    }
    return status;
}
