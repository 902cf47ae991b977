#include "sort/word_sort.h"

enum { MAX_DIGIT = 11, FEW = 32, STRIDE = 6 };

typedef struct {
    unsigned shifts[GK_RADIX_PASSES]; /* from the highest digit down */
    unsigned count;
    uint64_t mask;
} digit_plan;

/* Covers the highest bits with digits of one width, each of which starts at a bit that is set.
 * Returns the bits that are left. */
static uint64_t cover(digit_plan *plan, uint64_t bits, unsigned width) {
    *plan = (digit_plan){.mask = ((uint64_t)1 << width) - 1};
    while (bits && plan->count < GK_RADIX_PASSES) {
        unsigned shift = (unsigned)gk_max(gk_bit_width(bits), width) - width;
        plan->shifts[plan->count++] = shift;
        bits &= ~(plan->mask << shift);
    }
    return bits;
}

/* Chooses the narrowest digits that need no more passes than the widest do. */
static digit_plan plan_digits(uint64_t *bits, unsigned width) {
    digit_plan plan;
    digit_plan narrower;
    uint64_t left = cover(&plan, *bits, width);
    while (--width && !cover(&narrower, *bits, width) && narrower.count == plan.count)
        plan = narrower;
    *bits = left;
    return plan;
}

GK_INLINE void count_digits(const uint64_t *words, size_t count, digit_plan plan, unsigned passes,
                            uint32_t counts[][1 << MAX_DIGIT]) {
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (unsigned pass = 0; pass < passes; pass++)
            counts[pass][words[i] >> plan.shifts[pass] & plan.mask]++;
    }
}

/* Several words are loaded before any is stored. Where loads may not pass a store whose address is
 * not known yet, as on many virtual machines, that halves the time. */
static void scatter(const uint64_t *from, uint64_t *to, size_t count, uint32_t *counts,
                    unsigned shift, size_t mask) {
    uint32_t total = 0;
    for (size_t digit = 0; digit <= mask; digit++) {
        total += counts[digit];
        counts[digit] = total - counts[digit];
    }
    size_t i = 0;
    for (; i + STRIDE <= count; i += STRIDE) {
        uint64_t words[STRIDE];
        uint32_t places[STRIDE];
#pragma GCC unroll 8
        for (size_t j = 0; j < STRIDE; j++)
            words[j] = from[i + j];
#pragma GCC unroll 8
        for (size_t j = 0; j < STRIDE; j++)
            places[j] = counts[words[j] >> shift & mask]++;
#pragma GCC unroll 8
        for (size_t j = 0; j < STRIDE; j++)
            to[places[j]] = words[j];
    }
    for (; i < count; i++)
        to[counts[from[i] >> shift & mask]++] = from[i];
}

/* It is kept out of line so that its tables are not on the stack at every depth. */
__attribute__((noinline)) uint64_t *gk_word_sort_round(uint64_t *words, uint64_t *spare,
                                                       size_t count, uint64_t *bits) {
    uint32_t counts[GK_RADIX_PASSES][1 << MAX_DIGIT];
    digit_plan plan = plan_digits(bits, gk_radix_digit(count));
    for (unsigned pass = 0; pass < GK_RADIX_PASSES; pass++)
        memset(counts[pass], 0, (plan.mask + 1) * sizeof(uint32_t));
    if (plan.count == GK_RADIX_PASSES)
        count_digits(words, count, plan, GK_RADIX_PASSES, counts);
    else
        count_digits(words, count, plan, GK_RADIX_PASSES - 1, counts);
    uint64_t *arrays[2] = {words, spare};
    for (unsigned done = 0; done < plan.count; done++) {
        unsigned pass = plan.count - 1 - done;
        scatter(arrays[done % 2], arrays[1 - done % 2], count, counts[pass], plan.shifts[pass],
                plan.mask);
    }
    return arrays[plan.count % 2];
}

static void insertion_sort(uint64_t *words, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t word = words[i];
        size_t at = i;
        for (; at > 0 && words[at - 1] > word; at--)
            words[at] = words[at - 1];
        words[at] = word;
    }
}

/* Sorts the runs of words that differ only in their `unsorted` low bits. Only a run that is out of
 * order is looked at. */
static void break_ties(uint64_t *words, uint64_t *spare, size_t count, unsigned unsorted) {
    for (size_t end = 1; end < count; end++) {
        if (words[end - 1] <= words[end]) continue;
        size_t start = end - 1;
        while (start > 0 && !((words[start - 1] ^ words[start]) >> unsorted))
            start--;
        while (end < count && !((words[end] ^ words[start]) >> unsorted))
            end++;
        const uint64_t *sorted = gk_word_sort(words + start, spare + start, end - start);
        if (sorted != words + start) memcpy(words + start, sorted, (end - start) * sizeof *words);
    }
}

uint64_t *gk_word_sort(uint64_t *words, uint64_t *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(words, count);
        return words;
    }
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        bits |= words[i] ^ words[0];
    uint64_t *sorted = gk_word_sort_round(words, spare, count, &bits);
    if (bits) break_ties(sorted, sorted == words ? spare : words, count, gk_bit_width(bits));
    return sorted;
}
