/* Takes checked values out of a YAML tree.
 *
 * The first failure is kept, and every call then still returns something harmless, so a reader is
 * written as if nothing failed and checks once. A NULL node is a key that was left out, and gives
 * the default. `what` names the value in messages. */
#ifndef GK_MAPPING_SPEC_YAML_DECODER_H
#define GK_MAPPING_SPEC_YAML_DECODER_H

#include "mapping/spec/plan.h"
#include "mapping/spec/yaml.h"

typedef struct {
    const char *path;
    gk_arena *arena;
    gk_status status;
    gk_error *error;
} gk_form;

void gk_form_fail(gk_form *form, const gk_node *node, const char *format, ...) GK_PRINTF(3, 4);

/* "PATH:LINE". */
const char *gk_form_where(gk_form *form, const gk_node *node);

/* A zeroed array. NULL if that, or anything before, failed. */
void *gk_form_array(gk_form *form, size_t count, size_t size);

/* Fails if the arena has. */
void gk_form_check_memory(gk_form *form);

/* Whether the node is a map with none but the known keys, which end with NULL; any, if NULL. */
bool gk_form_map(gk_form *form, const gk_node *node, const char *what, const char *const *known);

/* The value of a key that a map must have. */
const gk_node *gk_form_require(gk_form *form, const gk_node *map, const char *what,
                               const char *key);

/* A list's items. Anything else counts as a list of itself. */
size_t gk_form_count(const gk_node *node);
const gk_node *gk_form_item(const gk_node *node, size_t index);

/* NULL by default; "" on failure. A name is text that the store can take for one. */
const char *gk_form_text(gk_form *form, const gk_node *node, const char *what);
const char *gk_form_name(gk_form *form, const gk_node *node, const char *what);

gk_texts gk_form_texts(gk_form *form, const gk_node *node, const char *what);

/* Names, none twice, and at most `most` of them. */
gk_texts gk_form_names(gk_form *form, const gk_node *node, const char *what, size_t most);

bool gk_form_bool(gk_form *form, const gk_node *node, const char *what);
int64_t gk_form_int(gk_form *form, const gk_node *node, const char *what, int64_t usual);
uint64_t gk_form_count_of(gk_form *form, const gk_node *node, const char *what);

/* The truth of a map's key. */
bool gk_form_flag(gk_form *form, const gk_node *map, const char *key, bool usual);

/* The position of the text among choices that end with NULL; 0 by default. */
unsigned gk_form_choice(gk_form *form, const gk_node *node, const char *what,
                        const char *const *choices);

#endif
