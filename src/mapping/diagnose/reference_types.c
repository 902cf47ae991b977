#include "mapping/diagnose/reference_types.h"

#include "base/text.h"

static gk_status check_space(const gk_key_space *space, const gk_declaration *entry, const char *by,
                             gk_error *error) {
    gk_type_code declared = gk_declaration_type_code(entry, by);
    gk_type_code wanted = declared ? declared : GK_STRING;
    for (const gk_property_use *use = space->properties;
         use < space->properties + space->property_count; use++) {
        gk_type_code code = (gk_type_code)(use->type | use->item_type);
        if (code == wanted || strcmp(use->name, by) != 0) continue;
        return gk_fail(error, GK_INVALID,
                       "by looks for %s as type %s, but some %s have it as %s; %s",
                       gk_quote_name(by).text, gk_type_code_name(wanted),
                       gk_quote_name(space->name).text, gk_type_code_name(code),
                       code & GK_LIST ? "it matches single values, so give each its own vertex"
                                      : "declare its type under labels");
    }
    return GK_OK;
}

static gk_status check_rule(const gk_load *load, const gk_rule *rule, gk_error *error) {
    const gk_schema *stored = &load->report->catalog.schema;
    gk_status status = GK_OK;
    for (const gk_key_space *space = stored->key_spaces;
         space < stored->key_spaces + stored->key_space_count; space++) {
        gk_declaration entry;
        if (!rule->name.column && strcmp(space->name, rule->name.fixed) != 0) continue;
        if (!gk_declarations_resolve(&load->mapping->labels, space->name, &entry)) continue;
        for (size_t i = 0; !status && i < rule->by.count; i++)
            status = check_space(space, &entry, rule->by.items[i], error);
    }
    if (status) gk_rule_locate_error(load->mapping, rule, error);
    return status;
}

gk_status gk_check_reference_types(const gk_load *load, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; i < load->mapping->source_count; i++) {
        const gk_source *source = &load->mapping->sources[i];
        for (size_t j = 0; !status && j < source->rule_count; j++)
            if (source->rules[j].by.count) status = check_rule(load, &source->rules[j], error);
    }
    return status;
}
