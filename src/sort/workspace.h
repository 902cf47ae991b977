/* What a job that may outgrow memory works with: a budget and its division, threads, a folder for
 * temporary files, the pages of its sorters, and a meter for its progress. */
#ifndef GK_SORT_WORKSPACE_H
#define GK_SORT_WORKSPACE_H

#include "base/progress.h"
#include "base/tuning.h"
#include "sort/pager.h"

typedef struct {
    gk_tuning tuning;
    gk_budget budget;
    gk_arena arena; /* for what lasts as long as the job */
    const char *temp_dir;
    gk_meter meter;
    gk_pager pager;
} gk_workspace;

/* Takes `threads`, `memory`, `temp_dir`, `tuning` and `progress` from the options. Temporary files
 * go beside `output` by default, or into the system's folder if that is NULL. The workspace must be
 * all zeros before, must not move afterwards, and is to be released whatever the result. */
gk_status gk_workspace_init(gk_workspace *workspace, const gk_build_options *options,
                            const char *output, gk_error *error);

void gk_workspace_release(gk_workspace *workspace);

/* Returns how many threads the memory allows to work on the records that have been stored so far.
 */
static inline unsigned gk_workspace_threads(const gk_workspace *workspace) {
    return gk_tuning_workers(&workspace->tuning, workspace->pager.largest);
}

#endif
