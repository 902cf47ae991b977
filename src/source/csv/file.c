#include "source/csv/file.h"

#include "base/text.h"
#include "source/csv/sniffer.h"
#include "value/scan.h"

void gk_csv_layout_release(gk_csv_layout *layout) {
    gk_column_names_release(&layout->column_names);
    gk_buf_release(&layout->raw_header);
    gk_buf_release(&layout->signature);
}

/* Takes Excel's `sep=;` line, which Excel may itself have saved again in quotes or with delimiters
 * after it. */
static void take_separator_line(gk_csv_file *file, gk_csv_dialect *dialect, uint8_t *separator) {
    uint64_t count;
    gk_bytes line = gk_chunker_first_lines(&file->text, 1, &count);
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
    gk_chunker_drop(&file->text, line.size, file->text.line + 1);
    file->above.headers++;
}

/* Returns the third number of a Matrix Market line of sizes, or 0 if it has none. */
static uint64_t stated_entries(gk_bytes line) {
    uint64_t number = 0;
    for (int i = 0; i < 3; i++) {
        gk_scan_blanks(&line);
        for (number = 0; line.size && gk_is_digit(line.data[0]); line = gk_bytes_after(line, 1))
            number = number * 10 + (uint64_t)(line.data[0] - '0');
    }
    return number;
}

/* Takes the comments of a Matrix Market file, and the line of sizes after them, which looks like
 * any other entry. */
static gk_status take_matrix_market_header(gk_csv_file *file, gk_csv_dialect *dialect,
                                           gk_error *error) {
    gk_status status = GK_OK;
    if (!gk_bytes_start_with(gk_buf_bytes(&file->text.rest), gk_bytes_of("%%MatrixMarket")))
        return GK_OK;
    if (!dialect->delimiter.size && dialect->escape == GK_NO_BYTE)
        dialect->delimiter = gk_bytes_of(GK_BLANKS);
    for (bool sizes = false; !status && !sizes && file->text.rest.size;) {
        gk_bytes line = gk_buf_bytes(&file->text.rest);
        gk_scan_blanks(&line);
        sizes = gk_scan_count_digits(line);
        if (sizes) file->stated_rows = stated_entries(line);
        status = gk_chunker_skip(&file->text, 1,
                                 sizes ? &file->above.headers : &file->above.comments, error);
        if (!status) status = gk_chunker_sample(&file->text, &line, error);
    }
    return status;
}

static gk_status check_text(const gk_csv_file *file, gk_bytes header, uint64_t line,
                            gk_error *error) {
    if (gk_text_is_valid(header)) return GK_OK;
    return gk_fail_at(
        error, GK_BAD_DATA, file->text.input->name, line,
        "the header %s is not UTF-8 text; set the source's encoding, such as "
        "windows-1252 or utf-16le, or if the file is an archive check that it is whole",
        gk_quote(header).text);
}

static bool make_signature(gk_csv_layout *layout, const gk_csv_dialect *dialect) {
    gk_buf_add_bytes(&layout->signature, dialect->delimiter);
    gk_buf_add(&layout->signature, dialect->spaced ? "\n " : "\n\n", 2);
    gk_buf_add_bytes(&layout->signature, gk_buf_bytes(&layout->raw_header));
    layout->dialect = *dialect;
    layout->dialect.delimiter.data = layout->signature.data;
    return !layout->signature.failed && !layout->raw_header.failed;
}

static void skip_lines_above(gk_csv_file *file, const gk_sniff_result *found) {
    file->above.titles += found->titles;
    file->above.comments += found->comments;
    file->above.blank += found->line - file->text.line - found->titles - found->comments;
    file->guessed_lines += found->guessed;
    file->traits.comment_mark = found->comment_mark;
    gk_chunker_drop(&file->text, found->start, found->line);
}

static gk_status take_header(gk_csv_file *file, gk_csv_layout *layout,
                             const gk_csv_options *options, const gk_sniff_result *found,
                             gk_error *error) {
    const gk_csv_record *header = &found->record;
    gk_status status =
        found->is_header ? check_text(file, header->raw, header->line, error) : GK_OK;
    if (status) return status;
    if (found->is_header) gk_buf_add_bytes(&layout->raw_header, header->raw);
    skip_lines_above(file, found);
    if (found->is_header) {
        file->header_line = header->line;
        file->above.headers += 1 + header->breaks;
        gk_chunker_drop(&file->text, found->end - found->start, header->line + 1 + header->breaks);
    }
    if ((options->header &&
         !gk_column_names_set(&layout->column_names, options->header, options->header_count)) ||
        !make_signature(layout, &found->dialect))
        return gk_fail_memory(error, file->text.rest.budget);
    return GK_OK;
}

static gk_status find_traits(gk_csv_file *file, const gk_csv_layout *layout, size_t header_fields,
                             gk_error *error) {
    size_t columns = gk_column_names_count(&layout->column_names);
    gk_csv_header header = {gk_buf_bytes(&layout->raw_header), gk_max(header_fields, columns),
                            columns};
    gk_bytes sample;
    gk_status status = gk_chunker_sample(&file->text, &sample, error);
    if (status || columns == 0 ||
        gk_csv_find_traits(file->text.scanner, &layout->dialect, header, sample,
                           file->text.rest.budget, &file->traits))
        return status;
    return gk_fail_memory(error, file->text.rest.budget);
}

/* Finds the header or the first row. It may need several samples, since blank lines and comments
 * can fill a whole one. */
static gk_status find_header(gk_csv_file *file, gk_csv_layout *layout,
                             const gk_csv_options *options, gk_error *error) {
    for (;;) {
        gk_bytes sample;
        gk_sniff_result found;
        gk_status status = gk_chunker_sample(&file->text, &sample, error);
        if (!status && !sample.size && !file->text.ended && !options->header)
            return gk_chunker_fail_long_line(&file->text, error);
        if (!sample.size) sample = gk_buf_bytes(&file->text.rest);
        gk_csv_sample lines = {sample, file->text.line, file->text.input->name, file->text.scanner,
                               file->text.rest.budget};
        if (!status) status = gk_csv_sniff(&lines, options, &found, &layout->column_names, error);
        if (status) return status;
        if (found.record.count || !found.start) {
            status = take_header(file, layout, options, &found, error);
            return status
                       ? status
                       : find_traits(file, layout, found.is_header ? found.record.count : 0, error);
        }
        skip_lines_above(file, &found);
    }
}

gk_status gk_csv_open(gk_csv_file *file, gk_csv_layout *layout, const gk_input *input,
                      const gk_csv_options *options, const gk_scanner *scanner, gk_budget *budget,
                      gk_error *error) {
    *file = (gk_csv_file){0};
    *layout = (gk_csv_layout){
        .rules = options->rules, .raw_header.budget = budget, .signature.budget = budget};
    gk_column_names_init(&layout->column_names, budget);
    gk_csv_options effective = *options;
    uint8_t separator;
    gk_bytes sample;
    gk_status status =
        gk_chunker_open(&file->text, input, options->encoding, scanner, budget, error);
    if (!status) status = gk_chunker_sample(&file->text, &sample, error);
    if (!status) {
        take_separator_line(file, &effective.dialect, &separator);
        status = take_matrix_market_header(file, &effective.dialect, error);
    }
    if (!status && options->skip >= file->text.line)
        status = gk_chunker_skip(&file->text, options->skip - (file->text.line - 1),
                                 &file->above.skipped, error);
    if (status) return status;
    status = find_header(file, layout, &effective, error);
    /* If the first column holds numbers, a later line that starts with # may be a comment even
     * though there was none at the top. */
    if (file->traits.kinds[0] == GK_KIND_NUMBER && !options->no_comments &&
        file->traits.comment_mark == GK_NO_BYTE)
        file->traits.comment_mark = '#';
    return status;
}
