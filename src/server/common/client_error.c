#include "server/common/client_error.h"

gk_status gk_server_fail_memory(const gk_budget *budget, gk_error *error) {
    if (!budget->exceeded) return gk_fail(error, GK_BUSY, GK_POOL_IS_EMPTY);
    return gk_fail(error, GK_NO_MEMORY,
                   "the request or its answer needs more than the limit on memory; ask for less at "
                   "a time, or raise options.query_memory");
}

void gk_server_refuse(gk_server *server, gk_refusal refusal, gk_error *error) {
    server->metrics.refusals[refusal]++;
    if (refusal == GK_WRONG_PASSWORD)
        gk_error_set(error, GK_INVALID, "the user or the password is wrong; the user is graphkiln");
    else if (refusal == GK_WRONG_HOST)
        gk_error_set(error, GK_INVALID,
                     "the Host or Origin of the request is not this server's; if it is, name it "
                     "with options.hosts");
    else if (refusal == GK_TOO_LARGE)
        gk_error_set(error, GK_INVALID,
                     "the message is longer than the limit of %zu bytes; send less, or raise "
                     "options.message_size",
                     server->options.message_size);
    else
        gk_error_set(
            error, GK_BUSY,
            "the server has its limit of %zu connections; try again, or raise options.connections",
            server->options.connections);
}

const char *gk_neo4j_code(const gk_error *error) {
    switch (error->code) {
    case GK_CODE_MISSING_PARAMETER: return "Neo.ClientError.Statement.ParameterMissing";
    case GK_CODE_DIVISION_BY_ZERO:
    case GK_CODE_INTEGER_OVERFLOW: return "Neo.ClientError.Statement.ArithmeticError";
    case GK_CODE_UNKNOWN_PROCEDURE: return "Neo.ClientError.Procedure.ProcedureNotFound";
    case GK_CODE_NONE: break;
    }
    switch (error->status) {
    case GK_INVALID:
    case GK_UNSUPPORTED: return "Neo.ClientError.Statement.SyntaxError";
    case GK_BAD_DATA: return "Neo.ClientError.Statement.TypeError";
    case GK_NOT_FOUND: return "Neo.ClientError.Statement.EntityNotFound";
    case GK_READ_ONLY: return "Neo.ClientError.Statement.AccessMode";
    case GK_TIMED_OUT: return "Neo.ClientError.Transaction.TransactionTimedOut";
    case GK_CANCELLED: return "Neo.ClientError.Transaction.Terminated";
    case GK_NO_MEMORY: return "Neo.ClientError.General.TransactionOutOfMemoryError";
    case GK_BUSY: return "Neo.TransientError.Request.NoThreadsAvailable";
    case GK_DAMAGED: return "Neo.DatabaseError.General.StorageDamageDetected";
    default: return "Neo.DatabaseError.General.UnknownError";
    }
}

gk_client_message gk_client_message_of(const gk_server *server, const gk_error *error) {
    gk_client_message message;
    gk_rename_options(error->message, server->options.option_names,
                      server->options.option_name_count, message.text, sizeof message.text);
    return message;
}
