/* Exports the CSV files for neo4j-admin database import full, and the arguments that it needs. */
#include "base/byte_search.h"
#include "output/export/csv_folder.h"
#include "output/export/formats.h"
#include "output/export/neo4j_time.h"
#include "value/print.h"

/* The items of an array are separated by the first of these that no item or label contains. The
 * last is always free, since a list that contains it is written as text. */
#define DELIMITERS ";|^~\x1F"

enum { DEFAULT_READ_BUFFER = 4 << 20 };

/* The traits of a value. The format's state is the union of them all. */
enum {
    MULTILINE = GK_HAS_NUL << 1,
    EMPTY_LIST = GK_HAS_NUL << 2,
    HAS_DELIMITER =
        GK_HAS_NUL << 3, /* for an item with the first; each next one has the next bit */
    HAS_LAST_DELIMITER = HAS_DELIMITER << (sizeof DELIMITERS - 2),
};

static unsigned all_traits(const gk_csv_tables *tables) {
    return *(const unsigned *)tables->state;
}

static char delimiter(const gk_csv_tables *tables) {
    unsigned taken = all_traits(tables) / HAS_DELIMITER;
    return DELIMITERS[gk_min((size_t)__builtin_ctz(~taken), strlen(DELIMITERS) - 1)];
}

static inline uint64_t is_control(uint64_t word) {
    return gk_any_byte_below(word, ' ');
}

/* `listed` says that the text is an item of a list, or a label. */
static unsigned traits_of(gk_bytes text, bool listed) {
    unsigned traits = 0;
    for (unsigned i = 0; listed && text.size && DELIMITERS[i]; i++)
        if (memchr(text.data, DELIMITERS[i], text.size)) traits |= (unsigned)HAS_DELIMITER << i;
    for (size_t at; (at = gk_find_byte(text, is_control)) < text.size;) {
        uint8_t byte = text.data[at];
        traits |= byte == 0 ? GK_HAS_NUL : byte == '\n' || byte == '\r' ? MULTILINE : 0;
        text = gk_bytes_after(text, at + 1);
    }
    return traits;
}

static gk_verdict judge_scalar(gk_export_worker *worker, const gk_value *value, bool listed) {
    gk_verdict verdict = {0};
    if (value->type == GK_STRING || value->type == GK_JSON)
        verdict.traits = traits_of(gk_value_text(value), listed);
    if (verdict.traits & (GK_HAS_NUL | HAS_LAST_DELIMITER))
        verdict.reason = "CSV has no way to write one of its characters";
    if (value->type == GK_TIME || value->type == GK_DATETIME)
        verdict.reason = gk_neo4j_time_unsupported(&worker->zones, &value->as.datetime);
    return verdict;
}

/* A list that is written as text is JSON, in which no trait of its items shows. */
static gk_verdict judge_list(gk_export_worker *worker, const gk_value *items, size_t count) {
    unsigned traits = count ? 0 : EMPTY_LIST;
    for (size_t i = 0; i < count; i++) {
        gk_verdict verdict = judge_scalar(worker, &items[i], true);
        if (items[i].type == GK_POINT && items[i].as.point.srid != items->as.point.srid)
            verdict.reason = "the points of a list in Neo4j have one reference system";
        if (count == 1 && items->type == GK_STRING && items->as.string.size == 0)
            verdict.reason = "CSV has no way to write a list of one empty string";
        if (verdict.reason) return (gk_verdict){.reason = verdict.reason};
        traits |= verdict.traits;
    }
    return (gk_verdict){.traits = traits};
}

static gk_verdict judge(gk_export_worker *worker, const gk_value *value, bool of_edge) {
    (void)of_edge;
    if (gk_type_code_item(gk_type_code_of(value)) == GK_JSON)
        return (gk_verdict){"Neo4j has no json",
                            value->type == GK_JSON ? traits_of(gk_value_text(value), false) : 0};
    return value->type == GK_LIST ? judge_list(worker, value->as.list.items, value->as.list.count)
                                  : judge_scalar(worker, value, false);
}

static void analyze(gk_csv_tables *tables, const gk_shape *shape) {
    const gk_key_space *space = shape->spaces[0];
    unsigned *all = tables->state;
    *all |= traits_of(gk_bytes_of(shape->owner), false) | shape->key.traits;
    for (size_t i = 0; i < shape->property_count; i++) {
        *all |= shape->cells[i].verdict.traits;
        if (shape->cells[i].verdict.traits & EMPTY_LIST)
            gk_losses_add(&tables->losses, shape, shape->cells[i].name,
                          "neo4j-admin leaves out an empty list, though graphkiln loads it back");
    }
    for (size_t i = 0; i < gk_shape_label_count(shape); i++) {
        unsigned traits = traits_of(gk_bytes_of(gk_shape_label(shape, i)), true);
        *all |= traits;
        if (traits & HAS_LAST_DELIMITER)
            gk_losses_add(&tables->losses, shape, gk_shape_label(shape, i),
                          "this label has a character that may part labels");
    }
    if (!shape->type && gk_hides_key(space) &&
        (!gk_has_plain_key(space) || shape->key.traits & GK_HAS_NUL))
        gk_losses_add(
            &tables->losses, shape, NULL,
            "the key is no property and can be no id, so it is in a column that is ignored");
}

/* Tells whether the key can serve as the import id. If not, the store's own vertex ids do, and the
 * key's parts are plain properties. */
static bool key_is_id(const gk_csv_tables *tables, const gk_key_space *space) {
    return gk_has_plain_key(space) && !gk_csv_tables_keys_have_nul(tables, space) &&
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

static void start_header(const gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out) {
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

static void format_column(const gk_csv_tables *tables, const gk_csv_table *table, size_t number,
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

static void add_id(const gk_csv_tables *tables, const gk_key_space *space, gk_template *line) {
    if (key_is_id(tables, space))
        gk_template_add_key(line, NULL, space->key->type == GK_STRING ? gk_csv_quote : NULL);
    else
        gk_template_add_id(line, 0);
    gk_buf_add_byte(&line->text, ',');
}

static void start_vertex(const gk_csv_tables *tables, const gk_shape *shape, gk_template *line) {
    const gk_key_space *space = shape->spaces[0];
    size_t labels = gk_shape_label_count(shape);
    if (!key_is_property(tables, space)) add_id(tables, space, line);
    if (key_is_ignored(tables, space)) {
        gk_buf_add_text(&line->text, space->key_count == 1 ? "\"[" : "\"");
        gk_template_add_key(line, gk_spell_json, gk_csv_escape);
        gk_buf_add_text(&line->text, space->key_count == 1 ? "]\"," : "\",");
    }
    for (size_t i = 0; i < labels; i++) {
        if (i) gk_buf_add_byte(&line->scratch, (uint8_t)delimiter(tables));
        gk_buf_add_text(&line->scratch, gk_shape_label(shape, i));
    }
    if (labels) gk_csv_quote(&line->text, gk_buf_bytes(&line->scratch));
}

/* Adds a value's text. Neo4j accepts no quotes inside a point, so they are taken out. */
static void spell(const void *tables, gk_buf *text, const gk_value *value) {
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++) {
        if (i) gk_buf_add_byte(text, (uint8_t)delimiter(tables));
        spell(tables, text, &value->as.list.items[i]);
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

static void summarize(const gk_csv_tables *tables, gk_buf *out) {
    if (delimiter(tables) != ';')
        gk_buf_format(out, "--array-delimiter=U+%04X\n", delimiter(tables));
    if (all_traits(tables) & MULTILINE) gk_buf_add_text(out, "--multiline-fields=true\n");
    if (tables->longest_row > DEFAULT_READ_BUFFER / 2)
        gk_buf_format(out, "--read-buffer-size=%zu\n", 2 * tables->longest_row);
    if (all_traits(tables) & EMPTY_LIST) gk_buf_add_text(out, "#graphkiln --keep-empty-arrays\n");
    /* neo4j-admin refuses a path that has no folder in it. */
    for (size_t i = 0; i < gk_csv_tables_count(tables); i++)
        gk_buf_format(out, "--%s=./%s\n",
                      tables->format->naming.prefixes[gk_csv_tables_at(tables, i)->of_edges],
                      gk_csv_tables_at(tables, i)->file);
}

gk_status gk_export_neo4j(gk_exporter *exporter) {
    static const gk_csv_format format = {
        .target = "Neo4j",
        .naming = {{"nodes", "relationships"}, ".csv", "import.args"},
        .splits_by_ends = true,
        .forbidden = "(){}",
        .judge = judge,
        .analyze = analyze,
        .start_header = start_header,
        .format_column = format_column,
        .add_id = add_id,
        .start_vertex = start_vertex,
        .spelling = spell,
        .summarize = summarize,
    };
    unsigned traits = 0;
    return gk_export_csv_folder(exporter, &format, &traits);
}
