/* Every delimiter is tried on the first lines. The header is the first line that has all the needed
 * columns; failing that, the first that does not look like a title. */
#include "input/csv_sniff.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "input/csv_decode.h"

enum { MOST_LINES = 64 };

typedef struct {
    gk_csv_cursor start;
    gk_csv_record record;
    size_t end;
    uint64_t next_line;
    size_t width;  /* up to its last field with text */
    size_t filled; /* fields with text */
    bool has_number;
    bool comment;
    bool gap_below;
} line;

/* The lines with text, as one delimiter splits them. */
typedef struct {
    gk_dialect dialect;
    gk_buf marks;
    line lines[MOST_LINES];
    size_t count;
    size_t header; /* which of them */
    size_t found;  /* needed columns in it */
    bool doubtful; /* a line above it was only guessed to be a title */
} trial;

typedef struct {
    const gk_csv_file *file;
    const gk_csv_options *options;
    gk_bytes sample;
    gk_buf fields;
    gk_buf text;
    gk_csv_decoder decoder;
    gk_heading *heading;
    trial trials[4];
    bool failed; /* for want of memory */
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

static void measure(sniffer *s, line *at) {
    const gk_field *fields = split_again(s, at);
    for (size_t i = 0; fields && i < GK_LENGTH(gk_field, &s->fields); i++) {
        if (gk_text_trim(gk_field_bytes(&fields[i])).size == 0) continue;
        at->has_number |= is_number(gk_field_bytes(&fields[i]));
        at->filled++;
        at->width = i + 1;
    }
    at->comment = at->filled && (at->record.raw.data[0] == '#' ||
                                 gk_bytes_start_with(at->record.raw, gk_bytes_of("//")));
}

static void list_lines(sniffer *s, trial *t) {
    const uint32_t *marks = gk_csv_mark(s->file->scanner, &t->dialect, s->sample, &t->marks);
    gk_csv_cursor cursor = gk_csv_cursor_at(&t->dialect, s->sample, true, marks, s->file->line);
    s->failed |= !marks;
    while (!s->failed && t->count < MOST_LINES) {
        line next = {.start = cursor};
        if (!gk_csv_split(&cursor, &next.record, NULL, 0)) break;
        next.end = cursor.at;
        next.next_line = cursor.line;
        measure(s, &next);
        if (next.filled)
            t->lines[t->count++] = next;
        else if (t->count)
            t->lines[t->count - 1].gap_below = true;
    }
}

/* A column without a name gets one from its position, so that its values are not lost. */
static gk_bytes name_of(sniffer *s, const gk_dialect *dialect, gk_field field, size_t column) {
    uint8_t *out = gk_buf_array(&s->text, field.size, 1);
    s->failed |= !out || (field.encoded && !gk_csv_decode(&s->decoder, dialect, &field, out));
    gk_bytes name = gk_text_trim(gk_field_bytes(&field));
    if (name.size) return name;
    s->text.size = 0;
    gk_buf_format(&s->text, "column_%zu", column + 1);
    s->failed |= s->text.failed;
    return gk_buf_bytes(&s->text);
}

/* Makes a line the heading, and returns how many needed columns it has. */
static size_t read_heading(sniffer *s, const trial *t, const line *at) {
    gk_heading_set(s->heading, NULL, 0);
    const gk_field *fields = split_again(s, at);
    for (size_t i = 0; !s->failed && i < at->width; i++) {
        gk_bytes name = name_of(s, &t->dialect, fields[i], i);
        s->failed = s->failed || !gk_heading_add(s->heading, name);
    }
    size_t found = 0;
    for (size_t i = 0; !s->failed && i < s->options->needed_count; i++)
        found += gk_heading_find(s->heading, s->options->needed[i]) != GK_NO_COLUMN;
    return found;
}

/* A header may name only its last column, as where the first is an index. */
static bool is_lone(const line *at) {
    return at->filled == 1 && (at->width == 1 || at->width < at->record.count || at->gap_below);
}

static size_t count_alike(const trial *t, size_t first) {
    size_t alike = 0;
    for (size_t i = first; i < t->count; i++)
        alike += t->lines[i].record.count == t->lines[first].record.count;
    return alike;
}

/* Whether the lines from `first` on, for the most part, have as many fields as it does. */
static bool starts_table(const trial *t, size_t first) {
    return !is_lone(&t->lines[first]) && 2 * count_alike(t, first) > t->count - first;
}

/* Whether it has no number, though every line below has. */
static bool heads_numbers(const trial *t, size_t first) {
    for (size_t i = first; i < t->count; i++)
        if (t->lines[i].has_number != (i > first)) return false;
    return first + 1 < t->count && starts_table(t, first);
}

static bool is_title(const trial *t, size_t number) {
    const line *at = &t->lines[number];
    return is_lone(at) || (at->comment && !starts_table(t, number)) ||
           ((at->comment || at->gap_below) && heads_numbers(t, number + 1) &&
            (at->comment || !at[1].gap_below));
}

static void pass_titles(trial *t) {
    size_t first = 0;
    while (first < t->count && is_title(t, first))
        first++;
    if (first == 0 || first == t->count || !starts_table(t, first)) return;
    const line *title = &t->lines[first - 1];
    t->header = first;
    t->doubtful =
        !title->comment && !title->gap_below && (title->record.count == 1 || title[1].has_number);
}

static void find_header(sniffer *s, trial *t) {
    size_t needed = s->options->needed_count;
    if (s->options->header) {
        t->found = t->count && t->lines[0].record.count >= s->options->header_count &&
                   t->lines[0].width <= s->options->header_count;
        return;
    }
    pass_titles(t);
    for (size_t i = 0; i < t->count && t->found < needed; i++) {
        size_t found = read_heading(s, t, &t->lines[i]);
        bool title =
            i + 1 < t->count && i < t->header && read_heading(s, t, &t->lines[t->header]) >= found;
        if (found <= t->found || title) continue;
        t->found = found;
        t->header = i;
        t->doubtful = false;
    }
}

static bool is_table_throughout(const trial *t) {
    return t->header == 0 && starts_table(t, 0) && count_alike(t, 0) == t->count;
}

/* By needed columns; then a table below the header; then one from the first line on, where a comma
 * is the likeliest to be mere text; then more columns; then fewer titles. */
static bool better(const trial *a, const trial *b) {
    if (a->found != b->found) return a->found > b->found;
    if (!a->count || !b->count) return a->count < b->count;
    if (starts_table(a, a->header) != starts_table(b, b->header)) return starts_table(a, a->header);
    if (is_table_throughout(a) != is_table_throughout(b)) return is_table_throughout(a);
    if (is_table_throughout(a) && a != b && b->dialect.delimiter.data[0] == ',') return true;
    size_t width = a->lines[a->header].width;
    size_t other = b->lines[b->header].width;
    return width != other ? width > other : a->header < b->header;
}

static trial *choose(sniffer *s) {
    static const char *const usual[GK_COUNT(s->trials)] = {",", "\t", ";", "|"};
    bool stated = s->options->dialect.delimiter.size;
    trial *best = s->trials;
    for (size_t i = 0; i < (stated ? 1 : GK_COUNT(usual)); i++) {
        trial *t = &s->trials[i];
        t->dialect = s->options->dialect;
        t->marks.budget = s->fields.budget;
        if (!stated) t->dialect.delimiter = gk_bytes_of(usual[i]);
        if (i && !memchr(s->sample.data, usual[i][0], s->sample.size)) continue;
        list_lines(s, t);
        find_header(s, t);
        if (better(t, best)) best = t;
    }
    return best;
}

static bool all_spaced(sniffer *s, const line *at) {
    const gk_field *fields = split_again(s, at);
    for (size_t i = 1; fields && i < at->width; i++)
        if (fields[i].quoted || (fields[i].size && fields[i].data[0] != ' ')) return false;
    return at->width > 1;
}

/* As in `id, name`: the header and the first row both have a space after every delimiter. */
static void allow_for_spaces(sniffer *s, trial *t) {
    bool has_row = !s->options->header && t->header + 1 < t->count;
    if (!all_spaced(s, &t->lines[t->header]) ||
        (has_row && !all_spaced(s, &t->lines[t->header + 1])))
        return;
    t->dialect.spaced = true;
    t->count = t->header = t->found = 0;
    list_lines(s, t);
    find_header(s, t);
}

/* Whether a line above the header could as well be a row, or the header of a single column. */
static const line *find_doubt(const trial *t) {
    const line *header = &t->lines[t->header];
    if (t->doubtful) return header - 1;
    for (const line *at = t->lines; at < header; at++)
        if (!at->comment && !header[-1].gap_below && at->filled >= header->filled) return at;
    return NULL;
}

static gk_status check(const sniffer *s, const trial *t, gk_error *error) {
    const char *name = s->file->input->name;
    const line *header = &t->lines[t->header];
    const line *doubt = s->options->guess ? NULL : find_doubt(t);
    if (header->width > GK_MAX_COLUMNS)
        return gk_fail(error, GK_BAD_DATA,
                       "%s:%" PRIu64 ": there are more than 16,384 columns, which is the limit; "
                       "check the delimiter and the line ends",
                       name, header->record.line);
    if (header->record.fault)
        return gk_fail(error, GK_BAD_DATA,
                       "%s:%" PRIu64
                       ": the header %s has a stray quote; correct it, or set quote: none",
                       name, header->record.line, gk_quote(header->record.raw).text);
    if (!doubt) return GK_OK;
    return gk_fail(error, GK_BAD_DATA,
                   "%s:%" PRIu64 ": %s stands above what looks like the header, on line %" PRIu64
                   "; if it is a title set skip: %" PRIu64
                   ", and otherwise put the header first and state the delimiter",
                   name, doubt->record.line, gk_quote(doubt->record.raw).text, header->record.line,
                   header->record.line - 1);
}

static gk_status sniff(sniffer *s, gk_sniffed *found, gk_error *error) {
    trial *t = choose(s);
    if (t->count && !t->dialect.spaced && !s->options->keep_spaces) allow_for_spaces(s, t);
    *found = (gk_sniffed){.dialect = t->dialect};
    if (!t->count || s->failed) return GK_OK;
    const line *header = &t->lines[t->header];
    *found = (gk_sniffed){t->dialect, header->record, header->end, header->next_line, t->header};
    gk_status status = s->options->header ? GK_OK : check(s, t, error);
    if (!status) read_heading(s, t, header);
    return status;
}

gk_status gk_csv_sniff(const gk_csv_file *file, gk_bytes sample, const gk_csv_options *options,
                       gk_sniffed *found, gk_heading *heading, gk_error *error) {
    gk_budget *budget = file->rest.budget;
    sniffer *s = gk_alloc(budget, 1, sizeof *s);
    if (!s) return gk_fail_memory(error, budget);
    s->file = file;
    s->options = options;
    s->sample = sample;
    s->heading = heading;
    s->fields.budget = s->text.budget = s->decoder.budget = budget;
    gk_status status = sniff(s, found, error);
    if (s->failed) status = gk_fail_memory(error, budget);
    for (size_t i = 0; i < GK_COUNT(s->trials); i++)
        gk_buf_release(&s->trials[i].marks);
    gk_buf_release(&s->fields);
    gk_buf_release(&s->text);
    gk_csv_decoder_release(&s->decoder);
    gk_free(s);
    return status;
}
