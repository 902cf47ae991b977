/* One HTTP request, and the functions that answer. An answer is made whole before it is sent, so
 * that its status can tell of any failure, and a slow client holds no store. */
#ifndef GK_SERVER_HTTP_REQUEST_H
#define GK_SERVER_HTTP_REQUEST_H

#include <microhttpd.h>

#include "server/common/context.h"
#include "value/json_writer.h"

typedef struct {
    gk_server *server;
    struct MHD_Connection *connection;
    const struct gk_http_route *route; /* NULL for a file of the explorer */
    const char *method;                /* that its path needs */
    gk_budget budget;
    gk_buf body;
    size_t received; /* of that, kept or not */
    gk_loan loan;
    unsigned status; /* of the answer; 0 until that is known */
    const char *type;
    gk_buf answer;
    gk_json_writer json; /* writes to the answer */
    gk_error error;
} gk_request;

/* Answers with the error, under its own status and code where these are 0 and NULL. */
void gk_request_fail(gk_request *request, unsigned status, const char *code);

/* The same with a new error, of a request that is wrong in itself. */
void gk_request_refuse(gk_request *request, unsigned status, const char *format, ...)
    GK_PRINTF(3, 4);

/* The same with one of the refusals that the metrics count, and with a lack of memory. */
void gk_request_turn_away(gk_request *request, gk_refusal refusal);
void gk_request_fail_memory(gk_request *request);

/* NULL if it has none of that name. */
const char *gk_request_header(const gk_request *request, const char *name);

/* Its way, in http_routes.c. The check covers all that can be told from the head, and may fail it.
 * If it does not, the answer is made once the body has come. */
void gk_request_check(gk_request *request, const char *path, const char *method);
bool gk_request_wants_body(const gk_request *request);
void gk_request_answer(gk_request *request);

/* These have a loan, and fill in the answer or fail it. */
void gk_http_query(gk_request *request);
void gk_http_vertex(gk_request *request);
void gk_http_neighbours(gk_request *request);

/* A file of the explorer. Its data is NULL if there is none at that path. */
gk_bytes gk_explorer_file(const char *path, const char **type);

#endif
