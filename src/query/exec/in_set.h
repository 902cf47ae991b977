/* Evaluates IN by a hash set, where many rows search the same long list. */
#ifndef GK_QUERY_EXEC_IN_SET_H
#define GK_QUERY_EXEC_IN_SET_H

#include "query/exec/row_set.h"
#include "query/exec/rows.h"

/* All zeros to start. */
typedef struct gk_in_set {
    gk_identity list; /* that of the variable which the list comes from */
    size_t searches;
    bool is_filled;
    bool has_null;
    bool all_hashable; /* no list or map among the items holds a null or a NaN */
    gk_row_set items;
    bool is_held; /* The list is a constant that had to be made, and is kept here. */
    gk_value held;
    gk_arena arena;
} gk_in_set;

/* Evaluates the list of a GK_EXPR_IN_SET. A constant, such as range(1, $n), is made only once. */
bool gk_in_set_list(gk_executor *worker, const gk_expr *in, gk_value *list);

/* Evaluates the whole of one. */
bool gk_in_set_evaluate(gk_executor *worker, const gk_expr *in, gk_value *value);

/* Gives the truth of one for a batch, from the vectors of its arguments. The list must be a
 * constant or a variable. Returns GK_DONE if the rows need gk_in_set_evaluate instead. */
gk_status gk_in_set_search(const gk_rows *rows, const gk_expr *in, const gk_values *items,
                           const gk_values *lists, uint8_t *truths);

#endif
