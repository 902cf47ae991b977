/* Taking an array reads its headers alone, and makes a tree of decoders: a dictionary has one for
 * its entries, lists have one for their items, and times one for their zones. A plain array gets
 * the decoder of the encoding that it is a special case of. The tree is at most six deep, since a
 * dictionary's entries are no dictionary, items are no lists, and zones are strings. */
#include "store/encoding/array_decoder.h"

#include "store/encoding/integers.h"
#include "store/encoding/offsets.h"
#include "store/encoding/symbols.h"
#include "store/encoding/value_range.h"
#include "value/parse/digits.h"

/* The codes of a dictionary are read this many at a time. */
enum { TILE = 256 };

struct gk_array_decoder {
    gk_array_encoding encoding;
    gk_type_code code;
    size_t count;
    gk_array_decoder *inner; /* the entries, the items or the zones; NULL if there are none */
    union {
        gk_integers fields[GK_TIME_FIELDS]; /* of times */
        struct {
            gk_integers integers; /* those of integers and decimals, or a dictionary's codes */
            unsigned scale;
            size_t exception_count;
            gk_packed exceptions;
            const uint8_t *floats; /* the exceptions' bits, the singles or the doubles */
        };
        struct {
            gk_offsets offsets; /* of frames, symbols and lists */
            gk_frames frames;
            const gk_symbol_table *symbols;
            const uint8_t *codes;
        };
    };
};

static gk_array_decoder *take_tagged(gk_cursor *cursor, gk_type_code code, size_t count,
                                     bool of_dictionary, const gk_decode_memory *memory);

static bool take_decimals(gk_cursor *cursor, gk_array_decoder *d) {
    d->scale = gk_take_byte(cursor);
    d->integers = gk_integers_take(cursor, d->count);
    d->exception_count = gk_take_varint(cursor);
    if (d->scale > GK_MAX_SCALE || d->exception_count > d->count) return false;
    d->exceptions = gk_packed_take(cursor, d->exception_count);
    d->floats = gk_take(cursor, 8 * d->exception_count).data;
    return true;
}

static bool take_symbols(gk_cursor *cursor, gk_array_decoder *d, const gk_decode_memory *memory) {
    gk_symbol_table *table = gk_arena_take(memory->kept, 1, sizeof *table);
    if (!table) return false;
    gk_symbol_table_take(cursor, table);
    gk_bytes codes = gk_take_sized(cursor);
    d->symbols = table;
    d->codes = codes.data;
    d->offsets = gk_offsets_take(cursor, d->count);
    return d->offsets.total == codes.size;
}

static bool take_times(gk_cursor *cursor, gk_array_decoder *d, const gk_decode_memory *memory) {
    for (size_t field = 0; field < GK_TIME_FIELDS; field++)
        d->fields[field] = gk_integers_take(cursor, d->count);
    uint8_t zoned = gk_take_byte(cursor);
    if (zoned == 1) d->inner = take_tagged(cursor, GK_STRING, d->count, false, memory);
    return zoned == 0 || d->inner;
}

static bool take_lists(gk_cursor *cursor, gk_array_decoder *d, const gk_decode_memory *memory) {
    d->offsets = gk_offsets_take(cursor, d->count);
    if (d->offsets.total == 0) return true;
    if (d->offsets.total > GK_CHUNK_ITEMS) return false;
    gk_type_code item = (gk_type_code)gk_type_code_item(d->code);
    d->inner = take_tagged(cursor, item, d->offsets.total, false, memory);
    return d->inner;
}

static bool take_dictionary(gk_cursor *cursor, gk_array_decoder *d,
                            const gk_decode_memory *memory) {
    uint64_t entries = gk_take_varint(cursor);
    d->integers = gk_integers_take(cursor, d->count);
    if (entries == 0 || entries >= d->count) return false;
    d->inner = take_tagged(cursor, d->code, entries, true, memory);
    return d->inner;
}

static bool take_encoding(gk_cursor *cursor, gk_array_decoder *d, const gk_decode_memory *memory) {
    bool of_words = gk_type_code_is_word(d->code);
    switch (d->encoding) {
    case GK_ARRAY_INTEGERS:
        d->integers = gk_integers_take(cursor, d->count);
        return gk_type_code_is_integral(d->code);
    case GK_ARRAY_DECIMALS: return d->code == GK_FLOAT && take_decimals(cursor, d);
    case GK_ARRAY_SINGLES:
    case GK_ARRAY_DOUBLES:
        d->floats = gk_take(cursor, d->count * (d->encoding == GK_ARRAY_SINGLES ? 4 : 8)).data;
        return d->code == GK_FLOAT;
    case GK_ARRAY_FRAMES:
        d->frames = gk_frames_take(cursor);
        d->offsets = gk_offsets_take(cursor, d->count);
        return !of_words;
    case GK_ARRAY_SYMBOLS: return !of_words && take_symbols(cursor, d, memory);
    case GK_ARRAY_TIMES: return gk_type_has_time((gk_type)d->code) && take_times(cursor, d, memory);
    case GK_ARRAY_LISTS: return d->code & GK_LIST && take_lists(cursor, d, memory);
    case GK_ARRAY_DICTIONARY: return take_dictionary(cursor, d, memory);
    }
    return false;
}

static gk_array_decoder *new_decoder(gk_type_code code, size_t count,
                                     const gk_decode_memory *memory) {
    gk_array_decoder *d = gk_arena_take(memory->kept, 1, sizeof *d);
    if (d) *d = (gk_array_decoder){.code = code, .count = count};
    return d;
}

static gk_array_decoder *take_tagged(gk_cursor *cursor, gk_type_code code, size_t count,
                                     bool of_dictionary, const gk_decode_memory *memory) {
    gk_array_decoder *d = new_decoder(code, count, memory);
    if (!d) return NULL;
    d->encoding = (gk_array_encoding)gk_take_byte(cursor);
    if (of_dictionary && d->encoding == GK_ARRAY_DICTIONARY) return NULL;
    return take_encoding(cursor, d, memory) && !cursor->failed ? d : NULL;
}

static bool take_plain(gk_cursor *cursor, gk_array_decoder *d, const gk_decode_memory *memory) {
    if (!gk_type_code_is_word(d->code)) {
        d->encoding = GK_ARRAY_FRAMES;
        d->offsets = gk_offsets_take_sizes(cursor, d->count, memory->kept);
        d->frames = gk_frames_take_blob(cursor, d->offsets.total);
        return true;
    }
    d->scale = d->code == GK_FLOAT ? gk_take_byte(cursor) : 0;
    if (d->scale == GK_UNSCALED) {
        gk_frames blob = gk_frames_take_blob(cursor, 8 * d->count);
        uint8_t *floats = gk_arena_take(memory->kept, d->count, 8);
        d->encoding = GK_ARRAY_DOUBLES;
        d->floats = floats;
        return floats && gk_frames_copy(&blob, 0, 8 * d->count, floats, memory->zstd, memory->kept);
    }
    d->encoding = d->code == GK_FLOAT ? GK_ARRAY_DECIMALS : GK_ARRAY_INTEGERS;
    d->integers = (gk_integers){d->count, 1, .packed = gk_packed_take(cursor, d->count)};
    d->exception_count = 0;
    return d->scale <= GK_MAX_SCALE;
}

gk_array_decoder *gk_array_take(gk_cursor *cursor, gk_type_code code, size_t count, bool plain,
                                const gk_decode_memory *memory) {
    if (!plain) return take_tagged(cursor, code, count, false, memory);
    gk_array_decoder *d = new_decoder(code, count, memory);
    return d && take_plain(cursor, d, memory) && !cursor->failed ? d : NULL;
}

size_t gk_array_weight(const gk_array_decoder *d) {
    enum { BYTES_IN_CODE = 3 };
    size_t inner = d->inner ? gk_array_weight(d->inner) : 0;
    if (d->inner && d->encoding == GK_ARRAY_DICTIONARY) return inner / d->inner->count * d->count;
    size_t bytes = d->encoding == GK_ARRAY_FRAMES    ? d->offsets.total
                   : d->encoding == GK_ARRAY_SYMBOLS ? d->offsets.total * BYTES_IN_CODE
                                                     : 0;
    return d->count * GK_CELL_WEIGHT + bytes + inner;
}

/* Dictionaries */

/* Decodes all the entries, into one of the two arrays, and checks that they ascend. */
static bool read_entries(gk_array_decoder *entries, uint64_t **words, gk_bytes **payloads,
                         const gk_decode_memory *memory) {
    size_t count = entries->count;
    bool ascend;
    if (gk_type_code_is_word(entries->code)) {
        uint64_t *all = *words = gk_arena_take(memory->arena, count, sizeof *all);
        ascend = all && gk_array_read_words(entries, 0, count, all, memory);
        for (size_t i = 1; ascend && i < count; i++)
            ascend = entries->code == GK_FLOAT
                         ? (int64_t)gk_float_order(all[i - 1]) < (int64_t)gk_float_order(all[i])
                         : (int64_t)all[i - 1] < (int64_t)all[i];
    } else {
        gk_bytes *all = *payloads = gk_arena_take(memory->arena, count, sizeof *all);
        ascend = all && gk_array_read_payloads(entries, 0, count, all, memory);
        for (size_t i = 1; ascend && i < count; i++)
            ascend = gk_bytes_compare(all[i - 1], all[i]) < 0;
    }
    return ascend;
}

/* Gives words or payloads. If more values are wanted than there are entries, each entry is decoded
 * once, and otherwise each value's is. */
static bool read_dictionary(gk_array_decoder *d, size_t first, size_t count, uint64_t *words,
                            gk_bytes *payloads, const gk_decode_memory *memory) {
    uint64_t *all_words = NULL;
    gk_bytes *all_payloads = NULL;
    bool whole = count > d->inner->count;
    if (whole && !read_entries(d->inner, &all_words, &all_payloads, memory)) return false;
    for (size_t done = 0; done < count; done += TILE) {
        uint64_t codes[TILE];
        size_t size = gk_min(count - done, TILE);
        if (!gk_integers_read(&d->integers, first + done, size, codes) ||
            !gk_packed_all_below(codes, size, d->inner->count))
            return false;
        for (size_t i = 0; words && all_words && i < size; i++)
            words[done + i] = all_words[codes[i]];
        for (size_t i = 0; payloads && all_payloads && i < size; i++)
            payloads[done + i] = all_payloads[codes[i]];
        for (size_t i = 0; !whole && i < size; i++)
            if (!(words
                      ? gk_array_read_words(d->inner, codes[i], 1, &words[done + i], memory)
                      : gk_array_read_payloads(d->inner, codes[i], 1, &payloads[done + i], memory)))
                return false;
    }
    return true;
}

/* Words */

static bool read_decimals(const gk_array_decoder *d, size_t first, size_t count, uint64_t *words) {
    double factor = gk_power_of_ten(d->scale);
    if (!gk_integers_read(&d->integers, first, count, words)) return false;
    for (size_t i = 0; i < count; i++) {
        double real = (double)(int64_t)words[i] / factor;
        memcpy(&words[i], &real, sizeof real);
    }
    if (d->exception_count == 0) return true;
    size_t start = gk_packed_search(&d->exceptions, 0, d->exception_count, first);
    size_t at = start;
    for (uint64_t next = first; at < d->exception_count; at++) {
        uint64_t place = gk_packed_at(&d->exceptions, at);
        if (place >= first + count) break;
        if (place < next) return false;
        words[place - first] = gk_load64(d->floats + 8 * at);
        next = place + 1;
    }
    return count < d->count || at - start == d->exception_count;
}

static void read_singles(const uint8_t *singles, size_t count, uint64_t *words) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = gk_load32(singles + 4 * i);
        float single;
        memcpy(&single, &bits, sizeof single);
        words[i] = gk_float_bits(single);
    }
}

bool gk_array_read_words(gk_array_decoder *d, size_t first, size_t count, uint64_t *words,
                         const gk_decode_memory *memory) {
    switch (d->encoding) {
    case GK_ARRAY_INTEGERS: return gk_integers_read(&d->integers, first, count, words);
    case GK_ARRAY_DECIMALS: return read_decimals(d, first, count, words);
    case GK_ARRAY_SINGLES: read_singles(d->floats + 4 * first, count, words); return true;
    case GK_ARRAY_DOUBLES:
        for (size_t i = 0; i < count; i++)
            words[i] = gk_load64(d->floats + 8 * (first + i));
        return true;
    default: return read_dictionary(d, first, count, words, NULL, memory);
    }
}

/* Payloads. Where their size is not known beforehand, they get room for the most that it can be,
 * and the arena gets back what is left. */

static bool read_frames(gk_array_decoder *d, size_t first, size_t count, gk_bytes *payloads,
                        const gk_decode_memory *memory) {
    gk_interval bytes;
    if (!gk_offsets_read(&d->offsets, first, count, payloads, &bytes)) return false;
    uint8_t *at = gk_arena_take(memory->arena, bytes.size, 1);
    if (!at || !gk_frames_copy(&d->frames, bytes.start, bytes.size, at, memory->zstd, memory->kept))
        return false;
    for (size_t i = 0; i < count; at += payloads[i++].size)
        payloads[i].data = at;
    return true;
}

static bool read_symbols(gk_array_decoder *d, size_t first, size_t count, gk_bytes *payloads,
                         const gk_decode_memory *memory) {
    gk_interval interval;
    if (!gk_offsets_read(&d->offsets, first, count, payloads, &interval)) return false;
    const uint8_t *codes = d->codes + interval.start;
    gk_prefetch_start((gk_bytes){codes, interval.size}, 512);
    uint8_t *at = gk_arena_take(memory->arena, interval.size, GK_SYMBOL_SIZE);
    if (at)
        at = gk_symbols_decode(d->symbols, (gk_bytes){codes, interval.size}, payloads, count, at);
    if (at) gk_arena_end_at(memory->arena, at);
    return at;
}

void gk_array_attach_codes(gk_array_decoder *d, gk_array *values, gk_arena *arena) {
    if (d->encoding != GK_ARRAY_SYMBOLS) return;
    gk_coded_texts *coded = gk_arena_take(arena, 1, sizeof *coded);
    gk_bytes *codes = gk_arena_take(arena, d->count, sizeof *codes);
    gk_interval all;
    if (!coded || !codes || !gk_offsets_read(&d->offsets, 0, d->count, codes, &all)) return;
    const uint8_t *at = d->codes + all.start;
    for (size_t i = 0; i < d->count; at += codes[i++].size)
        codes[i].data = at;
    *coded = (gk_coded_texts){d->symbols, d->count, values->payloads, codes};
    values->coded = coded;
}

/* Decodes the inner array's payloads, and gives their size in all, which must be below 2^31. */
static bool read_inner(gk_array_decoder *d, size_t first, size_t count, gk_bytes *payloads,
                       size_t *size, const gk_decode_memory *memory) {
    if (!gk_array_read_payloads(d->inner, first, count, payloads, memory)) return false;
    *size = gk_array_bytes(&(gk_array){.count = count, .payloads = payloads});
    return *size <= INT32_MAX;
}

static bool read_times(gk_array_decoder *d, size_t first, size_t count, gk_bytes *payloads,
                       const gk_decode_memory *memory) {
    uint64_t *fields = gk_arena_take(memory->arena, GK_TIME_FIELDS * count, sizeof *fields);
    size_t zone_bytes = 0;
    for (size_t field = 0; field < GK_TIME_FIELDS; field++)
        if (!fields || !gk_integers_read(&d->fields[field], first, count, fields + field * count))
            return false;
    if (d->inner && !read_inner(d, first, count, payloads, &zone_bytes, memory)) return false;
    uint8_t *at =
        gk_arena_take(memory->arena, count * GK_TIME_FIELDS * GK_VARINT_MAX + zone_bytes, 1);
    if (!at) return false;
    for (size_t i = 0; i < count; i++) {
        uint8_t *start = at;
        at = gk_store_varint(at, gk_zigzag((int64_t)fields[i]));
        at = gk_store_varint(at, fields[count + i]);
        at = gk_store_varint(at, gk_zigzag((int64_t)fields[2 * count + i]));
        if (d->inner) at = mempcpy(at, payloads[i].data, payloads[i].size);
        payloads[i] = gk_bytes_between(start, at);
    }
    gk_arena_end_at(memory->arena, at);
    return true;
}

static bool read_lists(gk_array_decoder *d, size_t first, size_t count, gk_bytes *payloads,
                       const gk_decode_memory *memory) {
    gk_type_code code = (gk_type_code)gk_type_code_item(d->code);
    gk_interval items;
    uint64_t *words = NULL;
    gk_bytes *views = NULL;
    size_t size = 0;
    if (!gk_offsets_read(&d->offsets, first, count, payloads, &items)) return false;
    if (items.size && gk_type_code_is_word(code)) {
        words = gk_arena_take(memory->arena, items.size, sizeof *words);
        if (!words || !gk_array_read_words(d->inner, items.start, items.size, words, memory))
            return false;
    } else if (items.size) {
        views = gk_arena_take(memory->arena, items.size, sizeof *views);
        if (!views || !read_inner(d, items.start, items.size, views, &size, memory)) return false;
    }
    uint8_t *at = gk_arena_take(memory->arena, items.size * GK_VARINT_MAX + size, 1);
    if (!at) return false;
    for (size_t i = 0, item = 0; i < count; i++) {
        uint8_t *start = at;
        size_t end = item + payloads[i].size;
        for (; words && item < end; item++) {
            *at = (uint8_t)gk_payload_store_word(at + 1, code, words[item]);
            at += 1 + *at;
        }
        for (; views && item < end; item++)
            at = mempcpy(gk_store_varint(at, views[item].size), views[item].data, views[item].size);
        payloads[i] = gk_bytes_between(start, at);
    }
    gk_arena_end_at(memory->arena, at);
    return true;
}

bool gk_array_read_payloads(gk_array_decoder *d, size_t first, size_t count, gk_bytes *payloads,
                            const gk_decode_memory *memory) {
    switch (d->encoding) {
    case GK_ARRAY_FRAMES: return read_frames(d, first, count, payloads, memory);
    case GK_ARRAY_SYMBOLS: return read_symbols(d, first, count, payloads, memory);
    case GK_ARRAY_TIMES: return read_times(d, first, count, payloads, memory);
    case GK_ARRAY_LISTS: return read_lists(d, first, count, payloads, memory);
    default: return read_dictionary(d, first, count, NULL, payloads, memory);
    }
}
