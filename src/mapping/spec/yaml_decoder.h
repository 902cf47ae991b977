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
} gk_decoder;

void gk_decoder_fail(gk_decoder *dec, const gk_yaml *node, const char *format, ...) GK_PRINTF(3, 4);

/* "PATH:LINE". */
const char *gk_decoder_where(gk_decoder *dec, const gk_yaml *node);

/* A zeroed array. NULL if that, or anything before, failed. */
void *gk_decoder_alloc(gk_decoder *dec, size_t count, size_t size);

/* Fails if the arena has. */
void gk_decoder_check_memory(gk_decoder *dec);

/* Whether the node is a map with none but the known keys, which end with NULL; any, if NULL. */
bool gk_decode_map(gk_decoder *dec, const gk_yaml *node, const char *what,
                   const char *const *known);

/* The value of a key that a map must have. */
const gk_yaml *gk_decode_required(gk_decoder *dec, const gk_yaml *map, const char *what,
                                  const char *key);

/* A list's items. Anything else counts as a list of itself. */
size_t gk_yaml_count(const gk_yaml *node);
const gk_yaml *gk_yaml_item(const gk_yaml *node, size_t index);

/* NULL by default; "" on failure. A name is text that the store can take for one. */
const char *gk_decode_text(gk_decoder *dec, const gk_yaml *node, const char *what);
const char *gk_decode_name(gk_decoder *dec, const gk_yaml *node, const char *what);

gk_texts gk_decode_texts(gk_decoder *dec, const gk_yaml *node, const char *what);

/* Names, none twice, and at most `most` of them. */
gk_texts gk_decode_names(gk_decoder *dec, const gk_yaml *node, const char *what, size_t most);

bool gk_decode_bool(gk_decoder *dec, const gk_yaml *node, const char *what);
int64_t gk_decode_int(gk_decoder *dec, const gk_yaml *node, const char *what, int64_t usual);
uint64_t gk_decode_count(gk_decoder *dec, const gk_yaml *node, const char *what);

/* The truth of a map's key. */
bool gk_decode_flag(gk_decoder *dec, const gk_yaml *map, const char *key, bool usual);

/* The position of the text among choices that end with NULL; 0 by default. */
unsigned gk_decode_choice(gk_decoder *dec, const gk_yaml *node, const char *what,
                          const char *const *choices);

#endif
