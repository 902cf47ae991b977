#include "argfile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define OURS "#graphkiln " /* starts a line that is a comment to neo4j-admin alone */

enum { DEEPEST = 8, MOST_WORDS = 1 << 20 };

static char *read_arguments(const command *of, const char *path) {
    size_t size;
    char *text = read_text(path, &size);
    const char *fault = !text                 ? strerror(errno)
                        : size > LONGEST_TEXT ? "it is larger than 16 MiB, which is the limit"
                        : strlen(text) < size ? "it is not text; save it as UTF-8"
                                              : NULL;
    if (!fault) return text;
    free(text);
    fail_usage(of, "cannot read the arguments in %s: %s", path, fault);
}

static bool is_escape(const char *at, char quote) {
    return quote == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

/* Returns the closing quote if one opens here and closes on the same line, and otherwise NULL. */
static char *closing_quote(char *open) {
    if (*open != '"' && *open != '\'') return NULL;
    for (char *at = open + 1; !strchr("\r\n", *at); at += 1 + is_escape(at, *open))
        if (*at == *open) return at;
    return NULL;
}

/* Takes the quotes out of a word and ends it, in place. Returns what follows. */
static char *end_word(char *at) {
    char *out = at;
    while (!strchr(BLANKS, *at)) {
        char *close = closing_quote(at);
        if (!close) *out++ = *at;
        for (at++; close && at < close; at++) {
            at += is_escape(at, *close);
            *out++ = *at;
        }
        at += close != NULL;
    }
    at += *at != 0;
    *out = 0;
    return at;
}

static void expand(string_list *list, const command *of, const char *word, char **folder,
                   int depth) {
    if (depth > DEEPEST || list->count > MOST_WORDS)
        fail_usage(of, "files of arguments may nest 8 deep, and give a million words");
    if (word[0] != '@' || !word[1] || word[1] == '@') {
        string_list_add(list, word + (word[0] == '@' && word[1]), SIZE_MAX);
        return;
    }
    char *text = read_arguments(of, word + 1);
    free(*folder);
    *folder = check_alloc(strndup(word + 1, (size_t)(basename(word + 1) - (word + 1))));
    char *at = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    while (*(at += strspn(at, BLANKS))) {
        char *start = at;
        bool ours = strncmp(at, OURS, strlen(OURS)) == 0;
        bool comment = *start == '#';
        at = comment && !ours ? at + strcspn(at, "\r\n") : end_word(at);
        if (!comment && strcmp(start, "\\") != 0) expand(list, of, start, folder, depth + 1);
    }
    free(text);
}

void argfile_expand(string_list *list, const command *of, const char *word, char **folder) {
    expand(list, of, word, folder, 0);
}
