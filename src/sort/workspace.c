#include "sort/workspace.h"

#include "base/system.h"

static const char *choose_temp_dir(gk_arena *arena, const char *given, const char *output) {
    gk_error ignored; /* Opening the output meets the same failure, and reports it. */
    if (!given && output)
        return gk_path_follow(arena, output, &output, &ignored) ? "."
                                                                : gk_path_folder(arena, output);
    return gk_arena_text(arena, gk_bytes_of(given ? given : gk_system_temp_dir()));
}

gk_status gk_workspace_init(gk_workspace *workspace, const gk_build_options *options,
                            const char *output, gk_error *error) {
    const gk_tuning *tuning = &workspace->tuning;
    gk_budget *budget = &workspace->budget;
    gk_status status = gk_tuning_choose(&workspace->tuning, options, error);
    if (status) return status;
    budget->limit = tuning->memory;
    workspace->arena.budget = budget;
    workspace->temp_dir = choose_temp_dir(&workspace->arena, options->temp_dir, output);
    gk_meter_init(&workspace->meter, options);
    gk_pager_init(&workspace->pager, budget, workspace->temp_dir, tuning->page, tuning->keep);
    return workspace->arena.failed ? gk_fail_memory(error, budget) : GK_OK;
}

void gk_workspace_release(gk_workspace *workspace) {
    if (workspace->pager.budget) gk_pager_release(&workspace->pager);
    gk_arena_release(&workspace->arena);
}
