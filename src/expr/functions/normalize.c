/* Unicode's normal forms. A call's second argument, which the parser makes, is a gk_normal_form. */
#include <utf8proc.h>

#include "base/text.h"
#include "expr/functions/registry.h"

enum { MOST_MARKS = 1000 };

static bool is_ascii(gk_bytes text) {
    uint8_t bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits |= text.data[i];
    return bits < 0x80;
}

/* Fails on a long run of marks and modifiers, since the time that utf8proc takes to sort one grows
 * with the square of its length. */
static bool check_marks(gk_eval *eval, gk_bytes text) {
    for (size_t run = 0; text.size;) {
        const char *category = utf8proc_category_string(gk_text_take_character(&text));
        run = category[0] == 'M' || strcmp(category, "Lm") == 0 ? run + 1 : 0;
        if (run > MOST_MARKS)
            return gk_eval_fail(eval, "a text to normalize has more than 1,000 marks in a row, "
                                      "which is the limit");
    }
    return true;
}

/* Gives the first argument in its normal form, which lies in the arena unless it is ASCII. */
static bool normal_form_of(const gk_call *call, gk_bytes *normal) {
    gk_bytes text = *normal = gk_call_text(call, 0);
    if (is_ascii(text)) return true;
    if (!check_marks(call->eval, text)) return false;
    int64_t form = call->count == 2 ? call->arguments[1].as.integer : GK_NFC;
    utf8proc_option_t options =
        UTF8PROC_STABLE | (form == GK_NFKC || form == GK_NFKD ? UTF8PROC_COMPAT : 0) |
        (form == GK_NFC || form == GK_NFKC ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
    utf8proc_ssize_t size = (utf8proc_ssize_t)text.size;
    utf8proc_ssize_t count = utf8proc_decompose(text.data, size, NULL, 0, options);
    if (count < 0 || (size_t)count > GK_MAX_TEXT)
        return gk_call_fail_type(call, 0, "UTF-8 whose normal form has at most 256 MiB");
    int32_t *codes = gk_arena_take(&call->eval->arena, (size_t)count + 1, sizeof *codes);
    if (!codes) return gk_eval_fail_memory(call->eval);
    utf8proc_decompose(text.data, size, codes, count, options);
    *normal = (gk_bytes){(uint8_t *)codes, (size_t)utf8proc_reencode(codes, count, options)};
    return true;
}

static bool normalize(const gk_call *call) {
    gk_bytes normal;
    gk_arena mark = call->eval->arena;
    if (!normal_form_of(call, &normal)) return false;
    gk_buf_add_bytes(&call->eval->text, normal);
    gk_arena_rewind(&call->eval->arena, &mark);
    return gk_eval_take_text(call->eval, call->result);
}

static bool is_normalized(const gk_call *call) {
    gk_bytes normal;
    gk_arena mark = call->eval->arena;
    if (call->arguments->type != GK_STRING) return gk_set_null(call->result);
    if (!normal_form_of(call, &normal)) return false;
    bool holds = gk_bytes_equal(normal, gk_call_text(call, 0));
    gk_arena_rewind(&call->eval->arena, &mark);
    return gk_set_truth(call->result, holds != gk_call_variant(call));
}

const gk_function *gk_normalized_predicate_function(bool negated) {
    static const gk_function both[] = {{"IS NORMALIZED", is_normalized, 1, 2, "?i", 0, {false}},
                                       {"IS NOT NORMALIZED", is_normalized, 1, 2, "?i", 0, {true}}};
    return &both[negated];
}

const gk_function *gk_normalize_functions(void) {
    static const gk_function all[] = {{"normalize", normalize, 1, 2, "s?", 0, {0}}, {0}};
    return all;
}
