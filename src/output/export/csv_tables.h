/* Lays a store out as CSV tables with typed columns, and finds the table for each element.
 *
 * Each key space and each edge type is a group, which starts with one table. A column has one type
 * but a property may have several, so an element that fits no table of its group starts another. A
 * gk_csv_format says how the tables are spelled, and csv_folder.h writes them. */
#ifndef GK_OUTPUT_EXPORT_CSV_TABLES_H
#define GK_OUTPUT_EXPORT_CSV_TABLES_H

#include "output/common/csv_quote.h"
#include "output/export/exporter.h"
#include "value/type.h"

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
    gk_buf columns;     /* gk_csv_column, one for each of the properties */
    size_t next;        /* the next table of its group, or 0 */
    gk_text_sink *sink; /* while it is being written */
} gk_csv_table;

typedef struct gk_csv_tables gk_csv_tables;

typedef struct {
    const char *target;           /* the format's name, for messages */
    const char *file_prefixes[2]; /* of the files of vertices and of edges */
    bool splits_by_ends;          /* edges between other key spaces need another file */
    const char *forbidden;        /* the characters that a property's name cannot have */
    /* Returns why the format cannot hold a value, which is then written as text; NULL if it can. */
    const char *(*unsupported)(gk_csv_tables *tables, const gk_value *value, bool of_edge);
    /* Sees each element before anything is written. */
    void (*analyze)(gk_csv_tables *tables, const gk_element *element);
    /* These start a line with the format's own cells, such as ids and labels. */
    void (*start_header)(gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out);
    gk_status (*start_vertex)(gk_csv_tables *tables, const gk_vertex *vertex, gk_buf *out);
    gk_status (*start_edge)(gk_csv_tables *tables, const gk_edge *edge, gk_buf *out);
    /* These add the unquoted text of a header's cell and of a row's cell. */
    void (*format_column)(gk_csv_tables *tables, const gk_csv_table *table, size_t column,
                          gk_buf *text);
    void (*format_value)(gk_csv_tables *tables, const gk_value *value, gk_buf *text);
    /* The name of a file to write last, or NULL, and the function that fills it. */
    const char *summary_name;
    void (*summarize)(gk_csv_tables *tables, gk_buf *out);
} gk_csv_format;

struct gk_csv_tables {
    gk_exporter *exporter;
    const gk_csv_format *format;
    void *state;          /* the format's own */
    gk_buf all;           /* gk_csv_table */
    gk_string_set groups; /* each is the bytes of pointers to an edge type and key spaces */
    gk_buf first_tables;  /* size_t: each group's first table */
    gk_string_set files;  /* the names of the files so far, in lower case */
    gk_buf cells;         /* const gk_value *: the row that is being written */
    bool *keys_have_nul;  /* for each key space, whether a key has a NUL, which CSV lacks */
    size_t longest_row;
};

/* Reads the store to find its tables and their columns, and notes what the format cannot hold.
 * Release the tables even if this fails. */
gk_status gk_csv_tables_plan(gk_csv_tables *tables, gk_exporter *exporter,
                             const gk_csv_format *format, void *state);
void gk_csv_tables_release(gk_csv_tables *tables);

/* Adds the exporter's scratch text in quotes, and empties that. */
void gk_csv_tables_quote_scratch(gk_csv_tables *tables, gk_buf *out);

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

static inline bool gk_value_has_byte(const gk_value *value, char byte) {
    return (value->type == GK_STRING || value->type == GK_JSON) && value->as.string.size &&
           memchr(value->as.string.data, byte, value->as.string.size);
}

/* Tells whether a header can have the name as it is. */
bool gk_csv_format_allows_name(const gk_csv_format *format, const char *name);

/* Returns the table for an element, or NULL if memory has run out. Only planning sets `may_grow`,
 * which allows new tables and columns. */
gk_csv_table *gk_csv_tables_find(gk_csv_tables *tables, const gk_element *element, bool may_grow);

#endif
