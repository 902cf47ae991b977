/* Kernels that cast a column of fields to a type.
 *
 * A kernel takes only the plain spellings, which nearly all fields have. It lists the other rows
 * for its caller, who gives those to the general parsers of value/parse.h. So every rule of
 * conversion, and every message, is written once. A kernel that uses vector instructions has a
 * portable twin with the same results. */
#ifndef GK_BATCH_CAST_H
#define GK_BATCH_CAST_H

#include "batch/vector.h"
#include "value/parse/options.h"

typedef struct {
    gk_type_code type; /* GK_NULL keeps each value's own type, which for text is string */
    const gk_parse_options *options;
    bool text_only; /* A number is not cast to a string. */
    uint64_t least; /* An int is at least this, as a signed number, */
    uint64_t span;  /* and at most this much more. */
    bool portable;  /* No vector instructions are used. */
} gk_cast;

/* Casts the selected fields. Those that are absent get GK_NULL. So do those that the kernel does
 * not take, whose rows are listed in `rest`. Returns their number. */
size_t gk_cast_fields(const gk_cast *cast, const gk_field *fields, gk_selection selection,
                      const gk_vector *out, uint16_t *rest);

#endif
