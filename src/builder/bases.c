#include "builder/bases.h"

#include "base/text.h"
#include "builder/internal.h"
#include "store/store.h"

static const gk_schema *schema_of(gk_bases bases, size_t number) {
    return &bases.stores[number]->catalog.schema;
}

static bool has_label(const gk_key_space *space, const char *label) {
    for (size_t i = 0; i < space->label_count; i++)
        if (strcmp(space->labels[i], label) == 0) return true;
    return false;
}

static bool all_give(gk_bases bases, const char *name, const char *label) {
    for (size_t i = 0; i < bases.count; i++) {
        const gk_key_space *space = gk_schema_key_space(schema_of(bases, i), name);
        if (space && !has_label(space, label)) return false;
    }
    return true;
}

static gk_new_key_space space_as_declared(const gk_key_space *space) {
    return (gk_new_key_space){.name = space->name,
                              .key = space->key,
                              .key_count = space->key_count,
                              .partial_key = space->partial_key,
                              .labels = space->labels,
                              .label_count = space->label_count,
                              .on_conflict = GK_CONFLICT_LAST,
                              .hidden_key = space->hidden_key};
}

static gk_new_edge_type type_as_declared(const gk_edge_type *type) {
    return (gk_new_edge_type){type->name, type->unique, type->identity, type->identity_count,
                              .on_conflict = GK_CONFLICT_LAST};
}

bool gk_bases_space(gk_bases bases, const char *name, gk_arena *arena, gk_new_key_space *space) {
    const gk_key_space *first = NULL;
    for (size_t i = 0; !first && i < bases.count; i++)
        first = gk_schema_key_space(schema_of(bases, i), name);
    if (!first) return false;
    const char **labels = gk_arena_alloc(arena, first->label_count, sizeof *labels);
    *space = space_as_declared(first);
    space->labels = labels;
    space->label_count = 0;
    for (size_t i = 0; labels && i < first->label_count; i++)
        if (all_give(bases, name, first->labels[i]))
            labels[space->label_count++] = first->labels[i];
    return true;
}

bool gk_bases_edge_type(gk_bases bases, const char *name, gk_new_edge_type *type) {
    const gk_edge_type *first = NULL;
    for (size_t i = 0; !first && i < bases.count; i++)
        first = gk_schema_edge_type(schema_of(bases, i), name);
    if (first) *type = type_as_declared(first);
    return first != NULL;
}

gk_type_code gk_uses_code(const gk_property_use *uses, size_t count, const char *name) {
    gk_type_code found = GK_NULL;
    for (const gk_property_use *use = uses; use < uses + count; use++) {
        gk_type_code code = (gk_type_code)(use->type | use->item_type);
        if (strcmp(use->name, name) != 0) continue;
        if (found && gk_type_code_item(found) != gk_type_code_item(code)) return GK_NULL;
        found = found ? (gk_type_code)gk_type_code_item(code) : code;
    }
    return found;
}

static void describe_key(gk_buf *out, const gk_key_part *key, size_t count, bool partial,
                         bool hidden) {
    gk_buf_add_text(out, count ? "the key " : "no key");
    for (size_t i = 0; i < count; i++)
        gk_buf_format(out, "%s%s (%s)", i ? ", " : "", key[i].name,
                      gk_type_code_name((gk_type_code)key[i].type));
    if (partial) gk_buf_add_text(out, ", with partial_key");
    if (hidden) gk_buf_add_text(out, ", with keep_key: false");
}

/* The names of a hidden key's parts do not count. */
bool gk_space_clashes(const gk_new_key_space *space, const gk_key_space *base, gk_buf *why) {
    bool partial = space->partial_key && space->key_count > 1;
    bool hidden = space->hidden_key && space->key_count;
    bool same = space->key_count == base->key_count && partial == base->partial_key &&
                hidden == base->hidden_key;
    for (size_t i = 0; same && i < space->key_count; i++)
        same = space->key[i].type == base->key[i].type &&
               (hidden || strcmp(space->key[i].name, base->key[i].name) == 0);
    if (!same) {
        gk_buf_format(why, "%s has ", gk_quote_name(base->name).text);
        describe_key(why, space->key, space->key_count, partial, hidden);
        gk_buf_add_text(why, ", but ");
        describe_key(why, base->key, base->key_count, base->partial_key, base->hidden_key);
        return true;
    }
    for (size_t i = 0; i < (space->labels ? space->label_count : 1); i++) {
        const char *label = space->labels ? space->labels[i] : base->name;
        if (has_label(base, label)) continue;
        gk_buf_format(why, "every vertex of %s has the label %s, but not",
                      gk_quote_name(base->name).text, gk_quote_name(label).text);
        return true;
    }
    return false;
}

static void describe_uniqueness(gk_buf *out, bool unique, const char *const *identity,
                                size_t count) {
    gk_buf_add_text(out, unique ? "unique" : "not unique");
    for (size_t i = 0; unique && i < count; i++)
        gk_buf_format(out, "%s%s", i ? ", " : " by ", identity[i]);
}

static bool describe_types(gk_buf *why, const gk_new_edge_type *type, bool unique,
                           const gk_edge_type *base) {
    gk_buf_format(why, "the edge type %s is ", gk_quote_name(base->name).text);
    describe_uniqueness(why, unique, type->identity, type->identity_count);
    gk_buf_add_text(why, ", but ");
    describe_uniqueness(why, base->unique, base->identity, base->identity_count);
    return true;
}

/* An identity that is not stored leaves the type as one that is not unique. A type may become
 * unique, but not the reverse. */
bool gk_edge_type_clashes(const gk_new_edge_type *type, const gk_edge_type *base, gk_buf *why) {
    bool unique = type->unique && !(type->hidden_identity && type->identity_count);
    bool same = unique && type->identity_count == base->identity_count;
    if (!base->unique) return false;
    for (size_t i = 0; same && i < type->identity_count; i++) {
        same = false;
        for (size_t j = 0; j < base->identity_count; j++)
            same |= strcmp(type->identity[i], base->identity[j]) == 0;
    }
    return !same && describe_types(why, type, unique, base);
}

static bool uses_clash(const char *owner, const gk_property_use *uses, size_t count,
                       const gk_property_use *others, size_t other_count, gk_buf *why) {
    for (size_t i = 0; i < count; i++) {
        gk_type_code own = gk_uses_code(uses, count, uses[i].name);
        gk_type_code other = gk_uses_code(others, other_count, uses[i].name);
        if (!own || !other || gk_type_code_item(own) == gk_type_code_item(other)) continue;
        gk_buf_format(why, "%s of %s has the type %s, but %s", gk_quote_name(uses[i].name).text,
                      gk_quote_name(owner).text, gk_type_code_name(own), gk_type_code_name(other));
        return true;
    }
    return false;
}

static bool stores_clash(gk_store *store, const gk_schema *other, gk_buf *why) {
    const gk_schema *schema = &store->catalog.schema;
    for (const gk_key_space *own = schema->key_spaces;
         own < schema->key_spaces + schema->key_space_count; own++) {
        const gk_key_space *same = gk_schema_key_space(other, own->name);
        gk_new_key_space space = space_as_declared(own);
        space.label_count = 0; /* bases may differ in their labels */
        if (same && (gk_space_clashes(&space, same, why) ||
                     uses_clash(own->name, own->properties, own->property_count, same->properties,
                                same->property_count, why)))
            return true;
    }
    for (const gk_edge_type *own = schema->edge_types;
         own < schema->edge_types + schema->edge_type_count; own++) {
        const gk_edge_type *same = gk_schema_edge_type(other, own->name);
        gk_new_edge_type type = type_as_declared(own);
        if (same && own->unique && !same->unique) return describe_types(why, &type, true, same);
        if (same && (gk_edge_type_clashes(&type, same, why) ||
                     uses_clash(own->name, own->properties, own->property_count, same->properties,
                                same->property_count, why)))
            return true;
    }
    return false;
}

static gk_status compare_bases(gk_store *store, gk_store *other, gk_error *error) {
    gk_buf why = {0};
    gk_status status = GK_OK;
    if (gk_same_file(&store->file, &other->file))
        status =
            gk_fail(error, GK_INVALID,
                    "%s is a base twice, which would double its edges; give it once", store->path);
    else if (stores_clash(store, &other->catalog.schema, &why))
        status = gk_fail(error, GK_INVALID,
                         "the bases do not fit: in %s %s in %s; build one again to match the other",
                         store->path, gk_buf_text(&why), other->path);
    gk_buf_release(&why);
    return status;
}

static gk_status register_names(gk_builder *builder, const gk_store *store, gk_dictionary_id id,
                                gk_error *error) {
    const gk_dictionary *names = &store->catalog.dictionaries[id];
    gk_status status = GK_OK;
    uint16_t number;
    for (size_t i = 0; !status && i < names->count; i++)
        status =
            gk_registry_name(&builder->registry, id, gk_bytes_of(names->names[i]), &number, error);
    return status;
}

gk_status gk_bases_open(gk_builder *builder, gk_error *error) {
    gk_bases bases = builder->options.bases;
    struct stat rejects;
    bool has_rejects = builder->options.rejects && stat(builder->options.rejects, &rejects) == 0;
    gk_status status = bases.count > GK_MAX_BASES
                           ? gk_fail(error, GK_INVALID, "a build may have at most 1,000 bases")
                           : GK_OK;
    for (size_t i = 0; !status && i < bases.count; i++) {
        gk_store *store = bases.stores[i];
        if (has_rejects && gk_same_file(&rejects, &store->file))
            return gk_fail(error, GK_EXISTS,
                           "%s is a base of this build, and never takes the rejects; write them to "
                           "another file",
                           store->path);
        for (size_t j = 0; !status && j < i; j++)
            status = compare_bases(store, bases.stores[j], error);
        if (!status) status = register_names(builder, store, GK_VERTEX_PROPERTIES, error);
        if (!status) status = register_names(builder, store, GK_EDGE_PROPERTIES, error);
    }
    return status;
}

static gk_status fail_clash(const gk_store *store, gk_buf *why, gk_error *error) {
    gk_error_set(error, GK_INVALID, "%s in the base %s; declare it as the base has it",
                 gk_buf_text(why), store->path);
    gk_buf_release(why);
    return GK_INVALID;
}

gk_status gk_bases_check_space(gk_bases bases, const gk_new_key_space *space, gk_error *error) {
    gk_buf why = {0};
    for (size_t i = 0; i < bases.count; i++) {
        const gk_key_space *own = gk_schema_key_space(schema_of(bases, i), space->name);
        if (own && gk_space_clashes(space, own, &why))
            return fail_clash(bases.stores[i], &why, error);
    }
    return GK_OK;
}

gk_status gk_bases_check_edge_type(gk_bases bases, const gk_new_edge_type *type, gk_error *error) {
    gk_buf why = {0};
    for (size_t i = 0; i < bases.count; i++) {
        const gk_edge_type *own = gk_schema_edge_type(schema_of(bases, i), type->name);
        if (own && gk_edge_type_clashes(type, own, &why))
            return fail_clash(bases.stores[i], &why, error);
    }
    return GK_OK;
}

static gk_status declare_space(gk_builder *builder, const char *name, gk_error *error) {
    gk_new_key_space space = {0};
    const gk_space_entry *entry;
    gk_bases_space(builder->options.bases, name, &builder->workspace.arena, &space);
    if (builder->workspace.arena.failed) return gk_fail_memory(error, &builder->workspace.budget);
    gk_status status = gk_registry_space(&builder->registry, &space, &entry, error);
    if (status) return status;
    space = space_as_declared(&entry->space);
    return gk_bases_check_space(builder->options.bases, &space, error);
}

static gk_status declare_edge_type(gk_builder *builder, const char *name, gk_error *error) {
    gk_new_edge_type type = {0};
    const gk_type_entry *entry;
    gk_bases_edge_type(builder->options.bases, name, &type);
    gk_status status = gk_registry_type(&builder->registry, &type, &entry, error);
    if (status) return status;
    type = type_as_declared(&entry->type);
    type.hidden_identity = entry->hidden_identity;
    return gk_bases_check_edge_type(builder->options.bases, &type, error);
}

gk_status gk_bases_declare(gk_builder *builder, gk_error *error) {
    gk_registry *registry = &builder->registry;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < builder->options.bases.count; i++) {
        const gk_schema *schema = schema_of(builder->options.bases, i);
        for (size_t j = 0; !status && j < schema->key_space_count; j++)
            status = declare_space(builder, schema->key_spaces[j].name, error);
        for (size_t j = 0; !status && j < schema->edge_type_count; j++)
            status = declare_edge_type(builder, schema->edge_types[j].name, error);
        for (const gk_index *index = schema->indexes;
             !status && index < schema->indexes + schema->index_count; index++)
            status = gk_registry_index(
                registry, gk_registry_find_space(registry, gk_bytes_of(index->key_space)),
                index->properties, index->property_count, NULL, error);
        for (size_t j = 0; !status && j < schema->constraint_count; j++)
            status = gk_registry_constraint(registry, &schema->constraints[j], error);
        if (!status)
            status = gk_kept_types_add_base(&registry->kept_types,
                                            &builder->options.bases.stores[i]->catalog, error);
    }
    return status;
}
