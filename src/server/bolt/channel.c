#include "server/bolt/channel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"

static bool wait_for(const gk_channel *channel, short event, double deadline, int wake) {
    struct pollfd fds[] = {{channel->fd, event, 0}, {wake, POLLIN, 0}};
    for (double left; (left = deadline - gk_system_clock()) > 0;)
        if (poll(fds, GK_COUNT(fds), (int)fmin(ceil(left * 1000), 1e9)) > 0) return !fds[1].revents;
    return false;
}

void gk_channel_open(gk_channel *channel, int fd, const gk_auth *auth, double deadline, int wake) {
    *channel = (gk_channel){.fd = fd};
    if (!auth->credentials) return;
    int result = gnutls_init(&channel->tls, GNUTLS_SERVER | GNUTLS_NONBLOCK | GNUTLS_NO_SIGNAL);
    if (!result) result = gnutls_priority_set_direct(channel->tls, GK_TLS_VERSIONS, NULL);
    if (!result)
        result = gnutls_credentials_set(channel->tls, GNUTLS_CRD_CERTIFICATE, auth->credentials);
    if (!result) gnutls_transport_set_int(channel->tls, fd);
    for (bool going = !result; going;) {
        result = gnutls_handshake(channel->tls);
        going = result && !gnutls_error_is_fatal(result) &&
                wait_for(channel, gnutls_record_get_direction(channel->tls) ? POLLOUT : POLLIN,
                         deadline, wake);
    }
    channel->ended = result != 0;
}

/* Closing with bytes unread would reset the connection, and the last reply could be lost. */
void gk_channel_close(gk_channel *channel) {
    char unread[4096];
    double deadline = gk_system_clock() + 0.25;
    if (channel->tls && !channel->ended) gnutls_bye(channel->tls, GNUTLS_SHUT_WR);
    if (channel->tls) gnutls_deinit(channel->tls);
    shutdown(channel->fd, SHUT_WR);
    while (wait_for(channel, POLLIN, deadline, -1) && read(channel->fd, unread, sizeof unread) > 0)
        continue;
    close(channel->fd);
}

static size_t outcome(gk_channel *channel, ssize_t result) {
    bool later = channel->tls ? result == GNUTLS_E_AGAIN || result == GNUTLS_E_INTERRUPTED
                              : result < 0 && (errno == EAGAIN || errno == EINTR);
    channel->ended = result <= 0 && !later;
    return result > 0 ? (size_t)result : 0;
}

size_t gk_channel_read(gk_channel *channel, void *data, size_t size) {
    if (channel->ended) return 0;
    return outcome(channel, channel->tls ? gnutls_record_recv(channel->tls, data, size)
                                         : recv(channel->fd, data, size, 0));
}

bool gk_channel_await(gk_channel *channel, double deadline, int wake) {
    return !channel->ended && ((channel->tls && gnutls_record_check_pending(channel->tls)) ||
                               wait_for(channel, POLLIN, deadline, wake));
}

void gk_channel_write(gk_channel *channel, gk_bytes bytes, double write_timeout, int wake) {
    while (bytes.size && !channel->ended) {
        size_t sent = outcome(
            channel, channel->tls ? gnutls_record_send(channel->tls, bytes.data, bytes.size)
                                  : send(channel->fd, bytes.data, bytes.size, MSG_NOSIGNAL));
        bytes = gk_bytes_after(bytes, sent);
        if (!sent && !channel->ended)
            channel->ended = !wait_for(channel, POLLOUT, gk_system_clock() + write_timeout, wake);
    }
}
