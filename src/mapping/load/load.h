/* The state of one build from a mapping: its files, and what has been learnt about them.
 * mapping/build.c runs the steps in order.
 *
 *   before   files finds the files and their formats. source_schema opens one and lists its
 *            columns, for JSON with the help of json_columns. key_types completes the
 *            declarations, and declare gives them to the builder.
 *   reading  pass takes batches from the sources --> derive runs the steps --> convert runs the
 *            rules, as bind has fitted them to the columns --> emit --> the builder
 *   after    The modules of mapping/diagnose complete the report.
 *
 * A worker holds one chunk and what one batch makes. The load owns an entry for each file, and a
 * schema for each different header. The caller's mapping is only read. */
#ifndef GK_MAPPING_LOAD_LOAD_H
#define GK_MAPPING_LOAD_LOAD_H

#include "builder/builder.h"
#include "columnar/helper.h"
#include "mapping/spec/plan.h"
#include "source/source.h"

typedef struct gk_load_source gk_load_source;
typedef struct gk_source_schema gk_source_schema;

typedef struct {
    gk_input input;
    gk_load_source *source;
    gk_source_schema *schema; /* once it has been opened */
    gk_source_totals totals;  /* once it has been read to its end */
} gk_load_file;

typedef struct {
    uint64_t filtered_rows;
    uint64_t skipped_vertices;
    uint64_t skipped_edges;
    uint64_t warnings[GK_MAX_WARNINGS];
} gk_row_counts;

struct gk_load_source {
    const gk_source *plan;
    gk_source_options options;
    size_t first_file;
    size_t file_count;
    gk_json_keys keys;
    gk_column_names known_names; /* those that a late key of JSON may not resemble */
    atomic_size_t admitted_keys; /* how many of the keys may be converted */
    gk_string_set signatures;
    gk_buf schemas; /* a pointer for each signature */
    gk_source_schema *first_schema;
    gk_source_counts read;
    gk_row_counts counts;
    uint64_t bad_rows;
    uint64_t dangling; /* edges, whether rejected or skipped */
    gk_origin last_dangling;
    gk_row_id last_bad_row;
};

typedef struct {
    const gk_mapping *mapping; /* points at `own_mapping` */
    gk_mapping own_mapping; /* a copy of the caller's, with formats and key types from the files */
    gk_builder *builder;
    gk_workspace *workspace; /* These three are the builder's. */
    gk_budget *budget;
    gk_owned_report *report;
    gk_helper_pool helpers;
    gk_load_source *sources;
    gk_load_file *files;
    size_t file_count;
    bool has_bases;
    bool all_keys;        /* JSON is read once first for all its keys. */
    bool needs_all_keys;  /* The build has stopped, and must start again in that way. */
    pthread_mutex_t lock; /* guards the arena, and the sources' schemas and counts */
    gk_arena arena;
} gk_load;

/* Returns a source's entry for a file. */
static inline gk_load_file *gk_load_source_file(const gk_load *load, const gk_load_source *source,
                                                size_t number) {
    return &load->files[source->first_file + number];
}

/* Returns the columns of a source's files that the mapping names. */
static inline gk_texts gk_load_source_needs(const gk_load_source *source) {
    return (gk_texts){source->options.csv.needed, source->options.csv.needed_count};
}

#endif
