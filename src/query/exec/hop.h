/* One edge of a pattern, the way in which it is followed, and the rule that a MATCH takes no edge
 * twice.
 *
 * Where nothing reads an edge, parallel edges are all alike, and the rule only says how many of
 * them are left. So such an edge gets no column, and a later hop knows it by its ends. */
#ifndef GK_QUERY_EXEC_HOP_H
#define GK_QUERY_EXEC_HOP_H

#include "query/exec/edge_cursor.h"
#include "query/exec/pipeline.h"

/* An edge of the pattern that comes earlier in the plan, and could be the same as a hop's. */
typedef struct {
    size_t edge; /* the slot of the edge or of the list of them; GK_NO_SLOT if it has no column */
    size_t from; /* Without a column, it has the hop's one type, and these slots for ends. */
    size_t to;
} gk_rival;

typedef struct {
    const gk_pattern_part *element;
    gk_edge_filter filter;
    size_t from; /* these three are slots */
    size_t edge;
    size_t to;
    bool to_is_known;
    bool gives_edge; /* Its edge needs a column. */
    bool reversed;   /* it goes from right to left, so its list of edges must be reversed */
    const gk_rival *rivals;
    size_t rival_count;
    uint64_t min_hops;
    uint64_t max_hops;
} gk_hop;

/* The columns of a batch that a hop reads. */
typedef struct {
    const gk_word *from;
    const gk_word *to;        /* or NULL, if that is not known */
    const gk_values **rivals; /* two for each: its edge and NULL, or its ends */
} gk_hop_columns;

bool gk_hop_columns_of(const gk_hop *hop, gk_rows *rows, gk_hop_columns *columns);

/* Returns false if gk_find_taken is sure to find nothing, which is far quicker to tell. */
static inline bool gk_may_have_taken(const gk_hop *hop, const gk_hop_columns *columns, size_t row) {
    gk_id vertex = columns->from[row].bits;
    bool either_way = hop->element->arrow == GK_EITHER_WAY;
    for (const gk_values **rival = columns->rivals; rival < columns->rivals + 2 * hop->rival_count;
         rival += 2)
        if (!rival[1] ||
            (rival[0]->words[row].bits == vertex &&
             (either_way || hop->filter.directions[GK_OUT])) ||
            (rival[1]->words[row].bits == vertex && (either_way || hop->filter.directions[GK_IN])))
            return true;
    return false;
}

/* Lists those edges that a row has taken already which the hop would take again. It fills `taken`
 * with gk_edge. */
bool gk_find_taken(gk_executor *worker, const gk_hop *hop, const gk_hop_columns *columns,
                   size_t row, gk_buf *taken);

#endif
