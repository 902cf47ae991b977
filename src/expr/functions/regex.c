/* Functions that search a text with a regular expression. */
#include "base/text.h"
#include "expr/functions/registry.h"
#include "value/scan.h"

/* An iterator over the matches in a call's first argument. */
typedef struct {
    const gk_call *call;
    const gk_regex *regex;
    gk_bytes text;
    size_t next;
    gk_bytes before; /* the text since the previous match; after the last, the rest */
    gk_bytes match;
    bool failed;
} matches;

static matches start(const gk_call *call) {
    gk_bytes text = gk_call_text(call, 0);
    const gk_regex *regex = gk_eval_regex(call->eval, call->expr, &call->arguments[1]);
    return (matches){call, regex, text, .match.data = text.data, .failed = !regex};
}

static gk_bytes group(const matches *m, size_t number) {
    return gk_matcher_group(m->call->eval->matcher, m->text, number);
}

/* Moves to the next match. Returns false after the last one, and on failure. After an empty match
 * the search moves on by a character. */
static bool next(matches *m) {
    gk_eval *eval = m->call->eval;
    const uint8_t *done = m->match.data + m->match.size;
    m->failed = m->failed || !gk_eval_tick(eval);
    gk_status status =
        m->failed || m->next > m->text.size
            ? GK_DONE
            : gk_regex_match(m->regex, m->text, m->next, &eval->matcher, eval->error);
    m->failed |= status && status != GK_DONE;
    if (!status) m->match = group(m, 0);
    bool found = !status && m->match.data && m->match.data >= done;
    m->before = gk_bytes_between(done, found ? m->match.data : m->text.data + m->text.size);
    if (!found) return false;
    m->next = (size_t)(m->match.data + m->match.size - m->text.data);
    if (m->match.size == 0)
        m->next += gk_max(gk_text_offset(gk_bytes_after(m->text, m->next), 1), 1);
    return true;
}

static void set_group(gk_value *value, gk_bytes text) {
    gk_value_set_text(value, text);
    if (!text.data) value->type = GK_NULL;
}

/* Returns the first group if the pattern has one, and otherwise the whole match. */
static gk_bytes extracted(const matches *m) {
    return group(m, gk_regex_groups(m->regex) > 0);
}

static bool extract(const gk_call *call) {
    matches m = start(call);
    set_group(call->result, next(&m) ? extracted(&m) : (gk_bytes){0});
    return !m.failed;
}

static bool groups(const gk_call *call) {
    matches m = start(call);
    if (!next(&m)) return !m.failed && gk_set_null(call->result);
    gk_value *items = gk_eval_list(call->eval, gk_regex_groups(m.regex) + 1, call->result);
    for (size_t i = 0; items && i < call->result->as.list.count; i++)
        set_group(&items[i], group(&m, i));
    return items != NULL;
}

/* Lists every match or, for regexSplit(), what lies between them. A first pass counts them. */
static bool list_all(const gk_call *call) {
    bool between = gk_call_variant(call);
    matches m = start(call);
    size_t count = between;
    while (next(&m))
        count++;
    gk_value *items = m.failed ? NULL : gk_eval_list(call->eval, count, call->result);
    if (!items) return false;
    m = start(call);
    for (size_t i = 0; i < count; i++)
        set_group(&items[i], next(&m) && !between ? extracted(&m) : m.before);
    return !m.failed;
}

static bool add_replacement(const matches *m, gk_bytes text) {
    gk_eval *eval = m->call->eval;
    while (text.size) {
        int number;
        if (gk_scan_text(&text, "$") && !gk_bytes_start_with(text, gk_bytes_of("$"))) {
            if (!gk_scan_number(&text, 1, 1, &number) || (size_t)number > gk_regex_groups(m->regex))
                return gk_call_fail_type(
                    m->call, 2,
                    "a replacement in which each $ has a group's digit or another $ behind it");
            gk_buf_add_bytes(&eval->text, group(m, (size_t)number));
        } else {
            gk_buf_add_byte(&eval->text, text.data[0]);
            text = gk_bytes_after(text, 1);
        }
    }
    return true;
}

/* Takes the number or the {name} that follows a $ in Java's replacements. A number is as long as
 * the pattern has groups for. Returns SIZE_MAX if there is no such group. */
static size_t take_java_group(const gk_regex *regex, gk_bytes *text) {
    size_t count = gk_regex_groups(regex);
    size_t number = SIZE_MAX;
    while (text->size && gk_is_digit(*text->data)) {
        size_t longer = (number == SIZE_MAX ? 0 : 10 * number) + (size_t)(*text->data - '0');
        if (longer > count) break;
        number = longer;
        *text = gk_bytes_after(*text, 1);
    }
    if (number != SIZE_MAX || !gk_scan_text(text, "{")) return number;
    for (number = 1; number <= count; number++) {
        const char *name = gk_regex_group_name(regex, number);
        gk_bytes rest = *text;
        if (name && gk_scan_text(&rest, name) && gk_scan_text(&rest, "}"))
            return *text = rest, number;
    }
    return SIZE_MAX;
}

/* Appends a replacement in Java's notation, where a backslash quotes the next character. */
static bool add_java_replacement(const matches *m, gk_bytes text) {
    gk_buf *out = &m->call->eval->text;
    while (text.size && out->size <= GK_MAX_TEXT) {
        if (gk_scan_text(&text, "$")) {
            size_t number = take_java_group(m->regex, &text);
            if (number == SIZE_MAX)
                return gk_call_fail_type(
                    m->call, 2,
                    "a replacement in which each $ has a group's number or {name} behind it");
            gk_buf_add_bytes(out, group(m, number));
        } else if (gk_scan_text(&text, "\\") && !text.size) {
            return gk_call_fail_type(m->call, 2,
                                     "a replacement that does not end in a lone backslash");
        } else {
            gk_buf_add_byte(out, text.data[0]);
            text = gk_bytes_after(text, 1);
        }
    }
    return true;
}

static bool replace(const gk_call *call) {
    matches m = start(call);
    while (next(&m) && call->eval->text.size <= GK_MAX_TEXT) {
        gk_buf_add_bytes(&call->eval->text, m.before);
        if (!(gk_call_variant(call) ? add_java_replacement
                                    : add_replacement)(&m, gk_call_text(call, 2)))
            return false;
    }
    gk_buf_add_bytes(&call->eval->text, m.before);
    if (m.failed) call->eval->text.size = 0;
    return !m.failed && gk_eval_take_text(call->eval, call->result);
}

const gk_function *gk_regex_functions(void) {
    static const gk_function all[] = {
        {"regexExtract", extract, 2, 2, "ss", GK_TAKES_PATTERN, {0}},
        {"regexExtractAll", list_all, 2, 2, "ss", GK_TAKES_PATTERN, {false}},
        {"regexGroups", groups, 2, 2, "ss", GK_TAKES_PATTERN, {0}},
        {"regexSplit", list_all, 2, 2, "ss", GK_TAKES_PATTERN, {true}},
        {"regexReplace", replace, 3, 3, "sss", GK_TAKES_PATTERN, {false}},
        {"string.regexReplace", replace, 3, 3, "sss", GK_TAKES_PATTERN, {true}},
        {0},
    };
    return all;
}
