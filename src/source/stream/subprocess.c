#include "source/stream/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WAIT_MS = 2 };

/* Starts the shell with no signal blocked, and the default actions for SIGPIPE and SIGXFSZ.
 * Returns 0 or an errno value. */
static int spawn(pid_t *process, const char *command, int output) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t signals;
    char *const arguments[] = {"sh", "-c", (char *)command, NULL};
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int cause = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!cause) cause = posix_spawn(process, "/bin/sh", &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

gk_status gk_subprocess_start(gk_subprocess *child, const char *command, const char *name,
                              gk_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return gk_fail_system(error, errno, "cannot read %s", name);
    int cause = spawn(&child->process, command, ends[1]);
    child->output = ends[0];
    close(ends[1]);
    if (!cause) return GK_OK;
    close(ends[0]);
    return gk_fail_system(error, cause, "cannot start sh for %s", name);
}

gk_status gk_subprocess_poll(gk_subprocess *child, const char *name, gk_error *error) {
    int wait_status;
    pid_t ended = waitpid(child->process, &wait_status, WNOHANG);
    if (ended == 0) return poll(NULL, 0, WAIT_MS), GK_OK;
    child->process = 0;
    if (ended < 0) return gk_fail_system(error, errno, "cannot tell whether %s is whole", name);
    if (wait_status == 0) return GK_DONE;
    return gk_fail(error, GK_BAD_DATA,
                   "%s may not be whole, as the command %s %d; correct that and build again", name,
                   WIFEXITED(wait_status) ? "failed with exit status" : "was ended by signal",
                   WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : WTERMSIG(wait_status));
}

void gk_subprocess_release(gk_subprocess *child) {
    close(child->output);
    if (!child->process) return;
    kill(child->process, SIGKILL);
    while (waitpid(child->process, NULL, 0) < 0 && errno == EINTR)
        continue;
}
