/* The names in a store, as lists. */
#include "base/string_set.h"
#include "base/text.h"
#include "query/functions.h"
#include "query/query.h"
#include "value/copy.h"

static void add_name(gk_buf *names, const char *name, uint64_t count) {
    if (count) gk_buf_add(names, &name, sizeof name);
}

static void add_properties(gk_buf *names, const gk_property_use *uses, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_name(names, uses[i].name, uses[i].count);
}

static void gather(const gk_schema *schema, gk_dictionary_id what, gk_buf *names) {
    for (size_t i = 0; what == GK_LABELS && i < schema->label_count; i++)
        add_name(names, schema->labels[i].name, schema->labels[i].count);
    for (size_t i = 0; what != GK_LABELS && i < schema->edge_type_count; i++) {
        const gk_edge_type *type = &schema->edge_types[i];
        if (what == GK_EDGE_TYPES)
            add_name(names, type->name, type->count);
        else
            add_properties(names, type->properties, type->property_count);
    }
    for (size_t i = 0; what == GK_VERTEX_PROPERTIES && i < schema->key_space_count; i++) {
        const gk_key_space *space = &schema->key_spaces[i];
        add_properties(names, space->properties, space->property_count);
        for (size_t part = 0; !space->hidden_key && part < space->key_count; part++)
            add_name(names, space->key[part].name, space->count);
    }
}

static bool list_names(const gk_call *call) {
    gk_eval *eval = call->eval;
    gk_buf found = {.budget = eval->arena.budget};
    gather(gk_query_of(eval)->graph.schema, (gk_dictionary_id)gk_call_variant(call), &found);
    const char **names = GK_ITEMS(const char *, &found);
    size_t count = GK_LENGTH(const char *, &found);
    gk_sort_texts(names, count);
    gk_value *items = found.failed ? NULL : gk_eval_list(eval, count, call->result);
    call->result->as.list.count = 0;
    for (size_t i = 0; items && i < count; i++)
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0)
            items[call->result->as.list.count++] = gk_string(names[i]);
    gk_buf_release(&found);
    return (items && gk_value_deep_copy(&eval->arena, call->result)) ||
           (!eval->error->status && gk_eval_fail_memory(eval));
}

const gk_procedure *gk_procedure_find(gk_bytes name) {
    static const gk_procedure all[] = {
        {{"db.labels", list_names, 0, 0, "", 0, {GK_LABELS}}, "label"},
        {{"db.relationshiptypes", list_names, 0, 0, "", 0, {GK_EDGE_TYPES}}, "relationshipType"},
        {{"db.propertykeys", list_names, 0, 0, "", 0, {GK_VERTEX_PROPERTIES}}, "propertyKey"}};
    for (size_t i = 0; i < GK_COUNT(all); i++)
        if (gk_text_is_word(name, all[i].function.name)) return &all[i];
    return NULL;
}
