/* A value of --nodes or --relationships: its files, their header, and where their rows start. */
#include <inttypes.h>
#include <strings.h>

#include "base/text.h"
#include "dialect/neo4j.h"
#include "dialect/paths.h"
#include "dialect/peek.h"

#define DELIMITERS ",\t;|"

typedef struct {
    gk_import *import;
    bool edges;
    gk_node *names;
    const gk_header *header; /* the last that was met */
    gk_part *part;
} group;

/* A line that may be a header. */
typedef struct {
    size_t index;
    const char *delimiter;
    gk_node *cells;
    size_t keywords;
} candidate;

static candidate split_line(gk_import *import, const gk_peeked *file, size_t index,
                            const char *delimiter, bool exactly) {
    const char *quote = import->flags.quote ? import->flags.quote : "\"";
    candidate line = {index, delimiter,
                      gk_tree_split(import->tree, file->lines[index], delimiter, quote), 0};
    for (size_t i = 0; i < line.cells->count; i++) {
        const char *cell = gk_node_item(line.cells, i);
        line.keywords += strcspn(cell, DELIMITERS) >= strcspn(cell, "{") &&
                         gk_neo4j_is_keyword(import, cell, exactly);
    }
    return line;
}

/* With the delimiter that gives most keywords, and then most cells. */
static candidate judge_line(gk_import *import, const gk_peeked *file, size_t index,
                            const char *delimiter, bool exactly) {
    static const char *const others[] = {"\t", ";", "|"};
    candidate best = split_line(import, file, index, delimiter ? delimiter : ",", exactly);
    for (size_t i = 0; !delimiter && i < GK_COUNT(others); i++) {
        if (!strstr(file->lines[index], others[i])) continue;
        candidate other = split_line(import, file, index, others[i], exactly);
        if (other.keywords > best.keywords ||
            (other.keywords == best.keywords && other.cells->count > best.cells->count))
            best = other;
    }
    return best;
}

static size_t count_filled(const gk_node *cells) {
    size_t filled = 0;
    for (size_t i = 0; i < cells->count; i++)
        filled += *gk_node_item(cells, i) != 0;
    return filled;
}

static bool has_only_titles_above(gk_import *import, const gk_peeked *file, const candidate *line) {
    if (line->index && file->numbers[line->index] > file->numbers[line->index - 1] + 1) return true;
    for (size_t i = 0; i < line->index; i++)
        if (*file->lines[i] != '#' &&
            count_filled(split_line(import, file, i, line->delimiter, true).cells) > 1)
            return false;
    return true;
}

/* The first line with a keyword, if only titles stand above it, and otherwise the first of all. */
static candidate find_header(gk_import *import, const gk_peeked *file, const char *delimiter,
                             bool expected) {
    candidate first = judge_line(import, file, 0, delimiter, !expected);
    for (size_t i = 1; !first.keywords && i < file->count; i++) {
        candidate line = judge_line(import, file, i, delimiter, true);
        if (!line.keywords) continue;
        bool titled =
            (expected || line.cells->count > 1) && has_only_titles_above(import, file, &line);
        gk_tree_locate(import->tree, file->path, file->numbers[i], 0);
        if (expected && !titled && i < 3)
            gk_tree_fail(
                import->tree,
                "this looks like the header, but so does line %" PRIu64
                "; remove what stands above it, "
                "or if it is data put the header in a file of its own and set --skip-lines=0",
                (uint64_t)file->numbers[0]);
        return titled ? line : first;
    }
    return first;
}

static void check_line(gk_import *import, const char *text, const candidate *line) {
    gk_tree *tree = import->tree;
    const char *other =
        line->cells->count == 1 ? strpbrk(gk_node_item(line->cells, 0), DELIMITERS) : NULL;
    if (!gk_text_is_valid(gk_bytes_of(text)))
        gk_tree_fail(tree,
                     "the header %s is not UTF-8 text; set --input-encoding, such as windows-1252 "
                     "or utf-16le",
                     gk_quote_name(text).text);
    if (line->cells->count > GK_MAX_COLUMNS)
        gk_tree_fail(tree, "there are more than 16,384 columns, which is the limit; check the "
                           "delimiter and the line ends");
    if (other && *other != *line->delimiter && !strchr(text, '{'))
        gk_tree_fail(tree, "the header %s has only one column; try --delimiter=%s",
                     gk_quote_name(text).text,
                     *other == '\t' ? "TAB" : gk_tree_format(tree, "'%c'", *other));
    if (!import->flags.delimiter && *line->delimiter != ',')
        gk_tree_note(tree, "a header that is one column with commas is read as with --delimiter=%s",
                     *line->delimiter == '\t' ? "TAB"
                                              : gk_tree_format(tree, "'%s'", line->delimiter));
}

static void take_header(group *job, const gk_peeked *file, const char *path,
                        const candidate *line) {
    gk_tree *tree = job->import->tree;
    const char *text = file->lines[line->index];
    gk_tree_locate(tree, path, file->numbers[line->index], 0);
    if (line->index)
        gk_tree_note(tree, "%s: %zu line%s above the header taken for a title", path, line->index,
                     line->index == 1 ? "" : "s");
    if (job->header && gk_nodes_equal(job->header->written, line->cells) &&
        gk_same_text(job->header->delimiter, line->delimiter))
        return;
    gk_header *header = gk_tree_alloc(tree, sizeof *header);
    *header = (gk_header){path,
                          tree->at.line,
                          line->delimiter,
                          strstr(text, gk_tree_format(tree, "%s ", line->delimiter)) != NULL,
                          line->cells,
                          .edges = job->edges};
    check_line(job->import, text, line);
    gk_neo4j_read_header(job->import, header);
    job->header = header;
}

static void add_file(group *job, const gk_peeked *file, size_t skip, bool headed) {
    gk_tree *tree = job->import->tree;
    gk_part *part = job->part;
    if (!part || part->header != job->header ||
        (part->files->count && (part->skip != skip || part->headed != headed))) {
        job->part = part = gk_tree_alloc(tree, sizeof *part);
        *part = (gk_part){job->header, job->names, gk_tree_list(tree), .skip = 0};
        gk_tree_push(tree, &job->import->parts, part);
    }
    if (!file) return;
    part->skip = skip;
    part->headed = headed;
    gk_tree_add_text(tree, part->files, file->path);
}

static bool has_same_cells(const gk_header *header, const gk_node *cells) {
    for (size_t i = 0; i < cells->count; i++)
        if (!gk_node_has(header->written, gk_node_item(cells, i))) return false;
    return cells->count == header->written->count;
}

/* As `id,age` is to `id:ID,age:int`. */
static bool has_bare_names(const gk_header *header, const gk_node *cells, bool in_order) {
    size_t named = 0;
    for (size_t i = 0; cells->count == header->all.count && i < cells->count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        bool found = !cell->name;
        for (size_t j = in_order ? i : 0; !found && j < (in_order ? i + 1 : cells->count); j++)
            found = gk_names_alike(gk_bytes_of(cell->name), gk_bytes_of(gk_node_item(cells, j)));
        if (!found) return false;
        named += cell->name && (strlen(cell->name) > 1 || cell->type);
    }
    return named > 1;
}

/* Where the rows start in a file that comes after the group's header. */
static size_t lines_to_skip(group *job, const gk_peeked *file, const char *path,
                            const candidate *line) {
    gk_tree *tree = job->import->tree;
    const gk_neo4j_flags *flags = &job->import->flags;
    gk_tree_locate(tree, NULL, 0, 0);
    if (flags->skip_lines)
        return gk_form_count_of(&tree->form, gk_tree_text(tree, flags->skip_lines), "--skip-lines");
    gk_tree_locate(tree, path, file->numbers[line->index], 0);
    bool bare = !flags->never_skip && has_bare_names(job->header, line->cells, true);
    if (!bare && !flags->never_skip && has_bare_names(job->header, line->cells, false))
        gk_tree_fail(tree,
                     "this looks like the header of %s in another order; give the file its own "
                     "--%s, or if the line is data set --skip-lines=0",
                     job->header->path, job->edges ? "relationships" : "nodes");
    if (line->keywords && !flags->skip_headers)
        gk_tree_fail(
            tree,
            "this looks like a header, but not like that of %s; give the file its own --%s, "
            "pass over the line with --auto-skip-subsequent-headers, or if it is data set "
            "--skip-lines=0",
            job->header->path, job->edges ? "relationships" : "nodes");
    if (!line->keywords && !bare) return 0;
    gk_tree_note(tree,
                 "a file's own header is passed over in favour of %s; --skip-lines=0 keeps it",
                 job->header->path);
    return tree->at.line;
}

static void read_file(group *job, const char *path) {
    gk_import *import = job->import;
    const gk_header *header = job->header;
    const gk_peeked *file = gk_tree_peek(import->tree, path, import->flags.encoding);
    gk_tree_protect(import->tree, path);
    if (file->count == 0) {
        gk_tree_warn(import->tree, "%s is empty", path);
        return;
    }
    bool shared = header && !header->neptune;
    candidate line =
        find_header(import, file, shared ? header->delimiter : import->flags.delimiter, !header);
    bool headed =
        !header || has_same_cells(header, line.cells) || (line.keywords && header->neptune);
    if (!headed || (shared && import->flags.skip_lines)) {
        add_file(job, file, lines_to_skip(job, file, path, &line), false);
        return;
    }
    take_header(job, file, path, &line);
    add_file(job, line.index + 1 < file->count ? file : NULL, file->numbers[line.index] - 1, true);
}

static const gk_node *expand(gk_import *import, const char *pattern) {
    gk_tree *tree = import->tree;
    const char *style = import->flags.pattern_style ? import->flags.pattern_style : "regex";
    bool glob = strcasecmp(style, "glob") == 0;
    bool regex = strcasecmp(style, "regex") == 0;
    if (!glob && !regex && strcasecmp(style, "none") != 0)
        gk_tree_fail(tree, "--path-pattern-style must be regex, glob or none");
    if (strstr(pattern, "://"))
        gk_tree_fail(tree, "%s is not a local file; download it first, or read it through a pipe",
                     pattern);
    const char *name = basename(pattern);
    const char *path = strcmp(pattern, "-") == 0 ? pattern : gk_tree_find_path(tree, pattern);
    if (gk_path_exists(path) || !(glob || regex) || !strpbrk(pattern, "*?[]{}()|+\\^$"))
        return gk_tree_text(tree, path);
    const char *folder =
        gk_tree_copy(tree, (gk_bytes){(const uint8_t *)pattern, (size_t)(name - pattern)});
    const gk_node *files = glob || *name == '*'
                               ? gk_tree_seek_files(tree, "", pattern, GK_MATCH_GLOB, true)
                               : gk_tree_seek_files(tree, folder, name, GK_MATCH_WHOLE, true);
    if (files->count) return files;
    gk_tree_fail(tree,
                 "no file matches %s, as a %s; correct it, put it in single quotes if it has a "
                 "comma, or set --path-pattern-style=%s",
                 pattern, glob ? "glob" : "regular expression", glob ? "regex" : "glob");
}

/* Takes a name off a list of them. One in single quotes may hold commas. */
static const char *next_name(gk_tree *tree, const char **list) {
    const char *start = *list;
    const char *close = *start == '\'' ? strchr(start + 1, '\'') : NULL;
    const char *end = strchrnul(close ? close : start, ',');
    *list = end + (*end != 0);
    start += close != NULL;
    return gk_tree_copy(tree, gk_text_trim((gk_bytes){(const uint8_t *)start,
                                                      (size_t)((close ? close : end) - start)}));
}

/* Reads the labels or the type, and returns what follows. A path may hold an equals sign too. */
static const char *read_names(group *job, const char *value) {
    gk_tree *tree = job->import->tree;
    const char *equals = strchr(value, '=');
    const char *list = value;
    if (!equals || *value == '\'' || gk_path_exists(next_name(tree, &list))) return value;
    for (const char *at = value; at < equals; at++) {
        size_t size = strcspn(at, job->edges ? "=" : ":=");
        gk_bytes name = gk_text_trim((gk_bytes){(const uint8_t *)at, size});
        if (name.size) gk_tree_add_once(tree, job->names, gk_tree_copy(tree, name));
        at += size;
    }
    return equals + 1;
}

void gk_neo4j_read_group(gk_import *import, const gk_setting *given) {
    gk_tree *tree = import->tree;
    group job = {import, strcmp(given->name, "nodes") != 0, .names = gk_tree_list(tree)};
    const char *list = read_names(&job, given->value);
    gk_tree_locate(tree, NULL, 0, 0);
    if (!*list) gk_tree_fail(tree, "--%s=%s names no file", given->name, given->value);
    while (*list) {
        gk_tree_locate(tree, NULL, 0, 0);
        const gk_node *files = expand(import, next_name(tree, &list));
        for (size_t i = 0; i < gk_form_count(files); i++)
            read_file(&job, gk_node_item(files, i));
    }
}
