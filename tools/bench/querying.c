/* Times queries on a store: querying STORE [prepared]. Each line of stdin is a value for $id, a
 * space and a query.
 *
 * For each it prints the rows as JSON lines, and then a line with the seconds that it took to
 * parse, plan and run it and to format them. With `prepared`, a query is parsed and planned before
 * the clock starts, and only if it differs from the one before. */
#include <string.h>

#include "timing.h"

enum { LONGEST_LINE = 4096 };

#ifndef GRAPHKILN_TABLE_H /* A baseline that is older than that header cannot prepare queries. */
typedef void gk_prepared;
#define gk_query_prepare(...) GK_UNSUPPORTED
#define gk_query_run(...) GK_UNSUPPORTED
#define gk_prepared_close(prepared) (void)(prepared)
#endif

typedef struct {
    char text[LONGEST_LINE];
    gk_prepared *prepared;
} statement;

static int print(void *context, const void *data, size_t size) {
    return fwrite(data, 1, size, context) != size;
}

/* `last` is NULL if queries are not prepared. */
static void time_query(gk_reader *reader, const char *line, statement *last) {
    char *text;
    gk_property id = {"id", gk_int(strtoll(line, &text, 10))};
    gk_query_options options = {&id, .parameter_count = 1};
    gk_result_options format = {GK_RESULT_JSONL, .write = print, .context = stdout};
    gk_query *query;
    if (last && strcmp(last->text, text) != 0) {
        gk_prepared_close(last->prepared);
        snprintf(last->text, sizeof last->text, "%s", text);
        check(gk_query_prepare(reader, text, strlen(text), NULL, &last->prepared, &error));
    }
    double start = now();
    check(last ? gk_query_run(reader, last->prepared, &options, &query, &error)
               : gk_query_open(reader, text, strlen(text), &options, &query, &error));
    check(gk_export_result(query, &format, NULL, &error));
    gk_query_close(query);
    printf("%.9f\n", now() - start);
    fflush(stdout);
}

int main(int argc, char **argv) {
    char line[LONGEST_LINE];
    statement last = {0};
    gk_store *store;
    gk_reader *reader;
    if (argc != 2 && argc != 3) return fputs("usage: querying STORE [prepared]\n", stderr), 2;
    check(gk_store_open(argv[1], &store, &error));
    check(gk_reader_open(store, &reader, &error));
    while (fgets(line, sizeof line, stdin))
        time_query(reader, line, argc == 3 ? &last : NULL);
    gk_prepared_close(last.prepared);
    gk_reader_close(reader);
    gk_store_close(store);
    return 0;
}
