#include "query/pattern_functions.h"

#include "base/text.h"
#include "query/graph.h"

static bool group(const gk_call *call) {
    const gk_value *path = call->arguments;
    size_t place = (size_t)call->arguments[1].as.integer;
    size_t stride = (size_t)call->arguments[2].as.integer;
    size_t count = path->as.list.count / stride;
    gk_value *items = gk_eval_list(call->eval, count, call->result);
    for (size_t i = 0; items && i < count; i++)
        items[i] = path->as.list.items[place + i * stride];
    return items != NULL;
}

const gk_function *gk_group_function(void) {
    static const gk_function function = {"a group variable", group, 3, 3, "p?", 0, {0}};
    return &function;
}

static bool has_label(gk_eval *eval, const gk_value *element, const gk_value *name, bool *holds) {
    if (name->type != GK_STRING || !name->as.string.size)
        return name->type == GK_STRING
                   ? !gk_fail(eval->error, GK_BAD_DATA, "a label or a type cannot be empty")
                   : gk_eval_fail_type(eval, "a label", "a string or a list of them", name);
    gk_expr label = {GK_EXPR_LABEL, .name = gk_arena_text(&eval->arena, gk_value_text(name))};
    *holds = false;
    if (!label.name) return gk_eval_fail_memory(eval);
    if (strlen(label.name) < name->as.string.size) return true;
    if (element->type == GK_EDGE)
        return *holds = gk_labels_of_type(&label, element->as.edge.type), true;
    label.slot = gk_catalog_find(eval->graph->catalog, GK_LABELS, label.name);
    return gk_labels_of_vertex(eval->graph, &label, element->as.vertex, holds);
}

static bool has_labels(const gk_call *call) {
    const gk_value *element = call->arguments;
    const gk_value *names = &call->arguments[1];
    bool any = gk_call_variant(call);
    bool is_list = names->type == GK_LIST;
    size_t held = 0;
    size_t count = is_list ? names->as.list.count : 1;
    if (element->type == GK_NULL) return gk_set_null(call->result);
    if (!gk_type_is_element(element->type))
        return gk_call_fail_type(call, 0, "a vertex or an edge");
    for (size_t i = 0; i < count; i++) {
        bool holds = false;
        if (!has_label(call->eval, element, is_list ? &names->as.list.items[i] : names, &holds))
            return false;
        held += holds;
    }
    return gk_set_truth(call->result, any ? held > 0 : held == count);
}

const gk_function *gk_dynamic_label_function(bool any) {
    static const gk_function functions[] = {
        {"a label", has_labels, 2, 2, "?", GK_TAKES_NULL, {false}},
        {"a label", has_labels, 2, 2, "?", GK_TAKES_NULL, {true}}};
    return &functions[any];
}
