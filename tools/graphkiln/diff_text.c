/* A diff for people to read. */
#include <string.h>

#include "diff_view.h"
#include "show.h"
#include "show_element.h"

static void show_count(const gk_change_count *own) {
    for (size_t i = 0; i < GK_CHANGE_KINDS; i++)
        printf("%s%s %s", i ? ", " : "", count_of(own->counts[i]).text, kind_name(i));
    putchar('\n');
}

static void show_tally(const char *title, const tally *of) {
    printf("%-9s ", title);
    show_count(&of->total);
    for (const gk_change_count *part = of->parts; part < of->parts + of->part_count; part++) {
        if (sum_of(part) == 0) continue;
        fputs("  ", stdout);
        show_text(stdout, part->name);
        fputs(": ", stdout);
        show_count(part);
    }
}

static void show_counts(const tally *vertices, const tally *edges) {
    show_tally("vertices", vertices);
    show_tally("edges", edges);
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
            printf("\n    label %s: ", kind_name(kind));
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
static void show_end(const gk_vertex *vertex) {
    show_identity(vertex);
    if (vertex->key_space->key_count == 0)
        show_properties(vertex->properties, vertex->property_count, " {", ", ", "}");
}

static void show_edge(const gk_change *change) {
    show_end(&change->vertices[0]);
    fputs(" -", stdout);
    show_text(stdout, change->edge_type);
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
        fputs(" :", stdout);
        show_text(stdout, vertex->labels[i]);
    }
    show_properties(change->properties, change->property_count, " (", ", ", ")");
}

static void show_change(const gk_change *change, bool first) {
    printf("%s%c ", first ? "\n" : "", "+-~"[change->kind]);
    (change->edge_type ? show_edge : show_vertex)(change);
    show_differences(change);
    putchar('\n');
}

static void show_rest(uint64_t listed, uint64_t total) {
    if (listed && listed < total) printf("and %s more\n", count_of(total - listed).text);
}

const diff_view text_view = {show_counts, show_change, show_rest};
