/* Each usual delimiter is a candidate, and is tried on the sample's lines.
 *
 * The header is the first line that has all the needed columns, which may be the last line of a
 * comment. Failing that, it is the first line that does not look like a title. Where the mapping
 * states the header, only comments may stand above the rows. */
#include "source/csv/sniffer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "source/csv/decoder.h"

enum { MAX_LINES = 64 };

typedef struct {
    gk_csv_cursor start;
    gk_csv_record record;
    size_t end;
    uint64_t comments_above; /* lines above it with the dialect's own comment mark */
    size_t width;            /* the number of fields up to the last with text */
    size_t filled;           /* the number of fields with text */
    uint64_t numbers;        /* a bit for each field that is a number */
    bool comment;            /* The line looks like a comment. */
    bool gap_below;
} line;

/* A candidate holds the sample's non-blank lines, as one delimiter splits them. */
typedef struct {
    gk_csv_dialect dialect;
    gk_buf marks;
    line lines[MAX_LINES];
    size_t count;
    size_t header; /* the index of the header in `lines` */
    size_t found;  /* the needed columns in the header, or the rows that fit a stated header */
    gk_csv_cursor end;
    uint64_t comments;
    bool doubtful; /* A line above the header was only guessed to be a title. */
} candidate;

typedef struct {
    const gk_csv_sample *source;
    const gk_csv_options *options;
    gk_bytes sample;
    uint64_t first_line;
    gk_buf fields;
    gk_buf text;
    gk_csv_decoder decoder;
    gk_column_names *names;
    candidate candidates[5];
    bool failed; /* Memory ran out. */
} sniffer;

static gk_field *split_again(sniffer *s, const line *at) {
    gk_csv_cursor cursor = at->start;
    gk_csv_record record;
    size_t room = gk_min(at->record.count, GK_MAX_COLUMNS + 1);
    gk_field *fields = gk_buf_array(&s->fields, room, sizeof *fields);
    if (fields) gk_csv_split(&cursor, &record, fields, room);
    s->failed |= !fields;
    return fields;
}

static bool is_number(gk_bytes text) {
    size_t digits = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!strchr("0123456789+-., ", text.data[i])) return false;
        digits += text.data[i] >= '0';
    }
    return digits > 0;
}

/* Takes one of the marks with which comments usually start. A % that is joined to text does not
 * count, since it is too often part of a name. */
static bool scan_comment_mark(gk_bytes *text) {
    if (!gk_scan_text(text, "#") && !gk_scan_text(text, "//") && !gk_scan_text(text, "% ") &&
        !gk_scan_text(text, "%\t") && !gk_scan_text(text, "%%") &&
        !(text->size == 1 && gk_scan_text(text, "%")))
        return false;
    gk_scan_blanks(text);
    return true;
}

static void measure_line(sniffer *s, line *at) {
    const gk_field *fields = split_again(s, at);
    for (size_t i = 0; fields && i < GK_LENGTH(gk_field, &s->fields); i++) {
        if (gk_text_trim(gk_field_bytes(&fields[i])).size == 0) continue;
        at->numbers |= (uint64_t)is_number(gk_field_bytes(&fields[i])) << gk_min(i, 63);
        at->filled++;
        at->width = i + 1;
    }
    gk_bytes text = at->record.raw;
    at->comment = !s->options->no_comments && scan_comment_mark(&text);
}

static void list_lines(sniffer *s, candidate *c) {
    const uint32_t *marks =
        gk_csv_find_marks(s->source->scanner, &c->dialect, s->sample, &c->marks);
    c->end = gk_csv_cursor_at(&c->dialect, s->sample, true, marks, s->first_line);
    c->count = c->header = c->found = c->comments = 0;
    c->doubtful = false;
    s->failed |= !marks;
    while (!s->failed && c->count < MAX_LINES) {
        line next = {.start = c->end, .comments_above = c->comments};
        if (!gk_csv_split(&c->end, &next.record, NULL, 0)) break;
        next.end = c->end.at;
        c->comments += next.record.comment;
        if (!next.record.comment) measure_line(s, &next);
        if (next.filled)
            c->lines[c->count++] = next;
        else if (c->count)
            c->lines[c->count - 1].gap_below = true;
    }
}

/* Returns the name that a header's field gives its column. A column without a name gets one from
 * its position, so that its values are not lost. */
static gk_bytes name_of(sniffer *s, const gk_csv_dialect *dialect, gk_field field, size_t column) {
    uint8_t *out = gk_buf_array(&s->text, field.size, 1);
    s->failed |= !out || (field.encoded && !gk_csv_decode(&s->decoder, dialect, &field, out));
    gk_bytes name = gk_text_trim(gk_field_bytes(&field));
    if (name.size) return name;
    s->text.size = 0;
    gk_buf_format(&s->text, "column_%zu", column + 1);
    s->failed |= s->text.failed;
    return gk_buf_bytes(&s->text);
}

/* Reads a line as the columns' names, and returns how many needed columns it has. */
static size_t read_names(sniffer *s, const candidate *c, const line *at) {
    gk_column_names_set(s->names, NULL, 0);
    const gk_field *fields = split_again(s, at);
    for (size_t i = 0; !s->failed && i < at->width; i++) {
        gk_bytes name = name_of(s, &c->dialect, fields[i], i);
        s->failed = s->failed || !gk_column_names_add(s->names, name);
    }
    size_t found = 0;
    for (size_t i = 0; !s->failed && i < s->options->needed_count; i++)
        found += gk_column_names_find(s->names, s->options->needed[i]) != GK_NO_COLUMN;
    return found;
}

/* Returns whether a line has text in only one field, as a title does. A line whose last field alone
 * has text may be a header, as where the first column is an index. */
static bool has_one_field(const line *at) {
    return at->filled == 1 && (at->width == 1 || at->width < at->record.count || at->gap_below);
}

static size_t count_alike(const candidate *c, size_t first) {
    size_t alike = 0;
    for (size_t i = first; i < c->count; i++)
        alike += c->lines[i].record.count == c->lines[first].record.count;
    return alike;
}

/* Returns whether most lines from `first` on have as many fields as that one, which is no title. */
static bool starts_table(const candidate *c, size_t first) {
    return !has_one_field(&c->lines[first]) && 2 * count_alike(c, first) > c->count - first;
}

/* Returns whether a line has no number, though it starts a table in which every other line has. */
static bool heads_numbers(const candidate *c, size_t first) {
    for (size_t i = first; i < c->count; i++)
        if ((c->lines[i].numbers != 0) != (i > first)) return false;
    return first + 1 < c->count && starts_table(c, first);
}

static bool is_title(const candidate *c, size_t number) {
    const line *at = &c->lines[number];
    return has_one_field(at) || (at->comment && !starts_table(c, number)) ||
           ((at->comment || at->gap_below) && heads_numbers(c, number + 1) &&
            (at->comment || !at[1].gap_below));
}

static void skip_titles(candidate *c) {
    size_t first = 0;
    while (first < c->count && is_title(c, first))
        first++;
    if (first == 0 || first == c->count || !starts_table(c, first)) return;
    const line *title = &c->lines[first - 1];
    c->header = first;
    c->doubtful =
        !title->comment && !title->gap_below && (title->record.count == 1 || title[1].numbers);
}

static bool fits_stated_header(const sniffer *s, const line *at) {
    return at->record.count >= s->options->header_count && at->width <= s->options->header_count;
}

static void find_header(sniffer *s, candidate *c) {
    size_t needed = s->options->needed_count;
    if (s->options->header) {
        for (const line *at = c->lines; at < c->lines + c->count; at++)
            c->found +=
                fits_stated_header(s, at) && (!at->comment || c->lines[c->count - 1].comment);
        return;
    }
    skip_titles(c);
    for (size_t i = 0; i < c->count && c->found < needed; i++) {
        size_t found = read_names(s, c, &c->lines[i]);
        bool title =
            i + 1 < c->count && i < c->header && read_names(s, c, &c->lines[c->header]) >= found;
        if (found <= c->found || title) continue;
        c->found = found;
        c->header = i;
        c->doubtful = false;
    }
}

static bool is_table_throughout(const candidate *c) {
    return c->header == 0 && starts_table(c, 0) && count_alike(c, 0) == c->count;
}

/* Ranks two candidates. These decide, in order: more needed columns; a table below the header; a
 * table from the first line on, where a comma loses since it is the likeliest to be mere text; more
 * columns; and fewer titles. */
static bool is_better(const candidate *a, const candidate *b) {
    if (a->found != b->found) return a->found > b->found;
    if (!a->count || !b->count) return a->count < b->count;
    if (starts_table(a, a->header) != starts_table(b, b->header)) return starts_table(a, a->header);
    if (is_table_throughout(a) != is_table_throughout(b)) return is_table_throughout(a);
    if (is_table_throughout(a) && a != b && b->dialect.delimiter.data[0] == ',') return true;
    size_t width = a->lines[a->header].width;
    size_t other = b->lines[b->header].width;
    return width != other ? width > other : a->header < b->header;
}

/* Returns whether there are rows, and each has numbers in the columns whose bits are set. */
static bool rows_have_numbers(const candidate *c, size_t first, uint64_t columns) {
    for (const line *at = c->lines + first; at < c->lines + c->count; at++) {
        uint64_t held = at->width < 64 ? ((uint64_t)1 << at->width) - 1 : UINT64_MAX;
        if (!at->comment && columns & held & ~at->numbers) return false;
    }
    return !c->lines[c->count - 1].comment;
}

static bool has_other_delimiter(const candidate *c) {
    for (const line *at = c->lines; at < c->lines + c->count; at++)
        for (size_t i = 0; !at->comment && i < at->record.raw.size; i++)
            if (at->record.raw.data[i] && strchr(",\t;|", at->record.raw.data[i])) return true;
    return false;
}

/* Returns whether blanks are the delimiter. Any prose has blanks, so they are chosen only if the
 * mapping's columns leave no doubt, and the rows have no other delimiter or nothing but numbers. */
static bool blanks_fit(const sniffer *s, const candidate *c, const candidate *best) {
    const gk_csv_options *options = s->options;
    if (c->found <= best->found ||
        (has_other_delimiter(c) &&
         !rows_have_numbers(c, options->header ? 0 : c->header + 1, UINT64_MAX)))
        return false;
    if (options->header) return !options->rules.may_be_short && !c->lines[c->count - 1].comment;
    return c->found == options->needed_count && c->found > 1 && starts_table(c, c->header);
}

static candidate *choose_delimiter(sniffer *s) {
    static const char *const usual[GK_COUNT(s->candidates)] = {",", "\t", ";", "|", GK_BLANKS};
    const gk_csv_dialect *given = &s->options->dialect;
    candidate *best = s->candidates;
    for (size_t i = 0; i < (given->delimiter.size ? 1 : GK_COUNT(usual)); i++) {
        candidate *c = &s->candidates[i];
        bool blanks = i + 1 == GK_COUNT(usual);
        c->dialect = *given;
        c->marks.budget = s->fields.budget;
        if (!given->delimiter.size) c->dialect.delimiter = gk_bytes_of(usual[i]);
        if (i && !memchr(s->sample.data, usual[i][0], s->sample.size)) continue;
        if (blanks &&
            (given->escape != GK_NO_BYTE ||
             best->found >= (s->options->header ? best->count : s->options->needed_count)))
            continue;
        list_lines(s, c);
        find_header(s, c);
        if (blanks ? blanks_fit(s, c, best) : is_better(c, best)) best = c;
    }
    return best;
}

/* Counts a line's fields that start with a space, and those that start with text. Quoted fields are
 * not counted, since some writers leave the space out before a quote. */
static void count_spaced(sniffer *s, const line *at, size_t *spaced, size_t *tight) {
    const gk_field *fields = split_again(s, at);
    for (size_t i = 1; fields && i < gk_min(at->width, GK_MAX_COLUMNS); i++)
        if (!fields[i].quoted && fields[i].size) ++*(fields[i].data[0] == ' ' ? spaced : tight);
}

/* Detects that spaces belong to the delimiter, as in `id, name`. The header must have a space after
 * every delimiter, and the rows mostly. Where the header is stated, the first row stands in for
 * it. */
static void detect_spaces(sniffer *s, candidate *c) {
    const line *at = &c->lines[c->header];
    const line *end = c->lines + c->count;
    size_t spaced = 0;
    size_t tight = 0;
    while (s->options->header && at->comment && at + 1 < end)
        at++;
    count_spaced(s, at, &spaced, &tight);
    if (tight || !spaced) return;
    for (spaced = 0; ++at < end;)
        count_spaced(s, at, &spaced, &tight);
    if (tight > spaced) return;
    c->dialect.spaced = true;
    list_lines(s, c);
    find_header(s, c);
}

static candidate *read_sample(sniffer *s, gk_bytes sample, uint64_t first_line) {
    s->sample = sample;
    s->first_line = first_line;
    candidate *c = choose_delimiter(s);
    if (c->count && !c->dialect.spaced && !s->options->keep_spaces) detect_spaces(s, c);
    return c;
}

/* Returns a line above the header that could as well be a row, or the header of a single column.
 * Returns NULL if there is none. */
static const line *find_doubtful_line(const candidate *c) {
    const line *header = &c->lines[c->header];
    if (c->doubtful) return header - 1;
    for (const line *at = c->lines; at < header; at++)
        if (!at->comment && !header[-1].gap_below && at->filled >= header->filled) return at;
    return NULL;
}

/* Returns whether the names are consecutive numbers of a kind that headers have: 0,1,2 from a table
 * without names, or years such as 2019,2020,2021. */
static bool counts_up(const gk_column_names *names) {
    size_t width = gk_column_names_count(names);
    unsigned long first = width > 2 ? strtoul(gk_column_names_at(names, 0), NULL, 10) : 1;
    for (size_t i = 1; i < width; i++)
        if (strtoul(gk_column_names_at(names, i), NULL, 10) != first + i) return false;
    return width > 2 && (first == 0 || first > 1000);
}

/* Returns whether the header has numbers wherever the rows do, starting with the first column. If
 * the mapping names no column, nothing else shows that a file has no header. */
static bool is_like_the_rows(const sniffer *s, const candidate *c) {
    const line *header = &c->lines[c->header];
    if (counts_up(s->names)) return false;
    for (const line *at = header; at < c->lines + c->count; at++)
        if (!(at->numbers & 1) || at->numbers & ~header->numbers) return false;
    return true;
}

static gk_status check_header(const sniffer *s, const candidate *c, gk_error *error) {
    const char *name = s->source->file_name;
    const line *header = &c->lines[c->header];
    const line *doubt = s->options->guess ? NULL : find_doubtful_line(c);
    if (header->width > GK_MAX_COLUMNS)
        return gk_fail_at(error, GK_BAD_DATA, name, header->record.line,
                          "there are more than 16,384 columns, which is the limit; "
                          "check the delimiter and the line ends");
    if (header->record.fault)
        return gk_fail_at(error, GK_BAD_DATA, name, header->record.line,
                          "the header %s has a stray quote; correct it, or set quote: none",
                          gk_quote(header->record.raw).text);
    if (!doubt && !s->options->needed_count && !s->options->has_header && !s->options->guess &&
        is_like_the_rows(s, c))
        return gk_fail_at(error, GK_BAD_DATA, name, header->record.line,
                          "%s looks like a row; if it is one, list the columns in "
                          "header: [...], and if it is the header set header: true",
                          gk_quote(header->record.raw).text);
    if (!doubt) return GK_OK;
    return gk_fail_at(error, GK_BAD_DATA, name, doubt->record.line,
                      "%s stands above what looks like the header, on line %" PRIu64
                      "; if it is a title set skip: %" PRIu64
                      ", and otherwise put the header first and state the delimiter",
                      gk_quote(doubt->record.raw).text, header->record.line,
                      header->record.line - 1);
}

/* Counts the stated header's names among those that were read. With `in_place`, a name counts only
 * in its own column. */
static size_t count_stated_names(const sniffer *s, bool in_place) {
    size_t count = 0;
    for (size_t i = 0; i < s->options->header_count; i++) {
        uint32_t column = gk_column_names_find(s->names, s->options->header[i]);
        count += in_place ? column == i : column != GK_NO_COLUMN;
    }
    return count;
}

/* Returns whether a line has the stated header's names after a comment mark. */
static bool names_the_columns(sniffer *s, const candidate *c, const line *at) {
    read_names(s, c, at);
    if (s->failed || at->width != s->options->header_count) return false;
    gk_bytes first = gk_bytes_of(gk_column_names_at(s->names, 0));
    scan_comment_mark(&first);
    return gk_names_match_loosely(first, gk_bytes_of(s->options->header[0])) &&
           count_stated_names(s, true) + 1 == at->width;
}

/* Skips the comments above the rows of a file without a header. A line such as #tag,5 is a row, and
 * one such as "# of items,5" may be either. */
static gk_status skip_comments(sniffer *s, candidate *c, gk_error *error) {
    for (; c->header < c->count && c->lines[c->header].comment; c->header++) {
        const line *at = &c->lines[c->header];
        gk_bytes text = at->record.raw;
        scan_comment_mark(&text);
        bool joined = text.size && !gk_is_blank(text.data[-1]) && !strchr("#%/!=-", text.data[0]);
        bool may_be_row = s->options->rules.may_be_short ? at->width <= s->options->header_count
                                                         : fits_stated_header(s, at);
        if (names_the_columns(s, c, at)) continue;
        if (joined && (at->numbers || !rows_have_numbers(c, 0, UINT64_MAX))) break;
        if (may_be_row && !c->header && (joined || !rows_have_numbers(c, 0, 1)))
            return gk_fail_at(error, GK_BAD_DATA, s->source->file_name, at->record.line,
                              "%s could be a comment or a row; set %s",
                              gk_quote(at->record.raw).text,
                              gk_comment_advice(s->options->rules.advice, at->record.raw.data[0]));
    }
    return GK_OK;
}

/* Checks the first row against a stated header. If it has just those names, it is a header all the
 * same. */
static gk_status match_stated_header(sniffer *s, const candidate *c, bool *is_header,
                                     gk_error *error) {
    size_t count = s->options->header_count;
    const line *first = &c->lines[c->header];
    if (count == 1 || first->width != count || s->options->rules.keeps_header_rows) return GK_OK;
    read_names(s, c, first);
    *is_header = count_stated_names(s, true) == count;
    if (*is_header || count_stated_names(s, false) < count || s->options->skip) return GK_OK;
    return gk_fail_at(error, GK_BAD_DATA, s->source->file_name, first->record.line,
                      "%s has the names of header: [...] in another order; leave that "
                      "setting out, to go by the file's own header",
                      gk_quote(first->record.raw).text);
}

static void fill_result(const candidate *c, gk_sniff_result *found) {
    *found = (gk_sniff_result){c->dialect, .comments = c->comments, .comment_mark = GK_NO_BYTE};
    if (c->header < c->count) {
        const line *at = &c->lines[c->header];
        found->record = at->record;
        found->start = at->start.at;
        found->end = at->end;
        found->line = at->record.line;
        found->comments = at->comments_above;
    } else {
        gk_bytes sample = c->end.bytes;
        found->start = c->end.at;
        found->line = c->end.line + (sample.size && !gk_is_line_end(sample.data[sample.size - 1]));
    }
    for (const line *at = c->lines; at < c->lines + c->header; at++) {
        *(at->comment ? &found->comments : &found->titles) += 1 + at->record.breaks;
        found->guessed += 1 + at->record.breaks;
        if (at->comment) found->comment_mark = at->record.raw.data[0];
    }
}

/* Tries the last of the comments at the top as the header, as in "# From To". */
static bool find_header_in_comment(sniffer *s, gk_bytes sample, gk_sniff_result *found) {
    gk_bytes stated = s->options->dialect.comment;
    gk_bytes last_comment = {0};
    gk_sniff_result above = {.line = s->source->line, .comment_mark = GK_NO_BYTE};
    for (gk_bytes rest = sample;; above.comments++) {
        int mark = rest.size ? rest.data[0] : GK_NO_BYTE;
        if (stated.size && gk_bytes_start_with(rest, stated))
            rest = gk_bytes_after(rest, stated.size);
        else if (s->options->no_comments || !scan_comment_mark(&rest))
            break;
        gk_scan_blanks(&rest);
        last_comment = rest;
        if (!stated.size) above.comment_mark = mark;
        while (rest.size && !gk_is_line_end(rest.data[0]))
            rest = gk_bytes_after(rest, 1);
        gk_scan_text(&rest, "\r");
        gk_scan_text(&rest, "\n");
    }
    if (above.comments-- == 0) return false;
    const candidate *c = read_sample(s, last_comment, above.line + above.comments);
    if (c->found < s->options->needed_count || c->lines->start.at || c->header ||
        c->lines->record.fault || c->lines->width > GK_MAX_COLUMNS ||
        2 * count_alike(c, 0) <= c->count)
        return false;
    fill_result(c, found);
    found->start = sample.size - last_comment.size;
    found->end += found->start;
    found->comments = above.comments;
    found->guessed = stated.size ? 0 : above.comments;
    found->comment_mark = above.comment_mark;
    found->is_header = true;
    read_names(s, c, c->lines);
    return true;
}

static gk_status sniff(sniffer *s, gk_bytes sample, gk_sniff_result *found, gk_error *error) {
    const gk_csv_options *options = s->options;
    candidate *c = read_sample(s, sample, s->source->line);
    if (!options->header && c->found < options->needed_count) {
        if (find_header_in_comment(s, sample, found)) return GK_OK;
        c = read_sample(s, sample, s->source->line);
    }
    gk_status status = options->header ? skip_comments(s, c, error) : GK_OK;
    fill_result(c, found);
    if (status || c->header == c->count || s->failed) return status;
    if (options->header) return match_stated_header(s, c, &found->is_header, error);
    found->is_header = true;
    read_names(s, c, &c->lines[c->header]);
    return s->failed ? GK_OK : check_header(s, c, error);
}

gk_status gk_csv_sniff(const gk_csv_sample *sample, const gk_csv_options *options,
                       gk_sniff_result *found, gk_column_names *names, gk_error *error) {
    gk_budget *budget = sample->budget;
    sniffer *s = gk_alloc(budget, 1, sizeof *s);
    if (!s) return gk_fail_memory(error, budget);
    s->source = sample;
    s->options = options;
    s->names = names;
    s->fields.budget = s->text.budget = s->decoder.budget = budget;
    gk_status status = sniff(s, sample->text, found, error);
    if (s->failed) status = gk_fail_memory(error, budget);
    for (size_t i = 0; i < GK_COUNT(s->candidates); i++)
        gk_buf_release(&s->candidates[i].marks);
    gk_buf_release(&s->fields);
    gk_buf_release(&s->text);
    gk_csv_decoder_release(&s->decoder);
    gk_free(s);
    return status;
}
