/* Each input is first a table of its own. Once their layouts are known, those that are parts of one
 * table are joined. */
#include "suggest/inputs.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "base/glob.h"
#include "base/parallel.h"
#include "builder/declaration.h"
#include "mapping/spec/plan.h"
#include "source/arrow/dataset.h"
#include "source/arrow/file_source.h"
#include "source/arrow/stream_source.h"
#include "source/csv/source.h"
#include "source/json/source.h"
#include "suggest/csv_layout.h"
#include "suggest/json_layout.h"

static bool is_extension(gk_bytes word) {
    static const char *const known[] = {"csv",     "tsv", "psv",   "txt",    "dat",     "tbl",
                                        "tab",     "mtx", "json",  "jsonl",  "ndjson",  "geojson",
                                        "parquet", "pq",  "arrow", "arrows", "feather", "ipc",
                                        "snappy",  "gz",  "gzip",  "zst",    "zstd",    "bz2",
                                        "xz",      "lz4", "zip",   "data"};
    for (size_t i = 0; i < GK_COUNT(known); i++)
        if (gk_text_is_word(word, known[i])) return true;
    return false;
}

/* Returns where a part's number starts, as in orders-part-0001, or else the end of the name. */
static size_t find_part_number(gk_bytes name) {
    for (size_t i = 0; i < name.size; i++) {
        gk_bytes rest = gk_bytes_after(name, i);
        if ((i && !gk_scan_any(&rest, "-_.")) || !gk_scan_text(&rest, "part")) continue;
        gk_scan_any(&rest, "-_");
        if (gk_scan_count_digits(rest)) return i;
    }
    return name.size;
}

/* A file that is called only part-0001 is named after its folder. */
static const char *stem_of(gk_arena *arena, const char *path) {
    gk_bytes stem = gk_bytes_of(basename(path));
    for (const uint8_t *dot; (dot = memrchr(stem.data, '.', stem.size)) && dot > stem.data &&
                             is_extension(gk_bytes_between(dot + 1, stem.data + stem.size));)
        stem.size = (size_t)(dot - stem.data);
    stem.size = find_part_number(stem);
    const char *folder = stem.size ? NULL : gk_path_folder(arena, path);
    if (folder) stem = gk_bytes_of(*basename(folder) ? basename(folder) : "part");
    return gk_arena_text(arena, stem);
}

static void set_format(gk_suggest_table *table, const gk_source_format *format) {
    table->options.format = format;
    table->options.keys = format == gk_json_source() ? &table->keys : NULL;
    table->kind = table->options.keys         ? GK_TABLE_JSON
                  : format == gk_csv_source() ? GK_TABLE_CSV
                                              : GK_TABLE_ARROW;
}

static gk_suggest_table *add_part(gk_suggestion *suggestion, const char *name, const char *path,
                                  const gk_source_format *format) {
    const char *stem = name ? name : stem_of(&suggestion->arena, path);
    gk_suggest_table *table = stem ? gk_suggest_add_table(suggestion) : NULL;
    if (!table) return NULL;
    table->stem = stem;
    table->named = name != NULL;
    table->options =
        (gk_source_options){.scanner = gk_scanner_best(), .helpers = &suggestion->helpers};
    set_format(table, format);
    if (path) gk_buf_add(&table->paths, &path, sizeof path);
    return table;
}

/* The folder is resolved, and the file's own name kept, since that may say what it holds. */
static const char *absolute(gk_arena *arena, const char *path) {
    const char *folder = gk_path_folder(arena, path);
    char buffer[PATH_MAX];
    const char *real = folder ? realpath(folder, buffer) : NULL;
    const char *whole =
        real ? gk_arena_format(arena, "%s/%s", strcmp(real, "/") == 0 ? "" : real, basename(path))
             : path;
    return whole ? whole : path;
}

/* `suggest *` also picks up what an earlier run has left in the folder. */
static gk_status check_kind(const gk_input *input, gk_error *error) {
    const char *dot = strrchr(basename(input->path), '.');
    gk_bytes extension = gk_bytes_of(dot ? dot + 1 : "");
    bool mapping = gk_text_is_word(extension, "yaml") || gk_text_is_word(extension, "yml");
    if (mapping || gk_text_is_word(extension, "gk"))
        return gk_fail(error, GK_INVALID, "%s is a %s; name only the files of rows, as in *.csv",
                       input->name, mapping ? "mapping" : "store");
    if (gk_input_is_pipe(input))
        return gk_fail(error, GK_INVALID,
                       "%s is a pipe, which a mapping could not name; save it to a file",
                       input->name);
    return GK_OK;
}

static gk_status add_file(gk_suggestion *suggestion, const char *name, const char *path,
                          gk_error *error) {
    gk_input input;
    gk_status status = gk_input_init(&input, path, error);
    if (!status) status = check_kind(&input, error);
    if (status) return status;
    input.path = absolute(&suggestion->arena, path);
    if (!gk_text_is_valid(gk_bytes_of(input.path)))
        return gk_fail(error, GK_INVALID,
                       "the path %s is not UTF-8, so a mapping cannot have it; rename the file",
                       gk_quote_name(input.path).text);
    input.root = strlen(input.path);
    gk_suggest_table *table =
        add_part(suggestion, name, input.path,
                 gk_input_is_columnar(&input) ? gk_arrow_file_source() : gk_csv_source());
    if (table) gk_buf_add(&table->inputs, &input, sizeof input);
    return table && !table->inputs.failed ? GK_OK : gk_fail_memory(error, NULL);
}

static gk_status add_text_folder(gk_suggestion *suggestion, const char *name, const char *given,
                                 gk_error *error) {
    gk_buf paths = {0};
    const char *folder = gk_arena_format(&suggestion->arena, "%s%s", given,
                                         given[strlen(given) - 1] == '/' ? "" : "/");
    gk_status status = folder ? gk_glob(folder, "**/*.{csv,tsv,psv,tbl,dat,json,jsonl,ndjson}{,.*}",
                                        &suggestion->arena, &paths, error)
                              : gk_fail_memory(error, NULL);
    if (!status && paths.size == 0)
        status = gk_fail(error, GK_INVALID,
                         "%s is a folder without files of CSV, JSON, Parquet or Arrow; name its "
                         "files of rows, as in *.txt",
                         given);
    for (size_t i = 0; !status && i < GK_LENGTH(char *, &paths); i++)
        status = add_file(suggestion, name, GK_ITEMS(char *, &paths)[i], error);
    gk_buf_release(&paths);
    return status;
}

/* A folder of Parquet or Arrow files is one table. */
static gk_status add_folder(gk_suggestion *suggestion, const char *name, const char *given,
                            gk_error *error) {
    char buffer[PATH_MAX];
    const char *real = realpath(given, buffer);
    const char *path = gk_arena_text(&suggestion->arena, gk_bytes_of(real ? real : given));
    if (!path) return gk_fail_memory(error, NULL);
    gk_buf files = {0};
    gk_status status =
        gk_dataset_list(&path, 1, strlen(path), false, &suggestion->arena, &files, error);
    gk_suggest_table *table =
        !status && files.size ? add_part(suggestion, name, path, gk_arrow_file_source()) : NULL;
    if (!status && !files.size) status = add_text_folder(suggestion, name, given, error);
    for (size_t i = 0; table && !status && i < GK_LENGTH(gk_dataset_file, &files); i++) {
        gk_input input;
        status = gk_input_init(&input, GK_ITEMS(gk_dataset_file, &files)[i].path, error);
        input.root = strlen(path);
        if (!status) gk_buf_add(&table->inputs, &input, sizeof input);
    }
    if (table) gk_buf_add_text(&table->signature, name ? "" : path);
    gk_buf_release(&files);
    return status;
}

static gk_status add_stream(gk_suggestion *suggestion, const gk_suggest_input *given,
                            gk_error *error) {
    const char *stem = given->name ? given->name : "table";
    gk_suggest_table *table = add_part(suggestion, stem, NULL, gk_arrow_stream_source());
    const char *name = gk_arena_format(&suggestion->arena, "the table %s", stem);
    gk_input *input = table && name ? gk_buf_extend(&table->inputs, sizeof *input) : NULL;
    if (!input) return gk_fail_memory(error, NULL);
    *input = (gk_input){name, name, .copy = GK_TEMP_FILE_INIT, .stream = given->stream};
    return gk_input_receive(input, suggestion->options.temp_dir, gk_meter_poll, &suggestion->meter,
                            error);
}

static gk_status add_input(gk_suggestion *suggestion, const gk_suggest_input *given,
                           gk_error *error) {
    const char *fault = given->name ? gk_name_fault(gk_bytes_of(given->name)) : NULL;
    if (fault)
        return gk_fail(error, GK_INVALID, "the source's name %s %s; choose another",
                       gk_quote_name(given->name).text, fault);
    if (!given->path == !given->stream)
        return gk_fail(error, GK_INVALID, "an input needs either a path or a stream");
    if (given->stream) return add_stream(suggestion, given, error);
    return (gk_is_folder(given->path) ? add_folder : add_file)(suggestion, given->name, given->path,
                                                               error);
}

typedef struct {
    gk_suggestion *suggestion;
    gk_json_layout *layouts; /* by table */
} layout_job;

static gk_status add_columnar_signature(gk_suggest_table *table, gk_error *error) {
    gk_source_reader *reader = NULL;
    if (table->named || table->signature.size) return GK_OK;
    gk_status status =
        gk_source_open(&table->options, GK_ITEMS(gk_input, &table->inputs), &reader, error);
    if (!status) gk_buf_add_bytes(&table->signature, reader->signature);
    gk_source_close(reader);
    return status;
}

static gk_status find_layout(void *context, const gk_task *task) {
    layout_job *job = context;
    gk_suggest_table *table = gk_table_at(&job->suggestion->tables, task->number);
    gk_json_layout *json = &job->layouts[task->number];
    const gk_input *input = GK_ITEMS(gk_input, &table->inputs);
    gk_source by_name = {0};
    gk_status status = gk_meter_add(&job->suggestion->meter, 0, 1, task->error);
    if (status || table->kind == GK_TABLE_ARROW)
        return status ? status : add_columnar_signature(table, task->error);
    gk_source_infer_format(&by_name, input->path);
    status = gk_find_json_layout(input, &table->arena, json, task->error);
    if (status) return status;
    if (!json->is_json && !gk_source_is_json(&by_name))
        return gk_find_csv_layout(table, task->error);
    set_format(table, gk_json_source());
    if (by_name.format == GK_FORMAT_JSONL) *json = (gk_json_layout){.is_lines = true};
    table->options.json_items = !json->is_lines;
    if (by_name.format != (json->is_lines ? GK_FORMAT_JSONL : GK_FORMAT_JSON))
        table->format = json->is_lines ? "jsonl" : "json";
    if (!json->is_keyed) return GK_OK;
    return gk_fail(task->error, GK_INVALID,
                   "%s is one object with a member for each row or column; write an array of rows, "
                   "as jq does with "
                   "'[to_entries[] | {id: .key} + .value]' and pandas with orient='records'",
                   input->name);
}

/* Makes a table of each array in a document. An array's key names it, unless that says nothing. */
static void add_arrays(gk_suggestion *suggestion, gk_suggest_table *first,
                       const gk_json_layout *json) {
    const char *stem = first->stem;
    for (size_t i = 0; i < json->array_count; i++) {
        gk_json_path path = json->arrays[i];
        gk_suggest_table *table =
            i ? add_part(suggestion, NULL, *GK_ITEMS(char *, &first->paths), gk_json_source())
              : first;
        const char **keys = table ? gk_arena_alloc(&table->arena, path.count, sizeof *keys) : NULL;
        for (size_t j = 0; keys && j < path.count; j++) {
            keys[j] = gk_arena_text(&table->arena, gk_bytes_of(path.keys[j]));
            gk_buf_add_sized(&table->signature, gk_bytes_of(path.keys[j]));
        }
        if (!keys || table->arena.failed) return;
        const char *key = keys[path.count - 1];
        if (i) gk_buf_add_bytes(&table->inputs, gk_buf_bytes(&first->inputs));
        bool generic = gk_word_is_listed(
            key, " data items results rows records value values features hits docs ");
        if (!table->named) table->stem = (generic && json->array_count == 1) || !*key ? stem : key;
        table->format = first->format;
        table->options.json_items = true;
        table->options.json_path = (gk_json_path){keys, path.count};
    }
    if (json->array_count && json->other_members)
        gk_suggest_add_note(first, false, NULL,
                            "the document's %" PRIu64 " member%s without rows %s left out",
                            json->other_members, json->other_members == 1 ? "" : "s",
                            json->other_members == 1 ? "is" : "are");
}

static gk_status find_layouts(gk_suggestion *suggestion, gk_error *error) {
    size_t count = gk_table_count(suggestion);
    layout_job job = {suggestion, gk_alloc(NULL, count, sizeof *job.layouts)};
    gk_status status =
        job.layouts ? gk_parallel_for(suggestion->options.threads, count, find_layout, &job, error)
                    : gk_fail_memory(error, NULL);
    for (size_t i = 0; !status && i < count; i++)
        add_arrays(suggestion, gk_table_at(&suggestion->tables, i), &job.layouts[i]);
    gk_free(job.layouts);
    return status ? status : gk_suggestion_check(suggestion, error);
}

/* Moves a part's inputs to the table that it belongs to. A file that is given twice counts once. */
static void absorb(gk_suggest_table *table, gk_suggest_table *part, bool is_repeat) {
    if (!is_repeat) {
        gk_buf_add_bytes(&table->inputs, gk_buf_bytes(&part->inputs));
        gk_buf_add_bytes(&table->paths, gk_buf_bytes(&part->paths));
        if (!table->inputs.failed) part->inputs.size = 0;
    }
    table->options.csv.rules.may_be_short |= part->options.csv.rules.may_be_short;
}

/* Gives what the parts of one table have in common. */
static void describe_group(const gk_suggest_table *part, gk_buf *key) {
    gk_words words = gk_words_split(gk_bytes_of(part->stem));
    key->size = 0;
    gk_buf_format(key, "%d %s ", part->named,
                  part->named ? part->stem : gk_words_phrase(&words).text);
    if (part->named) return;
    gk_buf_format(key, "%d %d ", (int)part->kind, part->options.json_items);
    gk_buf_add_bytes(key, gk_buf_bytes(&part->signature));
}

static gk_status check_alike(const gk_suggest_table *table, const gk_suggest_table *part,
                             gk_error *error) {
    if (table->options.format == part->options.format &&
        gk_bytes_equal(gk_buf_bytes(&table->signature), gk_buf_bytes(&part->signature)))
        return GK_OK;
    return gk_fail(
        error, GK_INVALID,
        "the inputs named %s differ in their format or their columns; give each its own name",
        gk_quote_name(part->stem).text);
}

static gk_status join_parts(gk_suggestion *suggestion, gk_error *error) {
    gk_suggest_table **tables = GK_ITEMS(gk_suggest_table *, &suggestion->tables);
    gk_string_set groups;
    gk_string_set files;
    gk_buf key = {0};
    gk_status status = GK_OK;
    size_t kept = 0;
    gk_string_set_init(&groups, NULL);
    gk_string_set_init(&files, NULL);
    for (size_t i = 0; i < gk_table_count(suggestion); i++) {
        gk_suggest_table *part = tables[i];
        const gk_input *input = GK_ITEMS(gk_input, &part->inputs);
        size_t known = gk_string_set_count(&files);
        describe_group(part, &key);
        uint32_t group = gk_string_set_add(&groups, gk_buf_bytes(&key));
        gk_buf_add64(&key, input->stream ? i : input->file.st_ino);
        gk_buf_add64(&key, input->file.st_dev);
        uint32_t file = gk_string_set_add(&files, gk_buf_bytes(&key));
        suggestion->failed |= key.failed || group == GK_NO_NAME || file == GK_NO_NAME;
        if (group >= kept || suggestion->failed) {
            part->number = kept;
            tables[kept++] = part;
            continue;
        }
        if (!status) status = check_alike(tables[group], part, error);
        absorb(tables[group], part, file < known);
        gk_suggest_table_release(part);
    }
    suggestion->tables.size = kept * sizeof(void *);
    gk_string_set_release(&groups);
    gk_string_set_release(&files);
    gk_buf_release(&key);
    return status;
}

/* Returns how many first words all the tables' names have in common, as a data set's name is. Two
 * tables may have that by chance, unless one is then called just nodes or edges. */
static size_t count_common_words(const gk_suggestion *suggestion) {
    gk_words first = gk_words_split(gk_bytes_of(gk_table_at(&suggestion->tables, 0)->stem));
    size_t common = first.count;
    const gk_suggest_table *table;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++) {
        gk_words words = gk_words_split(gk_bytes_of(table->stem));
        size_t same = 0;
        while (same < common && same + 1 < words.count &&
               strcmp(words.written[same], first.written[same]) == 0)
            same++;
        common = same;
    }
    size_t count = gk_table_count(suggestion);
    return count > 2 || (count == 2 && gk_word_traits(first.singular[common]) &
                                           (GK_NAME_VERTICES | GK_NAME_EDGES))
               ? common
               : 0;
}

gk_status gk_suggest_add_inputs(gk_suggestion *suggestion, const gk_suggest_input *inputs,
                                size_t count, gk_error *error) {
    gk_status status = gk_meter_start(&suggestion->meter, "receiving input", 0, error);
    for (size_t i = 0; !status && i < count; i++) {
        status = add_input(suggestion, &inputs[i], error);
        if (!status) status = gk_meter_add(&suggestion->meter, 0, 1, error);
    }
    if (!status) status = gk_suggestion_check(suggestion, error);
    if (!status) status = find_layouts(suggestion, error);
    if (!status) status = join_parts(suggestion, error);
    if (status) return status;
    size_t common = count_common_words(suggestion);
    gk_suggest_table *table;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        table->words = gk_words_of_table(gk_bytes_of(table->stem), common);
    suggestion->input_tables = gk_table_count(suggestion);
    return gk_suggestion_check(suggestion, error);
}
