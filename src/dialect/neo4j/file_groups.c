#include "dialect/neo4j/file_groups.h"

#include <strings.h>

#include "base/glob.h"
#include "base/text.h"
#include "dialect/common/paths.h"
#include "dialect/neo4j/header_sniff.h"
#include "dialect/neo4j/table_header.h"

typedef struct {
    gk_neo4j_import *import;
    bool edges;
    gk_yaml *names;
    const gk_neo4j_header *header; /* the latest header in the group */
    gk_file_run *run;
    gk_yaml *with_rows;         /* the paths of the files so far that have rows */
    const char *empty;          /* the first empty file that was given by its name */
    const gk_yaml *header_file; /* the lines of the latest one, among Parquet files */
} group;

static const char *flag_of(const group *job) {
    return job->edges ? "relationships" : "nodes";
}

static void take_header(group *job, const gk_file_head *file, const char *path,
                        const gk_header_line *line) {
    gk_translator *tr = job->import->tr;
    const char *text = file->lines[line->index];
    if (line->index)
        gk_translator_note(tr, "%s: %zu line%s above the header taken for a title", path,
                           line->index, line->index == 1 ? "" : "s");
    if (job->header && gk_yaml_equal(job->header->written, line->cells) &&
        gk_same_text(job->header->delimiter, line->delimiter))
        return;
    gk_neo4j_header *header = gk_translator_alloc(tr, sizeof *header);
    *header =
        (gk_neo4j_header){path,
                          tr->at.line,
                          line->delimiter,
                          strstr(text, gk_translator_format(tr, "%s ", line->delimiter)) != NULL,
                          line->cells,
                          .edges = job->edges};
    gk_neo4j_check_header_line(job->import, file, line);
    gk_neo4j_read_header(job->import, header);
    job->header = header;
}

/* Adds a file to the current run, or starts a run if it is read differently. `path` is NULL for a
 * header without rows, which still gets a run. */
static void add_file(group *job, const char *path, size_t skip, bool has_header) {
    gk_translator *tr = job->import->tr;
    gk_file_run *run = job->run;
    if (!run || run->header != job->header ||
        (run->files->count && (run->skip != skip || run->has_header != has_header))) {
        job->run = run = gk_translator_alloc(tr, sizeof *run);
        *run = (gk_file_run){job->header, job->names, gk_yaml_new_list(tr), .skip = 0};
        gk_ptrs_add(tr, &job->import->runs, run);
    }
    if (!path) return;
    if (gk_yaml_has(job->with_rows, path))
        gk_translator_fail(tr, "%s is listed twice in one --%s; list it once", path, flag_of(job));
    gk_yaml_add_text(tr, job->with_rows, path);
    run->skip = skip;
    run->has_header = has_header;
    gk_yaml_add_text(tr, run->files, path);
}

/* Returns whether a line has the header's cells, in any order. */
static bool has_same_cells(const gk_neo4j_header *header, const gk_yaml *cells) {
    return gk_yaml_same_set(cells, header->written) && gk_yaml_same_set(header->written, cells);
}

/* Returns whether a line has the header's names without their types, as `id,age` does for
 * `id:ID,age:int`. At least two of the names must be unlikely to be data. */
static bool has_bare_names(const gk_neo4j_header *header, const gk_yaml *cells, bool in_order) {
    size_t named = 0;
    for (size_t i = 0; cells->count == header->all.count && i < cells->count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        bool found = !cell->name;
        for (size_t j = in_order ? i : 0; !found && j < (in_order ? i + 1 : cells->count); j++)
            found = gk_names_match_loosely(gk_bytes_of(cell->name),
                                           gk_bytes_of(gk_yaml_text_at(cells, j)));
        if (!found) return false;
        named += cell->name && (strlen(cell->name) > 1 || cell->type);
    }
    return named > 1;
}

static size_t stated_skip(gk_neo4j_import *import) {
    gk_translator *tr = import->tr;
    gk_translator_locate(tr, NULL, 0);
    return gk_decode_count(&tr->dec, gk_yaml_new_text(tr, import->flags.skip_lines),
                           "--skip-lines");
}

/* Returns whether a line that has the header's bare names cannot be a row. That is so if a name
 * stands in a column that is not text, or if all names, that of the id included, are spelled
 * exactly. */
static bool is_surely_no_row(const gk_neo4j_header *header, const gk_yaml *cells) {
    bool exact = true;
    for (size_t i = 0; i < cells->count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        if (cell->name && cell->type && strcmp(gk_header_cell_type(cell), "string[]") != 0)
            return true;
        if (cell->name || cell->kind == GK_CELL_ID || cell->kind == GK_CELL_START)
            exact &= gk_same_text(cell->name, gk_yaml_text_at(cells, i));
    }
    return exact;
}

/* Returns whether another header has its keywords, and the names that both have, in the same
 * columns as this one. */
static bool lines_up(gk_translator *tr, const gk_neo4j_header *header, const gk_yaml *cells) {
    for (size_t i = 0; i < cells->count; i++) {
        const char *text = gk_yaml_text_at(cells, i);
        gk_bytes name = {(const uint8_t *)text, strcspn(text, ":")};
        gk_cell_kind kind = gk_neo4j_keyword(tr, text, false);
        for (size_t j = 0; j < header->all.count; j++) {
            const gk_header_cell *cell = header->all.items[j];
            bool ignored = kind == GK_CELL_IGNORE || cell->kind == GK_CELL_IGNORE;
            if (j == i ? kind != cell->kind && !ignored
                       : cell->name && gk_bytes_equal(name, gk_bytes_of(cell->name)))
                return false;
        }
    }
    return true;
}

/* Returns the number of lines before the rows, in a file that comes after the group's header. */
static size_t lines_to_skip(group *job, const gk_file_head *file, const char *path,
                            const gk_header_line *line) {
    gk_translator *tr = job->import->tr;
    const gk_neo4j_flags *flags = &job->import->flags;
    const gk_neo4j_header *header = job->header;
    gk_translator_locate(tr, path, file->numbers[line->index]);
    gk_neo4j_check_rows(job->import, file, header);
    bool bare = !flags->skip_headers_is_false && has_bare_names(header, line->cells, true);
    if (!bare && !flags->skip_headers_is_false &&
        (has_bare_names(header, line->cells, false) || has_same_cells(header, line->cells)))
        gk_translator_fail(
            tr,
            "this looks like the header of %s in another order; give the file its own "
            "--%s, or if the line is data set --skip-lines=0",
            header->path, flag_of(job));
    if (line->keywords && !(flags->skip_headers && lines_up(tr, header, line->cells)))
        gk_translator_fail(
            tr,
            "this looks like a header, but not like that of %s; give the file its own "
            "--%s, %sor if it is data set --skip-lines=0",
            header->path, flag_of(job),
            flags->skip_headers ? "" : "pass over the line with --auto-skip-subsequent-headers, ");
    if (bare && !flags->skip_headers && !is_surely_no_row(header, line->cells))
        gk_translator_fail(tr,
                           "%s may be the file's own header, or a row; pass over it with "
                           "--auto-skip-subsequent-headers, or keep it with "
                           "--auto-skip-subsequent-headers=false",
                           gk_quote_name(file->lines[line->index]).text);
    if (!line->keywords && !bare) return 0;
    gk_translator_note(
        tr, "a file's own header is passed over in favour of %s; --skip-lines=0 keeps it",
        header->path);
    return tr->at.line;
}

/* Returns whether a file is to be read by this line as its header: it repeats the group's header,
 * or it is any header of Neptune's. Without a keyword, cells in another order count only if their
 * names are unlikely to be data. */
static bool is_own_header(const group *job, const gk_header_line *line) {
    const gk_neo4j_header *header = job->header;
    bool same = has_same_cells(header, line->cells);
    if (line->keywords) return same || header->neptune || gk_header_has_edge_ids(header);
    return same && !job->import->flags.skip_headers_is_false &&
           (gk_yaml_equal(header->written, line->cells) ||
            has_bare_names(header, line->cells, false));
}

/* Adds one file to the group. `named` says that it was given by its name, and not by a pattern. */
static void read_file(group *job, const char *path, bool named) {
    gk_neo4j_import *import = job->import;
    gk_translator *tr = import->tr;
    const gk_neo4j_header *header = job->header;
    const gk_file_head *file = gk_peek_file(tr, path, import->flags.encoding);
    gk_translator_protect(tr, path);
    if (file->count == 0) {
        gk_translator_warn(tr, "%s is empty", path);
        if (named && !job->empty) job->empty = path;
        return;
    }
    if (header && !header->neptune && import->flags.skip_lines) {
        add_file(job, file->path, stated_skip(import), false);
        return;
    }
    gk_header_line line = gk_neo4j_find_header(import, file, header);
    if (header && !is_own_header(job, &line)) {
        add_file(job, file->path, lines_to_skip(job, file, path, &line), false);
        return;
    }
    gk_translator_locate(tr, path, file->numbers[line.index]);
    if (!header && job->empty && !line.keywords)
        gk_translator_fail(
            tr,
            "this line would be taken for the header, since %s is empty; put the header "
            "in that file, or leave the file out",
            job->empty);
    take_header(job, file, path, &line);
    bool has_rows = line.index + 1 < file->count || file->count == GK_HEAD_LINES;
    add_file(job, has_rows ? file->path : NULL, file->numbers[line.index] - 1, true);
}

static bool is_header_file(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".csv") == 0;
}

/* Adds one file to a group of Parquet files. */
static void read_table(group *job, const char *path) {
    gk_translator *tr = job->import->tr;
    gk_translator_protect(tr, path);
    if (is_header_file(path) && !gk_path_is_table(tr, path)) {
        job->header_file = gk_neo4j_read_header_file(job->import, path);
        job->header = NULL;
        return;
    }
    if (gk_is_folder(path))
        gk_translator_fail(tr, "%s is a folder; name its files, as in %s/*.parquet", path, path);
    const gk_table_head *table = gk_peek_table(tr, path);
    if (table->count == 0) {
        gk_translator_warn(tr, "%s is empty", path);
        return;
    }
    gk_translator_locate(tr, path, 0);
    if (!job->header || !gk_table_heads_equal(job->header->table, table)) {
        gk_neo4j_header *header = gk_translator_alloc(tr, sizeof *header);
        *header = (gk_neo4j_header){path, .edges = job->edges, .table = table};
        gk_neo4j_read_table_header(job->import, job->header_file, header);
        job->header = header;
    }
    add_file(job, table->path, 0, false);
}

/* Returns whether a group is of Parquet files. `found` has the files for each of its names. */
static bool is_parquet(gk_neo4j_import *import, const gk_ptrs *found) {
    const char *stated = import->flags.input_type;
    if (stated && strcasecmp(stated, "parquet") == 0) return true;
    for (size_t i = 0; i < found->count; i++)
        for (size_t j = 0; j < gk_yaml_count(found->items[i]); j++) {
            const char *path = gk_yaml_text_at(found->items[i], j);
            if (gk_is_folder(path) || !gk_path_is_table(import->tr, path)) continue;
            if (stated)
                gk_translator_fail(import->tr, "%s is Parquet or Arrow; remove --input-type=%s",
                                   path, stated);
            return true;
        }
    return false;
}

/* Returns the name itself, as a text, if there is such a file, and otherwise the list of its
 * matches. */
static const gk_yaml *expand_pattern(gk_neo4j_import *import, const char *pattern) {
    gk_translator *tr = import->tr;
    const char *style = import->flags.pattern_style ? import->flags.pattern_style : "regex";
    bool glob = strcasecmp(style, "glob") == 0;
    bool regex = strcasecmp(style, "regex") == 0;
    if (!glob && !regex && strcasecmp(style, "none") != 0)
        gk_translator_fail(tr, "--path-pattern-style must be regex, glob or none");
    if (strstr(pattern, "://"))
        gk_translator_fail(
            tr, "%s is not a local file; download it first, or read it through a pipe", pattern);
    const char *name = basename(pattern);
    const char *path = strcmp(pattern, "-") == 0 ? pattern : gk_paths_resolve(tr, pattern);
    if (gk_path_exists(path) || !(glob || regex) || !strpbrk(pattern, "*?[]{}()|+\\^$"))
        return gk_yaml_new_text(tr, path);
    const char *folder =
        gk_translator_copy(tr, (gk_bytes){(const uint8_t *)pattern, (size_t)(name - pattern)});
    /* No regular expression starts with a star, or has two in a row. */
    glob |= *name == '*' || strstr(pattern, "**");
    const gk_yaml *files = glob ? gk_paths_match(tr, "", pattern, GK_MATCH_GLOB, true)
                                : gk_paths_match(tr, folder, name, GK_MATCH_WHOLE, true);
    if (files->count) return files;
    gk_translator_fail(
        tr,
        "no file matches %s, as a %s; correct it, put it in single quotes if it has a "
        "comma, or set --path-pattern-style",
        pattern, glob ? "glob" : "regular expression");
}

/* Takes the first name off a comma-separated list. A name in single quotes may contain commas. */
static const char *next_name(gk_translator *tr, const char **list) {
    const char *start = *list;
    const char *close = *start == '\'' ? strchr(start + 1, '\'') : NULL;
    const char *end = strchrnul(close ? close : start, ',');
    *list = end + (*end != 0);
    start += close != NULL;
    return gk_translator_copy(
        tr,
        gk_text_trim((gk_bytes){(const uint8_t *)start, (size_t)((close ? close : end) - start)}));
}

/* Reads the labels or the type before the equals sign, and returns the list of files. A path may
 * contain an equals sign too. */
static const char *read_names(group *job, const char *value) {
    gk_translator *tr = job->import->tr;
    const char *equals = strchr(value, '=');
    const char *list = value;
    if (!equals || *value == '\'' || gk_path_exists(next_name(tr, &list))) return value;
    for (const char *at = value; at < equals; at++) {
        size_t size = strcspn(at, job->edges ? "=" : ":=");
        gk_bytes name = gk_text_trim((gk_bytes){(const uint8_t *)at, size});
        if (name.size) gk_yaml_add_once(tr, job->names, gk_translator_copy(tr, name));
        at += size;
    }
    return equals + 1;
}

void gk_neo4j_read_group(gk_neo4j_import *import, const gk_setting *given) {
    gk_translator *tr = import->tr;
    group job = {import, strcmp(given->name, "nodes") != 0, .names = gk_yaml_new_list(tr),
                 .with_rows = gk_yaml_new_list(tr)};
    const char *list = read_names(&job, given->value);
    gk_translator_locate(tr, NULL, 0);
    if (!list[strspn(list, ", ")])
        gk_translator_fail(tr, "--%s=%s names no file", given->name, given->value);
    gk_ptrs found = {0};
    while (*list) {
        const char *name = next_name(tr, &list);
        if (*name) gk_ptrs_add(tr, &found, expand_pattern(import, name));
    }
    bool parquet = is_parquet(import, &found);
    for (size_t i = 0; i < found.count; i++) {
        const gk_yaml *files = found.items[i];
        for (size_t j = 0; j < gk_yaml_count(files); j++) {
            gk_translator_locate(tr, NULL, 0);
            if (parquet)
                read_table(&job, gk_yaml_text_at(files, j));
            else
                read_file(&job, gk_yaml_text_at(files, j), files->kind == GK_YAML_TEXT);
        }
    }
    if (!job.header && job.header_file)
        gk_translator_fail(
            tr, "no Parquet file follows this header; name it before the files that it is for");
    if (!job.header)
        gk_translator_fail(
            tr,
            "--%s=%s has no header, as there is nothing in it; check the program that "
            "wrote it, or leave the flag out",
            given->name, given->value);
}
