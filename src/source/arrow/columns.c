#include "source/arrow/columns.h"

#include "batch/arrow_wire.h"
#include "source/column_names.h"
#include "source/limits.h"

gk_status gk_arrow_columns_parse(gk_arrow_columns *columns, const struct ArrowSchema *schema,
                                 const char *name, gk_error *error) {
    gk_arena *arena = &columns->arena;
    if (!schema->format || strcmp(schema->format, "+s") != 0 || schema->n_children < 0 ||
        (schema->n_children && !schema->children))
        return gk_fail(error, GK_INVALID,
                       "%s is no table, but a single column or malformed; give a table", name);
    if (schema->n_children > GK_MAX_COLUMNS)
        return gk_fail(error, GK_BAD_DATA,
                       "%s has more than 16,384 columns, which is the limit; split it", name);
    columns->count = (size_t)schema->n_children;
    columns->types = gk_arena_alloc(arena, columns->count, sizeof *columns->types);
    columns->faults = gk_arena_alloc(arena, columns->count, sizeof *columns->faults);
    for (size_t i = 0; !arena->failed && i < columns->count; i++) {
        gk_status status = gk_arrow_column_type_parse(schema->children[i], arena, &columns->zones,
                                                      &columns->types[i], error);
        if (status && status != GK_INVALID) return status;
        if (status) columns->faults[i] = gk_arena_text(arena, gk_bytes_of(error->message));
    }
    return arena->failed ? gk_fail_memory(error, arena->budget) : GK_OK;
}

void gk_arrow_columns_release(gk_arrow_columns *columns) {
    gk_arena_release(&columns->arena);
    gk_zone_cache_release(&columns->zones);
}

bool gk_arrow_columns_project(gk_arrow_columns *columns, const bool *wanted,
                              gk_arrow_projection *projection) {
    gk_arena *arena = &columns->arena;
    gk_arrow_type *picked = gk_arena_take(arena, columns->count, sizeof *picked);
    projection->children = gk_arena_take(arena, columns->count, sizeof *projection->children);
    if (arena->failed) return false;
    uint32_t count = 0;
    for (size_t i = 0; i < columns->count; i++) {
        bool is_picked = !columns->faults[i] && (!wanted || wanted[i]);
        projection->children[i] = is_picked ? count : GK_NO_COLUMN;
        if (is_picked) picked[count++] = columns->types[i];
    }
    projection->type = (gk_arrow_type){GK_ARROW_STRUCT, GK_ARROW_ONLY_VALIDITY, .name = "",
                                       .children = picked, .child_count = count};
    return gk_arrow_wire_type(&projection->type, arena, &projection->wire_type);
}
