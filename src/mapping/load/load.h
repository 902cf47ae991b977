/* A mapping being built: its files, and what has been learnt about them. build.c gives the order.
 *
 *   before   files.c finds the files; json_keys.c and store_source.c prepare sources without a
 *            header; sheet.c and columns.c open a file and lay out its columns; declare.c tells the
 *            builder what the mapping declares
 *   reading  pass.c deals chunks --> derive.c makes rows --> convert.c --> build/feed.h, through
 *            the rules as bind.c and shape.c have fitted them to the sheet
 *   after    locate.c places the builder's problems; by_check.c, account.c and hint.c report
 *
 * A worker holds one chunk and what one row makes. The run holds an entry for each file and a sheet
 * for each different header, and owns both. The mapping is only read. */
#ifndef GK_MAPPING_LOAD_LOAD_H
#define GK_MAPPING_LOAD_LOAD_H

#include "builder/report/problem.h"
#include "mapping/spec/plan.h"
#include "source/csv/rows.h"

typedef struct gk_load_source gk_load_source;

/* What a column's values show about how they are written: see survey.c. */
typedef struct {
    bool surveyed;
    uint64_t one_way[3]; /* by gk_convention: the values that can be read only so */
    gk_row_id first_comma;
    gk_row_id two_way_place; /* the first number such as 1.200, or 0 */
    char two_way[16];
} gk_convention_evidence;

typedef struct {
    bool used;         /* a rule names it, or it is ignored or hidden */
    bool hidden;       /* by a step of its name; or it only serves steps */
    bool read;         /* by a step */
    uint64_t elements; /* as its step has them */
} gk_column_use;

/* The files of one source that have one layout. */
typedef struct {
    gk_csv_layout layout;
    gk_load_source *source;
    const char *file; /* the first that was opened, and its header's line, for messages */
    uint64_t line;
    gk_column_names heading; /* the columns that rules see */
    size_t given; /* the first so many, which come from the file or are missing from it */
    bool derived; /* its rows go through derive.h */
    gk_column_use *columns;
    uint32_t *inputs;                 /* the column of each input of the source's steps */
    uint32_t *groups;                 /* of the pattern, by column */
    pthread_mutex_t lock;             /* guards the evidence */
    gk_convention_evidence *evidence; /* by column: as numbers, and as dates */
    bool accounted;
    gk_error failure; /* if the mapping does not fit it */
} gk_source_schema;

typedef struct {
    gk_input input;
    gk_load_source *source;
    gk_source_schema *sheet; /* once it has been opened */
    uint64_t guessed_lines;  /* These two are set when it has been read to its end. */
    bool unended;
    uint64_t first_item; /* in the run's item_lines */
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
    gk_buf sheets; /* a pointer for each signature */
    gk_source_schema *first_sheet;
    gk_row_counts counts;
    uint64_t stated_rows; /* by the headers of its files */
    uint64_t bad_rows;
    uint64_t dangling; /* edges, whether rejected or skipped */
    gk_origin last_dangling;
    gk_row_id last_bad_row;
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
    gk_load_source *sources;
    gk_load_file *files;
    size_t file_count;
    gk_front_end front_end;
    gk_rereader rereader;
    /* In `format: json` a place has an item's number. This has each item's line, in 8 bytes. */
    gk_temp_file item_lines;
    uint64_t item_count;
    pthread_mutex_t lock; /* guards the arena, and the sources' sheets and counts */
    gk_arena arena;
} gk_load;

/* Lists every source's files, and refuses to go on if an output is among them. */
gk_status gk_load_find_files(gk_load *run, const char *path, const gk_build_options *options,
                             gk_error *error);
gk_status gk_load_copy_pipes(gk_load *run, gk_error *error);

/* Readies a source for its files to be opened. Release it whatever the result. */
gk_status gk_load_source_init(gk_load *run, gk_load_source *source, gk_error *error);
void gk_load_source_release(gk_load_source *source);

/* These give a source its `keys`: from its JSON objects, or by running its query. */
gk_status gk_load_list_keys(gk_load *run, gk_load_source *source, gk_error *error);
gk_status gk_load_query_stores(gk_load *run, gk_load_source *source, gk_error *error);

/* Opens a file at its first row; `sheet` is NULL if it is empty. Close it whatever the result. */
gk_status gk_load_open_file(gk_load *run, size_t file, gk_csv_file *csv, gk_source_schema **sheet,
                            gk_error *error);

/* Gives a new sheet its heading and its arrays by column. The caller holds the run's lock. */
gk_status gk_source_schema_lay_out(gk_load *run, gk_source_schema *sheet, gk_error *error);

/* Registers all that the mapping names outright. No binding may be alive. */
gk_status gk_load_declare(gk_load *run, gk_error *error);

/* Finds a column that the mapping names at `where`. */
gk_status gk_source_schema_column(const gk_source_schema *sheet, const char *name,
                                  const char *where, uint32_t *column, gk_error *error);

/* Reads the sources that make vertices, or the others. */
gk_status gk_load_pass(gk_load *run, bool vertices, gk_error *error);

/* Lets the builder ask where its problems are. */
void gk_locator_attach(gk_load *run);
void gk_rereader_release(gk_rereader *rereader);

void gk_line_counts_add(gk_line_counts *total, const gk_line_counts *more);

/* Adds the sources and notes to the builder's report. */
gk_status gk_load_summarize(gk_load *run, gk_error *error);

/* In such a file, a point in a number may be a thousands mark. */
static inline bool gk_source_schema_has_semicolons(const gk_source_schema *sheet) {
    return gk_bytes_equal(sheet->layout.dialect.delimiter, gk_bytes_of(";"));
}

/* Fails if vertices hold a property in a type that a reference `by` it could never find. */
gk_status gk_check_reference_types(const gk_load *run, gk_error *error);

/* Adds a warning for each reference that another column would fit better. */
gk_status gk_add_key_hints(gk_load *run, const gk_load_source *source, gk_error *error);

#endif
