/* Bytes to and from one client, under TLS or not. Its socket does not block, and a wait ends at a
 * deadline, by gk_system_clock, or when the descriptor `wake` can be read. */
#ifndef GK_SERVER_BOLT_CHANNEL_H
#define GK_SERVER_BOLT_CHANNEL_H

#include "server/common/auth.h"

typedef struct {
    int fd;
    gnutls_session_t tls;
    bool ended;
} gk_channel;

/* Takes over the socket, and shakes hands if the guard has a certificate. */
void gk_channel_open(gk_channel *channel, int fd, const gk_guard *guard, double deadline, int wake);
void gk_channel_close(gk_channel *channel);

/* What has come; 0 if that is nothing yet, or it has ended. */
size_t gk_channel_read(gk_channel *channel, void *data, size_t size);

/* False unless there may be something to read. */
bool gk_channel_await(gk_channel *channel, double deadline, int wake);

/* It ends the channel if the client takes nothing for `patience` seconds. */
void gk_channel_write(gk_channel *channel, gk_bytes bytes, double patience, int wake);

/* Whether the other side of a socket has closed it. */
bool gk_socket_is_abandoned(int fd);

#endif
