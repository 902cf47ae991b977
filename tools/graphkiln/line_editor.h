/* Reads lines from a terminal through libedit, with history and completion. */
#ifndef LINE_EDITOR_H
#define LINE_EDITOR_H

#include "string_list.h"

typedef struct line_editor line_editor;

/* Adds the words that may replace the end of a line, and returns where the part to replace starts.
 */
typedef const char *(*line_completer)(void *context, const char *line, string_list *words);

line_editor *line_editor_open(line_completer complete, void *context);

/* Returns a line with its end, which lasts until the next call, or NULL after Ctrl-D or a signal.
 */
const char *line_editor_read(line_editor *editor, const char *prompt);

/* Adds an entry to the history, and to its file. */
void line_editor_remember(line_editor *editor, const char *entry);

void line_editor_close(line_editor *editor);

#endif
