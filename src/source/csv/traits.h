/* Infers from a file's first rows the habits of the program that wrote it. Later rows are checked
 * against those traits. */
#ifndef GK_SOURCE_CSV_TRAITS_H
#define GK_SOURCE_CSV_TRAITS_H

#include "source/csv/tokenizer.h"

/* These are the rough kinds of text in a field. A code has letters and digits, and no spaces. */
typedef enum { GK_KIND_NONE, GK_KIND_NUMBER = 1, GK_KIND_CODE = 2, GK_KIND_WORDS = 4 } gk_text_kind;

gk_text_kind gk_text_kind_of(gk_bytes text);

enum { GK_PROFILED_COLUMNS = 64 };

typedef struct {
    uint8_t kinds[GK_PROFILED_COLUMNS]; /* for each column, the bits of the kinds in it */
    size_t row_fields; /* the fields in a row; more than the columns if rows end in a delimiter */
    bool quoting;      /* The program quotes the fields that need it. */
    bool whole_rows;   /* The program writes a field for every column. */
    int comment_mark;  /* the first byte of the comments at the top, or GK_NO_BYTE */
} gk_csv_traits;

/* This describes the file's header, or the one that the mapping states. */
typedef struct {
    gk_bytes raw;
    size_t fields;
    size_t columns; /* its fields up to the last with a name */
} gk_csv_header;

/* Sets all the traits but the comment mark, from whole lines that follow the header. Returns false
 * when out of memory. */
bool gk_csv_find_traits(const gk_scanner *scanner, const gk_csv_dialect *dialect,
                        gk_csv_header header, gk_bytes sample, gk_budget *budget,
                        gk_csv_traits *traits);

#endif
