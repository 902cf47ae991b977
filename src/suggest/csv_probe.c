#include "suggest/csv_probe.h"

#include "mapping/spec/plan.h"

enum { PROBE_ROWS = 200 };

static gk_status read_first_rows(gk_csv_probe *probe, gk_error *error) {
    const gk_csv_rows *rows = &probe->scan.rows;
    size_t named = probe->width = gk_column_names_count(&probe->scan.layout.column_names);
    probe->profiles = gk_alloc(NULL, named, sizeof *probe->profiles);
    gk_status status = probe->profiles ? GK_OK : gk_fail_memory(error, NULL);
    size_t n = 0;
    size_t short_rows = 0;
    for (; !status && n < PROBE_ROWS && !(status = gk_csv_reader_next(&probe->scan, error)); n++) {
        if (rows->record.fault || rows->state == GK_ROW_HEADER) continue;
        short_rows += rows->record.count > 1 && rows->record.count < named;
        if (n == 0) probe->overflows = rows->record.overflows;
        if (n == 0) probe->width = gk_clamp(rows->record.count, named, GK_MAX_COLUMNS);
        for (size_t i = 0; i < gk_min(named, rows->record.count); i++)
            gk_profile_add(&probe->profiles[i], &rows->fields[i]);
    }
    probe->ragged = short_rows >= 3 && short_rows * 10 >= n;
    return status == GK_DONE ? GK_OK : status;
}

/* Returns whether the first line's names also occur as values, as in a bare list of edges between
 * names. */
static bool names_are_values(const gk_csv_probe *probe) {
    const gk_column_names *header = &probe->scan.layout.column_names;
    size_t width = gk_column_names_count(header);
    size_t found = 0;
    for (size_t i = 0; width <= 3 && i < width * width; i++)
        if (gk_kmv_sample_has(&probe->profiles[i % width].sample,
                              gk_bytes_of(gk_column_names_at(header, i / width))))
            found |= (size_t)1 << i / width;
    return width > 1 && (found & 3) == 3;
}

static gk_type sure_type(const gk_profile *profile) {
    return gk_profile_doubt(profile, false) ? GK_STRING : gk_profile_type(profile);
}

/* The first line is a row if, in every column of numbers or dates, it has one too. */
static bool lacks_header(gk_csv_probe *probe) {
    const gk_column_names *header = &probe->scan.layout.column_names;
    bool typed = names_are_values(probe);
    for (size_t i = 0; i < gk_column_names_count(header); i++) {
        gk_bytes name = gk_bytes_of(gk_column_names_at(header, i));
        if (sure_type(&probe->profiles[i]) == GK_STRING ||
            gk_bytes_start_with(name, gk_bytes_of("column_")))
            continue;
        gk_profile_add(&probe->profiles[i],
                       &(gk_field){.data = name.data, .size = (uint32_t)name.size});
        gk_type type = sure_type(&probe->profiles[i]);
        if (type == GK_STRING) return false;
        typed |= type != GK_BOOL;
    }
    return typed;
}

/* Columns are named in the mapping if the file does not name them, or names two alike. */
static bool name_columns(gk_csv_probe *probe, gk_arena *arena, bool headerless) {
    const gk_column_names *header = &probe->scan.layout.column_names;
    size_t named = headerless ? 0 : gk_column_names_count(header);
    size_t width = headerless || probe->overflows ? probe->width : named;
    const char **names = gk_arena_alloc(arena, width, sizeof *names);
    bool renamed = headerless;
    for (size_t i = 0; names && i < width; i++) {
        const char *given = i < named ? gk_column_names_at(header, i) : "column";
        bool usable = i < named && strlen(given) <= GK_MAX_NAME_SIZE;
        bool fresh = usable && gk_column_names_find_exactly(&probe->names, given) == GK_NO_COLUMN;
        names[i] = gk_arena_format(arena, fresh ? "%s%.0zu" : "%s_%zu", usable ? given : "column",
                                   fresh ? 0 : i + 1);
        if (!names[i] || !gk_column_names_add(&probe->names, gk_bytes_of(names[i]))) return false;
        renamed |= !fresh;
    }
    if (renamed) probe->csv.header = names;
    if (renamed) probe->csv.header_count = width;
    if (renamed && !headerless) probe->csv.skip = probe->scan.file.header_line;
    probe->headerless = probe->csv.header && probe->csv.skip < probe->scan.file.header_line;
    return names != NULL;
}

gk_status gk_csv_probe_file(gk_csv_probe *probe, const gk_input *input, gk_arena *arena,
                            gk_error *error) {
    *probe =
        (gk_csv_probe){.csv = {.dialect = {.quote = '"', .escape = GK_NO_BYTE}, .guess = true}};
    gk_column_names_init(&probe->names, NULL);
    gk_status status = gk_csv_reader_open(&probe->scan, input, &probe->csv, NULL, error);
    if (!status) status = read_first_rows(probe, error);
    if (status) return status;
    if (probe->scan.file.guessed_lines) probe->csv.skip = probe->scan.file.header_line - 1;
    return name_columns(probe, arena, lacks_header(probe)) ? GK_OK : gk_fail_memory(error, NULL);
}

void gk_csv_probe_release(gk_csv_probe *probe) {
    gk_csv_reader_close(&probe->scan);
    gk_column_names_release(&probe->names);
    gk_free(probe->profiles);
}
