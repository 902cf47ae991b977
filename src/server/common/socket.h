/* Opens the listening sockets, and asks the system about sockets. */
#ifndef GK_SERVER_COMMON_SOCKET_H
#define GK_SERVER_COMMON_SOCKET_H

#include "graphkiln/server.h"

/* Listens on a protocol's port. The socket does not block, and is the caller's to close even after
 * a failure. Plain text is refused beyond loopback, unless the options allow it. */
gk_status gk_listen(const gk_server_options *options, gk_protocol protocol, int *fd,
                    gk_error *error);

/* Returns a socket's own port, or GK_NO_PORT if `fd` is -1. */
int gk_listening_port(int fd);

/* Tells whether the other side of a connection has closed it. */
bool gk_socket_is_abandoned(int fd);

#endif
