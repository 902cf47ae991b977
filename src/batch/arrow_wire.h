/* Copies Arrow schemas and rows to flat bytes and back, so that they can go through a socket or a
 * temporary file. Both ends are this program, so the bytes are in the machine's order.
 *
 * Only the values of the wanted rows are copied, and in their plain form: dictionaries and runs are
 * decoded, views become offsets, and unions are sparse. So a slice of an array costs what its own
 * rows cost, however much it shares with the others. Reading copies nothing, and checks that each
 * buffer is as large as arrow_array.h assumes. */
#ifndef GK_BATCH_ARROW_WIRE_H
#define GK_BATCH_ARROW_WIRE_H

#include "base/buf.h"
#include "batch/arrow_array.h"

/* Returns false if the schema is malformed, or nested too deep to be read. */
bool gk_arrow_wire_add_schema(gk_buf *out, const struct ArrowSchema *schema);

/* Takes a schema off the bytes. It lies in the arena, and needs no release. Returns false if the
 * bytes are malformed or the arena fails. */
bool gk_arrow_wire_take_schema(gk_cursor *in, gk_arena *arena, struct ArrowSchema *schema);

/* Gives the type in which values of a type arrive. Returns false if the arena fails. */
bool gk_arrow_wire_type(const gk_arrow_type *type, gk_arena *arena, gk_arrow_type *plain);

/* Appends `*count` rows of a record batch, from the index `first` on. If they would take more than
 * `size` bytes it appends fewer, but at least one, and lowers `*count`. `out` must have a multiple
 * of eight bytes. Fails with GK_BAD_DATA if the array is malformed or a row is too large. */
gk_status gk_arrow_wire_add_rows(gk_buf *out, gk_arrow_array batch, int64_t first, size_t *count,
                                 size_t size, gk_error *error);

/* Gives a record batch of a plain type. It lies in the arena, points into the bytes, and needs no
 * release. Returns false if the bytes are malformed or the arena fails. */
bool gk_arrow_wire_read_rows(gk_bytes bytes, const gk_arrow_type *plain, gk_arena *arena,
                             struct ArrowArray *batch);

#endif
