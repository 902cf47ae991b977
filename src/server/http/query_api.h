/* Answers POST /db/NAME/query/v2, which is Neo4j's Query API. */
#ifndef GK_SERVER_HTTP_QUERY_API_H
#define GK_SERVER_HTTP_QUERY_API_H

#include "server/http/request.h"

void gk_http_query(gk_request *request);

#endif
