/* One Bolt connection's state, shared by the files that answer its requests. */
#ifndef GK_SERVER_BOLT_SESSION_H
#define GK_SERVER_BOLT_SESSION_H

#include "server/bolt/packstream.h"
#include "server/bolt/wire.h"
#include "server/common/client_query.h"

/* Bits, so that a request can list the states in which it may come. */
typedef enum {
    GK_NEW = 1,
    GK_UNKNOWN_USER = 2,
    GK_READY = 4,
    GK_STREAMING = 8, /* the result of a query outside a transaction */
    GK_IN_TRANSACTION = 16,
    GK_FAILED = 32, /* until a RESET */
    GK_OVER = 64,
} gk_bolt_state;

enum { GK_MAX_OPEN_RESULTS = 100 };

typedef struct {
    gk_job job;
    int64_t number; /* its qid */
    gk_buf text;
} gk_open_result;

typedef struct {
    gk_server *server;
    gk_budget budget;
    gk_wire wire;
    int minor; /* of the version of Bolt */
    bool one_too_many;
    double login_deadline;
    gk_bolt_state state;
    gk_arena arena; /* for the request in hand */
    gk_zone_cache zones;
    gk_buf reply;
    gk_loan loan;   /* for as long as a transaction lasts, so that it sees one store */
    double seconds; /* the client's limit for each query, or 0 */
    gk_open_result results[GK_MAX_OPEN_RESULTS];
    size_t result_count;
    int64_t last_number;
    gk_error error;
} gk_conversation;

/* Starts a SUCCESS with that many entries, which the caller packs before gk_bolt_send. */
gk_buf *gk_bolt_succeed(gk_conversation *talk, size_t entries);
void gk_bolt_send(gk_conversation *talk);

/* Sends the error, under its own code if `code` is NULL, and ends the transaction. */
void gk_bolt_fail(gk_conversation *talk, const char *code);

/* A map's entry if it has that type, or NULL. */
const gk_value *gk_bolt_entry(const gk_value *map, const char *key, gk_type type);

/* bolt_query.c */
void gk_bolt_begin(gk_conversation *talk, const gk_message *request);
void gk_bolt_run(gk_conversation *talk, const gk_message *request);
void gk_bolt_pull(gk_conversation *talk, const gk_message *request);
void gk_bolt_discard(gk_conversation *talk, const gk_message *request);
void gk_bolt_end_transaction(gk_conversation *talk);

#endif
