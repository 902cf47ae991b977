/* What a worker needs to convert rows, and how it marks one as bad. */
#ifndef GK_MAPPING_LOAD_CONVERTER_H
#define GK_MAPPING_LOAD_CONVERTER_H

#include "mapping/load/bind.h"
#include "mapping/load/derive.h"

typedef struct {
    gk_worker *worker;
    gk_binding binding;
    gk_deriver deriver;
    const gk_source *source;
    gk_error *error;
    gk_status status; /* the first failure that is not merely a bad row */
    gk_row_counts counts;
    gk_list_buffer list;
    gk_string_set list_items; /* of a list that may have no repeats */
    gk_buf text;
    gk_string_set label_names; /* met so far, */
    gk_buf label_numbers;      /* and the registry's numbers for them */
    const gk_field *fields;    /* from here on: the current row */
    gk_origin origin;
    uint32_t first_ordinal;
    bool only_checking;
    bool bad;
    uint32_t last_bad_column;
    gk_buf row;
    gk_string_set
        made_before; /* each a rule's number and the positions of the elements that it used, */
    gk_buf first_ordinals; /* and for each the ordinal of its first mention */
    bool wanted;           /* Some vertex or edge has passed its `when`. */
    unsigned warned;       /* a bit for each warning that holds */
    gk_buf member_texts;   /* These two are for members.c. */
    gk_buf placed;
} gk_converter;

void gk_converter_init(gk_converter *converter, gk_load *load, gk_worker *worker);
void gk_converter_release(gk_converter *converter);

/* Readies the converter for rows with a schema. Failures go to `error` from then on. */
gk_status gk_converter_start(gk_converter *converter, gk_load *load, gk_source_schema *schema,
                             gk_error *error);

/* Marks the row as bad, and notes why. `column` may be GK_NO_COLUMN. */
void gk_convert_fault(gk_converter *converter, gk_problem_kind kind, uint32_t column,
                      const char *format, ...) GK_PRINTF(4, 5);

/* The value of a field that is not null. */
static inline gk_value gk_convert_given(const gk_converter *converter, uint32_t column) {
    const gk_field *field = &converter->fields[column];
    return field->typed ? converter->deriver.values[column]
                        : gk_value_from_text(gk_field_bytes(field));
}

static inline bool gk_convert_passes(const gk_converter *converter, uint32_t test) {
    return converter->deriver.values[test].as.boolean;
}

#endif
