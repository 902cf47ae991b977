/* Serves a store over Bolt and HTTP, as docs/serve.md describes. This is libgraphkiln-server, and
 * graphkiln.h leaves it out. The server runs on threads of its own, with the caller's signal
 * mask. */
#ifndef GRAPHKILN_SERVER_H
#define GRAPHKILN_SERVER_H

#include <stdbool.h>
#include <stddef.h>

#include "graphkiln/error.h"

GK_BEGIN_API

typedef struct gk_server gk_server;

typedef enum { GK_HTTP, GK_BOLT, GK_PROTOCOLS } gk_protocol;

enum { GK_NO_PORT = -1 };

/* A member that is 0 or NULL gets its default. The strings must outlive the server. */
typedef struct {
    const char *password; /* of the user graphkiln; it has no default */
    const char *address;  /* default: 127.0.0.1 */
    /* 0 is any port that is free, and GK_NO_PORT turns the protocol off. Messages call the two
     * options.http_port and options.bolt_port. */
    int ports[GK_PROTOCOLS];
    const char *tls_certificate; /* paths of PEM files */
    const char *tls_key;
    bool allow_plain_text;    /* on an address that is not loopback */
    const char *const *hosts; /* further names that a Host or an Origin header may have */
    size_t host_count;
    const char *agent;    /* what the server calls itself over Bolt */
    size_t connections;   /* the most of each protocol; default: 512 */
    size_t message_size;  /* the most bytes in a request; default: 16 MiB */
    double idle_seconds;  /* for which a client may be silent; default: 7,200 */
    double query_seconds; /* for which a query may work; default: 30 */
    size_t query_memory;  /* in bytes, for each query; default: 1 GiB */
    size_t total_memory;  /* in bytes, for the whole server; default: half of the machine's */
    /* The names by which messages to clients call these options; see gk_rename_options. A query's
     * own message calls `query_memory` "memory". The table must outlive the server. */
    const gk_option_name *option_names;
    size_t option_name_count;
} gk_server_options;

/* Starts a server of the store at `path`, which accepts connections by the time this returns. Gives
 * GK_INVALID if there is no password, or if the address is not loopback and there is neither TLS
 * nor `allow_plain_text`, and GK_SYSTEM if a port is taken. */
gk_status gk_server_start(const char *path, const gk_server_options *options, gk_server **server,
                          gk_error *error);

/* Returns the port on which a protocol listens, or GK_NO_PORT. */
int gk_server_port(const gk_server *server, gk_protocol protocol);

/* Opens the store's path anew, checks the checksum of every block, and gives the new store to the
 * requests that come from then on. After a failure the old store is still served. */
gk_status gk_server_reload(gk_server *server, gk_error *error);

/* Reading a store that has been cut short, as cp does, raises SIGBUS with the code BUS_ADRERR. A
 * handler of that signal may call this with si_addr, provided that the program maps no other files.
 * If it returns true the handler may return, and the requests that use the store fail. */
bool gk_server_absorb_fault(gk_server *server, void *address);

/* Stops accepting connections, gives the requests under way `query_seconds` to finish, cancels any
 * that are left, and frees the server. */
void gk_server_stop(gk_server *server);

GK_END_API

#endif
