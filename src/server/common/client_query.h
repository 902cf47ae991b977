/* Runs a client's query under the server's limits, and counts it in the metrics. */
#ifndef GK_SERVER_COMMON_CLIENT_QUERY_H
#define GK_SERVER_COMMON_CLIENT_QUERY_H

#include "server/common/instance.h"

/* Zero it and set the protocol to start. */
typedef struct {
    gk_query *query;
    gk_protocol protocol;
    double started_at;
} gk_client_query;

/* Opens the query. `parameters` is a map or NULL, and is copied; the text must outlive the query.
 * The limits are the server's, unless the options give less time. */
gk_status gk_client_query_start(gk_server *server, gk_client_query *running, gk_reader *reader,
                                gk_bytes text, const gk_value *parameters, gk_query_options options,
                                gk_error *error);

/* Closes the query, if there is one, and counts it. */
void gk_client_query_end(gk_server *server, gk_client_query *running, gk_status status);

#endif
