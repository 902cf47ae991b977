/* What all the values of one column have in common. */
#ifndef GK_SUGGEST_PROFILE_H
#define GK_SUGGEST_PROFILE_H

#include "base/text.h"
#include "source/containment.h"
#include "source/csv/tokenizer.h"
#include "value/type.h"

/* The texts that may mean null, in the order of their bits. All but the first may be values too. */
#define GK_NULL_MARKERS                                                                            \
    { "\\N", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "None" }

/* All zeros is a column without values. */
typedef struct {
    uint64_t values; /* the values that are neither empty nor null markers */
    uint64_t empty;
    uint64_t marked;
    unsigned markers;
    uint64_t bools; /* the booleans, counted until another value is met */
    unsigned bool_words;
    uint64_t outliers; /* the few values that cannot be read as the others can */
    gk_quoted first_outlier;
    unsigned ruled_out; /* the GK_AS_ bits that some value, outliers aside, lacks */
    unsigned seen;
    unsigned endings; /* the bits from gk_strip_zero_fraction */
    int64_t least;    /* the range, if all values are whole numbers */
    int64_t most;
    gk_kmv_sample sample;
} gk_profile;

/* The field needs GK_SLACK. */
void gk_profile_add(gk_profile *profile, const gk_field *field);

/* Returns the text by which values are compared: trimmed, and without a fraction of zeros. */
gk_bytes gk_profile_identity(const gk_field *field);

/* Returns the narrowest type that all values can be read as. */
gk_type gk_profile_type(const gk_profile *profile);

/* Returns NULL if that type surely keeps the values as they were meant, and otherwise the words
 * that follow "It may be a TYPE" in a comment. */
const char *gk_profile_doubt(const gk_profile *profile, bool semicolons);

/* Returns the type that the column would have but for a few outliers, or GK_NULL. */
gk_type gk_profile_near_type(const gk_profile *profile);

/* Whether its floats are ints with ".0" behind, as pandas writes a column of ints with gaps. */
bool gk_profile_is_whole(const gk_profile *profile);

#endif
