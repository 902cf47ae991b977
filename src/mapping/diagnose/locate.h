/* The mapping's side of builder/front_end.h: it tells the builder in which file, line and column
 * each problem lies, and reads bad rows again for the rejects. */
#ifndef GK_MAPPING_DIAGNOSE_LOCATE_H
#define GK_MAPPING_DIAGNOSE_LOCATE_H

#include "base/spill_file.h"
#include "base/u64_map.h"
#include "mapping/load/load.h"

typedef struct {
    gk_load *load;
    gk_front_end front_end;

    /* This is a position in the input, for the rejects. It only moves forward. */
    size_t file; /* plus one; 0 if none is open */
    gk_source_reader *reader;
    gk_source_cursor cursor;

    /* In `format: json`, a row's id has an item's number. The first time that the line of one is
     * asked for, the file is read again, and the lines of all its items are recorded. */
    pthread_mutex_t lock; /* guards what follows */
    gk_spill_file item_lines;
    gk_u64_map first_items; /* by file: the position of its first line there, plus one */
    gk_error failure;       /* The build must fail with it, if it is set. */
} gk_locator;

/* Makes the locator, which must not move afterwards, the front end of the load's builder. */
void gk_locator_attach(gk_locator *locator, gk_load *load);

/* A locator of all zeros may be released too. */
void gk_locator_release(gk_locator *locator);

#endif
