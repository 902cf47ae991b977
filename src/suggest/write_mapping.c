#include "suggest/write_mapping.h"

#include <inttypes.h>

#include "base/text.h"
#include "mapping/spec/yaml.h"

static void add_pair(gk_buf *out, const char *before, const char *text, const char *after) {
    gk_buf_add_text(out, before);
    gk_yaml_print_text(out, text);
    gk_buf_add_text(out, after);
}

static void add_outliers(gk_buf *out, const gk_suggest_column *column) {
    gk_buf_format(out, "    # Unsure: %s is left as text because of %s",
                  gk_quote_name(column->name).text, column->profile.first_outlier.text);
    if (column->profile.outliers > 1)
        gk_buf_format(out, " and %" PRIu64 " more", column->profile.outliers - 1);
    gk_buf_format(out, ". Its other values are %ss%s.\n",
                  gk_type_code_name((gk_type_code)column->near_type),
                  column->profile.marked ? ", or marks to list in the source's nulls" : "");
}

static void add_doubts(gk_buf *out, const gk_suggest_table *table) {
    for (const gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        gk_quoted name = gk_quote_name(column->name);
        const gk_suggest_table *other = column->target ? column->target : column->possible_target;
        if (column->doubt)
            gk_buf_format(out, "    # Unsure: %s is left as text. It may be a %s%s.\n", name.text,
                          gk_type_code_name((gk_type_code)gk_profile_type(&column->profile)),
                          column->doubt);
        if (column->near_type) add_outliers(out, column);
        if (other && other->key && !gk_suggest_is_reference(table, column))
            gk_buf_format(out, "    # Unsure: %s is left as a property. It may refer to %s%s.\n",
                          name.text, gk_quote_name(other->name).text,
                          column->spelled_differently
                              ? ", but that key is text, in which 12.0 is not 12"
                              : "");
    }
}

static void add_types(gk_buf *out, const gk_suggest_table *table) {
    const char *heading = "    types:\n";
    add_doubts(out, table);
    for (const gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        if (column->type == column->given || gk_suggest_is_reference(table, column)) continue;
        gk_buf_add_text(out, heading);
        add_pair(out, "      ", column->name, ": ");
        gk_buf_format(out, "%s\n", gk_type_code_name((gk_type_code)column->type));
        heading = "";
    }
}

static void add_key(gk_buf *out, const gk_suggest_table *table) {
    if (!table->key) {
        gk_buf_add_text(out, "    # No column looks like a key, so each row is a new vertex.\n");
        return;
    }
    if (!table->source) gk_buf_add_text(out, "    # No file lists these; the edges make them.\n");
    if (table->key_unsure)
        gk_buf_add_text(
            out, "    # Unsure: this column's values are all different, but that may be chance.\n");
    add_pair(out, "    key: ", table->key->name, "\n");
    if (table->conflicts)
        gk_buf_format(out,
                      "    # Unsure: keys repeat, with %" PRIu64
                      " differing value%s, which this drops.\n    on_conflict: first\n",
                      table->conflicts, table->conflicts == 1 ? "" : "s");
}

static void add_declarations(gk_buf *out, const gk_suggestion *suggestion, bool edges) {
    const char *heading = edges ? "\nedge_types:\n" : "\nlabels:\n";
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        const gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        size_t start = out->size;
        if (!table->ends[0] == edges) continue;
        gk_buf_add_text(out, heading);
        add_pair(out, "  ", table->name, ":\n");
        size_t named = out->size;
        if (!edges) add_key(out, table);
        add_types(out, table);
        if (out->size == named)
            out->size = start;
        else
            heading = "";
    }
}

static void add_files(gk_buf *out, const gk_suggest_table *table, const char *folder) {
    size_t count = GK_LENGTH(char *, &table->paths);
    if (count == 0) return;
    gk_buf_add_text(out, count == 1 ? "    file:" : "    file:\n");
    for (size_t i = 0; i < count; i++) {
        const char *path = GK_ITEMS(const char *, &table->paths)[i];
        size_t size = folder ? strlen(folder) : 0;
        bool inside = size && strncmp(path, folder, size) == 0 && path[size] == '/' &&
                      strcmp(path + size, "/-") != 0;
        add_pair(out, count == 1 ? " " : "      - ", inside ? path + size + 1 : path, "\n");
    }
}

/* Returns whether a header looks like a row. If all columns are text, only its spelling can
 * tell. */
static bool has_odd_header(const gk_suggest_table *table) {
    bool odd = false;
    for (size_t i = 0; i < table->width; i++) {
        if (table->columns[i].type != GK_STRING) return false;
        odd |= strpbrk(table->columns[i].name, "0123456789,@") || table->columns[i].words.count > 3;
    }
    return odd;
}

static void add_format(gk_buf *out, const gk_suggest_table *table) {
    static const char *const markers[] = GK_NULL_MARKERS;
    const char *before = "    nulls: [";
    if (table->options.csv.skip)
        gk_buf_format(out, "    skip: %" PRIu64 "\n", table->options.csv.skip);
    if (table->width == 0)
        gk_buf_add_text(
            out,
            "    # Unsure: the file is empty. Name its columns here.\n    header: [column_1]\n");
    else if (table->headerless)
        gk_buf_add_text(out, "    # Unsure: the first line looks like a row, not a header. Name "
                             "the columns here.\n");
    else if (has_odd_header(table))
        gk_buf_add_text(out, "    # Unsure: the first line is taken for the header. If it is a "
                             "row, list the columns in header, without skip.\n");
    for (size_t i = 0; i < table->options.csv.header_count; i++)
        add_pair(out, i ? ", " : "    header: [", table->options.csv.header[i],
                 i + 1 == table->options.csv.header_count ? "]\n" : "");
    if (table->short_rows)
        gk_buf_format(out,
                      "    # Unsure: %" PRIu64
                      " rows end early. Their last columns are taken to be empty.\n"
                      "    missing_fields: absent\n",
                      table->short_rows);
    for (size_t i = 0; i < GK_COUNT(markers); i++) {
        if (!(table->markers >> i & 1)) continue;
        gk_buf_format(out, "%s'%s'%s", before, markers[i], table->markers >> i == 1 ? "]\n" : "");
        before = ", ";
    }
}

static void add_ignored(gk_buf *out, const gk_suggest_table *table) {
    const char *heading = "    ignore:\n";
    for (size_t i = 0; i < table->width; i++) {
        if (!table->columns[i].fault) continue;
        gk_buf_format(out, "%s      # Unsure: this column is left out, as %s.\n", heading,
                      table->columns[i].fault);
        add_pair(out, "      - ", table->columns[i].name, "\n");
        heading = "";
    }
}

/* An edge file's row without both keys would be a bad row. */
static void add_filter(gk_buf *out, const gk_suggest_table *table) {
    gk_buf test = {0};
    for (size_t i = 0; table->ends[0] && i < 2; i++) {
        const gk_suggest_column *end = table->ends[i];
        if (!end->absent) continue;
        gk_buf_format(out, "    # %" PRIu64 " row%s no %s, and so no edge.\n", end->absent,
                      end->absent == 1 ? " has" : "s have", gk_quote_name(end->name).text);
        bool is_text = end->given == GK_STRING;
        gk_buf_format(&test, "%s%s`", test.size ? " AND " : "",
                      !is_text       ? ""
                      : table->typed ? "trim(toString("
                                     : "trim(");
        for (const char *at = end->name; *at; at++)
            gk_buf_format(&test, *at == '`' ? "`%c" : "%c", *at);
        gk_buf_add_text(&test, !is_text       ? "` IS NOT NULL"
                               : table->typed ? "`)) <> ''"
                                              : "`) <> ''");
    }
    if (test.size) add_pair(out, "    where: ", gk_buf_text(&test), "\n");
    out->failed |= test.failed;
    gk_buf_release(&test);
}

static void add_reference(gk_buf *out, const char *end, const gk_suggest_column *column) {
    if (column->unsure)
        gk_buf_add_text(
            out, "        # Unsure: the values fit this label, but the names do not settle it.\n");
    if (column->dangling)
        gk_buf_format(
            out, "        # %" PRIu64 " of %" PRIu64 " references dangle: no row has their key.\n",
            column->dangling, column->profile.values);
    gk_buf_format(out, "        %s: ", end);
    add_pair(out, "{label: ", column->target->name, ", ");
    add_pair(out, "key: ", column->name,
             column->dangling || !column->target->source ? ", missing: create}\n" : "}\n");
}

static void add_rules(gk_buf *out, const gk_suggest_table *table) {
    if (table->ends[0]) {
        add_pair(out, "    edges:\n      - type: ", table->name, "\n");
        add_reference(out, "from", table->ends[0]);
        add_reference(out, "to", table->ends[1]);
        return;
    }
    const char *heading = "    edges:\n";
    add_pair(out, "    vertices:\n      - {role: row, label: ", table->name, "}\n");
    for (const gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        if (!column->target) continue;
        gk_buf_add_text(out, heading);
        add_pair(out, "      - type: ", column->edge_type, "\n        from: row\n");
        add_reference(out, "to", column);
        heading = "";
    }
}

static void add_source(gk_buf *out, const gk_suggest_table *table, const char *folder) {
    add_pair(out, "  - name: ", table->source, "");
    gk_buf_format(out, " # %" PRIu64 " row%s\n", table->rows, table->rows == 1 ? "" : "s");
    if (table->first_bad_row)
        gk_buf_format(
            out,
            "    # To correct before building, or to pass over with --max-bad-rows: %" PRIu64
            " bad row%s. The first:\n    # %s\n",
            table->bad_rows, table->bad_rows == 1 ? "" : "s", table->first_bad_row);
    add_files(out, table, folder);
    (table->typed ? add_ignored : add_format)(out, table);
    add_filter(out, table);
    add_rules(out, table);
}

void gk_suggest_write_mapping(const gk_suggestion *suggestion, const char *folder, gk_buf *out) {
    gk_buf_add_text(out, "# Suggested by graphkiln from every row. Rename what you like, and check "
                         "the lines that say Unsure.\n");
    add_declarations(out, suggestion, false);
    add_declarations(out, suggestion, true);
    gk_buf_add_text(out, "\nsources:\n");
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++)
        if (gk_suggest_table_at(suggestion, i)->source)
            add_source(out, gk_suggest_table_at(suggestion, i), folder);
}
