#include "source/containment.h"

#include "base/hash.h"

void gk_sample_add(gk_sample *sample, gk_bytes value) {
    uint64_t hash = gk_hash(value, 0);
    if (sample->count == GK_SAMPLE_SIZE && hash > sample->hashes[GK_SAMPLE_SIZE - 1]) return;
    size_t at = 0;
    for (size_t size = sample->count; size > 0; size /= 2)
        at += (sample->hashes[at + size / 2] < hash) * (size - size / 2);
    if (at < sample->count && sample->hashes[at] == hash) {
        sample->times[at] += sample->times[at] < UINT32_MAX;
        return;
    }
    sample->count += sample->count < GK_SAMPLE_SIZE;
    size_t later = sample->count - 1 - at;
    memmove(sample->hashes + at + 1, sample->hashes + at, later * sizeof *sample->hashes);
    memmove(sample->times + at + 1, sample->times + at, later * sizeof *sample->times);
    sample->hashes[at] = hash;
    sample->times[at] = 1;
}

bool gk_sample_has(const gk_sample *sample, gk_bytes value) {
    uint64_t hash = gk_hash(value, 0);
    for (size_t i = 0; i < sample->count; i++)
        if (sample->hashes[i] == hash) return true;
    return false;
}

double gk_sample_singles(const gk_sample *sample) {
    size_t singles = 0;
    for (size_t i = 0; i < sample->count; i++)
        singles += sample->times[i] == 1;
    return (double)singles / (double)gk_max(sample->count, 1);
}

void gk_overlap_want(gk_overlap *overlap, const gk_sample *sample) {
    for (size_t i = 0; i < sample->count; i++)
        gk_tally_add(&overlap->wanted, sample->hashes[i], 1);
}

static uint64_t in_column(uint64_t hash, uint64_t column) {
    return hash + column * 0x9E3779B97F4A7C15U;
}

void gk_overlap_offer(gk_overlap *overlap, uint64_t column, gk_bytes value) {
    uint64_t hash = gk_hash(value, 0);
    if (gk_tally_of(&overlap->wanted, hash))
        gk_tally_add(&overlap->found, in_column(hash, column), 1);
}

double gk_overlap_share(const gk_overlap *overlap, const gk_sample *sample, uint64_t column) {
    size_t found = 0;
    for (size_t i = 0; i < sample->count; i++)
        found += gk_tally_of(&overlap->found, in_column(sample->hashes[i], column)) != 0;
    return (double)found / (double)gk_max(sample->count, 1);
}

void gk_overlap_release(gk_overlap *overlap) {
    gk_tally_release(&overlap->wanted);
    gk_tally_release(&overlap->found);
}
