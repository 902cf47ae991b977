#include "source/containment.h"

#include "base/hash.h"

void gk_kmv_sample_add(gk_kmv_sample *sample, gk_bytes value) {
    uint64_t hash = gk_hash(value, 0);
    if (sample->count == GK_KMV_SAMPLE_SIZE && hash > sample->hashes[GK_KMV_SAMPLE_SIZE - 1])
        return;
    size_t at = 0;
    for (size_t size = sample->count; size > 0; size /= 2)
        at += (sample->hashes[at + size / 2] < hash) * (size - size / 2);
    if (at < sample->count && sample->hashes[at] == hash) {
        sample->counts[at] += sample->counts[at] < UINT32_MAX;
        return;
    }
    sample->count += sample->count < GK_KMV_SAMPLE_SIZE;
    size_t later = sample->count - 1 - at;
    memmove(sample->hashes + at + 1, sample->hashes + at, later * sizeof *sample->hashes);
    memmove(sample->counts + at + 1, sample->counts + at, later * sizeof *sample->counts);
    sample->hashes[at] = hash;
    sample->counts[at] = 1;
}

bool gk_kmv_sample_has(const gk_kmv_sample *sample, gk_bytes value) {
    uint64_t hash = gk_hash(value, 0);
    for (size_t i = 0; i < sample->count; i++)
        if (sample->hashes[i] == hash) return true;
    return false;
}

double gk_kmv_sample_unique_share(const gk_kmv_sample *sample) {
    size_t unique = 0;
    for (size_t i = 0; i < sample->count; i++)
        unique += sample->counts[i] == 1;
    return (double)unique / (double)gk_max(sample->count, 1);
}

void gk_containment_add_sample(gk_containment *containment, const gk_kmv_sample *sample) {
    for (size_t i = 0; i < sample->count; i++)
        gk_u64_map_add(&containment->wanted, sample->hashes[i], 1);
}

static uint64_t in_column(uint64_t hash, uint64_t column) {
    return hash + column * 0x9E3779B97F4A7C15U;
}

void gk_containment_probe(gk_containment *containment, uint64_t column, gk_bytes value) {
    uint64_t hash = gk_hash(value, 0);
    if (gk_u64_map_get(&containment->wanted, hash))
        gk_u64_map_add(&containment->found, in_column(hash, column), 1);
}

double gk_containment_share(const gk_containment *containment, const gk_kmv_sample *sample,
                            uint64_t column) {
    size_t found = 0;
    for (size_t i = 0; i < sample->count; i++)
        found += gk_u64_map_get(&containment->found, in_column(sample->hashes[i], column)) != 0;
    return (double)found / (double)gk_max(sample->count, 1);
}

void gk_containment_release(gk_containment *containment) {
    gk_u64_map_release(&containment->wanted);
    gk_u64_map_release(&containment->found);
}
