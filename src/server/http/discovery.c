#include "server/http/discovery.h"

#include <stdio.h>

#include "base/text.h"
#include "query/procedures/registry.h"
#include "server/common/socket.h"

bool gk_http_wants_discovery(const gk_request *request) {
    static const char *const types[] = {"application/json", "text/html", NULL};
    return gk_request_media_type(request, MHD_HTTP_HEADER_ACCEPT, types) == types[0];
}

static void add_bolt_addresses(gk_request *request, const char *host, int port) {
    static const char *const schemes[][2] = {{"bolt_routing", "neo4j"}, {"bolt_direct", "bolt"}};
    int name_size = (int)(*host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":"));
    char address[400];
    for (size_t i = 0; i < GK_COUNT(schemes); i++) {
        snprintf(address, sizeof address, "%s%s://%.*s:%d", schemes[i][1],
                 request->server->auth.credentials ? "+s" : "", name_size, host, port);
        gk_json_add_text(&request->json, schemes[i][0], address);
    }
}

/* The addresses take their host from the request's Host header. */
void gk_http_discovery(gk_request *request) {
    const gk_server *server = request->server;
    const char *host = gk_request_header(request, MHD_HTTP_HEADER_HOST);
    int bolt_port = gk_listening_port(server->sockets[GK_BOLT]);
    gk_json_writer *json = &request->json;
    char own[32];
    char address[400];
    snprintf(own, sizeof own, "localhost:%d", gk_listening_port(server->sockets[GK_HTTP]));
    if (!host || strlen(host) > 300 || !gk_text_is_valid(gk_bytes_of(host))) host = own;
    snprintf(address, sizeof address, "http%s://%s/db/{databaseName}/query/v2",
             server->auth.credentials ? "s" : "", host);
    gk_json_begin_object(json);
    if (bolt_port != GK_NO_PORT) add_bolt_addresses(request, host, bolt_port);
    gk_json_add_text(json, "query", address);
    gk_json_add_text(json, "neo4j_version", GK_NEO4J_VERSION);
    gk_json_add_text(json, "neo4j_edition", "community");
    gk_json_end_object(json);
    gk_json_end_line(json);
}
