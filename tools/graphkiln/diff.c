/* The diff command prints what differs between two stores. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "option.h"
#include "show.h"

enum { DIFFERENT = 1, JSON = OWN_OPTIONS, LIMIT };

static const char *const kind_names[] = {
    [GK_ADDED] = "added", [GK_REMOVED] = "removed", [GK_CHANGED] = "changed"};

static uint64_t sum_of(const uint64_t *counts) {
    return counts[GK_ADDED] + counts[GK_REMOVED] + counts[GK_CHANGED];
}

static uint64_t count_changes(const gk_diff *diff) {
    size_t count;
    const gk_change_count *all = gk_diff_counts(diff, &count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sum_of(all[i].counts);
    return total;
}

static void show_kinds(const uint64_t *counts) {
    for (size_t kind = 0; kind < GK_CHANGE_KINDS; kind++)
        printf("%s%s %s", kind ? ", " : "", format_count(counts[kind]).text, kind_names[kind]);
    putchar('\n');
}

/* Prints the totals of the vertices or the edges, and those of each key space or type that differs.
 */
static void show_counts(const gk_diff *diff, bool of_edges) {
    size_t count;
    const gk_change_count *all = gk_diff_counts(diff, &count);
    uint64_t totals[GK_CHANGE_KINDS] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t kind = 0; all[i].of_edges == of_edges && kind < GK_CHANGE_KINDS; kind++)
            totals[kind] += all[i].counts[kind];
    printf("%-9s ", of_edges ? "edges" : "vertices");
    show_kinds(totals);
    for (size_t i = 0; i < count; i++) {
        if (all[i].of_edges != of_edges || sum_of(all[i].counts) == 0) continue;
        show_after("  ", all[i].name);
        fputs(": ", stdout);
        show_kinds(all[i].counts);
    }
}

static const char *type_of(const gk_value *value) {
    return gk_type_name(value->type, value->type == GK_LIST ? value->as.list.item_type : GK_NULL);
}

static void show_side(const gk_value *value, const gk_value *other) {
    if (value->type == GK_NULL)
        fputs("absent", stdout);
    else
        show_value(value);
    if (value->type && other->type && strcmp(type_of(value), type_of(other)) != 0)
        printf(" (%s)", type_of(value));
}

static void show_differences(const gk_change *change) {
    for (size_t kind = GK_ADDED; kind <= GK_REMOVED; kind++) {
        for (size_t i = 0; i < change->label_counts[kind]; i++) {
            printf("\n    label %s: ", kind_names[kind]);
            show_text(stdout, change->labels[kind][i]);
        }
    }
    for (const gk_property_change *own = change->changes;
         own < change->changes + change->change_count; own++) {
        show_after("\n    ", own->name);
        fputs(": ", stdout);
        show_side(&own->before, &own->after);
        fputs(" -> ", stdout);
        show_side(&own->after, &own->before);
    }
}

/* Prints an edge's end. A vertex without a key is identified only by its properties. */
static void show_end(const gk_vertex *vertex) {
    show_identity(vertex);
    if (vertex->key_space->key_count == 0)
        show_properties(vertex->properties, vertex->property_count, " {", ", ", "}");
}

static void show_edge(const gk_change *change) {
    show_end(&change->vertices[0]);
    show_after(" -", change->edge_type);
    fputs("-> ", stdout);
    show_end(&change->vertices[1]);
    show_properties(change->properties, change->property_count, " (", ", ", ")");
}

static void show_vertex(const gk_change *change) {
    const gk_vertex *vertex = change->vertices;
    show_identity(vertex);
    if (change->kind == GK_CHANGED) return;
    for (size_t i = 0; i < vertex->label_count; i++) {
        if (strcmp(vertex->labels[i], vertex->key_space->name) == 0) continue;
        show_after(" :", vertex->labels[i]);
    }
    show_properties(change->properties, change->property_count, " (", ", ", ")");
}

static void show_change(const gk_change *change, bool first) {
    static const char *const marks[] = {
        [GK_ADDED] = "+ ", [GK_REMOVED] = "- ", [GK_CHANGED] = "~ "};
    if (first) putchar('\n');
    fputs(marks[change->kind], stdout);
    (change->edge_type ? show_edge : show_vertex)(change);
    show_differences(change);
    putchar('\n');
}

static gk_status show_all(gk_diff *diff, uint64_t limit, gk_error *error) {
    uint64_t total = count_changes(diff);
    uint64_t listed = 0;
    show_counts(diff, false);
    show_counts(diff, true);
    for (; listed < total && listed < limit && !ferror(stdout); listed++) {
        gk_change change;
        gk_status status = gk_diff_next(diff, &change, error);
        if (status) return status;
        show_change(&change, listed == 0);
    }
    if (listed && listed < total) printf("and %s more\n", format_count(total - listed).text);
    return GK_OK;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, JSON},
                                            {"limit", required_argument, NULL, LIMIT},
                                            RESOURCE_OPTIONS,
                                            {0}};
    arguments args = {&diff_command, argc, argv, .options = options};
    gk_build_options chosen = {.tuning = getenv("GRAPHKILN_TUNING")};
    bool json = false;
    uint64_t limit = GK_NO_LIMIT;
    failure_code = EXIT_TROUBLE;
    for (int code; (code = next_option(&args)) != -1;) {
        if (code == JSON) json = true;
        if (code == LIMIT) limit = parse_count(&diff_command, "--limit", optarg);
        take_resource_option(&diff_command, code, &chosen);
    }
    expect_operands(&args, 2, 2);
    gk_error error;
    gk_store *before, *after = NULL;
    gk_diff *diff = NULL;
    gk_status status = gk_store_open(args.operands[0], &before, &error);
    if (!status) status = gk_store_open(args.operands[1], &after, &error);
    if (!status) status = gk_diff_open(before, after, &chosen, &diff, &error);
    bool differs = !status && count_changes(diff) > 0;
    if (!status)
        status = json ? end_json(gk_diff_write_json(diff, limit, &json_to_stdout, &error))
                      : show_all(diff, limit, &error);
    gk_diff_close(diff);
    gk_store_close(after);
    gk_store_close(before);
    int code = finish_command(status, &error);
    return code || !differs ? code : DIFFERENT;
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
