/* The get command prints one vertex and its edges. */
#include <inttypes.h>
#include <limits.h>

#include "option.h"
#include "show.h"

typedef struct {
    bool json;
    uint64_t limit; /* of edges in each direction */
    gk_reader *reader;
    gk_walk *walk;
    gk_error error;
} request;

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

static void start_edge(const gk_edge *edge, bool out, const gk_vertex *other) {
    show_after(out ? "  -" : "  <-", edge->type->name);
    fputs(out ? "-> " : "- ", stdout);
    show_identity(other);
}

/* Prints the other end before it reads the properties, since reading them invalidates that. */
static gk_status show_edge(request *asked, const gk_edge *edge, bool out) {
    gk_vertex other;
    gk_status status =
        gk_reader_key(asked->reader, out ? edge->to : edge->from, &other, &asked->error);
    if (status) return status;
    start_edge(edge, out, &other);
    const gk_property *properties;
    size_t count;
    status = gk_reader_edge_properties(asked->reader, edge->id, &properties, &count, &asked->error);
    if (status) return status;
    show_properties(properties, count, " (", ", ", ")");
    putchar('\n');
    return GK_OK;
}

static gk_status show_edges(request *asked, gk_id vertex, gk_direction direction) {
    const char *name = direction == GK_OUT ? "out" : "in";
    uint64_t count;
    gk_status status = gk_walk_start(asked->walk, vertex, direction, NULL, &asked->error);
    if (!status) status = gk_walk_count(asked->walk, &count, &asked->error);
    if (!status) status = gk_walk_start(asked->walk, vertex, direction, NULL, &asked->error);
    if (status) return status;
    printf("%s edge%s %s\n", format_count(count).text, plural(count), name);
    for (uint64_t i = 0; !status && i < count && i < asked->limit; i++) {
        gk_edge edge;
        status = gk_walk_next(asked->walk, &edge, &asked->error);
        if (!status) status = show_edge(asked, &edge, direction == GK_OUT);
    }
    if (status) return status;
    if (count > asked->limit) printf("  and %s more\n", format_count(count - asked->limit).text);
    return GK_OK;
}

static gk_status show_all(request *asked, gk_id id) {
    if (asked->json)
        return end_json(
            gk_vertex_write_json(asked->reader, id, asked->limit, &json_to_stdout, &asked->error));
    gk_vertex vertex;
    gk_status status = gk_reader_vertex(asked->reader, id, &vertex, &asked->error);
    if (!status) show_vertex(&vertex);
    if (!status) status = show_edges(asked, id, GK_OUT);
    if (!status) status = show_edges(asked, id, GK_IN);
    return status;
}

/* `words` are the label and then the parts of the key. */
static gk_status get(request *asked, gk_store *store, char **words, int count) {
    gk_id id;
    gk_status status = gk_reader_open(store, &asked->reader, &asked->error);
    if (!status) status = gk_walk_open(store, &asked->walk, &asked->error);
    if (!status)
        status = gk_reader_find_text(asked->reader, words[0], (const char *const *)words + 1,
                                     (size_t)count - 1, &id, &asked->error);
    if (!status) status = show_all(asked, id);
    gk_walk_close(asked->walk);
    gk_reader_close(asked->reader);
    return status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"limit", required_argument, NULL, 'l'}, {0}};
    arguments args = {&get_command, argc, argv, .options = options};
    request asked = {.limit = GK_NO_LIMIT};
    for (int code; (code = next_option(&args)) != -1;) {
        if (code == 'j') asked.json = true;
        if (code == 'l') asked.limit = parse_count(&get_command, "--limit", optarg);
    }
    expect_operands(&args, 3, INT_MAX);
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &asked.error);
    if (!status) status = get(&asked, store, args.operands + 1, args.operand_count - 1);
    gk_store_close(store);
    return finish_command(status, &asked.error);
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
