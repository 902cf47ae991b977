/* Functions of lists and maps, and those that take a list or a text alike. */
#include "base/text.h"
#include "expr/eval/arithmetic.h"
#include "expr/eval/compare.h"
#include "expr/eval/eval.h"
#include "expr/functions/registry.h"

static bool size(const gk_call *call) {
    const gk_value *of = call->arguments;
    if (of->type == GK_STRING)
        return gk_set_int(call->result, (int64_t)gk_text_length(gk_value_text(of)));
    return gk_set_int(call->result, (int64_t)of->as.list.count);
}

static bool cardinality(const gk_call *call) {
    if (!gk_type_has_items(call->arguments->type))
        return gk_call_fail_type(call, 0, "a list, a map or a path");
    return size(call);
}

static bool is_empty(const gk_call *call) {
    const gk_value *of = call->arguments;
    if (of->type == GK_STRING) return gk_set_truth(call->result, of->as.string.size == 0);
    if (of->type == GK_LIST || of->type == GK_MAP)
        return gk_set_truth(call->result, of->as.list.count == 0);
    return gk_call_fail_type(call, 0, "a string, a list or a map");
}

static bool end_item(const gk_call *call) {
    size_t count = call->arguments->as.list.count;
    *call->result =
        count ? call->arguments->as.list.items[gk_call_variant(call) ? count - 1 : 0] : gk_null();
    return true;
}

static bool tail(const gk_call *call) {
    size_t count = call->arguments->as.list.count;
    gk_value_set_items(call->result, GK_LIST, call->arguments->as.list.items + (count > 0),
                       count - (count > 0));
    return true;
}

static bool reverse_text(const gk_call *call) {
    gk_bytes text = gk_call_text(call, 0);
    uint8_t *out = gk_buf_extend(&call->eval->text, text.size);
    for (size_t size; out && text.size; text = gk_bytes_after(text, size)) {
        size = gk_text_offset(text, 1);
        memcpy(out + text.size - size, text.data, size);
    }
    return gk_eval_take_text(call->eval, call->result);
}

static bool reverse(const gk_call *call) {
    const gk_value *of = call->arguments;
    if (of->type == GK_STRING) return reverse_text(call);
    gk_value *items = gk_eval_list(call->eval, of->as.list.count, call->result);
    for (size_t i = 0; items && i < of->as.list.count; i++)
        items[i] = of->as.list.items[of->as.list.count - 1 - i];
    return items != NULL;
}

static bool range(const gk_call *call) {
    int64_t first = call->arguments[0].as.integer;
    int64_t last = call->arguments[1].as.integer;
    int64_t step = call->count == 3 ? call->arguments[2].as.integer : 1;
    if (step == 0) return gk_call_fail_type(call, 2, "a step other than 0");
    size_t count = gk_range_length(first, last, step);
    gk_value *items = gk_eval_list(call->eval, count, call->result);
    for (size_t i = 0; items && i < count; i++)
        gk_set_int(&items[i], (int64_t)((uint64_t)first + i * (uint64_t)step));
    return items != NULL;
}

static bool keys(const gk_call *call) {
    const gk_value *map = call->arguments;
    gk_value *items = gk_eval_list(call->eval, map->as.list.count, call->result);
    for (size_t i = 0; items && i < map->as.list.count; i++)
        items[i] = map->as.list.items[2 * i];
    return items != NULL;
}

static bool null_if(const gk_call *call) {
    if (!gk_check_comparable(call->eval, &call->arguments[0], &call->arguments[1], false))
        return false;
    *call->result = gk_compare(GK_EQUAL, &call->arguments[0], &call->arguments[1]) == GK_TRUE
                        ? gk_null()
                        : call->arguments[0];
    return true;
}

const gk_function *gk_list_functions(void) {
    static const gk_function all[] = {
        {"size", size, 1, 1, "z", 0, {0}},
        {"char_length", size, 1, 1, "s", 0, {0}},
        {"character_length", size, 1, 1, "s", 0, {0}},
        {"cardinality", cardinality, 1, 1, "?", 0, {0}},
        {"isEmpty", is_empty, 1, 1, "?", 0, {0}},
        {"head", end_item, 1, 1, "l", 0, {false}},
        {"last", end_item, 1, 1, "l", 0, {true}},
        {"tail", tail, 1, 1, "l", 0, {0}},
        {"reverse", reverse, 1, 1, "z", 0, {0}},
        {"range", range, 2, 3, "iii", 0, {0}},
        {"keys", keys, 1, 1, "m", 0, {0}},
        {"coalesce", NULL, 1, SIZE_MAX, "", 0, {0}},
        {"nullIf", null_if, 2, 2, "??", GK_TAKES_NULL, {0}},
        {0},
    };
    return all;
}
