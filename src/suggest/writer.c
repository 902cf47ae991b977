#include "suggest/writer.h"

#include <stdarg.h>
#include <stdio.h>

#include "mapping/spec/yaml.h"

static void start_line(gk_writer *w) {
    int outer = w->inactive && w->inactive_indent < w->indent ? w->inactive_indent : w->indent;
    if (w->heading && outer < w->indent)
        gk_buf_format(&w->out, "%*s# %*s%s:\n", outer, "", w->indent - 2 - outer, "", w->heading);
    else if (w->heading)
        gk_buf_format(&w->out, "%s%*s%s:\n", w->indent == 2 ? "\n" : "", w->indent - 2, "",
                      w->heading);
    w->heading = NULL;
    gk_buf_format(&w->out, "%*s%s%*s", outer, "", w->inactive ? "# " : "", w->indent - outer, "");
}

void gk_set_inactive(gk_writer *w, bool inactive) {
    w->inactive = inactive;
    w->inactive_indent = w->indent;
}

static void write_line(gk_writer *w, const char *format, va_list arguments) {
    start_line(w);
    for (const char *at = format; *at; at++) {
        if (*at != '%')
            gk_buf_add_byte(&w->out, (uint8_t)*at);
        else if (*++at == 't')
            gk_yaml_print_text(&w->out, va_arg(arguments, const char *));
        else
            gk_buf_add_text(&w->out, va_arg(arguments, const char *));
    }
    gk_buf_add_byte(&w->out, '\n');
}

void gk_write_line(gk_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(w, format, arguments);
    va_end(arguments);
}

void gk_write_alternative(gk_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gk_set_inactive(w, true);
    write_line(w, format, arguments);
    gk_set_inactive(w, false);
    va_end(arguments);
}

/* A check has the source's name and a comment's first sentence. */
static void add_check(gk_writer *w, char *text) {
    size_t size = 0;
    for (bool quoted = false;
         text[size] && (quoted || text[size] != '.' || (text[size + 1] && text[size + 1] != ' '));
         size++)
        quoted ^= text[size] == '"';
    text[size] = '\0';
    gk_yaml_print_comment(&w->checks,
                          w->table && w->table->choice.source ? w->table->choice.source : "labels");
    gk_buf_add_text(&w->checks, ": ");
    gk_yaml_print_comment(&w->checks, text);
    gk_buf_add_byte(&w->checks, '\n');
}

void gk_write_comment(gk_writer *w, gk_comment_kind kind, const char *format, ...) {
    char text[2048];
    if (w->inactive || w->is_trial) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    start_line(w);
    gk_buf_add_text(&w->out, kind == GK_COMMENT_UNSURE ? "# Unsure: " : "# ");
    gk_yaml_print_comment(&w->out, text);
    gk_buf_add_byte(&w->out, '\n');
    if (kind != GK_COMMENT_PLAIN) add_check(w, text);
}

void gk_begin_block(gk_writer *w, const char *heading) {
    w->heading = heading;
    w->indent += 2;
}

void gk_end_block(gk_writer *w) {
    w->heading = NULL;
    w->indent -= 2;
}

void gk_writer_release(gk_writer *w) {
    gk_buf_release(&w->out);
    gk_buf_release(&w->checks);
    gk_buf_release(&w->scratch);
}
