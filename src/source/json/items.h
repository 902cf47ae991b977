/* A stream layer that turns a JSON array, or a series of JSON values, into one item a line, in
 * constant memory.
 *
 * It checks what stands between items. Inside an item it follows only strings and brackets, and the
 * rest is checked when the item is parsed. It does the same in the objects around an array that a
 * path leads to, and skips their other members. */
#ifndef GK_SOURCE_JSON_ITEMS_H
#define GK_SOURCE_JSON_ITEMS_H

#include "source/stream/stream.h"

/* This callback is told the line on which each item starts. `call` may be NULL. */
typedef struct {
    gk_status (*call)(void *context, uint64_t line, gk_error *error);
    void *context;
} gk_json_item_callback;

/* These keys lead from a document's outermost object to its array of rows. */
typedef struct {
    const char *const *keys;
    size_t count;
} gk_json_path;

/* Pushes the layer. With a path, each document must be an object that has an array there. */
gk_status gk_stream_json_items(gk_stream **top, gk_json_path path, gk_json_item_callback on_item,
                               gk_error *error);

#endif
