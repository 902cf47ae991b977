/* Expressions, parsed and evaluated. Every variable is the same string. */
#include "expr/eval/eval.h"
#include "expr/expr.h"
#include "fuzz.h"
#include "value/describe.h"

static gk_status find(void *context, gk_expr *variable, gk_error *error) {
    (void)context, (void)error;
    variable->slot = 0;
    return GK_OK;
}

static void evaluate(const gk_expr *expr, size_t slots, gk_arena *arena) {
    gk_budget budget = {.limit = 4 * GK_MIB};
    gk_buf text = {.budget = &budget};
    gk_eval eval;
    gk_error error;
    gk_value value;
    gk_eval_init(&eval, &budget);
    eval.error = &error;
    eval.dates.zones = &eval.zones;
    eval.slots = gk_arena_alloc(arena, slots, sizeof *eval.slots);
    eval.slots[0] = gk_string(gk_arena_text(arena, gk_bytes_of("2020-01-02")));
    if (gk_evaluate(&eval, expr, &value))
        gk_print_clipped(&text, &value);
    else
        check_message(error.status, &error);
    gk_buf_release(&text);
    gk_eval_release(&eval);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_arena arena = {0};
    gk_compiler compiler = {.arena = &arena};
    gk_bytes text = {(const uint8_t *)gk_arena_text(&arena, (gk_bytes){data, size}), size};
    gk_expr *expr;
    gk_error error;
    size_t slots = 1;
    gk_status status =
        gk_text_is_valid(text) ? gk_expr_parse(&compiler, text, &expr, &error) : GK_DONE;
    if (!status)
        status = gk_expr_resolve(&compiler, expr, &(gk_scope){find, NULL, &slots, true}, &error);
    if (!status) evaluate(expr, slots, &arena);
    check_message(status, &error);
    gk_compiler_release(&compiler);
    gk_arena_release(&arena);
    return 0;
}
