#include "mapping/load/source_schema.h"

#include "base/text.h"
#include "builder/publish.h"
#include "mapping/load/json_columns.h"
#include "mapping/spec/validate.h"
#include "source/arrow/file_source.h"
#include "source/arrow/stream_source.h"
#include "source/csv/source.h"
#include "source/json/source.h"
#include "source/query/source.h"
#include "source/text/source.h"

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

/* Goes through the columns that a source's rules name. */
static gk_status visit_rule_columns(const gk_mapping *mapping, const gk_source *source,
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
        for (const gk_name_specs *list = rule->lists; list < rule->lists + GK_NAME_LISTS; list++)
            for (size_t i = 0; !status && i < list->count; i++)
                if (list->items[i].column)
                    status = visit(context, list->items[i].column, rule->where, error);
    }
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

static bool keep_going(void *meter) {
    gk_error error;
    return !gk_meter_add(meter, 0, 0, &error);
}

static const gk_source_format *format_of(const gk_load *load, const gk_load_source *source) {
    if (source->plan->query) return gk_query_source();
    switch (source->plan->format) {
    case GK_FORMAT_CSV: return gk_csv_source();
    case GK_FORMAT_LINES: return gk_text_source();
    case GK_FORMAT_ARROW:
        return gk_load_source_file(load, source, 0)->input.stream ? gk_arrow_stream_source()
                                                                  : gk_arrow_file_source();
    default: return gk_json_source();
    }
}

static gk_source_options options_for(gk_load *load, gk_load_source *source) {
    const gk_source *plan = source->plan;
    const gk_tuning *tuning = &load->workspace->tuning;
    return (gk_source_options){
        .format = format_of(load, source),
        .budget = load->budget,
        .scanner = tuning->portable ? gk_scanner_portable() : gk_scanner_best(),
        .read_ahead = tuning->workers > 1,
        .csv = plan->csv,
        .nulls = plan->nulls.items,
        .null_count = plan->nulls.count,
        .keys = gk_source_is_json(plan) && !plan->query ? &source->keys : NULL,
        .json_items = plan->format == GK_FORMAT_JSON,
        .json_path = plan->items,
        .pattern = plan->pattern,
        .query = plan->query,
        .keep_going = keep_going,
        .context = &load->workspace->meter,
        .threads = tuning->workers,
        .temp_dir = load->workspace->temp_dir,
        .wants_objects = plan->step_count > 0,
        .helpers = &load->helpers,
        .binary_is_text = plan->binary_is_text};
}

/* Says which source a failed query belongs to. */
static gk_status locate_failure(const gk_load *load, const gk_source *plan, gk_status status,
                                gk_error *error) {
    if (!plan->query || status <= GK_DONE || status == GK_CANCELLED) return status;
    gk_error_prefix(error, "in the query: ");
    gk_source_locate_error(load->mapping, plan, error);
    return status;
}

/* Tells the builder of a store that a query reads, and passes on the query's notes. */
static gk_status note_store(gk_load *load, gk_load_file *file, gk_error *error) {
    gk_source_reader *reader = NULL;
    size_t count = 0;
    file->input.name = gk_arena_format(&load->arena, "rows of %s", file->input.path);
    gk_status status = file->input.name
                           ? gk_source_open(&file->source->options, &file->input, &reader, error)
                           : gk_fail_memory(error, NULL);
    if (!status)
        status = gk_publish_note_source(load->builder, gk_query_source_store(reader), error);
    const char *const *notes = status ? NULL : gk_query_source_notes(reader, &count);
    for (size_t i = 0; i < count; i++)
        gk_report_warn(load->report, "%s: %s", file->input.path, notes[i]);
    gk_source_close(reader);
    return locate_failure(load, file->source->plan, status, error);
}

gk_status gk_load_source_init(gk_load *load, gk_load_source *source, gk_error *error) {
    const gk_source *plan = source->plan;
    gk_status status = gk_source_check_settings(load->mapping, plan, error);
    if (status) return status;
    column_list needed = {plan, {0}};
    for (size_t i = 0; i < plan->input_count; i++)
        gk_buf_add(&needed.names, &plan->inputs[i].column, sizeof(char *));
    status = visit_rule_columns(load->mapping, plan, list_column, &needed, error);
    for (size_t i = 0; !status && i < plan->ignore.count; i++)
        status = list_column(&needed, plan->ignore.items[i], plan->where, error);
    source->options = options_for(load, source);
    source->options.csv.needed = (void *)gk_arena_text(&load->arena, gk_buf_bytes(&needed.names));
    source->options.csv.needed_count = GK_LENGTH(char *, &needed.names);
    if (!status && (!source->options.csv.needed || needed.names.failed))
        status = gk_fail_memory(error, NULL);
    gk_buf_release(&needed.names);
    gk_json_keys_init(&source->keys, load->budget);
    for (size_t i = 0; !status && plan->query && i < source->file_count; i++)
        status = note_store(load, gk_load_source_file(load, source, i), error);
    return status || !source->options.keys ? status : gk_json_columns_sample(load, source, error);
}

void gk_load_source_release(gk_load_source *source) {
    for (size_t i = 0; i < GK_LENGTH(gk_source_schema *, &source->schemas); i++) {
        gk_source_schema *schema = GK_ITEMS(gk_source_schema *, &source->schemas)[i];
        gk_column_names_release(&schema->names);
        pthread_mutex_destroy(&schema->lock);
    }
    gk_buf_release(&source->schemas);
    gk_string_set_release(&source->signatures);
    gk_json_keys_release(&source->keys);
    gk_column_names_release(&source->known_names);
    *source = (gk_load_source){source->plan, .first_file = source->first_file,
                               .file_count = source->file_count};
}

static void advise(const gk_source_schema *schema, const char *name, gk_buf *out) {
    enum { LISTED = 12 };
    const gk_column_names *header = &schema->names;
    size_t width = schema->in_file;
    gk_nearest nearest = {.wanted = name};
    gk_buf_format(out, "%s has %s", schema->types ? "it" : "the header",
                  width == 1 ? "only one column, " : "");
    for (size_t i = 0; i < gk_column_names_count(header); i++) {
        if (i < width || i >= schema->given)
            gk_nearest_offer(&nearest, gk_column_names_at(header, i));
        if (i < gk_min(width, LISTED))
            gk_buf_format(out, "%s%s", i ? ", " : "",
                          gk_quote_name(gk_column_names_at(header, i)).text);
    }
    const char *mark =
        width == 1 && !schema->types ? strpbrk(gk_column_names_at(header, 0), "\t,;|:^~ ") : NULL;
    gk_buf_add_text(out, width > LISTED ? " and more; " : "; ");
    if (mark)
        gk_buf_format(out, "try delimiter: %s",
                      gk_quote((gk_bytes){(const uint8_t *)mark, 1}).text);
    else if (gk_nearest_is_slip(&nearest))
        gk_buf_format(out, "did you mean %s?", gk_quote_name(nearest.best).text);
    else if (schema->types)
        gk_buf_add_text(out, "name one of those");
    else
        gk_buf_add_text(
            out,
            "name one of those, or if the file has no header list its columns in header: [...]");
}

/* A column that the mapping names exactly is not also one that it names loosely. */
static uint32_t find_column(const gk_source_schema *schema, const char *name) {
    const gk_column_names *header = &schema->names;
    uint32_t column = gk_column_names_find(header, name);
    if (column >= GK_SEVERAL_COLUMNS || strcmp(gk_column_names_at(header, column), name) == 0)
        return column;
    gk_texts named = gk_load_source_needs(schema->source);
    return gk_texts_contain(named, gk_column_names_at(header, column)) ? GK_NO_COLUMN : column;
}

static gk_status fail_column(const gk_source_schema *schema, const char *name, const char *where,
                             bool is_repeated, gk_error *error) {
    gk_buf advice = {0};
    if (!is_repeated)
        advise(schema, name, &advice);
    else
        gk_buf_format(&advice, "rename one%s",
                      schema->types ? ""
                                    : ", or name all the columns with header: [...] and skip: 1");
    gk_error_set(error, GK_INVALID, "there is %s column %s, which %s needs; %s",
                 is_repeated ? "more than one" : "no", gk_quote_name(name).text, where,
                 gk_buf_text(&advice));
    gk_error_locate(error, schema->file, schema->line);
    gk_buf_release(&advice);
    return GK_INVALID;
}

gk_status gk_source_schema_column(const gk_source_schema *schema, const char *name,
                                  const char *where, uint32_t *column, gk_error *error) {
    *column = find_column(schema, name);
    return *column < GK_SEVERAL_COLUMNS
               ? GK_OK
               : fail_column(schema, name, where, *column != GK_NO_COLUMN, error);
}

/* Columns that share a name can still be ignored together. */
static gk_status mark_used(void *context, const char *name, const char *where, gk_error *error) {
    gk_source_schema *schema = context;
    const gk_column_names *header = &schema->names;
    uint32_t column;
    gk_status status = gk_source_schema_column(schema, name, where, &column, error);
    if (!status) schema->columns[column].used = true;
    if (column != GK_SEVERAL_COLUMNS || !gk_texts_contain_name(schema->source->plan->ignore, name))
        return status;
    for (size_t i = 0; i < gk_column_names_count(header); i++)
        schema->columns[i].used |=
            gk_names_match_loosely(gk_bytes_of(gk_column_names_at(header, i)), gk_bytes_of(name));
    return GK_OK;
}

bool gk_source_schema_is_rest(const gk_source_schema *schema, const gk_rule *rule,
                              uint32_t column) {
    const char *name = gk_column_names_at(&schema->names, column);
    if (!rule->takes_all) return !schema->columns[column].used;
    return !schema->columns[column].hidden && !gk_texts_contain_name(rule->except, name) &&
           !gk_texts_contain_name(schema->source->plan->ignore, name) &&
           !(rule->members && gk_column_names_find(&schema->names, rule->members) == column) &&
           !(rule->name.column &&
             gk_column_names_find(&schema->names, rule->name.column) == column);
}

static gk_status mark_uses(const gk_mapping *mapping, gk_source_schema *schema, gk_error *error) {
    const gk_source *plan = schema->source->plan;
    bool takes_rest = gk_source_takes_rest(plan);
    gk_status status = visit_rule_columns(mapping, plan, mark_used, schema, error);
    for (size_t i = 0; i < gk_column_names_count(&schema->names); i++) {
        gk_column_use *use = &schema->columns[i];
        use->only_read = use->read && !use->used &&
                         (!takes_rest || gk_texts_contain_name(
                                             plan->ignore, gk_column_names_at(&schema->names, i)));
    }
    for (size_t i = 0; i < schema->given; i++) {
        const gk_column_use *use = &schema->columns[i];
        const char *name = gk_column_names_at(&schema->names, i);
        schema->wanted[i] = use->read || (use->used && !use->hidden) ||
                            gk_source_may_have_key_in(mapping, plan, name);
    }
    for (size_t i = 0; !status && i < plan->ignore.count; i++)
        status = mark_used(schema, plan->ignore.items[i], plan->where, error);
    for (const gk_rule *rule = plan->rules; rule < plan->rules + plan->rule_count; rule++)
        for (uint32_t i = 0; rule->takes_rest && i < schema->given; i++)
            schema->wanted[i] |= gk_source_schema_is_rest(schema, rule, i);
    return status;
}

static void add_name(gk_buf *names, const char *name) {
    gk_buf_add(names, &name, sizeof name);
}

/* Returns the column that a name means among the first `count`, or else `count`. */
static size_t position(const gk_buf *names, size_t count, const char *name) {
    const char *const *all = GK_ITEMS(const char *, names);
    for (size_t i = 0; i < count; i++)
        if (strcmp(all[i], name) == 0) return i;
    for (size_t i = count; i--;)
        if (gk_names_match_loosely(gk_bytes_of(all[i]), gk_bytes_of(name))) return i;
    return count;
}

static void list_keys(gk_load *load, const gk_load_source *source, gk_buf *names) {
    for (size_t i = 0; i < gk_string_set_count(&source->keys.names); i++) {
        gk_bytes key = GK_ITEMS(gk_bytes, &source->keys.names.names)[i];
        add_name(names, key.size && gk_text_is_valid(key)
                            ? (const char *)key.data
                            : gk_arena_format(&load->arena, "column_%zu", i + 1));
    }
}

/* Adds the columns that the mapping names and the file lacks, which are absent from every row. */
static void list_missing(gk_load *load, gk_load_source *source, gk_buf *names) {
    for (size_t i = 0; !load->arena.failed && i < source->options.csv.needed_count; i++) {
        const char *name = source->options.csv.needed[i];
        size_t at = position(names, GK_LENGTH(char *, names), name);
        const char *found = at < GK_LENGTH(char *, names) ? GK_ITEMS(char *, names)[at] : NULL;
        if (found &&
            (strcmp(found, name) == 0 || !gk_texts_contain(gk_load_source_needs(source), found)))
            continue;
        add_name(names, name);
        if (source->options.keys)
            names->failed |=
                gk_json_keys_add(&source->keys, gk_bytes_of(name), false) >= GK_TOO_MANY_KEYS;
    }
}

static void list_given(gk_load *load, gk_source_schema *schema, const gk_source_reader *reader,
                       gk_buf *names) {
    const gk_source *plan = schema->source->plan;
    if (reader->columns)
        gk_buf_add_bytes(names, gk_buf_bytes(&reader->columns->names));
    else
        list_keys(load, schema->source, names);
    schema->in_file = GK_LENGTH(char *, names);
    schema->single_letters = true;
    for (size_t i = 0; !load->arena.failed && schema->in_file > 1 && i < schema->in_file; i++)
        schema->single_letters &= strlen(GK_ITEMS(char *, names)[i]) <= 1;
    if (!reader->columns || reader->column_types || plan->may_lack_columns)
        list_missing(load, schema->source, names);
    schema->given = GK_LENGTH(char *, names);
}

static gk_status set_names(gk_load *load, gk_source_schema *schema, const gk_buf *names,
                           gk_error *error) {
    bool done = !load->arena.failed && !names->failed &&
                gk_column_names_set(&schema->names, GK_ITEMS(const char *, names),
                                    GK_LENGTH(char *, names));
    return done ? GK_OK : gk_fail_memory(error, load->budget);
}

static gk_status find_inputs(gk_source_schema *schema, gk_error *error) {
    const gk_source *plan = schema->source->plan;
    for (size_t i = 0; i < plan->input_count; i++) {
        gk_status status = gk_source_schema_column(
            schema, plan->inputs[i].column, plan->inputs[i].where, &schema->inputs[i], error);
        if (status) return status;
        schema->columns[schema->inputs[i]].read = true;
    }
    return GK_OK;
}

/* A step hides the column of its name. An element that only serves other steps is no property. */
static void add_derived(gk_load *load, gk_source_schema *schema, gk_buf *names) {
    const gk_source *plan = schema->source->plan;
    for (const gk_step *step = plan->steps;
         !load->arena.failed && !names->failed && step < plan->steps + plan->step_count; step++) {
        size_t count = GK_LENGTH(char *, names);
        if (!step->name) continue;
        size_t hidden = position(names, count, step->name);
        const char **name = GK_ITEMS(const char *, names) + hidden;
        if (hidden < count &&
            (strcmp(*name, step->name) == 0 ||
             (hidden < schema->given && (plan->format == GK_FORMAT_CSV || schema->types) &&
              gk_source_reads(plan, step->name)))) {
            *name = gk_arena_format(&load->arena, "%s (before %s)", *name, step->where);
            schema->columns[hidden].used = schema->columns[hidden].hidden = true;
        }
        bool serves = step->is_test || (step->kind == GK_STEP_EACH && step->feeds_others);
        schema->columns[count] =
            (gk_column_use){serves, serves, step->is_read, .elements = step->elements};
        add_name(names, step->name);
    }
}

/* Refuses a file that has none of the columns, which under `missing_columns: absent` would load as
 * nothing at all. */
static gk_status check_any_column(const gk_source_schema *schema, const gk_source_reader *reader,
                                  gk_error *error) {
    const gk_source *plan = schema->source->plan;
    const gk_csv_options *csv = &schema->source->options.csv;
    bool may_lack = schema->types || (plan->format == GK_FORMAT_CSV && plan->may_lack_columns);
    bool any = !may_lack || csv->needed_count == 0;
    for (size_t i = 0; !any && i < csv->needed_count; i++)
        any = gk_column_names_find(reader->columns, csv->needed[i]) != GK_NO_COLUMN;
    if (any) return GK_OK;
    if (schema->types) return fail_column(schema, csv->needed[0], plan->where, false, error);
    return gk_fail_at(error, GK_INVALID, schema->file, schema->line,
                      "the header %s has none of the columns that %s reads, such as %s; "
                      "check that the file has a header, and its delimiter and encoding",
                      gk_quote(reader->header).text, plan->where,
                      gk_quote_name(csv->needed[0]).text);
}

static gk_status lay_out(gk_load *load, gk_source_schema *schema, const gk_source_reader *reader,
                         gk_buf *names, gk_error *error) {
    const gk_source *plan = schema->source->plan;
    list_given(load, schema, reader, names);
    if (reader->column_types)
        schema->types =
            (void *)gk_arena_text(&load->arena, (gk_bytes){reader->column_types, schema->in_file});
    schema->wanted = gk_arena_alloc(&load->arena, schema->given, sizeof *schema->wanted);
    size_t most = schema->given + plan->step_count;
    schema->columns = gk_arena_alloc(&load->arena, most, sizeof *schema->columns);
    schema->evidence = gk_arena_alloc(&load->arena, 2 * most, sizeof *schema->evidence);
    schema->inputs = gk_arena_alloc(&load->arena, plan->input_count, sizeof *schema->inputs);
    gk_column_names_init(&schema->names, load->budget);
    gk_status status = set_names(load, schema, names, error);
    if (!status) status = check_any_column(schema, reader, error);
    if (!status) status = find_inputs(schema, error);
    if (status || plan->step_count == 0) return status;
    add_derived(load, schema, names);
    return set_names(load, schema, names, error);
}

/* Returns a schema without columns, or NULL. */
static gk_source_schema *new_schema(gk_load *load, gk_load_source *source,
                                    const gk_source_reader *reader) {
    gk_source_schema *schema = gk_arena_alloc(&load->arena, 1, sizeof *schema);
    if (load->arena.failed || !gk_buf_room(&source->schemas, sizeof(void *)) ||
        gk_string_set_add(&source->signatures, reader->signature) == GK_NO_NAME)
        return NULL;
    gk_buf_add(&source->schemas, &schema, sizeof(void *));
    *schema = (gk_source_schema){source,
                                 reader->input->name,
                                 reader->column_types ? 0 : gk_max(reader->header_line, 1),
                                 reader->semicolons,
                                 reader->spaced,
                                 .lock = PTHREAD_MUTEX_INITIALIZER};
    return schema;
}

/* The caller holds the load's lock. */
static gk_status find_schema(gk_load *load, gk_load_source *source, const gk_source_reader *reader,
                             gk_source_schema **schema, gk_error *error) {
    uint32_t known = gk_string_set_find(&source->signatures, reader->signature);
    if (known != GK_NO_NAME) {
        *schema = GK_ITEMS(gk_source_schema *, &source->schemas)[known];
        return (*schema)->failure.status ? (*error = (*schema)->failure).status : GK_OK;
    }
    *schema = new_schema(load, source, reader);
    if (!*schema) return gk_fail_memory(error, load->budget);
    gk_buf names = {0};
    gk_status status = lay_out(load, *schema, reader, &names, error);
    gk_buf_release(&names);
    if (!status) status = mark_uses(load->mapping, *schema, error);
    if (!status && source->options.keys)
        status = gk_json_columns_fix(load, source, &(*schema)->names, error);
    if (status) (*schema)->failure = *error;
    return status;
}

gk_status gk_load_open_file(gk_load *load, size_t number, gk_source_reader **reader,
                            gk_source_schema **schema, gk_error *error) {
    gk_load_file *file = &load->files[number];
    gk_status status = gk_source_open(&file->source->options, &file->input, reader, error);
    *schema = NULL;
    if (status || (*reader)->empty) return locate_failure(load, file->source->plan, status, error);
    pthread_mutex_lock(&load->lock);
    status = find_schema(load, file->source, *reader, schema, error);
    file->schema = *schema;
    if (!status) (*reader)->wanted = (*schema)->wanted;
    pthread_mutex_unlock(&load->lock);
    return status;
}

gk_status gk_load_take_chunk(const gk_load *load, size_t file, gk_source_reader *reader,
                             gk_source_cursor *cursor, gk_error *error) {
    cursor->first_id = gk_row_id_of(file, 0);
    gk_status status = gk_source_take(reader, cursor, load->workspace->tuning.chunk, error);
    return locate_failure(load, load->files[file].source->plan, status, error);
}

gk_status gk_load_file_schema(gk_load *load, size_t file, gk_source_schema **schema,
                              gk_error *error) {
    if ((*schema = load->files[file].schema)) return GK_OK;
    gk_source_reader *reader = NULL;
    gk_status status = gk_meter_add(&load->workspace->meter, 0, 0, error);
    if (!status) status = gk_load_open_file(load, file, &reader, schema, error);
    gk_source_close(reader);
    return status;
}

typedef struct {
    gk_load *load;
    gk_load_source *source;
} column_search;

static gk_status require_column(void *context, const char *name, const char *where,
                                gk_error *error) {
    column_search *search = context;
    gk_load_source *source = search->source;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < source->file_count; i++) {
        gk_source_schema *schema;
        status = gk_load_file_schema(search->load, source->first_file + i, &schema, error);
        uint32_t column = status || !schema ? GK_NO_COLUMN : find_column(schema, name);
        if (column != GK_NO_COLUMN && (column < schema->in_file || column >= schema->given))
            return GK_OK;
    }
    return status || source->plan->may_lack_columns
               ? status
               : fail_column(source->first_schema, name, where, false, error);
}

gk_status gk_load_find_columns(gk_load *load, gk_load_source *source, gk_error *error) {
    const gk_source *plan = source->plan;
    column_search search = {load, source};
    gk_status status = visit_rule_columns(load->mapping, plan, require_column, &search, error);
    for (size_t i = 0; !status && i < plan->input_count; i++)
        if (!gk_source_derives(plan, plan->inputs[i].column))
            status = require_column(&search, plan->inputs[i].column, plan->inputs[i].where, error);
    for (size_t i = 0; !status && i < plan->ignore.count; i++)
        status = require_column(&search, plan->ignore.items[i], plan->where, error);
    return status;
}

const char *gk_source_schema_lacked(const gk_source_schema *schema) {
    for (size_t i = schema->in_file; i < schema->given; i++)
        if (schema->wanted[i]) return gk_column_names_at(&schema->names, i);
    return NULL;
}
