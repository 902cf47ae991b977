/* Takes checked values out of a YAML tree.
 *
 * The decoder keeps its first failure, and every call after that still returns something harmless.
 * A caller can therefore read on as if nothing had failed, and check `status` once. A NULL node
 * stands for a key that was left out, and gives the default. `what` names the value in messages. */
#ifndef GK_MAPPING_SPEC_YAML_DECODER_H
#define GK_MAPPING_SPEC_YAML_DECODER_H

#include "mapping/spec/plan.h"
#include "mapping/spec/yaml.h"

typedef struct {
    const char *path; /* the mapping's file */
    gk_arena *arena;
    gk_status status;
    gk_error *error;
} gk_decoder;

/* Fails with a message that starts with the node's location, unless the decoder has failed
 * before. */
void gk_decoder_fail(gk_decoder *dec, const gk_yaml *node, const char *format, ...) GK_PRINTF(3, 4);

/* Returns the node's location as "PATH:LINE", for messages. */
const char *gk_decoder_where(gk_decoder *dec, const gk_yaml *node);

/* Returns a zeroed array from the arena, or NULL if this or any earlier call has failed. */
void *gk_decoder_alloc(gk_decoder *dec, size_t count, size_t size);

/* Fails if the arena has run out of memory. */
void gk_decoder_check_memory(gk_decoder *dec);

/* Checks that a node is a map whose keys are all among `known`, which ends with NULL. If `known` is
 * NULL, any key is allowed. Returns false if the node is NULL or the decoder has failed. */
bool gk_decode_map(gk_decoder *dec, const gk_yaml *node, const char *what,
                   const char *const *known);

/* Returns the value of a key that the map must have. */
const gk_yaml *gk_decode_required(gk_decoder *dec, const gk_yaml *map, const char *what,
                                  const char *key);

/* Returns a node's text: NULL by default, and "" on failure. */
const char *gk_decode_text(gk_decoder *dec, const gk_yaml *node, const char *what);
gk_texts gk_decode_texts(gk_decoder *dec, const gk_yaml *node, const char *what);

/* Does the same for text that a store must accept as the name of a label, a type or a property. */
const char *gk_decode_name(gk_decoder *dec, const gk_yaml *node, const char *what);

/* Returns a list of at most `max` names, of which no two may be equal. */
gk_texts gk_decode_names(gk_decoder *dec, const gk_yaml *node, const char *what, size_t max);

bool gk_decode_bool(gk_decoder *dec, const gk_yaml *node, const char *what);
int64_t gk_decode_int(gk_decoder *dec, const gk_yaml *node, const char *what, int64_t fallback);

/* Returns a whole number that may not be negative, and is 0 by default. */
uint64_t gk_decode_count(gk_decoder *dec, const gk_yaml *node, const char *what);

/* Returns the boolean under a key of a map, or `fallback` if the key is left out. */
bool gk_decode_flag(gk_decoder *dec, const gk_yaml *map, const char *key, bool fallback);

/* Returns the index of a node's text among `choices`, which end with NULL. The default is 0. */
unsigned gk_decode_choice(gk_decoder *dec, const gk_yaml *node, const char *what,
                          const char *const *choices);

/* Returns whether a text is among `choices`, which end with NULL. */
bool gk_is_one_of(const char *text, const char *const *choices);

#endif
