#include "dialect/neo4j/table_header.h"

#include "base/text.h"

#define MEMBERS "members of structs and maps"

const gk_yaml *gk_neo4j_read_header_file(gk_neo4j_import *import, const char *path) {
    gk_translator *tr = import->tr;
    const gk_neo4j_flags *flags = &import->flags;
    const gk_file_head *file = gk_peek_file(tr, path, flags->encoding);
    gk_translator_locate(tr, path, file->count ? file->numbers[gk_min(file->count - 1, 2)] : 1);
    if (file->count == 0 || file->count > 2)
        gk_translator_fail(
            tr, "as the header of Parquet files, this needs one line, or two with their columns in "
                "the second; if it has rows, give it its own --nodes or --relationships");
    gk_yaml *lines = gk_yaml_new_list(tr);
    for (size_t i = 0; i < file->count; i++)
        gk_yaml_add(tr, lines,
                    gk_peek_fields(tr, file->lines[i], flags->delimiter ? flags->delimiter : ",",
                                   gk_neo4j_quote(flags)));
    if (lines->items[0]->count != lines->items[file->count - 1]->count)
        gk_translator_fail(tr, "the two lines differ in length; name a column under each cell");
    return lines;
}

bool gk_table_heads_equal(const gk_table_head *a, const gk_table_head *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = strcmp(a->columns[i].name, b->columns[i].name) == 0 &&
                a->columns[i].kind == b->columns[i].kind &&
                a->columns[i].type == b->columns[i].type;
    return equal;
}

/* Returns the number of the column that a header file means by one of its cells. */
static size_t find_column(gk_translator *tr, const gk_neo4j_header *header, const gk_yaml *lines,
                          size_t cell) {
    const gk_table_head *table = header->table;
    const char *name = lines->count == 2 ? gk_yaml_text_at(lines->items[1], cell) : NULL;
    size_t found = name ? 0 : cell;
    while (name && found < table->count && strcmp(table->columns[found].name, name) != 0)
        found++;
    if (found < table->count) return found;
    tr->at = lines->at;
    if (name)
        gk_translator_fail(tr, "%s has no column %s; correct the name", header->path,
                           gk_quote_name(name).text);
    gk_translator_fail(tr,
                       "there are %zu cells, but %s has only %zu columns; give each one cell, or "
                       "name the columns in a second line",
                       lines->items[0]->count, header->path, table->count);
}

/* Sets the header's cells as they are written, and returns the column of each. Those columns that a
 * header file leaves out come last, with empty cells. */
static gk_ptrs place_cells(gk_translator *tr, const gk_yaml *lines, gk_neo4j_header *header) {
    const gk_table_head *table = header->table;
    gk_yaml *written = gk_yaml_new_list(tr);
    bool *listed = gk_translator_alloc(tr, table->count);
    gk_ptrs columns = {0};
    for (size_t i = 0; lines && i < lines->items[0]->count; i++) {
        size_t found = find_column(tr, header, lines, i);
        listed[found] = true;
        gk_yaml_add(tr, written, lines->items[0]->items[i]);
        gk_ptrs_add(tr, &columns, &table->columns[found]);
    }
    for (size_t i = 0; i < table->count; i++) {
        if (listed[i]) continue;
        if (lines)
            gk_translator_note(tr, "the column %s is left out, since %s does not have it",
                               gk_quote_name(table->columns[i].name).text, lines->at.path);
        gk_yaml_add_text(tr, written, lines ? "" : table->columns[i].name);
        gk_ptrs_add(tr, &columns, &table->columns[i]);
    }
    header->written = written;
    return columns;
}

/* Neo4j reads a number as a count from 1970 where the cell wants a date. Returns the expression for
 * that, or NULL for any other cell. */
static const char *from_epoch(gk_translator *tr, const gk_header_cell *cell) {
    static const char *const epochs[][3] = {{"date", "1970-01-01", "days"},
                                            {"datetime", "1970-01-01T00:00Z", "microseconds"},
                                            {"localdatetime", "1970-01-01T00:00", "microseconds"}};
    const char *type = gk_header_cell_type(cell);
    const char *column = gk_quote_identifier(tr, cell->column);
    if (!gk_type_is_number(gk_type_code_item(cell->given)) ||
        !(strstr(type, "date") || strstr(type, "time")))
        return NULL;
    for (size_t i = 0; cell->given == GK_INT && i < GK_COUNT(epochs); i++)
        if (strcmp(type, epochs[i][0]) == 0)
            return gk_translator_format(
                tr, "CASE WHEN %s IS NOT NULL THEN %s('%s') + duration({%s: %s}) END", column, type,
                epochs[i][1], epochs[i][2], column);
    gk_translator_fail(tr,
                       "the column %s has numbers, which cannot be read as %s; write it with "
                       "Parquet's own type for that",
                       gk_quote_name(cell->column).text, type);
}

/* Gives a property the value that Neo4j makes of its column, where a mapping would make another. */
static void convert_as_neo4j(gk_translator *tr, const gk_table_column *column, gk_header_cell *cell,
                             gk_yaml *lets) {
    bool is_text = strcmp(gk_header_cell_type(cell), "string") == 0;
    const char *derived =
        column->kind == GK_ARROW_BINARY && is_text
            ? gk_translator_format(tr, "'0x' + toUpper(%s)", gk_quote_identifier(tr, cell->column))
            : from_epoch(tr, cell);
    if (derived) {
        cell->column =
            gk_translator_format(tr, "%s as %s", cell->column, gk_header_cell_type(cell));
        gk_yaml_set_text(tr, lets, cell->column, derived);
    }
    if (!cell->type && column->kind == GK_ARROW_DECIMAL)
        cell->type = gk_yaml_new_text(tr, "string");

    /* For a column of lists, a type without brackets is that of the items. */
    if (!cell->type || column->kind != GK_ARROW_LIST || strchr(gk_header_cell_type(cell), '['))
        return;
    gk_yaml *list = gk_yaml_new_map(tr);
    for (size_t i = 0; cell->type->kind == GK_YAML_MAP && i < cell->type->count; i++)
        if (strcmp(gk_yaml_key(cell->type, i)->text, "size") != 0)
            gk_yaml_set(tr, list, gk_yaml_key(cell->type, i)->text, gk_yaml_value(cell->type, i));
    gk_yaml_set_text(tr, list, "type", gk_translator_format(tr, "%s[]", gk_header_cell_type(cell)));
    cell->type = list;
}

void gk_neo4j_read_table_header(gk_neo4j_import *import, const gk_yaml *lines,
                                gk_neo4j_header *header) {
    gk_translator *tr = import->tr;
    gk_ptrs columns = place_cells(tr, lines, header);
    if (lines) {
        header->path = lines->at.path;
        header->line = lines->at.line;
    }
    gk_neo4j_read_header(import, header);
    gk_yaml *lets = gk_yaml_new_map(tr);
    const char *nested = NULL;
    for (size_t i = 0; i < columns.count; i++) {
        const gk_table_column *column = columns.items[i];
        gk_header_cell *cell = header->all.items[i];
        cell->column = column->name;
        cell->given = column->type;
        if (cell->typed && !cell->type && column->type != GK_STRING)
            cell->type = gk_yaml_new_text(tr, "string");
        if (cell->kind != GK_CELL_PROPERTY) continue;
        if (column->kind != GK_ARROW_STRUCT && column->kind != GK_ARROW_MAP) {
            convert_as_neo4j(tr, column, cell, lets);
            continue;
        }
        if (cell->typed)
            gk_translator_fail(tr,
                               "the column %s is a struct or a map, whose members have their own "
                               "types; take the type out of its header",
                               gk_quote_name(column->name).text);
        const char *quoted = gk_quote_identifier(tr, column->name);
        nested = gk_translator_format(tr, "%s%s%s: %s", nested ? nested : "", nested ? ", " : "",
                                      quoted, quoted);
        cell->name = NULL;
    }
    header->lets = lets;
    if (!nested) return;
    header->members = MEMBERS;
    gk_yaml_set_text(tr, lets, MEMBERS, gk_translator_format(tr, "flattenMap({%s})", nested));
}
