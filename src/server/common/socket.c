#include "server/common/socket.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/error.h"

static bool is_loopback(const struct addrinfo *address) {
    if (address->ai_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((struct sockaddr_in6 *)address->ai_addr)->sin6_addr);
    return ntohl(((struct sockaddr_in *)address->ai_addr)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

/* Opens a listening socket, whose connections inherit its options. The keep-alive probes find a
 * client that has vanished within two minutes. */
static bool open_socket(const struct addrinfo *address, int *fd) {
    static const int options[][3] = {
        {SOL_SOCKET, SO_REUSEADDR, 1},    {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_NODELAY, 1},    {IPPROTO_TCP, TCP_KEEPIDLE, 60},
        {IPPROTO_TCP, TCP_KEEPINTVL, 15}, {IPPROTO_TCP, TCP_KEEPCNT, 4}};
    *fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    for (size_t i = 0; *fd >= 0 && i < GK_COUNT(options); i++)
        setsockopt(*fd, options[i][0], options[i][1], &options[i][2], sizeof(int));
    return *fd >= 0 && bind(*fd, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(*fd, SOMAXCONN) == 0;
}

gk_status gk_listen(const gk_server_options *options, gk_protocol protocol, int *fd,
                    gk_error *error) {
    struct addrinfo *address;
    char port[16];
    snprintf(port, sizeof port, "%d", options->ports[protocol]);
    int result = getaddrinfo(options->address, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                             &address);
    if (result)
        return gk_fail(error, GK_INVALID, "cannot listen on %s: %s; give an address without a port",
                       options->address, gai_strerror(result));
    gk_status status = GK_OK;
    if (!is_loopback(address) && !options->tls_key && !options->allow_plain_text)
        status = gk_fail(error, GK_INVALID,
                         "on %s the password and the data would cross a network in plain text; "
                         "give options.tls_certificate and options.tls_key, or if that is meant "
                         "options.allow_plain_text",
                         options->address);
    else if (!open_socket(address, fd))
        status = gk_fail_system(error, errno, "cannot listen on port %s of %s for options.%s_port",
                                port, options->address, protocol == GK_HTTP ? "http" : "bolt");
    freeaddrinfo(address);
    return status;
}

int gk_listening_port(int fd) {
    struct sockaddr_in6 address = {0}; /* the port has the same place in both families */
    socklen_t size = sizeof address;
    return fd < 0 || getsockname(fd, (struct sockaddr *)&address, &size) ? GK_NO_PORT
                                                                         : ntohs(address.sin6_port);
}

bool gk_socket_is_abandoned(int fd) {
    return poll(&(struct pollfd){fd, POLLRDHUP, 0}, 1, 0) > 0;
}
