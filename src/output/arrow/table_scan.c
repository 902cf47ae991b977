#include "output/arrow/table_scan.h"

#include "value/key.h"

gk_status gk_table_rows_find(gk_table_rows *rows, gk_arena *arena, gk_error *error) {
    size_t most = rows->type ? rows->type->connection_count : 0;
    gk_id_range *range = gk_arena_alloc(arena, most + 1, sizeof *range);
    if (!(rows->ranges = range)) return gk_fail_memory(error, arena->budget);
    if (rows->space) {
        *range = (gk_id_range){rows->space->first, rows->space->first + rows->space->count};
        rows->span = rows->space->count;
    }
    for (size_t i = 0; i < most; i++) {
        const gk_key_space *from = rows->type->connections[i].from;
        if (i && from == rows->type->connections[i - 1].from) continue;
        gk_status status = gk_scan_first_edge(rows->store, from->first, &range->first, error);
        if (!status)
            status = gk_scan_first_edge(rows->store, from->first + from->count, &range->end, error);
        if (status) return status;
        if (range->end < range->first || (range > rows->ranges && range->first < range[-1].end))
            return gk_fail_malformed(error, &rows->store->tables[GK_TABLE_OUT]);
        rows->span += range->end - range->first;
        range++;
    }
    return GK_OK;
}

static uint64_t start_of_part(uint64_t span, uint64_t part, uint64_t parts) {
    return span / parts * part + span % parts * part / parts;
}

void gk_table_scan_init(gk_table_scan *scan, const gk_table_rows *rows,
                        const gk_table_column *columns, size_t column_count, uint32_t part,
                        uint32_t parts) {
    uint64_t skipped = start_of_part(rows->span, part, parts);
    *scan = (gk_table_scan){.rows = rows,
                            .needs_keys = rows->type && rows->type->count != rows->span,
                            .range = rows->ranges,
                            .left = start_of_part(rows->span, part + 1, parts) - skipped};
    for (; skipped > scan->range->end - scan->range->first; scan->range++)
        skipped -= scan->range->end - scan->range->first;
    scan->next = scan->range->first + skipped;
    for (size_t i = 0; i < column_count; i++) {
        gk_column_role role = columns[i].role;
        scan->needs_columns |= role == GK_ROLE_PROPERTY || role == GK_ROLE_LABELS;
        scan->needs_keys |= role == GK_ROLE_KEY || role == GK_ROLE_FROM || role == GK_ROLE_TO;
    }
    gk_scan_init(&scan->scan, rows->store, NULL);
}

void gk_table_scan_release(gk_table_scan *scan) {
    gk_scan_release(&scan->scan);
    gk_buf_release(&scan->scratch);
}

static gk_column_reader *reader_of(gk_table_scan *scan) {
    return scan->rows->space ? &scan->scan.vertex_columns : &scan->scan.edge_columns;
}

gk_status gk_table_scan_fail(const gk_table_scan *scan, gk_table_column column, gk_error *error) {
    gk_table_id table = column.role == GK_ROLE_KEY || column.space ? GK_TABLE_KEYS
                        : scan->rows->space                        ? GK_TABLE_VERTEX_COLUMNS
                                                                   : GK_TABLE_EDGE_COLUMNS;
    if (scan->scan.arena.failed || scan->scratch.failed) return gk_fail_memory(error, NULL);
    return gk_fail_malformed(error, &scan->rows->store->tables[table]);
}

static gk_status step_vertices(gk_table_scan *scan, gk_id end, gk_error *error) {
    gk_vertex_batch batch;
    gk_status status = gk_scan_vertices(&scan->scan, scan->first, end,
                                        scan->needs_keys ? GK_SCAN_KEYS : 0, &batch, error);
    scan->count = batch.count;
    scan->selection = gk_select_all(batch.count);
    if (status || !scan->needs_keys) return status;
    return gk_scan_split_keys(&scan->scan, &batch, &scan->scratch, scan->keys, error);
}

static gk_status step_edges(gk_table_scan *scan, gk_id end, gk_error *error) {
    const gk_table_rows *rows = scan->rows;
    gk_edge_batch batch;
    gk_status status = gk_scan_edges(&scan->scan, scan->first, end,
                                     scan->needs_keys ? GK_SCAN_KEYS : 0, &batch, error);
    scan->count = batch.count;
    scan->edges = batch.edges;
    scan->keyed.space = NULL;
    scan->selection = gk_select_all(batch.count);
    if (status || rows->type->count == rows->span) return status;
    size_t type = (size_t)(rows->type - rows->store->catalog.schema.edge_types);
    size_t count = 0;
    for (size_t row = 0; row < batch.count; row++) {
        scan->selected[count] = (uint16_t)row;
        count += batch.edges[row].type == type;
    }
    scan->selection = (gk_selection){scan->selected, count};
    return GK_OK;
}

gk_status gk_table_scan_next(gk_table_scan *scan, size_t most, gk_error *error) {
    do {
        if (scan->left == 0) return GK_DONE;
        while (scan->next == scan->range->end)
            scan->next = (++scan->range)->first;
        gk_id first = scan->first = scan->next;
        gk_id end =
            gk_min(first + gk_min(gk_min(most, GK_BATCH_ROWS), scan->left), scan->range->end);
        gk_status status = GK_OK;
        if (scan->needs_columns) {
            gk_column_reader *reader = reader_of(scan);
            status = gk_columns_seek(reader, first, error);
            end = gk_min(end, reader->first + reader->count);
        }
        if (!status) status = (scan->rows->space ? step_vertices : step_edges)(scan, end, error);
        if (status) return status;
        scan->next += scan->count;
        scan->left -= scan->count;
    } while (scan->selection.count == 0);
    return gk_vector_allocate(&scan->vector, scan->count, &scan->scan.arena)
               ? GK_OK
               : gk_fail_memory(error, NULL);
}

/* Each label that the chunk has is read as a column of flags, and then those are read across. */
gk_status gk_table_scan_read_labels(gk_table_scan *scan, gk_value **lists, gk_error *error) {
    gk_column_reader *reader = reader_of(scan);
    gk_arena *arena = &scan->scan.arena;
    gk_vector flags = scan->vector;
    size_t count = scan->count;
    size_t first = reader->column_count;
    while (first && reader->columns[first - 1].code == GK_LABEL)
        first--;
    const gk_column *labels = reader->columns + first;
    size_t label_count = reader->column_count - first;
    gk_type_code *all = flags.types = gk_arena_take(arena, label_count, count);
    *lists = gk_arena_take(arena, count, sizeof **lists);
    gk_status status = all && *lists ? GK_OK : gk_fail_memory(error, NULL);
    for (size_t i = 0; !status && i < label_count; i++, flags.types += count)
        status = gk_columns_read_vector(reader, (gk_column_key){labels[i].name, true}, scan->first,
                                        count, arena, &flags, error);
    if (status) return status;

    const char **names = scan->rows->store->catalog.dictionaries[GK_LABELS].names;
    for (size_t row = 0; row < count; row++) {
        scan->scratch.size = 0;
        for (size_t i = 0; i < label_count; i++)
            if (all[i * count + row])
                gk_buf_add(&scan->scratch, &names[labels[i].name], sizeof *names);
        size_t size = GK_LENGTH(char *, &scan->scratch);
        gk_value *items = gk_arena_take(arena, size, sizeof *items);
        if (!items) return gk_fail_memory(error, NULL);
        for (size_t i = 0; i < size; i++)
            items[i] = gk_string(GK_ITEMS(const char *, &scan->scratch)[i]);
        gk_value_set_items(&(*lists)[row], GK_LIST, items, size);
    }
    return gk_buf_check(&scan->scratch, error);
}

static void read_ids(gk_table_scan *scan, gk_column_role role) {
    uint64_t *restrict ids = scan->vector.words;
    const gk_edge_triple *edges = scan->edges;
    size_t count = scan->count;
    memset(scan->vector.types, GK_INT, count);
    for (size_t row = 0; role == GK_ROLE_ID && row < count; row++)
        ids[row] = scan->first + row;
    for (size_t row = 0; role == GK_ROLE_FROM && row < count; row++)
        ids[row] = edges[row].from;
    for (size_t row = 0; role == GK_ROLE_TO && row < count; row++)
        ids[row] = edges[row].to;
}

static gk_id end_of(const gk_table_scan *scan, gk_column_role role, size_t row) {
    return role == GK_ROLE_FROM ? scan->edges[row].from : scan->edges[row].to;
}

/* Reads the ends' words in the table of keys, or their ids if there is no key. */
static void read_end_words(gk_table_scan *scan, gk_table_column end) {
    const uint64_t *keys = end.space->key_count ? scan->rows->keys->words : NULL;
    gk_type_code type = gk_key_is_word(end.space) ? (gk_type_code)end.space->key->type : GK_INT;
    gk_type_code *restrict types = scan->vector.types;
    uint64_t *restrict words = scan->vector.words;
    gk_selection selection = scan->selection;
    gk_id first = end.space->first;
    uint64_t count = end.space->count;
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = selection.rows[i];
        gk_id id = end_of(scan, end.role, row);
        bool is_there = id - first < count;
        types[row] = is_there ? type : GK_NULL;
        words[row] = is_there && keys ? keys[id] : id;
    }
}

/* Decodes the keys of the ends that lie in a key space, and then moves each to its edge's row. */
static gk_status split_end_keys(gk_table_scan *scan, gk_table_column end, gk_error *error) {
    gk_arena *arena = &scan->scan.arena;
    gk_selection selection = scan->selection;
    gk_bytes *keys = gk_arena_take(arena, selection.count, sizeof *keys);
    uint16_t *rows = gk_arena_take(arena, selection.count, sizeof *rows);
    gk_vertex_batch batch = {.space = end.space, .keys = keys};
    gk_vector parts[GK_MAX_KEY_PARTS];
    if (arena->failed) return gk_fail_memory(error, NULL);
    read_end_words(scan, end);
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = rows[batch.count] = selection.rows[i];
        if (scan->vector.types[row])
            keys[batch.count++] = gk_load_sized(scan->rows->keys->bytes + scan->vector.words[row]);
    }
    gk_status status = gk_scan_split_keys(&scan->scan, &batch, &scan->scratch, parts, error);
    for (size_t part = 0; !status && part < end.space->key_count; part++) {
        gk_vector *to = &scan->keys[part];
        if (!gk_vector_allocate(to, scan->count, arena)) return gk_fail_memory(error, NULL);
        memset(to->types, GK_NULL, scan->count);
        for (size_t i = 0; i < batch.count; i++) {
            to->types[rows[i]] = parts[part].types[i];
            to->words[rows[i]] = parts[part].words[i];
            to->payloads[rows[i]] = parts[part].payloads[i];
        }
    }
    scan->keyed = end;
    return status;
}

static gk_status read_end(gk_table_scan *scan, gk_table_column end, gk_vector *vector,
                          gk_error *error) {
    if (!end.space->key_count || gk_key_is_word(end.space)) return read_end_words(scan, end), GK_OK;
    bool is_split = scan->keyed.space == end.space && scan->keyed.role == end.role;
    gk_status status = is_split ? GK_OK : split_end_keys(scan, end, error);
    *vector = scan->keys[end.number];
    return status;
}

gk_status gk_table_scan_read(gk_table_scan *scan, gk_table_column column, gk_vector *vector,
                             gk_error *error) {
    *vector = column.role == GK_ROLE_KEY ? scan->keys[column.number] : scan->vector;
    if (column.space) return read_end(scan, column, vector, error);
    switch (column.role) {
    case GK_ROLE_KEY: return GK_OK;
    case GK_ROLE_PROPERTY:
        return gk_columns_read_vector(reader_of(scan), (gk_column_key){column.number, false},
                                      scan->first, scan->count, &scan->scan.arena, vector, error);
    default: read_ids(scan, column.role); return GK_OK;
    }
}
