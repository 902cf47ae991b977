/* Turns a row of a file into the rows that rules read. Each worker has a deriver.
 *
 *   a line of JSON or text --> its members or groups --let, each, where--> no, one or many rows
 *
 * Text stays a field, as from CSV. Any other value is a field that is `typed`, with the value
 * beside it; the field's text is then the JSON that it came from, or a stand-in. */
#ifndef GK_MAPPING_LOAD_DERIVE_H
#define GK_MAPPING_LOAD_DERIVE_H

#include "expr/eval/eval.h"
#include "mapping/load/source_schema.h"

typedef struct {
    const gk_source_schema *schema;
    gk_eval eval;
    gk_arena space;
    gk_field *fields; /* these three by column */
    gk_value *values;
    gk_bytes *json;   /* a member's own text */
    uint32_t rows;    /* given so far, for this row of the file */
    uint64_t lacking; /* a bit for each `each` whose list is empty, so that one row stands for it */
    uint32_t positions[GK_MAX_EACHES]; /* of the current element in each list */
    bool faulted;                      /* from here on: why the last failure makes a bad row */
    gk_problem_kind fault_kind;
    const char *fault_column;
} gk_deriver;

/* It must not move afterwards. */
void gk_deriver_init(gk_deriver *deriver, gk_budget *budget);
void gk_deriver_release(gk_deriver *deriver);

gk_status gk_deriver_start(gk_deriver *deriver, const gk_source_schema *schema, gk_error *error);

/* Calls `visit` for each row, until that fails. Values last until the next call of this. */
gk_status gk_derive(gk_deriver *deriver, const gk_field *fields, gk_status (*visit)(void *context),
                    void *context);

/* Puts a member of a JSON object in a column, under the source's rules for spaces, empty text and
 * null markers. The column's `json` must be set first. */
void gk_deriver_set_member(gk_deriver *deriver, size_t column, gk_value value);

bool gk_field_is_marker(const gk_source *source, gk_bytes text);

static inline bool gk_field_is_null(const gk_source *source, const gk_field *field) {
    return !field->quoted &&
           (field->size == 0 ||
            (source->nulls.count && gk_field_is_marker(source, gk_field_bytes(field))));
}

#endif
