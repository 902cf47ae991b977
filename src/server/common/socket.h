/* Sockets that listen. */
#ifndef GK_SERVER_COMMON_SOCKET_H
#define GK_SERVER_COMMON_SOCKET_H

#include "graphkiln/server.h"

/* The socket does not block, and is the caller's to close even after a failure. Plain text is
 * refused beyond loopback, unless the options allow it. */
gk_status gk_listen(const gk_server_options *options, gk_protocol protocol, int *fd,
                    gk_error *error);

/* GK_NO_PORT if `fd` is -1. */
int gk_listening_port(int fd);

#endif
