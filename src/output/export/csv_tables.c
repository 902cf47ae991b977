#include "output/export/csv_tables.h"

#include "base/text.h"
#include "store/store.h"

/* A table takes in shapes with new properties only up to MAX_COLUMNS. */
enum { MAX_COLUMNS = 1000 };

static gk_type_code code_for(const gk_shape_cell *property) {
    return property->verdict.reason ? GK_STRING : property->code;
}

static bool fits(const gk_csv_table *table, const gk_shape *shape, bool may_grow) {
    size_t added = 0;
    for (size_t i = 0; i < shape->property_count; i++) {
        const gk_shape_cell *property = &shape->cells[i];
        uint32_t column = gk_string_set_find(&table->properties, gk_bytes_of(property->name));
        if (column == GK_NO_NAME)
            added++;
        else if (GK_ITEMS(gk_csv_column, &table->columns)[column].code != code_for(property))
            return false;
    }
    return added == 0 ||
           (may_grow && gk_string_set_count(&table->properties) + added <= MAX_COLUMNS);
}

typedef struct {
    const void *owners[3];
} group_key;

static gk_bytes group_of(const gk_csv_tables *tables, const gk_shape *shape, group_key *key) {
    bool has_spaces = !shape->type || tables->format->splits_by_ends;
    *key = (group_key){{shape->type, shape->spaces[0], shape->spaces[1]}};
    return (gk_bytes){(const uint8_t *)key, has_spaces ? sizeof *key : sizeof *key->owners};
}

/* Returns the first table of a group that fits, or else the number of tables. */
static size_t find_in_group(const gk_csv_tables *tables, uint32_t group, const gk_shape *shape,
                            bool may_grow, gk_csv_table **last) {
    size_t count = gk_csv_tables_count(tables);
    if (group >= GK_LENGTH(size_t, &tables->first_tables)) return count;
    for (size_t at = GK_ITEMS(size_t, &tables->first_tables)[group];; at = (*last)->next) {
        *last = gk_csv_tables_at(tables, at);
        if (fits(*last, shape, may_grow)) return at;
        if (!(*last)->next) return count;
    }
}

size_t gk_csv_tables_find(const gk_csv_tables *tables, const gk_shape *shape) {
    group_key key;
    gk_csv_table *last;
    uint32_t group = gk_string_set_find(&tables->groups, group_of(tables, shape, &key));
    return find_in_group(tables, group, shape, false, &last);
}

/* Returns NULL when out of memory. */
static gk_csv_table *find_or_add(gk_csv_tables *tables, const gk_shape *shape) {
    group_key key;
    gk_csv_table *last = NULL;
    uint32_t group = gk_string_set_add(&tables->groups, group_of(tables, shape, &key));
    size_t number = find_in_group(tables, group, shape, true, &last);
    if (number < gk_csv_tables_count(tables)) return last;
    if (last)
        last->next = number;
    else
        gk_buf_add(&tables->first_tables, &number, sizeof number);
    gk_csv_table *table = gk_buf_extend(&tables->all, sizeof *table);
    if (table)
        *table = (gk_csv_table){shape->type != NULL,
                                {shape->spaces[0], shape->spaces[1]},
                                .file = gk_export_file_name(&tables->exporter->arena,
                                                            &tables->files, &tables->format->naming,
                                                            shape->type != NULL, shape->owner)};
    return group == GK_NO_NAME || tables->first_tables.failed ? NULL : table;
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
        return gk_unique_name(&tables->exporter->arena, &table->header_names, name, '_', false);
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
    return gk_unique_name(&tables->exporter->arena, &table->header_names, header_name, '_', false);
}

static bool analyze_property(gk_csv_tables *tables, gk_csv_table *table, const gk_shape *shape,
                             const gk_shape_cell *property) {
    uint32_t number = gk_string_set_add(&table->properties, gk_bytes_of(property->name));
    if (number == GK_LENGTH(gk_csv_column, &table->columns)) {
        gk_csv_column column = {code_for(property), header_name_for(tables, table, property->name)};
        gk_buf_add(&table->columns, &column, sizeof column);
    }
    if (number >= GK_LENGTH(gk_csv_column, &table->columns)) return false;
    const char *header_name = GK_ITEMS(gk_csv_column, &table->columns)[number].header_name;
    if (strcmp(header_name, property->name) != 0)
        gk_losses_add(&tables->losses, shape, property->name,
                      "a header cannot have this name, so it is %s",
                      gk_quote_name(header_name).text);
    if (property->verdict.reason)
        gk_losses_add(&tables->losses, shape, property->name, "%s, so it is written as text",
                      property->verdict.reason);
    return true;
}

static void analyze_shape(void *context, const gk_shape *shape) {
    gk_csv_tables *tables = context;
    gk_exporter *exporter = tables->exporter;
    gk_csv_table *table = find_or_add(tables, shape);
    bool ok = table != NULL;
    for (size_t i = 0; ok && i < shape->property_count; i++)
        ok = analyze_property(tables, table, shape, &shape->cells[i]);
    for (size_t i = 0; i < (shape->type ? 1 : gk_shape_label_count(shape)); i++) {
        gk_bytes name = gk_bytes_of(shape->type ? shape->owner : gk_shape_label(shape, i));
        if (gk_text_trim(name).size < name.size)
            gk_losses_add(&tables->losses, shape, NULL, "the spaces around %s may not load back",
                          gk_quote(name).text);
    }
    if (shape->key.traits & GK_HAS_NUL)
        tables->keys_have_nul[shape->spaces[0] - exporter->schema->key_spaces] = true;
    tables->format->analyze(tables, shape);
    exporter->arena.failed |= !ok;
}

gk_status gk_csv_tables_plan(gk_csv_tables *tables, gk_exporter *exporter,
                             const gk_csv_format *format, void *state) {
    bool *keys_have_nul = gk_arena_alloc(&exporter->arena, exporter->schema->key_space_count, 1);
    *tables = (gk_csv_tables){exporter, format, state, .losses.exporter = exporter,
                              .keys_have_nul = keys_have_nul};
    return gk_survey_shapes(exporter, &tables->survey, format->judge, analyze_shape, tables);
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
    gk_losses_release(&tables->losses);
}
