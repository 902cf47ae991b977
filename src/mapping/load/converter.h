/* What a worker needs to convert a batch of rows, and how it marks one as bad. */
#ifndef GK_MAPPING_LOAD_CONVERTER_H
#define GK_MAPPING_LOAD_CONVERTER_H

#include "batch/cells.h"
#include "builder/row_buffer.h"
#include "mapping/load/bind.h"
#include "mapping/load/derive.h"

/* What a rule has made of a row. A row with none of the first two flags is counted as skipped. */
enum {
    GK_MADE = 1,
    GK_UNWANTED = 2, /* The row has failed a test. */
    GK_REPEATED = 4, /* An earlier row with the same parent has made just this. */
    GK_LISTED = 8,   /* It has several keys, each with its length. */
};

/* What a rule has made of a batch. Each array is by row. */
typedef struct {
    uint8_t *flags;
    uint8_t *actions;        /* gk_action; NULL if they all add */
    size_t made;             /* how many rows have just GK_MADE */
    gk_element_plan **plans; /* NULL if they all have the rule's fixed plan */
    uint64_t *words;         /* the keys of the plans that have `word_key` */
    gk_bytes *keys;          /* and those of the others */
    gk_bytes *cells;         /* NULL if no row has any */
    uint64_t *identities;    /* with `each`: the bits of those that decide which vertex it is */
    uint32_t *ordinals;      /* with `each`: the ordinal of the first row to make it */
} gk_rule_output;

/* Returns whether a rule has found nothing in any of the rows. That is common where each row is for
 * just one of many edges. */
static inline bool gk_rule_output_is_empty(const gk_rule_output *out, size_t rows) {
    return rows && !out->flags[0] && memcmp(out->flags, out->flags + 1, rows - 1) == 0;
}

/* Finds the rows of one parent that use the same elements. */
typedef struct {
    gk_row_id parent;
    bool only_checking; /* A parent that has been checked starts afresh when it is stored. */
    gk_string_set positions;
    gk_buf ordinals; /* uint32_t: that of the first row, for each of those */
} gk_repeats;

typedef struct {
    gk_worker *worker;
    gk_binding binding;
    gk_deriver deriver;
    const gk_source *source;
    gk_error *error;
    gk_status status; /* the first failure that is not merely a bad row */
    gk_row_counts counts;
    gk_buf repeats; /* gk_repeats, by rule */
    gk_row_buffer listed_edges;
    gk_name_cache names[GK_DICTIONARIES];
    gk_name_cache removed_names[GK_DICTIONARIES];

    /* These are by row of the source's batch. */
    bool wanted[GK_BATCH_ROWS];    /* Some vertex or edge has passed its `when`. */
    uint8_t warned[GK_BATCH_ROWS]; /* a bit for each warning that holds */

    /* These are of the current batch of derived rows. */
    const gk_rows *rows;
    gk_arena arena;
    const gk_row_id *row_ids;
    const uint32_t *ordinals; /* of each row's first rule; NULL for zeros */
    gk_rule_output *outputs;  /* by rule */
    uint32_t *bad_columns;    /* 0 for a good row, or else the column of its last fault plus 2 */
    bool any_bad;
    bool *deleting; /* whether some rule deletes by the row; NULL if none can */
    gk_buf faults;  /* with `each`: those that wait for the batch's end */

    /* Vectors and gathered fields have a place for every row of the batch, but serve only the group
     * of rows with one plan. They lie here, so that many groups need no more memory than one. */
    gk_arena group_space;

    /* These say where a fault is. */
    uint32_t rule;
    size_t row;

    /* The rest is scratch. */
    gk_list_buffer list;
    gk_string_set list_items;
    gk_json_parser json;
    gk_buf text;
    gk_buf bytes;
    gk_buf properties;
    gk_buf member_texts;
    gk_buf placed;
    gk_buf removals;
} gk_converter;

/* It must not move afterwards. */
void gk_converter_init(gk_converter *converter, gk_load *load, gk_worker *worker);
void gk_converter_release(gk_converter *converter);

/* Readies the converter for batches with a schema. Failures go to `error` from then on. */
gk_status gk_converter_start(gk_converter *converter, gk_load *load, gk_source_schema *schema,
                             gk_error *error);

/* Returns memory that lasts as long as the batch, or NULL, which fails the converter. */
void *gk_converter_take(gk_converter *converter, size_t count, size_t size);

/* Returns a copy of a buffer that lasts as long, or else fails the converter. */
gk_bytes gk_converter_keep(gk_converter *converter, const gk_buf *bytes);

/* Fails the converter if something has run out of memory. */
void gk_converter_check(gk_converter *converter, bool failed);

/* Marks the current row as bad, and records why. `column` may be GK_NO_COLUMN. */
void gk_convert_fault(gk_converter *converter, gk_problem_kind kind, uint32_t column,
                      const char *format, ...) GK_PRINTF(4, 5);

/* Sets `bad` for the parent of each bad row. Of a parent's rows, only the first that is bad is
 * reported. */
void gk_converter_end_faults(gk_converter *converter, bool *bad);

/* Returns the current row's field in a column. */
static inline gk_field gk_converter_field(const gk_converter *converter, size_t column) {
    return gk_row_field(converter->rows, column, converter->row);
}

/* Returns whether a query gives a column, and not a file or a step. */
static inline bool gk_converter_is_query_column(const gk_converter *converter, size_t column) {
    return converter->source->query && column < converter->binding.schema->given;
}

static inline gk_element_plan *gk_converter_plan(const gk_converter *converter, size_t rule,
                                                 size_t row) {
    gk_element_plan **plans = converter->outputs[rule].plans;
    return plans ? plans[row] : converter->binding.rules[rule].fixed;
}

static inline gk_action gk_converter_action(const gk_converter *converter, size_t rule,
                                            size_t row) {
    const uint8_t *actions = converter->outputs[rule].actions;
    return actions ? (gk_action)actions[row] : GK_ACTION_ADD;
}

/* Returns whether the absent values of the current row remove properties. A row that deletes needs
 * only a key, so its gaps mean nothing. */
static inline bool gk_converter_clears(const gk_converter *converter) {
    return converter->binding.rules[converter->rule].rule->clears &&
           !(converter->deleting && converter->deleting[converter->row]);
}

#endif
