#include "source/containment.h"

typedef struct {
    uint32_t count;
    uint32_t last; /* the place of its newest holder */
} holder_list;

typedef struct {
    uint32_t column;
    uint32_t before;
} holder;

/* Returns the greatest hash up to which the sample has every value. */
static uint64_t threshold(const gk_kmv_sample *sample) {
    return sample->count == GK_KMV_SAMPLE_SIZE ? sample->hashes[GK_KMV_SAMPLE_SIZE - 1]
                                               : UINT64_MAX;
}

/* Returns the place of the hash in the sample. */
static size_t insert(gk_kmv_sample *sample, uint64_t hash, bool repeated) {
    size_t at = 0;
    for (size_t size = sample->count; size > 0; size /= 2)
        at += (sample->hashes[at + size / 2] < hash) * (size - size / 2);
    if (at == sample->count || sample->hashes[at] != hash) {
        sample->count += sample->count < GK_KMV_SAMPLE_SIZE;
        size_t later = sample->count - 1 - at;
        memmove(sample->hashes + at + 1, sample->hashes + at, later * sizeof *sample->hashes);
        memmove(sample->repeated + at + 1, sample->repeated + at, later);
        sample->hashes[at] = hash;
    } else {
        repeated = true;
    }
    sample->repeated[at] = repeated;
    return at;
}

void gk_kmv_sample_add(gk_kmv_sample *sample, const uint64_t *hashes, size_t count) {
    uint64_t most = threshold(sample);
    for (const uint64_t *hash = hashes; hash < hashes + count; hash++) {
        if (*hash > most) continue;
        uint8_t *hint = &sample->hints[(*hash >> 55 ^ *hash >> 24) % sizeof sample->hints];
        if (sample->repeated[*hint] && sample->hashes[*hint] == *hash) continue;
        *hint = (uint8_t)insert(sample, *hash, false);
        most = threshold(sample);
    }
}

void gk_kmv_sample_merge(gk_kmv_sample *sample, const gk_kmv_sample *other) {
    if (sample->count == 0) {
        *sample = *other;
        return;
    }
    for (size_t i = 0; i < other->count && other->hashes[i] <= threshold(sample); i++)
        insert(sample, other->hashes[i], other->repeated[i]);
}

double gk_kmv_sample_distinct(const gk_kmv_sample *sample) {
    return (double)sample->count * 0x1p64 / (double)threshold(sample);
}

double gk_kmv_sample_unique_share(const gk_kmv_sample *sample) {
    size_t unique = 0;
    for (size_t i = 0; i < sample->count; i++)
        unique += !sample->repeated[i];
    return (double)unique / (double)gk_max(sample->count, 1);
}

double gk_kmv_sample_overlap(const gk_kmv_sample *a, const gk_kmv_sample *b) {
    uint64_t most = gk_min(threshold(a), threshold(b));
    size_t in_a = 0;
    size_t in_b = 0;
    size_t common = 0;
    for (; in_a < a->count && a->hashes[in_a] <= most; in_a++) {
        while (in_b < b->count && b->hashes[in_b] < a->hashes[in_a])
            in_b++;
        common += in_b < b->count && b->hashes[in_b] == a->hashes[in_a];
    }
    while (in_b < b->count && b->hashes[in_b] <= most)
        in_b++;
    return (double)common / (double)gk_max(gk_min(in_a, in_b), 1);
}

void gk_containment_want(gk_containment *containment, uint64_t hash) {
    if (gk_u64_map_get(&containment->wanted, hash)) return;
    gk_buf_add_zeros(&containment->lists, sizeof(holder_list));
    if (!containment->lists.failed)
        gk_u64_map_add(&containment->wanted, hash, GK_LENGTH(holder_list, &containment->lists));
}

void gk_containment_add_sample(gk_containment *containment, const gk_kmv_sample *sample) {
    for (size_t i = 0; i < sample->count; i++)
        gk_containment_want(containment, sample->hashes[i]);
}

static void add_holder(gk_containment *containment, uint64_t place, uint32_t column) {
    holder_list *list = GK_ITEMS(holder_list, &containment->lists) + place - 1;
    if (list->count > GK_MAX_HOLDERS || ++list->count > GK_MAX_HOLDERS) return;
    gk_buf_add(&containment->holders, &(holder){column, list->last}, sizeof(holder));
    list->last = (uint32_t)GK_LENGTH(holder, &containment->holders) - 1;
}

void gk_containment_probe(gk_containment *containment, uint32_t column, const uint64_t *hashes,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t place = gk_u64_map_get(&containment->wanted, hashes[i]);
        if (!place || gk_u64_map_get(&containment->found, place << 32 | column)) continue;
        gk_u64_map_add(&containment->found, place << 32 | column, 1);
        add_holder(containment, place, column);
    }
}

void gk_containment_list(gk_containment *containment, uint32_t column, const uint64_t *hashes,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t place = gk_u64_map_get(&containment->wanted, hashes[i]);
        if (place) add_holder(containment, place, column);
    }
}

gk_status gk_containment_check(const gk_containment *containment, gk_error *error) {
    return containment->wanted.failed || containment->found.failed || containment->lists.failed ||
                   containment->holders.failed
               ? gk_fail_memory(error, NULL)
               : GK_OK;
}

bool gk_containment_has(const gk_containment *containment, uint32_t column, uint64_t hash) {
    return gk_u64_map_get(&containment->found,
                          gk_u64_map_get(&containment->wanted, hash) << 32 | column);
}

double gk_containment_share(const gk_containment *containment, const gk_kmv_sample *sample,
                            uint32_t column) {
    size_t found = 0;
    for (size_t i = 0; i < sample->count; i++)
        found += gk_containment_has(containment, column, sample->hashes[i]);
    return (double)found / (double)gk_max(sample->count, 1);
}

size_t gk_containment_holders(const gk_containment *containment, uint64_t hash,
                              uint32_t columns[GK_MAX_HOLDERS]) {
    uint64_t place = gk_u64_map_get(&containment->wanted, hash);
    holder_list list =
        place ? GK_ITEMS(holder_list, &containment->lists)[place - 1] : (holder_list){0};
    if (list.count > GK_MAX_HOLDERS) return 0;
    for (size_t i = 0; i < list.count; i++) {
        holder item = GK_ITEMS(holder, &containment->holders)[list.last];
        columns[i] = item.column;
        list.last = item.before;
    }
    return list.count;
}

void gk_containment_release(gk_containment *containment) {
    gk_u64_map_release(&containment->wanted);
    gk_u64_map_release(&containment->found);
    gk_buf_release(&containment->lists);
    gk_buf_release(&containment->holders);
}
