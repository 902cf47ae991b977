/* What a file's first rows show about the program that wrote it. Later rows are held to that. */
#ifndef GK_SOURCE_CSV_TRAITS_H
#define GK_SOURCE_CSV_TRAITS_H

#include "source/csv/tokenizer.h"

/* A code has letters and digits, and no spaces. */
typedef enum { GK_KIND_NONE, GK_KIND_NUMBER = 1, GK_KIND_CODE = 2, GK_KIND_WORDS = 4 } gk_text_kind;

gk_text_kind gk_text_kind_of(gk_bytes text);

enum { GK_PROFILED_COLUMNS = 64 };

typedef struct {
    uint8_t kinds[GK_PROFILED_COLUMNS]; /* the bits of those that each column has */
    size_t row_fields;                  /* More than the columns if its rows end in a delimiter. */
    bool quoting;                       /* It puts quotes around the fields that need them. */
    bool whole_rows;                    /* It writes a field for every column. */
    int comment_mark; /* The first byte of the comments at its top, or GK_NO_BYTE. */
} gk_csv_traits;

/* The header, or what stands in for it. */
typedef struct {
    gk_bytes raw;
    size_t fields;
    size_t columns; /* Its fields up to the last with a name. */
} gk_csv_header;

/* Sets all but the comment mark, from whole lines that follow the header. False when out of
 * memory. */
bool gk_csv_find_traits(const gk_scanner *scanner, const gk_csv_dialect *dialect,
                        gk_csv_header header, gk_bytes sample, gk_budget *budget,
                        gk_csv_traits *traits);

#endif
