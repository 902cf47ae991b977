/* Completes a build's report with the counts of each source, and with notes and warnings about the
 * sources and the mapping. */
#ifndef GK_MAPPING_DIAGNOSE_SUMMARY_H
#define GK_MAPPING_DIAGNOSE_SUMMARY_H

#include "mapping/load/load.h"

/* Call it after pass 2. It fails if a file has fewer rows than its header states. */
gk_status gk_load_summarize(gk_load *load, gk_error *error);

#endif
