/* The Bolt side of a server.
 *
 *   socket --channel.h--> bytes --wire.h--> messages --packstream.h--> requests --conversation.h
 *
 * Replies go back the same way. A connection holds the messages that wait, up to about twice the
 * limit on one, and its open queries. Of a result it holds one row and the outbox. */
#ifndef GK_SERVER_BOLT_CONNECTION_H
#define GK_SERVER_BOLT_CONNECTION_H

#include "server/common/context.h"

/* Starts the thread that accepts, which ends when the server drains. */
gk_status gk_bolt_start(gk_server *server, gk_error *error);

/* Talks to one client to the end, and closes its socket, which does not block. */
void gk_bolt_serve(gk_server *server, int fd, bool one_too_many);

#endif
