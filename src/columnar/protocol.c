#include "columnar/protocol.h"

#include <errno.h>
#include <sys/socket.h>

typedef struct {
    uint64_t kind;
    uint64_t memory;
    uint64_t size;
} header;

typedef union {
    struct cmsghdr aligned;
    uint8_t bytes[CMSG_SPACE(sizeof(int))];
} file_slot;

/* Drops what has been moved from the front of a message. Returns whether any is left. */
static bool advance(struct msghdr *parts, size_t moved) {
    for (; parts->msg_iovlen && moved >= parts->msg_iov->iov_len;
         parts->msg_iov++, parts->msg_iovlen--)
        moved -= parts->msg_iov->iov_len;
    if (parts->msg_iovlen == 0) return false;
    parts->msg_iov->iov_base = (uint8_t *)parts->msg_iov->iov_base + moved;
    parts->msg_iov->iov_len -= moved;
    return true;
}

static int last_failure(void) {
    return errno == ECONNRESET ? EPIPE : errno;
}

int gk_message_send(int socket, gk_message message, gk_bytes body) {
    header head = {message.kind, message.memory, body.size};
    struct iovec pieces[] = {{&head, sizeof head}, {(void *)body.data, body.size}};
    struct msghdr parts = {.msg_iov = pieces, .msg_iovlen = GK_COUNT(pieces)};
    file_slot slot = {.aligned = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&slot.aligned), &message.fd, sizeof message.fd);
    if (message.fd >= 0) parts.msg_control = &slot, parts.msg_controllen = sizeof slot;
    for (;;) {
        ssize_t sent = sendmsg(socket, &parts, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return last_failure();
        if (!advance(&parts, (size_t)sent)) return 0;
        parts.msg_control = NULL;
        parts.msg_controllen = 0;
    }
}

static int receive_all(int socket, void *data, size_t size, int *fd) {
    struct msghdr parts = {.msg_iov = &(struct iovec){data, size}, .msg_iovlen = 1};
    for (ssize_t got = 0; advance(&parts, got < 0 ? 0 : (size_t)got);) {
        file_slot slot;
        parts.msg_control = &slot;
        parts.msg_controllen = sizeof slot;
        got = recvmsg(socket, &parts, MSG_WAITALL | MSG_CMSG_CLOEXEC);
        if (got == 0) return EPIPE;
        if (got < 0 && errno != EINTR) return last_failure();
        if (got > 0 && CMSG_FIRSTHDR(&parts)) memcpy(fd, CMSG_DATA(&slot.aligned), sizeof *fd);
    }
    return 0;
}

int gk_message_receive(int socket, gk_message *message, gk_buf *body) {
    header head = {0};
    int fd = -1;
    int cause = receive_all(socket, &head, sizeof head, &fd);
    *message = (gk_message){head.kind, head.memory, fd};
    if (cause) return cause;
    void *room = gk_buf_array(body, head.size, 1);
    return room ? receive_all(socket, room, head.size, &message->fd) : ENOMEM;
}
