/* The verify command checks a whole store. */
#include <string.h>

#include "command.h"
#include "show.h"

static void show(const char *path, const gk_schema *schema) {
    show_text(stdout, path);
    printf(" is sound: %s vert%s, %s edge%s, digest %s\n", format_count(schema->vertices).text,
           schema->vertices == 1 ? "ex" : "ices", format_count(schema->edges).text,
           plural(schema->edges), schema->digest);
}

static const char *parse_digest(const char *text) {
    if (strlen(text) != 32 || strspn(text, "0123456789abcdefABCDEF") != 32)
        fail_usage(&verify_command,
                   "--digest needs 32 hexadecimal digits, as info prints them, not \"%s\"", text);
    return text;
}

static gk_status compare(const char *path, const gk_schema *schema, const char *wanted,
                         gk_error *error) {
    if (!wanted || strcasecmp(wanted, schema->digest) == 0) return GK_OK;
    return set_error(error, GK_BAD_DATA, "%.800s has the digest %s, not %s; it holds another graph",
                     path, schema->digest, wanted);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"digest", required_argument, NULL, 'd'}, {0}};
    arguments args = {&verify_command, argc, argv, .options = options};
    const char *digest = NULL;
    while (next_option(&args) != -1)
        digest = parse_digest(optarg);
    expect_operands(&args, 1, 1);
    gk_error error;
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (!status) status = compare(args.operands[0], gk_store_schema(store), digest, &error);
    if (!status) status = gk_store_verify(store, &error);
    if (!status) show(args.operands[0], gk_store_schema(store));
    gk_store_close(store);
    return finish_command(status, &error);
}

const command verify_command = {
    "verify", "Check every byte of a store, and that its parts agree", "STORE [--digest HEX]",
    "Exits with 0 if the store is sound, and with 1 and the reason if not.\n"
    "\n"
    "  --digest HEX  also fail unless it has this digest\n"
    "\n"
    "Example:\n"
    "  graphkiln verify graph.gk\n",
    .run = run};
