/* The functions that tell or test the type of a value. */
#include "expr/eval/type_set.h"
#include "expr/functions/registry.h"

static bool type_of(const gk_call *call) {
    gk_buf_add_text(&call->eval->text, gk_type_code_name((gk_type_code)call->arguments->type));
    return gk_eval_take_text(call->eval, call->result);
}

static bool value_type(const gk_call *call) {
    return gk_add_value_type(call->eval, call->arguments) &&
           gk_eval_take_text(call->eval, call->result);
}

static bool is_typed(const gk_call *call) {
    bool holds;
    return gk_type_set_test(call->eval, call->expr->type, call->arguments, &holds) &&
           gk_set_truth(call->result, holds != gk_call_variant(call));
}

const gk_function *gk_type_predicate_function(bool negated) {
    static const gk_function both[] = {
        {"IS TYPED", is_typed, 1, 1, "?", GK_TAKES_NULL, {false}},
        {"IS NOT TYPED", is_typed, 1, 1, "?", GK_TAKES_NULL, {true}}};
    return &both[negated];
}

const gk_function *gk_type_functions(void) {
    static const gk_function all[] = {
        {"typeOf", type_of, 1, 1, "?", GK_TAKES_NULL, {0}},
        {"valueType", value_type, 1, 1, "?", GK_TAKES_NULL, {0}},
        {0},
    };
    return all;
}
