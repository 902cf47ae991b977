/* A store as a folder of CSV files with typed columns.
 *
 * Each key space and each edge type gets a file. As a column has one type and a property may have
 * several, an element that fits no file of its kind so far starts another. tables.c works that out,
 * tables_write.c writes the files, and a gk_table_format says how they are spelled.
 *
 * The store is read once for the survey, and once more for every 200 files. Memory grows with the
 * number of files and columns, and not with that of elements. */
#ifndef GK_OUTPUT_EXPORT_CSV_TABLES_H
#define GK_OUTPUT_EXPORT_CSV_TABLES_H

#include "output/common/csv_quote.h"
#include "output/export/exporter.h"
#include "value/type.h"

typedef struct {
    gk_type_code code;
    const char *title; /* the property's name as the format can have it */
} gk_csv_column;

typedef struct {
    bool of_edges;
    const gk_key_space *spaces[2]; /* of its vertices, or of its first edge's ends */
    const char *file;
    gk_string_set properties;
    gk_string_set titles;
    gk_buf columns;     /* for each of the properties */
    size_t next;        /* the next table of its kind, or 0 */
    gk_text_sink *sink; /* while it is being written */
} gk_csv_table;

typedef struct gk_tables gk_tables;

typedef struct {
    const char *target;        /* its name, for messages */
    const char *file_words[2]; /* for vertices and for edges */
    bool splits_by_ends;       /* edges between other key spaces need another file */
    const char *forbidden;     /* in the name of a property */
    /* Why a value cannot be held, and so is written as text; NULL if it can. */
    const char *(*misfit)(gk_tables *tables, const gk_value *value, bool of_edge);
    /* Sees each element before anything is written. */
    void (*survey)(gk_tables *tables, const gk_element *element);
    /* These start a line with the format's own cells. */
    void (*start_header)(gk_tables *tables, const gk_csv_table *table, gk_buf *out);
    gk_status (*start_vertex)(gk_tables *tables, const gk_vertex *vertex, gk_buf *out);
    gk_status (*start_edge)(gk_tables *tables, const gk_edge *edge, gk_buf *out);
    /* These give a cell's text. */
    void (*spell_column)(gk_tables *tables, const gk_csv_table *table, size_t column, gk_buf *text);
    void (*spell_value)(gk_tables *tables, const gk_value *value, gk_buf *text);
    /* A file to write last, or NULL. */
    const char *summary_name;
    void (*summarize)(gk_tables *tables, gk_buf *out);
} gk_table_format;

struct gk_tables {
    gk_exporter *exporter;
    const gk_table_format *format;
    void *state;         /* the format's */
    gk_buf all;          /* gk_csv_table */
    gk_string_set kinds; /* as bytes: pointers to an edge type and to key spaces */
    gk_buf firsts;       /* size_t: each kind's first table */
    gk_string_set files; /* their names so far, in lower case */
    gk_buf cells;        /* const gk_value *: the row that is being written */
    bool *odd_keys;      /* for each key space: some key cannot stand in a file as it is */
    size_t longest_row;
};

gk_status gk_export_tables(gk_exporter *exporter, const gk_table_format *format, void *state);

/* Adds the exporter's scratch in quotes, and empties it. */
void gk_tables_quote(gk_tables *tables, gk_buf *out);

static inline size_t gk_tables_count(const gk_tables *tables) {
    return GK_LENGTH(gk_csv_table, &tables->all);
}

static inline gk_csv_table *gk_tables_at(const gk_tables *tables, size_t number) {
    return &GK_ITEMS(gk_csv_table, &tables->all)[number];
}

static inline bool gk_tables_has_odd_keys(const gk_tables *tables, const gk_key_space *space) {
    return tables->odd_keys[space - tables->exporter->schema->key_spaces];
}

static inline bool gk_value_has_byte(const gk_value *value, char byte) {
    return (value->type == GK_STRING || value->type == GK_JSON) && value->as.string.size &&
           memchr(value->as.string.data, byte, value->as.string.size);
}

/* Whether a table can take the name as it is. */
bool gk_tables_can_name(const gk_table_format *format, const char *name);

/* The rest is between the two files. The table for an element, or NULL if memory has run out. */
gk_csv_table *gk_tables_find(gk_tables *tables, const gk_element *element, bool may_grow);
gk_status gk_tables_survey(void *tables, const gk_element *element);

#endif
