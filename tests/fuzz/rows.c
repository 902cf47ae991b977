/* CSV, JSON and lines of text, through a dry run. Chunks and scanners must not change the result.
 */
#include "fuzz.h"
#include "mapping/spec/mapping.h"
#include "mapping/spec/plan.h"

static const char *const settings[] = {
    "format: csv",
    "delimiter: '::', escape: backslash, header: [id, n, l, d]",
    "format: csv, trim: true, missing_fields: absent, extra_fields: ignore, encoding: utf-16le",
    "format: json",
    "format: jsonl",
    "pattern: '(?<id>\\w*) (?<n>.*)'",
    "items: [a, b]",
    "delimiter: blanks, comment: '#'",
    "header: [id, n]",
    ("format: jsonl, trim: true, edges: {type: E, from: {label: T}, to: {label: T}, "
     "properties_from: p}")};

static gk_report *build(const gk_mapping *mapping, const char *tuning) {
    gk_build_options options = {.dry_run = true,
                                .threads = 1,
                                .memory = 16 * GK_MIB,
                                .max_bad_rows = GK_ALL_BAD_ROWS,
                                .tuning = tuning};
    gk_report *report;
    gk_error error;
    check_message(gk_mapping_build(mapping, NULL, &options, &report, &error), &error);
    return report;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    const char *chosen = settings[take_choice(&input, GK_COUNT(settings))];
    memory_file file = make_file(input);
    char text[512];
    snprintf(
        text, sizeof text,
        "{labels: {T: {key: id, on_conflict: collect, types: {n: float, l: 'int[]', d: date}}},"
        " sources: {file: %s, %s, vertices: {label: T}}}",
        file.path, chosen);
    gk_mapping *mapping;
    gk_error error;
    require(gk_mapping_parse(gk_bytes_of(text), "fuzz", &mapping, &error) == GK_OK);
    gk_report *whole = build(mapping, NULL);
    gk_report *pieces = build(mapping, "chunk=7,portable=1");
    require(!whole == !pieces);
    require(!whole || (whole->rows == pieces->rows && whole->bad_rows == pieces->bad_rows &&
                       strcmp(whole->schema->digest, pieces->schema->digest) == 0));
    const gk_line_counts *lines = whole ? &whole->lines : &(gk_line_counts){0};
    require(!whole || memcmp(lines, &pieces->lines, sizeof *lines) == 0);
    require(lines->read == lines->rows + lines->continued + lines->headers +
                               lines->repeated_headers + lines->titles + lines->comments +
                               lines->blank + lines->skipped);
    gk_report_free(whole);
    gk_report_free(pieces);
    gk_mapping_free(mapping);
    close(file.fd);
    return 0;
}
