/* Weighs the evidence for keys and references. Those of composite keys are in composite.c.
 *
 * A reference's weight is in log odds against the column's being a plain value, so weights add up:
 *
 *   what the column's name says   that it names the key's table, or else how likely such a name is
 *                                 to refer to anything, shared among the tables
 *   what suits that table         a person for `owner`, the table itself for `parent`, a table that
 *                                 the file's name has
 *   what the values say           how many the key has, how many it would have by chance, and
 *                                 whether they reach as far as the key does
 *   what the table has already    a reference that names the same target, or a better key there
 *
 * A choice is sure if it leads every other reading by GK_SURE_LEAD. */
#ifndef GK_SUGGEST_EVIDENCE_H
#define GK_SUGGEST_EVIDENCE_H

#include "suggest/suggestion.h"

/* These are odds of about ten to one. */
#define GK_SURE_LEAD 2.3

/* A key's weight must reach the first to be chosen, and the second to be sure. */
#define GK_POSSIBLE_KEY 1.5
#define GK_SURE_KEY 4.0

/* Returns how much a column's name and place say that it is its table's key. */
double gk_weigh_key_prior(const gk_suggest_column *column);

/* Adds to that what refers to the column, and what it refers to. */
double gk_weigh_key(const gk_suggest_column *column);

/* Returns the step by which a column's ints are shifted, to see how many a key has by chance. */
uint64_t gk_chance_step(const gk_suggest_column *column);

/* Returns whether most of a column's values are whole numbers. */
bool gk_is_numeric(const gk_suggest_column *column);

/* Returns whether a possible key has just the ints of its range, so that none need be looked up. */
bool gk_is_range(const gk_suggest_column *key);

/* What is known of all the tables together. */
typedef struct {
    const gk_containment *containment;
    double tables; /* that have a possible key */
    bool has_people;
} gk_fit_context;

/* Weighs a column against a possible key, whatever else is chosen. Returns false if that is no
 * reading at all. */
bool gk_weigh_fit(const gk_fit_context *context, const gk_suggest_column *column,
                  gk_suggest_column *key, gk_fit *fit);

/* Returns a fit's weight, given the keys and the column's neighbours. */
double gk_weigh_in_context(const gk_suggest_column *column, const gk_fit *fit);

/* Returns the weight of a column's referring to several keys that together have this share of it.
 */
double gk_weigh_union(const gk_suggest_column *column, double share);

/* Returns whether a column's least value, such as 0, lies below the key's and stands for none. */
bool gk_has_sentinel(const gk_suggest_column *column, const gk_suggest_column *key);

/* Returns the column that says "to" where this one says "from", or the reverse; or NULL. */
gk_suggest_column *gk_other_end(const gk_suggest_column *column);

#endif
