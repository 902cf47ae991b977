#include "mapping/load/members.h"

#include <stdlib.h>

#include "base/text.h"
#include "mapping/load/cast.h"
#include "value/describe.h"

typedef struct {
    const char *property;
    size_t start; /* in the converter's `bytes` */
    size_t size;
} placed_cell;

static bool add_member_text(void *texts, gk_bytes name, gk_bytes text) {
    (void)name;
    gk_buf_add(texts, &text, sizeof text);
    return true;
}

/* Gives the column's object, and in `texts` the JSON of each member if the object came as JSON. */
static bool read_object(gk_converter *converter, uint32_t column, gk_value *object, gk_buf *texts) {
    gk_json_parser *json = &converter->json;
    gk_field field = gk_converter_field(converter, column);
    gk_bytes text = gk_field_json(&field);
    *object = gk_field_value(&field);
    if (object->type == GK_NULL) return false;
    if (object->type == GK_STRING) {
        text = gk_value_text(object);
        if (!gk_text_trim(text).size) return false;
        if (!gk_json_parse(json, text, object)) object->type = GK_NULL;
        gk_converter_check(converter, !object->type && !json->fault);
    }
    if (object->type != GK_MAP) {
        gk_value given = gk_field_value(&field);
        converter->text.size = 0;
        gk_print_clipped(&converter->text, &given);
        gk_convert_fault(converter, GK_PROBLEM_VALUE, column,
                         "%s is not a JSON object, which properties_from needs; correct it",
                         gk_buf_text(&converter->text));
        return false;
    }
    texts->size = 0;
    gk_converter_check(converter,
                       (text.data && !gk_json_visit_members(json, text, add_member_text, texts)) ||
                           texts->failed);
    return !converter->status;
}

static void fault_twice(gk_converter *converter, uint32_t column, const char *property) {
    gk_convert_fault(
        converter, GK_PROBLEM_VALUE, column,
        "the member %s differs from the key or column of that name; give that another name",
        gk_quote_name(property).text);
}

/* A member with the name of a part of the key may only repeat it. */
static void compare_with_key(gk_converter *converter, const gk_element_plan *element,
                             gk_property_plan *part, uint32_t column, const gk_field *field) {
    gk_property_plan member = *part;
    gk_buf *payloads = &converter->text;
    gk_field key = gk_converter_field(converter, part->column);
    gk_value values[2];
    member.column = column;
    member.inferred = true;
    if (!gk_convert_field(converter, &member, field, &values[0])) return;
    bool same = !element->declaration.space.hidden_key && !element->declaration.space.dropped_key &&
                gk_convert_field(converter, part, &key, &values[1]);
    payloads->size = 0;
    if (same && gk_buf_room(payloads, 0)) {
        gk_payload_add(payloads, &values[0]);
        size_t size = payloads->size;
        gk_payload_add(payloads, &values[1]);
        same = gk_bytes_equal((gk_bytes){payloads->data, size},
                              gk_bytes_after(gk_buf_bytes(payloads), size));
    }
    gk_converter_check(converter, payloads->failed);
    if (!same) fault_twice(converter, column, part->property);
}

static void add_member(gk_converter *converter, gk_bound_rule *bound,
                       const gk_element_plan *element, gk_bytes name, const gk_field *field) {
    uint32_t column = bound->members_column;
    const char *fault = gk_name_fault(name);
    gk_property_plan *target = NULL;
    gk_value value;
    bool is_absent = gk_field_is_absent(field);
    if (is_absent && (fault || !gk_converter_clears(converter))) return;
    if (fault) {
        gk_convert_fault(converter, GK_PROBLEM_VALUE, column,
                         "the member %s %s, and so cannot be a property; correct it",
                         gk_quote(name).text, fault);
        return;
    }
    if (!converter->status)
        converter->status =
            gk_binding_member(&converter->binding, bound, element, name, &target, converter->error);
    if (converter->status) return;
    if (is_absent) {
        if (target->column == column)
            gk_cells_add_removal(&converter->removals, target->name, false);
    } else if (target->column != column) {
        compare_with_key(converter, element, target, column, field);
    } else if (gk_convert_field(converter, target, field, &value)) {
        size_t start = converter->bytes.size;
        gk_cell_add_value(&converter->bytes, target->name, &value);
        gk_buf_add(&converter->placed,
                   &(placed_cell){target->property, start, converter->bytes.size - start},
                   sizeof(placed_cell));
    }
}

static void place_cells(gk_converter *converter, gk_property_plan *const *properties,
                        gk_bytes cells) {
    converter->placed.size = converter->bytes.size = 0;
    gk_buf_add_bytes(&converter->bytes, cells);
    for (gk_bytes rest = cells; rest.size;) {
        size_t left = rest.size;
        for (gk_cell cell = gk_cell_next(&rest); (*properties)->name != cell.name;)
            properties++;
        gk_buf_add(&converter->placed,
                   &(placed_cell){(*properties)->property, cells.size - left, left - rest.size},
                   sizeof(placed_cell));
    }
}

static int compare_cells(const void *a, const void *b) {
    return strcmp(((const placed_cell *)a)->property, ((const placed_cell *)b)->property);
}

static gk_bytes sort_cells(gk_converter *converter, uint32_t column) {
    placed_cell *cells = GK_ITEMS(placed_cell, &converter->placed);
    size_t count = GK_LENGTH(placed_cell, &converter->placed);
    uint8_t *sorted = gk_converter_take(converter, converter->bytes.size, 1);
    uint8_t *at = sorted;
    gk_bytes last = {0};
    if (converter->status || count == 0) return last;
    qsort(cells, count, sizeof *cells, compare_cells);
    for (size_t i = 0; i < count; i++) {
        gk_bytes cell = {converter->bytes.data + cells[i].start, cells[i].size};
        if (i == 0 || compare_cells(&cells[i - 1], &cells[i]))
            at = mempcpy(at, cell.data, cell.size); /* Padding could overwrite a fault's reason. */
        else if (!gk_bytes_equal(cell, last))
            fault_twice(converter, column, cells[i].property);
        last = cell;
    }
    return gk_bytes_between(sorted, at);
}

gk_bytes gk_convert_members(gk_converter *converter, gk_bound_rule *bound,
                            const gk_element_plan *element, gk_property_plan *const *properties,
                            gk_bytes cells) {
    const gk_source_options *options = &converter->binding.schema->source->options;
    gk_buf *texts = &converter->member_texts;
    /* The settings for empty text and null markers do not apply to what an expression gives. */
    bool is_derived = bound->members_column >= converter->binding.schema->given;
    gk_value object;
    if (!read_object(converter, bound->members_column, &object, texts)) return cells;
    place_cells(converter, properties, cells);
    for (size_t i = 0; i < object.as.list.count; i++) {
        const gk_value *pair = &object.as.list.items[2 * i];
        bool is_null = gk_converter_is_query_column(converter, bound->members_column) &&
                       gk_source_prints_as_null(options, &pair[1], &converter->text);
        gk_bytes json = texts->size ? GK_ITEMS(gk_bytes, texts)[i] : (gk_bytes){0};
        gk_field field = is_null ? gk_absent_field()
                         : is_derived
                             ? gk_field_of(&converter->arena, &pair[1], json)
                             : gk_source_field_of(options, &converter->arena, pair[1], json);
        add_member(converter, bound, element, gk_value_text(pair), &field);
    }
    gk_converter_check(converter, converter->placed.failed || converter->bytes.failed ||
                                      converter->text.failed || converter->arena.failed);
    return sort_cells(converter, bound->members_column);
}
