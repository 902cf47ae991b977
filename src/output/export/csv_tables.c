/* Which files a store needs, and which one an element goes to. */
#include "output/export/csv_tables.h"

#include "base/text.h"
#include "store/store.h"
#include "value/scan.h"

enum { WIDEST = 1000 /* that a table grows by taking in other elements */, LONGEST_STEM = 60 };

static gk_type_code code_for(gk_tables *tables, const gk_value *value, bool of_edge) {
    return tables->format->misfit(tables, value, of_edge) ? GK_STRING : gk_type_code_of(value);
}

static bool fits(gk_tables *tables, const gk_csv_table *table, const gk_element *element,
                 bool may_grow) {
    size_t added = 0;
    for (const gk_property *own = element->properties;
         own < element->properties + element->property_count; own++) {
        uint32_t column = gk_string_set_find(&table->properties, gk_bytes_of(own->name));
        if (column == GK_NO_NAME)
            added++;
        else if (GK_ITEMS(gk_csv_column, &table->columns)[column].code !=
                 code_for(tables, &own->value, element->is_edge))
            return false;
    }
    return added == 0 || (may_grow && gk_string_set_count(&table->properties) + added <= WIDEST);
}

/* The name, or that with a number behind it, that is not yet in the set; in lower case there if
 * `folds`. */
static const char *claim(gk_tables *tables, gk_string_set *taken, const char *wanted, char joint,
                         bool folds) {
    gk_arena *arena = &tables->exporter->arena;
    const char *name = wanted;
    for (size_t count = gk_string_set_count(taken), number = gk_max(count / 64 * 64, 2); name;
         number++) {
        char *key = gk_arena_text(arena, gk_bytes_of(name));
        for (char *at = key; folds && at && *at; at++)
            *at = (char)(gk_is_letter(*at) ? *at | 0x20 : *at);
        if (!key || gk_string_set_add(taken, gk_bytes_of(key)) == GK_NO_NAME) break;
        if (gk_string_set_count(taken) > count) return name;
        name = gk_arena_format(arena, "%s%c%zu", wanted, joint, number);
    }
    arena->failed = true;
    return "";
}

static const char *name_file(gk_tables *tables, const gk_element *element) {
    gk_arena *arena = &tables->exporter->arena;
    char *stem = gk_arena_format(arena, "%s-%.*s", tables->format->file_words[element->is_edge],
                                 LONGEST_STEM, element->owner);
    for (char *at = stem; at && *at; at++)
        if (!gk_is_letter(*at) && !gk_is_digit(*at) && *at != '-') *at = '_';
    return gk_arena_format(arena, "%s.csv", claim(tables, &tables->files, stem, '-', true));
}

static gk_csv_table *add_table(gk_tables *tables, const gk_element *element,
                               const gk_key_space *const spaces[2]) {
    gk_csv_table *table = gk_buf_extend(&tables->all, sizeof *table);
    if (!table) return NULL;
    *table = (gk_csv_table){
        element->is_edge, {spaces[0], spaces[1]}, .file = name_file(tables, element)};
    gk_string_set_init(&table->properties, NULL);
    gk_string_set_init(&table->titles, NULL);
    return table;
}

gk_csv_table *gk_tables_find(gk_tables *tables, const gk_element *element, bool may_grow) {
    const gk_schema *schema = tables->exporter->schema;
    const gk_key_space *spaces[2] = {element->vertex.key_space, NULL};
    if (element->is_edge) {
        spaces[0] = gk_schema_key_space_of(schema, element->edge.from);
        spaces[1] = gk_schema_key_space_of(schema, element->edge.to);
    }
    const void *kind[] = {element->is_edge ? element->edge.type : NULL, spaces[0], spaces[1]};
    size_t size = element->is_edge && !tables->format->splits_by_ends ? sizeof *kind : sizeof kind;
    uint32_t number = gk_string_set_add(&tables->kinds, (gk_bytes){(const uint8_t *)kind, size});
    size_t count = gk_tables_count(tables);
    if (number == GK_LENGTH(size_t, &tables->firsts))
        gk_buf_add(&tables->firsts, &count, sizeof count);
    if (number >= GK_LENGTH(size_t, &tables->firsts)) return NULL;
    for (size_t at = GK_ITEMS(size_t, &tables->firsts)[number]; at < count;
         at = gk_tables_at(tables, at)->next) {
        gk_csv_table *table = gk_tables_at(tables, at);
        if (fits(tables, table, element, may_grow)) return table;
        if (!table->next) table->next = count;
    }
    return may_grow ? add_table(tables, element, spaces) : NULL;
}

static bool is_forbidden(const gk_table_format *format, char byte) {
    return (uint8_t)byte < ' ' || strchr(format->forbidden, byte);
}

bool gk_tables_can_name(const gk_table_format *format, const char *name) {
    for (const char *at = name; *at; at++)
        if (is_forbidden(format, *at)) return false;
    return gk_text_trim(gk_bytes_of(name)).size == strlen(name);
}

static const char *find_title(gk_tables *tables, gk_csv_table *table, const char *name) {
    if (gk_tables_can_name(tables->format, name))
        return claim(tables, &table->titles, name, '_', false);
    gk_bytes trimmed = gk_text_trim(gk_bytes_of(name));
    char *title =
        gk_arena_text(&tables->exporter->arena, trimmed.size ? trimmed : gk_bytes_of("_"));
    for (char *at = title; at && *at; at++)
        if (is_forbidden(tables->format, *at)) *at = '_';
    /* It must not take the name of a property that is yet to be met. */
    const gk_catalog *catalog = &tables->exporter->store->catalog;
    while (title &&
           gk_catalog_find(catalog, table->of_edges ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES,
                           title) != GK_NO_NAME)
        title = gk_arena_format(&tables->exporter->arena, "%s_", title);
    return claim(tables, &table->titles, title, '_', false);
}

static bool survey_property(gk_tables *tables, gk_csv_table *table, const gk_element *element,
                            const gk_property *own) {
    const char *misfit = tables->format->misfit(tables, &own->value, element->is_edge);
    uint32_t number = gk_string_set_add(&table->properties, gk_bytes_of(own->name));
    if (number == GK_LENGTH(gk_csv_column, &table->columns)) {
        const char *name = gk_string_set_text(&table->properties, number);
        gk_csv_column column = {misfit ? GK_STRING : gk_type_code_of(&own->value),
                                find_title(tables, table, name)};
        gk_buf_add(&table->columns, &column, sizeof column);
    }
    if (number >= GK_LENGTH(gk_csv_column, &table->columns)) return false;
    const char *title = GK_ITEMS(gk_csv_column, &table->columns)[number].title;
    if (strcmp(title, own->name) != 0)
        gk_export_note_loss(tables->exporter, element, own->name,
                            "a header cannot have this name, so it is %s",
                            gk_quote_name(title).text);
    if (misfit)
        gk_export_note_loss(tables->exporter, element, own->name, "%s, so it is written as text",
                            misfit);
    return true;
}

gk_status gk_tables_survey(void *context, const gk_element *element) {
    gk_tables *tables = context;
    gk_exporter *exporter = tables->exporter;
    const gk_vertex *vertex = &element->vertex;
    gk_csv_table *table = gk_tables_find(tables, element, true);
    bool sound = table != NULL;
    for (size_t i = 0; sound && i < element->property_count; i++)
        sound = survey_property(tables, table, element, &element->properties[i]);
    for (size_t i = 0; i < (element->is_edge ? 1 : vertex->label_count); i++) {
        gk_bytes name = gk_bytes_of(element->is_edge ? element->owner : vertex->labels[i]);
        if (gk_text_trim(name).size < name.size)
            gk_export_note_loss(exporter, element, NULL, "the spaces around %s may not load back",
                                gk_quote(name).text);
    }
    if (!element->is_edge && vertex->key_space->key_count && gk_value_has_byte(vertex->key, 0))
        tables->odd_keys[vertex->key_space - exporter->schema->key_spaces] = true;
    tables->format->survey(tables, element);
    exporter->arena.failed |= !sound;
    return gk_export_check(exporter);
}
