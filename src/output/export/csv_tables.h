/* Lays a store out as CSV tables with typed columns, and finds the table for each shape.
 *
 * Each key space and each edge type is a group, which starts with one table. A column has one type
 * but a property may have several, so a shape that fits no table of its group starts another. A
 * gk_csv_format says how the tables are spelled, and csv_folder.h writes them. */
#ifndef GK_OUTPUT_EXPORT_CSV_TABLES_H
#define GK_OUTPUT_EXPORT_CSV_TABLES_H

#include "output/common/csv_quote.h"
#include "output/export/folder.h"
#include "output/export/lines.h"
#include "output/export/losses.h"

/* Every format's judge gives this trait to a string with a NUL, which CSV lacks. */
enum { GK_HAS_NUL = 1 };

typedef struct {
    gk_type_code code;
    const char *header_name; /* the property's name, changed if the format needs it */
} gk_csv_column;

typedef struct {
    bool of_edges;
    const gk_key_space *spaces[2]; /* of its vertices, or of its first edge's ends */
    const char *file;
    gk_string_set properties;
    gk_string_set header_names;
    gk_buf columns; /* gk_csv_column, one for each of the properties */
    size_t next;    /* the next table of its group, or 0 */
} gk_csv_table;

typedef struct gk_csv_tables gk_csv_tables;

typedef struct {
    const char *target; /* the format's name, for messages */
    gk_folder_naming naming;
    bool splits_by_ends;   /* edges between other key spaces need another file */
    const char *forbidden; /* the characters that a property's name cannot have */
    gk_judge judge;        /* A value whose verdict has a reason is written as text. */
    /* Sees each shape before anything is written. */
    void (*analyze)(gk_csv_tables *tables, const gk_shape *shape);
    /* These start the header with the format's own cells, and add the unquoted text of another. */
    void (*start_header)(const gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out);
    void (*format_column)(const gk_csv_tables *tables, const gk_csv_table *table, size_t column,
                          gk_buf *text);
    /* Adds the cell by which edges name a vertex of the key space, and a comma. */
    void (*add_id)(const gk_csv_tables *tables, const gk_key_space *space, gk_template *line);
    /* These start a row with the format's own cells, such as ids and labels. */
    void (*start_vertex)(const gk_csv_tables *tables, const gk_shape *shape, gk_template *line);
    void (*start_edge)(gk_template *line); /* Its ends and its type follow. It may be NULL. */
    gk_spelling spelling; /* of a value that the format can hold, with the tables as its context */
    /* Fills the summary file. It is NULL if there is none. */
    void (*summarize)(const gk_csv_tables *tables, gk_buf *out);
} gk_csv_format;

struct gk_csv_tables {
    gk_exporter *exporter;
    const gk_csv_format *format;
    void *state;          /* the format's own */
    gk_buf all;           /* gk_csv_table */
    gk_string_set groups; /* each is the bytes of pointers to an edge type and key spaces */
    gk_buf first_tables;  /* size_t: each group's first table */
    gk_string_set files;  /* the names of the files so far, in lower case */
    gk_survey survey;
    gk_losses losses;
    bool *keys_have_nul; /* for each key space, whether the first part of any key has a NUL */
    size_t longest_row;
};

/* Reads the store to find its tables and their columns, and notes what the format cannot hold.
 * Release the tables even if this fails. */
gk_status gk_csv_tables_plan(gk_csv_tables *tables, gk_exporter *exporter,
                             const gk_csv_format *format, void *state);
void gk_csv_tables_release(gk_csv_tables *tables);

static inline size_t gk_csv_tables_count(const gk_csv_tables *tables) {
    return GK_LENGTH(gk_csv_table, &tables->all);
}

static inline gk_csv_table *gk_csv_tables_at(const gk_csv_tables *tables, size_t number) {
    return &GK_ITEMS(gk_csv_table, &tables->all)[number];
}

static inline bool gk_csv_tables_keys_have_nul(const gk_csv_tables *tables,
                                               const gk_key_space *space) {
    return tables->keys_have_nul[space - tables->exporter->schema->key_spaces];
}

/* Tells whether a header can have the name as it is. */
bool gk_csv_format_allows_name(const gk_csv_format *format, const char *name);

/* Returns the number of the table for a shape, or else the number of tables. Any thread may call
 * it once they are planned. */
size_t gk_csv_tables_find(const gk_csv_tables *tables, const gk_shape *shape);

#endif
