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

void gk_write_line(gk_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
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
    va_end(arguments);
}

/* Names from files are in the text, so it is escaped. A check has only its first sentence. */
static void write_comment(gk_writer *w, const char *mark, bool is_check, const char *format,
                          va_list arguments) GK_PRINTF(4, 0);

static void write_comment(gk_writer *w, const char *mark, bool is_check, const char *format,
                          va_list arguments) {
    char text[2048];
    char shown[2048];
    if (w->inactive || w->is_trial) return;
    vsnprintf(text, sizeof text, format, arguments);
    gk_text_escape(gk_bytes_of(text), shown, sizeof shown);
    start_line(w);
    gk_buf_format(&w->out, "# %s%s\n", mark, shown);
    size_t size = 0;
    for (bool quoted = false; shown[size] && (quoted || shown[size] != '.' ||
                                              (shown[size + 1] && shown[size + 1] != ' '));
         size++)
        quoted ^= shown[size] == '"';
    gk_text_escape(
        gk_bytes_of(w->table && w->table->choice.source ? w->table->choice.source : "labels"), text,
        sizeof text);
    if (is_check) gk_buf_format(&w->checks, "%s: %.*s\n", text, (int)size, shown);
}

void gk_write_comment(gk_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_comment(w, "", false, format, arguments);
    va_end(arguments);
}

void gk_write_unsure(gk_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_comment(w, "Unsure: ", true, format, arguments);
    va_end(arguments);
}

void gk_write_warning(gk_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_comment(w, "", true, format, arguments);
    va_end(arguments);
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
