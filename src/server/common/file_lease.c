#include "server/common/file_lease.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

enum { ATTEMPTS = 1000, MICROSECONDS_BETWEEN = 1000 };

int gk_file_lease_take(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) return -1;
    /* A writer's arrival is signalled. SIGURG is ignored by default, where SIGIO would kill. */
    if (fcntl(fd, F_SETSIG, SIGURG) == 0) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) return fd;
            if (errno != EAGAIN) break;
            usleep(MICROSECONDS_BETWEEN);
        }
    }
    close(fd);
    return -1;
}
