/* The batch inserter of graphkiln/builder.h: a front end that checks a program's vertices and edges
 * and feeds them. A call is checked whole before any of its names is registered. */
#include <stdlib.h>

#include "base/text.h"
#include "builder/bases.h"
#include "builder/builder.h"
#include "builder/internal.h"
#include "builder/row_buffer.h"
#include "value/validate.h"

typedef struct {
    gk_buf properties;
    gk_buf row;
    gk_row_buffer inserted;
    bool closed;
} inserter;

static inserter *own(const gk_builder *builder) {
    return builder->inserter;
}

static void release_inserter(void *context) {
    inserter *state = context;
    gk_buf_release(&state->properties);
    gk_buf_release(&state->row);
    gk_row_buffer_release(&state->inserted);
    gk_free(state);
}

static gk_status usable(gk_builder *builder, gk_error *error) {
    gk_budget *budget = &builder->workspace.budget;
    if (!builder->inserter) {
        builder->inserter = gk_alloc(budget, 1, sizeof(inserter));
        if (!builder->inserter) return gk_fail_memory(error, budget);
        builder->release_inserter = release_inserter;
        own(builder)->properties.budget = own(builder)->row.budget = budget;
        gk_row_buffer_init(&own(builder)->inserted, builder->workers);
    }
    return own(builder)->closed
               ? gk_fail(error, GK_INVALID, "the builder has finished or failed; free it")
               : GK_OK;
}

static gk_status outcome(gk_builder *builder, gk_status status) {
    if (own(builder) && status && status != GK_INVALID) own(builder)->closed = true;
    return status;
}

static gk_bytes name_of(const char *name) {
    return gk_bytes_of(name ? name : "");
}

static gk_status fail_declared(const char *name, gk_error *error) {
    return gk_fail(error, GK_INVALID, "%s is declared or in use already", gk_quote_name(name).text);
}

static gk_status find_space(gk_builder *builder, const char *name, const gk_space_entry **space,
                            gk_error *error) {
    *space = gk_registry_find_space(&builder->registry, name_of(name));
    gk_new_key_space inherited;
    if (*space) return GK_OK;
    if (name && gk_bases_space(builder->options.bases, name, &builder->workspace.arena, &inherited))
        return builder->workspace.arena.failed
                   ? gk_fail_memory(error, &builder->workspace.budget)
                   : gk_registry_space(&builder->registry, &inherited, space, error);
    return gk_fail(error, GK_INVALID, "there is no key space %s; declare it first",
                   gk_quote(name_of(name)).text);
}

gk_status gk_builder_declare_key_space(gk_builder *builder, const gk_new_key_space *space,
                                       gk_error *error) {
    const gk_space_entry *entry = gk_registry_find_space(&builder->registry, name_of(space->name));
    gk_status status = entry ? fail_declared(space->name, error) : usable(builder, error);
    if (!status) status = gk_new_key_space_check(space, error);
    if (!status) status = gk_bases_check_space(builder->options.bases, space, error);
    if (!status) status = gk_registry_space(&builder->registry, space, &entry, error);
    return outcome(builder, status);
}

gk_status gk_builder_declare_edge_type(gk_builder *builder, const gk_new_edge_type *type,
                                       gk_error *error) {
    const gk_type_entry *entry = gk_registry_find_type(&builder->registry, name_of(type->name));
    gk_status status = entry ? fail_declared(type->name, error) : usable(builder, error);
    if (!status) status = gk_new_edge_type_check(type, error);
    if (!status) status = gk_bases_check_edge_type(builder->options.bases, type, error);
    if (!status) status = gk_registry_type(&builder->registry, type, &entry, error);
    return outcome(builder, status);
}

gk_status gk_builder_declare_index(gk_builder *builder, const char *key_space,
                                   const char *const *properties, size_t count, gk_error *error) {
    const gk_space_entry *space;
    gk_status status = usable(builder, error);
    if (!status) status = find_space(builder, key_space, &space, error);
    if (!status)
        status = gk_registry_index(&builder->registry, space, properties, count, NULL, error);
    return outcome(builder, status);
}

static gk_status check_property(const gk_property *property, const gk_key_space *space,
                                gk_error *error) {
    gk_status status = gk_name_check(name_of(property->name), error);
    if (status || property->value.type == GK_NULL) return status;
    const char *fault = gk_value_validate(&property->value);
    for (size_t i = 0; space && i < space->key_count; i++)
        if (strcmp(space->key[i].name, property->name) == 0) fault = "it is part of the key";
    if (!fault) return GK_OK;
    return gk_fail(error, GK_INVALID, "cannot store the property %s: %s",
                   gk_quote_name(property->name).text, fault);
}

static int compare_properties(const void *a, const void *b) {
    return strcmp(((const gk_property *)a)->name, ((const gk_property *)b)->name);
}

/* Leaves a sorted copy in the builder. */
static gk_status sort_properties(gk_builder *builder, const gk_property *properties, size_t count,
                                 const gk_key_space *space, gk_error *error) {
    gk_property *sorted = gk_buf_array(&own(builder)->properties, count, sizeof *sorted);
    gk_status status = sorted ? GK_OK : gk_fail_memory(error, &builder->workspace.budget);
    for (size_t i = 0; !status && i < count; i++) {
        sorted[i] = properties[i];
        status = check_property(&sorted[i], space, error);
    }
    if (status) return status;
    qsort(sorted, count, sizeof *sorted, compare_properties);
    for (size_t i = 1; i < count; i++)
        if (compare_properties(&sorted[i - 1], &sorted[i]) == 0)
            return gk_fail(error, GK_INVALID, "the property %s is given twice",
                           gk_quote_name(sorted[i].name).text);
    return GK_OK;
}

static gk_status add_cells(gk_builder *builder, gk_dictionary_id names, gk_error *error) {
    const gk_property *sorted = GK_ITEMS(gk_property, &own(builder)->properties);
    for (size_t i = 0; i < GK_LENGTH(gk_property, &own(builder)->properties); i++) {
        uint16_t name;
        if (sorted[i].value.type == GK_NULL) continue;
        gk_status status =
            gk_registry_name(&builder->registry, names, gk_bytes_of(sorted[i].name), &name, error);
        if (status) return status;
        gk_cell_add_value(&own(builder)->row, name, &sorted[i].value);
    }
    return GK_OK;
}

static gk_status add_labels(gk_builder *builder, const gk_new_vertex *vertex,
                            const gk_space_entry *space, size_t start, gk_error *error) {
    for (size_t i = 0; i < vertex->label_count; i++) {
        uint16_t label;
        gk_status status = gk_registry_name(&builder->registry, GK_LABELS,
                                            gk_bytes_of(vertex->labels[i]), &label, error);
        if (status) return status;
        gk_feed_label(&own(builder)->row, start, space, label);
    }
    return gk_buf_check(&own(builder)->row, error);
}

static gk_status check_vertex(gk_builder *builder, const gk_new_vertex *vertex,
                              const gk_space_entry **space, gk_error *error) {
    gk_status status = find_space(builder, vertex->key_space, space, error);
    if (!status && ((*space)->space.key_count || vertex->key_count))
        status = gk_key_check(&(*space)->space, vertex->key, vertex->key_count, error);
    for (size_t i = 0; !status && i < vertex->label_count; i++)
        status = gk_name_check(name_of(vertex->labels[i]), error);
    if (status) return status;
    return sort_properties(builder, vertex->properties, vertex->property_count, &(*space)->space,
                           error);
}

static gk_origin start_row(gk_builder *builder) {
    gk_buf_reset(&own(builder)->row, GK_MIB);
    gk_buf_room(&own(builder)->row, GK_ORIGIN_SIZE);
    return (gk_origin){++builder->report->report.rows, 0};
}

static gk_status add_vertex(gk_builder *builder, const gk_new_vertex *vertex, gk_error *error) {
    const gk_space_entry *space;
    gk_status status = check_vertex(builder, vertex, &space, error);
    if (status) return status;
    gk_buf *row = &own(builder)->row;
    gk_origin origin = start_row(builder);
    gk_feed_key(row, &space->space, vertex->key, origin);
    size_t key_size = row->size;
    status = add_cells(builder, GK_VERTEX_PROPERTIES, error);
    if (!status) status = add_labels(builder, vertex, space, key_size, error);
    if (status) return status;
    return gk_row_buffer_add(&own(builder)->inserted, &(gk_row_kind){.ends[0].space = space},
                             origin, (gk_bytes[2]){{row->data, key_size}},
                             gk_bytes_after(gk_buf_bytes(row), key_size), error);
}

gk_status gk_builder_add_vertex(gk_builder *builder, const gk_new_vertex *vertex, gk_error *error) {
    gk_status status = usable(builder, error);
    return outcome(builder, status ? status : add_vertex(builder, vertex, error));
}

static gk_status check_end(gk_builder *builder, const gk_reference *reference, gk_end *end,
                           gk_error *error) {
    *end = (gk_end){.missing = reference->missing};
    if ((unsigned)end->missing > GK_MISSING_CREATE)
        return gk_fail(error, GK_INVALID, "missing is %d; give a gk_missing", (int)end->missing);
    gk_status status = find_space(builder, reference->key_space, &end->space, error);
    return status ? status
                  : gk_key_check(&end->space->space, reference->key, reference->key_count, error);
}

static gk_status add_edge(gk_builder *builder, const gk_new_edge *edge, gk_error *error) {
    gk_end ends[2];
    const gk_type_entry *type;
    gk_status status = check_end(builder, &edge->from, &ends[0], error);
    if (!status) status = check_end(builder, &edge->to, &ends[1], error);
    if (!status)
        status = sort_properties(builder, edge->properties, edge->property_count, NULL, error);
    gk_new_edge_type usual = {.name = edge->type};
    if (edge->type) gk_bases_edge_type(builder->options.bases, edge->type, &usual);
    if (!status) status = gk_registry_type(&builder->registry, &usual, &type, error);
    if (status) return status;
    gk_buf *row = &own(builder)->row;
    gk_origin origin = start_row(builder);
    gk_key_add(row, &ends[0].space->space, edge->from.key);
    size_t middle = row->size;
    gk_key_add(row, &ends[1].space->space, edge->to.key);
    size_t keys = row->size;
    status = add_cells(builder, GK_EDGE_PROPERTIES, error);
    if (!status) status = gk_buf_check(row, error);
    if (status) return status;
    gk_bytes both[2] = {{row->data, middle}, {row->data + middle, keys - middle}};
    return gk_row_buffer_add(&own(builder)->inserted, &(gk_row_kind){type, {ends[0], ends[1]}},
                             origin, both, gk_bytes_after(gk_buf_bytes(row), keys), error);
}

gk_status gk_builder_add_edge(gk_builder *builder, const gk_new_edge *edge, gk_error *error) {
    gk_status status = usable(builder, error);
    return outcome(builder, status ? status : add_edge(builder, edge, error));
}

gk_status gk_builder_finish(gk_builder *builder, gk_report **report, gk_error *error) {
    if (report) *report = NULL;
    gk_status status = usable(builder, error);
    if (own(builder)) own(builder)->closed = true;
    if (!status) status = gk_row_buffer_flush(&own(builder)->inserted, error);
    if (!status) status = gk_build_vertices(builder, error);
    if (!status) status = gk_build_edges(builder, error);
    return status ? status : gk_build_publish(builder, report, error);
}
