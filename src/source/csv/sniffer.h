/* Finds the delimiter and the header in the first lines of a file. */
#ifndef GK_SOURCE_CSV_SNIFFER_H
#define GK_SOURCE_CSV_SNIFFER_H

#include "source/column_names.h"
#include "source/csv/options.h"

/* A sample is some whole lines from the start of a file. */
typedef struct {
    gk_bytes text;
    uint64_t line;         /* the number of its first line */
    const char *file_name; /* for messages */
    const gk_scanner *scanner;
    gk_budget *budget;
} gk_csv_sample;

/* The result describes the header or the first row, and the lines above it. */
typedef struct {
    gk_csv_dialect dialect;
    gk_csv_record record; /* It has no fields if the sample has only blank lines and comments. */
    bool is_header;
    size_t start;  /* the offset in the sample at which the record starts */
    size_t end;    /* the offset after its line end */
    uint64_t line; /* the line at `start` */
    uint64_t titles;
    uint64_t comments;
    uint64_t guessed; /* the titles and comments that no setting asked to skip */
    int comment_mark; /* the first byte of a comment among those, or GK_NO_BYTE */
} gk_sniff_result;

/* Sniffs a sample, and puts the header's names in `names`. */
gk_status gk_csv_sniff(const gk_csv_sample *sample, const gk_csv_options *options,
                       gk_sniff_result *found, gk_column_names *names, gk_error *error);

#endif
