/* Answers the HTTP request with which a browser opens a WebSocket on the Bolt port (RFC 6455). */
#ifndef GK_SERVER_BOLT_UPGRADE_H
#define GK_SERVER_BOLT_UPGRADE_H

#include "server/common/instance.h"

enum { GK_MAX_HTTP_HEAD = 32 * 1024 };

/* Adds the response to a request's head, and returns whether frames follow it. The head is changed.
 * Host and Origin must pass the same checks as on the HTTP port. */
bool gk_websocket_upgrade(gk_server *server, char *head, gk_buf *response);

#endif
