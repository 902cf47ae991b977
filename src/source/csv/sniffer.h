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

/* The header or the first row, and the lines above it. */
typedef struct {
    gk_csv_dialect dialect;
    gk_csv_record record; /* It has no fields if the sample has only blank lines and comments. */
    bool is_header;
    size_t start; /* These two are offsets in the sample, and include the record's line end. */
    size_t end;
    uint64_t line; /* where `start` is */
    uint64_t titles;
    uint64_t comments;
    uint64_t guessed; /* Those of both kinds that no setting names. */
    int comment_mark; /* The first byte of a comment among those, or GK_NO_BYTE. */
} gk_sniff_result;

/* `sample` is whole lines, from the file's current one on. The header's names go to `heading`. */
gk_status gk_csv_sniff(const gk_csv_sample *sample, const gk_csv_options *options,
                       gk_sniff_result *found, gk_column_names *names, gk_error *error);

#endif
