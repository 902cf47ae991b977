/* A value of --nodes or --relationships: its files, their header, and where their rows start. */
#include <strings.h>

#include "base/text.h"
#include "dialect/neo4j.h"
#include "dialect/paths.h"
#include "dialect/text_file.h"

typedef struct {
    gk_import *import;
    bool edges;
    gk_node *names;
    const gk_header *header; /* the last that was met */
    gk_part *part;
} group;

static void take_header(group *job, const gk_peeked *file, const char *path,
                        const gk_header_line *line) {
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
    gk_neo4j_check_line(job->import, text, line);
    gk_neo4j_read_header(job->import, header);
    job->header = header;
}

/* Starts another part unless the file is read like the last. With no file, the header still gets
 * its part. */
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

/* As `id,age` is to `id:ID,age:int`. It takes two names that are unlikely to be data. */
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

static size_t stated_skip(gk_import *import) {
    gk_tree *tree = import->tree;
    gk_tree_locate(tree, NULL, 0, 0);
    return gk_form_count_of(&tree->form, gk_tree_text(tree, import->flags.skip_lines),
                            "--skip-lines");
}

/* Where the rows start in a file that comes after the group's header. */
static size_t lines_to_skip(group *job, const gk_peeked *file, const char *path,
                            const gk_header_line *line) {
    gk_tree *tree = job->import->tree;
    const gk_neo4j_flags *flags = &job->import->flags;
    if (flags->skip_lines) return stated_skip(job->import);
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
    if (header && !header->neptune && import->flags.skip_lines) {
        add_file(job, file, stated_skip(import), false);
        return;
    }
    gk_header_line line = gk_neo4j_find_header(import, file, header);
    if (header && !has_same_cells(header, line.cells) && !(line.keywords && header->neptune)) {
        add_file(job, file, lines_to_skip(job, file, path, &line), false);
        return;
    }
    take_header(job, file, path, &line);
    bool has_rows = line.index + 1 < file->count || file->count == GK_PEEKED_LINES;
    add_file(job, has_rows ? file : NULL, file->numbers[line.index] - 1, true);
}

/* The files that a name stands for: itself if there is such a file, and otherwise its matches. */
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
    /* No regular expression starts with a star, or has two in a row. */
    glob |= *name == '*' || strstr(pattern, "**");
    const gk_node *files = glob ? gk_tree_seek_files(tree, "", pattern, GK_MATCH_GLOB, true)
                                : gk_tree_seek_files(tree, folder, name, GK_MATCH_WHOLE, true);
    if (files->count) return files;
    gk_tree_fail(tree,
                 "no file matches %s, as a %s; correct it, put it in single quotes if it has a "
                 "comma, or set --path-pattern-style",
                 pattern, glob ? "glob" : "regular expression");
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
    if (!list[strspn(list, ", ")])
        gk_tree_fail(tree, "--%s=%s names no file", given->name, given->value);
    while (*list) {
        gk_tree_locate(tree, NULL, 0, 0);
        const char *name = next_name(tree, &list);
        const gk_node *files = *name ? expand(import, name) : NULL;
        for (size_t i = 0; i < gk_form_count(files); i++)
            read_file(&job, gk_node_item(files, i));
    }
}
