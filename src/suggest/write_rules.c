#include "suggest/write_rules.h"

#include <inttypes.h>

#include "mapping/spec/yaml.h"
#include "suggest/shapes.h"
#include "suggest/steps.h"

const char *gk_format_names(gk_writer *w, gk_suggest_column *const *columns, size_t count,
                            bool as_list) {
    as_list |= count > 1;
    w->scratch.size = 0;
    for (size_t i = 0; i < count; i++) {
        gk_buf_add_text(&w->scratch, i ? ", " : as_list ? "[" : "");
        gk_yaml_print_text(&w->scratch, columns[i]->name);
    }
    gk_buf_add_text(&w->scratch, as_list ? "]" : "");
    return gk_buf_text(&w->scratch);
}

/* Types */

/* Returns a column's type as YAML, or NULL if it needs no declaration. A key of JSON always needs
 * one, since references are read as its type. */
static const char *type_of(gk_writer *w, const gk_suggest_column *column) {
    const gk_suggest_table *table = column->table;
    bool finds = gk_column_is_key(column) || column->choice.indexed;
    gk_type type = finds && column->choice.as_text ? GK_STRING
                   : finds && column->whole        ? GK_INT
                                                   : column->type;
    const char *name = gk_type_code_name((gk_type_code)type);
    bool is_text_list = column->is_list && table->kind == GK_TABLE_CSV;
    bool unsettled =
        table->kind == GK_TABLE_JSON && !column->is_list &&
        (finds ? type != GK_STRING
               : type == GK_FLOAT && column->profile.read_as[__builtin_ctz(GK_AS_INT)]);
    w->scratch.size = 0;
    if (column->format && type != GK_STRING)
        gk_buf_format(&w->scratch, "{type: %s, date_format: %s}", name, column->format);
    else if (is_text_list && column->list.delimiter && !column->list.spaced)
        gk_buf_format(&w->scratch, "{type: \"%s[]\", list_delimiter: \"%c\"}", name,
                      column->list.delimiter);
    else if (is_text_list)
        gk_buf_format(&w->scratch, "\"%s[]\"", name);
    else
        return type != column->given || unsettled || (finds && !table->inputs.size) ? name : NULL;
    return gk_buf_text(&w->scratch);
}

static bool is_property(const gk_suggest_column *column) {
    const gk_suggest_table *table = column->table;
    const gk_dump_layout *dump = table->dump;
    if (gk_column_is_key(column)) return !table->choice.space;
    if (dump) return !dump->members && column->name[0] != '_';
    return !column->parent && !column->fault &&
           (!gk_column_is_used(column) || column->choice.indexed) &&
           !(table->choice.kind == column && table->choice.kind_is_used);
}

void gk_write_types(gk_writer *w) {
    const gk_suggest_column *column;
    gk_begin_block(w, "types");
    for (size_t i = 0; (column = gk_column_at(&w->table->columns, i)); i++) {
        const gk_suggest_note *doubt = &column->doubt;
        if (!is_property(column)) continue;
        if (doubt->text && !w->inactive) {
            gk_write_unsure(w, "%s%s", doubt->text, doubt->other ? ":" : ".");
            if (doubt->other) gk_write_alternative(w, "%t: %s", column->name, doubt->other);
        }
        const char *type = type_of(w, column);
        if (type) gk_write_line(w, "%t: %s", column->name, type);
    }
    gk_end_block(w);
}

/* References */

static const char *with_suffix(gk_writer *w, const gk_suggest_column *column, const char *suffix) {
    w->scratch.size = 0;
    gk_buf_format(&w->scratch, "%s%s", column->name, suffix);
    return gk_buf_text(&w->scratch);
}

/* Returns the other reading's target, if a single column can refer to it. */
static const gk_suggest_table *alternative_of(const gk_suggest_column *column) {
    const gk_suggest_table *alternative = column->choice.link.alternative;
    return alternative && gk_single_key(alternative) ? alternative : NULL;
}

static void write_reference(gk_writer *w, const char *end, const gk_suggest_column *column) {
    const gk_link *link = &column->choice.link;
    const gk_suggest_column *slice;
    bool unlisted = link->target && !link->target->inputs.size;
    for (size_t i = 0; link->sliced && (slice = gk_column_at(&column->slices, i)); i++)
        unlisted |= !slice->choice.link.target->inputs.size;
    bool missing = unlisted || column->dangling || w->suggestion->many_dangle;
    const char *rest = !missing ? "" : link->by ? ", missing: skip" : ", missing: create";
    if (link->embeds)
        gk_write_line(w, "%s: %t", end, column->name);
    else if (link->sliced && gk_column_at(&column->slices, 1))
        gk_write_line(w, "%s: {label: {column: %t}, key: %t%s}", end,
                      with_suffix(w, column, GK_LABEL_SUFFIX), column->name, rest);
    else if (link->sliced)
        gk_write_line(w, "%s: {label: %t, key: %t%s}", end,
                      gk_column_at(&column->slices, 0)->choice.label, column->name, rest);
    else if (link->target && link->by)
        gk_write_line(w, "%s: {label: %t, by: %t, key: %t%s}", end,
                      gk_space_of(link->target)->choice.label, link->by->name, column->name, rest);
    else if (link->target)
        gk_write_line(w, "%s: {label: %t, key: %s%s}", end, gk_space_of(link->target)->choice.label,
                      link->part_count
                          ? gk_format_names(w, link->parts, link->part_count, true)
                          : gk_format_names(w, (gk_suggest_column *const *)&column, 1, false),
                      rest);
}

static void write_other_target(gk_writer *w, const char *end, const gk_suggest_column *column) {
    const gk_link *link = &column->choice.link;
    const gk_suggest_table *alternative = alternative_of(column);
    gk_quoted name = gk_quote_name(column->name);
    const char *target =
        link->sliced ? "the labels that its rows name" : link->target->choice.label;
    bool is_end = column->table->choice.is_edges;
    bool unlisted = is_end && link->target && !link->target->inputs.size &&
                    !gk_column_is(column, GK_NAME_BLANK);
    if (alternative)
        gk_write_unsure(w, "%s is taken to refer to %s, but may refer to %s:", name.text, target,
                        alternative->choice.label);
    else if (unlisted)
        gk_write_unsure(
            w,
            "no file has the keys in %s, so they make vertices of their own. If they are the "
            "numbers of another file's rows, add those to it and suggest again.",
            name.text);
    else if (is_end)
        gk_write_unsure(
            w,
            "%s is taken to refer to %s, but may be another kind of thing. For that, add "
            "`Other: {key: id}` to the labels, and use:",
            name.text, target);
    else
        gk_write_unsure(
            w, "%s is taken to refer to %s, but may be a plain value. For that, remove this edge.",
            name.text, target);
    if (alternative || (is_end && !unlisted))
        gk_write_alternative(w, "%s: {label: %t, key: %t, missing: create}", end,
                             alternative ? gk_space_of(alternative)->choice.label : "Other",
                             column->name);
}

static void write_end(gk_writer *w, const char *end, const gk_suggest_column *column) {
    const gk_link *link = &column->choice.link;
    if (link->unsure && !w->inactive) write_other_target(w, end, column);
    if (column->dangling)
        gk_write_warning(
            w, "%" PRIu64 " of %" PRIu64 " references dangle in %s: no row has their key. %s.",
            column->dangling, column->profile.values, gk_quote_name(column->name).text,
            link->by ? "They are left out" : "Those vertices are made");
    else if (w->suggestion->many_dangle && !link->embeds)
        gk_write_remark(w, "Many references dangle, and these may too.");
    write_reference(w, end, column);
}

/* Edges */

/* A table's type may come from a column, whose absent values then leave the fixed one. */
static void write_edge_table(gk_writer *w) {
    const gk_suggest_table *table = w->table;
    const gk_suggest_column *kind = table->choice.is_edges ? table->choice.kind : NULL;
    const char *from_column = kind && gk_column_absent(kind) ? "- type: {column: %t, default: %t}"
                                                             : "- type: {column: %t}";
    gk_begin_block(w, "edges");
    if (kind && table->choice.kind_unsure) {
        gk_write_unsure(w,
                        table->choice.kind_is_used
                            ? "%s is taken for the edges' type, but may be a property:"
                            : "%s is kept as a property, but may be the edges' type:",
                        gk_quote_name(kind->name).text);
        gk_write_alternative(w, table->choice.kind_is_used ? "- type: %t" : from_column,
                             table->choice.kind_is_used ? table->choice.type : kind->name,
                             table->choice.type);
    }
    if (kind && table->choice.kind_is_used)
        gk_write_line(w, from_column, kind->name, table->choice.type);
    else
        gk_write_line(w, "- type: %t", table->choice.type);
    w->indent += 2;
    write_end(w, "from", table->choice.ends[0]);
    write_end(w, "to", table->choice.ends[1]);
    if (table->choice.replaces && !w->is_trial) gk_write_line(w, "replace: true");
    gk_write_types(w);
    w->indent -= 2;
    gk_end_block(w);
}

static void write_unlinked(gk_writer *w, const gk_suggest_column *column) {
    const gk_suggest_table *alternative = alternative_of(column);
    gk_quoted name = gk_quote_name(column->name);
    if (!alternative || column->choice.is_part) return;
    const char *but = column->choice.spelled_differently
                          ? ", but that key is text, in which 12.0 is not 12."
                      : w->table->choice.is_edges         ? ", but an edge cannot start at an edge."
                      : column->parent || column->is_list ? "."
                                                          : NULL;
    gk_write_unsure(w, "%s is left as a property, and may refer to %s%s", name.text,
                    alternative->choice.label, but ? but : ":");
    if (!but)
        gk_write_alternative(
            w, "- {type: %t, from: row, to: {label: %t, key: %t, missing: create}}",
            column->choice.link.type, gk_space_of(alternative)->choice.label, column->name);
}

static void write_link(gk_writer *w, const gk_suggest_column *column) {
    const gk_link *link = &column->choice.link;
    gk_write_line(w, "- type: %t", link->type);
    w->indent += 2;
    gk_write_line(w, "from: row");
    write_end(w, "to", column);
    w->scratch.size = 0;
    if (link->part_count && gk_write_presence(&w->scratch, column))
        gk_write_line(w, "when: %t", gk_buf_text(&w->scratch));
    if (!link->embeds && gk_member_is_complete(column) && column->parent->is_list)
        gk_write_line(w, "properties_from: %t", with_suffix(w, column->parent, GK_ITEM_SUFFIX));
    if (link->replaces && !w->is_trial) gk_write_line(w, "replace: true");
    w->indent -= 2;
}

/* Vertices */

static void write_extra_labels(gk_writer *w) {
    const gk_suggest_table *table = w->table;
    const gk_suggest_column *kind = table->choice.kind;
    bool shared = table->choice.space != NULL;
    if (kind && !table->choice.kind_is_used) {
        gk_write_unsure(w, "%s is kept as a property, but may be the vertices' label:",
                        gk_quote_name(kind->name).text);
        gk_set_inactive(w, true);
    }
    if (kind)
        gk_write_line(w, shared ? "extra_labels: [{column: %t}, %t]" : "extra_labels: {column: %t}",
                      with_suffix(w, kind, gk_column_is_key(kind) ? GK_LABEL_SUFFIX : ""),
                      table->choice.label);
    gk_set_inactive(w, false);
    if (shared && !table->choice.kind_is_used)
        gk_write_line(w, "extra_labels: %t", table->choice.label);
}

static void write_vertices(gk_writer *w) {
    const gk_suggest_table *table = w->table;
    const gk_suggest_column *column;
    gk_begin_block(w, "vertices");
    if (table->choice.space || table->choice.kind) {
        gk_write_line(w, "- role: row");
        w->indent += 2;
        gk_write_line(w, "label: %t", gk_space_of(table)->choice.label);
        write_extra_labels(w);
        if (table->choice.space) gk_write_line(w, "key: %t", table->choice.key[0]->name);
        if (table->choice.space) gk_write_types(w);
        w->indent -= 2;
    } else {
        gk_write_line(w, "- {role: row, label: %t}", table->choice.label);
    }
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        if (column->choice.link.embeds)
            gk_write_line(
                w, "- {role: %t, label: %t, key: %t, properties_from: %t}", column->name,
                column->choice.link.target->choice.label, column->name,
                with_suffix(w, column->parent, column->parent->is_list ? GK_ITEM_SUFFIX : ""));
    gk_end_block(w);
}

/* A row is an edge if it has a start. The ids only join the two, and so are no properties. */
static void write_dump(gk_writer *w, const gk_dump_layout *dump) {
    const char *label = w->table->choice.label;
    const char *taken = dump->members ? "properties_from: properties"
                                      : "except: [_id, _labels, _start, _end, _type, from, to]";
    gk_write_line(w, dump->members ? "let: {from: start.id, to: \"`end`.id\"}"
                                   : "let: {from: _start, to: _end, _labels: \"[name IN "
                                     "split(_labels, ':') WHERE name <> '']\"}");
    gk_write_line(w, dump->members ? "ignore: [type, start, end]" : "empty: absent");
    gk_write_line(w, "vertices:");
    gk_write_line(w, "  - when: from IS NULL");
    w->indent += 4;
    gk_write_line(w, "label: %t", label);
    gk_write_line(w, "key: %s", dump->id);
    gk_write_line(w, "extra_labels: {column: %s}", dump->labels);
    gk_write_line(w, taken);
    gk_write_types(w);
    w->indent -= 4;
    gk_write_line(w, "edges:");
    gk_write_line(w, "  - when: from IS NOT NULL");
    w->indent += 4;
    gk_write_line(w, "type: {column: %s}", dump->type);
    gk_write_line(w, "from: {label: %t, key: from, missing: create}", label);
    gk_write_line(w, "to: {label: %t, key: to, missing: create}", label);
    gk_write_line(w, taken);
    gk_write_types(w);
    w->indent -= 4;
}

void gk_write_rules(gk_writer *w) {
    const gk_suggest_table *table = w->table;
    gk_suggest_column *const *ends = table->choice.ends;
    const gk_suggest_column *column;
    if (table->dump) {
        write_dump(w, table->dump);
        return;
    }
    if (table->choice.may_be_mixed)
        gk_write_unsure(w,
                        "all rows are taken for vertices, but those with %s may be edges between "
                        "the others. For that, put them in a file of their own and suggest again.",
                        gk_quote_name(ends[0]->name).text);
    if (table->choice.shape_unsure) {
        gk_write_unsure(
            w, "the rows are taken for %s, but may be %s. For that, replace the rules below with:",
            table->choice.is_edges ? "edges" : "vertices",
            table->choice.is_edges ? "vertices" : "edges");
        gk_set_inactive(w, true);
        if (table->choice.is_edges)
            gk_write_line(w, "vertices: {label: Row}");
        else
            write_edge_table(w);
        gk_set_inactive(w, false);
    }
    (table->choice.is_edges ? write_edge_table : write_vertices)(w);
    if (!table->choice.is_edges) gk_begin_block(w, "edges");
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        if (!table->choice.is_edges || (column != ends[0] && column != ends[1]))
            (gk_column_is_link(column) ? write_link : write_unlinked)(w, column);
    if (!table->choice.is_edges) gk_end_block(w);
}
