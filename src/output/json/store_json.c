/* Writes what info --json and get --json print: a store's schema, and a vertex with its edges. */
#include "base/text.h"
#include "output/json/element.h"
#include "output/json/object_stream.h"
#include "store/scan/reader.h"
#include "store/store.h"

/* Copies the members between the braces of a valid object, so that they are one line and safe on a
 * terminal. JSON has characters below the space only between tokens, and from DEL on only in
 * strings. */
static gk_status add_members(gk_json_stream *stream, const char *object, gk_error *error) {
    gk_buf *out = gk_json_begin_raw(&stream->json);
    gk_status status = GK_OK;
    gk_bytes rest = gk_bytes_between((const uint8_t *)strchr(object, '{') + 1,
                                     (const uint8_t *)strrchr(object, '}'));
    while (!status && rest.size) {
        const uint8_t *start = rest.data;
        int32_t code = gk_text_take_character(&rest);
        if (code >= 0x7F && code <= 0x9F)
            gk_buf_format(out, "\\u%04X", (unsigned)code);
        else if (code >= ' ')
            gk_buf_add_bytes(out, gk_bytes_between(start, rest.data));
        if (code == '}') status = gk_text_sink_flush_if_full(&stream->sink, error);
    }
    return status;
}

gk_status gk_store_write_json(const gk_store *store, const gk_json_output *output,
                              gk_error *error) {
    gk_json_stream stream;
    gk_status status = gk_json_stream_open(&stream, output, error);
    if (status) return status;
    gk_json_add_count(&stream.json, "size", gk_store_size(store));
    status = add_members(&stream, gk_store_schema(store)->json, error);
    return gk_json_stream_close(&stream, status, error);
}

typedef struct {
    gk_json_stream stream;
    gk_reader *reader;
    gk_walk *walk;
    gk_id vertex;
    uint64_t limit; /* of edges in each direction */
    gk_error *error;
} vertex_writer;

/* Writes the other end before it reads the properties, since reading them invalidates that. */
static gk_status write_edge(vertex_writer *w, const gk_edge *edge, bool out) {
    gk_json_writer *json = &w->stream.json;
    gk_vertex other;
    gk_status status = gk_reader_key(w->reader, out ? edge->to : edge->from, &other, w->error);
    if (status) return status;
    gk_json_begin_object(json);
    gk_json_add_edge_head(json, GK_SHAPE_NATIVE, edge);
    gk_json_add_object(json, out ? "to" : "from");
    gk_json_add_vertex_identity(json, &other);
    gk_json_end_object(json);
    const gk_property *properties;
    size_t count;
    status = gk_reader_edge_properties(w->reader, edge->id, &properties, &count, w->error);
    if (status) return status;
    gk_json_add_properties(json, properties, count);
    gk_json_end_object(json);
    return gk_text_sink_flush_if_full(&w->stream.sink, w->error);
}

static gk_status add_edges(vertex_writer *w, gk_direction direction) {
    gk_json_writer *json = &w->stream.json;
    bool out = direction == GK_OUT;
    uint64_t degree;
    gk_status status = gk_walk_start(w->walk, w->vertex, direction, NULL, w->error);
    if (!status) status = gk_walk_count(w->walk, &degree, w->error);
    if (!status) status = gk_walk_start(w->walk, w->vertex, direction, NULL, w->error);
    if (status) return status;
    gk_json_add_count(json, out ? "out_degree" : "in_degree", degree);
    gk_json_add_array(json, out ? "out" : "in");
    for (uint64_t i = 0; !status && i < degree && i < w->limit; i++) {
        gk_edge edge;
        status = gk_walk_next(w->walk, &edge, w->error);
        if (!status) status = write_edge(w, &edge, out);
    }
    if (!status) gk_json_end_array(json);
    return status;
}

gk_status gk_vertex_write_json(gk_reader *reader, gk_id vertex, uint64_t limit,
                               const gk_json_output *output, gk_error *error) {
    vertex_writer w = {.reader = reader, .vertex = vertex, .limit = limit, .error = error};
    gk_vertex found;
    gk_status status = gk_reader_vertex(reader, vertex, &found, error);
    if (!status) status = gk_json_stream_open(&w.stream, output, error);
    if (status) return status;
    gk_json_add_vertex(&w.stream.json, &found);
    status = gk_walk_open(reader->store, &w.walk, error);
    if (!status) status = add_edges(&w, GK_OUT);
    if (!status) status = add_edges(&w, GK_IN);
    gk_walk_close(w.walk);
    return gk_json_stream_close(&w.stream, status, error);
}
