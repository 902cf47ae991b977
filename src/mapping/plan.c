#include "mapping/plan.h"

#include "base/text.h"

bool gk_texts_have_alike(gk_texts texts, const char *name) {
    for (size_t i = 0; i < texts.count; i++)
        if (gk_names_alike(gk_bytes_of(texts.items[i]), gk_bytes_of(name))) return true;
    return false;
}

const gk_declaration *gk_declared(const gk_declarations *all, const char *name) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, name) == 0) return &all->items[i];
    return NULL;
}

bool gk_declaration_for(const gk_declarations *all, const char *name, gk_declaration *found) {
    const gk_declaration *entry = gk_declared(all, name);
    if (!entry) entry = gk_declared(all, GK_ANY_NAME);
    *found = entry ? *entry : (gk_declaration){0};
    found->name = found->space.name = found->type.name = name;
    found->common_types = all->common_types;
    return entry != NULL;
}

const gk_typed *gk_types_find(gk_types types, const char *property) {
    for (size_t i = 0; i < types.count; i++)
        if (strcmp(types.items[i].property, property) == 0) return &types.items[i];
    return NULL;
}

const gk_typed *gk_declared_typed(const gk_declaration *entry, const char *property) {
    const gk_typed *own = gk_types_find(entry->types, property);
    return own ? own : gk_types_find(entry->common_types, property);
}

gk_code gk_declared_type(const gk_declaration *entry, const char *property) {
    const gk_typed *typed = gk_declared_typed(entry, property);
    return typed ? typed->code : GK_NULL;
}

const gk_declarations *gk_rule_declarations(const gk_mapping *mapping, const gk_rule *rule) {
    return rule->kind == GK_RULE_EDGE ? &mapping->edge_types : &mapping->labels;
}

const char *gk_rule_key_column(const gk_rule *rule, const gk_new_key_space *space, size_t part) {
    if (part < rule->key.count) return rule->key.items[part];
    if (rule->by.count) return rule->by.items[part];
    for (size_t i = 0; i < rule->take_count; i++)
        if (strcmp(rule->takes[i].property, space->key[part].name) == 0)
            return rule->takes[i].column;
    return space->key[part].name;
}

void gk_source_follow_name(gk_source *source, const char *path) {
    static const struct {
        const char *extension;
        gk_format format;
    } known[] = {{"csv", GK_FORMAT_CSV},
                 {"tsv", GK_FORMAT_CSV},
                 {"json", GK_FORMAT_JSON},
                 {"jsonl", GK_FORMAT_JSONL},
                 {"ndjson", GK_FORMAT_JSONL}};
    for (const char *dot = basename(path); !source->format_stated && (dot = strchr(dot, '.'));) {
        gk_bytes extension = {(const uint8_t *)++dot, 0};
        extension.size = strcspn(dot, ".");
        for (size_t i = 0; i < GK_COUNT(known); i++)
            if (gk_text_is_word(extension, known[i].extension)) source->format = known[i].format;
    }
}

bool gk_source_reads(const gk_source *source, const char *column) {
    for (size_t i = 0; i < source->input_count; i++)
        if (strcmp(source->inputs[i].column, column) == 0) return true;
    return false;
}

bool gk_source_derives(const gk_source *source, const char *column) {
    for (size_t i = 0; i < source->step_count; i++)
        if (source->steps[i].name && strcmp(source->steps[i].name, column) == 0) return true;
    return false;
}

/* A label from a column may be a new key space, even in a reference. */
bool gk_source_makes_vertices(const gk_source *source) {
    for (size_t i = 0; i < source->rule_count; i++) {
        const gk_rule *rule = &source->rules[i];
        if (rule->kind == GK_RULE_VERTEX || rule->missing == GK_MISSING_CREATE ||
            (rule->kind == GK_RULE_REFERENCE && rule->name.column))
            return true;
    }
    return false;
}

static bool same_texts(gk_texts a, gk_texts b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0) return false;
    return a.count == b.count;
}

static bool by_misfits(const gk_rule *rule, const gk_declaration *entry, gk_buf *out) {
    gk_texts by = rule->by;
    for (size_t i = 0; i < by.count; i++) {
        if (!(gk_declared_type(entry, by.items[i]) & GK_LIST)) continue;
        gk_buf_format(out, "%s is a list, and by matches single values; give each its own vertex",
                      gk_quote_name(by.items[i]).text);
        return true;
    }
    for (size_t i = 0; i < entry->index_count; i++)
        if (same_texts(entry->indexes[i], by)) return false;
    gk_buf_format(out, "%s has no index on %s %s, which by needs; add index: [%s",
                  gk_quote_name(entry->name).text, gk_quote_name(by.items[0]).text,
                  by.count == 1 ? "alone" : "and the rest", by.count == 1 ? "" : "[");
    for (size_t i = 0; i < by.count; i++)
        gk_buf_format(out, "%s%s", i ? ", " : "", by.items[i]);
    gk_buf_format(out, "%s] to it under labels", by.count == 1 ? "" : "]");
    return true;
}

bool gk_rule_misfit(const gk_rule *rule, const gk_declaration *entry, gk_buf *out) {
    const gk_new_key_space *space = &entry->space;
    if (rule->by.count) return by_misfits(rule, entry, out);
    if (space->key_count == 0 && (rule->kind == GK_RULE_REFERENCE || rule->key.count)) {
        gk_buf_format(
            out,
            "%s has no key; give it one under labels, or name a vertex of the same row by its role",
            gk_quote_name(space->name).text);
        return true;
    }
    if (rule->key.count == 0 || rule->key.count == space->key_count) return false;
    gk_buf_format(out, "the key of %s has %zu part%s, but this key has %zu; list a column for each",
                  gk_quote_name(space->name).text, space->key_count,
                  space->key_count == 1 ? "" : "s", rule->key.count);
    return true;
}

static bool is_named(const gk_mapping *mapping, const gk_declarations *all, const char *name) {
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
            if (gk_rule_declarations(mapping, rule) == all && rule->name.fixed &&
                strcmp(rule->name.fixed, name) == 0)
                return true;
    return false;
}

/* An undeclared name is allowed, but not one that is nearly that of an entry it must have meant. */
static const char *meant_name(const gk_mapping *mapping, const gk_declarations *all,
                              const char *name) {
    gk_nearest nearest = {.wanted = name};
    if (gk_declared(all, name)) return NULL;
    for (size_t i = 0; i < all->count; i++)
        gk_nearest_offer(&nearest, all->items[i].name);
    if (!gk_nearest_is_slip(&nearest)) return NULL;
    return nearest.distance == 0 || !is_named(mapping, all, nearest.best) ? nearest.best : NULL;
}

static gk_status check_rule(const gk_mapping *mapping, const gk_rule *rule, gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(mapping, rule);
    const char *meant = meant_name(mapping, all, rule->name.fixed);
    if (meant)
        return gk_fail(
            error, GK_INVALID, "%s: %s is not under %s, but %s is; use that name, or declare both",
            rule->where, gk_quote_name(rule->name.fixed).text,
            rule->kind == GK_RULE_EDGE ? "edge_types" : "labels", gk_quote_name(meant).text);
    gk_declaration declaration;
    gk_declaration_for(all, rule->name.fixed, &declaration);
    gk_buf why = {0};
    bool misfit = rule->kind != GK_RULE_EDGE && gk_rule_misfit(rule, &declaration, &why);
    if (misfit) gk_error_set(error, GK_INVALID, "%s: %s", rule->where, gk_buf_text(&why));
    gk_buf_release(&why);
    return misfit ? GK_INVALID : GK_OK;
}

gk_status gk_plan_check(const gk_mapping *mapping, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; i < mapping->source_count; i++) {
        const gk_source *source = &mapping->sources[i];
        for (size_t j = 0; !status && j < source->rule_count; j++)
            if (source->rules[j].name.fixed) status = check_rule(mapping, &source->rules[j], error);
    }
    return status;
}
