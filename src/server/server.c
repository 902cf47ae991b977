/* The server's entry points: starting it, reloading its store, and stopping it. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"
#include "query/procedures/registry.h"
#include "server/bolt/acceptor.h"
#include "server/common/file_lease.h"
#include "server/common/socket.h"
#include "server/http/daemon.h"

static void fill_defaults(gk_server_options *options) {
    if (!options->address) options->address = "127.0.0.1";
    /* Some drivers talk only to a server whose name starts like this. */
    if (!options->agent) options->agent = "Neo4j/" GK_NEO4J_VERSION "-graphkiln";
    if (!options->connections) options->connections = 512;
    if (!options->message_size) options->message_size = 16 * GK_MIB;
    /* Drivers keep a connection for an hour. */
    if (options->idle_seconds <= 0) options->idle_seconds = 7200;
    if (options->query_seconds <= 0) options->query_seconds = 30;
    if (!options->query_memory) options->query_memory = 1024 * GK_MIB;
    if (!options->total_memory) options->total_memory = gk_system_memory() / 2;
}

/* Opens the store and serves it. A reload checks every block first. The first start leaves them to
 * be checked as they are read, so that the server answers at once. */
static gk_status open_store(gk_server *server, bool checks, gk_error *error) {
    gk_store *store;
    size_t faults = server->store.faults;
    int lease = checks ? gk_file_lease_take(server->path) : -1;
    gk_status status = gk_store_open(server->path, &store, error);
    if (lease >= 0) close(lease);
    if (!status && checks && (status = gk_store_check_blocks(store, error))) gk_store_close(store);
    if (status) return status;
    gk_plan_cache_reset(&server->plans, store);
    return gk_store_handle_replace(&server->store, store, faults, error);
}

static gk_status start(gk_server *server, gk_error *error) {
    if (server->draining.fd < 0 || server->halted.fd < 0 || !server->path)
        return gk_fail_system(error, errno, "cannot start the server");
    gk_status status = gk_auth_init(&server->auth, &server->options, error);
    if (!status) status = open_store(server, false, error);
    for (gk_protocol protocol = 0; !status && protocol < GK_PROTOCOLS; protocol++)
        if (server->options.ports[protocol] != GK_NO_PORT)
            status = gk_listen(&server->options, protocol, &server->sockets[protocol], error);
    if (!status && server->sockets[GK_HTTP] >= 0) status = gk_http_start(server, error);
    return status || server->sockets[GK_BOLT] < 0 ? status : gk_bolt_start(server, error);
}

gk_status gk_server_start(const char *path, const gk_server_options *options, gk_server **started,
                          gk_error *error) {
    gk_server *server = *started = gk_alloc(NULL, 1, sizeof *server);
    if (!server) return gk_fail_memory(error, NULL);
    *server = (gk_server){strdup(path),
                          *options,
                          .store.lock = PTHREAD_MUTEX_INITIALIZER,
                          .sockets = {-1, -1},
                          .draining.fd = eventfd(0, EFD_CLOEXEC),
                          .halted.fd = eventfd(0, EFD_CLOEXEC)};
    fill_defaults(&server->options);
    /* An eighth is left for stacks, and for what malloc wastes or has yet to give back. */
    server->pool.limit = server->options.total_memory - server->options.total_memory / 8;
    server->spare_threads = (int)gk_system_processors() - 1;
    gk_plan_cache_init(&server->plans);
    gk_status status = start(server, error);
    if (status) gk_server_stop(server), *started = NULL;
    return status;
}

int gk_server_port(const gk_server *server, gk_protocol protocol) {
    return gk_listening_port(server->sockets[protocol]);
}

gk_status gk_server_reload(gk_server *server, gk_error *error) {
    gk_status status = open_store(server, true, error);
    server->metrics.reloads[status != GK_OK]++;
    return status;
}

/* The count goes up first, so that whoever reads the zeros also finds that it has. */
bool gk_server_absorb_fault(gk_server *server, void *address) {
    size_t size = (size_t)getpagesize();
    char *page = (char *)address - (uintptr_t)address % size;
    server->store.faults++;
    return mmap(page, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
}

static void set(gk_latch *latch) {
    latch->is_set = true;
    eventfd_write(latch->fd, 1);
}

static void wait_for_work(gk_server *server, double deadline) {
    enum { PAUSE_MICROSECONDS = 5000 };
    while ((server->requests || server->metrics.connections[GK_BOLT]) &&
           gk_system_clock() < deadline)
        usleep(PAUSE_MICROSECONDS);
}

void gk_server_stop(gk_server *server) {
    if (!server) return;
    set(&server->draining);
    gk_http_stop_accepting(server);
    gk_bolt_stop_accepting(server);
    for (gk_protocol protocol = 0; protocol < GK_PROTOCOLS; protocol++)
        if (server->sockets[protocol] >= 0) shutdown(server->sockets[protocol], SHUT_RDWR);
    wait_for_work(server, gk_system_clock() + server->options.query_seconds);
    set(&server->halted);
    gk_http_stop(server);
    wait_for_work(server, INFINITY);
    const int descriptors[] = {server->sockets[GK_HTTP], server->sockets[GK_BOLT],
                               server->draining.fd, server->halted.fd};
    for (size_t i = 0; i < GK_COUNT(descriptors); i++)
        if (descriptors[i] >= 0) close(descriptors[i]);
    gk_plan_cache_release(&server->plans);
    gk_store_handle_release(&server->store);
    gk_auth_release(&server->auth);
    free(server->path);
    gk_free(server);
}
