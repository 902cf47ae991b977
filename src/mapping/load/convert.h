/* Rows to vertices and edges. Each worker has a converter.
 *
 * Every rule's key and cells are first made in one buffer. Only when the whole row has come out
 * without a fault is any of it fed to the builder, so a bad row contributes nothing. */
#ifndef GK_MAPPING_LOAD_CONVERT_H
#define GK_MAPPING_LOAD_CONVERT_H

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
    gk_origin mention;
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
    gk_buf member_texts;   /* These two are for convert_members.c. */
    gk_buf placed;
} gk_converter;

void gk_converter_init(gk_converter *converter, gk_worker *worker);
void gk_converter_release(gk_converter *converter);

/* Readies it for rows of a sheet. Failures go to `error` from then on. */
gk_status gk_converter_start(gk_converter *converter, gk_load *run, gk_source_schema *sheet,
                             gk_error *error);

/* Feeds a row of the sheet, or notes it as bad, which is no failure. */
gk_status gk_convert(gk_converter *converter, const gk_field *fields, gk_row_id place);

/* The rest is for the converter's own files. */

/* Marks the row as bad, and notes why. `column` may be GK_NO_COLUMN. */
void gk_convert_fault(gk_converter *converter, gk_problem_kind kind, uint32_t column,
                      const char *format, ...) GK_PRINTF(4, 5);

/* Reads a slot's field. False if it is absent, or bad. */
bool gk_convert_field(gk_converter *converter, gk_property_plan *slot, gk_value *value);

/* The same for text, for a typed field, and for an item of a list that a typed field is. `plain`:
 * the text is the program's own spelling, and not the source's. */
bool gk_convert_spelled(gk_converter *converter, gk_property_plan *slot, gk_type_code code,
                        gk_bytes text, bool plain, gk_value *value);
bool gk_convert_typed(gk_converter *converter, gk_property_plan *slot, gk_value *value);
bool gk_convert_item(gk_converter *converter, gk_property_plan *slot, const gk_value *given,
                     gk_bytes json, gk_value *value);

/* Whether a value has the range and size that its type asks for. If not, it is absent or bad. */
bool gk_convert_check_limits(gk_converter *converter, const gk_property_plan *slot,
                             const gk_value *value);

/* A value as text or as JSON, which lasts as long as the row. */
bool gk_convert_text(gk_converter *converter, const gk_value *value, bool as_json, gk_bytes *text);

/* A label or an edge type from a value, without spaces around it. It is empty, and the row bad, if
 * the value cannot be one. */
gk_bytes gk_convert_name(gk_converter *converter, uint32_t column, const gk_value *value);

/* The value of a field that is not null. */
static inline gk_value gk_convert_given(const gk_converter *converter, uint32_t column) {
    const gk_field *field = &converter->fields[column];
    return field->typed ? converter->deriver.values[column]
                        : gk_value_from_text(gk_field_bytes(field));
}

static inline bool gk_convert_passes(const gk_converter *converter, uint32_t test) {
    return converter->deriver.values[test].as.boolean;
}

/* Adds the members of a rule's object to the cells that it has just made. */
void gk_convert_members(gk_converter *converter, gk_bound_rule *bound, gk_element_plan *shape);

/* Checks a vertex's extra labels, and returns whether a column gave any. */
bool gk_convert_check_labels(gk_converter *converter, const gk_bound_rule *bound);

/* Feeds what the rules made. */
gk_status gk_convert_emit(gk_converter *converter);

#endif
