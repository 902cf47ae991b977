#include "expr/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/text.h"
#include "value/scan.h"

enum { MATCH_LIMIT = 2000000, MAX_GROUPS = 255, MAX_STACK = 8 << 20 };

struct gk_matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
};

static const pcre2_code *code_of(const gk_regex *regex) {
    return (const pcre2_code *)regex;
}

static uint32_t pattern_info(const gk_regex *regex, uint32_t what) {
    uint32_t number = 0;
    pcre2_pattern_info(code_of(regex), what, &number);
    return number;
}

size_t gk_regex_groups(const gk_regex *regex) {
    return pattern_info(regex, PCRE2_INFO_CAPTURECOUNT);
}

/* Returns the place of a u in flags at the start, such as (?iu), or 0. Java needs it to ignore the
 * case of letters beyond ASCII, which PCRE2 always does. */
static size_t find_unicode_flag(gk_bytes pattern) {
    gk_bytes rest = pattern;
    if (!gk_scan_text(&rest, "(?")) return 0;
    while (gk_scan_any(&rest, "imsx"))
        continue;
    return rest.size && *rest.data == 'u' ? pattern.size - rest.size : 0;
}

/* A failure of the JIT compiler is ignored, since PCRE2 then interprets the pattern. */
gk_status gk_regex_compile(gk_bytes pattern, bool whole, gk_regex **regex, gk_error *error) {
    uint32_t options =
        PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | (whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
    int cause = PCRE2_ERROR_HEAP_FAILED;
    size_t offset;
    size_t flag = find_unicode_flag(pattern);
    gk_buf copy = {0};
    if (flag) gk_buf_add(&copy, pattern.data, flag);
    if (flag) gk_buf_add_bytes(&copy, gk_bytes_after(pattern, flag + 1));
    gk_bytes used = flag ? gk_buf_bytes(&copy) : pattern;
    pcre2_code *code =
        copy.failed ? NULL : pcre2_compile(used.data, used.size, options, &cause, &offset, NULL);
    gk_buf_release(&copy);
    *regex = (gk_regex *)code;
    if (code && gk_regex_groups(*regex) <= MAX_GROUPS) {
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
        return GK_OK;
    }
    uint8_t why[128] = "it has more than 255 groups";
    if (!code && cause == PCRE2_ERROR_HEAP_FAILED) return gk_fail_memory(error, NULL);
    if (!code) pcre2_get_error_message(cause, why, sizeof why);
    pcre2_code_free(code);
    *regex = NULL;
    return gk_fail(error, GK_INVALID, "the regular expression %s is wrong: %s",
                   gk_quote(pattern).text, why);
}

void gk_regex_free(gk_regex *regex) {
    pcre2_code_free((pcre2_code *)regex);
}

const char *gk_regex_group_name(const gk_regex *regex, size_t group) {
    const uint8_t *entry = NULL;
    pcre2_pattern_info(code_of(regex), PCRE2_INFO_NAMETABLE, &entry);
    for (uint32_t i = pattern_info(regex, PCRE2_INFO_NAMECOUNT); i > 0; i--) {
        if ((size_t)(entry[0] << 8 | entry[1]) == group) return (const char *)entry + 2;
        entry += pattern_info(regex, PCRE2_INFO_NAMEENTRYSIZE);
    }
    return NULL;
}

void gk_matcher_free(gk_matcher *matcher) {
    if (!matcher) return;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    gk_free(matcher);
}

static gk_matcher *new_matcher(void) {
    gk_matcher *matcher = gk_alloc(NULL, 1, sizeof *matcher);
    if (!matcher) return NULL;
    *matcher = (gk_matcher){pcre2_match_data_create(MAX_GROUPS + 1, NULL),
                            pcre2_match_context_create(NULL),
                            pcre2_jit_stack_create(32 * GK_KIB, MAX_STACK, NULL)};
    if (!matcher->data || !matcher->context) {
        gk_matcher_free(matcher);
        return NULL;
    }
    pcre2_set_heap_limit(matcher->context, MAX_STACK / 1024);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher;
}

/* The limit on backtracking grows with the text, so that only work out of all proportion to its
 * length reaches it. */
gk_status gk_regex_match(const gk_regex *regex, gk_bytes text, size_t start, gk_matcher **matcher,
                         gk_error *error) {
    if (!*matcher && !(*matcher = new_matcher())) return gk_fail_memory(error, NULL);
    pcre2_set_match_limit((*matcher)->context,
                          (uint32_t)gk_min(MATCH_LIMIT + 8 * text.size, UINT32_MAX));
    int result = pcre2_match(code_of(regex), text.data, text.size, start,
                             start ? PCRE2_NO_UTF_CHECK : 0, (*matcher)->data, (*matcher)->context);
    if (result >= 0 || result == PCRE2_ERROR_NOMATCH) return result >= 0 ? GK_OK : GK_DONE;
    if (result == PCRE2_ERROR_NOMEMORY) return gk_fail_memory(error, NULL);
    return gk_fail(error, GK_BAD_DATA,
                   "a regular expression passed its limit of backtracking on %s; simplify it",
                   gk_quote(text).text);
}

gk_bytes gk_matcher_group(const gk_matcher *matcher, gk_bytes text, size_t group) {
    const size_t *ends = pcre2_get_ovector_pointer(matcher->data) + 2 * group;
    return ends[0] == PCRE2_UNSET || ends[1] < ends[0]
               ? (gk_bytes){0}
               : (gk_bytes){text.data + ends[0], ends[1] - ends[0]};
}
