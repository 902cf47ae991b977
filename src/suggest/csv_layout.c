#include "suggest/csv_layout.h"

#include <inttypes.h>
#include <stdlib.h>

#include "source/csv/row_reader.h"

enum { GRID_ROWS = 100, GRID_COLUMNS = 32, DECISIVE = 2 };

/* What stands at the top of a file. */
typedef struct {
    gk_bytes body; /* the sample's lines below the comments */
    gk_bytes last_comment;
    bool matrix_market;
    bool bipartite; /* Its first comment is that of such a graph from KONECT. */
} file_top;

/* A file's first line and first rows, as some options read them. */
typedef struct {
    gk_csv_options csv;
    char delimiter;
    uint64_t header_line;
    uint64_t header_end; /* its last line */
    uint64_t titles;
    bool gap; /* A blank line stands above the header. */
    size_t width;
    const char **names;
    size_t lines; /* below the header, of which so many are */
    size_t short_lines;
    size_t lone_fields;
    size_t long_lines;
    size_t widest;
    size_t rows; /* the good ones, whose first cells follow */
    gk_bytes (*cells)[GRID_COLUMNS];
} grid;

bool gk_is_mostly_utf8(gk_bytes text) {
    size_t valid = 0;
    size_t invalid = 0;
    while (text.size && valid < 64) {
        bool beyond = text.data[0] >= 0x80;
        size_t size = text.size;
        gk_text_take_character(&text);
        valid += size - text.size > 1;
        invalid += beyond && size - text.size == 1;
    }
    return valid && valid >= invalid;
}

void gk_assume_legacy_encoding(gk_suggest_table *table, gk_bytes sample) {
    bool undefined = false;
    for (const char *byte = "\x81\x8d\x8f\x90\x9d"; *byte; byte++)
        undefined |= memchr(sample.data, *byte, sample.size) != NULL;
    table->options.csv.encoding = undefined ? "iso-8859-1" : "windows-1252";
    gk_suggest_add_note(
        table, true, undefined ? "encoding: shift_jis" : "encoding: iso-8859-15",
        undefined ? "the file is not UTF-8, and is read as Latin-1. Name its real encoding, as in"
                  : "the file is not UTF-8, and is read as Windows-1252. If accented letters come "
                    "out wrong, name its encoding, as in");
}

static gk_bytes take_line(gk_bytes *text) {
    gk_bytes line = {text->data, 0};
    while (line.size < text->size && !gk_is_line_end(line.data[line.size]))
        line.size++;
    *text = gk_bytes_after(*text, line.size);
    gk_scan_text(text, "\r");
    gk_scan_text(text, "\n");
    return line;
}

/* A mark that is joined to text, as in #id or #fff, starts a name or a value. */
static const char *comment_mark(gk_bytes text) {
    static const char *const marks[] = {"#", "%", "//"};
    for (size_t i = 0; i < GK_COUNT(marks); i++)
        if (gk_scan_text(&text, marks[i]))
            return !text.size || strchr(" \t\r\n#%!/-", text.data[0]) ? marks[i] : NULL;
    return NULL;
}

static void take_comments(gk_csv_options *csv, file_top *top) {
    const char *mark = comment_mark(top->body);
    gk_bytes rest = top->body;
    gk_bytes last = {0};
    top->bipartite = gk_bytes_start_with(rest, gk_bytes_of("% bip"));
    top->matrix_market = gk_bytes_start_with(rest, gk_bytes_of("%%MatrixMarket"));
    while (mark && gk_scan_text(&rest, mark))
        last = gk_text_trim(take_line(&rest));
    if (!mark || !rest.size || top->matrix_market) return;
    csv->dialect.comment = gk_bytes_of(mark);
    top->body = rest;
    top->last_comment = last;
}

static gk_status read_top(gk_suggest_table *table, gk_arena *arena, file_top *top,
                          gk_error *error) {
    gk_chunker file;
    gk_bytes sample = {0};
    gk_status status = gk_chunker_open(&file, GK_ITEMS(gk_input, &table->inputs), NULL,
                                       table->options.scanner, NULL, error);
    if (!status) status = gk_chunker_sample(&file, &sample, error);
    if (!status) top->body = (gk_bytes){(uint8_t *)gk_arena_text(arena, sample), sample.size};
    gk_chunker_close(&file);
    if (status || !top->body.data) return status ? status : gk_fail_memory(error, NULL);
    if (!gk_text_is_valid(top->body) && !memchr(top->body.data, 0, top->body.size) &&
        !gk_is_mostly_utf8(top->body))
        gk_assume_legacy_encoding(table, top->body);
    take_comments(&table->options.csv, top);
    return GK_OK;
}

static void add_row(grid *g, const gk_csv_rows *rows, gk_arena *arena) {
    size_t count = rows->record.count;
    if (rows->record.fault || rows->state == GK_ROW_HEADER) return;
    g->lines++;
    g->short_lines += count < g->width;
    g->lone_fields += count == 1;
    g->long_lines += rows->record.overflows;
    if (rows->record.overflows) g->widest = gk_clamp(count, g->widest, GK_MAX_COLUMNS);
    for (size_t i = 0; i < gk_min(g->width, GRID_COLUMNS); i++) {
        gk_bytes text =
            i < count ? gk_text_trim(gk_field_bytes(&rows->fields[i])) : gk_bytes_of("");
        text.size = gk_text_looks_like_null(text) ? 0 : gk_min(text.size, 100);
        g->cells[g->rows][i] = (gk_bytes){(uint8_t *)gk_arena_text(arena, text), text.size};
    }
    g->rows++;
}

static gk_status read_grid(const gk_suggest_table *table, gk_csv_options csv, gk_arena *arena,
                           grid *g, gk_error *error) {
    gk_csv_reader reader;
    *g = (grid){csv, .cells = gk_arena_take(arena, GRID_ROWS, sizeof *g->cells)};
    gk_status status =
        gk_csv_reader_open(&reader, GK_ITEMS(gk_input, &table->inputs), &g->csv, NULL, error);
    g->widest = g->width = status ? 0 : gk_column_names_count(&reader.layout.column_names);
    g->names = gk_arena_alloc(arena, g->width, sizeof *g->names);
    for (size_t i = 0; g->names && i < g->width; i++)
        g->names[i] =
            gk_arena_text(arena, gk_bytes_of(gk_column_names_at(&reader.layout.column_names, i)));
    if (g->width) g->delimiter = (char)reader.layout.dialect.delimiter.data[0];
    g->header_line = reader.file.header_line;
    g->header_end = reader.file.text.line - 1;
    g->titles = reader.file.guessed_lines;
    g->gap = reader.file.above.blank || (g->titles && !reader.file.above.titles);
    while (!status && !arena->failed && g->rows < GRID_ROWS &&
           !(status = gk_csv_reader_next(&reader, error)))
        add_row(g, &reader.rows, arena);
    gk_csv_reader_close(&reader);
    return status > GK_DONE ? status : arena->failed ? gk_fail_memory(error, NULL) : GK_OK;
}

static unsigned family_of(gk_bytes text) {
    unsigned readings =
        text.size ? gk_type_evidence_of(text, GK_AS_NUMBER | GK_AS_TIME).readings : 0;
    return readings & GK_AS_NUMBER ? GK_AS_NUMBER : readings & GK_AS_TIME ? GK_AS_TIME : 0;
}

/* Returns whether nearly all of a column's cells, from some row on, are numbers or are dates. */
static unsigned column_family(const grid *g, size_t column, size_t first) {
    size_t filled = 0;
    size_t numbers = 0;
    size_t times = 0;
    for (size_t row = first; row < gk_min(g->rows, 40); row++) {
        unsigned family = family_of(g->cells[row][column]);
        filled += g->cells[row][column].size > 0;
        numbers += family == GK_AS_NUMBER;
        times += family == GK_AS_TIME;
    }
    return 5 * numbers > 4 * filled ? GK_AS_NUMBER : 5 * times > 4 * filled ? GK_AS_TIME : 0;
}

static size_t count_typed(const grid *g) {
    size_t typed = 0;
    for (size_t i = 0; i < gk_min(g->width, GRID_COLUMNS); i++)
        typed += g->rows ? column_family(g, i, 0) != 0 : family_of(gk_bytes_of(g->names[i])) != 0;
    return typed;
}

static bool column_has(const grid *g, size_t column, size_t first, gk_bytes text) {
    for (size_t row = first; text.size && row < g->rows; row++)
        if (gk_bytes_equal(g->cells[row][column], text)) return true;
    return false;
}

static bool is_regular(const grid *g) {
    bool one_short = g->long_lines == g->lines && g->widest == g->width + 1;
    return g->width > 1 && !g->titles &&
           (one_short || 10 * (g->short_lines + g->long_lines) <= g->lines);
}

/* Any prose has blanks, so they need numbers between them, or values that come on both sides. */
static bool blanks_convince(const grid *g) {
    size_t crossed = 0;
    for (size_t row = 0; g->width <= 3 && row < g->rows; row++)
        crossed += column_has(g, g->width - 1, 0, g->cells[row][0]);
    return count_typed(g) || 5 * crossed > g->rows;
}

/* Lines of one field above some with a comma are likelier a column of names than titles. */
static bool is_one_column(const grid *g) {
    if (g->width == 1) return g->long_lines && g->long_lines < g->lines;
    if (!g->titles || g->gap || g->width > 2) return g->titles && 2 * g->lone_fields > g->lines;
    return g->lone_fields || !count_typed(g) || family_of(gk_bytes_of(g->names[1]));
}

static gk_status read_as_one_column(gk_suggest_table *table, const file_top *top, gk_arena *arena,
                                    grid *g, gk_error *error) {
    static const char *const others[] = {"\t", "|", ";", "\x1f"};
    gk_csv_options csv = table->options.csv;
    for (size_t i = GK_COUNT(others); i--;)
        if (!csv.dialect.delimiter.size || !memchr(top->body.data, *others[i], top->body.size))
            csv.dialect.delimiter = gk_bytes_of(others[i]);
    gk_suggest_add_note(table, true, NULL,
                        "only some lines have %s, so each line is read whole. If "
                        "those at the top are titles, remove them and suggest again",
                        gk_quote((gk_bytes){(uint8_t *)&g->delimiter, 1}).text);
    return read_grid(table, csv, arena, g, error);
}

/* Returns whether another delimiter makes a regular table. With a wrong one, reading may fail. */
static bool try_delimiter(const gk_suggest_table *table, const char *delimiter, gk_arena *arena,
                          grid *g) {
    gk_csv_options csv = table->options.csv;
    gk_error error;
    csv.dialect.delimiter = gk_bytes_of(delimiter);
    gk_status status = read_grid(table, csv, arena, g, &error);
    arena->failed |= status == GK_NO_MEMORY;
    return !status && is_regular(g);
}

static size_t count_blanks(gk_bytes text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == ' ';
    return count;
}

/* Says so if blanks part more than numbers, or if most lines are whole though they have equally
 * many. */
static void doubt_blanks(gk_suggest_table *table, const grid *g) {
    size_t alike = 0;
    size_t blanks = g->width == 1 && g->rows > 1 ? count_blanks(g->cells[g->rows - 1][0]) : 0;
    for (size_t row = 0; blanks && row < g->rows; row++)
        alike += count_blanks(g->cells[row][0]) == blanks;
    if (2 * alike > g->rows + 1)
        gk_suggest_add_note(
            table, true, NULL,
            "each line is read as one value, though most have equally many blanks. If "
            "those are the delimiter, put tabs in their place and suggest again");
    else if (gk_delimiter_is_blanks(g->csv.dialect.delimiter) &&
             count_typed(g) < gk_min(g->width, GRID_COLUMNS))
        gk_suggest_add_note(
            table, true, NULL,
            "blanks are taken for the delimiter. If some are part of a value, put tabs "
            "between the fields and suggest again");
}

/* Also tries the delimiters that a build does not look for by itself. */
static gk_status choose_delimiter(gk_suggest_table *table, const file_top *top, gk_arena *arena,
                                  grid *g, gk_error *error) {
    gk_bytes rest = top->body;
    gk_bytes line = take_line(&rest);
    grid other;
    gk_status status = read_grid(table, table->options.csv, arena, g, error);
    if ((status && status != GK_BAD_DATA) || top->matrix_market) return status;
    bool regular = !status && is_regular(g);
    if ((memmem(line.data, line.size, "::", 2) && try_delimiter(table, "::", arena, &other) &&
         (!regular || count_typed(&other) > count_typed(g))) ||
        (!regular && memchr(line.data, ' ', line.size) &&
         try_delimiter(table, GK_BLANKS, arena, &other) &&
         (status || (blanks_convince(&other) && !other.long_lines)))) {
        *g = other;
        status = GK_OK;
    }
    if (status) return status;
    doubt_blanks(table, g);
    return is_one_column(g) ? read_as_one_column(table, top, arena, g, error) : GK_OK;
}

/* Returns whether a name goes on from its neighbour, as years do and the columns of a frame. */
static bool counts_up(const grid *g, size_t column) {
    size_t later = column + (column + 1 < g->width);
    unsigned long number = strtoul(g->names[later], NULL, 10);
    return later && number == strtoul(g->names[later - 1], NULL, 10) + 1 &&
           ((number > 1900 && number < 2100 &&
             !column_has(g, column, 0, gk_bytes_of(g->names[column]))) ||
            (g->width > 3 && number == later));
}

/* Returns whether a text has the length and the letter case that all of a column's values have. */
static int weigh_pattern(const grid *g, size_t column, gk_bytes name) {
    gk_bytes model = {0};
    size_t filled = 0;
    for (size_t row = 0; row < g->rows; row++) {
        gk_bytes cell = g->cells[row][column];
        if (cell.size && model.size && cell.size != model.size) return 0;
        if (cell.size) model = cell, filled++;
    }
    if (filled < 3) return 0;
    return name.size == model.size && (name.data[0] >= 'a') == (model.data[0] >= 'a') ? -2 : 2;
}

static bool is_unnamed(const grid *g, size_t column) {
    return gk_bytes_start_with(gk_bytes_of(g->names[column]), gk_bytes_of("column_"));
}

/* Returns how much a cell of the first line speaks for a header, or if negative for a row. */
static int weigh_name(const grid *g, size_t column) {
    gk_bytes name = gk_bytes_of(g->names[column]);
    unsigned family = column_family(g, column, 0);
    if (is_unnamed(g, column)) return 0;
    if (gk_text_looks_like_null(name)) return -1;
    if (family_of(name)) return counts_up(g, column) ? 1 : family || !g->rows ? -3 : -1;
    if (family) return gk_is_digit(name.data[0]) ? 0 : 4;
    for (size_t i = 0; i < gk_min(g->width, GRID_COLUMNS); i++)
        if ((i == column || g->width <= 3) && column_has(g, i, 0, name)) return -3;
    gk_words words = gk_words_of_column(name);
    if (memchr(name.data, '@', name.size) || words.count > 4) return -2;
    bool known = words.traits & ~(unsigned)(GK_NAME_PLURAL | GK_NAME_BLANK | GK_NAME_VERB) &&
                 (words.count < 3 || !memchr(name.data, ' ', name.size));
    return known ? 2 : weigh_pattern(g, column, name);
}

/* Returns the names that the last comment gives the columns, as in "# From To", or NULL. */
static const char **names_in_comment(const grid *g, gk_bytes comment, gk_arena *arena) {
    const char **names = gk_arena_alloc(arena, g->width, sizeof *names);
    char *text = comment.size ? gk_arena_text(arena, comment) : NULL;
    char own[] = {g->delimiter, '\0'};
    const char *marks = text && strchr(text, *own) && *own != ' ' ? own : GK_BLANKS;
    size_t count = 0;
    bool known = false;
    for (char *name; names && text && (name = strtok_r(text, marks, &text)); count++) {
        gk_bytes trimmed = gk_text_trim(gk_bytes_of(name));
        if (count == g->width || !trimmed.size || family_of(trimmed) || strchr(name, ':'))
            return NULL;
        known |= marks == own || gk_words_of_column(trimmed).traits & ~(unsigned)GK_NAME_PLURAL;
        names[count] = gk_arena_text(arena, trimmed);
    }
    return count == g->width && known && !arena->failed ? names : NULL;
}

/* Returns whether the row under the header has text, such as units, in every column of numbers. */
static bool has_units_row(const grid *g) {
    size_t units = 0;
    for (size_t i = 0; g->rows > 2 && i < gk_min(g->width, GRID_COLUMNS); i++) {
        if (!column_family(g, i, 1)) continue;
        if (family_of(g->cells[0][i])) return false;
        units += g->cells[0][i].size > 0;
    }
    for (size_t i = 0; units == 1 && i < gk_min(g->width, GRID_COLUMNS); i++)
        if (g->cells[0][i].size && !column_family(g, i, 1)) return false;
    return units > 0;
}

/* States the columns in the options, as `column_N` where a name is NULL, too long or taken. */
static void state_header(gk_suggest_table *table, const char *const *given, size_t width) {
    const char **names = gk_arena_alloc(&table->arena, width, sizeof *names);
    gk_string_set taken;
    gk_string_set_init(&taken, NULL);
    for (size_t i = 0; names && i < width; i++) {
        bool usable = given && given[i] && strlen(given[i]) <= GK_MAX_NAME_SIZE;
        bool fresh = usable && gk_string_set_find(&taken, gk_bytes_of(given[i])) == GK_NO_NAME;
        names[i] = gk_arena_format(&table->arena, fresh ? "%s%.0zu" : "%s_%zu",
                                   usable ? given[i] : "column", fresh ? 0 : i + 1);
        table->arena.failed |=
            !names[i] || gk_string_set_add(&taken, gk_bytes_of(names[i])) == GK_NO_NAME;
    }
    gk_string_set_release(&taken);
    table->options.csv.header = names;
    table->options.csv.header_count = table->arena.failed ? 0 : width;
}

/* Returns whether a header that is one name short lacks the first, as R writes its row names. Names
 * that promise numbers or text decide, and else whether the first fields all differ. */
static bool lacks_first_name(const grid *g) {
    int lead = 0;
    for (size_t i = 0; i + 1 < gk_min(g->width, GRID_COLUMNS); i++) {
        unsigned traits = gk_words_of_column(gk_bytes_of(g->names[i])).traits;
        int wants = traits & (GK_NAME_ID | GK_NAME_MEASURE) ? 1 : traits & GK_NAME_CAPTION ? -1 : 0;
        lead += wants * ((column_family(g, i + 1, 0) != 0) - (column_family(g, i, 0) != 0));
    }
    for (size_t row = 0; !lead && row < g->rows; row++)
        if (column_has(g, 0, row + 1, g->cells[row][0])) return false;
    return lead >= 0;
}

static void pad_header(gk_suggest_table *table, const grid *g, gk_arena *arena) {
    bool front = g->widest == g->width + 1 && lacks_first_name(g);
    const char **names = gk_arena_alloc(arena, g->widest, sizeof *names);
    if (!names) return;
    memcpy(names + front, g->names, g->width * sizeof *names);
    state_header(table, names, g->widest);
    gk_suggest_add_note(table, true, NULL,
                        "the header is short of the rows, and is taken to lack its %s. "
                        "If it lacks its %s, add that and suggest again",
                        front ? "first name" : "last name", front ? "last" : "first");
}

static bool has_unusable_name(const grid *g, gk_arena *arena) {
    gk_column_names names;
    gk_column_names_init(&names, NULL);
    bool unusable = arena->failed |= !gk_column_names_set(&names, g->names, g->width);
    for (size_t i = 0; !unusable && i < g->width; i++)
        unusable = strlen(g->names[i]) > GK_MAX_NAME_SIZE ||
                   gk_column_names_find_exactly(&names, g->names[i]) != i;
    gk_column_names_release(&names);
    return unusable;
}

/* Counts the cells of the first line that are neither empty, nor numbers or dates. */
static size_t count_names(const grid *g) {
    size_t count = 0;
    for (size_t i = 0; i < g->width; i++)
        count += !is_unnamed(g, i) && !family_of(gk_bytes_of(g->names[i]));
    return count;
}

/* A spreadsheet's headings over groups of columns are saved as a line with gaps. That line is a
 * title if the next one has a different name for each column, and numbers or dates follow. */
static void skip_group_headings(const gk_suggest_table *table, gk_arena *arena, grid *g) {
    gk_csv_options csv = g->csv;
    gk_error error;
    grid below;
    size_t headings = 0;
    for (size_t i = 0; i < g->width; i++)
        headings += !is_unnamed(g, i);
    if (!headings || 2 * headings > g->widest || count_names(g) < headings) return;
    csv.skip = g->header_end;
    gk_status status = read_grid(table, csv, arena, &below, &error);
    arena->failed |= status == GK_NO_MEMORY;
    if (status || !is_regular(&below) || below.width != g->widest ||
        count_names(&below) < below.width || !count_typed(&below) ||
        has_unusable_name(&below, arena))
        return;
    below.titles = 1;
    *g = below;
}

static void take_header(gk_suggest_table *table, const grid *g, int weight, gk_arena *arena) {
    gk_csv_options *csv = &table->options.csv;
    bool units = has_units_row(g);
    if (g->long_lines && 2 * (g->long_lines + g->short_lines) > g->lines)
        pad_header(table, g, arena);
    else if (units || has_unusable_name(g, arena))
        state_header(table, g->names, g->width);
    if (csv->header) csv->skip = g->header_end + units;
    csv->has_header = !csv->header && family_of(gk_bytes_of(g->names[0]));
    if (units)
        gk_suggest_add_note(table, true, NULL,
                            "1 row under the header has no numbers, and is skipped as a row of "
                            "units. If it is data, lower the skip by 1, and check the types");
    if (weight < DECISIVE)
        gk_suggest_add_note(table, true, NULL,
                            "the first line is taken for the header. If it is a row, put a header "
                            "above it and suggest again");
}

static void choose_header(gk_suggest_table *table, const grid *g, const file_top *top,
                          gk_arena *arena) {
    static const char *const entries[] = {"from", "to", "weight", "imaginary"};
    static const char *const sides[] = {"left_id", "right_id", "weight", "time"};
    int weight = 0;
    for (size_t i = 0; i < gk_min(g->width, GRID_COLUMNS); i++)
        weight += weigh_name(g, i);
    const char *const *names = top->matrix_market && g->widest <= GK_COUNT(entries) ? entries
                               : top->bipartite && g->widest <= GK_COUNT(sides)
                                   ? sides
                                   : names_in_comment(g, top->last_comment, arena);
    if (names && (weight < DECISIVE || top->matrix_market)) {
        state_header(table, names, g->width);
    } else if (weight < 0) {
        table->headerless = true;
        state_header(table, NULL, g->widest);
        gk_suggest_add_note(table, weight > -DECISIVE, NULL,
                            "the first line looks like a row, so the columns are numbered. To name "
                            "them, put a header above it and suggest again");
    } else {
        take_header(table, g, weight, arena);
    }
}

/* Parts may differ in the letter case and the marks of their names, as a build allows. */
static void add_signature(gk_suggest_table *table, const grid *g) {
    const gk_csv_options *csv = &table->options.csv;
    gk_buf_format(&table->signature, "%" PRIu64 " %zu %d ", csv->skip, csv->header_count,
                  csv->has_header);
    gk_buf_add_sized(&table->signature, csv->dialect.delimiter);
    for (size_t i = 0; i < (csv->header ? csv->header_count : g->width); i++) {
        for (const char *at = csv->header ? csv->header[i] : g->names[i]; *at; at++)
            if (!strchr(" _-", *at)) gk_buf_add_byte(&table->signature, (uint8_t)(*at | 0x20));
        gk_buf_add_byte(&table->signature, '\n');
    }
}

static void adopt(gk_suggest_table *table, const grid *g, const file_top *top, gk_arena *arena) {
    gk_csv_options *csv = &table->options.csv;
    *csv = g->csv;
    table->delimiter = g->delimiter;
    csv->rules.may_be_short = g->short_lines - g->lone_fields * (g->width > 1) >= 3 &&
                              (g->short_lines - g->lone_fields) * 10 >= g->lines;
    if (g->titles) {
        gk_bytes body = top->body;
        csv->skip = g->header_line - 1;
        gk_suggest_add_note(table, !g->gap, NULL,
                            "%" PRIu64 " line%s above the table %s skipped, from %s on", csv->skip,
                            csv->skip == 1 ? "" : "s", csv->skip == 1 ? "is" : "are",
                            gk_quote(take_line(&body)).text);
    }
    if (g->width) choose_header(table, g, top, arena);
    if (!table->arena.failed) add_signature(table, g);
}

gk_status gk_find_csv_layout(gk_suggest_table *table, gk_error *error) {
    gk_arena arena = {0};
    file_top top = {0};
    grid g;
    table->options.csv =
        (gk_csv_options){.dialect = {.quote = '"', .escape = GK_NO_BYTE}, .guess = true};
    gk_status status = read_top(table, &arena, &top, error);
    if (!status) status = choose_delimiter(table, &top, &arena, &g, error);
    if (!status && !top.matrix_market) skip_group_headings(table, &arena, &g);
    if (!status) adopt(table, &g, &top, &arena);
    table->arena.failed |= arena.failed;
    gk_arena_release(&arena);
    return status;
}
