#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "show.h"
#include "show_element.h"

enum { DIFFERENT = 1, TROUBLE = 2, JSON = OWN_OPTIONS, LIMIT };

static const char *const kinds[GK_CHANGE_KINDS] = {"added", "removed", "changed"};

static uint64_t sum_of(const gk_change_count *own) {
    return own->counts[GK_ADDED] + own->counts[GK_REMOVED] + own->counts[GK_CHANGED];
}

static void show_count(const gk_change_count *own, bool json) {
    for (size_t i = 0; i < GK_CHANGE_KINDS; i++) {
        if (json)
            printf("%c\"%s\":%" PRIu64, i ? ',' : '{', kinds[i], own->counts[i]);
        else
            printf("%s%s %s", i ? ", " : "", count_of(own->counts[i]).text, kinds[i]);
    }
    putchar(json ? '}' : '\n');
}

/* Returns how many changes there are. */
static uint64_t show_counts(const gk_diff *diff, bool edges, bool json) {
    size_t count;
    const gk_change_count *all = gk_diff_counts(diff, &count);
    gk_change_count total = {0};
    for (size_t i = 0; i < count * GK_CHANGE_KINDS; i++)
        if (all[i / GK_CHANGE_KINDS].of_edges == edges)
            total.counts[i % GK_CHANGE_KINDS] +=
                all[i / GK_CHANGE_KINDS].counts[i % GK_CHANGE_KINDS];
    printf(json ? "\"%s\":" : "%-9s ", edges ? "edges" : "vertices");
    show_count(&total, json);
    if (json) printf(",\"%s\":{", edges ? "edge_types" : "key_spaces");
    for (size_t i = 0, shown = 0; i < count; i++) {
        if (all[i].of_edges != edges || sum_of(&all[i]) == 0) continue;
        fputs(!json ? "  " : shown++ ? "," : "", stdout);
        if (json)
            show_name(all[i].name);
        else
            show_text(stdout, all[i].name);
        fputs(json ? ":" : ": ", stdout);
        show_count(&all[i], json);
    }
    fputs(json ? "}," : "", stdout);
    return sum_of(&total);
}

static const char *type_of(const gk_value *value) {
    return gk_type_name(value->type, value->type == GK_LIST ? value->as.list.item_type : GK_NULL);
}

static void show_side(const gk_value *value, const gk_value *other) {
    if (value->type == GK_NULL)
        fputs("absent", stdout);
    else
        show_value(stdout, value);
    if (value->type && other->type && strcmp(type_of(value), type_of(other)) != 0)
        printf(" (%s)", type_of(value));
}

static void show_differences(const gk_change *change) {
    for (size_t kind = GK_ADDED; kind <= GK_REMOVED; kind++) {
        for (size_t i = 0; i < change->label_counts[kind]; i++) {
            printf("\n    label %s: ", kinds[kind]);
            show_text(stdout, change->labels[kind][i]);
        }
    }
    for (const gk_property_change *own = change->changes;
         own < change->changes + change->change_count; own++) {
        fputs("\n    ", stdout);
        show_text(stdout, own->name);
        fputs(": ", stdout);
        show_side(&own->before, &own->after);
        fputs(" -> ", stdout);
        show_side(&own->after, &own->before);
    }
}

/* A vertex without a key is known only by what it holds. */
static void show_end(const gk_vertex *vertex, bool json) {
    show_identity(vertex, json);
    if (vertex->key_space->key_count) return;
    if (json) {
        fputs(",\"labels\":", stdout);
        show_json_names(vertex->labels, vertex->label_count);
        fputs(",\"properties\":", stdout);
        show_json_properties(vertex->properties, vertex->property_count);
    } else {
        show_properties(vertex->properties, vertex->property_count, " {", ", ");
        fputs(vertex->property_count ? "}" : "", stdout);
    }
}

static void show_change(const gk_change *change) {
    const gk_vertex *vertex = change->vertices;
    printf("%c ", "+-~"[change->kind]);
    (change->edge_type ? show_end : show_identity)(vertex, false);
    if (change->edge_type) {
        fputs(" -", stdout);
        show_text(stdout, change->edge_type);
        fputs("-> ", stdout);
        show_end(&vertex[1], false);
    }
    for (size_t i = 0; change->kind != GK_CHANGED && !change->edge_type && i < vertex->label_count;
         i++) {
        if (strcmp(vertex->labels[i], vertex->key_space->name) == 0) continue;
        fputs(" :", stdout);
        show_text(stdout, vertex->labels[i]);
    }
    bool listed = change->property_count && (change->kind != GK_CHANGED || change->edge_type);
    if (listed) show_properties(change->properties, change->property_count, " (", ", ");
    if (listed) putchar(')');
    show_differences(change);
    putchar('\n');
}

static void show_json_differences(const gk_change *change) {
    for (size_t kind = GK_ADDED; !change->edge_type && kind <= GK_REMOVED; kind++) {
        printf(",\"labels_%s\":", kinds[kind]);
        show_json_names(change->labels[kind], change->label_counts[kind]);
    }
    fputs(",\"differences\":{", stdout);
    for (const gk_property_change *own = change->changes;
         own < change->changes + change->change_count; own++) {
        fputs(own > change->changes ? "," : "", stdout);
        show_name(own->name);
        fputs(":{\"old\":", stdout);
        show_value(stdout, &own->before);
        fputs(",\"new\":", stdout);
        show_value(stdout, &own->after);
        printf(",\"old_type\":\"%s\",\"new_type\":\"%s\"}", type_of(&own->before),
               type_of(&own->after));
    }
    putchar('}');
}

static void show_json_change(const gk_change *change) {
    printf("{\"change\":\"%s\",\"element\":\"%s\",", kinds[change->kind],
           change->edge_type ? "edge" : "vertex");
    if (change->edge_type) {
        fputs("\"type\":", stdout);
        show_name(change->edge_type);
        fputs(",\"from\":{", stdout);
        show_end(&change->vertices[0], true);
        fputs("},\"to\":{", stdout);
        show_end(&change->vertices[1], true);
        putchar('}');
    } else {
        show_identity(change->vertices, true);
        fputs(",\"labels\":", stdout);
        show_json_names(change->vertices->labels, change->vertices->label_count);
    }
    fputs(",\"properties\":", stdout);
    show_json_properties(change->properties, change->property_count);
    if (change->kind == GK_CHANGED) show_json_differences(change);
    putchar('}');
}

static gk_status show_all(gk_diff *diff, bool json, uint64_t limit, uint64_t *total,
                          gk_error *error) {
    gk_status status = GK_OK;
    fputs(json ? "{" : "", stdout);
    *total = show_counts(diff, false, json);
    *total += show_counts(diff, true, json);
    fputs(json ? "\"changes\":[" : *total && limit ? "\n" : "", stdout);
    for (uint64_t i = 0; i < *total && i < limit && !ferror(stdout); i++) {
        gk_change change;
        if ((status = gk_diff_next(diff, &change, error))) return status;
        if (json) fputs(i ? ",\n" : "\n", stdout);
        (json ? show_json_change : show_change)(&change);
    }
    if (json) puts("]}");
    if (!json && limit && *total > limit) printf("and %s more\n", count_of(*total - limit).text);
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
    uint64_t limit = UINT64_MAX, total = 0;
    failure_code = TROUBLE;
    for (int code; (code = next_option(&args)) != -1;) {
        json |= code == JSON;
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
    if (!status) status = show_all(diff, json, limit, &total, &error);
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
    run};
