/* What all the values of one column have in common. */
#ifndef GK_SUGGEST_PROFILE_H
#define GK_SUGGEST_PROFILE_H

#include "base/text.h"
#include "source/containment.h"
#include "source/csv/tokenizer.h"
#include "value/type.h"

/* Null markers, by bit. Only the first is never a value. */
#define GK_NULL_MARKERS                                                                            \
    { "\\N", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "None" }

/* All zeros is a column without values. */
typedef struct {
    uint64_t values; /* that are not empty or markers */
    uint64_t empty;
    uint64_t marked;
    unsigned markers;
    uint64_t bools; /* among the values, while all are */
    unsigned bool_words;
    uint64_t outliers; /* values that fit no reading which the others do, while they are few */
    gk_quoted first_outlier;
    unsigned ruled_out; /* readings, strays aside */
    unsigned seen;
    unsigned endings; /* of the whole numbers, by bit */
    int64_t least;    /* while all are whole */
    int64_t most;
    gk_kmv_sample sample;
} gk_profile;

/* The field needs GK_SLACK. */
void gk_profile_add(gk_profile *profile, const gk_field *field);

/* What values are compared by: without the spaces around them, or a whole number's ending. */
gk_bytes gk_profile_identity(const gk_field *field);

/* The narrowest type that all values can be read as. */
gk_type gk_profile_type(const gk_profile *profile);

/* NULL if that type surely holds them as they were meant. Else words to follow "It may be a TYPE".
 */
const char *gk_profile_doubt(const gk_profile *profile, bool semicolons);

/* The type that the column would have but for a few strays, or GK_NULL. */
gk_type gk_profile_near_type(const gk_profile *profile);

/* Whether its floats are ints with ".0" behind, as pandas writes a column of ints with gaps. */
bool gk_profile_is_whole(const gk_profile *profile);

#endif
