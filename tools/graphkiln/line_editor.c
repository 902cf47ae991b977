#include "line_editor.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exit.h"
#include "show.h"
#include "signals.h"

enum { HISTORY_ENTRIES = 1000, MOST_LISTED = 100 };

struct line_editor {
    EditLine *edit;
    History *history;
    char *history_path; /* or NULL */
    FILE *screen;
    const char *prompt;
    bool is_pasting;
    bool after_return;
    bool has_bad_byte; /* in this line, where it shows as U+FFFD */
    line_completer complete;
    void *context;
};

static line_editor *editor_of(EditLine *edit) {
    void *editor;
    el_get(edit, EL_CLIENTDATA, &editor);
    return editor;
}

static char *give_prompt(EditLine *edit) {
    return (char *)editor_of(edit)->prompt;
}

/* Stands in for libedit's own reader, which drops what is not UTF-8 and takes CRLF for two lines.
 */
static int read_character(EditLine *edit, wchar_t *character) {
    line_editor *editor = editor_of(edit);
    for (mbstate_t state = {0};;) {
        char byte;
        ssize_t size = read(STDIN_FILENO, &byte, 1);
        if (size < 0 && errno == EINTR && !signals_caught()) continue;
        if (size <= 0) return (int)size;
        bool is_second_end = byte == '\n' && editor->after_return;
        editor->after_return = byte == '\r';
        size_t taken = is_second_end ? (size_t)-2 : mbrtowc(character, &byte, 1, &state);
        if (taken == (size_t)-1) *character = 0xFFFD, editor->has_bad_byte = true;
        if (taken != (size_t)-2) return 1;
    }
}

/* Returns the size of the whole characters that all the words start with. */
static size_t shared_size(const string_list *words) {
    const char *first = words->items[0];
    size_t size = strlen(first);
    for (size_t i = 1; i < words->count; i++)
        while (strncmp(first, words->items[i], size) != 0 || (size && (first[size] & 0xC0) == 0x80))
            size--;
    return size;
}

static void list_words(FILE *screen, const string_list *words) {
    struct winsize size = {0};
    size_t used = 0;
    ioctl(fileno(screen), TIOCGWINSZ, &size);
    for (size_t i = 0; i < words->count && i < MOST_LISTED; i++) {
        size_t width = mbstowcs(NULL, words->items[i], 0) + 2;
        if (i == 0 || used + width > size.ws_col) fputc('\n', screen), used = 0;
        fprintf(screen, "%s  ", words->items[i]);
        used += width;
    }
    if (words->count > MOST_LISTED)
        fprintf(screen, "\nand %s more", format_count(words->count - MOST_LISTED).text);
    fputc('\n', screen);
}

/* Replaces what is typed with as much as the words share, or else lists them. */
static unsigned char offer(EditLine *edit, const char *typed, string_list *words) {
    size_t size = shared_size(words);
    bool is_whole = false;
    for (size_t i = 0; i < words->count; i++)
        is_whole |= strcasecmp(words->items[i], typed) == 0;
    if (words->count > 1 && (is_whole || size <= strlen(typed)))
        return list_words(editor_of(edit)->screen, words), CC_REDISPLAY;
    words->items[0][size] = 0;
    el_deletestr(edit, (int)mbstowcs(NULL, typed, 0));
    el_insertstr(edit, words->items[0]);
    return CC_REFRESH;
}

/* A tab that has more input behind it was pasted, and one that starts a line indents it. Within a
 * word it does nothing. */
static unsigned char on_tab(EditLine *edit, int key) {
    line_editor *editor = editor_of(edit);
    const LineInfo *info = el_line(edit);
    char *line = check_alloc(strndup(info->buffer, (size_t)(info->cursor - info->buffer)));
    string_list words = {0};
    int waiting = 0;
    unsigned char done = CC_REFRESH;
    (void)key;
    ioctl(STDIN_FILENO, FIONREAD, &waiting);
    if (editor->is_pasting || waiting || !line[strspn(line, " \t")]) {
        el_insertstr(edit, "\t");
    } else if (info->cursor == info->lastchar || strchr(" \t\n)]},;", *info->cursor)) {
        const char *typed = editor->complete(editor->context, line, &words);
        done = words.count ? offer(edit, typed, &words) : CC_REFRESH_BEEP;
    }
    string_list_release(&words);
    free(line);
    return done;
}

static unsigned char on_paste_start(EditLine *edit, int key) {
    (void)key;
    editor_of(edit)->is_pasting = true;
    return CC_NORM;
}

static unsigned char on_paste_end(EditLine *edit, int key) {
    (void)key;
    editor_of(edit)->is_pasting = false;
    return CC_NORM;
}

/* Reads the history anew, so that what another shell has added to it stays. A file that is no
 * history is given up, since saving would replace it and change its mode. */
static void load_history(line_editor *editor) {
    HistEvent event;
    struct stat file;
    if (!editor->history_path || stat(editor->history_path, &file) != 0) return;
    if (S_ISREG(file.st_mode) && file.st_size == 0) return;
    if (S_ISREG(file.st_mode) && access(editor->history_path, R_OK | W_OK) == 0 &&
        history(editor->history, &event, H_CLEAR) >= 0 &&
        history(editor->history, &event, H_LOAD, editor->history_path) >= 0)
        return;
    if (S_ISREG(file.st_mode))
        fputs("note: the file for the history holds something else or is locked, so none is kept\n",
              editor->screen);
    free(editor->history_path);
    editor->history_path = NULL;
}

static void bind_keys(EditLine *edit) {
    static const char *const keys[][2] = {{"^I", "complete"},
                                          {"^R", "em-inc-search-prev"},
                                          {"^U", "vi-kill-line-prev"},
                                          {"^W", "ed-delete-prev-word"},
                                          {"\\e[3~", "ed-delete-next-char"},
                                          {"\\e[5~", "ed-search-prev-history"},
                                          {"\\e[6~", "ed-search-next-history"},
                                          {"\\e[1;2C", "ed-next-char"},
                                          {"\\e[1;2D", "ed-prev-char"},
                                          {"\\e[1;3C", "em-next-word"},
                                          {"\\e[1;3D", "ed-prev-word"},
                                          {"\\e[1;5C", "em-next-word"},
                                          {"\\e[1;5D", "ed-prev-word"},
                                          {"\\e[200~", "paste-start"},
                                          {"\\e[201~", "paste-end"}};
    el_set(edit, EL_EDITOR, "emacs");
    el_set(edit, EL_ADDFN, "complete", "Complete a name", on_tab);
    el_set(edit, EL_ADDFN, "paste-start", "Start pasted text", on_paste_start);
    el_set(edit, EL_ADDFN, "paste-end", "End pasted text", on_paste_end);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        el_set(edit, EL_BIND, keys[i][0], keys[i][1], NULL);
}

static char *find_history(void) {
    const char *given = getenv("GRAPHKILN_HISTORY");
    const char *home = getenv("HOME");
    if (given) return *given ? check_alloc(strdup(given)) : NULL;
    return home ? format_text("%s/.graphkiln_history", home) : NULL;
}

/* A query is UTF-8 in any locale. The terminal stays out of its canonical mode while a query runs,
 * since that cuts a long line that is pasted. */
line_editor *line_editor_open(line_completer complete, void *context) {
    HistEvent event;
    FILE *screen = isatty(STDERR_FILENO) ? stderr : stdout;
    line_editor *editor = check_alloc(malloc(sizeof *editor));
    if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "");
    *editor = (line_editor){check_alloc(el_init("graphkiln", stdin, screen, screen)),
                            check_alloc(history_init()),
                            find_history(),
                            screen,
                            "",
                            .complete = complete,
                            context};
    history(editor->history, &event, H_SETSIZE, HISTORY_ENTRIES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    load_history(editor);
    el_set(editor->edit, EL_CLIENTDATA, editor);
    el_set(editor->edit, EL_PROMPT, give_prompt);
    el_set(editor->edit, EL_SIGNAL, 1);
    el_set(editor->edit, EL_HIST, history, editor->history);
    el_set(editor->edit, EL_GETCFN, read_character);
    el_set(editor->edit, EL_SETTY, "-x", "-icanon", "-icrnl", NULL);
    el_set(editor->edit, EL_SETTY, "-d", "-icrnl", "-inlcr", NULL);
    bind_keys(editor->edit);
    el_source(editor->edit, NULL);
    return editor;
}

/* The two sequences have the terminal mark the start and the end of what is pasted, and stop that.
 */
const char *line_editor_read(line_editor *editor, const char *prompt) {
    const char *kind = getenv("TERM");
    bool marks = kind && strcmp(kind, "dumb") != 0 && isatty(fileno(editor->screen));
    int size;
    editor->prompt = prompt;
    el_resize(editor->edit);
    if (marks) fputs("\33[?2004h", editor->screen);
    editor->has_bad_byte = false;
    const char *line = el_gets(editor->edit, &size);
    char *bad = line && editor->has_bad_byte ? strstr(line, "\uFFFD") : NULL;
    if (bad) *bad = '\xFF'; /* The query is then refused, as it would be from a file. */
    if (marks) fputs("\33[?2004l", editor->screen);
    if (!line) fputc('\n', editor->screen), editor->is_pasting = false;
    fflush(editor->screen);
    return line;
}

void line_editor_remember(line_editor *editor, const char *entry) {
    HistEvent event;
    load_history(editor);
    history(editor->history, &event, H_ENTER, entry);
    if (editor->history_path) history(editor->history, &event, H_SAVE, editor->history_path);
}

void line_editor_close(line_editor *editor) {
    if (!editor) return;
    el_end(editor->edit);
    history_end(editor->history);
    free(editor->history_path);
    free(editor);
}
