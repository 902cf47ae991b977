#include "expr/eval/eval.h"

#include "base/byte_search.h"
#include "base/text.h"
#include "expr/eval/arithmetic.h"
#include "expr/eval/call.h"
#include "expr/eval/compare.h"
#include "expr/eval/components.h"
#include "value/copy.h"

bool gk_truth_of(gk_eval *eval, const gk_value *value, gk_truth *truth) {
    *truth = value->type == GK_BOOL ? value->as.boolean : GK_UNKNOWN;
    return value->type == GK_BOOL || value->type == GK_NULL ||
           gk_eval_fail_type(eval, "a condition", "a bool", value);
}

bool gk_evaluate_truth(gk_eval *eval, const gk_expr *expr, gk_truth *truth) {
    gk_value value;
    gk_arena mark = eval->arena;
    if (!gk_evaluate(eval, expr, &value) || !gk_truth_of(eval, &value, truth)) return false;
    gk_arena_rewind(&eval->arena, &mark);
    return true;
}

/* Evaluates NOT, AND, OR and XOR. The right side is skipped where the left decides, so that the
 * left can guard it. */
static bool evaluate_logic(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_truth left = GK_UNKNOWN;
    gk_truth right = GK_TRUE;
    gk_truth decisive = expr->kind == GK_EXPR_OR;
    bool inverts = expr->kind == GK_EXPR_NOT || expr->kind == GK_EXPR_XOR;
    if (!gk_evaluate_truth(eval, expr->arguments[0], &left)) return false;
    if (!inverts && left == decisive) return gk_set_truth(value, left);
    if (expr->count == 2 && !gk_evaluate_truth(eval, expr->arguments[1], &right)) return false;
    if (!inverts && right == decisive) return gk_set_truth(value, right);
    if (left == GK_UNKNOWN || right == GK_UNKNOWN) return gk_set_null(value);
    return gk_set_truth(value, inverts ? left != right : left);
}

/* Returns whether `own` is text that a strict evaluator must not mix with `other`, because the text
 * probably stands for a value of that other type. */
static bool is_text_mismatch(const gk_eval *eval, const gk_value *own, const gk_value *other,
                             bool ordered) {
    bool text = own->type == GK_JSON || (own->type == GK_STRING && (ordered || eval->text_columns));
    return eval->strict && text && other->type != own->type && gk_type_is_scalar(other->type);
}

static bool fail_text_mismatch(gk_eval *eval, const gk_value *text, const gk_value *other) {
    const char *convert = other->type == GK_INT      ? "toInteger"
                          : other->type == GK_FLOAT  ? "toFloat"
                          : other->type == GK_BOOL   ? "toBoolean"
                          : other->type == GK_STRING ? "toString"
                                                     : gk_type_code_name((gk_type_code)other->type);
    return gk_eval_fail(eval,
                        "the text %s meets a value of type %s; convert it with %s(), or that value "
                        "with toString()",
                        gk_quote(gk_value_text(text)).text,
                        gk_type_code_name((gk_type_code)other->type), convert);
}

bool gk_check_comparable(gk_eval *eval, const gk_value *a, const gk_value *b, bool ordered) {
    if (is_text_mismatch(eval, a, b, ordered)) return fail_text_mismatch(eval, a, b);
    return !is_text_mismatch(eval, b, a, ordered) || fail_text_mismatch(eval, b, a);
}

/* Checks an operand of arithmetic for such a mismatch. Text may still be joined to a number if it
 * is plainly meant as text: a literal, a concatenation or a call of toString(). */
static bool check_operand(gk_eval *eval, const gk_expr *side, const gk_value *own,
                          const gk_value *other) {
    if (!is_text_mismatch(eval, own, other, false)) return true;
    return side->kind == GK_EXPR_LITERAL || side->kind == GK_EXPR_ADD ||
           gk_is_call_of(side, "toString") || fail_text_mismatch(eval, own, other);
}

/* Evaluates a chain such as a < b <= c. Each operand is evaluated once, and none after a comparison
 * that is false. */
static bool evaluate_comparison(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_value sides[2];
    gk_truth all = GK_TRUE;
    if (!gk_evaluate(eval, expr->arguments[0], sides)) return false;
    for (size_t i = 2; i < expr->count && all != GK_FALSE; i += 2) {
        const gk_value *left = &sides[(i / 2 + 1) % 2];
        gk_value *right = &sides[i / 2 % 2];
        gk_comparison comparison = (gk_comparison)expr->arguments[i - 1]->value.as.integer;
        if (!gk_evaluate(eval, expr->arguments[i], right) ||
            !gk_check_comparable(eval, left, right, comparison >= GK_LESS))
            return false;
        gk_truth truth = gk_compare(comparison, left, right);
        if (truth != GK_TRUE) all = truth;
    }
    return gk_set_truth(value, all);
}

bool gk_is_in(gk_eval *eval, const gk_value *item, const gk_value *list, gk_value *value) {
    if (list->type != GK_LIST)
        return list->type == GK_NULL ? gk_set_null(value)
                                     : gk_eval_fail_type(eval, "IN", "a list", list);
    gk_truth any = GK_FALSE;
    for (size_t i = 0; i < list->as.list.count && any != GK_TRUE; i++) {
        if (!gk_check_comparable(eval, item, &list->as.list.items[i], false)) return false;
        gk_truth truth = gk_compare(GK_EQUAL, item, &list->as.list.items[i]);
        if (truth != GK_FALSE) any = truth;
    }
    return gk_set_truth(value, any);
}

/* Looks at eight places at a time for the part's first and last bytes. In a long text memmem(3) is
 * quicker, and never takes more than linear time. The bytes that are read from the slack, which may
 * be uninitialized, only affect places beyond the last, and those are ignored. */
static bool contains(gk_bytes text, gk_bytes part) {
    enum { LONG_TEXT = 256 };
    if (part.size == 0 || part.size > text.size) return part.size == 0;
    if (text.size > LONG_TEXT) return memmem(text.data, text.size, part.data, part.size) != NULL;
    size_t places = text.size - part.size + 1;
    uint64_t first = GK_EACH_BYTE(part.data[0]);
    uint64_t last = GK_EACH_BYTE(part.data[part.size - 1]);
    for (size_t at = 0; at < places; at += 8) {
        uint64_t differences = (gk_load64(text.data + at) ^ first) |
                               (gk_load64(text.data + at + part.size - 1) ^ last);
        for (uint64_t found = gk_any_byte_below(differences, 1) & GK_EACH_BYTE(0x80); found;
             found &= found - 1) {
            size_t place = at + (size_t)__builtin_ctzll(found) / 8;
            if (place < places && memcmp(text.data + place, part.data, part.size) == 0) return true;
        }
    }
    return false;
}

bool gk_text_has(gk_expr_kind kind, gk_bytes text, gk_bytes part) {
    if (kind == GK_EXPR_CONTAINS) return contains(text, part);
    if (kind == GK_EXPR_STARTS_WITH) return gk_bytes_start_with(text, part);
    return text.size >= part.size &&
           gk_bytes_equal(gk_bytes_after(text, text.size - part.size), part);
}

static bool test_text(gk_eval *eval, const gk_expr *expr, const gk_value *a, const gk_value *b,
                      gk_value *value) {
    if (a->type != GK_STRING || b->type != GK_STRING) return gk_set_null(value);
    gk_bytes text = gk_value_text(a);
    if (expr->kind != GK_EXPR_MATCHES)
        return gk_set_truth(value, gk_text_has(expr->kind, text, gk_value_text(b)));
    const gk_regex *regex = gk_eval_regex(eval, expr, b);
    if (!regex) return false;
    gk_status status = gk_regex_match(regex, text, 0, &eval->matcher, eval->error);
    return (!status || status == GK_DONE) && gk_set_truth(value, !status);
}

static bool evaluate_binary(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_value a;
    gk_value b;
    if (!gk_evaluate(eval, expr->arguments[0], &a) || !gk_evaluate(eval, expr->arguments[1], &b))
        return false;
    if (expr->kind == GK_EXPR_IN) return gk_is_in(eval, &a, &b, value);
    if (expr->kind < GK_EXPR_ADD) return test_text(eval, expr, &a, &b, value);
    if (expr->value.type && a.type && b.type &&
        (a.type != b.type || (a.type != GK_STRING && a.type != GK_LIST)))
        return gk_eval_fail_type(eval, "||", "two strings or two lists",
                                 a.type == GK_STRING || a.type == GK_LIST ? &b : &a);
    return check_operand(eval, expr->arguments[0], &a, &b) &&
           check_operand(eval, expr->arguments[1], &b, &a) &&
           gk_calculate(eval, expr->kind, &a, &b, value);
}

static bool evaluate_sign(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_value operand;
    if (!gk_evaluate(eval, expr->arguments[0], &operand)) return false;
    if (operand.type != GK_NULL && operand.type != GK_DURATION && !gk_type_is_number(operand.type))
        return gk_eval_fail_type(eval, "a sign", "a number", &operand);
    return gk_calculate(eval, GK_EXPR_MULTIPLY, &operand,
                        &(gk_value){GK_INT, .as.integer = expr->kind == GK_EXPR_NEGATE ? -1 : 1},
                        value);
}

/* Evaluates a copy of a short test, with the subject as its first argument. */
static bool evaluate_short_test(gk_eval *eval, const gk_expr *test, const gk_value *subject,
                                gk_truth *truth) {
    gk_expr literal = {GK_EXPR_LITERAL, .value = *subject};
    gk_expr *arguments[3];
    memcpy(arguments, test->arguments, test->count * sizeof(void *));
    arguments[0] = &literal;
    gk_expr whole = *test;
    whole.arguments = arguments;
    bool valid = gk_evaluate_truth(eval, &whole, truth);
    if (eval->failed_expr == &whole) eval->failed_expr = test;
    return valid;
}

/* Evaluates one test of a CASE that has a subject. */
static bool test_subject(gk_eval *eval, const gk_expr *test, const gk_value *subject,
                         gk_truth *truth) {
    gk_value other;
    if (gk_expr_is_short_test(test)) return evaluate_short_test(eval, test, subject, truth);
    if (!gk_evaluate(eval, test, &other) || !gk_check_comparable(eval, subject, &other, false))
        return false;
    return *truth = gk_compare(GK_EQUAL, subject, &other), true;
}

/* Finds the result that a CASE has chosen, which is NULL for a missing ELSE. */
static bool choose_case(gk_eval *eval, const gk_expr *expr, const gk_expr **chosen) {
    gk_value subject = {0};
    if (expr->arguments[0] && !gk_evaluate(eval, expr->arguments[0], &subject)) return false;
    for (size_t i = 1; i + 1 < expr->count; i += 2) {
        gk_truth truth = GK_UNKNOWN;
        if (expr->arguments[0] ? !test_subject(eval, expr->arguments[i], &subject, &truth)
                               : !gk_evaluate_truth(eval, expr->arguments[i], &truth))
            return false;
        if (truth == GK_TRUE) return *chosen = gk_case_result(expr, i), true;
    }
    return *chosen = expr->arguments[expr->count - 1], true;
}

static bool evaluate_case(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    const gk_expr *chosen;
    return choose_case(eval, expr, &chosen) &&
           (chosen ? gk_evaluate(eval, chosen, value) : gk_set_null(value));
}

/* Evaluates a list or a map that is written out. Of two entries with the same key, the later
 * wins. */
static bool evaluate_list_or_map(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_value *items = gk_eval_list(eval, expr->count, value);
    for (size_t i = 0; items && i < expr->count; i++)
        if (!gk_evaluate(eval, expr->arguments[i], &items[i])) return false;
    if (!items || !gk_eval_check_size(eval, value)) return false;
    if (expr->kind == GK_EXPR_LIST) return true;
    gk_value_set_items(value, GK_MAP, items, 0);
    for (size_t i = 0; i < expr->count; i += 2) {
        const gk_value *old = gk_map_find(value, gk_value_text(&items[i]));
        if (!gk_eval_tick(eval)) return false;
        size_t at = old ? (size_t)(old - items) - 1 : 2 * value->as.list.count++;
        memmove(&items[at], &items[i], 2 * sizeof *items);
    }
    return true;
}

static bool evaluate_coalesce(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_set_null(value);
    for (size_t i = 0; i < expr->count && value->type == GK_NULL; i++)
        if (!gk_evaluate(eval, expr->arguments[i], value)) return false;
    return true;
}

static bool evaluate_call(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    const gk_function *function = expr->function;
    gk_value arguments[GK_MAX_ARGUMENTS];
    bool any_null = false;
    if (!function->run) return evaluate_coalesce(eval, expr, value);
    for (size_t i = 0; i < expr->count; i++) {
        if (!gk_evaluate(eval, expr->arguments[i], &arguments[i])) return false;
        any_null |= arguments[i].type == GK_NULL;
    }
    if (any_null && !(function->flags & GK_TAKES_NULL)) return gk_set_null(value);
    gk_call call = {eval, expr, arguments, expr->count, value};
    return gk_call_check(&call) && function->run(&call);
}

static bool look_up(gk_eval *eval, const gk_expr *access, const gk_value *whole, gk_bytes key,
                    gk_value *value) {
    if (gk_type_is_element(whole->type))
        return eval->hooks->property(eval, access, whole, key, value);
    if (whole->type != GK_MAP) return gk_component(eval, whole, key, value);
    *value = gk_map_get(whole, key);
    return true;
}

static bool subscript(gk_eval *eval, const gk_expr *access, const gk_value *whole,
                      const gk_value *index, gk_value *value) {
    if (whole->type != GK_LIST && whole->type != GK_MAP && !gk_type_is_element(whole->type))
        return gk_eval_fail_type(eval, "a subscript", "a list or a map", whole);
    if (index->type == GK_NULL) return gk_set_null(value);
    if (whole->type != GK_LIST)
        return index->type == GK_STRING ? look_up(eval, access, whole, gk_value_text(index), value)
                                        : gk_eval_fail_type(eval, "a map's key", "a string", index);
    if (index->type != GK_INT) return gk_eval_fail_type(eval, "a list's index", "an int", index);
    size_t at = (size_t)index->as.integer + (index->as.integer < 0 ? whole->as.list.count : 0);
    *value = at < whole->as.list.count ? whole->as.list.items[at] : gk_null();
    return true;
}

static bool slice(gk_eval *eval, const gk_expr *expr, const gk_value *list, gk_value *value) {
    if (list->type != GK_LIST) return gk_eval_fail_type(eval, "a slice", "a list", list);
    int64_t count = (int64_t)list->as.list.count;
    int64_t ends[2] = {0, count};
    for (size_t i = 0; i < 2; i++) {
        if (!expr->arguments[1 + i]) continue;
        if (!gk_evaluate(eval, expr->arguments[1 + i], value)) return false;
        if (value->type != GK_INT)
            return value->type == GK_NULL || gk_eval_fail_type(eval, "a slice", "ints", value);
        int64_t end = value->as.integer + (value->as.integer < 0 ? count : 0);
        ends[i] = end < 0 ? 0 : end > count ? count : end;
    }
    gk_value_set_items(value, GK_LIST, list->as.list.items + ends[0],
                       ends[1] > ends[0] ? (size_t)(ends[1] - ends[0]) : 0);
    return true;
}

static bool evaluate_access(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    gk_value whole;
    gk_value index;
    if (!gk_evaluate(eval, expr->arguments[0], &whole)) return false;
    if (whole.type == GK_NULL) return gk_set_null(value);
    if (expr->kind == GK_EXPR_PROPERTY)
        return look_up(eval, expr, &whole, gk_value_text(&expr->value), value);
    if (expr->kind == GK_EXPR_SLICE) return slice(eval, expr, &whole, value);
    return gk_evaluate(eval, expr->arguments[1], &index) &&
           subscript(eval, expr, &whole, &index, value) &&
           (!gk_expr_is_lent(expr->arguments[0]) || gk_value_deep_copy(&eval->arena, value) ||
            gk_eval_fail_memory(eval));
}

static bool evaluate_comprehension(gk_eval *eval, const gk_expr *loop, const gk_value *list,
                                   gk_value *value) {
    gk_value *items = gk_eval_list(eval, list->as.list.count, value);
    size_t count = 0;
    for (size_t i = 0; items && i < list->as.list.count; i++) {
        gk_truth truth = GK_TRUE;
        items[count] = eval->slots[loop->slot] = list->as.list.items[i];
        if (!gk_eval_tick(eval) ||
            (loop->arguments[1] && !gk_evaluate_truth(eval, loop->arguments[1], &truth)))
            return false;
        if (truth == GK_TRUE && loop->arguments[2] &&
            !gk_evaluate(eval, loop->arguments[2], &items[count]))
            return false;
        count += truth == GK_TRUE;
    }
    value->as.list.count = count;
    return items && gk_eval_check_size(eval, value);
}

/* Evaluates all(), any(), none() and single(), and stops at the item that decides. `seen` counts
 * the items by their truth value. */
static bool evaluate_quantifier(gk_eval *eval, const gk_expr *loop, const gk_value *list,
                                gk_value *value) {
    size_t seen[3] = {0};
    gk_truth decisive = loop->kind == GK_EXPR_ALL ? GK_FALSE : GK_TRUE;
    size_t enough = loop->kind == GK_EXPR_SINGLE ? 2 : 1;
    for (size_t i = 0; i < list->as.list.count && seen[decisive] < enough; i++) {
        gk_truth truth = GK_UNKNOWN;
        eval->slots[loop->slot] = list->as.list.items[i];
        if (!gk_eval_tick(eval) || !gk_evaluate_truth(eval, loop->arguments[1], &truth))
            return false;
        seen[truth]++;
    }
    if (seen[decisive] == enough) return gk_set_truth(value, loop->kind == GK_EXPR_ANY);
    if (seen[GK_UNKNOWN]) return gk_set_null(value);
    return gk_set_truth(value, loop->kind == GK_EXPR_SINGLE ? seen[GK_TRUE] == 1
                                                            : loop->kind != GK_EXPR_ANY);
}

/* The list that a reduce() is building, with room behind its items. */
typedef struct {
    gk_value *items; /* NULL unless the accumulator is that list */
    size_t capacity;
} growing_list;

static bool extend(gk_eval *eval, growing_list *own, gk_value *list, const gk_value *more) {
    if (more->type == GK_NULL) return own->items = NULL, gk_set_null(list);
    gk_value added = more->type == GK_LIST ? *more : gk_list_of(more, 1);
    size_t known = list->as.list.count;
    size_t count = known + added.as.list.count;
    if (!gk_eval_check_size(eval, &added)) return false;
    if (!own->items || count > own->capacity) {
        const gk_value *old = list->as.list.items;
        own->capacity = gk_max(count, gk_min(2 * count, GK_MAX_ITEMS));
        if (!(own->items = gk_eval_list(eval, own->capacity, list))) return false;
        if (known) memcpy(own->items, old, known * sizeof *old);
    }
    if (count > known)
        memcpy(own->items + known, added.as.list.items, (count - known) * sizeof added);
    gk_value_set_items(list, GK_LIST, own->items, count);
    return true;
}

/* Evaluates one step into the accumulator's value. Where that adds to the end of a list, under any
 * CASE, the list is extended in place. Lists that share its first items do not see that. */
static bool reduce_step(gk_eval *eval, const gk_expr *step, size_t slot, growing_list *own,
                        gk_value *value) {
    gk_value more;
    while (step && step->kind == GK_EXPR_CASE && value->type == GK_LIST) {
        const gk_expr *choice = step;
        if (choose_case(eval, choice, &step)) continue;
        if (!eval->failed_expr) eval->failed_expr = choice;
        return false;
    }
    const gk_expr *left =
        step && step->kind == GK_EXPR_ADD && !step->value.type ? step->arguments[0] : step;
    if (left && left->kind == GK_EXPR_VARIABLE && left->slot == slot && value->type == GK_LIST)
        return left == step ||
               (gk_evaluate(eval, step->arguments[1], &more) && extend(eval, own, value, &more));
    own->items = NULL;
    return step ? gk_evaluate(eval, step, value) : gk_set_null(value);
}

/* Evaluates reduce() and allReduce(). Each step leaves the previous accumulator in the arena, and
 * for a growing list those add up to the square of its length. So the arena is compacted whenever
 * it has grown to four times what the last compaction kept, plus 1 MiB. */
static bool evaluate_reduce(gk_eval *eval, const gk_expr *loop, const gk_value *list,
                            gk_value *value) {
    const gk_expr *accumulator = loop->arguments[1];
    if (!gk_evaluate(eval, accumulator->arguments[0], value)) return false;
    gk_arena mark = eval->arena;
    size_t kept = 0;
    growing_list growing = {0};
    const gk_expr *condition = gk_loop_condition(loop);
    gk_truth all = GK_TRUE;
    for (size_t i = 0; i < list->as.list.count && all != GK_FALSE; i++) {
        if (gk_arena_size(&eval->arena) - gk_arena_size(&mark) > 4 * kept + GK_MIB) {
            if (growing.items && !gk_eval_check_size(eval, value)) return false;
            if (!gk_value_copy_and_rewind(&eval->arena, &mark, value))
                return gk_eval_fail_memory(eval);
            kept = gk_arena_size(&eval->arena) - gk_arena_size(&mark);
            growing.items = NULL;
        }
        eval->slots[accumulator->slot] = *value;
        eval->slots[loop->slot] = list->as.list.items[i];
        if (!gk_eval_tick(eval) ||
            !reduce_step(eval, loop->arguments[2], accumulator->slot, &growing, value))
            return false;
        if (!condition) continue;
        gk_truth truth = GK_UNKNOWN;
        eval->slots[accumulator->slot] = *value;
        if (!gk_evaluate_truth(eval, condition, &truth)) return false;
        if (truth != GK_TRUE) all = truth;
    }
    if (condition) return gk_set_truth(value, all);
    return !growing.items || gk_eval_check_size(eval, value);
}

static bool evaluate_loop(gk_eval *eval, const gk_expr *loop, gk_value *value) {
    gk_value list;
    if (!gk_evaluate(eval, loop->arguments[0], &list)) return false;
    if (list.type != GK_LIST)
        return list.type == GK_NULL ? gk_set_null(value)
                                    : gk_eval_fail_type(eval, "IN", "a list", &list);
    return (loop->kind == GK_EXPR_COMPREHENSION ? evaluate_comprehension
            : loop->kind == GK_EXPR_REDUCE      ? evaluate_reduce
                                                : evaluate_quantifier)(eval, loop, &list, value);
}

static bool evaluate_node(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    value->type = GK_NULL;
    switch (expr->kind) {
    case GK_EXPR_LIST:
    case GK_EXPR_MAP: return evaluate_list_or_map(eval, expr, value);
    case GK_EXPR_PROPERTY:
    case GK_EXPR_INDEX:
    case GK_EXPR_SLICE: return evaluate_access(eval, expr, value);
    case GK_EXPR_CALL: return evaluate_call(eval, expr, value);
    case GK_EXPR_CASE: return evaluate_case(eval, expr, value);
    case GK_EXPR_COMPARE: return evaluate_comparison(eval, expr, value);
    case GK_EXPR_NEGATE:
    case GK_EXPR_PLUS: return evaluate_sign(eval, expr, value);
    case GK_EXPR_IS_NULL:
        return gk_evaluate(eval, expr->arguments[0], value) &&
               gk_set_truth(value, value->type == GK_NULL);
    case GK_EXPR_NOT:
    case GK_EXPR_OR:
    case GK_EXPR_XOR:
    case GK_EXPR_AND: return evaluate_logic(eval, expr, value);
    case GK_EXPR_PARAMETER:
    case GK_EXPR_LABELS:
    case GK_EXPR_IN_SET:
    case GK_EXPR_SUBQUERY: return eval->hooks->evaluate(eval, expr, value);
    default: return (gk_expr_is_loop(expr) ? evaluate_loop : evaluate_binary)(eval, expr, value);
    }
}

bool gk_evaluate(gk_eval *eval, const gk_expr *expr, gk_value *value) {
    if (expr->kind <= GK_EXPR_VARIABLE) {
        *value = expr->kind == GK_EXPR_LITERAL ? expr->value : eval->slots[expr->slot];
        return true;
    }
    if (evaluate_node(eval, expr, value)) return true;
    if (!eval->failed_expr) eval->failed_expr = expr;
    return false;
}
