#include "query/exec/hop.h"

bool gk_hop_columns_of(const gk_hop *hop, gk_rows *rows, gk_hop_columns *columns) {
    const gk_values *from = gk_rows_get(rows, hop->from);
    const gk_values *to = hop->to_is_known ? gk_rows_get(rows, hop->to) : NULL;
    const gk_values **rivals =
        gk_executor_take(rows->worker, rows->arena, 2 * hop->rival_count, sizeof(gk_values *));
    for (size_t i = 0; rivals && i < hop->rival_count; i++) {
        const gk_rival *rival = &hop->rivals[i];
        bool has_column = rival->edge != GK_NO_SLOT;
        rivals[2 * i] = gk_rows_get(rows, has_column ? rival->edge : rival->from);
        rivals[2 * i + 1] = has_column ? NULL : gk_rows_get(rows, rival->to);
    }
    *columns = (gk_hop_columns){from ? from->words : NULL, to ? to->words : NULL, rivals};
    return !rows->worker->failure.status;
}

/* An edge without a column goes either way if the hop does, so its ends may be given in any order.
 */
static void consider(const gk_executor *worker, const gk_hop *hop, const gk_hop_columns *columns,
                     size_t row, const gk_edge *edge, gk_buf *taken) {
    gk_id vertex = columns->from[row].bits;
    bool either_way = hop->element->arrow == GK_EITHER_WAY;
    if (((edge->from == vertex && (either_way || hop->filter.directions[GK_OUT])) ||
         (edge->to == vertex && (either_way || hop->filter.directions[GK_IN]))) &&
        (!columns->to || columns->to[row].bits == gk_edge_other(edge, vertex)) &&
        hop->filter.types[edge->type - worker->graph.schema->edge_types])
        gk_buf_add(taken, edge, sizeof *edge);
}

bool gk_find_taken(gk_executor *worker, const gk_hop *hop, const gk_hop_columns *columns,
                   size_t row, gk_buf *taken) {
    taken->size = 0;
    taken->budget = worker->budget;
    for (size_t i = 0; i < hop->rival_count; i++) {
        const gk_values *first = columns->rivals[2 * i];
        const gk_values *second = columns->rivals[2 * i + 1];
        const gk_value *value = second ? NULL : first->words[row].value;
        if (second)
            consider(worker, hop, columns, row,
                     &(gk_edge){GK_RANKED, first->words[row].bits, second->words[row].bits,
                                &worker->graph.schema->edge_types[hop->filter.first_type]},
                     taken);
        else if (value->type == GK_EDGE)
            consider(worker, hop, columns, row, &value->as.edge, taken);
        for (size_t j = 0; value && value->type == GK_LIST && j < value->as.list.count; j++)
            consider(worker, hop, columns, row, &value->as.list.items[j].as.edge, taken);
    }
    return !taken->failed || gk_eval_fail_memory(&worker->eval);
}
