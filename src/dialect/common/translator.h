/* The context in which a dialect translates an import: its memory, its messages and its failure.
 *
 * Everything that a dialect makes lies in the mapping's arena, so there is nothing to clean up. The
 * first failure therefore ends the translation at once, by longjmp(3) to gk_translate, and no
 * function that takes a translator returns a status. Code that holds any other resource, such as an
 * open file, must release it before it calls one of them. */
#ifndef GK_DIALECT_COMMON_TRANSLATOR_H
#define GK_DIALECT_COMMON_TRANSLATOR_H

#include <setjmp.h>

#include "columnar/helper.h"
#include "mapping/spec/yaml_decoder.h"

typedef struct {
    gk_decoder dec; /* holds the arena, the status and the error */
    gk_mapping *mapping;
    const gk_mapping_options *options;
    gk_yaml_location at;    /* the place in the import, which new nodes and failures are given */
    gk_yaml *root;          /* the mapping that is being built */
    gk_buf scratch;         /* for building a text; each user leaves it empty */
    bool *bind_used;        /* for each of the options' binds, whether a source has taken it */
    gk_helper_pool helpers; /* for reading the columns of Parquet files */
    jmp_buf on_failure;
} gk_translator;

/* Sets the current place. A NULL path is the mapping's own file, in which line 0 is no place at
 * all. */
void gk_translator_locate(gk_translator *tr, const char *path, size_t line);

/* Ends the translation with a message that starts with the current place. */
_Noreturn void gk_translator_fail(gk_translator *tr, const char *format, ...) GK_PRINTF(2, 3);

/* Ends the translation if `status` is a failure, or if the decoder or an allocation has failed. */
void gk_translator_check(gk_translator *tr, gk_status status);

/* These add a line to the build's summary, which is also a comment in the printed mapping. A text
 * that has been added before is dropped. */
void gk_add_message(gk_buf *list, const char *text);
#define gk_translator_note(tr, ...)                                                                \
    gk_add_message(&(tr)->mapping->notes, gk_translator_format(tr, __VA_ARGS__))
#define gk_translator_warn(tr, ...)                                                                \
    gk_add_message(&(tr)->mapping->warnings, gk_translator_format(tr, __VA_ARGS__))

/* Returns a text that was just made in the arena, or ends the translation if that has failed. */
const char *gk_translator_checked(gk_translator *tr, const char *text);

/* Records a file as an input, so that the build will not replace it. */
void gk_translator_protect(gk_translator *tr, const char *path);

/* These return zeroed memory or a text, which lasts as long as the mapping. */
void *gk_translator_alloc(gk_translator *tr, size_t size);
const char *gk_translator_copy(gk_translator *tr, gk_bytes text);
#define gk_translator_format(tr, ...)                                                              \
    gk_translator_checked(tr, gk_arena_format((tr)->dec.arena, __VA_ARGS__))

/* Returns a copy of the scratch buffer's text, and empties the buffer. */
const char *gk_translator_take_scratch(gk_translator *tr);

/* These quote a string and a column's name for use in an expression. */
const char *gk_quote_literal(gk_translator *tr, const char *text);
const char *gk_quote_identifier(gk_translator *tr, const char *name);

#endif
