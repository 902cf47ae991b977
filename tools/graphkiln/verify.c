#include "command.h"
#include "show.h"

static void show(const char *path, const gk_schema *schema) {
    show_text(stdout, path);
    printf(" is sound: %s vert%s, %s edge%s, digest %s\n", count_of(schema->vertices).text,
           schema->vertices == 1 ? "ex" : "ices", count_of(schema->edges).text,
           plural(schema->edges), schema->digest);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{0}};
    arguments args = {&verify_command, argc, argv, .options = options};
    next_option(&args);
    expect_operands(&args, 1, 1);
    gk_error error;
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (!status) status = gk_store_verify(store, &error);
    if (!status) show(args.operands[0], gk_store_schema(store));
    gk_store_close(store);
    return conclude(status, &error);
}

const command verify_command = {
    "verify", "Check every byte of a store, and that its parts agree", "STORE",
    "Exits with 0 if the store is sound, and with 1 and the reason if not.\n"
    "\n"
    "Example:\n"
    "  graphkiln verify graph.gk\n",
    run};
