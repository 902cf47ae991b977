/* Reads a CSV file's first rows, for the settings that its source needs. */
#ifndef GK_SUGGEST_CSV_PROBE_H
#define GK_SUGGEST_CSV_PROBE_H

#include "source/csv/row_reader.h"
#include "suggest/profile.h"

typedef struct {
    gk_csv_options csv;
    gk_column_names names;
    bool headerless;
    bool ragged; /* Too many rows end early for that to be damage. */

    gk_csv_reader scan;
    gk_profile *profiles; /* of the first rows */
    size_t width;         /* that of the header, or of the first row if it is wider */
    bool overflows;       /* The first row has values past the header's last name. */
} gk_csv_probe;

/* Any header in `csv` lies in the arena. Release the probe whatever the result. */
gk_status gk_csv_probe_file(gk_csv_probe *probe, const gk_input *input, gk_arena *arena,
                            gk_error *error);
void gk_csv_probe_release(gk_csv_probe *probe);

#endif
