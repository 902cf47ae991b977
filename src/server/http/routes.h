/* The table of HTTP routes, and the checks that a request must pass before its handler runs. */
#ifndef GK_SERVER_HTTP_ROUTES_H
#define GK_SERVER_HTTP_ROUTES_H

#include "server/http/request.h"

/* Finds the route, and checks all that can be told from the request's head: host, origin, method,
 * password and length. It may fail the request, or answer it with a file of the explorer. */
void gk_route_check(gk_request *request, const char *path, const char *method);

/* Tells whether the request's body is to be kept, which it is only behind the password. */
bool gk_route_wants_body(const gk_request *request);

/* Runs the route's handler once the body has come. The handler has a lease on the store, and fills
 * in the response or fails the request. */
void gk_route_dispatch(gk_request *request);

#endif
