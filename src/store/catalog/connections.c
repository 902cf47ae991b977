#include "store/catalog/connections.h"

#include "store/container/chunk_buffer.h"
#include "store/encoding/packed.h"
#include "value/json_writer.h"
#include "value/parse/json.h"

static uint64_t key_of(gk_u64_map_entry entry) {
    return entry.key & gk_byte_mask(6);
}

void gk_connections_encode(gk_buf *chunks, gk_connection_counts counts) {
    uint64_t keys[GK_CHUNK_CONNECTIONS];
    uint64_t edges[GK_CHUNK_CONNECTIONS];
    for (size_t done = 0; done < counts.count; done += GK_CHUNK_CONNECTIONS) {
        size_t count = gk_min(counts.count - done, GK_CHUNK_CONNECTIONS);
        for (size_t i = 0; i < count; i++) {
            keys[i] = key_of(counts.entries[done + i]);
            edges[i] = counts.entries[done + i].value;
        }
        size_t mark = gk_chunk_buffer_begin(chunks);
        gk_buf_add(chunks, (uint8_t[]){GK_TAGGED, GK_CONNECTIONS_PACKED}, 2);
        gk_buf_add_varint(chunks, count);
        gk_packed_add(chunks, keys, count);
        gk_packed_add(chunks, edges, count);
        gk_chunk_buffer_end(chunks, mark, GK_TABLE_CONNECTIONS, done + count - 1);
    }
}

/* Returns false if the key names what the catalog lacks. */
static bool append(gk_catalog *catalog, uint64_t key, uint64_t edges) {
    size_t type = key >> 32;
    size_t from = key >> 16 & UINT16_MAX;
    size_t to = key & UINT16_MAX;
    if (type >= catalog->schema.edge_type_count ||
        gk_max(from, to) >= catalog->schema.key_space_count)
        return false;
    gk_connection connection = {&catalog->spaces[from], &catalog->spaces[to], edges};
    gk_buf_add(&catalog->connections, &connection, sizeof connection);
    catalog->edge_types[type].connection_count++;
    return true;
}

/* Gives each edge type its part of the list, which will not move again. */
static bool share_out(gk_catalog *catalog) {
    if (!gk_buf_room(&catalog->connections, 0) || catalog->connections.failed) return false;
    const gk_connection *next = GK_ITEMS(gk_connection, &catalog->connections);
    for (size_t i = 0; i < catalog->schema.edge_type_count; i++) {
        catalog->edge_types[i].connections = next;
        next += catalog->edge_types[i].connection_count;
    }
    return true;
}

bool gk_connections_set(gk_catalog *catalog, gk_connection_counts counts) {
    for (size_t i = 0; i < counts.count; i++)
        append(catalog, key_of(counts.entries[i]), counts.entries[i].value);
    return share_out(catalog);
}

/* Keys must ascend, and `least` is what the next must be at least. */
static bool read_chunk(gk_catalog *catalog, gk_bytes chunk, uint64_t *least) {
    gk_cursor cursor = {.rest = chunk};
    unsigned tag = gk_take_tag(&cursor);
    uint64_t count = gk_take_varint(&cursor);
    if (tag != GK_CONNECTIONS_PACKED || count - 1 >= GK_CHUNK_CONNECTIONS) return false;
    gk_packed keys = gk_packed_take(&cursor, count);
    gk_packed edges = gk_packed_take(&cursor, count);
    bool valid = !cursor.failed;
    for (size_t i = 0; valid && i < count; i++) {
        uint64_t key = gk_packed_at(&keys, i);
        valid = key >= *least && append(catalog, key, gk_packed_at(&edges, i));
        *least = key + 1;
    }
    return valid;
}

gk_status gk_connections_read(gk_catalog *catalog, const gk_table *table, gk_error *error) {
    uint64_t least = 0;
    gk_chunk chunk;
    if (catalog->lists_connections) return GK_OK;
    gk_status status = gk_table_seek_block(table, 0, &chunk, error);
    for (; !status; status = gk_chunk_next(&chunk, error))
        if (!read_chunk(catalog, chunk.bytes, &least)) return gk_fail_malformed(error, table);
    if (status != GK_DONE) return status;
    return share_out(catalog) ? GK_OK : gk_fail_memory(error, NULL);
}

bool gk_connections_match(const gk_catalog *catalog, gk_connection_counts counts) {
    size_t next = 0;
    for (uint64_t type = 0; type < catalog->schema.edge_type_count; type++) {
        for (size_t i = 0; i < catalog->edge_types[type].connection_count; i++, next++) {
            const gk_connection *own = &catalog->edge_types[type].connections[i];
            uint64_t key = type << 32 | (uint64_t)(own->from - catalog->spaces) << 16 |
                           (uint64_t)(own->to - catalog->spaces);
            if (next == counts.count || key != key_of(counts.entries[next]) ||
                own->count != counts.entries[next].value)
                return false;
        }
    }
    return next == counts.count;
}

/* The rest of this file makes the public JSON: the stored text, with each edge type's connections
 * put in after its `identity`. These visitors go down to those places, and note their offsets. */

typedef struct {
    gk_catalog *catalog;
    gk_arena names;
    size_t found;
} place_finder;

static bool visit(place_finder *finder, gk_bytes object, gk_json_member_visitor visitor) {
    gk_json_parser parser = {.arena = &finder->names};
    bool visited = gk_json_visit_members(&parser, object, visitor, finder);
    gk_buf_release(&parser.stack);
    return visited;
}

static bool visit_type_member(void *context, gk_bytes name, gk_bytes text) {
    place_finder *finder = context;
    gk_catalog *catalog = finder->catalog;
    if (gk_bytes_equal(name, gk_bytes_of("identity")) &&
        finder->found < catalog->schema.edge_type_count)
        catalog->connection_places[finder->found++] =
            (size_t)(text.data + text.size - (const uint8_t *)catalog->stored_json);
    return true;
}

static bool visit_type(void *context, gk_bytes name, gk_bytes text) {
    (void)name;
    return visit(context, text, visit_type_member);
}

static bool visit_root_member(void *context, gk_bytes name, gk_bytes text) {
    return !gk_bytes_equal(name, gk_bytes_of("edge_types")) || visit(context, text, visit_type);
}

static void write_connection(gk_json_writer *json, const gk_connection *connection) {
    gk_json_begin_object(json);
    gk_json_add_text(json, "from", connection->from->name);
    gk_json_add_text(json, "to", connection->to->name);
    gk_json_add_count(json, "count", connection->count);
    gk_json_end_object(json);
}

/* Returns the size of the JSON, and of what the writer may ask for beyond it. `name_sizes` has room
 * for a number for each key space. */
static size_t measure_json(gk_catalog *catalog, size_t *name_sizes) {
    const gk_schema *schema = &catalog->schema;
    size_t longest = 0;
    for (size_t i = 0; i < schema->key_space_count; i++) {
        gk_json_write_text(&(gk_json_writer){&catalog->json, .ascii = true},
                           schema->key_spaces[i].name);
        name_sizes[i] = catalog->json.size;
        longest = gk_max(longest, name_sizes[i]);
        catalog->json.size = 0;
    }
    size_t size =
        strlen(catalog->stored_json) + schema->edge_type_count * strlen(",'connections':[]");
    const gk_connection *all = GK_ITEMS(gk_connection, &catalog->connections);
    for (size_t i = 0; i < GK_LENGTH(gk_connection, &catalog->connections); i++) {
        size += strlen("{'from':,'to':,'count':0},") +
                name_sizes[all[i].from - schema->key_spaces] +
                name_sizes[all[i].to - schema->key_spaces];
        for (uint64_t count = all[i].count; count >= 10; count /= 10)
            size++;
    }
    return size + 8 * longest + 256;
}

bool gk_connections_reserve_json(gk_catalog *catalog) {
    if (catalog->lists_connections) return true;
    const gk_schema *schema = &catalog->schema;
    place_finder finder = {.catalog = catalog};
    size_t *name_sizes = gk_arena_alloc(&finder.names, schema->key_space_count, sizeof(size_t));
    catalog->connection_places =
        gk_arena_alloc(&catalog->arena, schema->edge_type_count, sizeof(size_t));
    bool reserved = name_sizes && catalog->connection_places &&
                    visit(&finder, gk_bytes_of(catalog->stored_json), visit_root_member) &&
                    gk_buf_room(&catalog->json, measure_json(catalog, name_sizes));
    gk_arena_release(&finder.names);
    return reserved && !catalog->json.failed;
}

void gk_connections_write_json(gk_catalog *catalog) {
    const char *stored = catalog->schema.json = catalog->stored_json;
    size_t copied = 0;
    if (catalog->lists_connections) return;
    for (size_t type = 0; type < catalog->schema.edge_type_count; type++) {
        gk_json_writer json = {&catalog->json, .ascii = true, .needs_comma = true};
        gk_buf_add(json.out, stored + copied, catalog->connection_places[type] - copied);
        copied = catalog->connection_places[type];
        gk_json_add_array(&json, "connections");
        for (size_t i = 0; i < catalog->edge_types[type].connection_count; i++)
            write_connection(&json, &catalog->edge_types[type].connections[i]);
        gk_json_end_array(&json);
    }
    gk_buf_add_text(&catalog->json, stored + copied);
    catalog->schema.json = gk_buf_text(&catalog->json);
}
