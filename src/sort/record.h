/* The records that are sorted: a key and a value, both plain bytes. They order by key, then by
 * value.
 *
 * In a page, a record is its two sizes as varints, and then its bytes. A record with a key of eight
 * bytes and no value may instead be a word: that key as a number, in a page of nothing but words.
 */
#ifndef GK_SORT_RECORD_H
#define GK_SORT_RECORD_H

#include "base/bytes.h"

#define GK_MAX_RECORD (1024 * GK_MIB)

typedef struct {
    const uint8_t *data; /* with GK_SLACK */
    uint32_t key_size;
    uint32_t value_size;
} gk_record;

static inline gk_bytes gk_record_key(const gk_record *record) {
    return (gk_bytes){record->data, record->key_size};
}

static inline gk_bytes gk_record_value(const gk_record *record) {
    return (gk_bytes){record->data + record->key_size, record->value_size};
}

static inline size_t gk_record_size(const gk_record *record) {
    return (size_t)record->key_size + record->value_size;
}

static inline int gk_record_compare(const gk_record *a, const gk_record *b) {
    int order = gk_bytes_compare(gk_record_key(a), gk_record_key(b));
    return order ? order : gk_bytes_compare(gk_record_value(a), gk_record_value(b));
}

/* Compares as gk_record_compare does, for qsort. */
static inline int gk_record_order(const void *a, const void *b) {
    return gk_record_compare(a, b);
}

/* Returns where the record's bytes go. */
static inline uint8_t *gk_record_store_sizes(uint8_t *at, size_t key_size, size_t value_size) {
    return gk_store_varint(gk_store_varint(at, key_size), value_size);
}

/* Returns the end of the record. */
static inline const uint8_t *gk_record_load(const uint8_t *at, gk_record *record) {
    uint32_t key_size = at[0];
    uint32_t value_size = at[1];
    if (__builtin_expect((key_size | value_size) < 0x80, 1)) {
        *record = (gk_record){at + 2, key_size, value_size};
        return at + 2 + key_size + value_size;
    }
    gk_bytes key = gk_load_sized(at);
    gk_bytes value = gk_load_sized(key.data);
    *record = (gk_record){value.data, (uint32_t)key.size, (uint32_t)value.size};
    return value.data + key.size + value.size;
}

/* Turns a word into a record's key, where it lies, and returns the record. */
static inline gk_record gk_record_of_word(uint64_t *word) {
    *word = htobe64(*word);
    return (gk_record){(const uint8_t *)word, sizeof *word, 0};
}

/* Numbers in keys are big-endian, in 1 to 8 bytes. These need GK_SLACK. */
static inline uint8_t *gk_store_number(uint8_t *at, uint64_t n, size_t size) {
    gk_store64_big(at, n << (64 - 8 * size));
    return at + size;
}

static inline uint64_t gk_load_number(const uint8_t *at, size_t size) {
    return gk_load64_big(at) >> (64 - 8 * size);
}

/* Returns how many bytes the numbers below `count` need. */
static inline size_t gk_number_size(uint64_t count) {
    return gk_max(1, (gk_bit_width(count) + 7) / 8);
}

/* Returns the eight bytes from `offset` on as a number, with zeros for those past the end. */
static inline uint64_t gk_word_at(gk_bytes bytes, size_t offset) {
    size_t start = gk_min(offset, bytes.size);
    uint64_t word = gk_load64(bytes.data + start) & gk_byte_mask(gk_min(bytes.size - start, 8));
    return __builtin_bswap64(word);
}

#endif
