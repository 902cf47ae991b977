/* Implements the calls of graphkiln/builder.h that add one vertex or one edge.
 *
 * A program gives the same few sets of names over and over. So a row's names are joined into a
 * signature, under which their shape is remembered, and only its values are checked anew. */
#include "base/text.h"
#include "builder/insert/inserter.h"
#include "builder/insert/shape.h"
#include "builder/internal.h"
#include "builder/vertices/feed.h"

enum { MOST_SHAPE_BYTES = 256 * 1024 };

/* A vertex has one end, which is itself. */
typedef struct {
    const char *type;
    gk_reference ends[2];
    size_t end_count;
    const char *const *labels;
    size_t label_count;
    const gk_property *properties;
    size_t property_count;
    unsigned change;
    const char *const *removed_labels;
    size_t removed_label_count;
    bool is_only_replacement; /* It has its start for both ends, and adds no edge. */
} given_row;

static void add_name(gk_buf *signature, const char *name) {
    gk_bytes text = gk_given_name(name);
    gk_buf_add(signature, text.data, text.size + 1);
}

static void sign(gk_buf *signature, const given_row *row) {
    gk_buf_add(signature,
               (unsigned[]){(unsigned)row->end_count, row->ends[0].missing, row->ends[1].missing,
                            row->change},
               4 * sizeof(unsigned));
    if (row->end_count == 2) add_name(signature, row->type);
    for (size_t i = 0; i < row->end_count; i++)
        add_name(signature, row->ends[i].key_space);
    for (size_t i = 0; i < row->property_count; i++)
        add_name(signature, row->properties[i].name);
}

static gk_status make_shape(gk_inserter *inserter, const given_row *row, gk_shape *shape,
                            gk_error *error) {
    gk_status status = gk_shape_start(shape, inserter->builder, row->type, row->ends,
                                      row->end_count, row->change, error);
    if (status) return status;
    shape->property_count = row->property_count;
    shape->properties =
        gk_arena_take(&inserter->shape_arena, row->property_count, sizeof *shape->properties);
    if (!shape->properties) return gk_fail_memory(error, inserter->shape_arena.budget);
    for (size_t i = 0; i < row->property_count; i++)
        shape->properties[i] = (gk_shape_property){row->properties[i].name, .position = i};
    return gk_shape_sort_properties(shape, error);
}

static void forget_shapes_if_many(gk_inserter *inserter) {
    size_t size = gk_arena_size(&inserter->shape_arena) + inserter->shapes.size +
                  gk_arena_size(&inserter->signatures.text);
    if (size <= MOST_SHAPE_BYTES) return;
    gk_string_set_release(&inserter->signatures);
    gk_arena_release(&inserter->shape_arena);
    inserter->shapes.size = 0;
}

static gk_status find_shape(gk_inserter *inserter, const given_row *row, gk_shape **shape,
                            gk_error *error) {
    gk_buf *signature = &inserter->row;
    gk_buf_reset(signature, GK_MIB);
    sign(signature, row);
    if (signature->failed) return gk_fail_memory(error, signature->budget);
    uint32_t number = gk_string_set_find(&inserter->signatures, gk_buf_bytes(signature));
    if (number == GK_NO_NAME) {
        gk_shape made;
        forget_shapes_if_many(inserter);
        gk_status status = make_shape(inserter, row, &made, error);
        if (status) return status;
        gk_buf_add(&inserter->shapes, &made, sizeof made);
        if (!inserter->shapes.failed)
            number = gk_string_set_add(&inserter->signatures, gk_buf_bytes(signature));
        if (number == GK_NO_NAME) return gk_fail_memory(error, signature->budget);
    }
    *shape = &GK_ITEMS(gk_shape, &inserter->shapes)[number];
    return GK_OK;
}

static gk_status check_removed_label(const gk_builder *builder, const gk_key_space *space,
                                     const char *label, gk_error *error) {
    gk_status status = gk_name_check(gk_given_name(label), error);
    for (size_t i = 0; !status && i < space->label_count; i++)
        if (strcmp(space->labels[i], label) == 0)
            status = gk_fail(error, GK_INVALID,
                             "every vertex of %s has the label %s; to remove it from some, declare "
                             "the key space without it",
                             gk_quote_name(space->name).text, gk_quote_name(label).text);
    return status ? status : gk_shape_check_base(builder, error);
}

static gk_status check_row(const gk_builder *builder, gk_shape *shape, const given_row *row,
                           gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < row->removed_label_count; i++)
        status = check_removed_label(builder, &shape->kind.ends->space->space,
                                     row->removed_labels[i], error);
    for (size_t i = 0; !status && i < row->end_count; i++) {
        const gk_key_space *space = &shape->kind.ends[i].space->space;
        if (row->end_count == 2 || space->key_count || row->ends[i].key_count)
            status = gk_key_check(space, row->ends[i].key, row->ends[i].key_count, error);
    }
    for (size_t i = 0; !status && i < row->label_count; i++)
        status = gk_name_check(gk_given_name(row->labels[i]), error);
    for (size_t i = 0; !status && i < shape->property_count; i++) {
        const gk_property *given = &row->properties[shape->properties[i].position];
        shape->properties[i].name = given->name;
        if (given->value.type != GK_NULL)
            status = gk_shape_check_value(&shape->properties[i], &given->value, error);
    }
    return status;
}

static gk_status add_removals(gk_inserter *inserter, const gk_shape *shape, const given_row *row,
                              gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && row->change & GK_CHANGE_CLEAR && i < shape->property_count; i++) {
        gk_shape_property *property = &shape->properties[i];
        if (property->is_in_key || row->properties[property->position].value.type != GK_NULL)
            continue;
        status = gk_shape_register_property(shape, inserter->builder, property, error);
        gk_cells_add_removal(&inserter->row, property->number, false);
    }
    for (size_t i = 0; !status && i < row->removed_label_count; i++) {
        uint16_t label = 0;
        status = gk_registry_removed_name(&inserter->builder->registry, GK_LABELS,
                                          gk_bytes_of(row->removed_labels[i]), &label, error);
        gk_cells_add_removal(&inserter->row, label, true);
    }
    return status;
}

static gk_status add_cells(gk_inserter *inserter, const gk_shape *shape, const given_row *row,
                           gk_error *error) {
    gk_buf *out = &inserter->row;
    size_t start = out->size;
    for (size_t i = 0; i < shape->property_count; i++) {
        gk_shape_property *property = &shape->properties[i];
        const gk_value *value = &row->properties[property->position].value;
        if (value->type == GK_NULL) continue;
        gk_status status = gk_shape_register_property(shape, inserter->builder, property, error);
        if (status) return status;
        gk_cell_add_value(out, property->number, value);
    }
    for (size_t i = 0; i < row->label_count; i++) {
        uint16_t label;
        gk_status status = gk_registry_name(&inserter->builder->registry, GK_LABELS,
                                            gk_bytes_of(row->labels[i]), &label, error);
        if (status) return status;
        gk_feed_label(out, start, shape->kind.ends->space, label);
    }
    return gk_buf_check(out, error);
}

static gk_status append(gk_inserter *inserter, const gk_row_kind *kind, gk_origin origin,
                        const gk_bytes keys[static 2], gk_bytes cells, gk_error *error) {
    gk_status status = gk_row_buffer_append(&inserter->buffer, kind, origin, keys, cells, error);
    return !status && gk_row_buffer_is_full(&inserter->buffer) ? gk_inserter_flush(inserter, error)
                                                               : status;
}

static gk_status add_row(gk_inserter *inserter, const given_row *row, gk_error *error) {
    gk_shape *shape;
    gk_origin origin = {0};
    gk_status status = find_shape(inserter, row, &shape, error);
    if (!status) status = check_row(inserter->builder, shape, row, error);
    if (!status) status = gk_shape_register_type(shape, inserter->builder, row->type, error);
    if (!status) status = gk_inserter_number_rows(inserter, 0, 1, &origin.row_id, error);
    if (status) return status;
    gk_buf *out = &inserter->row;
    out->size = 0;
    gk_feed_key(out, &shape->kind.ends[0].space->space, row->ends[0].key, origin);
    size_t middle = out->size;
    if (row->end_count == 2) gk_key_add(out, &shape->kind.ends[1].space->space, row->ends[1].key);
    size_t end = out->size;
    status = add_removals(inserter, shape, row, error);
    if (!status) status = add_cells(inserter, shape, row, error);
    if (status) return status;
    gk_bytes keys[2] = {{out->data, middle}, {out->data + middle, end - middle}};
    if (row->change & GK_CHANGE_REPLACE) {
        gk_row_kind kind =
            gk_replacement_kind(shape->kind.type, shape->kind.ends[0], GK_ACTION_REPLACE);
        status =
            append(inserter, &kind, origin, (gk_bytes[]){keys[0], keys[0]}, (gk_bytes){0}, error);
    }
    if (status || row->is_only_replacement) return status;
    return append(inserter, &shape->kind, origin, keys, gk_bytes_after(gk_buf_bytes(out), end),
                  error);
}

static gk_status add_locked(gk_inserter *inserter, const given_row *row, gk_error *error) {
    gk_status status = gk_inserter_enter(inserter, error);
    return gk_inserter_leave(inserter, status ? status : add_row(inserter, row, error));
}

gk_status gk_builder_add_vertex(gk_builder *builder, const gk_new_vertex *vertex, gk_error *error) {
    given_row row = {NULL,
                     {{vertex->key_space, vertex->key, vertex->key_count, GK_MISSING_ERROR}},
                     1,
                     vertex->labels,
                     vertex->label_count,
                     vertex->properties,
                     vertex->property_count,
                     vertex->change,
                     vertex->removed_labels,
                     vertex->removed_label_count,
                     false};
    return add_locked(builder->inserter, &row, error);
}

gk_status gk_builder_add_edge(gk_builder *builder, const gk_new_edge *edge, gk_error *error) {
    bool has_no_end = edge->change & GK_CHANGE_REPLACE && !edge->to.key_space && !edge->to.key;
    given_row row = {edge->type,
                     {edge->from, has_no_end ? edge->from : edge->to},
                     2,
                     .properties = edge->properties,
                     .property_count = edge->property_count,
                     .change = edge->change,
                     .is_only_replacement = has_no_end};
    return add_locked(builder->inserter, &row, error);
}
