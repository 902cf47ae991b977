/* Answers GET /vertex and /neighbours with a vertex by its key or id, and its edges in pages. */
#ifndef GK_SERVER_HTTP_VERTEX_API_H
#define GK_SERVER_HTTP_VERTEX_API_H

#include "server/http/request.h"

void gk_http_vertex(gk_request *request);
void gk_http_neighbours(gk_request *request);

#endif
