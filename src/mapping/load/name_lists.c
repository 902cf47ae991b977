#include "mapping/load/name_lists.h"

#include "base/text.h"
#include "builder/vertices/feed.h"
#include "mapping/load/cast.h"

/* Returns the names in a column of the current row, as a list that lasts until the converter's
 * next one. */
static gk_value names_in(gk_converter *converter, uint32_t column, const char *what) {
    gk_value list = {.type = GK_LIST};
    gk_field field =
        column == GK_NO_COLUMN ? gk_absent_field() : gk_converter_field(converter, column);
    if (gk_field_is_absent(&field)) return list;
    gk_value given = gk_field_value(&field);
    gk_buf *items = &converter->list.items;
    if (given.type == GK_LIST) return given;
    if (given.type != GK_STRING) {
        items->size = 0;
        gk_buf_add(items, &given, sizeof given);
    } else if (!gk_split_list(GK_STRING, gk_value_text(&given), &converter->source->numbers,
                              &converter->list)) {
        gk_convert_fault(converter, GK_PROBLEM_NAME, column,
                         "%s is in brackets, but is no sound list of %s; correct it, or set "
                         "list_delimiter to \";\" if the brackets are text",
                         gk_quote(gk_value_text(&given)).text, what);
    }
    gk_converter_check(converter, items->failed || converter->list.text.failed);
    gk_value_set_items(&list, GK_LIST, GK_ITEMS(gk_value, items), GK_LENGTH(gk_value, items));
    return list;
}

/* A typed list of strings has no separators that blanks could have come with, so they are kept. */
static gk_bytes name_at(gk_converter *converter, uint32_t column, const gk_value *list,
                        size_t item) {
    const gk_value *given = &list->as.list.items[item];
    bool is_exact = list->as.list.item_type == GK_STRING &&
                    converter->source->format == GK_FORMAT_ARROW &&
                    !gk_name_fault(gk_value_text(given));
    return is_exact ? gk_value_text(given) : gk_convert_name(converter, column, given);
}

/* One name of a row. Its column is GK_NO_COLUMN if the mapping gives it. */
typedef struct {
    gk_name_list list;
    uint32_t column;
    gk_bytes name;
} listed_name;

typedef void (*name_visitor)(gk_converter *converter, const gk_element_plan *element,
                             listed_name listed);

/* Goes through one list, and returns whether a column gave any name. The fixed name stands in for a
 * column without any. */
static bool visit_names(gk_converter *converter, const gk_element_plan *element, gk_name_list list,
                        name_visitor visit) {
    const gk_bound_rule *bound = &converter->binding.rules[converter->rule];
    bool any = false;
    for (size_t i = 0; i < bound->rule->lists[list].count; i++) {
        const char *fixed = bound->rule->lists[list].items[i].fixed;
        uint32_t column = bound->list_columns[list][i];
        gk_value names =
            names_in(converter, column, list == GK_REMOVED_PROPERTIES ? "properties" : "labels");
        for (size_t j = 0; !converter->status && j < names.as.list.count; j++) {
            gk_bytes name = name_at(converter, column, &names, j);
            if (name.size == 0) continue;
            visit(converter, element, (listed_name){list, column, name});
            fixed = NULL;
            any = true;
        }
        if (fixed && !converter->status)
            visit(converter, element, (listed_name){list, GK_NO_COLUMN, gk_bytes_of(fixed)});
    }
    return any;
}

static bool is_shared_label(const gk_new_key_space *space, gk_bytes name) {
    for (size_t i = 0; i < (space->labels ? space->label_count : 1); i++)
        if (gk_bytes_equal(gk_bytes_of(space->labels ? space->labels[i] : space->name), name))
            return true;
    return false;
}

/* Returns whether a property is part of a vertex's key, or of an edge's identity. */
static bool is_identifying(const gk_declaration *entry, gk_bytes name) {
    for (size_t i = 0; i < entry->space.key_count; i++)
        if (gk_bytes_equal(gk_bytes_of(entry->space.key[i].name), name)) return true;
    for (size_t i = 0; i < entry->type.identity_count; i++)
        if (gk_bytes_equal(gk_bytes_of(entry->type.identity[i]), name)) return true;
    return false;
}

static void check_name(gk_converter *converter, const gk_element_plan *element,
                       listed_name listed) {
    const gk_declaration *entry = &element->declaration;
    if (listed.list == GK_REMOVED_LABELS && is_shared_label(&entry->space, listed.name))
        gk_convert_fault(converter, GK_PROBLEM_NAME, listed.column,
                         "every vertex of %s has the label %s; to remove it from some, give %s a "
                         "list without it as its label, such as label: []",
                         entry->name, gk_quote(listed.name).text, entry->name);
    if (listed.list == GK_REMOVED_PROPERTIES && is_identifying(entry, listed.name))
        gk_convert_fault(converter, GK_PROBLEM_NAME, listed.column,
                         "%s identifies the %s, and so cannot be removed; delete that instead",
                         gk_quote(listed.name).text, entry->name);
}

bool gk_check_name_lists(gk_converter *converter, const gk_element_plan *element) {
    bool any = false;
    for (gk_name_list list = 0; list < GK_NAME_LISTS; list++)
        any |= visit_names(converter, element, list, check_name);
    return any;
}

static uint16_t number_name(gk_converter *converter, const gk_element_plan *element,
                            listed_name listed) {
    gk_dictionary_id names = listed.list != GK_REMOVED_PROPERTIES ? GK_LABELS
                             : element->type_entry                ? GK_EDGE_PROPERTIES
                                                                  : GK_VERTEX_PROPERTIES;
    gk_name_cache *caches =
        listed.list == GK_EXTRA_LABELS ? converter->names : converter->removed_names;
    uint16_t number = 0;
    converter->status =
        gk_registry_cached_name(gk_builder_registry(converter->binding.load->builder), names,
                                &caches[names], listed.name, &number, converter->error);
    return number;
}

static void add_removal(gk_converter *converter, const gk_element_plan *element,
                        listed_name listed) {
    gk_cells_add_removal(&converter->bytes, number_name(converter, element, listed),
                         listed.list == GK_REMOVED_LABELS);
}

static void add_label(gk_converter *converter, const gk_element_plan *element, listed_name listed) {
    gk_feed_label(&converter->placed, 0, element->space_entry,
                  number_name(converter, element, listed));
}

gk_bytes gk_add_name_lists(gk_converter *converter, const gk_element_plan *element,
                           gk_bytes cells) {
    gk_buf *all = &converter->bytes;
    gk_buf *labels = &converter->placed;
    all->size = labels->size = 0;
    visit_names(converter, element, GK_REMOVED_LABELS, add_removal);
    visit_names(converter, element, GK_REMOVED_PROPERTIES, add_removal);
    visit_names(converter, element, GK_EXTRA_LABELS, add_label);
    gk_buf_add_bytes(all, cells);
    gk_buf_add_bytes(all, gk_buf_bytes(labels));
    gk_converter_check(converter, labels->failed);
    return gk_converter_keep(converter, all);
}
