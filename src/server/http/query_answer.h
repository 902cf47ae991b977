/* Writes the Query API's answer: the rows and the summary, in plain or in typed JSON. */
#ifndef GK_SERVER_HTTP_QUERY_ANSWER_H
#define GK_SERVER_HTTP_QUERY_ANSWER_H

#include "server/common/client_query.h"
#include "server/http/request.h"

typedef struct {
    bool is_typed;
    bool has_counters;
    uint64_t max_rows;
} gk_answer_options;

/* Runs the query into the request's response. A failure is left in the request's error. */
gk_status gk_write_query_answer(gk_request *request, const gk_client_query *running,
                                gk_answer_options options);

#endif
