/* A query on behalf of a client: under the server's limits, and counted in its metrics. */
#ifndef GK_SERVER_COMMON_CLIENT_QUERY_H
#define GK_SERVER_COMMON_CLIENT_QUERY_H

#include "server/common/context.h"

/* Zero it and set the protocol to start. */
typedef struct {
    gk_query *query;
    gk_protocol protocol;
    double begun;
} gk_job;

/* `parameters` is a map, or NULL, and is copied; the text must outlive the job. The limits are the
 * server's, unless the options give less time. */
gk_status gk_job_start(gk_server *server, gk_job *job, gk_reader *reader, gk_bytes text,
                       const gk_value *parameters, gk_query_options options, gk_error *error);

/* Closes the query, if there is one, and counts it. */
void gk_job_end(gk_server *server, gk_job *job, gk_status status);

#endif
