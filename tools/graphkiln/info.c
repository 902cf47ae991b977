/* The info command prints a store's counts and schema. */
#include "command.h"
#include "show.h"

static void show(const gk_store *store) {
    const gk_schema *schema = gk_store_schema(store);
    printf("format    %u\nsize      %s\n", schema->format, format_size(gk_store_size(store)).text);
    show_schema(schema);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, 'j'}, {0}};
    arguments args = {&info_command, argc, argv, .options = options};
    bool json = false;
    while (next_option(&args) != -1)
        json = true;
    expect_operands(&args, 1, 1);
    gk_error error;
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (!status && json) status = end_json(gk_store_write_json(store, &json_to_stdout, &error));
    if (!status && !json) show(store);
    gk_store_close(store);
    return finish_command(status, &error);
}

const command info_command = {"info", "Show a store's counts, digest and schema", "STORE [--json]",
                              "  --json  print one JSON object\n"
                              "\n"
                              "Example:\n"
                              "  graphkiln info graph.gk\n",
                              .run = run};
