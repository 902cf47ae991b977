/* What all the values of one column have in common. */
#ifndef GK_SUGGEST_PROFILE_H
#define GK_SUGGEST_PROFILE_H

#include "base/text.h"
#include "input/csv_split.h"
#include "input/overlap.h"
#include "value/parse.h"

/* Null markers, by bit. Only the first is never a value. */
#define GK_MARKERS                                                                                 \
    { "\\N", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "None" }

/* All zeros is a column without values. */
typedef struct {
    uint64_t values; /* that are not empty or markers */
    uint64_t empty;
    uint64_t marked;
    unsigned markers;
    uint64_t strays; /* values that fit no reading which the others do, while they are few */
    gk_quoted first_stray;
    unsigned ruled_out; /* readings, by bit, strays aside */
    unsigned seen;      /* things that settle a reading, by bit */
    int64_t least;      /* while all are whole */
    int64_t most;
    gk_sample sample;
} gk_profile;

/* The field needs GK_SLACK. */
void gk_profile_add(gk_profile *profile, const gk_field *field);

/* The narrowest type that holds every value as it was meant. `doubt` is set to a type that would,
 * were it known which way to read the values, and otherwise to GK_NULL. */
gk_type gk_profile_type(const gk_profile *profile, bool semicolons, gk_type *doubt);

/* The type that the column would have but for a few strays, or GK_NULL. */
gk_type gk_profile_near_type(const gk_profile *profile);

/* Whether its floats are ints with ".0" behind, as pandas writes a column of ints with gaps. */
bool gk_profile_is_whole(const gk_profile *profile);

/* What values are compared by: without the spaces around them, or such a ".0". */
gk_bytes gk_profile_identity(const gk_field *field);

#endif
