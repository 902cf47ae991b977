/* Training and encoding both tokenize text: they cut it, from left to right, into the longest
 * symbols that match.
 *
 *    texts --fill_lane--> lanes of text --tokenize--> lanes of tokens --+--count, choose--> table
 *                                                                       +--emit--> codes
 *
 * Where a token starts depends on the one before, and a lookup takes some twenty cycles. So a block
 * of text is split into lanes, which are tokenized side by side and without a branch. In a lane
 * each text is followed by the byte END, which no symbol has and which is therefore escaped.
 *
 * Training starts with a symbol for each byte. Each round tokenizes a new and larger sample, and
 * keeps the tokens, and the pairs of neighbouring tokens, that cover most of it. */
#include "store/encoding/symbol_encoder.h"

enum {
    END = 0xFF,
    LANES = 8,
    LANE_SIZE = 1024,
    BLOCK_SIZE = LANES * LANE_SIZE,
    STEPS = 16, /* the tokens that each lane takes between two looks at its end */
    PREFIX_BITS = 10,
    PREFIXES = 1 << PREFIX_BITS,
    PAIRS = 1 << 16,
};

enum {
    ROUNDS = 4,
    SAMPLED_SHARE = 8,   /* The last sample is this fraction of the text, and at most a block. */
    LEAST_SAMPLE = 2048, /* for the last round */
    MOST_PIECES = 1024,  /* in a sample */
    PIECE_SIZE = 128,    /* the most that a sample takes from one text at once */
    LEAST_PAIR_COUNT = 3,
    SINGLE_GAIN = 3, /* what a symbol of one byte is worth; without it the byte takes two */
    MOST_GAIN = 511,
    MOST_CANDIDATES = 2 * 256 + BLOCK_SIZE / LEAST_PAIR_COUNT,
};

/* A match is a symbol's size, above its code. */
enum { ESCAPED = 1 << 8 | GK_ESCAPE };

typedef struct {
    uint64_t bytes; /* the first in the lowest place, and zeros after the last */
    uint16_t gain;
    uint8_t size;
} symbol;

struct gk_symbol_encoder {
    symbol symbols[GK_ESCAPE];
    size_t count;

    /* These find the longest symbol at a place. Those of three bytes or more go by a hash of their
     * first three, and a hash has room for one symbol. */
    uint32_t singles[256];
    uint64_t long_bytes[PREFIXES];
    uint64_t long_masks[PREFIXES];
    uint16_t long_matches[PREFIXES];
    uint16_t doubles[PAIRS]; /* XOR the match of the first byte, so that 0 falls back on that */

    /* A lane's length is no power of two, or all lanes would share a few sets of the cache. */
    uint8_t text[LANES][LANE_SIZE + STEPS + 2 * GK_SLACK];
    uint8_t codes[LANES][LANE_SIZE + STEPS + 2 * GK_SLACK];
    uint8_t first_bytes[LANES][LANE_SIZE + STEPS + 2 * GK_SLACK]; /* of each token */
    size_t token_counts[LANES];

    uint16_t pair_counts[PAIRS]; /* by two codes; all 0 between rounds */
    uint16_t pairs_met[BLOCK_SIZE + 1];
    symbol candidates[MOST_CANDIDATES];
    uint16_t by_gain[MOST_CANDIDATES];
};

/* Some texts as one run of bytes, with END after each. */
typedef struct {
    const gk_bytes *text;
    size_t offset; /* in that text */
    size_t left;
} stream;

static inline size_t prefix_hash(uint64_t bytes) {
    return (uint32_t)bytes * (0x9E3779B1U << 8) >> (32 - PREFIX_BITS);
}

static void clear_prefix(gk_symbol_encoder *encoder, size_t hash) {
    encoder->long_masks[hash] = 0;
    encoder->long_bytes[hash] = 1; /* which nothing matches under that mask */
}

static void clear_table(gk_symbol_encoder *encoder) {
    for (size_t code = 0; code < encoder->count; code++) {
        encoder->doubles[(uint16_t)encoder->symbols[code].bytes] = 0;
        clear_prefix(encoder, prefix_hash(encoder->symbols[code].bytes));
    }
    for (size_t byte = 0; byte < 256; byte++)
        encoder->singles[byte] = ESCAPED;
    encoder->count = 0;
}

gk_symbol_encoder *gk_symbol_encoder_new(gk_budget *budget) {
    gk_symbol_encoder *encoder = gk_alloc(budget, 1, sizeof *encoder);
    for (size_t hash = 0; encoder && hash < PREFIXES; hash++)
        clear_prefix(encoder, hash);
    return encoder;
}

/* Gives a symbol the next code, unless its place is taken. */
static void add_symbol(gk_symbol_encoder *encoder, symbol added) {
    uint16_t match = (uint16_t)((size_t)added.size << 8 | encoder->count);
    if (added.size == 1) {
        encoder->singles[added.bytes] = match;
    } else if (added.size == 2) {
        if (encoder->doubles[added.bytes]) return;
        encoder->doubles[added.bytes] = match;
    } else {
        size_t hash = prefix_hash(added.bytes);
        if (encoder->long_masks[hash]) return;
        encoder->long_bytes[hash] = added.bytes;
        encoder->long_masks[hash] = gk_byte_mask(added.size);
        encoder->long_matches[hash] = match;
    }
    encoder->symbols[encoder->count++] = added;
}

/* Replaces the table by as many candidates as fit, taken in the order of `by_gain`. */
static void fill_table(gk_symbol_encoder *encoder, size_t candidates) {
    clear_table(encoder);
    for (size_t i = 0; i < candidates && encoder->count < GK_ESCAPE; i++)
        add_symbol(encoder, encoder->candidates[encoder->by_gain[i]]);
    for (const symbol *at = encoder->symbols; at < encoder->symbols + encoder->count; at++)
        if (at->size == 2)
            encoder->doubles[at->bytes] ^= (uint16_t)encoder->singles[at->bytes & 255];
}

/* Lists the candidates by falling gain, and fills the table from them. */
static void choose(gk_symbol_encoder *encoder, size_t count) {
    uint16_t starts[MOST_GAIN + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[MOST_GAIN - encoder->candidates[i].gain + 1]++;
    for (size_t i = 1; i <= MOST_GAIN; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        encoder->by_gain[starts[MOST_GAIN - encoder->candidates[i].gain]++] = (uint16_t)i;
    fill_table(encoder, count);
}

/* Moves `size` bytes of a stream into a lane, and pads them with END. A text may be cut anywhere.
 */
static void fill_lane(stream *from, uint8_t *lane, size_t size) {
    const gk_bytes *text = from->text;
    size_t offset = from->offset;
    for (uint8_t *at = lane; at < lane + size; text++, offset = 0) {
        gk_bytes rest = gk_bytes_after(*text, offset);
        size_t room = (size_t)(lane + size - at);
        if (rest.size >= room) {
            memcpy(at, rest.data, room);
            offset += room;
            break;
        }
        if (rest.size <= GK_SLACK)
            memcpy(at, rest.data, GK_SLACK);
        else
            memcpy(at, rest.data, rest.size);
        at += rest.size;
        *at++ = END;
    }
    memset(lane + size, END, STEPS + GK_SYMBOL_SIZE);
    *from = (stream){text, offset, from->left - size};
}

/* Takes the token at a place, and returns its size. */
GK_INLINE size_t take_token(gk_symbol_encoder *encoder, const uint8_t *at, size_t lane,
                            size_t step) {
    uint64_t bytes = gk_load64(at);
    size_t hash = prefix_hash(bytes);
    size_t longer = encoder->long_matches[hash];
    size_t shorter = encoder->doubles[(uint16_t)bytes] ^ encoder->singles[(uint8_t)bytes];
    encoder->first_bytes[lane][step] = (uint8_t)bytes;
    /* With both at hand, the compiler chooses between them without a branch. */
    __asm__("" : "+r"(shorter), "+r"(longer));
    size_t match =
        (bytes & encoder->long_masks[hash]) == encoder->long_bytes[hash] ? longer : shorter;
    encoder->codes[lane][step] = (uint8_t)match;
    return match >> 8;
}

/* Tokenizes the next block of a stream. A lane that has ended goes on through its padding, a byte a
 * token, and those tokens are left out of its count. */
static void tokenize(gk_symbol_encoder *encoder, stream *from) {
    size_t share = gk_min((from->left + LANES - 1) / LANES, LANE_SIZE);
    const uint8_t *at[LANES];
    const uint8_t *ends[LANES];
    size_t overruns[LANES] = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t size = gk_min(share, from->left);
        fill_lane(from, encoder->text[lane], size);
        at[lane] = encoder->text[lane];
        ends[lane] = at[lane] + size;
    }
    size_t step = 0;
    for (bool more = true; more;) {
        do {
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LANES; lane++)
                at[lane] += take_token(encoder, at[lane], lane, step);
        } while (++step % STEPS);
        more = false;
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++) {
            const uint8_t *within = at[lane] < ends[lane] ? at[lane] : ends[lane];
            more |= within != ends[lane];
            overruns[lane] += (size_t)(at[lane] - within);
            at[lane] = within;
        }
    }
    for (size_t lane = 0; lane < LANES; lane++)
        encoder->token_counts[lane] = step - overruns[lane];
}

static inline symbol candidate(uint64_t bytes, size_t size, size_t count) {
    size_t gain = count * (size == 1 ? SINGLE_GAIN : size);
    return (symbol){bytes, (uint16_t)gk_min(gain, MOST_GAIN), (uint8_t)size};
}

/* Makes candidates of the block's tokens and of their frequent pairs, and returns their number. A
 * pair's count is taken less one, since among so many pairs some are frequent by chance. */
static size_t list_candidates(gk_symbol_encoder *encoder) {
    uint16_t counts[2 * 256] = {0}; /* by code, and then by escaped byte */
    size_t met = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        uint16_t pair = GK_ESCAPE;
        for (size_t i = 0, end = encoder->token_counts[lane]; i < end; i++) {
            size_t code = encoder->codes[lane][i];
            size_t escaped = 256U + encoder->first_bytes[lane][i];
            __asm__("" : "+r"(escaped));
            counts[code == GK_ESCAPE ? escaped : code]++;
            encoder->pairs_met[met] = pair = (uint16_t)((size_t)pair << 8 | code);
            met += ++encoder->pair_counts[pair] == LEAST_PAIR_COUNT;
        }
    }
    symbol *next = encoder->candidates;
    for (size_t code = 0; code < encoder->count; code++) {
        *next = candidate(encoder->symbols[code].bytes, encoder->symbols[code].size, counts[code]);
        next += counts[code] > 0;
    }
    for (size_t byte = 0; byte < END; byte++) {
        *next = candidate(byte, 1, counts[256 + byte]);
        next += counts[256 + byte] > 0;
    }
    for (const uint16_t *pair = encoder->pairs_met; pair < encoder->pairs_met + met; pair++) {
        if (*pair >> 8 == GK_ESCAPE || (*pair & 255) == GK_ESCAPE) continue;
        symbol first = encoder->symbols[*pair >> 8];
        symbol second = encoder->symbols[*pair & 255];
        if (first.size < GK_SYMBOL_SIZE)
            *next++ = candidate(first.bytes | second.bytes << 8 * first.size,
                                gk_min((size_t)first.size + second.size, GK_SYMBOL_SIZE),
                                encoder->pair_counts[*pair] - 1U);
    }
    memset(encoder->pair_counts, 0, sizeof encoder->pair_counts);
    return (size_t)(next - encoder->candidates);
}

/* Draws pieces of the texts, of about `size` bytes in all. */
static stream draw_sample(const gk_array *texts, size_t size, uint64_t *seed, gk_bytes *pieces) {
    size_t drawn = 0;
    for (size_t i = 0; i < MOST_PIECES && drawn < size; i++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        gk_bytes text = texts->payloads[(*seed >> 32) * texts->count >> 32];
        if (text.size > PIECE_SIZE)
            text = (gk_bytes){text.data + (*seed >> 8) % (text.size - PIECE_SIZE + 1), PIECE_SIZE};
        pieces[i] = text;
        drawn += text.size + 1;
    }
    return (stream){pieces, 0, gk_min(drawn, BLOCK_SIZE)};
}

void gk_symbols_train(gk_symbol_encoder *encoder, const gk_array *texts) {
    size_t last = gk_clamp(gk_array_bytes(texts) / SAMPLED_SHARE, LEAST_SAMPLE, BLOCK_SIZE);
    gk_bytes pieces[MOST_PIECES];
    uint64_t seed = 0;
    clear_table(encoder);
    for (size_t byte = 0; byte < END; byte++)
        add_symbol(encoder, candidate(byte, 1, 0));
    for (size_t round = 1; round <= ROUNDS; round++) {
        size_t size = gk_max(last >> (ROUNDS - round), LEAST_SAMPLE / 2);
        stream sample = draw_sample(texts, size, &seed, pieces);
        tokenize(encoder, &sample);
        choose(encoder, list_candidates(encoder));
    }
    /* The format wants the codes in order of size. */
    for (size_t code = 0; code < encoder->count; code++) {
        encoder->candidates[code] = encoder->symbols[code];
        encoder->candidates[code].gain = (uint16_t)(GK_SYMBOL_SIZE - encoder->symbols[code].size);
    }
    choose(encoder, encoder->count);
}

bool gk_symbols_load(gk_symbol_encoder *encoder, const gk_symbol_table *table) {
    for (size_t code = 0; code < table->count; code++) {
        const uint8_t *bytes = table->bytes + (table->entries[code] >> 4);
        size_t size = table->entries[code] & 15;
        if (memchr(bytes, END, size)) return false;
        encoder->candidates[code] = candidate(gk_load64(bytes) & gk_byte_mask(size), size, 0);
        encoder->by_gain[code] = (uint16_t)code;
    }
    fill_table(encoder, table->count);
    return encoder->count == table->count;
}

void gk_symbol_table_add(const gk_symbol_encoder *encoder, gk_buf *out) {
    uint8_t *counts = gk_buf_room(out, GK_SYMBOL_SIZE * (1 + encoder->count));
    if (!counts) return;
    uint8_t *at = (uint8_t *)memset(counts, 0, GK_SYMBOL_SIZE) + GK_SYMBOL_SIZE;
    for (size_t code = 0; code < encoder->count; code++) {
        counts[encoder->symbols[code].size - 1]++;
        gk_store64(at, encoder->symbols[code].bytes);
        at += encoder->symbols[code].size;
    }
    gk_buf_end_at(out, at);
}

/* Returns a bit for each of 64 codes, which is set if the code is GK_ESCAPE. */
static inline uint64_t find_escapes(const uint8_t *codes) {
    uint64_t found = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 64; i += 8) {
        uint64_t word = gk_load64(codes + i);
        word &= ((word & GK_EACH_BYTE(0x7F)) + GK_EACH_BYTE(1)) & GK_EACH_BYTE(0x80);
        found |= word * 0x2040810204081 >> 56 << i;
    }
    return found;
}

/* Where the codes go, and where each text's codes end. */
typedef struct {
    gk_buf *out;
    uint64_t *ends;
    size_t ended;
    size_t count;
} sink;

/* Appends a lane's codes, with its byte after each escape, and without those of END. Returns false
 * if the buffer fails or there are too many of those. */
static bool emit(const gk_symbol_encoder *encoder, size_t lane, sink *to) {
    if (!gk_buf_room(to->out, 2 * (size_t)LANE_SIZE)) return false;
    uint8_t *out = to->out->data;
    uint64_t *ends = to->ends;
    size_t at = to->out->size;
    size_t ended = to->ended;
    for (size_t done = 0; done < encoder->token_counts[lane]; done += 64) {
        const uint8_t *codes = encoder->codes[lane] + done;
        size_t size = gk_min(encoder->token_counts[lane] - done, 64);
        size_t copied = 0;
        for (uint64_t bits = find_escapes(codes) & UINT64_MAX >> (64 - size); bits;
             bits &= bits - 1) {
            size_t escape = (size_t)__builtin_ctzll(bits);
            uint8_t byte = encoder->first_bytes[lane][done + escape];
            if (ended == to->count) return false;
            memcpy(out + at, codes + copied, 64);
            ends[ended] = at += escape - copied;
            out[at + 1] = byte;
            ended += byte == END;
            at += 2 * (size_t)(byte != END);
            copied = escape + 1;
        }
        memcpy(out + at, codes + copied, 64);
        at += size - copied;
    }
    to->out->size = at;
    to->ended = ended;
    return true;
}

bool gk_symbols_encode(gk_symbol_encoder *encoder, const gk_array *texts, gk_buf *out,
                       uint64_t *sizes) {
    uint64_t start = out->size;
    sink to = {out, sizes, 0, texts->count};
    for (stream from = {texts->payloads, 0, gk_array_bytes(texts) + texts->count}; from.left;) {
        tokenize(encoder, &from);
        for (size_t lane = 0; lane < LANES; lane++)
            if (!emit(encoder, lane, &to)) return false;
    }
    for (size_t i = 0; i < texts->count; i++) {
        sizes[i] -= start;
        start += sizes[i];
    }
    return true;
}
