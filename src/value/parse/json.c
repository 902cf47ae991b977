#include "value/parse/json.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "value/parse/number.h"
#include "value/scan.h"

/* This mode says how much of a value is built. KEEP_KEYS keeps only the keys of objects, to check
 * for repeats, and so needs the arena and the stack too. */
typedef enum { KEEP_NOTHING, KEEP_KEYS, KEEP_ALL } keep_mode;

static bool fail(gk_json_parser *json, const char *fault) {
    json->fault = fault;
    return false;
}

/* Skips white space, and then takes `byte` if that is next. With 0 it only skips white space. */
static inline bool take(gk_json_parser *json, uint8_t byte) {
    gk_bytes *rest = &json->rest;
    while (rest->size && gk_is_white_space(rest->data[0]))
        *rest = gk_bytes_after(*rest, 1);
    bool found = rest->size && byte && rest->data[0] == byte;
    *rest = gk_bytes_after(*rest, found);
    return found;
}

/* Takes an escape, and writes the character that it stands for unless `*out` is NULL. */
static bool take_escape(gk_json_parser *json, uint8_t **out) {
    static const char letters[] = "\"\\/bfnrt";
    uint8_t letter = gk_scan_any(&json->rest, letters);
    int32_t code = letter ? "\"\\/\b\f\n\r\t"[strchr(letters, letter) - letters] : 0;
    if (!letter && !gk_scan_unicode_escape(&json->rest, &code))
        return fail(json, "an escape is wrong");
    if (*out) *out += utf8proc_encode_char(code, *out);
    return true;
}

static size_t plain_length(gk_bytes text) {
    size_t size = 0;
    while (size < text.size && text.data[size] >= ' ' && text.data[size] != '"' &&
           text.data[size] != '\\')
        size++;
    return size;
}

static bool take_characters(gk_json_parser *json, uint8_t **out) {
    for (;;) {
        size_t size = plain_length(json->rest);
        if (*out) *out = mempcpy(*out, json->rest.data, size);
        json->rest = gk_bytes_after(json->rest, size);
        uint8_t stop = gk_scan_any(&json->rest, "\"\\");
        if (stop != '\\')
            return stop || fail(json, "a string is not closed, or has a control character");
        if (!take_escape(json, out)) return false;
    }
}

/* Takes a string. One with escapes is read twice: for its length, and then into the arena. */
static bool take_string(gk_json_parser *json, bool keep, gk_value *value) {
    gk_bytes start = json->rest;
    uint8_t *out = NULL;
    if (!take_characters(json, &out)) return false;
    gk_bytes text = gk_bytes_between(start.data, json->rest.data - 1);
    if (keep && memchr(text.data, '\\', text.size)) {
        text.data = out = gk_arena_take(json->arena, text.size, 1);
        json->rest = start;
        if (!out || !take_characters(json, &out)) return fail(json, NULL);
        text.size = (size_t)(out - text.data);
    }
    gk_value_set_text(value, text);
    return true;
}

static bool skip_digits(gk_bytes *text) {
    size_t count = gk_scan_count_digits(*text);
    *text = gk_bytes_after(*text, count);
    return count > 0;
}

void gk_json_number_value(gk_bytes text, gk_value *value) {
    static const gk_parse_options plain = {.convention = GK_DECIMAL_POINT};
    gk_bytes digits = gk_bytes_after(text, text.data[0] == '-');
    value->type = gk_scan_count_digits(digits) == digits.size ? GK_INT : GK_FLOAT;
    if (value->type == GK_INT ? gk_parse_int(text, &plain, &value->as.integer)
                              : gk_parse_float(text, &plain, &value->as.real)) {
        gk_value_set_text(value, text);
        value->type = GK_JSON;
    }
}

static bool take_number(gk_json_parser *json, bool keep, gk_value *value) {
    gk_bytes rest = json->rest;
    gk_scan_text(&rest, "-");
    bool valid = gk_scan_text(&rest, "0") || skip_digits(&rest);
    bool named = !valid && json->non_finite &&
                 (gk_scan_text(&rest, "NaN") || gk_scan_text(&rest, "Infinity"));
    if (valid && gk_scan_text(&rest, ".")) valid = skip_digits(&rest);
    if (valid && gk_scan_any(&rest, "eE")) valid = (gk_scan_any(&rest, "+-"), skip_digits(&rest));
    if (!valid && !named) return fail(json, "a value should start here");
    gk_bytes text = gk_bytes_between(json->rest.data, rest.data);
    json->rest = rest;
    if (keep) gk_json_number_value(text, value);
    return true;
}

/* Returns whether an object's keys are all different. It may sort the pairs. */
static bool keys_differ(gk_value *pairs, size_t count) {
    bool sorted = count > 16;
    if (sorted) qsort(pairs, count, 2 * sizeof *pairs, gk_compare_map_keys);
    for (size_t i = 1; i < count; i++)
        for (size_t j = sorted ? i - 1 : 0; j < i; j++)
            if (gk_bytes_equal(gk_value_text(&pairs[2 * i]), gk_value_text(&pairs[2 * j])))
                return false;
    return true;
}

/* Takes the items from `start` on off the stack, and copies them to the arena if they are kept. */
static bool collect(gk_json_parser *json, keep_mode keep, size_t start, gk_type type,
                    gk_value *value) {
    size_t count = (json->stack.size - start) / sizeof *value;
    gk_value *top = count ? GK_ITEMS(gk_value, &json->stack) + start / sizeof *value : NULL;
    json->stack.size = start;
    if (json->stack.failed) return fail(json, NULL);
    if (keep == KEEP_ALL) {
        gk_value *items = gk_arena_take(json->arena, count, sizeof *items);
        if (!items) return fail(json, NULL);
        if (count) memcpy(items, top, count * sizeof *items);
        gk_value_set_items(value, type, items, type == GK_MAP ? count / 2 : count);
    }
    return type != GK_MAP || keys_differ(top, count / 2) ||
           fail(json, "the object that ends here has a key twice");
}

static bool take_value(gk_json_parser *json, keep_mode keep, unsigned depth, gk_value *value);

static bool take_name(gk_json_parser *json, bool keep, gk_value *name) {
    if (!take(json, '"')) return fail(json, "a key in double quotes should start here");
    return take_string(json, keep, name) &&
           (take(json, ':') || fail(json, "a colon should be here"));
}

static bool take_items(gk_json_parser *json, keep_mode keep, unsigned depth, gk_type type,
                       gk_value *value) {
    bool map = type == GK_MAP;
    bool stacked = keep >= (map ? KEEP_KEYS : KEEP_ALL);
    size_t start = json->stack.size;
    if (depth == GK_JSON_DEPTH)
        return fail(json, "it is nested more than 200 deep, which is the limit");
    for (bool first = true; !take(json, map ? '}' : ']'); first = false) {
        gk_value pair[2];
        if (!first && !take(json, ','))
            return fail(json, "a comma or a closing bracket should be here");
        if ((map && !take_name(json, stacked, &pair[0])) ||
            !take_value(json, keep, depth + 1, &pair[1]))
            return false;
        if (stacked) gk_buf_add(&json->stack, &pair[!map], map ? sizeof pair : sizeof *pair);
    }
    return !stacked || collect(json, keep, start, type, value);
}

static bool take_value(gk_json_parser *json, keep_mode keep, unsigned depth, gk_value *value) {
    if (take(json, '"')) return take_string(json, keep == KEEP_ALL, value);
    if (take(json, '{')) return take_items(json, keep, depth, GK_MAP, value);
    if (take(json, '[')) return take_items(json, keep, depth, GK_LIST, value);
    value->type = GK_NULL;
    if (gk_scan_text(&json->rest, "null")) return true;
    value->type = GK_BOOL;
    value->as.boolean = gk_scan_text(&json->rest, "true");
    return value->as.boolean || gk_scan_text(&json->rest, "false") ||
           take_number(json, keep == KEEP_ALL, value);
}

static bool at_end(gk_json_parser *json) {
    take(json, 0);
    return json->rest.size == 0 || fail(json, "more follows the value");
}

static bool take_text(gk_json_parser *json, keep_mode keep, gk_bytes text, gk_value *value) {
    json->rest = text;
    json->stack.size = 0;
    return take_value(json, keep, 0, value) && at_end(json);
}

bool gk_json_parse(gk_json_parser *json, gk_bytes text, gk_value *value) {
    return take_text(json, json->arena ? KEEP_ALL : KEEP_NOTHING, text, value);
}

bool gk_json_take_value(gk_json_parser *json, gk_bytes rest, gk_value *value, gk_bytes *text) {
    json->rest = rest;
    json->stack.size = 0;
    take(json, 0);
    text->data = json->rest.data;
    bool taken = take_value(json, KEEP_ALL, 1, value);
    text->size = (size_t)(json->rest.data - text->data);
    return taken;
}

/* A lack of memory must not make a valid value invalid, so the syntax alone decides in that
 * case. */
bool gk_json_is_valid(gk_bytes text) {
    gk_arena keys = {0};
    gk_json_parser json = {.arena = &keys};
    gk_value unused;
    bool valid = take_text(&json, KEEP_KEYS, text, &unused) ||
                 (!json.fault && take_text(&json, KEEP_NOTHING, text, &unused));
    gk_buf_release(&json.stack);
    gk_arena_release(&keys);
    return valid;
}

gk_bytes gk_json_take_item(gk_bytes *array) {
    gk_json_parser json = {.non_finite = true, .rest = *array};
    gk_value unused;
    if (!take(&json, '[') && !take(&json, ',')) return *array;
    take(&json, 0);
    const uint8_t *start = json.rest.data;
    take_value(&json, KEEP_NOTHING, 1, &unused);
    *array = json.rest;
    return gk_bytes_between(start, json.rest.data);
}

bool gk_json_visit_members(gk_json_parser *json, gk_bytes text, gk_json_member_visitor visit,
                           void *context) {
    json->rest = text;
    if (!take(json, '{')) return fail(json, "an object should start here");
    for (bool first = true; !take(json, '}'); first = false) {
        gk_value name;
        gk_value unused;
        if (!first && !take(json, ','))
            return fail(json, "a comma or a closing brace should be here");
        if (!take_name(json, true, &name)) return false;
        take(json, 0);
        const uint8_t *start = json->rest.data;
        if (!take_value(json, KEEP_NOTHING, 1, &unused) ||
            !visit(context, gk_value_text(&name), gk_bytes_between(start, json->rest.data)))
            return false;
    }
    return at_end(json);
}
