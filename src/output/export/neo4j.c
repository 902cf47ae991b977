/* Exports the CSV files for neo4j-admin database import full, and the arguments that it needs. */
#include "output/export/csv_folder.h"
#include "output/export/formats.h"
#include "output/export/neo4j_time.h"
#include "output/json/element.h"
#include "value/json_writer.h"
#include "value/print.h"

/* The items of an array are separated by the first of these that no item or label contains. The
 * last is always free, since a list that contains it is written as text. */
#define DELIMITERS ";|^~\x1F"
#define LAST_DELIMITER '\x1F'

enum { DEFAULT_READ_BUFFER = 4 << 20 };

typedef struct {
    unsigned taken; /* a bit for each delimiter that occurs in the data */
    bool multiline;
    bool empty_lists;
    gk_zone_cache zones;
} neo4j_state;

static char delimiter(const gk_csv_tables *tables) {
    unsigned taken = ((const neo4j_state *)tables->state)->taken;
    return DELIMITERS[gk_min((size_t)__builtin_ctz(~taken), strlen(DELIMITERS) - 1)];
}

static const char *unsupported(gk_csv_tables *tables, const gk_value *value, bool of_edge) {
    neo4j_state *state = tables->state;
    (void)of_edge;
    bool list = value->type == GK_LIST;
    const gk_value *items = list ? value->as.list.items : value;
    size_t count = list ? value->as.list.count : 1;
    if (gk_type_code_item(gk_type_code_of(value)) == GK_JSON) return "Neo4j has no json";
    for (size_t i = 0; i < count; i++) {
        if (gk_value_has_byte(&items[i], 0) ||
            (list && gk_value_has_byte(&items[i], LAST_DELIMITER)))
            return "CSV has no way to write one of its characters";
        if (items[i].type == GK_POINT && items[i].as.point.srid != items->as.point.srid)
            return "the points of a list in Neo4j have one reference system";
        if (items[i].type != GK_TIME && items[i].type != GK_DATETIME) continue;
        const char *reason = gk_neo4j_time_unsupported(&state->zones, &items[i].as.datetime);
        tables->exporter->arena.failed |= state->zones.arena.failed;
        if (reason) return reason;
    }
    bool lone_blank = list && count == 1 && items->type == GK_STRING && items->as.string.size == 0;
    return lone_blank ? "CSV has no way to write a list of one empty string" : NULL;
}

static void analyze_text(neo4j_state *state, const gk_value *text, bool listed) {
    state->multiline |= gk_value_has_byte(text, '\n') || gk_value_has_byte(text, '\r');
    for (unsigned i = 0; listed && DELIMITERS[i]; i++)
        state->taken |= (unsigned)gk_value_has_byte(text, DELIMITERS[i]) << i;
}

static bool has_plain_key(const gk_key_space *space) {
    return space->key_count == 1 && (space->key->type == GK_STRING || space->key->type == GK_INT);
}

static void analyze_vertex(gk_csv_tables *tables, const gk_element *element) {
    const gk_vertex *vertex = &element->vertex;
    const gk_key_space *space = vertex->key_space;
    for (size_t i = 0; i < vertex->label_count; i++) {
        gk_value label = gk_string(vertex->labels[i]);
        analyze_text(tables->state, &label, true);
        if (gk_value_has_byte(&label, LAST_DELIMITER))
            gk_export_note_loss(tables->exporter, element, vertex->labels[i],
                                "this label has a character that may part labels");
    }
    if (space->key_count) analyze_text(tables->state, vertex->key, false);
    if (gk_hides_key(space) && (!has_plain_key(space) || gk_value_has_byte(vertex->key, 0)))
        gk_export_note_loss(
            tables->exporter, element, NULL,
            "the key is no property and can be no id, so it is in a column that is ignored");
}

static void analyze(gk_csv_tables *tables, const gk_element *element) {
    neo4j_state *state = tables->state;
    for (const gk_property *property = element->properties;
         property < element->properties + element->property_count; property++) {
        analyze_text(state, &property->value, false);
        if (property->value.type != GK_LIST || unsupported(tables, &property->value, false))
            continue;
        for (size_t i = 0; i < property->value.as.list.count; i++)
            analyze_text(state, &property->value.as.list.items[i], true);
        if (property->value.as.list.count) continue;
        state->empty_lists = true;
        gk_export_note_loss(tables->exporter, element, property->name,
                            "neo4j-admin leaves out an empty list, though graphkiln loads it back");
    }
    gk_value owner = gk_string(element->owner);
    analyze_text(state, &owner, false);
    if (!element->is_edge) analyze_vertex(tables, element);
}

/* Tells whether the key can serve as the import id. If not, the store's own vertex ids do, and the
 * key's parts are plain properties. */
static bool key_is_id(const gk_csv_tables *tables, const gk_key_space *space) {
    return has_plain_key(space) && !gk_csv_tables_keys_have_nul(tables, space) &&
           (gk_hides_key(space) || gk_csv_format_allows_name(tables->format, space->key->name));
}

static bool key_is_property(const gk_csv_tables *tables, const gk_key_space *space) {
    return key_is_id(tables, space) && !gk_hides_key(space);
}

static bool key_is_ignored(const gk_csv_tables *tables, const gk_key_space *space) {
    return !key_is_id(tables, space) && gk_hides_key(space);
}

/* Adds the header of an id column. An id space whose name cannot stand there goes by its number. */
static void add_id_header(const gk_csv_tables *tables, const char *word, const gk_key_space *space,
                          gk_buf *out) {
    if (gk_csv_format_allows_name(tables->format, space->name) && !strpbrk(space->name, ",\":;|*"))
        gk_buf_format(out, ":%s(%s)", word, space->name);
    else
        gk_buf_format(out, ":%s(*%td)", word, space - tables->exporter->schema->key_spaces);
    if (*word == 'I' && !(key_is_id(tables, space) && space->key->type == GK_STRING))
        gk_buf_add_text(out, "{id-type:long}");
}

static void start_header(gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out) {
    const gk_key_space *space = table->spaces[0];
    if (table->of_edges) {
        add_id_header(tables, "START_ID", space, out);
        gk_buf_add_byte(out, ',');
        add_id_header(tables, "END_ID", table->spaces[1], out);
        gk_buf_add_text(out, ",:TYPE");
        return;
    }
    if (!key_is_property(tables, space)) add_id_header(tables, "ID", space, out);
    if (key_is_ignored(tables, space)) gk_buf_add_text(out, ",key:IGNORE");
    gk_buf_add_text(out, key_is_property(tables, space) ? ":LABEL" : ",:LABEL");
}

static void format_column(gk_csv_tables *tables, const gk_csv_table *table, size_t number,
                          gk_buf *text) {
    const gk_csv_column *column = &GK_ITEMS(gk_csv_column, &table->columns)[number];
    gk_type item = gk_type_code_item(column->code);
    const char *type = item == GK_INT     ? "long"
                       : item == GK_FLOAT ? "double"
                       : item == GK_BOOL  ? "boolean"
                                          : gk_type_code_name((gk_type_code)item);
    gk_buf_add_text(text, column->header_name);
    if (!table->of_edges && number == 0 && key_is_property(tables, table->spaces[0]))
        add_id_header(tables, "ID", table->spaces[0], text);
    else
        gk_buf_format(text, ":%s%s", type, column->code & GK_LIST ? "[]" : "");
}

static gk_status add_id(gk_csv_tables *tables, gk_id id, gk_buf *out) {
    gk_exporter *exporter = tables->exporter;
    gk_vertex vertex;
    if (!key_is_id(tables, gk_schema_key_space_of(exporter->schema, id))) {
        gk_print_unsigned(out, id);
    } else {
        gk_status status = gk_reader_key(exporter->end_reader, id, &vertex, exporter->error);
        if (status) return status;
        gk_print_scalar(vertex.key->type == GK_INT ? out : &exporter->text, vertex.key);
        if (vertex.key->type != GK_INT) gk_csv_tables_quote_scratch(tables, out);
    }
    gk_buf_add_byte(out, ',');
    return GK_OK;
}

static gk_status start_edge(gk_csv_tables *tables, const gk_edge *edge, gk_buf *out) {
    gk_status status = add_id(tables, edge->from, out);
    if (!status) status = add_id(tables, edge->to, out);
    gk_csv_quote(out, gk_bytes_of(edge->type->name));
    return status;
}

static gk_status start_vertex(gk_csv_tables *tables, const gk_vertex *vertex, gk_buf *out) {
    gk_buf *text = &tables->exporter->text;
    const gk_key_space *space = vertex->key_space;
    gk_status status = key_is_property(tables, space) ? GK_OK : add_id(tables, vertex->id, out);
    if (key_is_ignored(tables, space)) {
        gk_print_json(text,
                      &(gk_value){GK_LIST, .as.list = {vertex->key, space->key_count, GK_NULL}});
        gk_csv_tables_quote_scratch(tables, out);
        gk_buf_add_byte(out, ',');
    }
    for (size_t i = 0; i < vertex->label_count; i++) {
        if (i) gk_buf_add_byte(text, (uint8_t)delimiter(tables));
        gk_buf_add_text(text, vertex->labels[i]);
    }
    if (vertex->label_count) gk_csv_tables_quote_scratch(tables, out);
    return status;
}

/* Adds a value's text. Neo4j accepts no quotes inside a point, so they are taken out. */
static void format_value(gk_csv_tables *tables, const gk_value *value, gk_buf *text) {
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++) {
        if (i) gk_buf_add_byte(text, (uint8_t)delimiter(tables));
        format_value(tables, &value->as.list.items[i], text);
    }
    size_t kept = text->size;
    if (value->type == GK_DATETIME)
        gk_neo4j_print_datetime(text, &value->as.datetime);
    else if (value->type != GK_LIST)
        gk_print_scalar(text, value);
    if (value->type != GK_POINT) return;
    for (size_t i = kept; i < text->size; i++)
        if (text->data[i] != '"') text->data[kept++] = text->data[i];
    text->size = kept;
}

static void summarize(gk_csv_tables *tables, gk_buf *out) {
    const neo4j_state *state = tables->state;
    if (delimiter(tables) != ';')
        gk_buf_format(out, "--array-delimiter=U+%04X\n", delimiter(tables));
    if (state->multiline) gk_buf_add_text(out, "--multiline-fields=true\n");
    if (tables->longest_row > DEFAULT_READ_BUFFER / 2)
        gk_buf_format(out, "--read-buffer-size=%zu\n", 2 * tables->longest_row);
    if (state->empty_lists) gk_buf_add_text(out, "#graphkiln --keep-empty-arrays\n");
    /* neo4j-admin refuses a path that has no folder in it. */
    for (size_t i = 0; i < gk_csv_tables_count(tables); i++)
        gk_buf_format(out, "--%s=./%s\n",
                      tables->format->file_prefixes[gk_csv_tables_at(tables, i)->of_edges],
                      gk_csv_tables_at(tables, i)->file);
}

gk_status gk_export_neo4j(gk_exporter *exporter) {
    static const gk_csv_format format = {
        .target = "Neo4j",
        .file_prefixes = {"nodes", "relationships"},
        .splits_by_ends = true,
        .forbidden = "(){}",
        .unsupported = unsupported,
        .analyze = analyze,
        .start_header = start_header,
        .start_vertex = start_vertex,
        .start_edge = start_edge,
        .format_column = format_column,
        .format_value = format_value,
        .summary_name = "import.args",
        .summarize = summarize,
    };
    neo4j_state state = {0};
    gk_status status = gk_export_csv_folder(exporter, &format, &state);
    gk_zone_cache_release(&state.zones);
    return status;
}
