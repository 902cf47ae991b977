/* Reads and writes the bytes of one connection, with or without TLS. The socket does not block. A
 * wait ends at a deadline on gk_system_clock, or when the descriptor `wake` becomes readable. */
#ifndef GK_SERVER_BOLT_CHANNEL_H
#define GK_SERVER_BOLT_CHANNEL_H

#include "server/common/auth.h"

typedef struct {
    int fd;
    gnutls_session_t tls;
    bool ended;
} gk_channel;

/* Takes over the socket, and makes the TLS handshake if the server has a certificate. */
void gk_channel_open(gk_channel *channel, int fd, const gk_auth *auth, double deadline, int wake);
void gk_channel_close(gk_channel *channel);

/* Reads what has arrived, and returns its size: 0 if there is nothing yet or the channel has
 * ended. */
size_t gk_channel_read(gk_channel *channel, void *data, size_t size);

/* Waits, and returns true if there may be something to read. */
bool gk_channel_await(gk_channel *channel, double deadline, int wake);

/* Writes all the bytes, or ends the channel if the client takes none for `write_timeout`
 * seconds. */
void gk_channel_write(gk_channel *channel, gk_bytes bytes, double write_timeout, int wake);

#endif
