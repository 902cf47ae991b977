#include <stdio.h>
#include <stdlib.h>

#include "diff_view.h"
#include "option.h"

enum { DIFFERENT = 1, TROUBLE = 2, JSON = OWN_OPTIONS, LIMIT };

static tally tally_of(const gk_diff *diff, bool edges) {
    size_t count;
    const gk_change_count *all = gk_diff_counts(diff, &count);
    tally made = {.parts = all};
    for (size_t i = 0; i < count; i++) {
        if (all[i].of_edges != edges) continue;
        if (made.part_count++ == 0) made.parts = &all[i];
        for (size_t kind = 0; kind < GK_CHANGE_KINDS; kind++)
            made.total.counts[kind] += all[i].counts[kind];
    }
    return made;
}

static gk_status show_all(gk_diff *diff, const diff_view *view, uint64_t limit, uint64_t *total,
                          gk_error *error) {
    tally vertices = tally_of(diff, false);
    tally edges = tally_of(diff, true);
    *total = sum_of(&vertices.total) + sum_of(&edges.total);
    view->counts(&vertices, &edges);
    uint64_t listed = 0;
    for (; listed < *total && listed < limit && !ferror(stdout); listed++) {
        gk_change change;
        gk_status status = gk_diff_next(diff, &change, error);
        if (status) return status;
        view->change(&change, listed == 0);
    }
    view->end(listed, *total);
    return GK_OK;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, JSON},
                                            {"limit", required_argument, NULL, LIMIT},
                                            RESOURCE_OPTIONS,
                                            {0}};
    arguments args = {&diff_command, argc, argv, .options = options};
    gk_build_options chosen = {.tuning = getenv("GRAPHKILN_TUNING")};
    const diff_view *view = &text_view;
    uint64_t limit = UINT64_MAX, total = 0;
    failure_code = TROUBLE;
    for (int code; (code = next_option(&args)) != -1;) {
        if (code == JSON) view = &json_view;
        if (code == LIMIT) limit = parse_count(&diff_command, "--limit", optarg);
        if (code < OWN_OPTIONS) take_resource_option(&diff_command, code, &chosen);
    }
    expect_operands(&args, 2, 2);
    gk_error error;
    gk_store *before, *after = NULL;
    gk_diff *diff = NULL;
    gk_status status = gk_store_open(args.operands[0], &before, &error);
    if (!status) status = gk_store_open(args.operands[1], &after, &error);
    if (!status) status = gk_diff_open(before, after, &chosen, &diff, &error);
    if (!status) status = show_all(diff, view, limit, &total, &error);
    gk_diff_close(diff);
    gk_store_close(after);
    gk_store_close(before);
    int code = conclude(status, &error);
    return code || total == 0 ? code : DIFFERENT;
}

const command diff_command = {
    "diff", "Show the vertices and edges that differ between two stores", "OLD NEW [OPTION]...",
    "Exits with 0 if they hold the same graph, 1 if they differ, and 2 in case of trouble.\n"
    "\n"
    "  --json     print one JSON object\n"
    "  --limit N  list at most N changes after the counts\n"
    "  --threads N, --memory SIZE, --temp-dir DIR  as for build\n"
    "\n"
    "Example:\n"
    "  graphkiln diff yesterday.gk today.gk\n",
    .run = run};
