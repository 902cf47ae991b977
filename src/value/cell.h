/* Encodes values as bytes, so that equal values have equal bytes.
 *
 * A payload is a value without its type; docs/format.md defines it. A cell is a named value, the
 * form in which properties and labels travel through a build:
 *
 *     name (2 bytes)   type code (1)   payload length (varint)   payload
 *
 * The name is a number that the builder gave out. It has a fixed width so that a row's length does
 * not depend on which thread met which name first. */
#ifndef GK_VALUE_CELL_H
#define GK_VALUE_CELL_H

#include "base/buf.h"
#include "value/type.h"

typedef struct {
    uint16_t name;
    gk_type_code code;
    gk_bytes payload;
} gk_cell;

/* Takes the first cell off `cells`, which must not be empty. */
static inline gk_cell gk_cell_next(gk_bytes *cells) {
    gk_cell cell = {gk_load16(cells->data), cells->data[2], gk_load_sized(cells->data + 3)};
    *cells = gk_bytes_between(cell.payload.data + cell.payload.size, cells->data + cells->size);
    return cell;
}

/* Returns the integral or float payload of a cell as 64 bits. The cell needs GK_SLACK. */
static inline uint64_t gk_cell_word(gk_cell cell) {
    uint64_t word = gk_load64(cell.payload.data) & gk_byte_mask(cell.payload.size);
    return cell.code == GK_FLOAT ? word : (uint64_t)gk_unzigzag(word);
}

/* Finds a property among cells. */
bool gk_cells_find(gk_bytes cells, uint16_t name, gk_cell *found);

static inline size_t gk_cell_size(size_t payload_size) {
    return 3 + gk_varint_size(payload_size) + payload_size;
}

static inline uint8_t *gk_cell_store_tag(uint8_t *at, uint16_t name, gk_type_code code) {
    gk_store16(at, name);
    at[2] = code;
    return at + 3;
}

/* Writes the payload that gk_cell_word reads, and returns its size. It always writes eight
 * bytes. */
static inline size_t gk_payload_store_word(uint8_t *at, gk_type_code code, uint64_t word) {
    if (code != GK_FLOAT) word = gk_zigzag((int64_t)word);
    gk_store64(at, word);
    return code == GK_FLOAT ? 8 : (gk_bit_width(word) + 7) / 8;
}

/* These two write a cell and return its end. The memory and the payload need GK_SLACK. */
static inline uint8_t *gk_cell_store_word(uint8_t *at, uint16_t name, gk_type_code code,
                                          uint64_t word) {
    size_t size = gk_payload_store_word(at + 4, code, word);
    gk_store32(at, name | (uint32_t)code << 16 | (uint32_t)size << 24);
    return at + 4 + size;
}

static inline uint8_t *gk_cell_store_padded(uint8_t *at, uint16_t name, gk_type_code code,
                                            gk_bytes payload) {
    return gk_copy_padded(gk_store_varint(gk_cell_store_tag(at, name, code), payload.size),
                          payload);
}

static inline void gk_cell_add_word(gk_buf *out, uint16_t name, gk_type_code code, uint64_t word) {
    uint8_t *at = gk_buf_room(out, 12);
    if (at) gk_buf_end_at(out, gk_cell_store_word(at, name, code, word));
}

/* Writes a cell at `at`, and returns its end. */
uint8_t *gk_cell_store(uint8_t *at, gk_cell cell);

void gk_cell_add(gk_buf *out, gk_cell cell);
void gk_cell_add_value(gk_buf *out, uint16_t name, const gk_value *value);

/* Adds a label to the row whose cells begin at `start`, unless the row has it. A row's labels come
 * last, in order of number. */
void gk_cells_add_label(gk_buf *out, size_t start, uint16_t label);

void gk_payload_add(gk_buf *out, const gk_value *value);

/* Decodes a payload, which may come from a file. Strings point into the payload, and a list's items
 * into `arena`. Returns false if it is malformed, or the arena failed. */
bool gk_payload_read(gk_type_code code, gk_bytes payload, gk_arena *arena, gk_value *value);

#endif
