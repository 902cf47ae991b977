#include "mapping/spec/validate.h"

#include "base/text.h"
#include "mapping/spec/yaml_decoder.h"

static bool same_texts(gk_texts a, gk_texts b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0) return false;
    return a.count == b.count;
}

/* Checks a reference with `by`, which needs an index on just those properties, none of them a
 * list. */
static gk_status check_by(const gk_rule *rule, const gk_declaration *entry, gk_error *error) {
    gk_texts by = rule->by;
    for (size_t i = 0; i < by.count; i++)
        if (gk_declaration_type_code(entry, by.items[i]) & GK_LIST)
            return gk_fail(error, GK_INVALID,
                           "%s is a list, and by matches single values; give each its own vertex",
                           gk_quote_name(by.items[i]).text);
    for (size_t i = 0; i < entry->index_count; i++)
        if (same_texts(entry->indexes[i], by)) return GK_OK;
    gk_buf names = {0};
    for (size_t i = 0; i < by.count; i++)
        gk_buf_format(&names, "%s%s", i ? ", " : "", by.items[i]);
    gk_error_set(error, GK_INVALID,
                 "%s has no index on %s %s, which by needs; add index: [%s%s%s] to it under labels",
                 gk_quote_name(entry->name).text, gk_quote_name(by.items[0]).text,
                 by.count == 1 ? "alone" : "and the rest", by.count == 1 ? "" : "[",
                 gk_buf_text(&names), by.count == 1 ? "" : "]");
    gk_buf_release(&names);
    return GK_INVALID;
}

gk_status gk_rule_check(const gk_rule *rule, const gk_declaration *entry, gk_error *error) {
    size_t parts = entry->space.key_count;
    bool changes_one = rule->updates || rule->lists[GK_REMOVED_PROPERTIES].count;
    const char *fault = NULL;
    if (rule->kind == GK_RULE_EDGE) {
        if (changes_one && !entry->type.unique && !entry->type.match)
            fault = "may have parallel edges, so it is open which one to change; give it unique "
                    "or match under edge_types";
    } else if (!parts && (rule->deletes || rule->updates)) {
        return gk_fail(error, GK_INVALID,
                       "%s has no key by which to find a vertex to %s; give it one under labels",
                       gk_quote_name(entry->name).text, rule->deletes ? "delete" : "update");
    } else if (rule->by.count) {
        return check_by(rule, entry, error);
    } else if (!parts && (rule->kind == GK_RULE_REFERENCE || rule->key.count)) {
        fault =
            "has no key; give it one under labels, or name a vertex of the same row by its role";
    } else if (rule->key.count && rule->key.count != parts) {
        return gk_fail(error, GK_INVALID,
                       "the key of %s has %zu part%s, but this key has %zu; list a column for each",
                       gk_quote_name(entry->name).text, parts, parts == 1 ? "" : "s",
                       rule->key.count);
    }
    return fault ? gk_fail(error, GK_INVALID, "%s %s", gk_quote_name(entry->name).text, fault)
                 : GK_OK;
}

static bool is_used_by_a_rule(const gk_mapping *mapping, const gk_declarations *all,
                              const char *name) {
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
            if (gk_rule_declarations(mapping, rule) == all && rule->name.fixed &&
                strcmp(rule->name.fixed, name) == 0)
                return true;
    return false;
}

/* Returns the declared name of which `name` is probably a misspelling, or NULL. A rule may use an
 * undeclared name. It counts as a misspelling if it differs from a declared one only in letter
 * case, or is close to one that no rule uses. */
static const char *intended_name(const gk_mapping *mapping, const gk_declarations *all,
                                 const char *name) {
    gk_nearest nearest = {.wanted = name};
    if (gk_declarations_find(all, name)) return NULL;
    for (size_t i = 0; i < all->count; i++)
        gk_nearest_offer(&nearest, all->items[i].name);
    if (!gk_nearest_is_slip(&nearest)) return NULL;
    return nearest.distance == 0 || !is_used_by_a_rule(mapping, all, nearest.best) ? nearest.best
                                                                                   : NULL;
}

static gk_status check_rule(const gk_mapping *mapping, const gk_rule *rule, gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(mapping, rule);
    const char *intended = intended_name(mapping, all, rule->name.fixed);
    if (intended)
        return gk_fail(
            error, GK_INVALID, "%s is not under %s, but %s is; use that name, or declare both",
            gk_quote_name(rule->name.fixed).text,
            rule->kind == GK_RULE_EDGE ? "edge_types" : "labels", gk_quote_name(intended).text);
    gk_declaration declaration;
    gk_declarations_resolve(all, rule->name.fixed, &declaration);
    return gk_rule_check(rule, &declaration, error);
}

/* A bit for each format of a source, and one for a source that is a query. */
enum {
    CSV = 1 << GK_FORMAT_CSV,
    JSONL = 1 << GK_FORMAT_JSONL,
    JSON = 1 << GK_FORMAT_JSON,
    TEXT = 1 << GK_FORMAT_LINES,
    ARROW = 1 << GK_FORMAT_ARROW,
    QUERY = ARROW << 1
};

/* The settings of a source that only some formats take. */
static const struct {
    const char *key;
    unsigned formats;
} settings[] = {{"delimiter", CSV},
                {"quote", CSV},
                {"escape", CSV},
                {"escape_in_quotes", CSV},
                {"header", CSV},
                {"multiline", CSV},
                {"keep_quoted_blanks", CSV},
                {"keep_repeated_headers", CSV},
                {"missing_fields", CSV},
                {"extra_fields", CSV},
                {"skip", CSV | JSONL | TEXT},
                {"comment", CSV | JSONL | TEXT},
                {"items", JSON},
                {"missing_columns", ~(unsigned)TEXT},
                {"empty_lists", ~(unsigned)TEXT},
                {"file", ~(unsigned)QUERY},
                {"format", ~(unsigned)QUERY},
                {"pattern", ~(unsigned)(QUERY | ARROW)},
                {"encoding", ~(unsigned)(QUERY | ARROW)},
                {"binary", ~(unsigned)QUERY}};

gk_status gk_source_check_settings(const gk_mapping *mapping, const gk_source *source,
                                   gk_error *error) {
    static const char *const names[] = {"CSV",       "format: jsonl",    "format: json",
                                        "a pattern", "Parquet or Arrow", "a query"};
    unsigned format = source->query ? GK_FORMAT_ARROW + 1 : source->format;
    /* A mapping for text files also serves when the caller binds Arrow data in their place. */
    if (format == GK_FORMAT_ARROW && source->bound) return GK_OK;
    gk_decoder dec = {mapping->path, NULL, GK_OK, error};
    for (size_t i = 0; i < GK_COUNT(settings); i++) {
        const gk_yaml *node = gk_yaml_get(source->node, settings[i].key);
        unsigned formats = settings[i].formats;
        if (!node || formats >> format & 1) continue;
        gk_decoder_fail(&dec, node, "%s %s%s; leave it out%s", settings[i].key,
                        formats == CSV  ? "is only for CSV, and not for "
                        : source->query ? "is for files, and not for "
                                        : "does not go with ",
                        names[format],
                        source->query ? ", and name the store with store: PATH"
                        : format == GK_FORMAT_JSON && formats & JSONL
                            ? ", or for one object a line set format: jsonl"
                            : "");
    }
    return dec.status;
}

gk_status gk_plan_validate(const gk_mapping *mapping, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; i < mapping->source_count; i++) {
        const gk_source *source = &mapping->sources[i];
        if (!status && source->format_stated)
            status = gk_source_check_settings(mapping, source, error);
        for (size_t j = 0; !status && j < source->rule_count; j++) {
            if (source->rules[j].name.fixed) status = check_rule(mapping, &source->rules[j], error);
            if (status) gk_rule_locate_error(mapping, &source->rules[j], error);
        }
    }
    return status;
}
