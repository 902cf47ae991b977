/* Sockets that listen. */
#ifndef GK_SERVER_LISTEN_H
#define GK_SERVER_LISTEN_H

#include "graphkiln/server.h"

/* It does not block. Plain text is refused beyond loopback, unless the options allow it. */
gk_status gk_listen(const gk_server_options *options, gk_protocol protocol, int *fd,
                    gk_error *error);

int gk_listening_port(int fd);

#endif
