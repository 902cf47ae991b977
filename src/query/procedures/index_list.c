#include "query/procedures/index_list.h"

typedef struct {
    const gk_label *label;
    gk_buf *list;
    size_t first; /* the first of the label's entries in the list */
} listing;

static bool has_properties(const gk_label_index *entry, const char *const *names, size_t count) {
    bool same = entry->property_count == count;
    for (size_t i = 0; same && i < count; i++)
        same = strcmp(entry->properties[i], names[i]) == 0;
    return same;
}

/* Adds an entry, or merges it with one that has the same properties. */
static void add(const listing *own, const char *const *names, size_t count, gk_label_index entry) {
    count = gk_min(count, GK_MAX_KEY_PARTS);
    for (size_t i = own->first; i < GK_LENGTH(gk_label_index, own->list); i++) {
        gk_label_index *known = &GK_ITEMS(gk_label_index, own->list)[i];
        if (!has_properties(known, names, count)) continue;
        known->is_indexed |= entry.is_indexed;
        known->is_unique |= entry.is_unique;
        known->size =
            own->label->use_count > 1 ? known->size + entry.size : gk_max(known->size, entry.size);
        if (!known->index) known->index = entry.index;
        return;
    }
    entry.label = own->label->name;
    entry.property_count = count;
    memcpy(entry.properties, names, count * sizeof *names);
    gk_buf_add(own->list, &entry, sizeof entry);
}

static bool stands_for(const gk_schema *schema, const gk_label *label, const gk_key_space *space) {
    const gk_label *namesake = gk_schema_label(schema, space->name);
    for (size_t i = 0; namesake && i < namesake->use_count; i++)
        if (namesake->uses[i].key_space == space) return namesake == label;
    return true;
}

static void add_of_space(const listing *own, const gk_schema *schema, const gk_key_space *space) {
    const char *key[GK_MAX_KEY_PARTS];
    for (size_t i = 0; i < space->key_count; i++)
        key[i] = space->key[i].name;
    if (space->key_count && !space->hidden_key)
        add(own, key, space->key_count,
            (gk_label_index){
                .is_indexed = true, .is_unique = own->label->use_count == 1, .size = space->count});
    for (size_t i = 0; i < schema->index_count; i++) {
        const gk_index *index = &schema->indexes[i];
        if (strcmp(index->key_space, space->name) == 0)
            add(own, index->properties, index->property_count,
                (gk_label_index){.is_indexed = true, .index = index, .size = index->count});
    }
}

static bool is_constrained_by(const gk_schema *schema, const gk_label *label,
                              const gk_constraint *constraint) {
    const gk_key_space *only = label->use_count == 1 ? label->uses->key_space : NULL;
    return strcmp(constraint->label, label->name) == 0 ||
           (constraint->covers_key_space && only && strcmp(constraint->label, only->name) == 0 &&
            stands_for(schema, label, only));
}

void gk_list_indexes(const gk_schema *schema, const gk_label *label, gk_buf *list) {
    listing own = {label, list, GK_LENGTH(gk_label_index, list)};
    for (size_t i = 0; i < label->use_count; i++)
        if (stands_for(schema, label, label->uses[i].key_space))
            add_of_space(&own, schema, label->uses[i].key_space);
    for (size_t i = 0; i < schema->constraint_count; i++) {
        const gk_constraint *constraint = &schema->constraints[i];
        if (is_constrained_by(schema, label, constraint))
            add(&own, constraint->properties, constraint->property_count,
                (gk_label_index){.is_unique = true});
    }
}

void gk_add_index_properties(gk_buf *out, const gk_label_index *index) {
    for (size_t i = 0; i < index->property_count; i++)
        gk_buf_format(out, "%s%s", i ? "," : "", index->properties[i]);
}

void gk_add_index_name(gk_buf *out, const gk_label_index *index) {
    gk_buf_format(out, "%s(", index->label);
    gk_add_index_properties(out, index);
    gk_buf_add_byte(out, ')');
}
