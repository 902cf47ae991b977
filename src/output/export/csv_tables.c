#include "output/export/csv_tables.h"

#include "base/text.h"
#include "store/store.h"
#include "value/scan.h"

/* A table takes in elements with new properties only up to MAX_COLUMNS. */
enum { MAX_COLUMNS = 1000, MAX_STEM_SIZE = 60 };

static gk_type_code code_for(gk_csv_tables *tables, const gk_value *value, bool of_edge) {
    return tables->format->unsupported(tables, value, of_edge) ? GK_STRING : gk_type_code_of(value);
}

static bool fits(gk_csv_tables *tables, const gk_csv_table *table, const gk_element *element,
                 bool may_grow) {
    size_t added = 0;
    for (const gk_property *property = element->properties;
         property < element->properties + element->property_count; property++) {
        uint32_t column = gk_string_set_find(&table->properties, gk_bytes_of(property->name));
        if (column == GK_NO_NAME)
            added++;
        else if (GK_ITEMS(gk_csv_column, &table->columns)[column].code !=
                 code_for(tables, &property->value, element->is_edge))
            return false;
    }
    return added == 0 ||
           (may_grow && gk_string_set_count(&table->properties) + added <= MAX_COLUMNS);
}

/* Returns `wanted`, with a number behind it if the name is taken, and adds the result to
 * `taken`. */
static const char *unique_name(gk_csv_tables *tables, gk_string_set *taken, const char *wanted,
                               char separator, bool ignore_case) {
    gk_arena *arena = &tables->exporter->arena;
    const char *name = wanted;
    for (size_t count = gk_string_set_count(taken), number = gk_max(count / 64 * 64, 2); name;
         number++) {
        char *key = gk_arena_text(arena, gk_bytes_of(name));
        for (char *at = key; ignore_case && at && *at; at++)
            *at = (char)(gk_is_letter(*at) ? *at | 0x20 : *at);
        if (!key || gk_string_set_add(taken, gk_bytes_of(key)) == GK_NO_NAME) break;
        if (gk_string_set_count(taken) > count) return name;
        name = gk_arena_format(arena, "%s%c%zu", wanted, separator, number);
    }
    arena->failed = true;
    return "";
}

static const char *name_file(gk_csv_tables *tables, const gk_element *element) {
    gk_arena *arena = &tables->exporter->arena;
    char *stem = gk_arena_format(arena, "%s-%.*s", tables->format->file_prefixes[element->is_edge],
                                 MAX_STEM_SIZE, element->owner);
    for (char *at = stem; at && *at; at++)
        if (!gk_is_letter(*at) && !gk_is_digit(*at) && *at != '-') *at = '_';
    return gk_arena_format(arena, "%s.csv", unique_name(tables, &tables->files, stem, '-', true));
}

static gk_csv_table *add_table(gk_csv_tables *tables, const gk_element *element,
                               const gk_key_space *const spaces[2]) {
    gk_csv_table *table = gk_buf_extend(&tables->all, sizeof *table);
    if (!table) return NULL;
    *table = (gk_csv_table){
        element->is_edge, {spaces[0], spaces[1]}, .file = name_file(tables, element)};
    gk_string_set_init(&table->properties, NULL);
    gk_string_set_init(&table->header_names, NULL);
    return table;
}

gk_csv_table *gk_csv_tables_find(gk_csv_tables *tables, const gk_element *element, bool may_grow) {
    const gk_schema *schema = tables->exporter->schema;
    const gk_key_space *spaces[2] = {element->vertex.key_space, NULL};
    if (element->is_edge) {
        spaces[0] = gk_schema_key_space_of(schema, element->edge.from);
        spaces[1] = gk_schema_key_space_of(schema, element->edge.to);
    }
    const void *group[] = {element->is_edge ? element->edge.type : NULL, spaces[0], spaces[1]};
    size_t size =
        element->is_edge && !tables->format->splits_by_ends ? sizeof *group : sizeof group;
    uint32_t number = gk_string_set_add(&tables->groups, (gk_bytes){(const uint8_t *)group, size});
    size_t count = gk_csv_tables_count(tables);
    if (number == GK_LENGTH(size_t, &tables->first_tables))
        gk_buf_add(&tables->first_tables, &count, sizeof count);
    if (number >= GK_LENGTH(size_t, &tables->first_tables)) return NULL;
    for (size_t at = GK_ITEMS(size_t, &tables->first_tables)[number]; at < count;
         at = gk_csv_tables_at(tables, at)->next) {
        gk_csv_table *table = gk_csv_tables_at(tables, at);
        if (fits(tables, table, element, may_grow)) return table;
        if (!table->next) table->next = count;
    }
    return may_grow ? add_table(tables, element, spaces) : NULL;
}

static bool is_forbidden(const gk_csv_format *format, char byte) {
    return (uint8_t)byte < ' ' || strchr(format->forbidden, byte);
}

bool gk_csv_format_allows_name(const gk_csv_format *format, const char *name) {
    for (const char *at = name; *at; at++)
        if (is_forbidden(format, *at)) return false;
    return gk_text_trim(gk_bytes_of(name)).size == strlen(name);
}

static const char *header_name_for(gk_csv_tables *tables, gk_csv_table *table, const char *name) {
    if (gk_csv_format_allows_name(tables->format, name))
        return unique_name(tables, &table->header_names, name, '_', false);
    gk_bytes trimmed = gk_text_trim(gk_bytes_of(name));
    char *header_name =
        gk_arena_text(&tables->exporter->arena, trimmed.size ? trimmed : gk_bytes_of("_"));
    for (char *at = header_name; at && *at; at++)
        if (is_forbidden(tables->format, *at)) *at = '_';
    /* The new name must not be that of a property which comes later. */
    const gk_catalog *catalog = &tables->exporter->store->catalog;
    while (header_name &&
           gk_catalog_find(catalog, table->of_edges ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES,
                           header_name) != GK_NO_NAME)
        header_name = gk_arena_format(&tables->exporter->arena, "%s_", header_name);
    return unique_name(tables, &table->header_names, header_name, '_', false);
}

static bool analyze_property(gk_csv_tables *tables, gk_csv_table *table, const gk_element *element,
                             const gk_property *property) {
    const char *reason = tables->format->unsupported(tables, &property->value, element->is_edge);
    uint32_t number = gk_string_set_add(&table->properties, gk_bytes_of(property->name));
    if (number == GK_LENGTH(gk_csv_column, &table->columns)) {
        const char *name = gk_string_set_text(&table->properties, number);
        gk_csv_column column = {reason ? GK_STRING : gk_type_code_of(&property->value),
                                header_name_for(tables, table, name)};
        gk_buf_add(&table->columns, &column, sizeof column);
    }
    if (number >= GK_LENGTH(gk_csv_column, &table->columns)) return false;
    const char *header_name = GK_ITEMS(gk_csv_column, &table->columns)[number].header_name;
    if (strcmp(header_name, property->name) != 0)
        gk_export_note_loss(tables->exporter, element, property->name,
                            "a header cannot have this name, so it is %s",
                            gk_quote_name(header_name).text);
    if (reason)
        gk_export_note_loss(tables->exporter, element, property->name,
                            "%s, so it is written as text", reason);
    return true;
}

static gk_status analyze_element(void *context, const gk_element *element) {
    gk_csv_tables *tables = context;
    gk_exporter *exporter = tables->exporter;
    const gk_vertex *vertex = &element->vertex;
    gk_csv_table *table = gk_csv_tables_find(tables, element, true);
    bool ok = table != NULL;
    for (size_t i = 0; ok && i < element->property_count; i++)
        ok = analyze_property(tables, table, element, &element->properties[i]);
    for (size_t i = 0; i < (element->is_edge ? 1 : vertex->label_count); i++) {
        gk_bytes name = gk_bytes_of(element->is_edge ? element->owner : vertex->labels[i]);
        if (gk_text_trim(name).size < name.size)
            gk_export_note_loss(exporter, element, NULL, "the spaces around %s may not load back",
                                gk_quote(name).text);
    }
    if (!element->is_edge && vertex->key_space->key_count && gk_value_has_byte(vertex->key, 0))
        tables->keys_have_nul[vertex->key_space - exporter->schema->key_spaces] = true;
    tables->format->analyze(tables, element);
    exporter->arena.failed |= !ok;
    return gk_export_check(exporter);
}

gk_status gk_csv_tables_plan(gk_csv_tables *tables, gk_exporter *exporter,
                             const gk_csv_format *format, void *state) {
    bool *keys_have_nul = gk_arena_alloc(&exporter->arena, exporter->schema->key_space_count, 1);
    *tables = (gk_csv_tables){exporter, format, state, .keys_have_nul = keys_have_nul};
    gk_string_set_init(&tables->groups, NULL);
    gk_string_set_init(&tables->files, NULL);
    gk_status status = gk_export_check(exporter);
    return status ? status : gk_export_visit(exporter, analyze_element, tables);
}

void gk_csv_tables_release(gk_csv_tables *tables) {
    for (size_t i = 0; i < gk_csv_tables_count(tables); i++) {
        gk_string_set_release(&gk_csv_tables_at(tables, i)->properties);
        gk_string_set_release(&gk_csv_tables_at(tables, i)->header_names);
        gk_buf_release(&gk_csv_tables_at(tables, i)->columns);
    }
    gk_buf_release(&tables->all);
    gk_string_set_release(&tables->groups);
    gk_buf_release(&tables->first_tables);
    gk_string_set_release(&tables->files);
    gk_buf_release(&tables->cells);
}

void gk_csv_tables_quote_scratch(gk_csv_tables *tables, gk_buf *out) {
    gk_csv_quote(out, gk_buf_bytes(&tables->exporter->text));
    tables->exporter->text.size = 0;
}
