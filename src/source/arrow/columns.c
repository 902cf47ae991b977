#include "source/arrow/columns.h"

#include "base/text.h"
#include "batch/arrow_wire.h"
#include "source/column_names.h"
#include "source/limits.h"
#include "value/parse/json.h"

static void keep_range_index(gk_arrow_columns *columns, const gk_value *pandas) {
    const gk_value *levels = gk_map_member(pandas, "index_columns", GK_LIST);
    if (!levels || levels->as.list.count != 1) return;
    const gk_value *name = gk_map_member(levels->as.list.items, "name", GK_STRING);
    const gk_value *start = gk_map_member(levels->as.list.items, "start", GK_INT);
    const gk_value *stop = gk_map_member(levels->as.list.items, "stop", GK_INT);
    const gk_value *step = gk_map_member(levels->as.list.items, "step", GK_INT);
    if (!name || !start || !stop || !step || step->as.integer == 0) return;
    bool rises = step->as.integer > 0;
    int64_t low = (rises ? start : stop)->as.integer;
    int64_t high = (rises ? stop : start)->as.integer;
    uint64_t stride = rises ? (uint64_t)step->as.integer : -(uint64_t)step->as.integer;
    columns->index = (gk_range_index){
        gk_arena_text(&columns->arena, gk_value_text(name)), start->as.integer, step->as.integer,
        low < high ? ((uint64_t)high - (uint64_t)low - 1) / stride + 1 : 0};
}

static void find_range_index(gk_arrow_columns *columns, const struct ArrowSchema *schema) {
    gk_bytes text = gk_arrow_metadata_find(schema->metadata, "pandas");
    if (text.size == 0) return;
    gk_arena scratch = {.budget = columns->arena.budget};
    gk_json_parser json = {&scratch, true, .stack.budget = scratch.budget};
    gk_value pandas;
    text.data = (const uint8_t *)gk_arena_text(&scratch, text);
    if (text.data && gk_text_is_valid(text) && gk_json_parse(&json, text, &pandas))
        keep_range_index(columns, &pandas);
    columns->arena.failed |= scratch.failed || json.stack.failed;
    gk_buf_release(&json.stack);
    gk_arena_release(&scratch);
}

gk_status gk_arrow_columns_parse(gk_arrow_columns *columns, const struct ArrowSchema *schema,
                                 const char *name, gk_error *error) {
    gk_arena *arena = &columns->arena;
    if (!gk_arrow_schema_is_sound(schema) || strcmp(schema->format, "+s") != 0)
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
    find_range_index(columns, schema);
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
