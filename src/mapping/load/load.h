/* The state of one build from a mapping: its files, and what has been learnt about them.
 * mapping/build.c runs the steps in order.
 *
 *   before   files finds the files. json_keys and store_source prepare the sources that have no
 *            header. source_schema opens a file and lists its columns. declare tells the builder
 *            what the mapping declares.
 *   reading  pass hands out chunks --> derive makes rows --> convert --> emit --> the builder,
 *            by the rules as bind has fitted them to the columns.
 *   after    The modules of mapping/diagnose complete the report.
 *
 * A worker holds one chunk and what one row makes. The load owns an entry for each file, and a
 * schema for each different header. The mapping is only read. */
#ifndef GK_MAPPING_LOAD_LOAD_H
#define GK_MAPPING_LOAD_LOAD_H

#include "builder/builder.h"
#include "mapping/spec/plan.h"
#include "source/csv/rows.h"

typedef struct gk_load_source gk_load_source;
typedef struct gk_source_schema gk_source_schema;

typedef struct {
    gk_input input;
    gk_load_source *source;
    gk_source_schema *schema; /* once it has been opened */
    uint64_t guessed_lines;   /* These two are set when it has been read to its end. */
    bool unended;
    uint64_t first_item; /* in the load's item_lines */
} gk_load_file;

typedef struct {
    gk_line_counts lines;
    uint64_t filtered_rows;
    uint64_t skipped_vertices;
    uint64_t skipped_edges;
    uint64_t rows_near_header;
    uint64_t long_rows;
    uint64_t short_rows;
    uint64_t warnings[GK_MAX_WARNINGS];
} gk_row_counts;

struct gk_load_source {
    const gk_source *plan;
    gk_csv_options csv;
    size_t first_file;
    size_t file_count;
    gk_string_set keys; /* of its JSON objects, by column */
    gk_string_set signatures;
    gk_buf schemas; /* a pointer for each signature */
    gk_source_schema *first_schema;
    gk_row_counts counts;
    uint64_t stated_rows; /* as the headers of its files state them */
    uint64_t bad_rows;
    uint64_t dangling; /* edges, whether rejected or skipped */
    gk_origin last_dangling;
    gk_row_id last_bad_row;
};

typedef struct {
    const gk_mapping *mapping;
    gk_builder *builder;
    gk_workspace *workspace; /* These three are the builder's. */
    gk_budget *budget;
    gk_owned_report *report;
    const gk_scanner *scanner;
    gk_load_source *sources;
    gk_load_file *files;
    size_t file_count;
    /* In `format: json`, a row's id has an item's number. This file has each item's line, in 8
     * bytes. */
    gk_temp_file item_lines;
    uint64_t item_count;
    pthread_mutex_t lock; /* guards the arena, and the sources' schemas and counts */
    gk_arena arena;
} gk_load;

void gk_line_counts_add(gk_line_counts *total, const gk_line_counts *more);

#endif
