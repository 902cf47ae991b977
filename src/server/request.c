#include "server/request.h"

#include <stdlib.h>

#include "value/print.h"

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

/* It lies outside the budget, whose end may be what it has to tell. */
void gk_request_fail(gk_request *request, unsigned status, const char *code) {
    gk_buf *out = &request->answer;
    request->status = status ? status : status_of(&request->error);
    request->type = "application/json";
    gk_buf_release(out);
    out->budget = NULL;
    gk_buf_format(out, "{\"errors\":[{\"code\":\"%s\",\"message\":",
                  code ? code : gk_neo4j_code(&request->error));
    gk_print_json_string(out, gk_bytes_of(request->error.message));
    gk_buf_add_text(out, "}]}\n");
}

void gk_request_refuse(gk_request *request, unsigned status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(&request->error, GK_INVALID, format, arguments);
    va_end(arguments);
    gk_request_fail(request, status, GK_CODE_INVALID);
}

const char *gk_request_header(const gk_request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

/* One that waits for 100 Continue has not been sent yet. */
bool gk_request_has_short_body(const gk_request *request) {
    const char *length = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return !gk_request_header(request, MHD_HTTP_HEADER_EXPECT) &&
           (!length || strtoull(length, NULL, 10) / 4 <= request->server->options.message_size);
}
