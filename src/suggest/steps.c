#include "suggest/steps.h"

#include <inttypes.h>

#include "mapping/spec/quote.h"
#include "suggest/columns.h"

static void add_item_name(gk_buf *out, const gk_suggest_column *list) {
    gk_buf name = {0};
    gk_buf_format(&name, "%s" GK_ITEM_SUFFIX, list->name);
    gk_add_identifier(out, gk_buf_text(&name));
    out->failed |= name.failed;
    gk_buf_release(&name);
}

static void add_path(gk_buf *out, const gk_suggest_column *column) {
    if (!column->parent) {
        gk_add_identifier(out, column->name);
        return;
    }
    gk_buf_add_text(out, "member(");
    if (column->parent->is_list)
        add_item_name(out, column->parent);
    else
        add_path(out, column->parent);
    gk_buf_add_text(out, ", ");
    gk_add_string_literal(out, column->member);
    gk_buf_add_byte(out, ')');
}

bool gk_column_is_used(const gk_suggest_column *column) {
    return gk_column_is_link(column) || column->choice.is_part;
}

static bool has_used_member(const gk_suggest_column *column) {
    for (const gk_suggest_column *member = column->first_member; member;
         member = member->next_member)
        if (gk_column_is_used(member) || has_used_member(member)) return true;
    return false;
}

bool gk_write_each(gk_buf *out, const gk_suggest_column *column) {
    if (!column->is_list || !has_used_member(column)) return false;
    add_path(out, column);
    return true;
}

/* Returns the markers that a column's `let` removes, since the source's `nulls` cannot. */
static unsigned own_nulls(const gk_suggest_column *column) {
    bool typed = column->type != GK_STRING || gk_column_is_used(column) ||
                 gk_profile_is_whole(&column->profile);
    return column->nulls & ((column->profile.bare_markers & ~column->table->nulls) |
                            (typed ? column->profile.quoted_markers : 0));
}

/* Puts what has been written from `start` on between two texts. */
static void wrap(gk_buf *out, size_t start, const char *before, const char *after) {
    size_t size = strlen(before);
    if (!gk_buf_extend(out, size)) return;
    memmove(out->data + start + size, out->data + start, out->size - size - start);
    memcpy(out->data + start, before, size);
    gk_buf_add_text(out, after);
}

static void add_split(gk_buf *out, size_t start, gk_list_style style) {
    if (style.brackets) {
        wrap(out, start, "regexExtractAll(",
             ", '[^][{}(),\\'\" ](?:[^][{},\\'\"]*[^][{}(),\\'\" ])?')");
        return;
    }
    wrap(out, start, "split(", "");
    gk_buf_format(out, ", '%c')", style.delimiter);
    if (style.spaced) wrap(out, start, "[item IN ", " | trim(item)]");
}

bool gk_write_let(gk_buf *out, const gk_suggest_column *column) {
    const gk_link *link = &column->choice.link;
    size_t start = out->size;
    add_path(out, column);
    size_t plain = out->size;
    if (column->choice.trimmed && column->given == GK_STRING) wrap(out, start, "trim(", ")");
    for (size_t i = 0; i < GK_MARKERS; i++) {
        if (!(own_nulls(column) >> i & 1)) continue;
        wrap(out, start, "nullIf(", ", ");
        gk_add_string_literal(out, gk_null_markers[i]);
        gk_buf_add_byte(out, ')');
    }
    if (link->has_sentinel) {
        wrap(out, start, "nullIf(", "");
        gk_buf_format(out, column->given == GK_STRING ? ", '%" PRId64 "')" : ", %" PRId64 ")",
                      column->profile.least);
    }
    if (link->sliced && column->prefixed)
        wrap(out, start, "regexReplace(", ", '" GK_PREFIX_PATTERN "[" GK_PREFIX_MARKS "]*', '')");
    if (column->is_list && column->table->kind == GK_TABLE_CSV &&
        (gk_column_is_link(column) || column->list.spaced))
        add_split(out, start, column->list);
    if (out->size > plain ||
        (column->parent && (gk_column_is_used(column) || gk_column_is_key(column))))
        return true;
    out->size = start;
    return false;
}

bool gk_write_label(gk_buf *out, const gk_suggest_column *column) {
    const gk_suggest_column *slice = gk_column_at(&column->slices, 0);
    if (!slice || !slice->choice.label || !gk_column_at(&column->slices, 1)) return false;
    gk_buf_add_text(out, column->selector ? "CASE " : "CASE regexExtract(");
    add_path(out, column->selector ? column->selector : column);
    if (!column->selector) gk_buf_add_text(out, ", '" GK_PREFIX_PATTERN "')");
    for (size_t i = 0; (slice = gk_column_at(&column->slices, i)); i++) {
        gk_buf_add_text(out, " WHEN ");
        gk_add_string_literal(out, slice->name);
        gk_buf_add_text(out, " THEN ");
        gk_add_string_literal(out, slice->choice.label);
    }
    gk_buf_add_text(out, " END");
    return true;
}

static void add_test(gk_buf *out, const gk_suggest_column *column) {
    gk_buf_add_text(out, out->size ? " AND " : "");
    size_t start = out->size;
    gk_add_identifier(out, column->name);
    if (column->is_list)
        wrap(out, start, "size(", ") > 0");
    else if (column->given != GK_STRING)
        gk_buf_add_text(out, " IS NOT NULL");
    else
        wrap(out, start, column->table->kind == GK_TABLE_CSV ? "trim(" : "trim(toString(",
             column->table->kind == GK_TABLE_CSV ? ") <> ''" : ")) <> ''");
}

/* The tests are joined to what the buffer has already. */
bool gk_write_presence(gk_buf *out, const gk_suggest_column *column) {
    const gk_link *link = &column->choice.link;
    size_t start = out->size;
    for (size_t i = 0; i < gk_max(link->part_count, 1); i++) {
        const gk_suggest_column *part = link->part_count ? link->parts[i] : column;
        if (part->is_list || link->has_sentinel || gk_column_absent(part)) add_test(out, part);
    }
    return out->size > start;
}

bool gk_write_no_total(gk_buf *out, const gk_suggest_table *table) {
    if (!table->total_text) return false;
    gk_buf_add_text(out, out->size ? " AND coalesce(" : "coalesce(");
    gk_add_identifier(out, table->total_column->name);
    gk_buf_add_text(out, ", '') <> ");
    gk_add_string_literal(out, table->total_text);
    return true;
}
