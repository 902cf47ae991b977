/* Packs the SUCCESS that ends a result. */
#ifndef GK_SERVER_BOLT_SUMMARY_H
#define GK_SERVER_BOLT_SUMMARY_H

#include "server/bolt/session.h"

/* Makes the session's reply, for the caller to send. A failure is left in the session's error. */
gk_status gk_bolt_summarize(gk_bolt_session *session, gk_client_query *running);

#endif
