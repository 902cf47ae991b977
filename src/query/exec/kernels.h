/* Operators on whole vectors, for the types that most rows have. Each leaves what is rare, and
 * every failure, to the scalar function that defines the operator. */
#ifndef GK_QUERY_EXEC_KERNELS_H
#define GK_QUERY_EXEC_KERNELS_H

#include "query/exec/rows.h"

const gk_values *gk_compare_vectors(const gk_rows *rows, gk_comparison comparison,
                                    const gk_values *a, const gk_values *b);

/* Returns whether gk_calculate_vectors takes these two. */
static inline bool gk_are_numbers(const gk_values *a, const gk_values *b) {
    return gk_type_is_number(a->type) && gk_type_is_number(b->type);
}

const gk_values *gk_calculate_vectors(const gk_rows *rows, gk_expr_kind kind, const gk_values *a,
                                      const gk_values *b);

/* Applies STARTS WITH, ENDS WITH or CONTAINS. */
const gk_values *gk_test_texts(const gk_rows *rows, gk_expr_kind kind, const gk_values *texts,
                               const gk_values *parts);

/* Applies type() to edges. */
const gk_values *gk_types_of_edges(const gk_rows *rows, const gk_values *edges);

/* Reads one entry of maps. */
const gk_values *gk_look_up_vector(const gk_rows *rows, const gk_values *maps, gk_bytes key);

/* Gives each row's gk_truth. It fails unless all are bools or null. */
bool gk_truths_of(const gk_rows *rows, const gk_values *values, uint8_t *truths);

/* Returns the bools and nulls that some truths stand for. */
const gk_values *gk_vector_of_truths(const gk_rows *rows, const uint8_t *truths);

#endif
