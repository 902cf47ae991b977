/* Functions of text. Positions and lengths count characters. */
#include <nettle/sha2.h>
#include <utf8proc.h>

#include "base/text.h"
#include "expr/functions/registry.h"
#include "value/print.h"

enum { DOTTED_I = 0x130, DOT_ABOVE = 0x307, SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2 };

static void add_character(gk_buf *out, int32_t code) {
    uint8_t *at = gk_buf_room(out, 4);
    if (at) out->size += (size_t)utf8proc_encode_char(code, at);
}

/* Converts to upper case. A letter whose capital is several letters, such as ß or a ligature, is
 * expanded by case folding first. */
static bool to_upper(const gk_call *call) {
    for (gk_bytes text = gk_call_text(call, 0); text.size;) {
        int32_t code = gk_text_take_character(&text);
        int32_t folded[3];
        utf8proc_ssize_t count = 1;
        if (code >= 0x80 && utf8proc_category(code) != UTF8PROC_CATEGORY_LU)
            count = utf8proc_decompose_char(code, folded, 3, UTF8PROC_CASEFOLD, NULL);
        if (count < 2 || count > 3) folded[0] = code, count = 1;
        for (utf8proc_ssize_t i = 0; i < count; i++)
            add_character(&call->eval->text, utf8proc_toupper(folded[i]));
    }
    return gk_eval_take_text(call->eval, call->result);
}

/* Returns whether a character is a mark, or punctuation that may stand within a word without ending
 * it. */
static bool is_case_ignorable(int32_t code) {
    const char *category = utf8proc_category_string(code);
    return strstr("Mn Me Cf Lm Sk", category) || code == '\'' || code == '.' || code == ':' ||
           code == 0xB7 || code == 0x2019;
}

/* Returns whether the first character that is not ignorable has a case. */
static bool starts_cased(gk_bytes text) {
    while (text.size) {
        int32_t code = gk_text_take_character(&text);
        if (!is_case_ignorable(code)) return strstr("Lu Ll Lt", utf8proc_category_string(code));
    }
    return false;
}

/* Returns whether the last character that is not ignorable has a case. */
static bool ends_cased(gk_bytes text) {
    for (size_t at = text.size; at--;) {
        gk_bytes rest = gk_bytes_after(text, at);
        if (!gk_byte_continues(text.data[at]) && !is_case_ignorable(gk_text_take_character(&rest)))
            return starts_cased(gk_bytes_after(text, at));
    }
    return false;
}

/* Converts to lower case. A sigma has another form at the end of a word, and İ keeps its dot. */
static bool to_lower(const gk_call *call) {
    gk_bytes whole = gk_call_text(call, 0);
    for (gk_bytes text = whole; text.size;) {
        gk_bytes before = gk_bytes_between(whole.data, text.data);
        int32_t code = gk_text_take_character(&text);
        bool final = code == SIGMA && ends_cased(before) && !starts_cased(text);
        add_character(&call->eval->text, final ? FINAL_SIGMA : utf8proc_tolower(code));
        if (code == DOTTED_I) add_character(&call->eval->text, DOT_ABOVE);
    }
    return gk_eval_take_text(call->eval, call->result);
}

/* Returns whether a character is in the second argument or, if there is none, is white space. */
static bool is_trimmed(const gk_call *call, gk_bytes character) {
    if (call->count == 2)
        return memmem(gk_call_text(call, 1).data, gk_call_text(call, 1).size, character.data,
                      character.size);
    int32_t code = gk_text_take_character(&character);
    return code < 0x80 ? code == ' ' || (code >= '\t' && code <= '\r')
                       : utf8proc_category_string(code)[0] == 'Z';
}

static bool trim(const gk_call *call) {
    gk_bytes text = gk_call_text(call, 0);
    while (gk_call_variant(call) & GK_LEADING && text.size &&
           is_trimmed(call, (gk_bytes){text.data, gk_text_offset(text, 1)})) {
        if (!gk_eval_tick(call->eval)) return false;
        text = gk_bytes_after(text, gk_text_offset(text, 1));
    }
    while (gk_call_variant(call) & GK_TRAILING && text.size) {
        size_t last = text.size - 1;
        while (last && gk_byte_continues(text.data[last]))
            last--;
        if (!is_trimmed(call, gk_bytes_after(text, last))) break;
        if (!gk_eval_tick(call->eval)) return false;
        text.size = last;
    }
    return gk_call_return_text(call, text);
}

static bool trim_from(const gk_call *call) {
    if (call->count == 2 && gk_text_length(gk_call_text(call, 1)) != 1)
        return gk_call_fail_type(call, 1, "one character before FROM (btrim takes several)");
    return trim(call);
}

const gk_function *gk_trim_from_function(gk_sides sides) {
    static const gk_function all[] = {{"trim", trim_from, 1, 2, "ss", 0, {GK_LEADING}},
                                      {"trim", trim_from, 1, 2, "ss", 0, {GK_TRAILING}},
                                      {"trim", trim_from, 1, 2, "ss", 0, {GK_BOTH_SIDES}}};
    return &all[sides - GK_LEADING];
}

/* Implements substring(), left() and right(). */
static bool part(const gk_call *call) {
    gk_bytes text = gk_call_text(call, 0);
    for (size_t i = 1; i < call->count; i++)
        if (call->arguments[i].as.integer < 0)
            return gk_call_fail_type(call, i, "an int that is not negative");
    size_t n = (size_t)call->arguments[1].as.integer;
    if (gk_call_variant(call) == GK_LEADING)
        return gk_call_return_text(call, (gk_bytes){text.data, gk_text_offset(text, n)});
    if (gk_call_variant(call) == GK_TRAILING)
        n = gk_text_length(text) - gk_min(n, gk_text_length(text));
    text = gk_bytes_after(text, gk_text_offset(text, n));
    if (call->count == 3) text.size = gk_text_offset(text, (size_t)call->arguments[2].as.integer);
    return gk_call_return_text(call, text);
}

/* Returns the offset of `part` in the text, or SIZE_MAX. An empty part is found between two
 * characters. */
static inline size_t find(gk_bytes text, gk_bytes part) {
    if (part.size == 0)
        return gk_text_offset(text, 1) < text.size ? gk_text_offset(text, 1) : SIZE_MAX;
    const uint8_t *at = part.size == 1 ? memchr(text.data, part.data[0], text.size)
                                       : memmem(text.data, text.size, part.data, part.size);
    return at ? (size_t)(at - text.data) : SIZE_MAX;
}

static bool index_of(const gk_call *call) {
    gk_bytes text = gk_call_text(call, 0);
    text.size = gk_call_text(call, 1).size ? find(text, gk_call_text(call, 1)) : 0;
    return gk_set_int(call->result, text.size == SIZE_MAX ? -1 : (int64_t)gk_text_length(text));
}

/* Returns the size of the first separator that the text starts with, or SIZE_MAX. An empty one
 * counts only `within` a piece, and only if no other is there. */
static size_t separator_size(gk_bytes text, const gk_value *separators, bool within) {
    size_t size = SIZE_MAX;
    for (size_t i = 0; i < separators->as.list.count; i++) {
        gk_bytes separator = gk_value_text(&separators->as.list.items[i]);
        if (separator.size && gk_bytes_start_with(text, separator)) return separator.size;
        if (!separator.size && within) size = 0;
    }
    return size;
}

/* Cuts the text at each of a list of separators. It counts the pieces, and stores them unless
 * `pieces` is NULL. */
static bool cut(const gk_call *call, gk_value *pieces, size_t *count) {
    gk_bytes rest = gk_call_text(call, 0);
    const uint8_t *start = rest.data;
    for (*count = 1; rest.size;) {
        if (!gk_eval_tick(call->eval)) return false;
        size_t size = separator_size(rest, &call->arguments[1], rest.data > start);
        if (size == SIZE_MAX) {
            rest = gk_bytes_after(rest, gk_text_offset(rest, 1));
            continue;
        }
        if (pieces) gk_value_set_text(pieces++, gk_bytes_between(start, rest.data));
        rest = gk_bytes_after(rest, size);
        start = rest.data;
        ++*count;
    }
    if (pieces) gk_value_set_text(pieces, gk_bytes_between(start, rest.data));
    return true;
}

static bool split_at_any(const gk_call *call) {
    size_t count;
    for (size_t i = 0; i < call->arguments[1].as.list.count; i++) {
        gk_type type = call->arguments[1].as.list.items[i].type;
        if (type == GK_NULL) return gk_set_null(call->result);
        if (type != GK_STRING) return gk_call_fail_type(call, 1, "separators that are strings");
    }
    gk_value *pieces =
        cut(call, NULL, &count) ? gk_eval_list(call->eval, count, call->result) : NULL;
    return pieces && cut(call, pieces, &count);
}

static bool split(const gk_call *call) {
    if (call->arguments[1].type == GK_LIST) return split_at_any(call);
    gk_bytes text = gk_call_text(call, 0);
    gk_bytes mark = gk_call_text(call, 1);
    size_t count = 1;
    size_t at;
    for (gk_bytes rest = text; (at = find(rest, mark)) != SIZE_MAX; count++)
        rest = gk_bytes_after(rest, at + mark.size);
    gk_value *items = gk_eval_list(call->eval, count, call->result);
    for (; items && count > 1; count--, text = gk_bytes_after(text, at + mark.size))
        gk_value_set_text(items++, (gk_bytes){text.data, at = find(text, mark)});
    if (items) gk_value_set_text(items, text);
    return items != NULL;
}

static bool replace(const gk_call *call) {
    gk_buf *out = &call->eval->text;
    gk_bytes text = gk_call_text(call, 0);
    gk_bytes old = gk_call_text(call, 1);
    int64_t limit = call->count == 4 ? call->arguments[3].as.integer : INT64_MAX;
    if (limit < 0) return gk_call_fail_type(call, 3, "a limit that is not negative");
    for (size_t at; limit-- && out->size <= GK_MAX_TEXT &&
                    (at = old.size ? find(text, old) : 0) != SIZE_MAX;) {
        gk_buf_add(out, text.data, at);
        gk_buf_add_bytes(out, gk_call_text(call, 2));
        text = gk_bytes_after(text, at + old.size);
        if (old.size) continue;
        if (!text.size) break; /* the empty string is around every character */
        gk_buf_add(out, text.data, gk_text_offset(text, 1));
        text = gk_bytes_after(text, gk_text_offset(text, 1));
    }
    gk_buf_add_bytes(out, text);
    return gk_eval_take_text(call->eval, call->result);
}

/* Implements join(), which takes any scalars, and string.join(), which takes strings and skips
 * nulls. */
static bool join(const gk_call *call) {
    const gk_value *list = call->arguments;
    bool only_strings = gk_call_variant(call);
    size_t joined = 0;
    for (size_t i = 0; i < list->as.list.count && call->eval->text.size <= GK_MAX_TEXT; i++) {
        const gk_value *item = &list->as.list.items[i];
        if (only_strings && item->type == GK_NULL) continue;
        if (only_strings ? item->type != GK_STRING : !gk_type_is_scalar(item->type))
            return gk_eval_fail_type(call->eval, call->expr->function->name,
                                     only_strings ? "strings" : "items that can be text", item);
        if (joined++) gk_buf_add_bytes(&call->eval->text, gk_call_text(call, 1));
        gk_print_scalar(&call->eval->text, item);
    }
    return gk_eval_take_text(call->eval, call->result);
}

static bool sha256(const gk_call *call) {
    struct sha256_ctx state;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, gk_call_text(call, 0).size, gk_call_text(call, 0).data);
    sha256_digest(&state, sizeof digest, digest);
    for (size_t i = 0; i < 2 * sizeof digest; i++)
        gk_buf_add(&call->eval->text, &"0123456789abcdef"[digest[i / 2] >> (i % 2 ? 0 : 4) & 15],
                   1);
    return gk_eval_take_text(call->eval, call->result);
}

const gk_function *gk_string_functions(void) {
    static const gk_function all[] = {
        {"toLower", to_lower, 1, 1, "s", 0, {0}},
        {"lower", to_lower, 1, 1, "s", 0, {0}},
        {"toUpper", to_upper, 1, 1, "s", 0, {0}},
        {"upper", to_upper, 1, 1, "s", 0, {0}},
        {"trim", trim, 1, 2, "ss", 0, {GK_BOTH_SIDES}},
        {"btrim", trim, 1, 2, "ss", 0, {GK_BOTH_SIDES}},
        {"lTrim", trim, 1, 2, "ss", 0, {GK_LEADING}},
        {"rTrim", trim, 1, 2, "ss", 0, {GK_TRAILING}},
        {"substring", part, 2, 3, "sii", 0, {0}},
        {"left", part, 2, 2, "si", 0, {GK_LEADING}},
        {"right", part, 2, 2, "si", 0, {GK_TRAILING}},
        {"split", split, 2, 2, "sz", 0, {0}},
        {"replace", replace, 3, 4, "sssi", 0, {0}},
        {"join", join, 2, 2, "ls", 0, {false}},
        {"string.join", join, 2, 2, "ls", 0, {true}},
        {"string.indexOf", index_of, 2, 2, "ss", 0, {0}},
        {"sha256", sha256, 1, 1, "s", 0, {0}},
        {0},
    };
    return all;
}
