/* The messages between the library and graphkiln-arrow, the helper program that has the code for
 * Parquet and Arrow IPC files. The library sends a request over a socket, and waits for the reply.
 * Schemas and rows are as batch/arrow_wire.h has them, and numbers are varints.
 *
 * A reply's kind is a gk_status. If that is a failure, its body is the reason. */
#ifndef GK_COLUMNAR_PROTOCOL_H
#define GK_COLUMNAR_PROTOCOL_H

#include "base/buf.h"

#define GK_HELPER_NAME "graphkiln-arrow"

/* The helper is started with this argument, and with its socket as the standard input. If the
 * argument is that of another version, it ends with this status. */
#define GK_HELPER_ARGUMENT "--serve=" GK_VERSION
enum { GK_HELPER_MISMATCH = 3 };

typedef enum {
    /* It comes with a file, and has the bytes of memory that the helper may use. The reply has the
     * number of pieces, the rows of each or GK_UNKNOWN_ROWS, and the schema. */
    GK_REQUEST_OPEN,
    /* It has a piece's number, the bytes wanted in each reply, and the numbers of the columns to
     * read, in ascending order. */
    GK_REQUEST_START,
    /* The reply has the piece's next rows, or is GK_DONE. */
    GK_REQUEST_NEXT,

    /* The replies to the next three are the bytes of a new file. In Parquet it has at most one row
     * group, which all comes with the last reply. This one has a gk_columnar_format and a schema.
     */
    GK_REQUEST_BEGIN,
    /* It has some rows. */
    GK_REQUEST_ADD,
    /* It has a number to add to the offsets in Parquet's footer, so that the row group can be part
     * of a larger file. */
    GK_REQUEST_END,
    /* It has some such footers, each behind its size. The reply is the footer of the larger file.
     */
    GK_REQUEST_MERGE,
} gk_helper_request;

#define GK_UNKNOWN_ROWS UINT64_MAX

typedef struct {
    uint64_t kind;
    uint64_t memory; /* in a reply: the bytes that the helper now holds for its file */
    int fd;          /* a file that goes with it, or -1 */
} gk_message;

/* These return 0 or an errno value, which is EPIPE if the other end has gone. The receiver owns a
 * file that it is given, and its buffer's contents are replaced. */
int gk_message_send(int socket, gk_message message, gk_bytes body);
int gk_message_receive(int socket, gk_message *message, gk_buf *body);

#endif
