/* A reference by a property is read as that property's declared type, or as a string. If vertices
 * came to hold it in another type it could never find them, so that fails the build. */
#include <jansson.h>

#include "base/text.h"
#include "mapping/run.h"

static gk_status check_space(const gk_rule *rule, const char *name, const gk_declaration *entry,
                             const char *by, json_t *space, gk_error *error) {
    gk_code declared = gk_declared_type(entry, by);
    const char *wanted = gk_code_name(declared ? declared : GK_STRING);
    const char *type;
    json_t *count;
    json_object_foreach(json_object_get(json_object_get(space, "properties"), by), type, count) {
        if (strcmp(type, wanted) == 0) continue;
        return gk_fail(error, GK_INVALID,
                       "%s: by looks for %s as type %s, but some %s have it as %s; %s", rule->where,
                       gk_quote_name(by).text, wanted, gk_quote_name(name).text, type,
                       strchr(type, '[') ? "it matches single values, so give each its own vertex"
                                         : "declare its type under labels");
    }
    return GK_OK;
}

static gk_status check_rule(const gk_run *run, const gk_rule *rule, json_t *spaces,
                            gk_error *error) {
    const char *name;
    json_t *space;
    json_object_foreach(spaces, name, space) {
        if (!rule->name.column && strcmp(name, rule->name.fixed) != 0) continue;
        gk_declaration entry;
        if (!gk_declaration_for(&run->mapping->labels, name, &entry)) continue;
        for (size_t i = 0; i < rule->by.count; i++) {
            gk_status status = check_space(rule, name, &entry, rule->by.items[i], space, error);
            if (status) return status;
        }
    }
    return GK_OK;
}

gk_status gk_run_check_by(const gk_run *run, gk_error *error) {
    json_t *schema = NULL;
    gk_status status = GK_OK;
    for (size_t i = 0; i < run->mapping->source_count; i++) {
        const gk_source *source = &run->mapping->sources[i];
        for (size_t j = 0; !status && j < source->rule_count; j++) {
            if (!source->rules[j].by.count) continue;
            if (!schema) schema = json_loads(run->builder->report->catalog.schema.json, 0, NULL);
            status = schema ? check_rule(run, &source->rules[j],
                                         json_object_get(schema, "key_spaces"), error)
                            : gk_fail_memory(error, NULL);
        }
    }
    json_decref(schema);
    return status;
}
