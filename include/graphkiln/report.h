/* What a build did with every row. A report owns everything that it points to, and may outlive
 * its builder or mapping. */
#ifndef GRAPHKILN_REPORT_H
#define GRAPHKILN_REPORT_H

#include "graphkiln/schema.h"

GK_BEGIN_API

/* read + created = stored + merged + skipped + rejected + deleted
 *
 * With one base, inserted - deleted is how much the store has grown. */
typedef struct {
    uint64_t read;    /* mentions in rows that could be read */
    uint64_t created; /* vertices that only an edge named */
    uint64_t stored;
    uint64_t merged;      /* mentions of something that was mentioned before */
    uint64_t skipped;     /* for an absent key, or a missing end that may be skipped */
    uint64_t rejected;    /* edges with a missing end that may not, and repeats that are refused */
    uint64_t overwritten; /* values that lost to another under `first` or `last` */
    uint64_t inserted;    /* that rows have brought into being */
    uint64_t updated;     /* of a base, whose properties or labels now differ */
    uint64_t deleted;     /* by a row, by a replacement, or with an end */
    uint64_t not_found;   /* deletes and updates of something that was not there */
} gk_counts;

/* What the lines of the input were. Each is in one count: `read` is the sum of the others. In a
 * JSON document or a query, each item or row counts as a line. */
typedef struct {
    uint64_t read;
    uint64_t rows;      /* The first line of each row, whether that is stored, filtered or bad. */
    uint64_t continued; /* The further lines of rows that have line ends in a field. */
    uint64_t headers;
    uint64_t repeated_headers;
    uint64_t titles;
    uint64_t comments;
    uint64_t blank;   /* Empty lines, and those whose fields are all empty. */
    uint64_t skipped; /* Those that `skip` passed over. */
} gk_line_counts;

typedef struct {
    const char *name;
    uint64_t files;
    uint64_t rows;
    uint64_t filtered_rows;
    uint64_t bad_rows;
    uint64_t skipped_vertices;
    uint64_t skipped_edges;
    const char *const *unused_columns; /* that nothing took and the mapping does not ignore */
    size_t unused_column_count;
    gk_line_counts lines;
} gk_source_report;

typedef struct {
    /* For a row that a program has added, `line` counts the rows of its part, and `file` is such as
     * "part 3", or NULL for part 0. */
    const char *file;
    uint64_t line;
    const char *message; /* one line, safe on a terminal: the place, the fact and the remedy */
} gk_problem;

/* The problems of one kind in one column of one source. */
typedef struct {
    const char *kind;   /* one of those in docs/bad-rows.md */
    const char *source; /* these two may be NULL */
    const char *column;
    uint64_t count;
    const gk_problem *first; /* the first few, in input order */
    size_t first_count;
} gk_problem_group;

typedef struct {
    const char *name;
    double seconds;
} gk_phase;

typedef struct {
    const gk_schema *schema; /* of the store, or of the one that would have been written */
    uint64_t size;           /* of the file; 0 if none was written */
    uint64_t rows;
    uint64_t filtered_rows; /* that `where` left out, or that met no `when` */
    uint64_t bad_rows;
    uint64_t tolerated_rows; /* those of them that the mapping allows for */
    gk_counts vertices;
    gk_counts edges;
    const gk_source_report *sources;
    size_t source_count;
    const gk_problem_group *problems; /* in order of their first problems */
    size_t problem_count;
    const char *const *notes; /* things that are allowed, but may not be what was meant */
    size_t note_count;
    const char *const *warnings; /* things that are most likely mistakes */
    size_t warning_count;
    const gk_phase *phases;
    size_t phase_count;
    double seconds;
    unsigned threads;
    uint64_t memory;      /* the budget, */
    uint64_t peak_memory; /* and the most of it that was in use */
    uint64_t spilled;     /* bytes that went to disk for want of memory */
    gk_line_counts lines; /* of all the sources */
} gk_report;

void gk_report_free(gk_report *report);

GK_END_API

#endif
