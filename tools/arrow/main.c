/* graphkiln-arrow: reads and writes Parquet and Arrow IPC files for the library, which starts it.
 * It answers the requests of columnar/protocol.h until its socket closes, or one of them fails. */
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#include "columnar/protocol.h"
#include "reading.h"
#include "writing.h"

#define KEPT_MEMORY (8 * GK_MIB)

static gk_status answer(reading *job, writing *output, gk_message request, gk_bytes body,
                        gk_buf *reply, gk_error *error) {
    gk_cursor in = {.rest = body};
    switch (request.kind) {
    case GK_REQUEST_OPEN: return reading_open(job, request.fd, in, reply, error);
    case GK_REQUEST_START: return reading_start(job, in, error);
    case GK_REQUEST_NEXT: return reading_next(job, reply, error);
    case GK_REQUEST_BEGIN: return writing_begin(output, in, reply, error);
    case GK_REQUEST_ADD: return writing_add(output, body, error);
    case GK_REQUEST_END: return writing_end(output, in, error);
    case GK_REQUEST_MERGE: return writing_merge(output, in, reply, error);
    default:
        return gk_fail(error, GK_SYSTEM, GK_HELPER_NAME " is of another version; install it again");
    }
}

static void serve(int socket) {
    reading job = {0};
    writing output = {0};
    gk_buf body = {0};
    gk_buf reply = {0};
    gk_status status = GK_OK;
    for (gk_message request; status <= GK_DONE && !gk_message_receive(socket, &request, &body);) {
        gk_error error;
        gk_buf_reset(&reply, KEPT_MEMORY);
        status = answer(&job, &output, request, gk_buf_bytes(&body), &reply, &error);
        if (status <= GK_DONE && reply.failed) status = gk_fail_memory(&error, NULL);
        gk_message head = {status, file_reader_memory(job.reader) + reply.size, -1};
        if (gk_message_send(socket, head,
                            status > GK_DONE ? gk_bytes_of(error.message) : gk_buf_bytes(&reply)))
            break;
    }
}

int main(int count, char **arguments) {
    if (count != 2 || strcmp(arguments[1], GK_HELPER_ARGUMENT) != 0) {
        fputs("graphkiln " GK_VERSION
              " runs this program to read and write Parquet and Arrow files.\n",
              stderr);
        return GK_HELPER_MISMATCH;
    }
    /* Each batch then reuses the memory of the last, where fresh pages would have to be faulted in.
     */
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY / 2);
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    serve(STDIN_FILENO);
    _exit(0);
}
