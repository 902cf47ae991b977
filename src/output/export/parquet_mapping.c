#include "output/export/parquet_mapping.h"

#include "mapping/spec/yaml.h"

/* YAML takes a key of more than 1,024 characters only behind a question mark. */
static void add_key(gk_buf *out, const char *name) {
    enum { LONGEST_PLAIN = 1024 / 8 };
    bool is_long = strlen(name) > LONGEST_PLAIN;
    if (is_long) gk_buf_add_text(out, "? ");
    gk_yaml_print_text(out, name);
    gk_buf_add_text(out, is_long ? "\n  : " : ": ");
}

static void add_list(gk_buf *out, const char *const *names, size_t count) {
    gk_buf_add_byte(out, '[');
    for (size_t i = 0; i < count; i++) {
        if (i) gk_buf_add_text(out, ", ");
        gk_yaml_print_text(out, names[i]);
    }
    gk_buf_add_byte(out, ']');
}

/* Lists the columns that have a role, and are about that key space if they are an edge's end. */
static void add_columns(gk_buf *out, const char *key, const gk_table_file *file,
                        gk_column_role role, const gk_key_space *space) {
    const gk_arrow_type *type = gk_arrow_table_type(file->table);
    const gk_table_column *columns = gk_arrow_table_columns(file->table);
    const char *separator = "";
    gk_buf_format(out, "%s: [", key);
    for (size_t i = 0; i < type->child_count; i++) {
        if (columns[i].role != role || columns[i].space != space) continue;
        gk_buf_add_text(out, separator);
        gk_yaml_print_text(out, type->children[i].name);
        separator = ", ";
    }
    gk_buf_add_byte(out, ']');
}

/* Returns the name of the first column that has a role, or NULL. */
static const char *find_column(const gk_table_file *file, gk_column_role role) {
    const gk_arrow_type *type = gk_arrow_table_type(file->table);
    for (size_t i = 0; i < type->child_count; i++)
        if (gk_arrow_table_columns(file->table)[i].role == role) return type->children[i].name;
    return NULL;
}

static bool has_property(const gk_key_space *space, const char *name) {
    for (size_t i = 0; i < space->property_count; i++)
        if (strcmp(space->properties[i].name, name) == 0) return true;
    return false;
}

static bool is_indexed(const gk_schema *schema, const gk_key_space *space, const char *name) {
    for (const gk_index *index = schema->indexes; index < schema->indexes + schema->index_count;
         index++)
        for (size_t i = 0; i < index->property_count; i++)
            if (strcmp(index->key_space, space->name) == 0 &&
                strcmp(index->properties[i], name) == 0)
                return true;
    return false;
}

/* The names of a hidden key's parts are not in the digest. Where a property has one, the key's
 * columns lend theirs, which are free. A key space without a key is linked by its ids. */
static void add_space_key(gk_buf *out, const gk_schema *schema, const gk_key_space *space,
                          const gk_table_file *file) {
    const gk_arrow_type *columns = gk_arrow_table_type(file->table)->children;
    const char *names[GK_MAX_KEY_PARTS] = {columns->name};
    gk_arena arena = {0};
    size_t count = gk_max(space->key_count, 1);
    bool clashes = false;
    bool has_text = false;
    for (size_t i = 0; i < space->key_count; i++)
        clashes |= has_property(space, space->key[i].name);
    for (size_t i = 0; i < space->key_count; i++)
        names[i] = clashes ? columns[i].name : space->key[i].name;
    while (!space->key_count && !arena.failed &&
           (has_property(space, *names) || is_indexed(schema, space, *names)))
        *names = gk_arena_format(&arena, "_%s", *names);
    out->failed |= arena.failed;
    if (arena.failed) count = 0;
    gk_buf_add_text(out, "key: ");
    add_list(out, names, count);
    for (size_t i = 0; i < count; i++) {
        gk_type type = space->key_count ? space->key[i].type : GK_INT;
        gk_buf_add_text(out, i ? ", " : ", types: {");
        add_key(out, names[i]);
        gk_buf_add_text(out, gk_type_name(type, GK_NULL));
        has_text |= type == GK_STRING;
    }
    gk_buf_add_byte(out, '}');
    gk_arena_release(&arena);
    if (!space->key_count) gk_buf_add_text(out, ", drop_key: true");
    if (space->hidden_key) gk_buf_add_text(out, ", keep_key: false");
    if (space->partial_key) gk_buf_add_text(out, ", partial_key: true");
    if (has_text) gk_buf_add_text(out, ", empty_key: true");
}

static bool has_index_for(const gk_schema *schema, const gk_key_space *space,
                          const gk_constraint *constraint) {
    for (const gk_index *index = schema->indexes; index < schema->indexes + schema->index_count;
         index++) {
        bool same = strcmp(index->key_space, space->name) == 0 &&
                    index->property_count == constraint->property_count;
        for (size_t i = 0; same && i < index->property_count; i++)
            same = strcmp(index->properties[i], constraint->properties[i]) == 0;
        if (same) return true;
    }
    return false;
}

/* A constraint makes an index where it is declared, so it goes where there is one already. */
static void add_constraints(gk_buf *out, const gk_schema *schema, const gk_key_space *space) {
    size_t count = 0;
    for (const gk_constraint *each = schema->constraints;
         each < schema->constraints + schema->constraint_count; each++) {
        if (each->covers_key_space ? strcmp(each->label, space->name) != 0
                                   : !has_index_for(schema, space, each))
            continue;
        gk_buf_add_text(out, count++ ? ", {" : ", unique: [{");
        if (!each->covers_key_space) {
            gk_buf_add_text(out, "label: ");
            gk_yaml_print_text(out, each->label);
            gk_buf_add_text(out, ", ");
        }
        gk_buf_add_text(out, "properties: ");
        add_list(out, each->properties, each->property_count);
        gk_buf_add_byte(out, '}');
    }
    if (count) gk_buf_add_byte(out, ']');
}

static void add_space(gk_buf *out, const gk_schema *schema, const gk_key_space *space,
                      const gk_table_file *file) {
    gk_buf_add_text(out, "  ");
    add_key(out, space->name);
    gk_buf_add_byte(out, '{');
    add_space_key(out, schema, space, file);
    if (space->label_count != 1 || strcmp(*space->labels, space->name) != 0) {
        gk_buf_add_text(out, ", label: ");
        add_list(out, space->labels, space->label_count);
    }
    add_constraints(out, schema, space);
    size_t count = 0;
    for (const gk_index *index = schema->indexes; index < schema->indexes + schema->index_count;
         index++) {
        if (strcmp(index->key_space, space->name) != 0) continue;
        gk_buf_add_text(out, count++ ? ", " : ", index: [");
        add_list(out, index->properties, index->property_count);
    }
    gk_buf_add_text(out, count ? "]}\n" : "}\n");
}

static void add_edge_type(gk_buf *out, const gk_edge_type *type) {
    gk_buf_add_text(out, "  ");
    add_key(out, type->name);
    gk_buf_add_text(out, "{unique: ");
    if (type->unique && type->identity_count)
        add_list(out, type->identity, type->identity_count);
    else
        gk_buf_add_text(out, type->unique ? "true" : "false");
    gk_buf_add_text(out, "}\n");
}

static void add_vertex_source(gk_buf *out, const gk_key_space *space, const gk_table_file *file) {
    const char *labels = find_column(file, GK_ROLE_LABELS);
    gk_buf_format(out, "  - file: %s\n    vertices:\n      - label: ", file->name);
    gk_yaml_print_text(out, space->name);
    add_columns(out, "\n        key", file, space->key_count ? GK_ROLE_KEY : GK_ROLE_ID, NULL);
    add_columns(out, "\n        properties", file, GK_ROLE_PROPERTY, NULL);
    if (labels) {
        gk_buf_add_text(out, "\n        extra_labels: {column: ");
        gk_yaml_print_text(out, labels);
        gk_buf_add_byte(out, '}');
    }
    gk_buf_add_byte(out, '\n');
}

/* Where there are several pairs of key spaces, the rules share each reference through a role, so
 * that its keys are read once. `is_named` says whether an earlier rule has made that role. */
static void add_end(gk_buf *out, const gk_schema *schema, const gk_table_file *file,
                    gk_column_role role, const gk_key_space *space, bool *is_named) {
    const char *end = role == GK_ROLE_FROM ? "from" : "to";
    size_t number = (size_t)(space - schema->key_spaces);
    gk_buf_format(out, "\n        %s: ", end);
    if (is_named && is_named[number]) {
        gk_buf_format(out, "%s%zu", end, number);
        return;
    }
    gk_buf_add_text(out, "{label: ");
    gk_yaml_print_text(out, space->name);
    add_columns(out, ", key", file, role, space);
    if (is_named) gk_buf_format(out, ", role: %s%zu", end, number);
    if (is_named) is_named[number] = true;
    gk_buf_add_byte(out, '}');
}

/* There is a rule for each pair of key spaces, and a row has the keys for just one of them. */
static void add_edge_source(gk_buf *out, const gk_schema *schema, const gk_edge_type *type,
                            const gk_table_file *file) {
    size_t spaces = schema->key_space_count;
    bool *is_named = type->connection_count > 1 ? gk_alloc(NULL, 2 * spaces, sizeof(bool)) : NULL;
    out->failed |= type->connection_count > 1 && !is_named;
    if (type->connection_count) gk_buf_format(out, "  - file: %s\n    edges:\n", file->name);
    for (size_t i = 0; i < type->connection_count; i++) {
        gk_buf_add_text(out, "      - type: ");
        gk_yaml_print_text(out, type->name);
        add_end(out, schema, file, GK_ROLE_FROM, type->connections[i].from, is_named);
        add_end(out, schema, file, GK_ROLE_TO, type->connections[i].to,
                is_named ? is_named + spaces : NULL);
        add_columns(out, "\n        properties", file, GK_ROLE_PROPERTY, NULL);
        gk_buf_add_byte(out, '\n');
    }
    gk_free(is_named);
}

static gk_status check_readable(const gk_buf *mapping, gk_error *error) {
    gk_arena arena = {0};
    const gk_yaml *root;
    gk_status status = gk_buf_check(mapping, error);
    if (!status) status = gk_yaml_parse(gk_buf_bytes(mapping), "", &arena, &root, error);
    gk_arena_release(&arena);
    if (!status || status == GK_NO_MEMORY) return status;
    return gk_fail(
        error, GK_BAD_DATA,
        "the store has so many names that no build would read its mapping; export it as jsonl");
}

gk_status gk_make_parquet_mapping(gk_buf *out, const gk_schema *schema, const gk_table_file *files,
                                  gk_error *error) {
    size_t spaces = schema->key_space_count;
    gk_buf_format(out, "# Builds the exported graph again, with the digest %s.\n", schema->digest);
    if (spaces) gk_buf_add_text(out, "labels:\n");
    for (size_t i = 0; i < spaces; i++)
        add_space(out, schema, &schema->key_spaces[i], &files[i]);
    if (schema->edge_type_count) gk_buf_add_text(out, "edge_types:\n");
    for (size_t i = 0; i < schema->edge_type_count; i++)
        add_edge_type(out, &schema->edge_types[i]);
    gk_buf_add_text(out, schema->vertices ? "sources:\n" : "sources: []\n");
    for (size_t i = 0; i < spaces; i++)
        if (schema->key_spaces[i].count) add_vertex_source(out, &schema->key_spaces[i], &files[i]);
    for (size_t i = 0; i < schema->edge_type_count; i++)
        add_edge_source(out, schema, &schema->edge_types[i], &files[spaces + i]);
    return check_readable(out, error);
}
