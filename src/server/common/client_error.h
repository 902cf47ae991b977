/* Errors as clients see them over either protocol: Neo4j's status codes, and the messages. */
#ifndef GK_SERVER_COMMON_CLIENT_ERROR_H
#define GK_SERVER_COMMON_CLIENT_ERROR_H

#include "server/common/instance.h"

#define GK_NEO4J_UNAUTHORIZED "Neo.ClientError.Security.Unauthorized"
#define GK_NEO4J_FORBIDDEN "Neo.ClientError.Security.Forbidden"
#define GK_NEO4J_INVALID_REQUEST "Neo.ClientError.Request.Invalid"

#define GK_NO_IMPERSONATION "there is only the user graphkiln, and none to impersonate"

/* Returns Neo4j's status code for an error. Its drivers try again after a transient one. */
const char *gk_neo4j_code(const gk_error *error);

typedef struct {
    char text[sizeof(gk_error){0}.message];
} gk_client_message;

/* Returns the error's message with the names that the server's options give to options. */
gk_client_message gk_client_message_of(const gk_server *server, const gk_error *error);

/* Sets the error for an allocation that failed: either `budget` or the server's pool ran out. */
gk_status gk_server_fail_memory(const gk_budget *budget, gk_error *error);

/* Counts a refusal in the metrics, and sets the error for it. */
void gk_server_refuse(gk_server *server, gk_refusal refusal, gk_error *error);

#endif
