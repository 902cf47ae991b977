#include "query/procedures/virtual.h"

#include "query/procedures/index_list.h"
#include "value/copy.h"

gk_id gk_virtual_vertex(const gk_schema *schema, gk_virtual_style style, const gk_label *label) {
    return schema->vertices + (gk_id)(label - schema->labels) * GK_VIRTUAL_STYLES + style;
}

gk_id gk_virtual_edge(const gk_schema *schema, gk_virtual_style style, size_t number) {
    return schema->edges + number * GK_VIRTUAL_STYLES + style;
}

const gk_label *gk_virtual_label(const gk_schema *schema, gk_id vertex) {
    return &schema->labels[(vertex - schema->vertices) / GK_VIRTUAL_STYLES];
}

/* Lists the properties of each of a label's plain indexes, or the name of each constraint. */
static bool list_indexes(gk_eval *eval, const gk_schema *schema, const gk_label *label, bool unique,
                         gk_value *list) {
    gk_buf all = {.budget = eval->arena.budget};
    gk_list_indexes(schema, label, &all);
    gk_value *items = gk_eval_list(eval, GK_LENGTH(gk_label_index, &all), list);
    bool listed = items && (!all.failed || gk_eval_fail_memory(eval));
    list->as.list.count = 0;
    for (size_t i = 0; listed && i < GK_LENGTH(gk_label_index, &all); i++) {
        const gk_label_index *index = &GK_ITEMS(gk_label_index, &all)[i];
        if (index->is_unique != unique) continue;
        (unique ? gk_add_index_name : gk_add_index_properties)(&eval->text, index);
        listed = gk_eval_take_text(eval, &items[list->as.list.count++]);
    }
    gk_buf_release(&all);
    return listed;
}

bool gk_virtual_properties(gk_eval *eval, const gk_schema *schema, const gk_value *element,
                           gk_value *map) {
    const gk_edge_type *type = element->type == GK_EDGE ? element->as.edge.type : NULL;
    gk_id vertex = type ? element->as.edge.from : element->as.vertex;
    const gk_label *label = gk_virtual_label(schema, vertex);
    bool like_apoc = (vertex - schema->vertices) % GK_VIRTUAL_STYLES == GK_LIKE_APOC;
    gk_value items[6] = {gk_string(type && like_apoc ? "type" : "name"),
                         gk_string(type ? type->name : label->name)};
    size_t count = 2;
    if (like_apoc) {
        items[count++] = gk_string("count");
        items[count++] = gk_int((int64_t)(type ? type->count : label->count));
    }
    for (int unique = 0; !like_apoc && !type && unique < 2; unique++) {
        items[count++] = gk_string(unique ? "constraints" : "indexes");
        if (!list_indexes(eval, schema, label, unique, &items[count++])) return false;
    }
    gk_value_set_items(map, GK_MAP, items, count / 2);
    return gk_value_deep_copy(&eval->arena, map) || gk_eval_fail_memory(eval);
}
