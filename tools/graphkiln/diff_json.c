/* A diff as one JSON object, with a line for each change. */
#include <inttypes.h>

#include "diff_view.h"
#include "show.h"
#include "show_json.h"

static void show_count(const gk_change_count *own) {
    for (size_t i = 0; i < GK_CHANGE_KINDS; i++)
        printf("%s\"%s\":%" PRIu64, i ? "," : ":{", kind_name(i), own->counts[i]);
    putchar('}');
}

static void show_tally(const char *member, const char *parts_member, const tally *of) {
    const char *before = "";
    printf("\"%s\"", member);
    show_count(&of->total);
    printf(",\"%s\":{", parts_member);
    for (const gk_change_count *part = of->parts; part < of->parts + of->part_count; part++) {
        if (sum_of(part) == 0) continue;
        show_json_name(before, part->name);
        show_count(part);
        before = ",";
    }
    fputs("},", stdout);
}

static void show_counts(const tally *vertices, const tally *edges) {
    putchar('{');
    show_tally("vertices", "key_spaces", vertices);
    show_tally("edges", "edge_types", edges);
    fputs("\"changes\":[", stdout);
}

/* A vertex without a key is known only by what it holds. */
static void show_end(const char *member, const gk_vertex *vertex) {
    printf(",\"%s\":{", member);
    show_json_identity(vertex);
    if (vertex->key_space->key_count == 0) {
        show_json_names("labels", vertex->labels, vertex->label_count);
        show_json_properties(vertex->properties, vertex->property_count);
    }
    putchar('}');
}

static void show_differences(const gk_change *change) {
    if (!change->edge_type) {
        show_json_names("labels_added", change->labels[GK_ADDED], change->label_counts[GK_ADDED]);
        show_json_names("labels_removed", change->labels[GK_REMOVED],
                        change->label_counts[GK_REMOVED]);
    }
    fputs(",\"differences\":{", stdout);
    for (size_t i = 0; i < change->change_count; i++) {
        const gk_property_change *own = &change->changes[i];
        show_json_name(i ? "," : "", own->name);
        fputs(":{\"old\":", stdout);
        show_value(stdout, &own->before);
        fputs(",\"new\":", stdout);
        show_value(stdout, &own->after);
        printf(",\"old_type\":\"%s\",\"new_type\":\"%s\"}", type_of(&own->before),
               type_of(&own->after));
    }
    putchar('}');
}

static void show_change(const gk_change *change, bool first) {
    printf("%s\n{\"change\":\"%s\",\"element\":\"%s\",", first ? "" : ",", kind_name(change->kind),
           change->edge_type ? "edge" : "vertex");
    if (change->edge_type) {
        show_json_name("\"type\":", change->edge_type);
        show_end("from", &change->vertices[0]);
        show_end("to", &change->vertices[1]);
    } else {
        show_json_identity(change->vertices);
        show_json_names("labels", change->vertices->labels, change->vertices->label_count);
    }
    show_json_properties(change->properties, change->property_count);
    if (change->kind == GK_CHANGED) show_differences(change);
    putchar('}');
}

static void close_object(uint64_t listed, uint64_t total) {
    (void)listed, (void)total;
    puts("]}");
}

const diff_view json_view = {show_counts, show_change, close_object};
