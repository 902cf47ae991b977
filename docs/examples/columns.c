/* Sums an int property of the edges that insert.c makes, from an Arrow stream: columns STORE
 *
 * A stream usually goes to a library that speaks Arrow. This one is read by hand. */
#include <inttypes.h>
#include <stdio.h>

#include <graphkiln/graphkiln.h>

static int64_t sum_of(const struct ArrowArray *column) {
    const uint8_t *valid = column->buffers[0]; /* NULL if no row is null */
    const int64_t *values = column->buffers[1];
    int64_t sum = 0;
    for (int64_t row = 0; row < column->length; row++)
        if (!valid || valid[row / 8] >> row % 8 & 1) sum += values[row];
    return sum;
}

static int print_sum(struct ArrowArrayStream *stream) {
    struct ArrowArray batch;
    int64_t sum = 0;
    int failure;
    while (!(failure = stream->get_next(stream, &batch)) && batch.release) {
        sum += sum_of(batch.children[0]);
        batch.release(&batch);
    }
    if (failure)
        fprintf(stderr, "%s\n", stream->get_last_error(stream));
    else
        printf("%" PRId64 "\n", sum);
    stream->release(stream);
    return failure ? 1 : 0;
}

int main(int argc, char **argv) {
    gk_arrow_table_options options = {.columns = (const char *[]){"since"}, .column_count = 1};
    gk_store *store;
    gk_arrow_table *table = NULL;
    struct ArrowArrayStream stream;
    gk_error error;

    gk_status status = gk_store_open(argc > 1 ? argv[1] : "people.gk", &store, &error);
    if (!status) status = gk_arrow_table_open_edges(store, "KNOWS", &options, &table, &error);
    if (!status) status = gk_arrow_table_stream(table, 0, 1, &stream, &error);
    /* The stream keeps what it needs of these two. */
    gk_arrow_table_close(table);
    gk_store_close(store);

    if (status) fprintf(stderr, "%s\n", error.message);
    return status ? 1 : print_sum(&stream);
}
