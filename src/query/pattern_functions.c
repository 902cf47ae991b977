#include "query/pattern_functions.h"

#include "expr/eval/eval.h"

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

/* Makes a bound test of one label. */
static bool name_label(gk_eval *eval, const gk_value *name, gk_expr *label) {
    if (name->type != GK_STRING)
        return gk_eval_fail_type(eval, "a label", "a string or a list of them", name);
    if (!name->as.string.size)
        return !gk_fail(eval->error, GK_BAD_DATA, "a label or a type cannot be empty");
    *label = (gk_expr){GK_EXPR_LABEL, .name = gk_name_of_text(eval, gk_value_text(name))};
    if (!label->name) return false;
    label->slot = gk_catalog_find(eval->graph->catalog, GK_LABELS, label->name);
    return true;
}

/* Tests an element, or else whether any vertex of a key space may pass. */
static bool test_labels(gk_eval *eval, const gk_value *element, const gk_key_space *space,
                        const gk_value *names, bool any, bool *holds) {
    bool is_list = names->type == GK_LIST;
    size_t count = is_list ? names->as.list.count : 1;
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        gk_expr label = {0};
        if (!name_label(eval, is_list ? &names->as.list.items[i] : names, &label)) return false;
        if (!element)
            *holds = gk_labels_of_space(eval->graph, &label, space) != GK_FALSE;
        else if (element->type == GK_EDGE)
            *holds = gk_labels_of_type(&label, element->as.edge.type);
        else if (!gk_labels_of_vertex(eval->graph, &label, element->as.vertex, holds))
            return false;
        held += *holds;
    }
    *holds = any ? held > 0 : held == count;
    return true;
}

static bool has_labels(const gk_call *call) {
    const gk_value *element = call->arguments;
    bool holds = false;
    if (element->type == GK_NULL) return gk_set_null(call->result);
    if (!gk_type_is_element(element->type))
        return gk_call_fail_type(call, 0, "a vertex or an edge");
    return test_labels(call->eval, element, NULL, &call->arguments[1], gk_call_variant(call),
                       &holds) &&
           gk_set_truth(call->result, holds);
}

bool gk_is_dynamic_label(const gk_expr *test) {
    return test->kind == GK_EXPR_CALL && (test->function == gk_dynamic_label_function(false) ||
                                          test->function == gk_dynamic_label_function(true));
}

bool gk_dynamic_label_may_hold(gk_eval *eval, const gk_expr *test, const gk_key_space *space,
                               bool *may) {
    gk_value names;
    return gk_evaluate(eval, test->arguments[1], &names) &&
           test_labels(eval, NULL, space, &names, test->function->with.variant, may);
}

const gk_function *gk_dynamic_label_function(bool any) {
    static const gk_function functions[] = {
        {"a label", has_labels, 2, 2, "?", GK_TAKES_NULL, {false}},
        {"a label", has_labels, 2, 2, "?", GK_TAKES_NULL, {true}}};
    return &functions[any];
}
