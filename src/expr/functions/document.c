/* The functions for JSON documents whose structure varies from row to row, and for making keys from
 * such rows. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "expr/functions/registry.h"
#include "value/decimal.h"
#include "value/json_writer.h"
#include "value/print.h"

static bool member(const gk_call *call) {
    const gk_value *map = call->arguments;
    *call->result = map->type == GK_MAP ? gk_map_get(map, gk_call_text(call, 1)) : gk_null();
    return true;
}

/* Appends the key and the value of each member that is no map, at any depth. The evaluator's text
 * has the keys that lead to this map. */
static void add_leaves(gk_eval *eval, const gk_value *map, gk_buf *pairs) {
    size_t start = eval->text.size;
    for (const gk_value *pair = map->as.list.items; pair < map->as.list.items + gk_item_count(map);
         pair += 2) {
        gk_buf_add_bytes(&eval->text, gk_value_text(pair));
        if (pair[1].type == GK_MAP) {
            gk_buf_add_byte(&eval->text, '.');
            add_leaves(eval, &pair[1], pairs);
        } else {
            const char *key = gk_arena_text(&eval->arena, gk_buf_bytes(&eval->text));
            gk_value leaf[] = {{GK_STRING, .as.string = {key, eval->text.size}}, pair[1]};
            gk_buf_add(pairs, leaf, sizeof leaf);
        }
        eval->text.size = start;
    }
}

static bool flatten_map(const gk_call *call) {
    gk_eval *eval = call->eval;
    gk_buf pairs = {.budget = eval->arena.budget};
    add_leaves(eval, call->arguments, &pairs);
    size_t count = GK_LENGTH(gk_value, &pairs) / 2;
    gk_value *items = (void *)gk_arena_text(&eval->arena, gk_buf_bytes(&pairs));
    bool failed = pairs.failed || eval->text.failed || eval->arena.failed;
    gk_buf_release(&pairs);
    if (failed) return gk_eval_fail_memory(eval);
    qsort(items, count, 2 * sizeof *items, gk_compare_map_keys);
    for (size_t i = 1; i < count; i++)
        if (gk_compare_map_keys(&items[2 * i - 2], &items[2 * i]) == 0)
            return gk_eval_fail(eval, "flattenMap() gives the key %s twice; rename one",
                                gk_quote(gk_value_text(&items[2 * i])).text);
    *call->result = gk_map_of(items, 2 * count);
    return true;
}

static bool whole_row(const gk_call *call) {
    gk_eval *eval = call->eval;
    if (!eval->row.data) return gk_eval_fail(eval, "row() is only for a source of JSON");
    return gk_json_parse(&eval->json, eval->row, call->result) || gk_eval_fail_memory(eval);
}

static bool row_place(const gk_call *call) {
    const uint64_t *place = call->eval->place;
    gk_buf_format(&call->eval->text, "%" PRIu64 ":%" PRIu64, place[0], place[1]);
    return gk_eval_take_text(call->eval, call->result);
}

/* Appends a float as Python prints it. Python has the same digits, but turns to an exponent sooner,
 * and writes 1e-05 for 1.0e-5. */
static void add_python_float(gk_buf *out, const gk_value *value) {
    double magnitude = fabs(value->as.real);
    if (!isfinite(magnitude) || magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16)) {
        gk_print_scalar(out, value);
        return;
    }
    gk_decimal number = gk_shortest_decimal(magnitude);
    gk_buf_format(out, "%s%c%s%.*se%+03ld", value->as.real < 0 ? "-" : "", number.digits[0],
                  number.count > 1 ? "." : "", (int)number.count - 1, number.digits + 1,
                  number.exponent);
}

static void add_python(gk_eval *eval, const gk_value *value);

static void add_python_items(gk_eval *eval, const gk_value *value) {
    bool map = value->type == GK_MAP;
    size_t count = gk_item_count(value);
    gk_value *items = gk_arena_take(&eval->arena, count, sizeof *items);
    eval->text.failed |= !items;
    if (items && count) memcpy(items, value->as.list.items, count * sizeof *items);
    if (items && map) qsort(items, count / 2, 2 * sizeof *items, gk_compare_map_keys);
    gk_buf_add_byte(&eval->text, map ? '{' : '[');
    for (size_t i = 0; items && i < count && eval->text.size <= GK_MAX_TEXT; i++) {
        if (i) gk_buf_add_text(&eval->text, map && i % 2 ? ": " : ", ");
        add_python(eval, &items[i]);
    }
    gk_buf_add_byte(&eval->text, map ? '}' : ']');
}

/* Appends a value as Python's json.dumps(value, sort_keys=True) writes it. */
static void add_python(gk_eval *eval, const gk_value *value) {
    switch (value->type) {
    case GK_STRING: gk_print_ascii_json_string(&eval->text, gk_value_text(value), true); break;
    case GK_FLOAT: add_python_float(&eval->text, value); break;
    case GK_LIST:
    case GK_MAP: add_python_items(eval, value); break;
    default: gk_print_json(&eval->text, value); break;
    }
}

static bool to_python_json(const gk_call *call) {
    add_python(call->eval, call->arguments);
    return gk_eval_take_text(call->eval, call->result);
}

const gk_function *gk_document_functions(void) {
    static const gk_function all[] = {
        {"member", member, 2, 2, "?s", 0, {0}},
        {"flattenMap", flatten_map, 1, 1, "m", GK_FOR_MAPPINGS, {0}},
        {"row", whole_row, 0, 0, "", GK_FOR_MAPPINGS, {0}},
        {"rowPlace", row_place, 0, 0, "", GK_FOR_MAPPINGS, {0}},
        {"toPythonJson", to_python_json, 1, 1, "?", GK_FOR_MAPPINGS, {0}},
        {0},
    };
    return all;
}
