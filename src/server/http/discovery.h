/* Answers GET / for a client that asks for JSON, with the server's addresses as Neo4j lists them.
 */
#ifndef GK_SERVER_HTTP_DISCOVERY_H
#define GK_SERVER_HTTP_DISCOVERY_H

#include "server/http/request.h"

/* Tells whether a request prefers JSON to the explorer's page. */
bool gk_http_wants_discovery(const gk_request *request);
void gk_http_discovery(gk_request *request);

#endif
