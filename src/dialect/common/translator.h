/* Translating another tool's import into the tree of one of our mappings.
 *
 *   flags, manifest or script --a dialect--> tree --mapping/native.h--> plan
 *                                                 \--print.c--> YAML
 *
 * So what `convert` prints is what `build` runs. Each node remembers the line that it came from.
 *
 * Everything that a dialect makes lies in the mapping's arena. The first failure therefore ends the
 * translation at once, by longjmp(3) to gk_translate: no function here returns one. Whoever
 * holds anything else, such as a file, releases it before calling them. */
#ifndef GK_DIALECT_COMMON_TRANSLATOR_H
#define GK_DIALECT_COMMON_TRANSLATOR_H

#include <setjmp.h>

#include "mapping/spec/mapping.h"
#include "mapping/spec/yaml_decoder.h"

typedef struct {
    gk_decoder dec;
    gk_mapping *mapping;
    const gk_mapping_options *options;
    gk_yaml_location at; /* the origin of what is made or refused now */
    gk_yaml *root;
    gk_buf text; /* scratch */
    bool *bound; /* for each of the options' binds: whether a source has taken it */
    jmp_buf escape;
} gk_translator;

/* Runs a dialect, and makes the mapping's plan of what it wrote. */
gk_status gk_translate(gk_mapping *mapping, const gk_mapping_options *options,
                       void (*dialect)(gk_translator *tr, const void *input), const void *input,
                       gk_error *error);

_Noreturn void gk_translator_fail(gk_translator *tr, const char *format, ...) GK_PRINTF(2, 3);

/* Ends the translation if `status`, or a call on the form or the arena, is a failure. */
void gk_translator_check(gk_translator *tr, gk_status status);

/* For the summary, and for comments in what is printed. Each text is said once. */
void gk_translator_note(gk_translator *tr, const char *format, ...) GK_PRINTF(2, 3);
void gk_translator_warn(gk_translator *tr, const char *format, ...) GK_PRINTF(2, 3);

void gk_translator_locate(gk_translator *tr, const char *path, size_t line, size_t column);

/* Zeroed memory, and texts. They last as long as the mapping. */
void *gk_translator_alloc(gk_translator *tr, size_t size);
const char *gk_translator_copy(gk_translator *tr, gk_bytes text);
const char *gk_translator_format(gk_translator *tr, const char *format, ...) GK_PRINTF(2, 3);
const char *gk_translator_take_text(gk_translator *tr); /* the scratch, which it empties */

/* Text as it is written in an expression: a string, and the name of a column. */
const char *gk_quote_literal(gk_translator *tr, const char *text);
const char *gk_quote_identifier(gk_translator *tr, const char *name);

/* Pointers. All zeros is empty. */
typedef struct {
    void **items;
    size_t count;
} gk_ptrs;

void gk_ptrs_add(gk_translator *tr, gk_ptrs *vector, const void *item);

/* Nodes borrow their texts and keys, which must last as long as the mapping. */
gk_yaml *gk_yaml_new_text(gk_translator *tr, const char *text);
gk_yaml *gk_yaml_new_list(gk_translator *tr);
gk_yaml *gk_yaml_new_map(gk_translator *tr);

void gk_yaml_add(gk_translator *tr, gk_yaml *list, const gk_yaml *item);
void gk_yaml_add_text(gk_translator *tr, gk_yaml *list, const char *text);
void gk_yaml_add_once(gk_translator *tr, gk_yaml *list, const char *text);

/* These replace a key's value, and do nothing with NULL. */
void gk_yaml_set(gk_translator *tr, gk_yaml *map, const char *key, const gk_yaml *value);
void gk_yaml_set_text(gk_translator *tr, gk_yaml *map, const char *key, const char *text);

/* The list or map under a key, made if there is none. */
gk_yaml *gk_yaml_ensure_list(gk_translator *tr, gk_yaml *map, const char *key);
gk_yaml *gk_yaml_ensure_map(gk_translator *tr, gk_yaml *map, const char *key);

/* A new map at the end of the list under a key. */
gk_yaml *gk_yaml_add_map(gk_translator *tr, gk_yaml *map, const char *key);

/* The entry of a key space, or of an edge type. */
gk_yaml *gk_emit_label(gk_translator *tr, const char *name);
gk_yaml *gk_emit_edge_type(gk_translator *tr, const char *name);

/* A label or a type: that in a column, unless that is NULL, and otherwise the fixed one. */
const gk_yaml *gk_emit_name_spec(gk_translator *tr, const char *column, const char *fixed);

/* Has a vertex or an edge take a property from a column. */
void gk_emit_property(gk_translator *tr, gk_yaml *rule, const char *property, const char *column);

/* Adds an index to a key space, unless it has that one. */
void gk_emit_index(gk_translator *tr, gk_yaml *space, const gk_yaml *properties);

#endif
