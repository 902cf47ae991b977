/* Answers the Bolt requests that begin and commit a transaction, run a query, and fetch its rows in
 * pages. */
#ifndef GK_SERVER_BOLT_TRANSACTION_H
#define GK_SERVER_BOLT_TRANSACTION_H

#include "server/bolt/session.h"

void gk_bolt_begin(gk_bolt_session *session, const gk_bolt_message *request);
void gk_bolt_commit(gk_bolt_session *session, const gk_bolt_message *request);
void gk_bolt_run(gk_bolt_session *session, const gk_bolt_message *request);
void gk_bolt_pull(gk_bolt_session *session, const gk_bolt_message *request);
void gk_bolt_discard(gk_bolt_session *session, const gk_bolt_message *request);

#endif
