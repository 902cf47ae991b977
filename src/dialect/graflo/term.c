#include "dialect/graflo/term.h"

#define PLACEHOLDER "\x01" /* Quoted text never contains this byte. */

enum { MAX_EXPRESSION_SIZE = 64 * 1024, MAX_STEPS = 500 };

static gk_term *new_term(gk_translator *tr, gk_term_kind kind, const char *name, gk_type type) {
    gk_term *term = gk_translator_alloc(tr, sizeof *term);
    *term = (gk_term){kind, name, type, PLACEHOLDER, .at = tr->at};
    return term;
}

const gk_term *gk_term_make(gk_translator *tr, gk_type type, const char *format, ...) {
    gk_term *term = new_term(tr, GK_TERM_INLINE, NULL, type);
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at == '@') gk_ptrs_add(tr, &term->parts, va_arg(arguments, const gk_term *));
        if (*at == '#' || *at == '~') {
            const char *text = va_arg(arguments, const char *);
            gk_buf_add_text(&tr->scratch, *at == '#' ? gk_quote_literal(tr, text) : text);
        } else {
            gk_buf_add(&tr->scratch, *at == '@' ? PLACEHOLDER : at, 1);
        }
    }
    va_end(arguments);
    term->pattern = gk_translator_take_scratch(tr);
    return term;
}

const gk_term *gk_term_column(gk_translator *tr, const char *name, gk_type type) {
    return new_term(tr, GK_TERM_COLUMN, name, type);
}

const gk_term *gk_term_let(gk_translator *tr, const char *name, const gk_term *value) {
    if (!value || value->kind != GK_TERM_INLINE) return value;
    gk_term *term = new_term(tr, GK_TERM_LET, name, value->type);
    gk_ptrs_add(tr, &term->parts, value);
    return term;
}

const gk_term *gk_term_each(gk_translator *tr, const char *name, gk_type type,
                            const gk_term *list) {
    gk_term *term = new_term(tr, GK_TERM_EACH, name, type);
    gk_ptrs_add(tr, &term->parts, list);
    return term;
}

const gk_term *gk_term_and(gk_translator *tr, const gk_term *a, const gk_term *b) {
    return !a || a == b ? b : !b ? a : gk_term_make(tr, GK_BOOL, "@ AND @", a, b);
}

const gk_term *gk_term_coalesce(gk_translator *tr, const gk_term *a, const gk_term *b) {
    if (!a || !b) return a ? a : b;
    return gk_term_make(tr, a->type == b->type ? a->type : GK_NULL, "coalesce(@, @)", a, b);
}

const gk_term *gk_term_only_if(gk_translator *tr, const gk_term *condition, const gk_term *value) {
    if (!condition || !value) return value;
    return gk_term_make(tr, value->type, "CASE WHEN @ THEN @ END", condition, value);
}

const gk_term *gk_term_is_filled(gk_translator *tr, const gk_term *value) {
    if (!value) return gk_term_make(tr, GK_BOOL, "false");
    if (value->type == GK_STRING) return gk_term_make(tr, GK_BOOL, "coalesce(@, '') <> ''", value);
    return gk_term_make(tr, GK_BOOL, "nullIf(@, '') IS NOT NULL", value);
}

const gk_term *gk_term_join(gk_translator *tr, const gk_ptrs *terms, const char *separator) {
    gk_term *term = new_term(tr, GK_TERM_INLINE, NULL, GK_NULL);
    for (size_t i = 0; i < terms->count; i++) {
        gk_buf_format(&tr->scratch, "%s" PLACEHOLDER, i ? separator : "");
        gk_ptrs_add(tr, &term->parts, terms->items[i]);
    }
    term->pattern = gk_translator_take_scratch(tr);
    return term;
}

const gk_term *gk_term_replace(gk_translator *tr, const gk_term *term, gk_ptrs *pairs) {
    if (!term || term->parts.count == 0) return term;
    for (size_t i = 0; i < pairs->count; i += 2)
        if (pairs->items[i] == term) return pairs->items[i + 1];
    gk_term *copy = new_term(tr, term->kind, term->name, term->type);
    bool changed = false;
    copy->pattern = term->pattern;
    for (size_t i = 0; i < term->parts.count; i++) {
        gk_ptrs_add(tr, &copy->parts, gk_term_replace(tr, term->parts.items[i], pairs));
        changed |= copy->parts.items[i] != term->parts.items[i];
    }
    gk_ptrs_add(tr, pairs, term);
    gk_ptrs_add(tr, pairs, changed ? copy : term);
    return changed ? copy : term;
}

typedef struct {
    const gk_term *term;
    const char *name;
    const char *expression;
} step;

static const char *expand_pattern(gk_term_writer *writer, const gk_term *term) {
    gk_translator *tr = writer->tr;
    gk_ptrs parts = {0};
    size_t size = 0;
    for (size_t i = 0; i < term->parts.count; i++) {
        gk_ptrs_add(tr, &parts, gk_term_write(writer, term->parts.items[i]));
        size += strlen(parts.items[i]);
        if (size > MAX_EXPRESSION_SIZE)
            gk_translator_fail(
                tr,
                "this comes to an expression of more than 64 KiB, which is the limit; simplify it");
    }
    size_t next = 0;
    for (const char *at = term->pattern; *at; at++)
        gk_buf_add_bytes(&tr->scratch, *at == *PLACEHOLDER && next < parts.count
                                           ? gk_bytes_of(parts.items[next++])
                                           : (gk_bytes){(const uint8_t *)at, 1});
    return gk_translator_take_scratch(tr);
}

static bool is_taken(const gk_term_writer *writer, const char *name) {
    bool taken = false;
    for (size_t i = 0; i < writer->columns->count; i++)
        taken |= gk_names_match_loosely(gk_bytes_of(gk_yaml_text_at(writer->columns, i)),
                                        gk_bytes_of(name));
    for (size_t i = 0; i < writer->steps.count; i++)
        taken |= gk_names_match_loosely(gk_bytes_of(((step *)writer->steps.items[i])->name),
                                        gk_bytes_of(name));
    return taken;
}

static const char *add_step(gk_term_writer *writer, const gk_term *term, const char *expression,
                            const char *wanted) {
    gk_translator *tr = writer->tr;
    gk_yaml_location at = tr->at;
    step *made = gk_translator_alloc(tr, sizeof *made);
    *made = (step){term, wanted, expression};
    if (writer->steps.count == MAX_STEPS)
        gk_translator_fail(
            tr, "this needs more than 500 derived columns, which is the limit; split it");
    for (size_t i = 2; is_taken(writer, made->name); i++)
        made->name = gk_translator_format(tr, "%s_%zu", wanted, i);
    if (term) tr->at = term->at;
    gk_yaml_set_text(
        tr,
        gk_yaml_ensure_map(tr, writer->source, term && term->kind == GK_TERM_EACH ? "each" : "let"),
        made->name, expression);
    gk_ptrs_add(tr, &writer->steps, made);
    tr->at = at;
    return made->name;
}

/* Lets with equal expressions share a column. Eaches never do, since each is a loop of its own. */
const char *gk_term_write_column(gk_term_writer *writer, const gk_term *term, const char *wanted) {
    if (term && term->kind == GK_TERM_COLUMN) return term->name;
    for (size_t i = 0; i < writer->steps.count; i++)
        if (((step *)writer->steps.items[i])->term == term)
            return ((step *)writer->steps.items[i])->name;
    const char *expression = term ? expand_pattern(writer, term) : "null";
    for (size_t i = 0; term && term->kind != GK_TERM_EACH && i < writer->steps.count; i++) {
        const step *other = writer->steps.items[i];
        if (other->term && other->term->kind != GK_TERM_EACH &&
            gk_same_text(other->expression, expression))
            return other->name;
    }
    return add_step(writer, term, expression, term && term->name ? term->name : wanted);
}

const char *gk_term_write(gk_term_writer *writer, const gk_term *term) {
    if (!term) return "null";
    if (term->kind == GK_TERM_INLINE) return expand_pattern(writer, term);
    return gk_quote_identifier(writer->tr, gk_term_write_column(writer, term, "value"));
}
