/* Opening a CSV file: passes over what stands before its first row, and makes its layout. */
#include <inttypes.h>

#include "base/text.h"
#include "input/csv_sniff.h"
#include "value/scan.h"

enum { FIRST_SAMPLE = 4096, SAMPLE_LINES = 64, ENOUGH_SAMPLE = 256 * 1024 };

#define LONGEST_HEADER (4 * GK_MIB)

/* It is in no UTF-8 text. */
#define NO_DELIMITER "\xFF"

void gk_csv_options_for_lines(gk_csv_options *options) {
    static const char *const header[] = {"line"};
    options->dialect =
        (gk_dialect){gk_bytes_of(NO_DELIMITER), .quote = GK_NO_BYTE, .escape = GK_NO_BYTE};
    options->rules = (gk_row_rules){.advice = options->rules.advice};
    options->header = header;
    options->header_count = 1;
}

void gk_csv_layout_release(gk_csv_layout *layout) {
    gk_heading_release(&layout->heading);
    gk_buf_release(&layout->raw_header);
    gk_buf_release(&layout->signature);
}

static void consume(gk_csv_file *file, size_t size, uint64_t next_line) {
    file->rest.size -= size;
    if (file->rest.size) memmove(file->rest.data, file->rest.data + size, file->rest.size);
    file->line = next_line;
}

/* Up to `most` whole lines from the start of what has been read. */
static gk_bytes first_lines(const gk_csv_file *file, uint64_t most, uint64_t *count) {
    gk_bytes rest = gk_buf_bytes(&file->rest);
    size_t end = 0;
    *count = 0;
    for (size_t i = 0; i < rest.size && *count < most; i++) {
        bool last = i + 1 == rest.size;
        bool lone_cr = rest.data[i] == '\r' && !last && rest.data[i + 1] != '\n';
        if (rest.data[i] != '\n' && !lone_cr && !(last && file->ended)) continue;
        end = i + 1;
        ++*count;
    }
    return (gk_bytes){rest.data, end};
}

/* Reads until there are enough lines to judge by, or at least one. */
static gk_status take_sample(gk_csv_file *file, gk_bytes *sample, gk_error *error) {
    for (;;) {
        uint64_t lines;
        *sample = first_lines(file, SAMPLE_LINES, &lines);
        size_t size = file->rest.size;
        if (file->ended || lines == SAMPLE_LINES ||
            size >= (lines ? ENOUGH_SAMPLE : LONGEST_HEADER))
            return GK_OK;
        gk_status status = gk_stream_add(file->stream, &file->rest, gk_max(size, FIRST_SAMPLE),
                                         &file->ended, error);
        if (status) return status;
    }
}

static gk_status fail_no_line_end(const gk_csv_file *file, gk_error *error) {
    return gk_fail(error, GK_BAD_DATA,
                   "%s:%" PRIu64 ": the line is longer than 4 MiB, which is the limit for a "
                   "header; check that the file is CSV",
                   file->input->name, file->line);
}

static gk_status skip_lines(gk_csv_file *file, uint64_t count, gk_error *error) {
    while (count && (file->rest.size || !file->ended)) {
        gk_bytes lines;
        gk_status status = take_sample(file, &lines, error);
        if (status) return status;
        if (lines.size == 0 && !file->ended) return fail_no_line_end(file, error);
        uint64_t taken;
        lines = first_lines(file, count, &taken);
        consume(file, lines.size, file->line + taken);
        count -= taken;
    }
    return GK_OK;
}

/* Excel's `sep=;`, which it may itself have saved again in quotes or with delimiters behind. */
static void take_separator_line(gk_csv_file *file, gk_dialect *dialect, uint8_t *separator) {
    uint64_t count;
    gk_bytes line = first_lines(file, 1, &count);
    gk_bytes rest = line;
    gk_scan_text(&rest, "\"");
    if (!gk_text_is_word(gk_scan_letters(&rest), "sep") || !gk_scan_text(&rest, "=") || !rest.size)
        return;
    *separator = rest.data[0];
    rest = gk_bytes_after(rest, 1);
    while (gk_scan_any(&rest, "\",;\t |\r\n"))
        continue;
    if (rest.size || *separator >= 0x80 || strchr("\r\n\"", *separator)) return;
    if (!dialect->delimiter.size) dialect->delimiter = (gk_bytes){separator, 1};
    consume(file, line.size, file->line + 1);
}

static gk_status check_text(const gk_csv_file *file, gk_bytes header, uint64_t line,
                            gk_error *error) {
    if (gk_text_is_valid(header)) return GK_OK;
    return gk_fail(error, GK_BAD_DATA,
                   "%s:%" PRIu64
                   ": the header %s is not UTF-8 text; set the source's encoding, such as "
                   "windows-1252 or utf-16le, or if the file is an archive check that it is whole",
                   file->input->name, line, gk_quote(header).text);
}

static bool has_names(const gk_heading *heading, const gk_csv_options *options) {
    for (size_t i = 0; i < options->header_count; i++)
        if (gk_heading_find(heading, options->header[i]) != i) return false;
    return gk_heading_width(heading) == options->header_count;
}

static bool sign(gk_csv_layout *layout, const gk_dialect *dialect) {
    gk_buf_add_bytes(&layout->signature, dialect->delimiter);
    gk_buf_add(&layout->signature, dialect->spaced ? "\n " : "\n\n", 2);
    gk_buf_add_bytes(&layout->signature, gk_buf_bytes(&layout->raw_header));
    layout->dialect = *dialect;
    layout->dialect.delimiter.data = layout->signature.data;
    return !layout->signature.failed && !layout->raw_header.failed;
}

/* With a stated header, a first row that is just those names is a header all the same. */
static gk_status take_header(gk_csv_file *file, gk_csv_layout *layout,
                             const gk_csv_options *options, const gk_sniffed *found,
                             gk_error *error) {
    bool present =
        found->header.count &&
        (!options->header || (options->header_count > 1 && has_names(&layout->heading, options)));
    if (present) {
        gk_status status = check_text(file, found->header.raw, found->header.line, error);
        if (status) return status;
        gk_buf_add_bytes(&layout->raw_header, found->header.raw);
        file->header_line = found->header.line;
        file->title_lines = found->title_lines;
        consume(file, found->end, found->next_line);
    }
    if ((options->header &&
         !gk_heading_set(&layout->heading, options->header, options->header_count)) ||
        !sign(layout, &found->dialect))
        return gk_fail_memory(error, file->rest.budget);
    return GK_OK;
}

/* Blank lines may fill a whole sample. */
static gk_status find_header(gk_csv_file *file, gk_csv_layout *layout,
                             const gk_csv_options *options, gk_error *error) {
    for (;;) {
        gk_bytes sample;
        gk_sniffed found;
        gk_status status = take_sample(file, &sample, error);
        if (!status && !sample.size && !file->ended && !options->header)
            return fail_no_line_end(file, error);
        if (!sample.size) sample = gk_buf_bytes(&file->rest);
        if (!status) status = gk_csv_sniff(file, sample, options, &found, &layout->heading, error);
        if (status) return status;
        if (found.header.count || !sample.size)
            return take_header(file, layout, options, &found, error);
        status = skip_lines(file, 1, error);
        if (status) return status;
    }
}

gk_status gk_csv_open(gk_csv_file *file, gk_csv_layout *layout, const gk_input *input,
                      const gk_csv_options *options, const gk_scanner *scanner, gk_budget *budget,
                      gk_error *error) {
    *file = (gk_csv_file){.input = input, .scanner = scanner, .rest.budget = budget, .line = 1};
    *layout = (gk_csv_layout){
        .rules = options->rules, .raw_header.budget = budget, .signature.budget = budget};
    gk_heading_init(&layout->heading, budget);
    gk_csv_options settled = *options;
    uint8_t separator;
    gk_bytes sample;
    gk_status status = gk_stream_open(input, options->encoding, budget, &file->stream, error);
    if (!status && options->json_items)
        status = gk_stream_json_items(&file->stream, options->watcher, error);
    if (!status) status = take_sample(file, &sample, error);
    if (!status && !gk_bytes_equal(options->dialect.delimiter, gk_bytes_of(NO_DELIMITER)))
        take_separator_line(file, &settled.dialect, &separator);
    if (!status && options->skip >= file->line)
        status = skip_lines(file, options->skip - (file->line - 1), error);
    return status ? status : find_header(file, layout, &settled, error);
}
