/* Encodes and decodes PackStream, the format of Bolt's messages, with the structures of Bolt 5. */
#ifndef GK_SERVER_BOLT_PACKSTREAM_H
#define GK_SERVER_BOLT_PACKSTREAM_H

#include "query/graph.h"

enum {
    GK_PACK_TINY_STRING = 0x80,
    GK_PACK_TINY_LIST = 0x90,
    GK_PACK_TINY_MAP = 0xA0,
    GK_PACK_STRUCT = 0xB0,
    GK_PACK_NULL = 0xC0,
    GK_PACK_FLOAT = 0xC1,
    GK_PACK_FALSE = 0xC2,
    GK_PACK_TRUE = 0xC3,
    GK_PACK_INT = 0xC8,    /* of 1 byte; the next markers are for 2, 4 and 8 bytes */
    GK_PACK_STRING = 0xD0, /* with a size of 1, 2 or 4 bytes; lists add 4, and maps 8 */
};

typedef struct {
    uint8_t tag;
    gk_value fields[3]; /* GK_NULL beyond those that it has */
} gk_bolt_message;

/* Decodes a message, whose values then point into the bytes and the arena. The bytes need GK_SLACK
 * behind them. Returns what is wrong, or NULL. The caller checks the arena. */
const char *gk_unpack_message(gk_bytes bytes, gk_arena *arena, gk_zone_cache *zones,
                              gk_bolt_message *message);

void gk_pack_int(gk_buf *out, int64_t integer);
void gk_pack_bytes(gk_buf *out, gk_bytes text);
void gk_pack_text(gk_buf *out, const char *text);
void gk_pack_texts(gk_buf *out, const char *const *texts, size_t count);

/* Adds the header of a string, a list or a map, whose content must follow. `kind` is its
 * GK_PACK_TINY marker. */
void gk_pack_size(gk_buf *out, uint8_t kind, size_t size);
void gk_pack_struct(gk_buf *out, uint8_t tag, size_t fields);

/* Adds a query's value. Returns false with the failure in the graph's evaluator. The caller checks
 * the buffer. */
bool gk_pack_value(gk_graph *graph, gk_buf *out, const gk_value *value);

#endif
