/* A header as a whole: its columns, and whether they make sense together. */
#include "base/text.h"
#include "dialect/neo4j/neo4j.h"

/* `names` has the columns so far, and `properties` their properties. */
static void add_cell(gk_neo4j_import *import, gk_neo4j_header *header, gk_yaml *names,
                     gk_yaml *properties) {
    gk_translator *tr = import->tr;
    const char *text = gk_yaml_text_at(header->written, names->count);
    gk_header_cell *cell = gk_translator_alloc(tr, sizeof *cell);
    bool rename = !*text || gk_yaml_has(names, text);
    cell->column = rename ? gk_translator_format(tr, "%s%scolumn %zu", text, *text ? " in " : "",
                                                 names->count + 1)
                          : text;
    header->renamed |= rename;
    gk_neo4j_read_cell(import, text, header, cell);
    if (cell->kind == GK_CELL_PROPERTY && !cell->name)
        gk_translator_fail(tr, "the column %s has no name; give it one, or make it :IGNORE",
                           gk_quote_name(text).text);
    if (cell->name && gk_yaml_has(properties, cell->name))
        gk_translator_fail(tr, "two columns give the property %s; rename one, or make it :IGNORE",
                           gk_quote_name(cell->name).text);
    if (cell->name) gk_yaml_add_text(tr, properties, cell->name);
    gk_yaml_add_text(tr, names, cell->column);
    gk_ptrs_add(tr, &header->all, cell);
    gk_ptrs_add(tr, &header->cells[cell->kind], cell);
}

static void check_one_space(gk_translator *tr, const gk_neo4j_header *header, gk_cell_kind kind) {
    for (size_t i = 1; i < header->cells[kind].count; i++)
        if (!gk_same_text(gk_header_at(header, kind, i)->space,
                          gk_header_at(header, kind, 0)->space))
            gk_translator_fail(
                tr,
                "the columns %s and %s are parts of one id, and must be in one id space; "
                "keep one as the id, and make the other a property",
                gk_quote_name(gk_header_at(header, kind, 0)->column).text,
                gk_quote_name(gk_header_at(header, kind, i)->column).text);
}

static void check_neo4j(gk_translator *tr, const gk_neo4j_header *header) {
    static const char *const words[] = {[GK_CELL_START] = ":START_ID", [GK_CELL_END] = ":END_ID"};
    /* In Neptune's openCypher format, a relationship has one :ID beside its ends. */
    bool edge_id = header->edges && header->cells[GK_CELL_ID].count == 1 &&
                   header->cells[GK_CELL_START].count + header->cells[GK_CELL_END].count;
    for (gk_cell_kind kind = GK_CELL_ID + edge_id; kind < GK_CELL_KINDS; kind++) {
        size_t count = header->cells[kind].count;
        if (count && (kind >= GK_CELL_START) != header->edges)
            gk_translator_fail(tr, "the column %s is for %s, but the file is given to --%s",
                               gk_quote_name(gk_header_at(header, kind, 0)->column).text,
                               header->edges ? "nodes" : "relationships",
                               header->edges ? "relationships" : "nodes");
        if (!count && header->edges && (kind == GK_CELL_START || kind == GK_CELL_END))
            gk_translator_fail(
                tr,
                "the header has no %s column; add that, or name a header file first in the group",
                words[kind]);
        check_one_space(tr, header, kind);
    }
    if (header->cells[GK_CELL_TYPE].count > 1)
        gk_translator_fail(tr, "the header has two :TYPE columns; keep one");
}

/* An edge's ~label is its type. */
static void check_neptune(gk_translator *tr, gk_neo4j_header *header) {
    static const char *const words[] = {[GK_CELL_ID] = "~id", "~label", "~from", "~to"};
    for (gk_cell_kind kind = GK_CELL_ID; kind <= GK_CELL_END; kind++) {
        size_t count = header->cells[kind].count;
        bool needed = kind == GK_CELL_ID || (header->edges && kind >= GK_CELL_START);
        if (count > 1 || (needed && !count))
            gk_translator_fail(tr, "the header has %s %s column; it needs one",
                               count ? "more than one" : "no", words[kind]);
    }
    if (!header->edges) return;
    header->cells[GK_CELL_TYPE] = header->cells[GK_CELL_LABEL];
    header->cells[GK_CELL_LABEL] = (gk_ptrs){0};
}

void gk_neo4j_read_header(gk_neo4j_import *import, gk_neo4j_header *header) {
    gk_translator *tr = import->tr;
    gk_yaml *names = gk_yaml_new_list(tr);
    gk_yaml *properties = gk_yaml_new_list(tr);
    gk_translator_locate(tr, header->path, header->line, 0);
    bool has_ends = false;
    for (size_t i = 0; i < header->written->count; i++) {
        gk_cell_kind kind = gk_neptune_kind(gk_yaml_text_at(header->written, i));
        header->neptune |= kind != GK_CELL_PROPERTY;
        has_ends |= kind >= GK_CELL_START;
    }
    /* Neptune goes by the header alone, whichever flag names the file. */
    if (header->neptune) header->edges = has_ends;
    while (names->count < header->written->count)
        add_cell(import, header, names, properties);
    if (header->neptune)
        check_neptune(tr, header);
    else
        check_neo4j(tr, header);
}
