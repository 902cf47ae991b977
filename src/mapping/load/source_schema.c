/* Opening files, and finding columns in them. */
#include <inttypes.h>

#include "base/text.h"
#include "mapping/load/load.h"

typedef gk_status (*column_visitor)(void *context, const char *column, const char *where,
                                    gk_error *error);

static gk_status visit_key(const gk_mapping *mapping, const gk_rule *rule, column_visitor visit,
                           void *context, gk_error *error) {
    gk_declaration declaration = {0};
    if (rule->kind != GK_RULE_EDGE && !rule->name.column)
        gk_declarations_resolve(&mapping->labels, rule->name.fixed, &declaration);
    gk_status status = GK_OK;
    for (size_t i = 0;
         !status && i < gk_max(gk_rule_key_count(rule, &declaration.space), rule->key.count); i++)
        status =
            visit(context, gk_rule_key_column(rule, &declaration.space, i), rule->where, error);
    return status;
}

/* Goes through the columns that every file of a source must have. */
static gk_status visit_columns(const gk_mapping *mapping, const gk_source *source,
                               column_visitor visit, void *context, gk_error *error) {
    gk_status status = GK_OK;
    for (const gk_rule *rule = source->rules; !status && rule < source->rules + source->rule_count;
         rule++) {
        status = visit_key(mapping, rule, visit, context, error);
        if (!status && rule->name.column)
            status = visit(context, rule->name.column, rule->where, error);
        if (!status && rule->members) status = visit(context, rule->members, rule->where, error);
        for (size_t i = 0; !status && i < rule->take_count; i++)
            status = visit(context, rule->takes[i].column, rule->where, error);
        for (size_t i = 0; !status && i < rule->label_count; i++)
            if (rule->labels[i].column)
                status = visit(context, rule->labels[i].column, rule->where, error);
    }
    for (size_t i = 0; !status && i < source->ignore.count; i++)
        status = visit(context, source->ignore.items[i], source->where, error);
    return status;
}

typedef struct {
    const gk_source *source;
    gk_buf names;
} column_list;

static gk_status list_column(void *context, const char *column, const char *where,
                             gk_error *error) {
    column_list *list = context;
    (void)where;
    if (!gk_source_derives(list->source, column)) gk_buf_add(&list->names, &column, sizeof column);
    return gk_buf_check(&list->names, error);
}

gk_status gk_load_source_init(gk_load *run, gk_load_source *source, gk_error *error) {
    const gk_source *plan = source->plan;
    gk_status status = gk_source_check_settings(run->mapping, plan, error);
    if (status) return status;
    column_list needed = {plan, {0}};
    for (size_t i = 0; i < plan->input_count; i++)
        gk_buf_add(&needed.names, &plan->inputs[i].column, sizeof(char *));
    status = visit_columns(run->mapping, plan, list_column, &needed, error);
    source->csv = plan->csv;
    source->csv.needed = (void *)gk_arena_text(&run->arena, gk_buf_bytes(&needed.names));
    source->csv.needed_count = GK_LENGTH(char *, &needed.names);
    source->csv.json_items = plan->format == GK_FORMAT_JSON;
    if (plan->format != GK_FORMAT_CSV) gk_csv_options_for_lines(&source->csv);
    if (!status && (!source->csv.needed || needed.names.failed))
        status = gk_fail_memory(error, NULL);
    gk_buf_release(&needed.names);
    gk_string_set_init(&source->keys, run->budget);
    if (status || !gk_source_is_json(plan)) return status;
    return (plan->query ? gk_load_query_stores : gk_load_list_keys)(run, source, error);
}

void gk_load_source_release(gk_load_source *source) {
    for (size_t i = 0; i < GK_LENGTH(gk_source_schema *, &source->sheets); i++) {
        gk_source_schema *sheet = GK_ITEMS(gk_source_schema *, &source->sheets)[i];
        gk_csv_layout_release(&sheet->layout);
        gk_column_names_release(&sheet->heading);
        pthread_mutex_destroy(&sheet->lock);
    }
    gk_buf_release(&source->sheets);
    gk_string_set_release(&source->signatures);
    gk_string_set_release(&source->keys);
}

static void advise(const gk_source_schema *sheet, const char *name, gk_buf *out) {
    enum { LISTED = 12 };
    const gk_column_names *heading = &sheet->heading;
    size_t width = gk_column_names_count(heading);
    gk_nearest nearest = {.wanted = name};
    gk_buf_format(out, "the header has %s", width == 1 ? "only one column, " : "");
    for (size_t i = 0; i < width; i++) {
        gk_nearest_offer(&nearest, gk_column_names_at(heading, i));
        if (i < LISTED)
            gk_buf_format(out, "%s%s", i ? ", " : "",
                          gk_quote_name(gk_column_names_at(heading, i)).text);
    }
    const char *mark = width == 1 ? strpbrk(gk_column_names_at(heading, 0), "\t,;|:^~ ") : NULL;
    gk_buf_add_text(out, width > LISTED ? " and more; " : "; ");
    if (mark)
        gk_buf_format(out, "try delimiter: %s",
                      gk_quote((gk_bytes){(const uint8_t *)mark, 1}).text);
    else if (gk_nearest_is_slip(&nearest))
        gk_buf_format(out, "did you mean %s?", gk_quote_name(nearest.best).text);
    else
        gk_buf_add_text(
            out,
            "name one of those, or if the file has no header list its columns in header: [...]");
}

/* A column that the mapping names exactly is not also one that it names loosely. */
static uint32_t find_column(const gk_source_schema *sheet, const char *name) {
    const gk_column_names *heading = &sheet->heading;
    const gk_csv_options *options = &sheet->source->csv;
    uint32_t column = gk_column_names_find(heading, name);
    if (column >= GK_SEVERAL_COLUMNS || strcmp(gk_column_names_at(heading, column), name) == 0)
        return column;
    for (size_t i = 0; i < options->needed_count; i++)
        if (strcmp(options->needed[i], gk_column_names_at(heading, column)) == 0)
            return GK_NO_COLUMN;
    return column;
}

gk_status gk_source_schema_column(const gk_source_schema *sheet, const char *name,
                                  const char *where, uint32_t *column, gk_error *error) {
    *column = find_column(sheet, name);
    if (*column < GK_SEVERAL_COLUMNS) return GK_OK;
    gk_buf advice = {0};
    if (*column == GK_NO_COLUMN)
        advise(sheet, name, &advice);
    else
        gk_buf_add_text(&advice,
                        "rename one, or name all the columns with header: [...] and skip: 1");
    gk_error_set(error, GK_INVALID, "%s:%" PRIu64 ": there is %s column %s, which %s needs; %s",
                 sheet->file, sheet->line, *column == GK_NO_COLUMN ? "no" : "more than one",
                 gk_quote_name(name).text, where, gk_buf_text(&advice));
    gk_buf_release(&advice);
    return GK_INVALID;
}

/* Columns that share a name can still be ignored together. */
static gk_status mark_used(void *context, const char *name, const char *where, gk_error *error) {
    gk_source_schema *sheet = context;
    const gk_column_names *heading = &sheet->heading;
    uint32_t column;
    gk_status status = gk_source_schema_column(sheet, name, where, &column, error);
    if (!status) sheet->columns[column].used = true;
    if (column != GK_SEVERAL_COLUMNS || !gk_texts_contain_name(sheet->source->plan->ignore, name))
        return status;
    for (size_t i = 0; i < gk_column_names_count(heading); i++)
        sheet->columns[i].used |=
            gk_names_match_loosely(gk_bytes_of(gk_column_names_at(heading, i)), gk_bytes_of(name));
    return GK_OK;
}

/* Takes over the layout, if it returns a sheet. */
static gk_source_schema *new_sheet(gk_load *run, gk_load_source *source, const gk_csv_file *csv,
                                   gk_csv_layout *layout) {
    gk_source_schema made = {*layout, source, csv->input->name, gk_max(csv->header_line, 1),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    gk_source_schema *sheet = gk_arena_alloc(&run->arena, 1, sizeof *sheet);
    if (run->arena.failed || !gk_buf_room(&source->sheets, sizeof(void *)) ||
        gk_string_set_add(&source->signatures, gk_buf_bytes(&layout->signature)) == GK_NO_NAME)
        return NULL;
    gk_buf_add(&source->sheets, &sheet, sizeof(void *));
    *sheet = made;
    *layout = (gk_csv_layout){0};
    return sheet;
}

static gk_status find_sheet(gk_load *run, gk_load_source *source, const gk_csv_file *csv,
                            gk_csv_layout *layout, gk_source_schema **sheet, gk_error *error) {
    uint32_t known = gk_string_set_find(&source->signatures, gk_buf_bytes(&layout->signature));
    if (known != GK_NO_NAME) {
        *sheet = GK_ITEMS(gk_source_schema *, &source->sheets)[known];
        return (*sheet)->failure.status ? (*error = (*sheet)->failure).status : GK_OK;
    }
    *sheet = new_sheet(run, source, csv, layout);
    if (!*sheet) return gk_fail_memory(error, run->budget);
    gk_status status = gk_source_schema_lay_out(run, *sheet, error);
    if (!status) status = visit_columns(run->mapping, source->plan, mark_used, *sheet, error);
    if (status) (*sheet)->failure = *error;
    return status;
}

gk_status gk_load_open_file(gk_load *run, size_t number, gk_csv_file *csv, gk_source_schema **sheet,
                            gk_error *error) {
    gk_load_file *file = &run->files[number];
    gk_csv_layout layout;
    gk_status status = gk_csv_open(csv, &layout, &file->input, &file->source->csv, run->scanner,
                                   run->budget, error);
    *sheet = NULL;
    if (!status && gk_column_names_count(&layout.heading)) {
        pthread_mutex_lock(&run->lock);
        status = find_sheet(run, file->source, csv, &layout, sheet, error);
        file->sheet = *sheet;
        pthread_mutex_unlock(&run->lock);
    }
    gk_csv_layout_release(&layout);
    return status;
}
