/* Reads a file of rules, splits it at its semicolons, and names each rule.
 *
 * It only looks for tokens, so a rule with a syntax error ends at its semicolon like any other. */
#ifndef GK_CHECK_RULES_H
#define GK_CHECK_RULES_H

#include "base/buf.h"

typedef struct {
    const char *name; /* This and the file's path are safe on a terminal. */
    const char *file;
    uint64_t line; /* where the text starts */
    uint64_t column;
    gk_bytes text; /* from the first token to the last, without the semicolon */
} gk_rule;

/* Appends the file's gk_rules, whose texts are put in the arena. It fails if there are none. */
gk_status gk_rules_read(const char *path, gk_arena *arena, gk_buf *rules, gk_error *error);

#endif
