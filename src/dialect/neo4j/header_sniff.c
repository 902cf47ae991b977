#include "dialect/neo4j/header_sniff.h"

#include <utf8proc.h>

#include "base/text.h"

#define DELIMITERS ",\t;|"

static const char *const delimiters[] = {",", "\t", ";", "|"};

static const char *as_flag(gk_translator *tr, char delimiter) {
    return delimiter == '\t' ? "TAB" : gk_translator_format(tr, "'%c'", delimiter);
}

static gk_header_line split_line(gk_neo4j_import *import, const gk_file_head *file, size_t index,
                                 const char *delimiter, bool exactly) {
    const char *quote = gk_neo4j_quote(&import->flags);
    gk_header_line line = {index, delimiter,
                           gk_peek_fields(import->tr, file->lines[index], delimiter, quote), 0};
    for (size_t i = 0; i < line.cells->count; i++) {
        const char *cell = gk_yaml_text_at(line.cells, i);
        line.keywords += strcspn(cell, DELIMITERS) >= strcspn(cell, "{") &&
                         gk_neo4j_keyword(import->tr, cell, exactly);
    }
    return line;
}

/* Counts the lines from `start` on that have exactly `width` cells. */
static size_t count_fitting(gk_neo4j_import *import, const gk_file_head *file, size_t start,
                            const char *delimiter, size_t width) {
    size_t count = 0;
    for (size_t i = start; i < file->count; i++)
        count += split_line(import, file, i, delimiter, true).cells->count == width;
    return count;
}

/* Returns whether `a` is a better way to split a line than `b`. The number of keywords decides, and
 * if that is equal, the number of rows below that fit. */
static bool splits_better(gk_neo4j_import *import, const gk_file_head *file,
                          const gk_header_line *a, const gk_header_line *b) {
    if (a->keywords != b->keywords) return a->keywords > b->keywords;
    if (a->cells->count == 1 || (a->index && !a->keywords)) return false;
    size_t below = a->index + 1;
    size_t fitting = count_fitting(import, file, below, a->delimiter, a->cells->count);
    if (b->cells->count == 1) return fitting || below == file->count;
    return fitting > count_fitting(import, file, below, b->delimiter, b->cells->count);
}

/* Splits a line at the delimiter. If that is NULL, the best one is chosen, and a comma wins a
 * tie. */
static gk_header_line split_best(gk_neo4j_import *import, const gk_file_head *file, size_t index,
                                 const char *delimiter, bool exactly) {
    gk_header_line best = split_line(import, file, index, delimiter ? delimiter : ",", exactly);
    for (size_t i = 1; !delimiter && i < GK_COUNT(delimiters); i++) {
        if (!strstr(file->lines[index], delimiters[i])) continue;
        gk_header_line other = split_line(import, file, index, delimiters[i], exactly);
        if (splits_better(import, file, &other, &best)) best = other;
    }
    return best;
}

static size_t count_filled(const gk_yaml *cells) {
    size_t filled = 0;
    for (size_t i = 0; i < cells->count; i++)
        filled += *gk_yaml_text_at(cells, i) != 0;
    return filled;
}

/* An id may start with #, so a comment needs a space or another # behind that. */
static bool is_comment(const char *line) {
    return line[0] == '#' && strchr(" #", line[1]);
}

/* What the lines above a possible header look like. Comment lines do not count. */
typedef struct {
    bool set_apart; /* A blank line follows them. */
    bool lone;      /* One of them has a single filled cell. */
    bool several;   /* One of them has several filled cells. */
    bool row;       /* One of those also has as many cells as a row may have. */
} preamble;

static preamble read_preamble(gk_neo4j_import *import, const gk_file_head *file,
                              const gk_header_line *line, size_t narrowest) {
    preamble above = {.set_apart = file->numbers[line->index] > file->numbers[line->index - 1] + 1};
    for (size_t i = 0; i < line->index; i++) {
        if (is_comment(file->lines[i])) continue;
        const gk_yaml *cells = split_line(import, file, i, line->delimiter, true).cells;
        size_t filled = count_filled(cells);
        above.lone |= filled == 1;
        above.several |= filled > 1;
        above.row |= filled > 1 && cells->count >= narrowest && cells->count <= line->cells->count;
    }
    return above;
}

/* Returns whether a line with a keyword is the group's header, with a title above it. Otherwise the
 * file's first line is the header, and this one is a row. Where it may be either, the file is
 * refused. */
static bool is_first_header(gk_neo4j_import *import, const gk_file_head *file,
                            const gk_header_line *line) {
    enum { NEAR_THE_TOP = 3 };
    preamble above = read_preamble(import, file, line, line->cells->count);
    bool titled =
        above.set_apart ? !above.row : !above.several && !(above.lone && line->cells->count == 1);
    if (!titled && (line->index < NEAR_THE_TOP || above.set_apart))
        gk_translator_fail(
            import->tr,
            "this looks like the header, but so does line %zu; remove what stands above "
            "it, or if it is data put the header in a file of its own and set "
            "--skip-lines=0",
            file->numbers[0]);
    return titled;
}

/* Decides the same for a later file of the group, which needs no header, so that the lines above
 * may well be rows. A node's row needs only its id, so a single cell is a title only if a blank
 * line sets it apart or the group's header had a title too. */
static bool is_later_header(gk_neo4j_import *import, const gk_file_head *file,
                            const gk_header_line *line, const gk_neo4j_header *earlier) {
    preamble above = read_preamble(import, file, line, 2);
    bool repeat = gk_yaml_equal(line->cells, earlier->written);
    if (!repeat && (line->cells->count == 1 || (above.several && !above.set_apart))) return false;
    if (above.row || (!above.set_apart &&
                      (above.several || (above.lone && !earlier->edges && earlier->line == 1))))
        gk_translator_fail(
            import->tr,
            "this looks like a header, but rows seem to stand above it; remove it, or set "
            "--skip-lines=0 if it is data, or --skip-lines=%zu if they are a title",
            file->numbers[line->index]);
    return true;
}

gk_header_line gk_neo4j_find_header(gk_neo4j_import *import, const gk_file_head *file,
                                    const gk_neo4j_header *earlier) {
    bool own = !earlier || earlier->neptune;
    const char *delimiter = !own                      ? earlier->delimiter
                            : import->flags.delimiter ? import->flags.delimiter
                                                      : file->separator;
    gk_header_line first = split_best(import, file, 0, delimiter, earlier != NULL);
    for (size_t i = 1; !first.keywords && i < file->count; i++) {
        gk_header_line line = split_best(import, file, i, delimiter, true);
        if (!line.keywords) continue;
        gk_translator_locate(import->tr, file->path, file->numbers[i]);
        if (own) return is_first_header(import, file, &line) ? line : first;
        if (is_later_header(import, file, &line, earlier)) return line;
    }
    return first;
}

static bool has_control_character(const char *cell) {
    for (gk_bytes text = gk_bytes_of(cell); text.size;) {
        int32_t code = gk_text_take_character(&text);
        if (code != '\t' && utf8proc_category(code) == UTF8PROC_CATEGORY_CC) return true;
    }
    return false;
}

/* Returns whether a line looks as if it was read with the wrong encoding. That gives invalid text
 * or control characters, or it hides the line ends, so that the whole file is one line that is not
 * ASCII and has no keyword. */
static bool is_garbled(const gk_file_head *file, const gk_header_line *line) {
    gk_bytes text = gk_bytes_of(file->lines[line->index]);
    if (!gk_text_is_valid(text)) return true;
    for (size_t i = 0; i < line->cells->count; i++)
        if (has_control_character(gk_yaml_text_at(line->cells, i))) return true;
    return file->unterminated && !line->keywords && gk_text_length(text) < text.size;
}

void gk_neo4j_check_header_line(gk_neo4j_import *import, const gk_file_head *file,
                                const gk_header_line *line) {
    gk_translator *tr = import->tr;
    const char *text = file->lines[line->index];
    const char *other =
        line->cells->count == 1 ? strpbrk(gk_yaml_text_at(line->cells, 0), DELIMITERS) : NULL;
    if (is_garbled(file, line))
        gk_translator_fail(
            tr,
            "the header %s does not look like %s text; set --input-encoding, such as "
            "windows-1252 or UTF-16LE, or --delimiter if that is a control character",
            gk_quote_name(text).text, import->flags.encoding ? import->flags.encoding : "UTF-8");
    if (line->cells->count > GK_MAX_COLUMNS)
        gk_translator_fail(tr, "there are more than 16,384 columns, which is the limit; check the "
                               "delimiter and the line ends");
    /* Without --delimiter, the rows have decided it, so a plain name may contain another one. */
    bool plain_name = !import->flags.delimiter && !strchr(text, ':');
    if (other && *other != *line->delimiter && !strchr(text, '{') && !plain_name)
        gk_translator_fail(tr, "the header %s has only one column; try --delimiter=%s",
                           gk_quote_name(text).text, as_flag(tr, *other));
    if (!import->flags.delimiter && *line->delimiter != ',')
        gk_translator_note(tr,
                           "a header that is one column with commas is read as with --delimiter=%s",
                           as_flag(tr, *line->delimiter));
}

void gk_neo4j_check_rows(gk_neo4j_import *import, const gk_file_head *file,
                         const gk_neo4j_header *header) {
    size_t width = header->all.count;
    if (width == 1 || count_fitting(import, file, 0, header->delimiter, 1) < file->count) return;
    for (size_t i = 0; i < GK_COUNT(delimiters); i++)
        if (count_fitting(import, file, 0, delimiters[i], width) == file->count)
            gk_translator_fail(
                import->tr,
                "these rows seem to have the delimiter %s, unlike the header of %s; save "
                "both alike, or if each line is one field set --skip-lines=0",
                as_flag(import->tr, *delimiters[i]), header->path);
}
