#include "value/copy.h"

static void *copy_of(gk_arena *arena, const void *data, size_t size) {
    void *copy = gk_arena_take(arena, size, 1);
    return copy && size ? memcpy(copy, data, size) : copy;
}

bool gk_value_copy_parts(gk_arena *arena, gk_value *value) {
    if (value->type == GK_STRING || value->type == GK_JSON) {
        value->as.string.data = copy_of(arena, value->as.string.data, value->as.string.size);
        return value->as.string.data != NULL;
    }
    if (value->type == GK_DATETIME && value->as.datetime.zone) {
        value->as.datetime.zone = gk_arena_text(arena, gk_bytes_of(value->as.datetime.zone));
        return value->as.datetime.zone != NULL;
    }
    if (!gk_type_has_items(value->type)) return true;
    gk_value *items = copy_of(arena, value->as.list.items, gk_item_count(value) * sizeof *items);
    value->as.list.items = items;
    for (size_t i = 0; items && i < gk_item_count(value); i++)
        if (!gk_value_deep_copy(arena, &items[i])) return false;
    return items != NULL;
}

bool gk_value_copy_and_rewind(gk_arena *arena, const gk_arena *mark, gk_value *value) {
    gk_arena temporary = {.budget = arena->budget};
    bool copied = gk_value_deep_copy(&temporary, value);
    gk_arena_rewind(arena, mark);
    copied = copied && gk_value_deep_copy(arena, value);
    gk_arena_release(&temporary);
    return copied;
}
