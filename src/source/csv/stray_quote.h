/* Finds rows that two stray quotes have joined into one well-formed record:
 *
 *     t1,"Rolling Home,1990
 *     t2,Plain,1991
 *     t3,The 12",1992
 *
 * The grammar cannot tell this from a field of three lines, so the field is read again as rows. It
 * is taken for rows if its lines have the right number of fields, and those look like the fields of
 * other rows. Prose does not: it has spaces after its commas, and words where rows have numbers. */
#ifndef GK_SOURCE_CSV_STRAY_QUOTE_H
#define GK_SOURCE_CSV_STRAY_QUOTE_H

#include "source/csv/traits.h"

/* Returns whether one field of a record seems to be such rows. `fields` has the record's first
 * `held` fields, which must not be decoded yet. */
bool gk_field_hides_rows(const gk_csv_dialect *dialect, const gk_csv_traits *traits,
                         const gk_csv_record *record, const gk_field *fields, size_t held,
                         size_t field);

#endif
