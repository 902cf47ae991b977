#include "query/graph.h"

#include "query/procedures/virtual.h"
#include "store/scan/reader.h"
#include "value/copy.h"
#include "value/key.h"
#include "value/print.h"

void gk_graph_init(gk_graph *graph, gk_eval *eval, gk_reader *reader, size_t cache_size) {
    const gk_catalog *catalog = &reader->store->catalog;
    gk_budget *pool = eval->arena.budget->parent;
    size_t for_edges = catalog->dictionaries[GK_EDGE_PROPERTIES].count ? cache_size / 2 : 0;
    *graph = (gk_graph){eval, reader, catalog, .schema = &catalog->schema};
    eval->graph = graph;
    gk_column_cache_init(&graph->vertices, &reader->vertex_columns, cache_size - for_edges, pool);
    gk_column_cache_init(&graph->edges, &reader->edge_columns, for_edges, pool);
}

void gk_graph_release(gk_graph *graph) {
    gk_column_cache_release(&graph->vertices);
    gk_column_cache_release(&graph->edges);
}

void gk_add_element_id(gk_buf *out, gk_type type, gk_id id) {
    if (type == GK_EDGE) gk_buf_add_text(out, GK_EDGE_MARK);
    gk_print_unsigned(out, id);
}

size_t gk_key_part_named(const gk_key_space *space, const char *name) {
    size_t part = space->hidden_key ? space->key_count : 0;
    while (part < space->key_count && strcmp(space->key[part].name, name) != 0)
        part++;
    return part;
}

const char *gk_name_of_text(gk_eval *eval, gk_bytes text) {
    const char *name = gk_arena_text(&eval->arena, text);
    if (!name) gk_eval_fail_memory(eval);
    return name && strlen(name) < text.size ? "" : name;
}

gk_property_name gk_graph_name(const gk_graph *graph, const char *name) {
    gk_property_name field = {name, gk_catalog_find(graph->catalog, GK_VERTEX_PROPERTIES, name),
                              .of_edges =
                                  gk_catalog_find(graph->catalog, GK_EDGE_PROPERTIES, name)};
    for (size_t i = 0; i < graph->schema->key_space_count && !field.in_key; i++) {
        const gk_key_space *space = &graph->schema->key_spaces[i];
        field.in_key = gk_key_part_named(space, name) < space->key_count;
    }
    return field;
}

static bool read_json(gk_eval *eval, gk_value *value) {
    return gk_json_parse(&eval->json, gk_value_text(value), value) ||
           (eval->json.fault
                ? gk_eval_fail(eval, "a value of type json is not JSON: %s", eval->json.fault)
                : gk_eval_fail_memory(eval));
}

bool gk_graph_expand_json(gk_eval *eval, gk_value *value) {
    if (value->type == GK_JSON) return read_json(eval, value);
    if (gk_type_code_of(value) != (GK_LIST | GK_JSON)) return true;
    value->as.list.item_type = GK_NULL;
    for (size_t i = 0; i < value->as.list.count; i++)
        if (!read_json(eval, (gk_value *)&value->as.list.items[i])) return false;
    return true;
}

bool gk_graph_copy_value(gk_eval *eval, gk_value *value) {
    return gk_value_deep_copy(&eval->arena, value) ? gk_graph_expand_json(eval, value)
                                                   : gk_eval_fail_memory(eval);
}

bool gk_graph_split_key(gk_graph *graph, const gk_key_space *space, gk_bytes key, gk_value *parts) {
    gk_eval *eval = graph->eval;
    if (gk_key_read(key, space, &eval->arena, parts)) return true;
    if (eval->arena.failed) return gk_eval_fail_memory(eval);
    gk_error_set_malformed(eval->error, graph->reader->keys.table);
    return false;
}

static bool read_key(gk_graph *graph, const gk_key_space *space, gk_id vertex, gk_value *parts) {
    gk_key_cursor *keys = &graph->reader->keys;
    return !gk_keys_move_to(keys, vertex, graph->eval->error) &&
           gk_graph_split_key(graph, space, gk_buf_bytes(&keys->key), parts);
}

const gk_key_space *gk_graph_space_of(const gk_graph *graph, gk_id vertex) {
    static const gk_key_space of_virtual = {.name = ""};
    const gk_key_space *space = gk_schema_key_space_of(graph->schema, vertex);
    return space ? space : &of_virtual;
}

bool gk_graph_key(gk_graph *graph, gk_id vertex, gk_value *key) {
    const gk_key_space *space = gk_graph_space_of(graph, vertex);
    if (!space->key_count) return gk_set_null(key);
    gk_value *parts =
        space->key_count == 1 ? key : gk_eval_list(graph->eval, space->key_count, key);
    bool read = parts && read_key(graph, space, vertex, parts);
    for (size_t i = 0; read && i < space->key_count; i++)
        read = gk_graph_copy_value(graph->eval, &parts[i]);
    return read;
}

static gk_column_reader *columns_of(gk_graph *graph, const gk_value *element) {
    gk_column_reader *columns;
    gk_column_cache *cache = element->type == GK_EDGE ? &graph->edges : &graph->vertices;
    return gk_column_cache_seek(cache, gk_element_id(element), &columns, graph->eval->error)
               ? NULL
               : columns;
}

static bool virtual_property(gk_graph *graph, const gk_value *element, const char *name,
                             gk_value *value) {
    gk_value all;
    if (!gk_virtual_properties(graph->eval, graph->schema, element, &all)) return false;
    *value = gk_map_get(&all, gk_bytes_of(name));
    return true;
}

bool gk_graph_property(gk_graph *graph, const gk_value *element, const gk_property_name *field,
                       gk_value *value) {
    gk_eval *eval = graph->eval;
    gk_id id = gk_element_id(element);
    if (gk_is_virtual(graph->schema, element))
        return virtual_property(graph, element, field->name, value);
    if (field->in_key && element->type == GK_VERTEX) {
        gk_value parts[GK_MAX_KEY_PARTS];
        const gk_key_space *space = gk_schema_key_space_of(graph->schema, id);
        size_t part = gk_key_part_named(space, field->name);
        if (part < space->key_count)
            return read_key(graph, space, id, parts) &&
                   (*value = parts[part], gk_graph_copy_value(eval, value));
    }
    uint32_t number = element->type == GK_EDGE ? field->of_edges : field->of_vertices;
    if (number == GK_NO_NAME) return gk_set_null(value);
    gk_column_reader *columns = columns_of(graph, element);
    return columns && !gk_columns_find(columns, id, number, &eval->arena, value, eval->error) &&
           gk_graph_expand_json(eval, value);
}

static bool add_pair(gk_eval *eval, gk_value *map, const char *name, gk_value value) {
    gk_value *pair = (gk_value *)map->as.list.items + gk_item_count(map);
    if (!gk_graph_copy_value(eval, &value)) return false;
    if (value.type == GK_NULL) return true;
    pair[0] = gk_string(name);
    pair[1] = value;
    map->as.list.count++;
    return gk_graph_copy_value(eval, pair);
}

static bool add_key(gk_graph *graph, gk_id vertex, gk_value *map) {
    gk_value parts[GK_MAX_KEY_PARTS];
    const gk_key_space *space = gk_schema_key_space_of(graph->schema, vertex);
    if (space->hidden_key || !space->key_count) return true;
    bool added = read_key(graph, space, vertex, parts);
    for (size_t i = 0; added && i < space->key_count; i++)
        added = add_pair(graph->eval, map, space->key[i].name, parts[i]);
    return added;
}

bool gk_graph_properties(gk_graph *graph, const gk_value *element, gk_value *map) {
    gk_eval *eval = graph->eval;
    gk_id id = gk_element_id(element);
    bool edge = element->type == GK_EDGE;
    if (gk_is_virtual(graph->schema, element))
        return gk_virtual_properties(eval, graph->schema, element, map);
    const char *const *names =
        graph->catalog->dictionaries[edge ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES].names;
    size_t parts = edge ? 0 : gk_schema_key_space_of(graph->schema, id)->key_count;
    gk_column_reader *columns = columns_of(graph, element);
    gk_value *items = columns ? gk_eval_list(eval, 2 * (parts + columns->column_count), map) : NULL;
    if (!items) return false;
    gk_value_set_items(map, GK_MAP, items, 0);
    bool added = edge || add_key(graph, id, map);
    for (size_t i = 0; added && i < columns->column_count; i++) {
        gk_column *column = &columns->columns[i];
        gk_value value;
        added = column->code == GK_LABEL ||
                (!gk_columns_value(columns, column, id, &eval->arena, &value, eval->error) &&
                 add_pair(eval, map, names[column->name], value));
    }
    return added;
}

bool gk_graph_labels(gk_graph *graph, gk_id vertex, gk_value *list) {
    gk_eval *eval = graph->eval;
    const gk_key_space *space = gk_schema_key_space_of(graph->schema, vertex);
    if (!space) {
        gk_value label = gk_string(gk_virtual_label(graph->schema, vertex)->name);
        gk_value_set_items(list, GK_LIST, &label, 1);
        return gk_graph_copy_value(eval, list);
    }
    gk_column_reader *columns = columns_of(graph, &(gk_value){GK_VERTEX, .as.vertex = vertex});
    gk_value *items =
        columns ? gk_eval_list(eval, space->label_count + columns->column_count, list) : NULL;
    if (!items) return false;
    size_t count = 0;
    for (; count < space->label_count; count++)
        items[count] = gk_string(space->labels[count]);
    for (gk_column *column = columns->columns; column < columns->columns + columns->column_count;
         column++) {
        if (column->code != GK_LABEL) continue;
        if (gk_columns_value(columns, column, vertex, NULL, &items[count], eval->error))
            return false;
        if (items[count].type != GK_NULL)
            items[count++] = gk_string(graph->schema->labels[column->name].name);
    }
    list->as.list.count = count;
    return gk_graph_copy_value(eval, list);
}

/* Returns how many vertices of a key space have a label. */
static uint64_t count_in(const gk_label *label, const gk_key_space *space) {
    const gk_label_use *low = label->uses;
    for (size_t size = label->use_count; size > 1; size -= size / 2)
        low += low[size / 2].key_space <= space ? size / 2 : 0;
    return label->use_count && low->key_space == space ? low->count : 0;
}

static gk_truth label_of_space(const gk_graph *graph, const gk_expr *label,
                               const gk_key_space *space) {
    if (!label->name) return space->label_count ? GK_TRUE : GK_UNKNOWN;
    uint64_t count =
        label->slot == GK_NO_NAME ? 0 : count_in(&graph->schema->labels[label->slot], space);
    return count == 0 ? GK_FALSE : count == space->count ? GK_TRUE : GK_UNKNOWN;
}

gk_truth gk_labels_of_space(const gk_graph *graph, const gk_expr *test, const gk_key_space *space) {
    if (test->kind == GK_EXPR_LABEL) return label_of_space(graph, test, space);
    gk_truth left = gk_labels_of_space(graph, test->arguments[0], space);
    if (test->kind == GK_EXPR_NOT) return left == GK_UNKNOWN ? left : !left;
    gk_truth right = gk_labels_of_space(graph, test->arguments[1], space);
    gk_truth decisive = test->kind == GK_EXPR_OR;
    return left == decisive || right == decisive ? decisive : left == right ? left : GK_UNKNOWN;
}

bool gk_labels_of_type(const gk_expr *test, const gk_edge_type *type) {
    if (test->kind == GK_EXPR_LABEL) return !test->name || strcmp(test->name, type->name) == 0;
    bool left = gk_labels_of_type(test->arguments[0], type);
    if (test->kind == GK_EXPR_NOT) return !left;
    return left == (test->kind == GK_EXPR_OR) ? left : gk_labels_of_type(test->arguments[1], type);
}

static bool label_of_vertex(gk_graph *graph, const gk_expr *label, gk_id vertex, bool *holds) {
    const gk_key_space *space = gk_schema_key_space_of(graph->schema, vertex);
    gk_truth known =
        space ? label_of_space(graph, label, space)
              : !label->name ||
                    strcmp(label->name, gk_virtual_label(graph->schema, vertex)->name) == 0;
    gk_column_reader *columns;
    *holds = known == GK_TRUE;
    if (known != GK_UNKNOWN) return true;
    if (gk_column_cache_seek(&graph->vertices, vertex, &columns, graph->eval->error)) return false;
    for (size_t i = 0; i < columns->column_count && !*holds; i++) {
        gk_column *column = &columns->columns[i];
        gk_value value;
        if (column->code != GK_LABEL || (label->name && column->name != label->slot)) continue;
        if (gk_columns_value(columns, column, vertex, NULL, &value, graph->eval->error))
            return false;
        *holds = value.type != GK_NULL;
    }
    return true;
}

bool gk_labels_of_vertex(gk_graph *graph, const gk_expr *test, gk_id vertex, bool *holds) {
    if (test->kind == GK_EXPR_LABEL) return label_of_vertex(graph, test, vertex, holds);
    if (!gk_labels_of_vertex(graph, test->arguments[0], vertex, holds)) return false;
    if (test->kind == GK_EXPR_NOT) return *holds = !*holds, true;
    return *holds == (test->kind == GK_EXPR_OR) ||
           gk_labels_of_vertex(graph, test->arguments[1], vertex, holds);
}
