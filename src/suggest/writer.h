/* Writes the lines of a suggested mapping, with their comments. */
#ifndef GK_SUGGEST_WRITER_H
#define GK_SUGGEST_WRITER_H

#include "suggest/suggestion.h"

typedef struct {
    const gk_suggestion *suggestion;
    bool is_trial;      /* The mapping is to find out what is not yet known. */
    const char *folder; /* as for gk_suggest_inputs */
    gk_buf out;
    gk_buf checks;                 /* a line for each comment that asks for a look */
    const gk_suggest_table *table; /* that is being written */
    int indent;
    bool inactive;       /* The lines are the other reading, and so are comments. */
    int inactive_indent; /* where their mark stands */
    const char *heading; /* a key that is written only if a line follows, one level in */
    gk_buf scratch;
} gk_writer;

/* Writes a line. The format has only %s for YAML, and %t for a text that may need quotes. */
void gk_write_line(gk_writer *w, const char *format, ...);

/* Does the same for a line of the other reading, which is commented out. */
void gk_write_alternative(gk_writer *w, const char *format, ...);

/* All but plain comments are listed among the checks too. */
typedef enum { GK_COMMENT_PLAIN, GK_COMMENT_UNSURE, GK_COMMENT_WARNING } gk_comment_kind;

void gk_write_comment(gk_writer *w, gk_comment_kind kind, const char *format, ...) GK_PRINTF(3, 4);

#define gk_write_remark(w, ...) gk_write_comment(w, GK_COMMENT_PLAIN, __VA_ARGS__)
#define gk_write_unsure(w, ...) gk_write_comment(w, GK_COMMENT_UNSURE, __VA_ARGS__)
#define gk_write_warning(w, ...) gk_write_comment(w, GK_COMMENT_WARNING, __VA_ARGS__)

/* Starts or ends several lines of the other reading. */
void gk_set_inactive(gk_writer *w, bool inactive);

/* These start and end the lines under a key, which is left out if there are none. A block
 * inside another must follow a line of that. */
void gk_begin_block(gk_writer *w, const char *heading);
void gk_end_block(gk_writer *w);

static inline const char *gk_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

void gk_writer_release(gk_writer *w);

#endif
