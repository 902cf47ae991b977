/* The state of one Bolt connection, and the replies that all its requests share. */
#ifndef GK_SERVER_BOLT_SESSION_H
#define GK_SERVER_BOLT_SESSION_H

#include "server/bolt/packstream.h"
#include "server/bolt/wire.h"
#include "server/common/client_query.h"

/* The states of Bolt's specification. They are bits, so that a request can list those in which it
 * may come. */
typedef enum {
    GK_BOLT_CONNECTED = 1,
    GK_BOLT_AUTHENTICATION = 2,
    GK_BOLT_READY = 4,
    GK_BOLT_STREAMING = 8, /* a result is open outside a transaction */
    GK_BOLT_TX_READY = 16,
    GK_BOLT_FAILED = 32, /* until a RESET */
    GK_BOLT_DEFUNCT = 64,
} gk_bolt_state;

enum { GK_MAX_OPEN_RESULTS = 100 };

typedef struct {
    gk_client_query running;
    int64_t qid; /* the number by which the client refers to it */
    gk_buf text;
} gk_bolt_result;

/* A client's two ways to do without notifications. */
typedef struct {
    bool is_off;
    bool hides_category;
} gk_notification_filter;

typedef struct {
    gk_server *server;
    gk_budget budget;
    gk_wire wire;
    int minor; /* the minor version of Bolt */
    bool over_limit;
    double login_deadline;
    gk_bolt_state state;
    gk_arena arena; /* for the current request */
    gk_zone_cache zones;
    gk_buf reply;
    gk_lease lease;    /* held for a whole transaction, so that it sees one store */
    double seconds;    /* the client's limit for each query, or 0 */
    char database[64]; /* the name by which the transaction calls the store */
    gk_notification_filter default_filter; /* from HELLO */
    gk_notification_filter filter;         /* of the transaction */
    gk_bolt_result results[GK_MAX_OPEN_RESULTS];
    size_t result_count;
    int64_t last_qid;
    gk_error error;
} gk_bolt_session;

/* Starts a SUCCESS with that many entries, which the caller packs before gk_bolt_send. */
gk_buf *gk_bolt_succeed(gk_bolt_session *session, size_t entries);
void gk_bolt_send(gk_bolt_session *session);

/* Sends the session's error and ends the transaction. If `code` is NULL, the error decides it. */
void gk_bolt_fail(gk_bolt_session *session, const char *code);

/* Returns the filter as the settings of a HELLO, a BEGIN or a RUN change it. */
gk_notification_filter gk_bolt_filter(const gk_value *settings, gk_notification_filter filter);

/* Closes the open results, and gives back the lease on the store. */
void gk_bolt_end_transaction(gk_bolt_session *session);
void gk_bolt_close_result(gk_bolt_session *session, gk_bolt_result *result, gk_status status);

#endif
