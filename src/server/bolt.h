/* The Bolt side of a server. */
#ifndef GK_SERVER_BOLT_H
#define GK_SERVER_BOLT_H

#include "server/state.h"

/* Starts the thread that accepts, which ends when the server drains. */
gk_status gk_bolt_start(gk_server *server, gk_error *error);

/* Talks to one client to the end, and closes its socket, which does not block. */
void gk_bolt_converse(gk_server *server, int fd, bool one_too_many);

#endif
