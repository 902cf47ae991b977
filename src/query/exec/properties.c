#include "query/exec/properties.h"

#include "query/exec/tiles.h"
#include "store/scan/reader.h"
#include "value/key.h"

#define NO_OWNER UINT64_MAX

/* WORDS_FOR_ONE numbers or TEXTS_FOR_ONE strings of a range cost as much as one that is read
 * singly. Reading a range counts as MISSES_OF_RANGE misses of its tile. */
enum { WORDS_FOR_ONE = 32, TEXTS_FOR_ONE = 5, LEAST_RANGE = 4, MISSES_OF_RANGE = 4 };

typedef struct {
    uint8_t types[GK_TILE];
    gk_word words[GK_TILE];
} property_tile;

typedef struct {
    gk_executor *worker;
    gk_type kind;
    const gk_property_name *field;
    gk_tiling tiling;
} property_reader;

static bool read_keys(gk_executor *worker, const gk_key_space *space, size_t part, gk_id first,
                      size_t count, gk_values out) {
    gk_eval *eval = &worker->eval;
    gk_key_cursor *cursor = &worker->graph.reader->keys;
    gk_bytes keys[GK_BATCH_ROWS];
    gk_arena mark = eval->arena;
    if (gk_keys_read(cursor, first, &count, SIZE_MAX, &eval->arena, keys, eval->error))
        return false;
    bool is_int = space->key_count == 1 && !space->partial_key && space->key->type == GK_INT;
    for (size_t i = 0; i < count; i++) {
        gk_value parts[GK_MAX_KEY_PARTS];
        if (is_int && keys[i].size == sizeof(int64_t)) {
            out.types[i] = GK_INT;
            out.words[i].bits = gk_load64_big(keys[i].data) ^ GK_SIGN_BIT;
        } else if (!gk_graph_split_key(&worker->graph, space, keys[i], parts) ||
                   !gk_graph_expand_json(eval, &parts[part]) ||
                   !gk_values_put(worker, &eval->arena, &out, i, &parts[part])) {
            return false;
        }
    }
    if (is_int) gk_arena_rewind(&eval->arena, &mark);
    return true;
}

/* Turns the rows of a vector from the store into those of a query's, where they lie. */
static bool convert_stored(gk_executor *worker, const gk_vector *stored, size_t count,
                           gk_values out) {
    gk_eval *eval = &worker->eval;
    for (size_t i = 0; i < count; i++) {
        gk_value value;
        if (out.types[i] == GK_STRING)
            out.words[i].text = &stored->payloads[i];
        else if (out.types[i] == GK_NULL)
            out.words[i].bits = 0;
        else if (gk_type_code_is_word(out.types[i]))
            continue;
        else if (!gk_vector_get(stored, i, &eval->arena, &value))
            return eval->arena.failed
                       ? gk_eval_fail_memory(eval)
                       : !gk_fail_damaged(eval->error, worker->graph.reader->store->path,
                                          "a property's value is malformed");
        else if (!gk_graph_expand_json(eval, &value) ||
                 !gk_values_put(worker, &eval->arena, &out, i, &value))
            return false;
    }
    return true;
}

/* Reads rows from `first` on, and lowers `*count` if their chunk ends sooner. */
static bool read_cells(const property_reader *own, gk_id first, size_t *count, gk_values out) {
    gk_executor *worker = own->worker;
    gk_eval *eval = &worker->eval;
    bool of_edges = own->kind == GK_EDGE;
    uint32_t name = of_edges ? own->field->of_edges : own->field->of_vertices;
    gk_column_reader *chunk;
    if (gk_column_cache_seek(of_edges ? &worker->graph.edges : &worker->graph.vertices, first,
                             &chunk, eval->error))
        return false;
    *count = gk_min(*count, chunk->first + chunk->count - first);
    bool has_payloads = false;
    bool is_full = false;
    for (const gk_column *at = chunk->columns; at < chunk->columns + chunk->column_count; at++) {
        if (at->name != name || at->code == GK_LABEL) continue;
        has_payloads |= !gk_type_code_is_word(at->code);
        is_full = at->count == chunk->count;
    }
    gk_bytes unused[GK_BATCH_ROWS];
    gk_vector stored = {
        out.types, &out.words->bits,
        has_payloads ? gk_executor_take(worker, &eval->arena, *count, sizeof(gk_bytes)) : unused};
    return stored.payloads &&
           !gk_columns_read_vector(chunk, (gk_column_key){name, false}, first, *count, &eval->arena,
                                   &stored, eval->error) &&
           ((is_full && !has_payloads) || convert_stored(worker, &stored, *count, out));
}

static bool read_range(const property_reader *own, gk_id first, size_t count, gk_values out) {
    for (size_t size; count; first += size, count -= size, out = gk_values_from(&out, size)) {
        const gk_key_space *space = own->kind == GK_VERTEX && own->field->in_key
                                        ? gk_schema_key_space_of(own->worker->graph.schema, first)
                                        : NULL;
        size_t part = space ? gk_key_part_named(space, own->field->name) : 0;
        size = space ? gk_min(count, space->first + space->count - first) : count;
        if (space && part < space->key_count
                ? !read_keys(own->worker, space, part, first, size, out)
                : !read_cells(own, first, &size, out))
            return false;
    }
    return true;
}

static gk_values values_of(property_tile *tile) {
    return (gk_values){GK_MIXED, .types = tile->types, .words = tile->words};
}

static void *make_tile(gk_executor *worker, const void *context, gk_id first, size_t count) {
    property_tile *tile = gk_arena_take(&worker->eval.arena, 1, sizeof *tile);
    return tile && read_range(context, first, count, values_of(tile)) ? tile : NULL;
}

/* Reads rows for as long as their tiles are there, and returns the first that it has not read. */
static size_t read_tiles(gk_tiles *tiles, const gk_id *ids, size_t row, size_t end,
                         const gk_values *out) {
    gk_tile_place *places = gk_tile_places(tiles);
    uint8_t *restrict types = out->types;
    gk_word *restrict words = out->words;
    for (; places && row < end && ids[row] != NO_OWNER; row++) {
        const property_tile *tile = gk_tile_in(places, ids[row]);
        if (!tile) break;
        types[row] = tile->types[ids[row] % GK_TILE];
        words[row] = tile->words[ids[row] % GK_TILE];
    }
    return row;
}

static bool read_closely(const property_reader *own, const gk_id *ids, size_t count,
                         size_t distinct, gk_values out) {
    size_t span = ids[count - 1] - ids[0] + 1;
    if (span == count && distinct == count) return read_range(own, ids[0], count, out);
    property_tile range;
    memset(range.types, GK_NULL, span);
    if (!read_range(own, ids[0], span, values_of(&range))) return false;
    for (size_t i = 0; i < count; i++) {
        out.types[i] = range.types[ids[i] - ids[0]];
        out.words[i] = range.words[ids[i] - ids[0]];
    }
    return true;
}

static bool read_single(const property_reader *own, gk_id id, gk_values *out, size_t row) {
    gk_executor *worker = own->worker;
    gk_value value;
    gk_value owner = own->kind == GK_EDGE ? (gk_value){GK_EDGE, .as.edge.id = id}
                                          : (gk_value){GK_VERTEX, .as.vertex = id};
    return gk_eval_tick(&worker->eval) &&
           gk_graph_property(&worker->graph, &owner, own->field, &value) &&
           gk_values_put(worker, &worker->eval.arena, out, row, &value);
}

/* Reads the rows from `*row` on whose ids ascend within the length of a tile. */
static bool read_ascending(property_reader *own, const gk_id *ids, size_t *row, size_t count,
                           bool is_sequence, gk_values *out) {
    size_t first = *row;
    size_t end = is_sequence ? count : first + 1;
    size_t distinct = end - first;
    for (; end < count && ids[end] >= ids[end - 1] && ids[end] - ids[first] < GK_TILE; end++)
        distinct += ids[end] != ids[end - 1];
    size_t span = ids[end - 1] - ids[first] + 1;
    size_t for_one = own->field->has_payloads ? TEXTS_FOR_ONE : WORDS_FOR_ONE;
    *row = end;
    if (distinct >= LEAST_RANGE && distinct * for_one >= span) {
        if (gk_tile_miss(own->worker, &own->tiling, ids[first], MISSES_OF_RANGE)) *row = first;
        return *row == first ||
               read_closely(own, ids + first, end - first, distinct, gk_values_from(out, first));
    }
    for (size_t i = first; i < end; i++) {
        if (i > first && ids[i] == ids[i - 1]) {
            out->types[i] = out->types[i - 1];
            out->words[i] = out->words[i - 1];
        } else if (gk_tile_of(own->tiling.tiles, ids[i]) ||
                   gk_tile_miss(own->worker, &own->tiling, ids[i], 1)) {
            return *row = i, true;
        } else if (!read_single(own, ids[i], out, i)) {
            return false;
        }
    }
    return true;
}

const gk_values *gk_read_property(const gk_rows *rows, const gk_values *owners, gk_type kind,
                                  const gk_property_name *field) {
    gk_executor *worker = rows->worker;
    const gk_schema *schema = worker->graph.schema;
    if (!gk_property_is_known(field, kind)) return gk_rows_constant(rows, &(gk_value){0});
    gk_id listed[GK_BATCH_ROWS];
    const gk_id *ids = owners->type == GK_VERTEX ? &owners->words->bits : listed;
    for (size_t i = 0; ids == listed && i < rows->count; i++)
        listed[i] = gk_type_at(owners, i) == GK_NULL ? NO_OWNER
                    : kind == GK_EDGE                ? owners->words[i].value->as.edge.id
                                                     : owners->words[i].bits;
    property_reader own = {
        worker,
        kind,
        field,
        {&worker->query->caches[field->caches[kind == GK_EDGE]],
         kind == GK_EDGE ? schema->edges : schema->vertices,
         field->has_payloads ? GK_TILE / TEXTS_FOR_ONE / 2 : GK_TILE / WORDS_FOR_ONE, make_tile,
         &own}};
    gk_values *out = gk_rows_vector(rows, GK_MIXED);
    if (!out) return NULL;
    for (size_t row = 0;
         (row = read_tiles(own.tiling.tiles, ids, row, rows->count, out)) < rows->count;)
        if (ids[row] == NO_OWNER)
            out->types[row] = GK_NULL, out->words[row++].bits = 0;
        else if (!read_ascending(&own, ids, &row, rows->count, owners->is_sequence, out))
            return NULL;
    return gk_values_settle(out, rows->count);
}
