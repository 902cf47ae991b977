#include "server/http/vertex_api.h"

#include <inttypes.h>

#include "base/text.h"
#include "output/json/query_value.h"
#include "server/common/client_error.h"
#include "store/scan/reader.h"
#include "store/scan/walk.h"
#include "value/parse.h"

enum { DEFAULT_PAGE = 100, MAX_PAGE = 10000 };

typedef struct {
    gk_request *request;
    const char *label;
    const char *key[GK_MAX_KEY_PARTS];
    size_t key_count;
    const char *type;
    const char *digest;
    bool skips[2]; /* by gk_direction */
    uint64_t id;
    uint64_t offset;
    uint64_t limit;
    gk_eval eval;
    gk_graph graph;
} lookup;

static bool take_number(const char *text, uint64_t most, uint64_t *number) {
    gk_value value;
    gk_error error;
    bool taken =
        !gk_parse_standalone(GK_INT, gk_bytes_of(text), (gk_parse_options){0}, &value, &error) &&
        value.as.integer >= 0;
    return taken && (*number = (uint64_t)value.as.integer) <= most;
}

static bool take_known(lookup *l, const char *name, const char *value) {
    if (strcmp(name, "label") == 0) return (l->label = value);
    if (strcmp(name, "type") == 0) return (l->type = value);
    if (strcmp(name, "digest") == 0) return (l->digest = value);
    if (strcmp(name, "key") == 0)
        return l->key_count < GK_MAX_KEY_PARTS && (l->key[l->key_count++] = value);
    if (strcmp(name, "id") == 0) return take_number(value, INT64_MAX, &l->id);
    if (strcmp(name, "offset") == 0) return take_number(value, INT64_MAX, &l->offset);
    if (strcmp(name, "limit") == 0) return take_number(value, MAX_PAGE, &l->limit);
    l->skips[GK_OUT] = strcmp(value, "in") == 0;
    l->skips[GK_IN] = strcmp(value, "out") == 0;
    return strcmp(name, "direction") == 0 && l->skips[GK_OUT] != l->skips[GK_IN];
}

static enum MHD_Result take_argument(void *context, enum MHD_ValueKind kind, const char *name,
                                     size_t name_size, const char *value, size_t size) {
    lookup *l = context;
    (void)kind, (void)name_size;
    if (value && strlen(value) == size && take_known(l, name, value)) return MHD_YES;
    gk_request_refuse(l->request, MHD_HTTP_BAD_REQUEST,
                      "the argument %s is unknown or wrong; there are label, key, id, type, "
                      "direction (in or out), offset, limit (up to 10000) and digest",
                      gk_quote_name(name).text);
    return MHD_NO;
}

static gk_status find(lookup *l) {
    gk_request *request = l->request;
    const gk_schema *schema = l->graph.schema;
    if (l->label)
        return gk_reader_find_text(request->lease.reader, l->label, l->key, l->key_count, &l->id,
                                   &request->error);
    return l->id < schema->vertices
               ? GK_OK
               : gk_fail(&request->error, GK_NOT_FOUND, "there is no vertex %" PRIu64, l->id);
}

static gk_status add_element(lookup *l, const char *key, gk_value element) {
    gk_json_writer *json = &l->request->json;
    gk_json_write_key(json, key);
    gk_arena_reset(&l->eval.arena);
    bool written = gk_json_write_query_value(json, GK_SHAPE_QUERY_API, &l->graph, &element);
    return written ? GK_OK : l->request->error.status;
}

/* Adds the edges of one direction. Those that it skips are taken off the offset, and those that it
 * lists count towards the limit. */
static gk_status add_edges(lookup *l, gk_direction direction, uint64_t *listed, uint64_t *total) {
    gk_error *error = &l->request->error;
    gk_walk walk = {.store = l->request->lease.reader->store};
    uint64_t offset = l->offset;
    uint64_t rest = 0;
    gk_edge edge;
    gk_status status = gk_walk_start(&walk, l->id, direction, l->type, error);
    if (!status) status = gk_walk_skip(&walk, &l->offset, error);
    for (; !status && *listed < l->limit && !(status = gk_walk_next(&walk, &edge, error));
         ++*listed, ++*total) {
        gk_id other = direction == GK_OUT ? edge.to : edge.from;
        gk_json_begin_object(&l->request->json);
        status = add_element(l, "edge", (gk_value){GK_EDGE, .as.edge = edge});
        if (!status) status = add_element(l, "vertex", (gk_value){GK_VERTEX, .as.vertex = other});
        gk_json_end_object(&l->request->json);
    }
    if (status <= GK_DONE) status = gk_walk_count(&walk, &rest, error);
    *total += offset - l->offset + rest;
    return status;
}

static gk_status add_page(lookup *l) {
    gk_json_writer *json = &l->request->json;
    uint64_t offset = l->offset;
    uint64_t listed = 0;
    uint64_t total = 0;
    gk_status status = GK_OK;
    gk_json_add_array(json, "neighbours");
    for (gk_direction direction = GK_OUT; !status && direction <= GK_IN; direction++)
        if (!l->skips[direction]) status = add_edges(l, direction, &listed, &total);
    gk_json_end_array(json);
    gk_json_add_count(json, "total", total);
    if (listed && offset + listed < total)
        gk_json_add_count(json, "next", offset + listed);
    else
        gk_json_add_text(json, "next", NULL);
    return status;
}

static gk_status add_response(lookup *l, bool with_edges) {
    gk_json_writer *json = &l->request->json;
    gk_status status = find(l);
    gk_json_begin_object(json);
    if (!status) status = add_element(l, "vertex", (gk_value){GK_VERTEX, .as.vertex = l->id});
    if (!status && with_edges) status = add_page(l);
    gk_json_add_text(json, "digest", l->graph.schema->digest);
    gk_json_end_object(json);
    gk_json_end_line(json);
    return status == GK_NO_MEMORY ? gk_server_fail_memory(&l->request->budget, &l->request->error)
                                  : status;
}

static void respond(gk_request *request, bool with_edges) {
    lookup l = {request, .id = UINT64_MAX, .limit = DEFAULT_PAGE};
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, take_argument, &l);
    if (request->status) return;
    gk_eval_init(&l.eval, &request->budget);
    l.eval.error = &request->error;
    gk_graph_init(&l.graph, &l.eval, request->lease.reader, GK_MIB);
    if (l.label ? !l.key_count || l.id != UINT64_MAX : l.id == UINT64_MAX)
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST,
                          "name a vertex, as in ?label=Person&key=42 or ?id=7");
    else if (l.digest && strcmp(l.digest, l.graph.schema->digest) != 0)
        gk_request_refuse(request, MHD_HTTP_CONFLICT,
                          "another store is served now, with other ids; start again from a key");
    else if (add_response(&l, with_edges))
        gk_request_fail(request, 0,
                        request->error.status == GK_INVALID ? GK_NEO4J_INVALID_REQUEST : NULL);
    gk_graph_release(&l.graph);
    gk_eval_release(&l.eval);
}

void gk_http_vertex(gk_request *request) {
    respond(request, false);
}

void gk_http_neighbours(gk_request *request) {
    respond(request, true);
}
