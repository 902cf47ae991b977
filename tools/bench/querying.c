/* Times queries on a store: querying STORE. Each line of stdin is a value for $id, a space and a
 * query.
 *
 * For each it prints the rows as JSON lines, and then a line with the seconds that it took to
 * parse, plan and run it. Printing is done in a second run, which is not timed. */
#include <string.h>

#include "timing.h"

static int print(void *context, const void *data, size_t size) {
    return fwrite(data, 1, size, context) != size;
}

static gk_query *start(gk_reader *reader, const char *line) {
    char *text;
    gk_property id = {"id", gk_int(strtoll(line, &text, 10))};
    gk_query *query;
    check(gk_query_open(reader, text, strlen(text), &(gk_query_options){&id, .parameter_count = 1},
                        &query, &error));
    return query;
}

static void time_query(gk_reader *reader, const char *line) {
    const gk_value *row;
    gk_status status;
    double begun = now();
    gk_query *query = start(reader, line);
    while (!(status = gk_query_next(query, &row, &error)))
        continue;
    gk_query_close(query);
    double taken = now() - begun;
    if (status != GK_DONE) check(status);
    query = start(reader, line);
    check(gk_export_result(query,
                           &(gk_result_options){GK_RESULT_JSONL, .write = print, .context = stdout},
                           NULL, &error));
    gk_query_close(query);
    printf("%.9f\n", taken);
}

int main(int argc, char **argv) {
    char line[1024];
    gk_store *store;
    gk_reader *reader;
    if (argc != 2) return fputs("usage: querying STORE\n", stderr), 2;
    check(gk_store_open(argv[1], &store, &error));
    check(gk_reader_open(store, &reader, &error));
    while (fgets(line, sizeof line, stdin))
        time_query(reader, line);
    gk_reader_close(reader);
    gk_store_close(store);
    return 0;
}
