/* A radix sort on the bits that differ.
 *
 * One round looks at a window of sixteen bytes of every key, finds the bits that are not the same
 * in all of them, packs the first few dozen of those into a word beside the record's index, and
 * sorts the words. Common prefixes, leading zeros and constant fields so cost nothing. Records that
 * tie get another round, on a later window or on their values; a few are sorted by insertion. */
#include "sort/radix_sort.h"

#include "sort/word_sort.h"

#include <stdlib.h>

enum {
    WINDOW = 16,
    FEW = 20,
    MAX_FIELDS = 4,
    LEAST_GAP = 4,  /* fewer constant bits than this do not split a field */
    MAX_DEPTH = 24, /* of rounds, past which a comparison sort takes over */
};

typedef struct {
    bool in_value;
    size_t offset;
    uint64_t varying[2];
    size_t shortest;
    size_t longest;
} window;

typedef struct {
    struct {
        unsigned word;
        unsigned shift;
        unsigned width;
    } fields[MAX_FIELDS];
    size_t field_count;
    unsigned bits;
} bit_extract;

/* Matching stretches of the work arrays. */
typedef struct {
    gk_record *records;
    gk_record *spare;
    uint64_t *words;
    uint64_t *spare_words;
    size_t count;
} range;

static inline gk_bytes part(const gk_record *record, bool in_value) {
    return in_value ? gk_record_value(record) : gk_record_key(record);
}

GK_INLINE void load_window_of(const range *r, window *view, bool in_value) {
    size_t offset = view->offset;
    gk_bytes first = part(r->records, in_value);
    uint64_t base[2] = {gk_word_at(first, offset), gk_word_at(first, offset + 8)};
    window seen = {in_value, offset, {0, 0}, SIZE_MAX, 0};
    range all = *r;
    for (size_t i = 0; i < all.count; i++) {
        gk_bytes bytes = part(&all.records[i], in_value);
        uint64_t high = bytes.size >= offset + 8 ? gk_load64_big(bytes.data + offset)
                                                 : gk_word_at(bytes, offset);
        uint64_t low = bytes.size > offset + 8 ? gk_word_at(bytes, offset + 8) : 0;
        seen.varying[0] |= (all.words[i] = high) ^ base[0];
        seen.varying[1] |= (all.spare_words[i] = low) ^ base[1];
        seen.shortest = gk_min(seen.shortest, bytes.size);
        seen.longest = gk_max(seen.longest, bytes.size);
    }
    *view = seen;
}

/* Leaves each record's window in the two arrays of words. */
static void load_window(const range *r, window *view) {
    if (view->in_value)
        load_window_of(r, view, true);
    else
        load_window_of(r, view, false);
}

/* Moves the window to where the records first differ. Returns false if they differ at most in
 * trailing zeros. */
static bool find_window(const range *r, window *view) {
    for (;;) {
        load_window(r, view);
        bool more = view->longest > view->offset + WINDOW;
        if (view->varying[0] || (view->varying[1] && !more)) return true;
        if (more)
            view->offset += WINDOW - (gk_bit_width(view->varying[1]) + 7) / 8;
        else if (!view->in_value && view->shortest == view->longest)
            *view = (window){.in_value = true};
        else
            return false;
    }
}

static bit_extract plan_extract(const window *view, unsigned most) {
    bit_extract plan = {0};
    for (unsigned word = 0; word < 2; word++) {
        uint64_t left = view->varying[word];
        while (left && plan.field_count < MAX_FIELDS && plan.bits < most) {
            unsigned top = gk_bit_width(left);
            unsigned bottom = top;
            while (left && bottom - gk_bit_width(left) < LEAST_GAP) {
                bottom = gk_bit_width(left) - 1;
                left ^= (uint64_t)1 << bottom;
            }
            unsigned width = (unsigned)gk_min(top - bottom, most - plan.bits);
            plan.fields[plan.field_count].word = word;
            plan.fields[plan.field_count].shift = top - width;
            plan.fields[plan.field_count++].width = width;
            plan.bits += width;
        }
    }
    return plan;
}

static inline uint64_t rotate_left(uint64_t word, unsigned bits) {
    return word << bits | word >> (-bits & 63);
}

/* Replaces each word by its extracted bits, above the index of its record. Unused fields have no
 * width. */
static void extract_bits(const range *r, const bit_extract *plan, unsigned index_bits) {
    const uint64_t *from[MAX_FIELDS];
    uint64_t masks[MAX_FIELDS];
    unsigned rotations[MAX_FIELDS];
    unsigned place = index_bits + plan->bits;
    for (size_t f = 0; f < MAX_FIELDS; f++) {
        place -= plan->fields[f].width;
        from[f] = plan->fields[f].word ? r->spare_words : r->words;
        masks[f] = (((uint64_t)1 << plan->fields[f].width) - 1) << place;
        rotations[f] = (place - plan->fields[f].shift) % 64;
    }
    uint64_t *words = r->words;
    bool many = plan->field_count > 2;
    for (size_t i = 0, count = r->count; i < count; i++) {
        uint64_t word = i | (rotate_left(from[0][i], rotations[0]) & masks[0]) |
                        (rotate_left(from[1][i], rotations[1]) & masks[1]);
        if (many)
            word |= (rotate_left(from[2][i], rotations[2]) & masks[2]) |
                    (rotate_left(from[3][i], rotations[3]) & masks[3]);
        words[i] = word;
    }
}

static void insertion_sort(gk_record *records, size_t count) {
    for (size_t i = 1; i < count; i++) {
        gk_record record = records[i];
        size_t at = i;
        for (; at > 0 && gk_record_compare(&records[at - 1], &record) > 0; at--)
            records[at] = records[at - 1];
        records[at] = record;
    }
}

static void sort_into_spare(const range *r, window view, unsigned depth);

/* Sorts each run of records whose words tie. The records are in `spare`, and stay there. */
static void break_ties(const range *r, const uint64_t *words, unsigned index_bits, window view,
                       unsigned depth) {
    for (size_t start = 0, end = 1; end < r->count; start = end++) {
        if ((words[start] ^ words[end]) >> index_bits) continue;
        while (end < r->count && !((words[start] ^ words[end]) >> index_bits))
            end++;
        range tie = {r->records + start, r->spare + start, r->words + start, r->spare_words + start,
                     end - start};
        if (tie.count <= FEW) {
            insertion_sort(tie.spare, tie.count);
            continue;
        }
        memcpy(tie.records, tie.spare, tie.count * sizeof *tie.records);
        sort_into_spare(&tie, view, depth + 1);
    }
}

static void sort_into_spare(const range *r, window view, unsigned depth) {
    bool differ = r->count > FEW && depth < MAX_DEPTH && find_window(r, &view);
    if (!differ) {
        bool all_equal = r->count > FEW && depth < MAX_DEPTH && view.shortest == view.longest;
        memcpy(r->spare, r->records, r->count * sizeof *r->records);
        if (!all_equal) qsort(r->spare, r->count, sizeof *r->spare, gk_record_order);
        return;
    }
    unsigned index_bits = gk_bit_width(r->count - 1);
    bit_extract plan = plan_extract(&view, GK_RADIX_PASSES * gk_radix_digit(r->count));
    extract_bits(r, &plan, index_bits);
    uint64_t bits = (((uint64_t)1 << plan.bits) - 1) << index_bits;
    const uint64_t *words = gk_word_sort_round(r->words, r->spare_words, r->count, &bits);
    range all = *r;
    for (size_t i = 0; i < all.count; i++)
        all.spare[i] = all.records[words[i] & (((uint64_t)1 << index_bits) - 1)];
    break_ties(r, words, index_bits, view, depth);
}

void gk_radix_sort(gk_record *records, gk_record *sorted, uint64_t *words, size_t count) {
    range all = {records, sorted, words, words + count, count};
    if (count) sort_into_spare(&all, (window){0}, 0);
}
