#include <stdlib.h>

#include "mapping/load/members.h"

#include "base/text.h"
#include "mapping/load/cast.h"
#include "value/describe.h"

typedef struct {
    const char *property;
    size_t start; /* in the converter's row */
    size_t size;
} placed_cell;

static bool add_member_text(void *texts, gk_bytes name, gk_bytes text) {
    (void)name;
    gk_buf_add(texts, &text, sizeof text);
    return true;
}

/* Gives the column's object, and in `texts` the JSON of each member if the object came as JSON. */
static bool read_object(gk_converter *converter, uint32_t column, gk_value *object, gk_buf *texts) {
    gk_json_parser *json = &converter->deriver.eval.json;
    gk_bytes text = converter->deriver.json[column];
    *object = gk_convert_given(converter, column);
    if (object->type == GK_STRING) {
        text = gk_value_text(object);
        if (!gk_text_trim(text).size) return false;
        if (!gk_json_parse(json, text, object)) object->type = GK_NULL;
        converter->row.failed |= !object->type && !json->fault;
    }
    if (object->type != GK_MAP) {
        gk_value given = gk_convert_given(converter, column);
        converter->text.size = 0;
        gk_print_clipped(&converter->text, &given);
        gk_convert_fault(converter, GK_PROBLEM_VALUE, column,
                         "%s is not a JSON object, which properties_from needs; correct it",
                         gk_buf_text(&converter->text));
        return false;
    }
    texts->size = 0;
    converter->row.failed |=
        (text.data && !gk_json_visit_members(json, text, add_member_text, texts)) || texts->failed;
    return !converter->row.failed;
}

static void fault_twice(gk_converter *converter, uint32_t column, const char *property) {
    gk_convert_fault(
        converter, GK_PROBLEM_VALUE, column,
        "the member %s differs from the key or column of that name; give that another name",
        gk_quote_name(property).text);
}

/* A member with the name of a part of the key may only repeat it. */
static void compare_with_key(gk_converter *converter, const gk_element_plan *element,
                             gk_property_plan *part, uint32_t column) {
    gk_property_plan member = *part;
    gk_buf *payloads = &converter->text;
    gk_value values[2];
    member.column = column;
    member.inferred = true;
    if (!gk_convert_field(converter, &member, &values[0])) return;
    bool same =
        !element->declaration.space.hidden_key && gk_convert_field(converter, part, &values[1]);
    payloads->size = 0;
    if (same && gk_buf_room(payloads, 0)) {
        gk_payload_add(payloads, &values[0]);
        size_t size = payloads->size;
        gk_payload_add(payloads, &values[1]);
        same = gk_bytes_equal((gk_bytes){payloads->data, size},
                              gk_bytes_after(gk_buf_bytes(payloads), size));
    }
    converter->row.failed |= payloads->failed;
    if (!same) fault_twice(converter, column, part->property);
}

static void add_member(gk_converter *converter, gk_bound_rule *bound, gk_element_plan *element,
                       gk_bytes name) {
    uint32_t column = bound->members_column;
    const char *fault = gk_name_fault(name);
    gk_property_plan *target = NULL;
    gk_value value;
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
    if (target->column != column) {
        compare_with_key(converter, element, target, column);
    } else if (gk_convert_field(converter, target, &value)) {
        size_t start = converter->row.size;
        gk_cell_add_value(&converter->row, target->name, &value);
        gk_buf_add(&converter->placed,
                   &(placed_cell){target->property, start, converter->row.size - start},
                   sizeof(placed_cell));
    }
}

/* The cells so far are in the order of the plan's properties. */
static void place_cells(gk_converter *converter, const gk_element_plan *element, size_t start) {
    const gk_property_plan *target = element->properties;
    converter->placed.size = 0;
    for (gk_bytes cells = gk_bytes_after(gk_buf_bytes(&converter->row), start); cells.size;) {
        size_t left = cells.size;
        for (gk_cell cell = gk_cell_next(&cells); target->name != cell.name;)
            target++;
        gk_buf_add(&converter->placed,
                   &(placed_cell){target->property, converter->row.size - left, left - cells.size},
                   sizeof(placed_cell));
    }
}

static int compare_cells(const void *a, const void *b) {
    return strcmp(((const placed_cell *)a)->property, ((const placed_cell *)b)->property);
}

static void sort_cells(gk_converter *converter, uint32_t column, size_t start) {
    placed_cell *cells = GK_ITEMS(placed_cell, &converter->placed);
    size_t count = GK_LENGTH(placed_cell, &converter->placed);
    gk_buf *sorted = &converter->text;
    gk_bytes last = {0};
    if (count == 0) return;
    qsort(cells, count, sizeof *cells, compare_cells);
    sorted->size = 0;
    for (size_t i = 0; i < count; i++) {
        gk_bytes cell = {converter->row.data + cells[i].start, cells[i].size};
        if (i == 0 || compare_cells(&cells[i - 1], &cells[i]))
            gk_buf_add_bytes(sorted, cell);
        else if (!gk_bytes_equal(cell, last))
            fault_twice(converter, column, cells[i].property);
        last = cell;
    }
    converter->row.size = start;
    gk_buf_add_bytes(&converter->row, gk_buf_bytes(sorted));
    converter->row.failed |= sorted->failed;
}

void gk_convert_members(gk_converter *converter, gk_bound_rule *bound, gk_element_plan *element) {
    gk_deriver *deriver = &converter->deriver;
    uint32_t column = bound->members_column;
    gk_buf *texts = &converter->member_texts;
    gk_value object;
    if (converter->row.failed || gk_field_is_null(converter->source, &converter->fields[column]) ||
        !read_object(converter, column, &object, texts))
        return;
    gk_field field = deriver->fields[column];
    gk_value value = deriver->values[column];
    gk_bytes json = deriver->json[column];
    place_cells(converter, element, bound->made.cells);
    for (size_t i = 0; i < object.as.list.count; i++) {
        const gk_value *pair = &object.as.list.items[2 * i];
        deriver->json[column] = texts->size ? GK_ITEMS(gk_bytes, texts)[i] : (gk_bytes){0};
        gk_deriver_set_member(deriver, column, pair[1]);
        if (!gk_field_is_null(converter->source, &deriver->fields[column]))
            add_member(converter, bound, element, gk_value_text(pair));
    }
    deriver->fields[column] = field;
    deriver->values[column] = value;
    deriver->json[column] = json;
    converter->row.failed |= converter->placed.failed;
    if (!converter->row.failed) sort_cells(converter, column, bound->made.cells);
}
