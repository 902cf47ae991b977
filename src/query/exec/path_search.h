/* What the operators for repeating edges have in common.
 *
 * A search follows its own course from each start, so it works a row at a time, in the slots of the
 * scalar evaluator. This gathers what it finds into batches. */
#ifndef GK_QUERY_EXEC_PATH_SEARCH_H
#define GK_QUERY_EXEC_PATH_SEARCH_H

#include "query/exec/hop.h"

typedef struct gk_path_search_op gk_path_search_op;

/* The first member of each search's own state. */
typedef struct {
    gk_op_state base;
    gk_row_loader loader;
    size_t row;
    bool is_open;    /* The search from that row has begun. */
    uint64_t found;  /* for the slice */
    gk_arena tested; /* for the row that is being tested */
} gk_path_search_state;

/* Sets the hop's slots for the next match, or returns GK_DONE. `first` says that the row is new. */
typedef gk_status (*gk_path_finder)(gk_executor *worker, const gk_path_search_op *op,
                                    gk_path_search_state *state, bool first);

struct gk_path_search_op {
    gk_op op;
    gk_hop hop;
    gk_path_finder search;
    gk_slots read;  /* what the search needs of a row, besides the hop's slots */
    gk_slots given; /* what it sets that needs a column, besides the hop's end */
};

void gk_path_search_init(gk_path_search_op *op, const gk_hop *hop, gk_path_finder search);

/* Returns GK_DONE if another part of the pattern has taken the edge in this row. */
gk_status gk_hop_may_take(gk_executor *worker, const gk_hop *hop, const gk_edge *edge);

/* Returns GK_DONE if the match in the slots fails the operator's inner pipeline, which may change
 * the slots. */
gk_status gk_path_search_test(gk_executor *worker, const gk_path_search_op *op,
                              gk_path_search_state *state);

/* The `next` of every kind of operator that starts with a gk_path_search_op. */
gk_status gk_path_search_next(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                              gk_rows **out);

#endif
