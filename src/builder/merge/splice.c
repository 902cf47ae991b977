#include "builder/merge/splice.h"

#include "store/container/chunk_buffer.h"
#include "store/encoding/column_splice.h"

enum {
    MOST_BARE_ROWS = 2 * GK_CHUNK_ROWS, /* in a range without columns */
    MOST_PARTS = 8,                     /* the chunks and gaps that go together */
    JOINED_WEIGHT = 256 * 1024,         /* the most that those may weigh */
    COLUMN_WEIGHT = 128,                /* for what it takes to decode one, apart from its values */
    MOST_WEIGHT = 384 * 1024,           /* of a piece, which is halved beyond it */
};

void gk_splice_init(gk_splice *splice, gk_worker *worker, gk_table_id table) {
    gk_budget *budget = &worker->builder->workspace.budget;
    const gk_store *store = worker->builder->base.store;
    *splice = (gk_splice){worker,
                          table,
                          .arena.budget = budget,
                          .cells.budget = budget,
                          .cell_places.budget = budget,
                          .piece_arena.budget = budget};
    if (store) splice->reader = gk_store_columns(store, table, budget);
}

void gk_splice_release(gk_splice *splice) {
    gk_column_reader_release(&splice->reader);
    gk_arena_release(&splice->arena);
    gk_buf_release(&splice->cells);
    gk_buf_release(&splice->cell_places);
    gk_arena_release(&splice->piece_arena);
}

gk_status gk_splice_find_range(gk_splice *splice, uint64_t first, uint64_t limit, uint64_t *end,
                               bool *is_chunk, gk_error *error) {
    gk_column_reader *reader = &splice->reader;
    size_t total = 0;
    *end = first;
    for (size_t part = 0; part < MOST_PARTS && *end < limit && total <= JOINED_WEIGHT; part++) {
        gk_status status = gk_columns_seek(reader, *end, error);
        uint64_t next = gk_min(reader->first + reader->count, limit);
        size_t weight = JOINED_WEIGHT + 1;
        size_t overhead = reader->column_count * COLUMN_WEIGHT;
        if (!status && next - *end <= GK_CHUNK_ROWS / 2 && overhead <= JOINED_WEIGHT / 2)
            status = gk_columns_weight(reader, &weight, error);
        if (status) return status;
        total += overhead + weight;
        if (part && (total > JOINED_WEIGHT || next - first > GK_CHUNK_ROWS)) break;
        *end = gk_min(next, first + MOST_BARE_ROWS);
        *is_chunk = part == 0 && reader->column_count;
    }
    return GK_OK;
}

/* Appends the next part of a range to the rows that have been read of it. */
static gk_status read_part(gk_splice *splice, uint64_t first, uint64_t end, gk_error *error) {
    gk_column_reader *reader = &splice->reader;
    gk_column_group before = splice->base;
    gk_column_group part;
    gk_status status =
        gk_columns_read_group(reader, first + before.row_count, end - first - before.row_count,
                              &splice->arena, &part, error);
    if (status) return status;
    size_t count = before.row_count + part.row_count;
    gk_splice_source sources[] = {{&before, 0, before.row_count, NULL, 0},
                                  {&part, 0, part.row_count, NULL, (int64_t)before.row_count}};
    splice->base = part;
    if (reader->column_count && reader->first == first && reader->count == end - first)
        splice->chunk = reader->chunk;
    if (!before.row_count || gk_column_groups_splice(sources, count, &splice->arena, &splice->base))
        return GK_OK;
    return gk_fail_memory(error, splice->arena.budget);
}

/* Names keep their order, since the build has all of the base's. Returns whether they all keep
 * their numbers too. */
static bool rank_columns(gk_splice *splice) {
    const gk_builder *builder = splice->worker->builder;
    gk_group_column *columns = (gk_group_column *)splice->base.columns;
    bool same = true;
    for (size_t i = 0; i < splice->base.column_count; i++) {
        gk_dictionary_id names = columns[i].values.code == GK_LABEL       ? GK_LABELS
                                 : splice->table == GK_TABLE_EDGE_COLUMNS ? GK_EDGE_PROPERTIES
                                                                          : GK_VERTEX_PROPERTIES;
        uint16_t rank =
            builder->registry.tables[names].ranks[builder->base.numbers[names][columns[i].name]];
        same &= rank == columns[i].name;
        columns[i].name = rank;
    }
    return same;
}

gk_status gk_splice_start(gk_splice *splice, uint64_t first, uint64_t end, gk_error *error) {
    const gk_base *base = &splice->worker->builder->base;
    gk_status status = GK_OK;
    gk_arena_reset(&splice->arena);
    splice->base = (gk_column_group){0};
    splice->chunk = (gk_bytes){0};
    splice->places = NULL;
    splice->kept = splice->count = splice->cells.size = splice->cell_places.size = 0;
    splice->done = splice->base_done = splice->cells_done = 0;
    while (!status && splice->base.row_count < end - first)
        status = read_part(splice, first, end, error);
    if (status || first == end) return status;
    const gk_schema *schema = &base->store->catalog.schema;
    size_t stored_columns = splice->base.column_count;
    if (splice->table == GK_TABLE_VERTEX_COLUMNS &&
        !gk_base_add_shared_labels(base, gk_schema_key_space_of(schema, first), &splice->base,
                                   &splice->arena))
        return gk_fail_memory(error, splice->arena.budget);
    if (!rank_columns(splice) || splice->base.column_count != stored_columns ||
        schema->format != GK_FORMAT)
        splice->chunk.size = 0;
    if (splice->base.column_count == 0) return GK_OK;
    splice->places = gk_arena_take(&splice->arena, end - first, sizeof *splice->places);
    if (!splice->places) return gk_fail_memory(error, splice->arena.budget);
    memset(splice->places, 0xFF, (end - first) * sizeof *splice->places);
    return GK_OK;
}

gk_bytes gk_splice_base_cells(gk_splice *splice, size_t row) {
    gk_buf *cells = &splice->worker->scratch;
    gk_buf_reset(cells, GK_MIB);
    gk_column_group_add_row(&splice->base, row, cells);
    const char *copy = gk_arena_text(&splice->arena, gk_buf_bytes(cells));
    splice->arena.failed |= cells->failed;
    return splice->arena.failed ? gk_bytes_of("") : (gk_bytes){(const uint8_t *)copy, cells->size};
}

void gk_splice_add(gk_splice *splice, gk_bytes cells) {
    uint32_t place = (uint32_t)splice->count++;
    if (cells.size == 0) return;
    gk_buf_add(&splice->cells, &cells, sizeof cells);
    gk_buf_add(&splice->cell_places, &place, sizeof place);
}

static bool is_untouched(const gk_splice *splice) {
    return splice->kept == splice->base.row_count && splice->kept == splice->count;
}

/* Returns the end of the rows, from `first` on, whose places are below `limit`. */
static size_t rows_below(const uint32_t *places, size_t first, size_t count, size_t limit) {
    while (first < count && (places[first] < limit || places[first] == GK_NO_PLACE))
        first++;
    return first;
}

/* Makes a piece of the next `size` rows, and gives where it ends in the base and among the cells.
 */
static gk_status make_piece(gk_splice *splice, size_t size, size_t ends[static 2],
                            gk_column_group *piece, gk_error *error) {
    const uint32_t *places = GK_ITEMS(uint32_t, &splice->cell_places);
    size_t start = splice->cells_done;
    int64_t shift = -(int64_t)splice->done;
    gk_column_group added = {0};
    ends[0] = rows_below(splice->places, splice->base_done,
                         splice->places ? splice->base.row_count : 0, splice->done + size);
    ends[1] =
        rows_below(places, start, GK_LENGTH(uint32_t, &splice->cell_places), splice->done + size);
    gk_status status = ends[1] == start
                           ? GK_OK
                           : gk_column_group_make(&splice->worker->grouper,
                                                  GK_ITEMS(gk_bytes, &splice->cells) + start,
                                                  ends[1] - start, &added, error);
    gk_splice_source sources[] = {
        {&splice->base, splice->base_done, ends[0], splice->places, shift},
        {&added, 0, added.row_count, added.row_count ? places + start : NULL, shift}};
    gk_arena_reset(&splice->piece_arena);
    if (status || gk_column_groups_splice(sources, size, &splice->piece_arena, piece))
        return status;
    return gk_fail_memory(error, splice->piece_arena.budget);
}

gk_status gk_splice_take_piece(gk_splice *splice, const gk_bytes *keys, gk_column_group *piece,
                               gk_error *error) {
    size_t left = splice->count - splice->done;
    if (splice->arena.failed || splice->cells.failed || splice->cell_places.failed)
        return gk_fail_memory(error, splice->arena.budget);
    if (left == 0) return GK_DONE;
    if (is_untouched(splice) && splice->count <= GK_CHUNK_ROWS) {
        gk_arena_reset(&splice->piece_arena);
        *piece = splice->base;
        splice->done = left;
        return GK_OK;
    }
    if (splice->chunk.size && splice->done == 0)
        gk_columns_attach_codes(&splice->reader, &splice->base, &splice->arena);
    size_t pieces = (left + GK_CHUNK_ROWS - 1) / GK_CHUNK_ROWS;
    size_t ends[2];
    for (size_t size = (left + pieces - 1) / pieces;; size = (size + 1) / 2) {
        gk_status status = make_piece(splice, size, ends, piece, error);
        if (status) return status;
        size_t weight = gk_column_group_weight(piece);
        if (keys)
            weight += gk_array_bytes(&(gk_array){.count = size, .payloads = keys + splice->done});
        if (weight <= MOST_WEIGHT || size == 1) break;
    }
    splice->done += piece->row_count;
    splice->base_done = ends[0];
    splice->cells_done = ends[1];
    return GK_OK;
}

gk_status gk_splice_encode(gk_splice *splice, const gk_column_group *piece, uint64_t first,
                           gk_buf *output, gk_error *error) {
    if (!splice->chunk.size || !is_untouched(splice))
        return gk_columns_encode(&splice->worker->encoder, output, splice->table, first, piece,
                                 error);
    gk_chunk_buffer_copy(output, splice->chunk, splice->table, first + piece->row_count - 1);
    return GK_OK;
}
