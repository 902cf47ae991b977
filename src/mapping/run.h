/* A mapping being built: its files, and what has been learnt about them.
 *
 *   files.c    finds the files                     bind.c     fits a source's rules to a sheet
 *   sheet.c    opens them                          convert.c  makes a row's vertices and edges
 *   pass.c     deals their chunks to the workers   account.c  reports on each source */
#ifndef GK_MAPPING_RUN_H
#define GK_MAPPING_RUN_H

#include "build/problem.h"
#include "input/csv_rows.h"
#include "mapping/plan.h"

typedef struct gk_source_run gk_source_run;

/* What a column's values show about how they are written: see survey.c. */
typedef struct {
    bool surveyed;
    bool seen[3]; /* by gk_convention */
} gk_evidence;

/* The files of one source that have one layout. */
typedef struct {
    gk_csv_layout layout;
    gk_source_run *source;
    const char *file; /* the first that was opened, and its header's line, for messages */
    uint64_t line;
    bool *used;            /* by column: whether a rule names it, or it is ignored */
    pthread_mutex_t lock;  /* guards the evidence */
    gk_evidence *evidence; /* by column: as numbers, and as dates */
    bool accounted;
} gk_sheet;

typedef struct {
    gk_input input;
    gk_source_run *source;
    gk_sheet *sheet; /* once it has been opened */
    uint64_t title_lines;
} gk_run_file;

typedef struct {
    uint64_t rows;
    uint64_t skipped_vertices;
    uint64_t skipped_edges;
    uint64_t repeated_headers;
} gk_row_counts;

struct gk_source_run {
    const gk_source *plan;
    gk_csv_options csv;
    size_t first_file;
    size_t file_count;
    gk_names signatures;
    gk_buf sheets; /* a pointer for each signature */
    gk_sheet *first_sheet;
    gk_row_counts counts;
    uint64_t bad_rows;
    gk_place last_bad_row;
};

/* A place in the input that only moves forward, for the rejects. */
typedef struct {
    size_t file; /* plus one; 0 if none is open */
    gk_csv_file csv;
    gk_csv_chunk chunk;
    gk_csv_cursor cursor;
} gk_rereader;

typedef struct {
    const gk_mapping *mapping;
    gk_builder *builder;
    gk_budget *budget;
    const gk_scanner *scanner;
    gk_source_run *sources;
    gk_run_file *files;
    size_t file_count;
    gk_front_end front_end;
    gk_rereader rereader;
    pthread_mutex_t lock; /* guards the arena, and the sources' sheets and counts */
    gk_arena arena;
} gk_run;

/* Lists every source's files, and refuses to go on if an output is among them. */
gk_status gk_run_find_files(gk_run *run, const char *path, const gk_build_options *options,
                            gk_error *error);
gk_status gk_run_copy_pipes(gk_run *run, gk_error *error);

/* Opens a file at its first row. `sheet` is NULL if it is empty. The caller closes it in any case.
 */
gk_status gk_run_open(gk_run *run, size_t file, gk_csv_file *csv, gk_sheet **sheet,
                      gk_error *error);
gk_status gk_source_run_init(gk_run *run, gk_source_run *source, gk_error *error);
void gk_source_run_release(gk_source_run *source);

/* Reads the sources that make vertices, or the others. */
gk_status gk_run_pass(gk_run *run, bool vertices, gk_error *error);

/* Lets the builder ask where its problems are. */
void gk_run_attach(gk_run *run);
void gk_rereader_release(gk_rereader *rereader);

/* Adds the sources and notes to the builder's report. */
void gk_run_account(gk_run *run);

#endif
