/* The HTTP side of a server, on libmicrohttpd. */
#ifndef GK_SERVER_HTTP_DAEMON_H
#define GK_SERVER_HTTP_DAEMON_H

#include "server/common/context.h"

gk_status gk_http_start(gk_server *server, gk_error *error);

/* These two do nothing if it was not started. The server must have halted before the second. */
void gk_http_stop_accepting(gk_server *server);
void gk_http_stop(gk_server *server);

#endif
