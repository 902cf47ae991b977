/* The mapping's side of builder/front_end.h: it tells the builder in which file, line and column
 * each problem lies, and reads bad rows again for the rejects. */
#ifndef GK_MAPPING_DIAGNOSE_LOCATE_H
#define GK_MAPPING_DIAGNOSE_LOCATE_H

#include "mapping/load/load.h"

typedef struct {
    gk_load *load;
    gk_front_end front_end;

    /* The rest is a position in the input, which only moves forward. */
    size_t file; /* plus one; 0 if none is open */
    gk_csv_file csv;
    gk_csv_chunk chunk;
    gk_csv_cursor cursor;
} gk_locator;

/* Makes the locator, which must not move afterwards, the front end of the load's builder. */
void gk_locator_attach(gk_locator *locator, gk_load *load);

/* A locator of all zeros may be released too. */
void gk_locator_release(gk_locator *locator);

#endif
