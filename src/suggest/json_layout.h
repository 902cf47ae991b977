/* Finds where the rows of a JSON file are: its lines, the items of its array, or the items of the
 * arrays inside its one object. */
#ifndef GK_SUGGEST_JSON_LAYOUT_H
#define GK_SUGGEST_JSON_LAYOUT_H

#include "suggest/suggestion.h"

enum { GK_MAX_JSON_ARRAYS = 16, GK_MAX_JSON_PATH = 3 };

typedef struct {
    bool is_json;  /* It starts with an object, or with an array of them. */
    bool is_lines; /* Its first object is on one line, and others follow. */
    gk_json_path arrays[GK_MAX_JSON_ARRAYS]; /* of objects, if the file is one object */
    size_t array_count;
    uint64_t other_members; /* of that object, which hold no such array */
    bool is_keyed;          /* Its members are all objects, or all arrays, and have no rows. */
} gk_json_layout;

/* Reads no further than the end of the first object. The paths lie in the arena. */
gk_status gk_find_json_layout(const gk_input *input, gk_arena *arena, gk_json_layout *layout,
                              gk_error *error);

#endif
