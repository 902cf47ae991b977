#include "columnar/helper.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a process takes before it has opened a file, apart from the code that all share. */
#define PROCESS_MEMORY (8 * GK_MIB)

enum { SOCKET_SIZE = 1 << 20, LOADER_FAILED = 127 };

/* Looks beside the program or the shared library that has this code, and in the folder `graphkiln`
 * there. Failing that, it returns the bare name, for a search of the PATH. */
static const char *find_program(char path[static PATH_MAX]) {
    static const char *const places[] = {"/" GK_HELPER_NAME, "/graphkiln/" GK_HELPER_NAME};
    char own[PATH_MAX];
    Dl_info symbol;
    struct link_map *module;
    bool is_library =
        dladdr1(places, &symbol, (void **)&module, RTLD_DL_LINKMAP) && *module->l_name;
    if (!realpath(is_library ? module->l_name : "/proc/self/exe", own)) return GK_HELPER_NAME;
    *strrchr(own, '/') = 0;
    for (size_t i = 0; i < GK_COUNT(places); i++)
        if (snprintf(path, PATH_MAX, "%s%s", own, places[i]) < PATH_MAX && access(path, X_OK) == 0)
            return path;
    return GK_HELPER_NAME;
}

/* The process gets a group of its own, so that Ctrl-C reaches only its caller. It ends when its
 * socket closes. Returns 0 or an errno value. */
static int spawn(pid_t *process, int socket) {
    char path[PATH_MAX];
    char *const arguments[] = {GK_HELPER_NAME, GK_HELPER_ARGUMENT, NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    for (int fd = STDOUT_FILENO; !cause && fd <= STDERR_FILENO; fd++)
        cause = posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_WRONLY, 0);
    if (!cause)
        cause = posix_spawnp(process, find_program(path), &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

static gk_status start(gk_helper *helper, gk_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return gk_fail_system(error, errno, "cannot start " GK_HELPER_NAME);
    for (size_t i = 0; i < GK_COUNT(ends); i++)
        setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_SIZE}, sizeof(int));
    int cause = spawn(&helper->process, ends[1]);
    helper->socket = ends[0];
    close(ends[1]);
    if (!cause) return GK_OK;
    close(ends[0]);
    if (cause != ENOENT) return gk_fail_system(error, cause, "cannot start " GK_HELPER_NAME);
    return gk_fail(error, GK_UNSUPPORTED,
                   "Parquet and Arrow files need the program " GK_HELPER_NAME
                   ", which is not beside graphkiln or on the PATH; in graphkiln's source folder, "
                   "build it with make arrow, or install both with make install");
}

/* Returns the process's status, as waitpid(2) gives it. */
static int reap(gk_helper *helper) {
    int status = 0;
    while (waitpid(helper->process, &status, 0) < 0 && errno == EINTR)
        continue;
    helper->process = 0;
    return status;
}

static void end(gk_helper *helper) {
    close(helper->socket);
    if (helper->process) kill(helper->process, SIGKILL), reap(helper);
    gk_budget_refund(helper->pool->budget, helper->charged);
    gk_free(helper);
}

void gk_helper_pool_trim(gk_helper_pool *pool, size_t keep) {
    pthread_mutex_lock(&pool->lock);
    gk_helper **link = &pool->idle;
    for (; *link && keep; keep--)
        link = &(*link)->next;
    for (gk_helper *helper; (helper = *link); end(helper))
        *link = helper->next;
    pthread_mutex_unlock(&pool->lock);
}

size_t gk_helper_pool_process_memory(gk_helper_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    size_t each = pool->largest + PROCESS_MEMORY;
    pthread_mutex_unlock(&pool->lock);
    return each;
}

static gk_helper *take_idle(gk_helper_pool *pool, uint64_t file) {
    pthread_mutex_lock(&pool->lock);
    gk_helper **link = &pool->idle;
    while (*link && (*link)->file != file && (*link)->next)
        link = &(*link)->next;
    gk_helper *helper = *link;
    if (helper) *link = helper->next;
    pthread_mutex_unlock(&pool->lock);
    return helper;
}

gk_status gk_helper_acquire(gk_helper_pool *pool, uint64_t file, gk_helper **helper,
                            gk_error *error) {
    if ((*helper = take_idle(pool, file))) return GK_OK;
    gk_helper *started = gk_alloc(pool->budget, 1, sizeof *started);
    if (!started) return gk_fail_memory(error, pool->budget);
    started->pool = pool;
    gk_status status = start(started, error);
    if (status)
        gk_free(started);
    else
        *helper = started;
    return status;
}

void gk_helper_release(gk_helper *helper) {
    if (!helper) return;
    if (helper->failed) {
        end(helper);
        return;
    }
    gk_helper_pool *pool = helper->pool;
    pthread_mutex_lock(&pool->lock);
    helper->next = pool->idle;
    pool->idle = helper;
    pthread_mutex_unlock(&pool->lock);
}

static gk_status explain_end(gk_helper *helper, gk_error *error) {
    int status = reap(helper);
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM))
        return gk_fail(error, GK_SYSTEM,
                       GK_HELPER_NAME " was killed, perhaps for want of memory; try again");
    if (WIFSIGNALED(status))
        return gk_fail(error, GK_BAD_DATA, GK_HELPER_NAME " crashed with signal %d",
                       WTERMSIG(status));
    return gk_fail(error, GK_SYSTEM, GK_HELPER_NAME " %s; install it again, with this graphkiln",
                   WEXITSTATUS(status) == GK_HELPER_MISMATCH ? "is of another version"
                   : WEXITSTATUS(status) == LOADER_FAILED    ? "cannot load its libraries"
                                                             : "has ended without a reply");
}

static gk_status charge(gk_helper *helper, size_t memory, gk_error *error) {
    gk_helper_pool *pool = helper->pool;
    if (memory <= helper->charged)
        gk_budget_refund(pool->budget, helper->charged - memory);
    else if (!gk_budget_charge(pool->budget, memory - helper->charged))
        return gk_fail_memory(error, pool->budget);
    helper->charged = memory;
    pthread_mutex_lock(&pool->lock);
    pool->largest = gk_max(pool->largest, memory);
    pthread_mutex_unlock(&pool->lock);
    return GK_OK;
}

static gk_status exchange(gk_helper *helper, gk_message message, gk_bytes body, gk_buf *reply,
                          gk_error *error) {
    gk_budget *budget = helper->pool->budget;
    int cause = gk_message_send(helper->socket, message, body);
    if (!cause) cause = gk_message_receive(helper->socket, &message, reply);
    if (cause == EPIPE) return explain_end(helper, error);
    if (cause && reply->failed) return gk_fail_memory(error, reply->budget);
    if (cause) return gk_fail_system(error, cause, "cannot reach " GK_HELPER_NAME);
    if (message.kind == GK_NO_MEMORY && budget) budget->exceeded = true;
    if (message.kind == GK_NO_MEMORY) return gk_fail_memory(error, budget);
    if (message.kind > GK_DONE)
        return gk_fail(error, (gk_status)message.kind, "%s", gk_buf_text(reply));
    gk_status status = charge(helper, message.memory, error);
    return status ? status : (gk_status)message.kind;
}

gk_status gk_helper_call(gk_helper *helper, gk_helper_request request, gk_bytes body, int fd,
                         gk_buf *reply, gk_error *error) {
    gk_status status = exchange(helper, (gk_message){request, .fd = fd}, body, reply, error);
    helper->failed |= status > GK_DONE;
    return status;
}
