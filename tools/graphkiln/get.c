#include <inttypes.h>
#include <limits.h>

#include "option.h"
#include "show.h"
#include "show_element.h"
#include "show_json.h"

typedef struct {
    bool json;
    uint64_t limit; /* of edges in each direction */
    gk_reader *reader;
    gk_walk *walk;
    gk_error error;
} getting;

static void show_vertex(const gk_vertex *vertex) {
    show_identity(vertex);
    printf(" (vertex %" PRIu64, vertex->id);
    for (size_t i = 0; i < vertex->label_count; i++) {
        fputs(i ? ", " : vertex->label_count > 1 ? "; labels " : "; label ", stdout);
        show_text(stdout, vertex->labels[i]);
    }
    puts(")");
    show_properties(vertex->properties, vertex->property_count, "  ", "\n  ", "\n");
}

static void start_json_vertex(const gk_vertex *vertex) {
    putchar('{');
    show_json_identity(vertex);
    show_json_names("labels", vertex->labels, vertex->label_count);
    show_json_properties(vertex->properties, vertex->property_count);
}

static void start_edge(const gk_edge *edge, bool out, const gk_vertex *other) {
    fputs(out ? "  -" : "  <-", stdout);
    show_text(stdout, edge->type->name);
    fputs(out ? "-> " : "- ", stdout);
    show_identity(other);
}

static void start_json_edge(const gk_edge *edge, bool out, const gk_vertex *other) {
    printf("{\"id\":\"%" PRIu64 "\"", edge->id);
    show_json_name(",\"type\":", edge->type->name);
    printf(",\"%s\":{", out ? "to" : "from");
    show_json_identity(other);
    putchar('}');
}

/* The other end is shown before the properties are read, since that ends its life. */
static gk_status show_edge(getting *job, const gk_edge *edge, bool out) {
    gk_vertex other;
    gk_status status = gk_reader_key(job->reader, out ? edge->to : edge->from, &other, &job->error);
    if (status) return status;
    (job->json ? start_json_edge : start_edge)(edge, out, &other);
    const gk_property *properties;
    size_t count;
    status = gk_reader_edge_properties(job->reader, edge->id, &properties, &count, &job->error);
    if (status) return status;
    if (job->json)
        show_json_properties(properties, count);
    else
        show_properties(properties, count, " (", ", ", ")");
    putchar(job->json ? '}' : '\n');
    return GK_OK;
}

static gk_status show_edges(getting *job, gk_id vertex, gk_direction direction) {
    const char *name = direction == GK_OUT ? "out" : "in";
    uint64_t count;
    gk_status status = gk_walk_start(job->walk, vertex, direction, NULL, &job->error);
    if (!status) status = gk_walk_count(job->walk, &count, &job->error);
    if (!status) status = gk_walk_start(job->walk, vertex, direction, NULL, &job->error);
    if (status) return status;
    if (job->json)
        printf(",\"%s_degree\":%" PRIu64 ",\"%s\":[", name, count, name);
    else
        printf("%s edge%s %s\n", count_of(count).text, plural(count), name);
    for (uint64_t i = 0; !status && i < count && i < job->limit; i++) {
        gk_edge edge;
        fputs(job->json && i ? "," : "", stdout);
        status = gk_walk_next(job->walk, &edge, &job->error);
        if (!status) status = show_edge(job, &edge, direction == GK_OUT);
    }
    if (status) return status;
    if (job->json) putchar(']');
    if (!job->json && count > job->limit)
        printf("  and %s more\n", count_of(count - job->limit).text);
    return status;
}

static gk_status show_all(getting *job, gk_id id) {
    gk_vertex vertex;
    gk_status status = gk_reader_vertex(job->reader, id, &vertex, &job->error);
    if (!status) (job->json ? start_json_vertex : show_vertex)(&vertex);
    if (!status) status = show_edges(job, id, GK_OUT);
    if (!status) status = show_edges(job, id, GK_IN);
    if (!status && job->json) puts("}");
    return status;
}

/* `words` are the label and then the parts of the key. */
static gk_status get(getting *job, gk_store *store, char **words, int count) {
    gk_id id;
    gk_status status = gk_reader_open(store, &job->reader, &job->error);
    if (!status) status = gk_walk_open(store, &job->walk, &job->error);
    if (!status)
        status = gk_reader_find_text(job->reader, words[0], (const char *const *)words + 1,
                                     (size_t)count - 1, &id, &job->error);
    if (!status) status = show_all(job, id);
    gk_walk_close(job->walk);
    gk_reader_close(job->reader);
    return status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"limit", required_argument, NULL, 'l'}, {0}};
    arguments args = {&get_command, argc, argv, .options = options};
    getting job = {.limit = UINT64_MAX};
    for (int code; (code = next_option(&args)) != -1;) {
        if (code == 'j') job.json = true;
        if (code == 'l') job.limit = parse_count(&get_command, "--limit", optarg);
    }
    expect_operands(&args, 3, INT_MAX);
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &job.error);
    if (!status) status = get(&job, store, args.operands + 1, args.operand_count - 1);
    gk_store_close(store);
    return conclude(status, &job.error);
}

const command get_command = {
    "get", "Show one vertex and its edges", "STORE LABEL KEY... [--json] [--limit N]",
    "LABEL is a key space, or a label that vertices with keys have. A composite key takes an\n"
    "argument for each part. Put -- before a key that starts with a dash.\n"
    "\n"
    "  --json     print one JSON object\n"
    "  --limit N  list at most N edges in each direction\n"
    "\n"
    "Example:\n"
    "  graphkiln get graph.gk Person 42\n",
    .run = run};
