/* An array gets the first of these encodings that suits it:
 *
 *    any type          dictionary   if few values are distinct
 *    int, bool, date   integers
 *    float             decimals, singles or doubles, whichever is smallest
 *    time of day       times
 *    list              lists        unless they have very many items
 *    string, json      symbols      unless the values are long, or zstd does much better
 *    the rest          frames
 *
 * A dictionary's entries, a list's items and a time's zones are arrays in turn. Choices are made
 * from small samples, so that an array is encoded only once. The scratch memory is a few words for
 * each value and item. */
#include "store/encoding/array_encoder.h"

#include <math.h>

#include "base/hash.h"
#include "store/encoding/distinct.h"
#include "store/encoding/integers.h"
#include "store/encoding/offsets.h"
#include "store/format.h"
#include "value/parse/digits.h"

enum {
    MOST_PLAIN = 32,     /* values */
    SAMPLED_WORDS = 32,  /* from which the width and the scale of numbers are judged */
    EXCEPTION_BITS = 80, /* about what a float takes that its column's scale does not fit */
    MOST_RAW = 1024,     /* the bytes, as of a small dictionary, that are not worth decompressing */
    MOST_ITEM_MEMORY = 1 << 20,
    MOST_SYMBOL_AVERAGE = 1024, /* the bytes of a value, beyond which a frame holds few others */
    MOST_SYMBOL_BYTES = 512 * 1024,
    /* Frames are chosen over symbols if they take less than this percentage of the space. They are
     * several times slower to write, and over ten times slower to read a value from. */
    FRAMES_PERCENT = 75,
    /* A table of symbols is kept while at most this part of the texts is new, and those take at
     * most this percentage of what the others would, give or take some bytes. */
    NEW_TEXT_SHARE = 8,
    NEW_CODES_PERCENT = 125,
    NEW_CODES_SLACK = 64,
    TABLE_LIFE_SHARE = 4, /* On average, a table is trained anew when this part has changed. */
};

void gk_array_encoder_init(gk_array_encoder *encoder, gk_budget *budget) {
    *encoder = (gk_array_encoder){.scratch.budget = budget, .compressor.budget = budget};
}

void gk_array_encoder_release(gk_array_encoder *encoder) {
    gk_arena_release(&encoder->scratch);
    gk_compressor_release(&encoder->compressor);
    gk_free(encoder->symbols);
    encoder->symbols = NULL;
}

static uint64_t *take_words(gk_array_encoder *encoder, size_t count) {
    return gk_arena_take(&encoder->scratch, count, sizeof(uint64_t));
}

static uint64_t *sizes_of(gk_array_encoder *encoder, const gk_array *values) {
    uint64_t *sizes = take_words(encoder, values->count);
    for (size_t i = 0; sizes && i < values->count; i++)
        sizes[i] = values->payloads[i].size;
    return sizes;
}

/* Numbers */

/* Gives a float times a power of ten, if dividing that gives back the very same bits. */
static inline bool scale_float(uint64_t bits, double factor, uint64_t *whole) {
    double scaled = gk_float_from_bits(bits) * factor;
    if (!(fabs(scaled) < 0x1p52)) return false;
    int64_t rounded = (int64_t)(scaled + copysign(0.5, scaled));
    double back = (double)rounded / factor;
    *whole = (uint64_t)rounded;
    return gk_float_bits(back) == bits;
}

/* Scales floats, lists the places of those that do not fit, and returns their number. Each of those
 * repeats a neighbour, so that it does not widen the rest. */
static size_t scale_floats(const uint64_t *floats, size_t count, unsigned scale, uint64_t *wholes,
                           uint64_t *exceptions) {
    double factor = gk_power_of_ten(scale);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (scale_float(floats[i], factor, &wholes[i])) continue;
        exceptions[found++] = i;
        wholes[i] = i ? wholes[i - 1] : 0;
    }
    size_t leading = 0;
    while (leading < found && exceptions[leading] == leading)
        leading++;
    for (size_t i = 0; leading < count && i < leading; i++)
        wholes[i] = wholes[leading];
    return found;
}

static size_t packed_bits(const uint64_t *words, size_t count) {
    gk_packed_range range = gk_packed_range_of(words, count);
    return count * gk_packed_width((uint64_t)range.most - (uint64_t)range.least);
}

typedef struct {
    size_t width; /* about the bits that a value takes without a dictionary */
    unsigned scale;
} number_plan;

static number_plan plan_numbers(const gk_array *values) {
    uint64_t sample[SAMPLED_WORDS];
    size_t count = gk_min(values->count, SAMPLED_WORDS);
    sample[0] = 0; /* The compiler cannot see that an array is never empty. */
    /* The steps are uneven, so as not to fall in with a cycle. */
    for (size_t i = 0; i < count; i++) {
        size_t start = i * values->count / count;
        sample[i] = values->words[start + i * i % ((i + 1) * values->count / count - start)];
    }
    if (values->code != GK_FLOAT) return (number_plan){packed_bits(sample, count) / count, 0};
    number_plan best = {64, GK_UNSCALED};
    size_t missed = count;
    for (unsigned scale = 0; scale <= GK_MAX_SCALE && missed; scale++) {
        uint64_t wholes[SAMPLED_WORDS];
        uint64_t exceptions[SAMPLED_WORDS];
        missed = scale_floats(sample, count, scale, wholes, exceptions);
        size_t width = (packed_bits(wholes, count) + missed * EXCEPTION_BITS) / count;
        if (width < best.width) best = (number_plan){width, scale};
    }
    return best;
}

static bool are_singles(const gk_array *floats) {
    for (size_t i = 0; i < floats->count; i++) {
        float single = (float)gk_float_from_bits(floats->words[i]);
        if (gk_float_bits(single) != floats->words[i]) return false;
    }
    return true;
}

/* Appends floats as decimals, unless that takes more than `most_width` bits for each. */
static bool add_decimals(gk_array_encoder *encoder, gk_buf *out, const gk_array *floats,
                         unsigned scale, size_t most_width) {
    size_t start = out->size;
    uint64_t *wholes = take_words(encoder, 2 * floats->count);
    if (!wholes) return true;
    uint64_t *exceptions = wholes + floats->count;
    size_t missed = scale_floats(floats->words, floats->count, scale, wholes, exceptions);
    gk_buf_add_byte(out, GK_ARRAY_DECIMALS);
    gk_buf_add_byte(out, (uint8_t)scale);
    gk_integers_add(out, wholes, floats->count, &encoder->scratch);
    gk_buf_add_varint(out, missed);
    gk_packed_add(out, exceptions, missed);
    for (size_t i = 0; i < missed; i++)
        gk_buf_add64(out, floats->words[exceptions[i]]);
    if (8 * (out->size - start) <= most_width * floats->count) return true;
    out->size = start;
    return false;
}

static void add_floats(gk_array_encoder *encoder, gk_buf *out, const gk_array *floats,
                       number_plan plan) {
    size_t width = are_singles(floats) ? 32 : 64;
    if (plan.width < width && add_decimals(encoder, out, floats, plan.scale, width)) return;
    gk_buf_add_byte(out, width == 32 ? GK_ARRAY_SINGLES : GK_ARRAY_DOUBLES);
    uint8_t *at = gk_buf_extend(out, floats->count * width / 8);
    for (size_t i = 0; at && width == 64 && i < floats->count; i++)
        gk_store64(at + 8 * i, floats->words[i]);
    for (size_t i = 0; at && width == 32 && i < floats->count; i++) {
        float single = (float)gk_float_from_bits(floats->words[i]);
        uint32_t bits;
        memcpy(&bits, &single, sizeof bits);
        gk_store32(at + 4 * i, bits);
    }
}

/* Times and lists. Their payloads may come unchecked from a base, and go into frames as they are if
 * they cannot be taken apart. */

static bool add_times(gk_array_encoder *encoder, gk_buf *out, const gk_array *times) {
    size_t count = times->count;
    uint64_t *fields = take_words(encoder, GK_TIME_FIELDS * count);
    gk_bytes *zones = gk_arena_take(&encoder->scratch, count, sizeof *zones);
    if (!fields || !zones) return true;
    size_t zone_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        gk_cursor cursor = {.rest = times->payloads[i]};
        fields[i] = (uint64_t)gk_unzigzag(gk_take_varint(&cursor));
        fields[count + i] = gk_take_varint(&cursor);
        fields[2 * count + i] = (uint64_t)gk_unzigzag(gk_take_varint(&cursor));
        zones[i] = cursor.rest;
        zone_bytes += cursor.rest.size;
        if (cursor.failed) return false;
    }
    gk_buf_add_byte(out, GK_ARRAY_TIMES);
    for (size_t field = 0; field < GK_TIME_FIELDS; field++)
        gk_integers_add(out, fields + field * count, count, &encoder->scratch);
    gk_buf_add_byte(out, zone_bytes > 0);
    if (zone_bytes) gk_array_add(encoder, out, &(gk_array){GK_STRING, count, .payloads = zones});
    return true;
}

/* Gives the number of items in each list and returns their sum, or else SIZE_MAX. */
static size_t count_items(const gk_array *lists, uint64_t *counts) {
    gk_type_code code = (gk_type_code)gk_type_code_item(lists->code);
    size_t least = code == GK_FLOAT ? 8 : 0;
    size_t most = gk_type_code_is_word(code) ? 8 : SIZE_MAX;
    size_t total = 0;
    for (size_t i = 0; i < lists->count; i++) {
        size_t count = 0;
        for (gk_cursor cursor = {.rest = lists->payloads[i]}; cursor.rest.size; count++) {
            size_t size = gk_take_sized(&cursor).size;
            if (cursor.failed || size < least || size > most) return SIZE_MAX;
        }
        total += counts[i] = count;
    }
    return total;
}

static bool add_lists(gk_array_encoder *encoder, gk_buf *out, const gk_array *lists) {
    gk_array items = {.code = (gk_type_code)gk_type_code_item(lists->code)};
    bool of_words = gk_type_code_is_word(items.code);
    size_t item_size = of_words ? sizeof(uint64_t) : sizeof(gk_bytes);
    uint64_t *counts = take_words(encoder, lists->count);
    if (!counts) return true;
    items.count = count_items(lists, counts);
    if (items.count > MOST_ITEM_MEMORY / item_size) return false;
    void *memory = gk_arena_take(&encoder->scratch, items.count, item_size);
    if (!memory) return true;
    uint64_t *words = of_words ? memory : NULL;
    gk_bytes *payloads = of_words ? NULL : memory;
    for (size_t i = 0, item = 0; i < lists->count; i++) {
        const uint8_t *at = lists->payloads[i].data;
        for (size_t end = item + counts[i]; item < end; item++) {
            gk_bytes payload = gk_load_sized(at);
            if (words)
                words[item] = gk_cell_word((gk_cell){0, items.code, payload});
            else
                payloads[item] = payload;
            at = payload.data + payload.size;
        }
    }
    gk_buf_add_byte(out, GK_ARRAY_LISTS);
    gk_offsets_add(out, counts, lists->count);
    items.words = words;
    items.payloads = payloads;
    if (items.count) gk_array_add(encoder, out, &items);
    return true;
}

/* Text and other bytes */

/* Trains a table of symbols, and tries it against zstd on a frame from the middle of the texts. */
static bool symbols_suit(gk_array_encoder *encoder, gk_buf *out, const gk_array *texts,
                         uint64_t *sizes) {
    size_t start = out->size;
    gk_array trial = {texts->code, .payloads = texts->payloads + texts->count / 2};
    trial.count =
        gk_frame_add(&encoder->compressor, out, trial.payloads, texts->count - texts->count / 2);
    size_t as_frame = out->size - start;
    out->size = start;
    gk_symbols_train(encoder->symbols, texts);
    gk_symbol_table_add(encoder->symbols, out);
    size_t raw = gk_array_bytes(&trial);
    size_t as_symbols = (out->size - start) * raw / gk_array_bytes(texts);
    out->size = start;
    bool encoded = gk_symbols_encode(encoder->symbols, &trial, out, sizes);
    as_symbols += out->size - start;
    out->size = start;
    return encoded && as_symbols < raw && 100 * as_frame >= FRAMES_PERCENT * as_symbols;
}

/* Finds each text's codes by its address. Lists the texts that have none, and returns their number.
 */
static size_t find_codes(const gk_array *texts, gk_bytes *codes, gk_bytes *others) {
    const gk_coded_texts coded = *texts->coded;
    uintptr_t last = (uintptr_t)coded.texts[coded.count - 1].data;
    size_t count = 0;
    size_t at = 0;
    for (size_t i = 0; i < texts->count; i++) {
        gk_bytes text = texts->payloads[i];
        uintptr_t address = (uintptr_t)text.data;
        while (address <= last && at + 1 < coded.count &&
               (uintptr_t)coded.texts[at].data + coded.texts[at].size <= address && text.size)
            at++;
        bool found = coded.texts[at].data == text.data && coded.texts[at].size == text.size;
        codes[i] = found ? coded.codes[at] : (gk_bytes){text.size ? NULL : coded.codes->data, 0};
        if (!codes[i].data) others[count++] = text;
        at += found && at + 1 < coded.count;
    }
    return count;
}

/* Appends the codes of texts that a base has mostly compressed already, unless its table no longer
 * suits them. Codes that are neighbours there are copied together. */
static bool reuse_codes(gk_array_encoder *encoder, gk_buf *out, const gk_array *texts, size_t total,
                        uint64_t *sizes) {
    gk_bytes *codes = gk_arena_take(&encoder->scratch, 2 * texts->count, sizeof *codes);
    if (!codes) return false;
    gk_array others = {texts->code, find_codes(texts, codes, codes + texts->count),
                       .payloads = codes + texts->count};
    size_t start = out->size;
    /* Nothing records a table's age, so it is retrained at random, by a hash and in proportion to
     * the change. Otherwise many small changes would leave it unsuited to the texts. */
    uint64_t draw =
        gk_hash((gk_bytes){(const uint8_t *)&total, sizeof total}, others.count) % texts->count;
    if (others.count > texts->count / NEW_TEXT_SHARE || draw < TABLE_LIFE_SHARE * others.count ||
        !gk_symbols_load(encoder->symbols, texts->coded->table))
        return false;
    bool encoded = gk_symbols_encode(encoder->symbols, &others, out, sizes);
    size_t new_codes = out->size - start;
    size_t new_bytes = gk_array_bytes(&others);
    size_t old_codes = gk_array_bytes(&(gk_array){.count = texts->count, .payloads = codes});
    uint8_t *at = encoded ? gk_arena_take(&encoder->scratch, new_codes, 1) : NULL;
    if (at && new_codes) memcpy(at, out->data + start, new_codes);
    out->size = start;
    if (!at || 100 * (new_codes - gk_min(new_codes, NEW_CODES_SLACK)) * (total - new_bytes) >
                   NEW_CODES_PERCENT * new_bytes * old_codes)
        return false;
    for (size_t i = 0, next = 0; next < others.count; i++)
        if (!codes[i].data) {
            codes[i] = (gk_bytes){at, sizes[next++]};
            at += codes[i].size;
        }
    gk_buf_add_byte(out, GK_ARRAY_SYMBOLS);
    gk_symbol_table_add(encoder->symbols, out);
    gk_buf_add_varint(out, old_codes + new_codes);
    gk_bytes run = {codes->data, 0};
    for (size_t i = 0; i < texts->count; i++) {
        if (codes[i].data != run.data + run.size && codes[i].size) {
            gk_buf_add_bytes(out, run);
            run = (gk_bytes){codes[i].data, 0};
        }
        run.size += sizes[i] = codes[i].size;
    }
    gk_buf_add_bytes(out, run);
    gk_offsets_add(out, sizes, texts->count);
    return true;
}

static bool add_symbols(gk_array_encoder *encoder, gk_buf *out, const gk_array *texts) {
    size_t total = gk_array_bytes(texts);
    if (total <= GK_FRAME_SIZE || total > MOST_SYMBOL_BYTES ||
        total / texts->count > MOST_SYMBOL_AVERAGE)
        return false;
    if (!encoder->symbols) encoder->symbols = gk_symbol_encoder_new(encoder->scratch.budget);
    encoder->scratch.failed |= !encoder->symbols;
    uint64_t *sizes = take_words(encoder, texts->count);
    if (!encoder->symbols || !sizes) return true;
    if (texts->coded && reuse_codes(encoder, out, texts, total, sizes)) return true;
    if (!symbols_suit(encoder, out, texts, sizes)) return false;
    size_t start = out->size;
    gk_buf_add_byte(out, GK_ARRAY_SYMBOLS);
    gk_symbol_table_add(encoder->symbols, out);
    size_t codes = out->size;
    /* The trial may have been unlike the rest, which is then no smaller for it. */
    if (!gk_symbols_encode(encoder->symbols, texts, out, sizes) || out->size - start >= total) {
        out->size = start;
        return false;
    }
    gk_buf_size_from(out, codes);
    gk_offsets_add(out, sizes, texts->count);
    return true;
}

static void add_frames(gk_array_encoder *encoder, gk_buf *out, const gk_array *values) {
    uint64_t *sizes = sizes_of(encoder, values);
    if (!sizes) return;
    gk_buf_add_byte(out, GK_ARRAY_FRAMES);
    bool raw = gk_array_bytes(values) <= MOST_RAW;
    gk_frames_add(raw ? NULL : &encoder->compressor, out, values, &encoder->scratch);
    gk_offsets_add(out, sizes, values->count);
}

/* Any type */

static void add_without_dictionary(gk_array_encoder *encoder, gk_buf *out, const gk_array *values,
                                   number_plan plan) {
    gk_type_code code = values->code;
    if (code == GK_FLOAT) {
        add_floats(encoder, out, values, plan);
    } else if (values->words) {
        gk_buf_add_byte(out, GK_ARRAY_INTEGERS);
        gk_integers_add(out, values->words, values->count, &encoder->scratch);
    } else {
        bool added = code & GK_LIST                         ? add_lists(encoder, out, values)
                     : gk_type_has_time((gk_type)code)      ? add_times(encoder, out, values)
                     : code == GK_STRING || code == GK_JSON ? add_symbols(encoder, out, values)
                                                            : false;
        if (!added) add_frames(encoder, out, values);
    }
}

/* Returns how many entries a dictionary may have. For numbers, its codes must be at most half as
 * wide as they are, and its entries a quarter as many. */
static size_t most_entries(const gk_array *values, number_plan plan) {
    if (!values->words) return gk_min(values->count / 2, GK_MOST_DISTINCT);
    if (plan.width < 2) return 0;
    return gk_min(gk_min(values->count / 4, GK_MOST_DISTINCT), (size_t)1 << plan.width / 2);
}

/* Without a dictionary, payloads are taken to shrink by half and to need four bits for a size. */
static bool dictionary_pays(const gk_array *values, const gk_array *entries) {
    size_t code_bits = values->count * gk_bit_width(entries->count - 1);
    return values->words || code_bits + 4 * (gk_array_bytes(entries) + entries->count) <
                                4 * (gk_array_bytes(values) + values->count);
}

static number_plan plan_of(const gk_array *values) {
    return values->words ? plan_numbers(values) : (number_plan){0};
}

void gk_array_add(gk_array_encoder *encoder, gk_buf *out, const gk_array *values) {
    number_plan plan = plan_of(values);
    size_t most = most_entries(values, plan);
    gk_arena mark = encoder->scratch;
    gk_distinct distinct;
    if (!most || !gk_distinct_find(values, most, &encoder->scratch, &distinct) ||
        !dictionary_pays(values, &distinct.values)) {
        gk_arena_rewind(&encoder->scratch, &mark);
        add_without_dictionary(encoder, out, values, plan);
        return;
    }
    gk_buf_add_byte(out, GK_ARRAY_DICTIONARY);
    gk_buf_add_varint(out, distinct.values.count);
    gk_integers_add(out, distinct.codes, values->count, &encoder->scratch);
    add_without_dictionary(encoder, out, &distinct.values, plan_of(&distinct.values));
}

bool gk_array_is_small(const gk_array *values) {
    return values->count <= MOST_PLAIN &&
           (!values->payloads || gk_array_bytes(values) < GK_FRAME_SIZE);
}

static void add_plain_floats(gk_array_encoder *encoder, gk_buf *out, const gk_array *floats) {
    uint64_t wholes[MOST_PLAIN];
    uint64_t exceptions[MOST_PLAIN];
    for (unsigned scale = 0; scale <= GK_MAX_SCALE; scale++) {
        if (scale_floats(floats->words, floats->count, scale, wholes, exceptions)) continue;
        gk_buf_add_byte(out, (uint8_t)scale);
        gk_packed_add(out, wholes, floats->count);
        return;
    }
    uint8_t bits[8 * MOST_PLAIN];
    for (size_t i = 0; i < floats->count; i++)
        gk_store64(bits + 8 * i, floats->words[i]);
    gk_buf_add_byte(out, GK_UNSCALED);
    gk_blob_add(&encoder->compressor, out, (gk_bytes){bits, 8 * floats->count});
}

void gk_array_add_plain(gk_array_encoder *encoder, gk_buf *out, const gk_array *values) {
    if (values->code == GK_FLOAT) {
        add_plain_floats(encoder, out, values);
    } else if (values->words) {
        gk_packed_add(out, values->words, values->count);
    } else {
        const uint64_t *sizes = sizes_of(encoder, values);
        if (sizes) gk_packed_add(out, sizes, values->count);
        gk_frame_add(&encoder->compressor, out, values->payloads, values->count);
    }
}
