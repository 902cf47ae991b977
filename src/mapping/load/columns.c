/* A sheet's columns: those that its format gives, and then those that its steps derive. */
#include <inttypes.h>

#include "base/text.h"
#include "expr/regex.h"
#include "mapping/load/load.h"

static void add_name(gk_buf *names, const char *name) {
    gk_buf_add(names, &name, sizeof name);
}

static void list_groups(gk_load *run, gk_source_schema *sheet, gk_buf *names) {
    const gk_regex *pattern = sheet->source->plan->pattern;
    sheet->groups = gk_arena_alloc(&run->arena, gk_regex_groups(pattern), sizeof *sheet->groups);
    for (uint32_t group = 1; sheet->groups && group <= gk_regex_groups(pattern); group++) {
        if (!gk_regex_group_name(pattern, group)) continue;
        sheet->groups[GK_LENGTH(char *, names)] = group;
        add_name(names, gk_regex_group_name(pattern, group));
    }
}

/* The column that a name means among the first `count`, or `count`. */
static size_t position(const gk_buf *names, size_t count, const char *name) {
    const char *const *all = GK_ITEMS(const char *, names);
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(all[i], name) == 0) return i;
        if (gk_names_match_loosely(gk_bytes_of(all[i]), gk_bytes_of(name))) found = i;
    }
    return found;
}

static void list_keys(gk_load *run, const gk_load_source *source, gk_buf *names) {
    for (size_t i = 0; i < gk_string_set_count(&source->keys); i++) {
        gk_bytes key = GK_ITEMS(gk_bytes, &source->keys.names)[i];
        add_name(names, key.size && gk_text_is_valid(key)
                            ? (const char *)key.data
                            : gk_arena_format(&run->arena, "column_%zu", i + 1));
    }
}

static bool is_needed(const gk_load_source *source, const char *name) {
    for (size_t i = 0; i < source->csv.needed_count; i++)
        if (strcmp(source->csv.needed[i], name) == 0) return true;
    return false;
}

/* Whether each of its files is just one object. */
static bool may_wrap_rows(const gk_load *run, const gk_load_source *source) {
    return source->csv.json_items && !source->csv.json_path.count &&
           run->item_count - run->files[source->first_file].first_item == source->file_count;
}

/* Adds the columns that the mapping names and the file lacks, which are absent from every row. */
static void list_missing(gk_load *run, const gk_load_source *source, gk_buf *names) {
    bool any = names->size;
    for (size_t i = 0; !run->arena.failed && i < source->csv.needed_count; i++) {
        const char *name = source->csv.needed[i];
        size_t at = position(names, GK_LENGTH(char *, names), name);
        const char *found = at < GK_LENGTH(char *, names) ? GK_ITEMS(char *, names)[at] : NULL;
        if (found && (strcmp(found, name) == 0 || !is_needed(source, found))) continue;
        add_name(names, name);
        if (any && !source->plan->may_lack_columns)
            gk_report_warn(run->builder->report, "%s: no object has the key %s%s",
                           source->plan->name, gk_quote_name(name).text,
                           may_wrap_rows(run, source)
                               ? "; if the rows are an array inside this object, give that array's "
                                 "key, as in items: data"
                               : "");
    }
}

static void list_given(gk_load *run, gk_source_schema *sheet, gk_buf *names) {
    const gk_source *plan = sheet->source->plan;
    if (plan->format == GK_FORMAT_LINES)
        list_groups(run, sheet, names);
    else if (gk_source_is_json(plan))
        list_keys(run, sheet->source, names);
    else
        gk_buf_add_bytes(names, gk_buf_bytes(&sheet->layout.heading.names));
    if ((gk_source_is_json(plan) && !plan->query) ||
        (plan->format != GK_FORMAT_LINES && plan->may_lack_columns))
        list_missing(run, sheet->source, names);
    sheet->given = GK_LENGTH(char *, names);
}

static gk_status set_heading(gk_load *run, gk_source_schema *sheet, const gk_buf *names,
                             gk_error *error) {
    bool done = !run->arena.failed && !names->failed &&
                gk_column_names_set(&sheet->heading, GK_ITEMS(const char *, names),
                                    GK_LENGTH(char *, names));
    return done ? GK_OK : gk_fail_memory(error, run->budget);
}

static gk_status find_inputs(gk_source_schema *sheet, gk_error *error) {
    const gk_source *plan = sheet->source->plan;
    for (size_t i = 0; i < plan->input_count; i++) {
        gk_status status = gk_source_schema_column(sheet, plan->inputs[i].column,
                                                   plan->inputs[i].where, &sheet->inputs[i], error);
        if (status) return status;
        sheet->columns[sheet->inputs[i]].read = true;
    }
    return GK_OK;
}

/* A step hides the column of its name. An element that only serves other steps is no property. */
static void add_derived(gk_load *run, gk_source_schema *sheet, gk_buf *names) {
    const gk_source *plan = sheet->source->plan;
    for (const gk_step *step = plan->steps;
         !run->arena.failed && !names->failed && step < plan->steps + plan->step_count; step++) {
        size_t count = GK_LENGTH(char *, names);
        if (!step->name) continue;
        size_t hidden = position(names, count, step->name);
        const char **name = GK_ITEMS(const char *, names) + hidden;
        if (hidden < count && (strcmp(*name, step->name) == 0 ||
                               (hidden < sheet->given && plan->format == GK_FORMAT_CSV &&
                                gk_source_reads(plan, step->name)))) {
            *name = gk_arena_format(&run->arena, "%s (before %s)", *name, step->where);
            sheet->columns[hidden].used = sheet->columns[hidden].hidden = true;
        }
        bool serves = step->is_test || (step->kind == GK_STEP_EACH && step->feeds_others);
        sheet->columns[count] = (gk_column_use){serves, serves, step->is_read, step->elements};
        add_name(names, step->name);
    }
}

/* Under `missing_columns: absent` such a file would load as nothing at all. */
static gk_status check_any_column(const gk_source_schema *sheet, gk_error *error) {
    const gk_source *plan = sheet->source->plan;
    const gk_csv_options *csv = &sheet->source->csv;
    bool any = plan->format != GK_FORMAT_CSV || !plan->may_lack_columns || csv->needed_count == 0;
    for (size_t i = 0; !any && i < csv->needed_count; i++)
        any = gk_column_names_find(&sheet->layout.heading, csv->needed[i]) != GK_NO_COLUMN;
    if (any) return GK_OK;
    return gk_fail(error, GK_INVALID,
                   "%s:%" PRIu64
                   ": the header %s has none of the columns that %s reads, such as %s; "
                   "check that the file has a header, and its delimiter and encoding",
                   sheet->file, sheet->line, gk_quote(gk_buf_bytes(&sheet->layout.raw_header)).text,
                   plan->where, gk_quote_name(csv->needed[0]).text);
}

static gk_status lay_out(gk_load *run, gk_source_schema *sheet, gk_buf *names, gk_error *error) {
    const gk_source *plan = sheet->source->plan;
    list_given(run, sheet, names);
    size_t most = sheet->given + plan->step_count;
    sheet->derived = plan->step_count || plan->format != GK_FORMAT_CSV ||
                     sheet->given > gk_column_names_count(&sheet->layout.heading);
    for (size_t i = 0; i < plan->rule_count; i++)
        sheet->derived |= plan->rules[i].members != NULL;
    sheet->columns = gk_arena_alloc(&run->arena, most, sizeof *sheet->columns);
    sheet->evidence = gk_arena_alloc(&run->arena, 2 * most, sizeof *sheet->evidence);
    sheet->inputs = gk_arena_alloc(&run->arena, plan->input_count, sizeof *sheet->inputs);
    gk_column_names_init(&sheet->heading, run->budget);
    gk_status status = set_heading(run, sheet, names, error);
    if (!status) status = check_any_column(sheet, error);
    if (!status) status = find_inputs(sheet, error);
    if (status || plan->step_count == 0) return status;
    add_derived(run, sheet, names);
    return set_heading(run, sheet, names, error);
}

gk_status gk_source_schema_lay_out(gk_load *run, gk_source_schema *sheet, gk_error *error) {
    gk_buf names = {0};
    gk_status status = lay_out(run, sheet, &names, error);
    gk_buf_release(&names);
    return status;
}
