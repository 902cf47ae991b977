#include "server/http/request.h"

#include <strings.h>

#include "server/common/client_error.h"

static unsigned status_of(const gk_error *error) {
    switch (error->status) {
    case GK_NOT_FOUND: return MHD_HTTP_NOT_FOUND;
    case GK_BUSY:
    case GK_CANCELLED: return MHD_HTTP_SERVICE_UNAVAILABLE;
    case GK_DAMAGED:
    case GK_SYSTEM: return MHD_HTTP_INTERNAL_SERVER_ERROR;
    default: return MHD_HTTP_BAD_REQUEST;
    }
}

/* This response is not charged to the budget, since it may have to say that the budget is used
 * up. */
void gk_request_fail(gk_request *request, unsigned status, const char *code) {
    gk_buf *out = &request->response;
    gk_json_writer *json = &request->json;
    request->status = status ? status : status_of(&request->error);
    request->type = "application/json";
    request->guarded = 0;
    gk_buf_release(out);
    out->budget = NULL;
    *json = (gk_json_writer){.out = out};
    gk_json_begin_object(json);
    gk_json_add_array(json, "errors");
    gk_json_begin_object(json);
    gk_json_add_text(json, "code", code ? code : gk_neo4j_code(&request->error));
    gk_json_add_text(json, "message", gk_client_message_of(request->server, &request->error).text);
    gk_json_end_object(json);
    gk_json_end_array(json);
    gk_json_end_object(json);
    gk_json_end_line(json);
}

void gk_request_refuse(gk_request *request, unsigned status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(&request->error, GK_INVALID, format, arguments);
    va_end(arguments);
    gk_request_fail(request, status, GK_NEO4J_INVALID_REQUEST);
}

void gk_request_deny(gk_request *request, gk_refusal refusal) {
    static const unsigned statuses[GK_REFUSALS] = {MHD_HTTP_UNAUTHORIZED, MHD_HTTP_FORBIDDEN,
                                                   MHD_HTTP_CONTENT_TOO_LARGE,
                                                   MHD_HTTP_SERVICE_UNAVAILABLE};
    static const char *const codes[GK_REFUSALS] = {GK_NEO4J_UNAUTHORIZED, GK_NEO4J_FORBIDDEN,
                                                   GK_NEO4J_INVALID_REQUEST, NULL};
    gk_server_refuse(request->server, refusal, &request->error);
    gk_request_fail(request, statuses[refusal], codes[refusal]);
}

void gk_request_fail_memory(gk_request *request) {
    gk_server_fail_memory(&request->budget, &request->error);
    gk_request_fail(request, 0, NULL);
}

const char *gk_request_header(const gk_request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *gk_request_media_type(const gk_request *request, const char *header,
                                  const char *const *known) {
    for (const char *at = gk_request_header(request, header); at; at = strchr(at, ',')) {
        at += strspn(at, ", \t");
        size_t size = strcspn(at, ",; \t");
        for (const char *const *type = known; *type; type++)
            if (strlen(*type) == size && strncasecmp(at, *type, size) == 0) return *type;
    }
    return NULL;
}
