/* Suggests a mapping for files whose headers are neo4j-admin's or Neptune's. Those say nearly all,
 * so this only chooses the flags of their import, and has src/dialect translate that. */
#ifndef GK_SUGGEST_IMPORT_H
#define GK_SUGGEST_IMPORT_H

#include "suggest/trial.h"
#include "suggest/writer.h"

/* Returns whether any table has such a header. */
bool gk_is_import(const gk_suggestion *suggestion);

/* Writes the mapping, and leaves its dry run in `trial`. */
gk_status gk_write_import(gk_suggestion *suggestion, gk_writer *w, gk_trial *trial,
                          gk_error *error);

#endif
