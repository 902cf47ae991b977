/* Finds the line of a file that is its header, and the delimiter if no flag gives that. */
#include "base/text.h"
#include "dialect/neo4j.h"

#define DELIMITERS ",\t;|"

static gk_header_line split_line(gk_import *import, const gk_peeked *file, size_t index,
                                 const char *delimiter, bool exactly) {
    const char *quote = import->flags.quote ? import->flags.quote : "\"";
    gk_header_line line = {index, delimiter,
                           gk_tree_split(import->tree, file->lines[index], delimiter, quote), 0};
    for (size_t i = 0; i < line.cells->count; i++) {
        const char *cell = gk_node_item(line.cells, i);
        line.keywords += strcspn(cell, DELIMITERS) >= strcspn(cell, "{") &&
                         gk_neo4j_is_keyword(import->tree, cell, exactly);
    }
    return line;
}

/* With the delimiter that gives most keywords, and then most cells. */
static gk_header_line judge_line(gk_import *import, const gk_peeked *file, size_t index,
                                 const char *delimiter, bool exactly) {
    static const char *const others[] = {"\t", ";", "|"};
    gk_header_line best = split_line(import, file, index, delimiter ? delimiter : ",", exactly);
    for (size_t i = 0; !delimiter && i < GK_COUNT(others); i++) {
        if (!strstr(file->lines[index], others[i])) continue;
        gk_header_line other = split_line(import, file, index, others[i], exactly);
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

/* A title is a comment, a line with one filled cell, or anything that a blank line follows. */
static bool has_only_titles_above(gk_import *import, const gk_peeked *file,
                                  const gk_header_line *line) {
    if (line->index && file->numbers[line->index] > file->numbers[line->index - 1] + 1) return true;
    for (size_t i = 0; i < line->index; i++)
        if (*file->lines[i] != '#' &&
            count_filled(split_line(import, file, i, line->delimiter, true).cells) > 1)
            return false;
    return true;
}

static bool has_row_above(gk_import *import, const gk_peeked *file, const gk_header_line *line,
                          const gk_header *header) {
    for (size_t i = 0; i < line->index; i++) {
        const gk_node *cells = split_line(import, file, i, line->delimiter, true).cells;
        if (*file->lines[i] != '#' && cells->count == header->all.count && count_filled(cells) > 1)
            return true;
    }
    return false;
}

/* Whether a line with a keyword, which is not the first, is the header. Refuses where the lines
 * above may be data. */
static bool is_header(gk_import *import, const gk_peeked *file, const gk_header_line *line,
                      const gk_header *earlier) {
    enum { NEAR_THE_TOP = 3 };
    bool titled = (!earlier || line->cells->count > 1) && has_only_titles_above(import, file, line);
    gk_tree_locate(import->tree, file->path, file->numbers[line->index], 0);
    if (!earlier && !titled && line->index < NEAR_THE_TOP)
        gk_tree_fail(import->tree,
                     "this looks like the header, but so does line %zu; remove what stands above "
                     "it, or if it is data put the header in a file of its own and set "
                     "--skip-lines=0",
                     file->numbers[0]);
    if (titled && earlier && !earlier->neptune && has_row_above(import, file, line, earlier))
        gk_tree_fail(import->tree,
                     "this looks like a header, but rows seem to stand above it; remove it, or set "
                     "--skip-lines=0 if it is data, or --skip-lines=%zu if they are a title",
                     file->numbers[line->index]);
    return titled;
}

gk_header_line gk_neo4j_find_header(gk_import *import, const gk_peeked *file,
                                    const gk_header *earlier) {
    const char *delimiter =
        earlier && !earlier->neptune ? earlier->delimiter : import->flags.delimiter;
    gk_header_line first = judge_line(import, file, 0, delimiter, earlier != NULL);
    for (size_t i = 1; !first.keywords && i < file->count; i++) {
        gk_header_line line = judge_line(import, file, i, delimiter, true);
        if (line.keywords) return is_header(import, file, &line, earlier) ? line : first;
    }
    return first;
}

void gk_neo4j_check_line(gk_import *import, const char *text, const gk_header_line *line) {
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
