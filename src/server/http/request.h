/* One HTTP request with its response, and the ways to fail it. A response is built whole before it
 * is sent, so that its status can tell of any failure, and a slow client holds no store. */
#ifndef GK_SERVER_HTTP_REQUEST_H
#define GK_SERVER_HTTP_REQUEST_H

#include <microhttpd.h>

#include "server/common/instance.h"
#include "value/json_writer.h"

typedef struct {
    gk_server *server;
    struct MHD_Connection *connection;
    const struct gk_http_route *route; /* NULL for a file of the explorer */
    const char *method;                /* the one that its path needs */
    gk_budget budget;
    gk_buf body;
    size_t received; /* bytes of the body, kept or not */
    gk_lease lease;
    unsigned status; /* of the response; 0 until that is known */
    const char *type;
    uint64_t guarded; /* values of a CSV response that got a ' in front */
    gk_buf response;
    gk_json_writer json; /* writes to the response */
    gk_error error;
} gk_request;

/* Responds with the request's error. If `status` is 0 or `code` is NULL, the error decides it. */
void gk_request_fail(gk_request *request, unsigned status, const char *code);

/* Responds with a new error, for a request that is malformed. */
void gk_request_refuse(gk_request *request, unsigned status, const char *format, ...)
    GK_PRINTF(3, 4);

/* These respond with one of the refusals that the metrics count, and with a lack of memory. */
void gk_request_deny(gk_request *request, gk_refusal refusal);
void gk_request_fail_memory(gk_request *request);

/* Returns a header's value, or NULL if the request has none of that name. */
const char *gk_request_header(const gk_request *request, const char *name);

/* Returns the first media type in a header that is among `known`, which ends with NULL, or else
 * NULL. Weights and other parameters are ignored. */
const char *gk_request_media_type(const gk_request *request, const char *header,
                                  const char *const *known);

#endif
