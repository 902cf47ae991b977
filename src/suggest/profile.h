/* What all the values of one column have in common. */
#ifndef GK_SUGGEST_PROFILE_H
#define GK_SUGGEST_PROFILE_H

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
    unsigned ruled_out; /* readings, by bit */
    unsigned seen;      /* things that settle a reading, by bit */
    int64_t least;      /* while all are ints */
    int64_t most;
    gk_sample sample;
} gk_profile;

/* The field needs GK_SLACK. */
void gk_profile_add(gk_profile *profile, const gk_field *field);

/* The narrowest type that holds every value as it was meant. `doubt` is set to a type that would,
 * were it known which way to read the values, and otherwise to GK_NULL. */
gk_type gk_profile_type(const gk_profile *profile, bool semicolons, gk_type *doubt);

#endif
