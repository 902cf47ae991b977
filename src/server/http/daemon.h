/* Runs libmicrohttpd: it takes in a request's head and body, passes them to routes.h, and sends the
 * response.
 *
 * A client has one deadline for the head, counted from when it connects or gets its last response,
 * and another for the body. A request holds its body and its whole response, within
 * gk_server_budget. */
#ifndef GK_SERVER_HTTP_DAEMON_H
#define GK_SERVER_HTTP_DAEMON_H

#include "server/common/instance.h"

gk_status gk_http_start(gk_server *server, gk_error *error);

/* These two do nothing if the daemon was not started. The server must have halted before
 * gk_http_stop. */
void gk_http_stop_accepting(gk_server *server);
void gk_http_stop(gk_server *server);

#endif
