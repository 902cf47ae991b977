#include "expr/eval/context.h"

#include <stdarg.h>

#include "value/describe.h"
#include "value/print.h"

void gk_eval_init(gk_eval *eval, gk_budget *budget) {
    *eval = (gk_eval){.dates.zones = &eval->zones,
                      .arena.budget = budget,
                      .text.budget = budget,
                      .json = {&eval->arena, .stack.budget = budget},
                      .pattern.budget = budget};
}

void gk_eval_release(gk_eval *eval) {
    gk_arena_release(&eval->arena);
    gk_buf_release(&eval->text);
    gk_buf_release(&eval->json.stack);
    gk_zone_cache_release(&eval->zones);
    gk_matcher_free(eval->matcher);
    gk_regex_free(eval->regex);
    gk_buf_release(&eval->pattern);
}

bool gk_eval_fail(gk_eval *eval, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(eval->error, GK_BAD_DATA, format, arguments);
    va_end(arguments);
    if (eval->zones.arena.failed) return gk_eval_fail_memory(eval);
    eval->text.size = 0;
    return false;
}

bool gk_eval_fail_memory(gk_eval *eval) {
    gk_error_set_memory(eval->error, eval->arena.budget);
    return false;
}

bool gk_eval_fail_code(gk_eval *eval, gk_error_code code, const char *message) {
    gk_eval_fail(eval, "%s", message);
    if (eval->error->status == GK_BAD_DATA) eval->error->code = code;
    return false;
}

bool gk_eval_fail_overflow(gk_eval *eval) {
    return gk_eval_fail_code(eval, GK_CODE_INTEGER_OVERFLOW,
                             "a result is too large for a 64-bit int");
}

bool gk_eval_fail_type(gk_eval *eval, const char *who, const char *needs, const gk_value *value) {
    eval->text.size = 0;
    gk_print_described(&eval->text, value);
    return gk_eval_fail(eval, "%s needs %s, not %s", who, needs, gk_buf_text(&eval->text));
}

void gk_eval_recover(gk_eval *eval) {
    eval->error->status = GK_OK;
    eval->failed_expr = NULL;
    gk_buf_release(&eval->text);
}

/* Checks at once whether the query must stop before a large value is made, since that takes as long
 * as many ticks. */
static bool poll_if_large(gk_eval *eval, size_t size) {
    return size < 4096 || !eval->hooks || eval->hooks->poll(eval);
}

gk_value *gk_eval_list(gk_eval *eval, size_t count, gk_value *list) {
    if (!poll_if_large(eval, count)) return NULL;
    gk_value *items =
        count <= GK_MAX_ITEMS ? gk_arena_take(&eval->arena, count, sizeof *items) : NULL;
    if (items)
        gk_value_set_items(list, GK_LIST, items, count);
    else if (count > GK_MAX_ITEMS)
        gk_eval_fail(eval, "a list would have more than 67 million items, which is the limit");
    else
        gk_eval_fail_memory(eval);
    return items;
}

/* Returns whether a value has at most `levels` levels and `*left` items. It stops counting as soon
 * as there are too many. */
static bool fits(const gk_value *value, unsigned levels, size_t *left) {
    size_t count = gk_item_count(value);
    if (levels == 0 || count > *left) return false;
    *left -= count;
    for (const gk_value *item = value->as.list.items; count > 0; count--, item++)
        if (gk_type_has_items(item->type) && !fits(item, levels - 1, left)) return false;
    return true;
}

bool gk_eval_check_size(gk_eval *eval, const gk_value *value) {
    size_t left = GK_MAX_ITEMS;
    return fits(value, GK_JSON_DEPTH + 1, &left) ||
           gk_eval_fail(eval, "a value would be nested more than 200 deep or hold more than 67 "
                              "million items, which are the limits");
}

bool gk_eval_take_text(gk_eval *eval, gk_value *value) {
    gk_bytes text = gk_buf_bytes(&eval->text);
    if (!poll_if_large(eval, text.size)) return false;
    if (text.size > GK_MAX_TEXT)
        return gk_eval_fail(eval, "a string would be longer than 256 MiB, which is the limit");
    uint8_t *copy = eval->text.failed ? NULL : gk_arena_take(&eval->arena, text.size, 1);
    if (!copy) return gk_eval_fail_memory(eval);
    if (text.size) memcpy(copy, text.data, text.size);
    gk_value_set_text(value, (gk_bytes){copy, text.size});
    gk_buf_reset(&eval->text, GK_MIB);
    return true;
}

const gk_regex *gk_eval_regex(gk_eval *eval, const gk_expr *expr, const gk_value *pattern) {
    bool whole = expr->kind == GK_EXPR_MATCHES;
    gk_bytes text = gk_value_text(pattern);
    if (expr->regex) return expr->regex;
    if (eval->regex && !eval->pattern.failed && eval->pattern.data[0] == whole &&
        gk_bytes_equal(gk_bytes_after(gk_buf_bytes(&eval->pattern), 1), text))
        return eval->regex;
    gk_regex_free(eval->regex);
    eval->pattern.size = 0;
    gk_buf_add_byte(&eval->pattern, whole);
    gk_buf_add_bytes(&eval->pattern, text);
    if (gk_regex_compile(text, whole, &eval->regex, eval->error) == GK_INVALID)
        eval->error->status = GK_BAD_DATA;
    return eval->regex;
}

void gk_eval_add_text(gk_eval *eval, const gk_value *scalar) {
    (eval->strict ? gk_print_scalar : gk_print_as_cypher)(&eval->text, scalar);
}
