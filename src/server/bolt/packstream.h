/* PackStream, the encoding of Bolt's messages, with the structures of Bolt 5. */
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
    GK_PACK_INT = 0xC8,    /* these are followed by the markers for 2, 4 and, of an int, 8 bytes */
    GK_PACK_STRING = 0xD0, /* and this by those of lists and maps, four apart */
};

typedef struct {
    uint8_t tag;
    gk_value fields[3]; /* GK_NULL past those that it has */
} gk_message;

/* Its values point into the bytes, which need GK_SLACK, and into the arena. Returns what is wrong,
 * or NULL; the caller checks the arena. */
const char *gk_unpack_message(gk_bytes bytes, gk_arena *arena, gk_zone_cache *zones,
                              gk_message *message);

void gk_pack_int(gk_buf *out, int64_t integer);
void gk_pack_bytes(gk_buf *out, gk_bytes text);
void gk_pack_text(gk_buf *out, const char *text);
void gk_pack_texts(gk_buf *out, const char *const *texts, size_t count);

/* `kind` is a tiny marker. The items follow. */
void gk_pack_size(gk_buf *out, uint8_t kind, size_t size);
void gk_pack_struct(gk_buf *out, uint8_t tag, size_t fields);

/* A failure is the evaluator's; the caller checks the buffer. */
bool gk_pack_value(gk_graph *graph, gk_buf *out, const gk_value *value);

#endif
