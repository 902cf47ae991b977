/* Opens a source's files and lists the columns that its rules see: those that the format gives, and
 * then those that its steps derive. */
#ifndef GK_MAPPING_LOAD_SOURCE_SCHEMA_H
#define GK_MAPPING_LOAD_SOURCE_SCHEMA_H

#include "mapping/load/load.h"

/* What a column's values show about how they are written: see convention.h. */
typedef struct {
    bool inferred;
    uint64_t one_way[3]; /* by gk_convention: the values that can be read only so */
    gk_row_id first_comma;
    gk_row_id two_way_row; /* the first number such as 1.200, or 0 */
    char two_way[16];
} gk_convention_evidence;

typedef struct {
    bool used;         /* A rule names it, or it is ignored or hidden. */
    bool hidden;       /* A step has its name, or it only serves steps. */
    bool read;         /* A step reads it. */
    bool only_read;    /* A step reads it, and no rule takes it. */
    uint64_t elements; /* a bit for each `each` that it depends on */
} gk_column_use;

/* The columns of those files of a source that have one layout. */
struct gk_source_schema {
    gk_load_source *source;
    const char *file; /* the first that was opened, and its header's line, for messages */
    uint64_t line;
    bool semicolons;       /* In such files, a point in a number may be a thousands mark. */
    bool spaced;           /* Spaces after each delimiter are dropped, without a setting. */
    bool single_letters;   /* The file has one column, or each name is one letter. */
    size_t in_file;        /* how many of the columns come from the file */
    gk_column_names names; /* the columns that rules see */
    size_t given;          /* how many of those come from the file, or are missing from it */
    gk_column_use *columns;
    const gk_type_code *types;        /* of the file's columns, if it has types; or else NULL */
    bool *wanted;                     /* for each of the given columns: whether anything reads it */
    uint32_t *inputs;                 /* the column of each input of the source's steps */
    pthread_mutex_t lock;             /* guards the evidence */
    gk_convention_evidence *evidence; /* by column: as numbers, and as dates */
    bool summarized;
    gk_error failure; /* if the mapping does not fit it */
};

/* Readies a source for its files to be opened. Release it whatever the result. */
gk_status gk_load_source_init(gk_load *load, gk_load_source *source, gk_error *error);
void gk_load_source_release(gk_load_source *source);

/* Opens a file at its first row, and gives its schema, or NULL if it lacks a header. Close the
 * reader whatever the result. */
gk_status gk_load_open_file(gk_load *load, size_t file, gk_source_reader **reader,
                            gk_source_schema **schema, gk_error *error);

/* Gives a file's schema in the same way, and opens the file only if that is not yet known. */
gk_status gk_load_file_schema(gk_load *load, size_t file, gk_source_schema **schema,
                              gk_error *error);

/* Gives a cursor the next chunk of an open file, or GK_DONE. */
gk_status gk_load_take_chunk(const gk_load *load, size_t file, gk_source_reader *reader,
                             gk_source_cursor *cursor, gk_error *error);

/* Checks that each column that the mapping names is in some file of an Arrow source. It opens only
 * as many files as that takes. */
gk_status gk_load_find_columns(gk_load *load, gk_load_source *source, gk_error *error);

/* Returns the first column that is wanted and that the schema's files lack, or NULL. */
const char *gk_source_schema_lacked(const gk_source_schema *schema);

/* Returns whether a column is among the rest, for a rule that takes those. */
bool gk_source_schema_is_rest(const gk_source_schema *schema, const gk_rule *rule, uint32_t column);

/* Finds a column that the mapping names at `where`. */
gk_status gk_source_schema_column(const gk_source_schema *schema, const char *name,
                                  const char *where, uint32_t *column, gk_error *error);

#endif
