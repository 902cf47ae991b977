/* Serves one Bolt connection from its handshake to its end: it authenticates the client, and checks
 * each request against the session's state before it passes the request to its handler.
 *
 *   socket --channel.h--> bytes --wire.h--> messages --packstream.h--> requests --transaction.h
 *
 * A browser's bytes also pass through websocket.h. Replies go back the same way. A connection holds
 * its waiting messages, up to about twice the limit on one message, and its open queries. Of a
 * result it holds one row and the outbox. */
#ifndef GK_SERVER_BOLT_CONNECTION_H
#define GK_SERVER_BOLT_CONNECTION_H

#include "server/common/instance.h"

/* Serves a client until the connection ends, and closes its socket, which must not block. A client
 * that is `over_limit` is only told that there are too many connections. */
void gk_bolt_serve(gk_server *server, int fd, bool over_limit);

#endif
