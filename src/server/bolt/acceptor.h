/* Accepts Bolt connections, and gives each a thread. */
#ifndef GK_SERVER_BOLT_ACCEPTOR_H
#define GK_SERVER_BOLT_ACCEPTOR_H

#include "server/common/instance.h"

/* Starts the accepting thread, which ends when the server drains. */
gk_status gk_bolt_start(gk_server *server, gk_error *error);

/* Waits for that thread, if it was started. The server must be draining. */
void gk_bolt_stop_accepting(gk_server *server);

#endif
