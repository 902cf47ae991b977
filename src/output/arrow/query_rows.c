#include "output/arrow/query_rows.h"

#include "query/query.h"
#include "value/serial.h"

enum { BLOCK_SIZE = 64 << 10, MOST_IN_MEMORY = 8 << 20 };

typedef struct {
    uint64_t end; /* the offset behind its bytes */
    uint64_t rows;
} block;

/* The members that the map of a vertex or an edge has besides the properties. */
enum { ID, LABELS, KEY, TYPE, FROM, TO, OWN_MEMBERS };

typedef struct {
    gk_query *query;
    gk_value names[OWN_MEMBERS]; /* null until the first vertex or edge */
} expander;

static bool is_property(const gk_graph *graph, const char *name) {
    gk_property_name found = gk_graph_name(graph, name);
    return found.in_key || found.of_vertices != GK_NO_NAME || found.of_edges != GK_NO_NAME;
}

/* As in a table, a property keeps its name, and the other member gets more underscores. */
static bool choose_names(expander *own) {
    static const char *const usual[] = {"_id", "_labels", "_key", "_type", "_from", "_to"};
    for (size_t i = 0; i < OWN_MEMBERS; i++) {
        const char *name = usual[i];
        while (name && is_property(&own->query->main.graph, name))
            name = gk_arena_format(&own->query->arena, "_%s", name);
        if (!name) return gk_eval_fail_memory(&own->query->main.eval);
        own->names[i] = gk_string(name);
    }
    return true;
}

/* Starts a member at `*next`, and returns where its value goes. */
static gk_value *add_member(gk_value **next, gk_value name) {
    (*next)[0] = name;
    *next += 2;
    return *next - 1;
}

static bool expand_element(expander *own, gk_value *element) {
    enum { MOST_OWN = 4 };
    gk_graph *graph = &own->query->main.graph;
    gk_value properties;
    gk_value map;
    if (!own->names[ID].type && !choose_names(own)) return false;
    if (!gk_graph_properties(graph, element, &properties)) return false;
    size_t count = gk_item_count(&properties);
    gk_value *items = gk_eval_list(graph->eval, count + (size_t)2 * MOST_OWN, &map);
    gk_value *next = items;
    if (!items) return false;
    gk_id id = gk_element_id(element);
    *add_member(&next, own->names[ID]) = gk_int((int64_t)id);
    if (element->type == GK_EDGE) {
        *add_member(&next, own->names[TYPE]) = gk_string(element->as.edge.type->name);
        *add_member(&next, own->names[FROM]) = gk_int((int64_t)element->as.edge.from);
        *add_member(&next, own->names[TO]) = gk_int((int64_t)element->as.edge.to);
    } else {
        gk_value *labels = add_member(&next, own->names[LABELS]);
        if (!gk_graph_labels(graph, id, labels)) return false;
        labels->as.list.item_type = GK_STRING;
        if (gk_graph_space_of(graph, id)->hidden_key &&
            !gk_graph_key(graph, id, add_member(&next, own->names[KEY])))
            return false;
    }
    memcpy(next, properties.as.list.items, count * sizeof *next);
    gk_value_set_items(element, GK_MAP, items, ((size_t)(next - items) + count) / 2);
    return true;
}

/* Makes a map of a path's vertices and its edges, which take turns in it. */
static bool split_path(gk_eval *eval, gk_value *path) {
    static const char *const names[] = {"nodes", "relationships"};
    gk_value whole = *path;
    gk_value *next = gk_eval_list(eval, 2 * GK_COUNT(names), path);
    if (!next) return false;
    gk_value_set_items(path, GK_MAP, next, GK_COUNT(names));
    for (size_t side = 0; side < GK_COUNT(names); side++) {
        size_t count = (whole.as.list.count + 1 - side) / 2;
        gk_value *items = gk_eval_list(eval, count, add_member(&next, gk_string(names[side])));
        if (!items) return false;
        for (size_t i = 0; i < count; i++)
            items[i] = whole.as.list.items[2 * i + side];
    }
    return true;
}

/* Replaces the vertices, edges and paths in a value by maps, in the evaluator's arena. */
static bool expand(expander *own, gk_value *value) {
    gk_eval *eval = &own->query->main.eval;
    if (gk_type_is_element(value->type)) return expand_element(own, value);
    if (!gk_type_has_items(value->type) || !gk_value_holds_elements(value)) return true;
    if (value->type == GK_PATH && !split_path(eval, value)) return false;
    gk_value whole = *value;
    gk_value *items = gk_eval_list(eval, gk_item_count(&whole), value);
    if (!items) return false;
    gk_value_set_items(value, whole.type, items, whole.as.list.count);
    for (size_t i = 0; i < gk_item_count(&whole); i++) {
        items[i] = whole.as.list.items[i];
        if (!expand(own, &items[i])) return false;
    }
    return true;
}

static gk_status end_block(gk_query_rows *rows, block *last, const char *folder, gk_error *error) {
    gk_spill_file *bytes = &rows->bytes;
    *last = (block){bytes->size + bytes->pending.size, last->rows};
    gk_buf_add(&rows->blocks, last, sizeof *last);
    rows->count += last->rows;
    last->rows = 0;
    gk_status status = gk_buf_check(rows->blocks.failed ? &rows->blocks : &bytes->pending, error);
    if (status || last->end < MOST_IN_MEMORY) return status;
    if (bytes->file.fd < 0) status = gk_temp_file_open(&bytes->file, folder, error);
    return status ? status : gk_spill_file_flush(bytes, error);
}

gk_status gk_query_rows_keep(gk_query_rows *rows, gk_query *query, const gk_query_column *columns,
                             size_t column_count, gk_arrow_survey *survey, const char *folder,
                             gk_error *error) {
    gk_buf *pending = &rows->bytes.pending;
    expander own = {.query = query};
    block last = {0};
    const gk_value *row;
    gk_status status = GK_OK;
    while (!status && !(status = gk_query_next(query, &row, error))) {
        for (const gk_query_column *column = columns; column < columns + column_count; column++) {
            gk_arena mark = query->main.eval.arena;
            gk_value value = row[column->number];
            if (!expand(&own, &value)) return gk_query_abort(query, error);
            gk_arrow_survey_note_value(survey, column->field, &value);
            gk_value_serialize(pending, &value);
            if (value.type == GK_MAP || value.type == GK_LIST)
                gk_arena_rewind(&query->main.eval.arena, &mark);
        }
        last.rows++;
        if (rows->bytes.size + pending->size - last.end >= BLOCK_SIZE || pending->failed)
            status = end_block(rows, &last, folder, error);
    }
    if (status == GK_DONE) status = last.rows ? end_block(rows, &last, folder, error) : GK_OK;
    if (rows->bytes.file.fd >= 0) gk_buf_release(pending);
    return status;
}

void gk_query_rows_release(gk_query_rows *rows) {
    gk_spill_file_release(&rows->bytes);
    gk_buf_release(&rows->blocks);
}

gk_query_cursor gk_query_cursor_of(const gk_query_rows *rows, uint32_t part, uint32_t parts) {
    uint64_t count = GK_LENGTH(block, &rows->blocks);
    return (gk_query_cursor){rows, count * part / parts, .end_block = count * (part + 1) / parts};
}

void gk_query_cursor_release(gk_query_cursor *cursor) {
    gk_buf_release(&cursor->block);
    gk_arena_release(&cursor->arena);
}

static gk_status next_block(gk_query_cursor *cursor, gk_error *error) {
    if (cursor->next_block == cursor->end_block) return GK_DONE;
    const gk_spill_file *bytes = &cursor->rows->bytes;
    const block *next = &GK_ITEMS(const block, &cursor->rows->blocks)[cursor->next_block];
    uint64_t start = cursor->next_block++ ? next[-1].end : 0;
    size_t size = next->end - start;
    uint8_t *copy = gk_buf_array(&cursor->block, size, 1);
    if (!copy) return gk_fail_memory(error, NULL);
    cursor->left = next->rows;
    cursor->rest = (gk_cursor){.rest = {copy, size}};
    if (bytes->file.fd >= 0) return gk_temp_file_read(&bytes->file, copy, size, start, error);
    if (size) memcpy(copy, bytes->pending.data + start, size);
    return GK_OK;
}

gk_status gk_query_cursor_append(gk_query_cursor *cursor, gk_arrow_builder *batch, size_t *count,
                                 gk_error *error) {
    gk_status status = cursor->left ? GK_OK : next_block(cursor, error);
    *count = gk_min(*count, cursor->left);
    cursor->left -= *count;
    gk_arena_reset(&cursor->arena);
    for (size_t row = 0; !status && row < *count; row++) {
        for (size_t i = 0; !status && i < batch->type->child_count; i++) {
            gk_value value;
            status = gk_value_deserialize(&cursor->rest, &cursor->arena, &value)
                         ? gk_arrow_append_value(&batch->children[i], &value, error)
                         : gk_fail_memory(error, NULL);
        }
    }
    return status;
}
