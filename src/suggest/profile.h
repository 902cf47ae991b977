/* Counts what the values of one column have in common. Threads can each profile a share of the
 * rows, and the merged result does not depend on how those were shared. */
#ifndef GK_SUGGEST_PROFILE_H
#define GK_SUGGEST_PROFILE_H

#include "base/text.h"
#include "batch/field.h"
#include "source/containment.h"
#include "suggest/type_evidence.h"

/* These texts may stand for no value. Sets of them are bit masks. The first six, which are the
 * clear ones, are hardly ever anything else. */
enum { GK_MARKERS = 12, GK_CLEAR_MARKERS = (1 << 6) - 1 };
static const char gk_null_markers[GK_MARKERS][8] = {"\\N", "NULL", "null", "#N/A", "(null)", "<NA>",
                                                    "NA",  "N/A",  "n/a",  "None", "-",      "?"};

static inline bool gk_is_empty_or_null(gk_bytes text) {
    return !text.size || gk_text_looks_like_null(text);
}

/* What is worth finding out about a column. */
typedef struct {
    unsigned open; /* the GK_AS_ bits of the readings to try */
    bool markers;  /* Its text may be a null marker. */
    bool sampled;  /* It may be a key or a reference. */
} gk_profile_rules;

/* All zeros is a column without values. */
typedef struct {
    uint64_t values;  /* those that are neither empty nor null markers */
    uint64_t strings; /* of which so many are text in the file, */
    uint64_t quoted;  /* so many are in quotes, */
    uint64_t objects; /* and so many are neither text nor numbers */
    uint64_t bytes;   /* of those that are not ints */
    uint64_t marked[GK_MARKERS];
    unsigned bare_markers; /* a bit for each marker that came without quotes */
    unsigned quoted_markers;
    uint64_t read_as[GK_READINGS]; /* the values that have each reading */
    unsigned seen;                 /* GK_SEEN_ bits */
    bool spaced;                   /* Some value has spaces around it. */
    uint64_t outlier_row;          /* the first with a value that has no open reading, or 0 */
    gk_quoted outlier;

    uint64_t wholes; /* the whole numbers, which the next four describe */
    int64_t least;
    int64_t most;
    uint64_t at_least; /* how often the least comes */
    unsigned endings;  /* the bits from gk_parse_whole */
    gk_kmv_sample sample;
} gk_profile;

/* Adds up to GK_BATCH_ROWS fields. If the rules ask for a sample, it puts the hashes of their
 * values in `hashes` and returns the number of those. `rows` may be NULL. */
size_t gk_profile_add(gk_profile *profile, gk_profile_rules rules, const gk_field *fields,
                      const uint64_t *rows, size_t count, uint64_t *hashes);

void gk_profile_merge(gk_profile *profile, const gk_profile *other);

static inline bool gk_profile_is_whole(const gk_profile *profile) {
    return profile->wholes == profile->values;
}

/* Returns the readings that at least that share of the values have. */
unsigned gk_profile_readings(const gk_profile *profile, double share);

/* Returns the narrowest type that some readings allow. */
gk_type gk_narrowest_type(unsigned readings);

/* Returns how many fields are one of the markers whose bits are set. */
uint64_t gk_profile_marked(const gk_profile *profile, unsigned markers);

/* An int's hash is a multiple of it, so a sample gives its ints back. The int 12, the float 12.0
 * and the text 12 have one hash. */
static inline uint64_t gk_hash_of_int(int64_t integer) {
    return (uint64_t)integer * 0x9E3779B97F4A7C15U;
}

static inline int64_t gk_int_of_hash(uint64_t hash) {
    return (int64_t)(hash * 0xF1DE83E19937733DU);
}

#endif
