/* Files for neo4j-admin database import full, and the arguments that it needs for them. */
#include "output/export/csv_tables.h"
#include "output/export/neo4j_time.h"
#include "value/print.h"

/* Arrays are parted by the first of these that no item or label has. The last is always free, as a
 * list that has it is written as text. */
#define DELIMITERS ";|^~\x1F"
#define LAST_DELIMITER '\x1F'

enum { USUAL_READ_BUFFER = 4 << 20 };

typedef struct {
    unsigned taken; /* a bit for each delimiter */
    bool multiline;
    bool empty_lists;
    gk_zone_cache zones;
} findings;

static char delimiter(const gk_tables *tables) {
    unsigned taken = ((const findings *)tables->state)->taken;
    return DELIMITERS[gk_min((size_t)__builtin_ctz(~taken), strlen(DELIMITERS) - 1)];
}

static const char *misfit(gk_tables *tables, const gk_value *value, bool of_edge) {
    findings *found = tables->state;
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
        const char *reason = gk_neo4j_time_misfit(&found->zones, &items[i].as.datetime);
        tables->exporter->arena.failed |= found->zones.arena.failed;
        if (reason) return reason;
    }
    bool lone_blank = list && count == 1 && items->type == GK_STRING && items->as.string.size == 0;
    return lone_blank ? "CSV has no way to write a list of one empty string" : NULL;
}

static void survey_text(findings *found, const gk_value *text, bool listed) {
    found->multiline |= gk_value_has_byte(text, '\n') || gk_value_has_byte(text, '\r');
    for (unsigned i = 0; listed && DELIMITERS[i]; i++)
        found->taken |= (unsigned)gk_value_has_byte(text, DELIMITERS[i]) << i;
}

static bool has_plain_key(const gk_key_space *space) {
    return space->key_count == 1 && (space->key->type == GK_STRING || space->key->type == GK_INT);
}

static void survey_vertex(gk_tables *tables, const gk_element *element) {
    const gk_vertex *vertex = &element->vertex;
    const gk_key_space *space = vertex->key_space;
    for (size_t i = 0; i < vertex->label_count; i++) {
        gk_value label = gk_string(vertex->labels[i]);
        survey_text(tables->state, &label, true);
        if (gk_value_has_byte(&label, LAST_DELIMITER))
            gk_export_note_loss(tables->exporter, element, vertex->labels[i],
                                "this label has a character that may part labels");
    }
    if (space->key_count) survey_text(tables->state, vertex->key, false);
    if (gk_hides_key(space) && (!has_plain_key(space) || gk_value_has_byte(vertex->key, 0)))
        gk_export_note_loss(
            tables->exporter, element, NULL,
            "the key is no property and can be no id, so it is in a column that is ignored");
}

static void survey(gk_tables *tables, const gk_element *element) {
    findings *found = tables->state;
    for (const gk_property *own = element->properties;
         own < element->properties + element->property_count; own++) {
        survey_text(found, &own->value, false);
        if (own->value.type != GK_LIST || misfit(tables, &own->value, false)) continue;
        for (size_t i = 0; i < own->value.as.list.count; i++)
            survey_text(found, &own->value.as.list.items[i], true);
        if (own->value.as.list.count) continue;
        found->empty_lists = true;
        gk_export_note_loss(tables->exporter, element, own->name,
                            "neo4j-admin leaves out an empty list, though graphkiln loads it back");
    }
    gk_value owner = gk_string(element->owner);
    survey_text(found, &owner, false);
    if (!element->is_edge) survey_vertex(tables, element);
}

/* Otherwise the ids are the store's own, and the key's parts are plain properties. */
static bool key_is_id(const gk_tables *tables, const gk_key_space *space) {
    return has_plain_key(space) && !gk_tables_has_odd_keys(tables, space) &&
           (gk_hides_key(space) || gk_tables_can_name(tables->format, space->key->name));
}

static bool key_is_property(const gk_tables *tables, const gk_key_space *space) {
    return key_is_id(tables, space) && !gk_hides_key(space);
}

static bool key_is_ignored(const gk_tables *tables, const gk_key_space *space) {
    return !key_is_id(tables, space) && gk_hides_key(space);
}

/* An id space whose name cannot stand in a header goes by its number. */
static void add_id_title(const gk_tables *tables, const char *word, const gk_key_space *space,
                         gk_buf *out) {
    if (gk_tables_can_name(tables->format, space->name) && !strpbrk(space->name, ",\":;|*"))
        gk_buf_format(out, ":%s(%s)", word, space->name);
    else
        gk_buf_format(out, ":%s(*%td)", word, space - tables->exporter->schema->key_spaces);
    if (*word == 'I' && !(key_is_id(tables, space) && space->key->type == GK_STRING))
        gk_buf_add_text(out, "{id-type:long}");
}

static void start_header(gk_tables *tables, const gk_csv_table *table, gk_buf *out) {
    const gk_key_space *space = table->spaces[0];
    if (table->of_edges) {
        add_id_title(tables, "START_ID", space, out);
        gk_buf_add_byte(out, ',');
        add_id_title(tables, "END_ID", table->spaces[1], out);
        gk_buf_add_text(out, ",:TYPE");
        return;
    }
    if (!key_is_property(tables, space)) add_id_title(tables, "ID", space, out);
    if (key_is_ignored(tables, space)) gk_buf_add_text(out, ",key:IGNORE");
    gk_buf_add_text(out, key_is_property(tables, space) ? ":LABEL" : ",:LABEL");
}

static void spell_column(gk_tables *tables, const gk_csv_table *table, size_t number,
                         gk_buf *text) {
    const gk_csv_column *column = &GK_ITEMS(gk_csv_column, &table->columns)[number];
    gk_type item = gk_type_code_item(column->code);
    const char *type = item == GK_INT     ? "long"
                       : item == GK_FLOAT ? "double"
                       : item == GK_BOOL  ? "boolean"
                                          : gk_type_code_name((gk_type_code)item);
    gk_buf_add_text(text, column->title);
    if (!table->of_edges && number == 0 && key_is_property(tables, table->spaces[0]))
        add_id_title(tables, "ID", table->spaces[0], text);
    else
        gk_buf_format(text, ":%s%s", type, column->code & GK_LIST ? "[]" : "");
}

static gk_status add_id(gk_tables *tables, gk_id id, gk_buf *out) {
    gk_exporter *exporter = tables->exporter;
    gk_vertex vertex;
    if (!key_is_id(tables, gk_schema_key_space_of(exporter->schema, id))) {
        gk_print_unsigned(out, id);
    } else {
        gk_status status = gk_reader_key(exporter->end_reader, id, &vertex, exporter->error);
        if (status) return status;
        gk_print_scalar(vertex.key->type == GK_INT ? out : &exporter->text, vertex.key);
        if (vertex.key->type != GK_INT) gk_tables_quote(tables, out);
    }
    gk_buf_add_byte(out, ',');
    return GK_OK;
}

static gk_status start_edge(gk_tables *tables, const gk_edge *edge, gk_buf *out) {
    gk_status status = add_id(tables, edge->from, out);
    if (!status) status = add_id(tables, edge->to, out);
    gk_csv_quote(out, gk_bytes_of(edge->type->name));
    return status;
}

static gk_status start_vertex(gk_tables *tables, const gk_vertex *vertex, gk_buf *out) {
    gk_buf *text = &tables->exporter->text;
    const gk_key_space *space = vertex->key_space;
    gk_status status = key_is_property(tables, space) ? GK_OK : add_id(tables, vertex->id, out);
    if (key_is_ignored(tables, space)) {
        gk_print_json(text,
                      &(gk_value){GK_LIST, .as.list = {vertex->key, space->key_count, GK_NULL}});
        gk_tables_quote(tables, out);
        gk_buf_add_byte(out, ',');
    }
    for (size_t i = 0; i < vertex->label_count; i++) {
        if (i) gk_buf_add_byte(text, (uint8_t)delimiter(tables));
        gk_buf_add_text(text, vertex->labels[i]);
    }
    if (vertex->label_count) gk_tables_quote(tables, out);
    return status;
}

/* Neo4j takes no quotes in a point. */
static void spell_value(gk_tables *tables, const gk_value *value, gk_buf *text) {
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++) {
        if (i) gk_buf_add_byte(text, (uint8_t)delimiter(tables));
        spell_value(tables, &value->as.list.items[i], text);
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

static void summarize(gk_tables *tables, gk_buf *out) {
    const findings *found = tables->state;
    if (delimiter(tables) != ';')
        gk_buf_format(out, "--array-delimiter=U+%04X\n", delimiter(tables));
    if (found->multiline) gk_buf_add_text(out, "--multiline-fields=true\n");
    if (tables->longest_row > USUAL_READ_BUFFER / 2)
        gk_buf_format(out, "--read-buffer-size=%zu\n", 2 * tables->longest_row);
    if (found->empty_lists) gk_buf_add_text(out, "#graphkiln --keep-empty-arrays\n");
    /* neo4j-admin refuses a path that has no folder in it. */
    for (size_t i = 0; i < gk_tables_count(tables); i++)
        gk_buf_format(out, "--%s=./%s\n",
                      tables->format->file_words[gk_tables_at(tables, i)->of_edges],
                      gk_tables_at(tables, i)->file);
}

gk_status gk_export_neo4j(gk_exporter *exporter) {
    static const gk_table_format format = {
        .target = "Neo4j",
        .file_words = {"nodes", "relationships"},
        .splits_by_ends = true,
        .forbidden = "(){}",
        .misfit = misfit,
        .survey = survey,
        .start_header = start_header,
        .start_vertex = start_vertex,
        .start_edge = start_edge,
        .spell_column = spell_column,
        .spell_value = spell_value,
        .summary_name = "import.args",
        .summarize = summarize,
    };
    findings found = {0};
    gk_status status = gk_export_tables(exporter, &format, &found);
    gk_zone_cache_release(&found.zones);
    return status;
}
