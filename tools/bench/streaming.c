/* Times the reading of a whole store as Arrow streams, and prints the seconds: streaming STORE
 *
 * Each table is read in as many parts as there are processors, a thread for each. The batches are
 * kept to the end, as those of a data frame would be. */
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "timing.h"

#ifdef GRAPHKILN_TABLE_H /* A baseline may be older than that. */

enum { MOST_THREADS = 256 };

typedef struct {
    pthread_t thread;
    struct ArrowArrayStream stream;
} part;

typedef struct kept_batch {
    struct ArrowArray batch;
    struct kept_batch *next;
} kept_batch;

static _Atomic(kept_batch *) kept;

static void *read_part(void *stream) {
    for (struct ArrowArrayStream *own = stream;;) {
        kept_batch *added = malloc(sizeof *added);
        if (!added || own->get_next(own, &added->batch)) abort();
        if (!added->batch.release) return free(added), NULL;
        added->next = atomic_exchange(&kept, added);
    }
}

static void read_table(gk_arrow_table *table, uint32_t threads) {
    part parts[MOST_THREADS];
    for (uint32_t i = 0; i < threads; i++) {
        check(gk_arrow_table_stream(table, i, threads, &parts[i].stream, &error));
        if (pthread_create(&parts[i].thread, NULL, read_part, &parts[i].stream)) abort();
    }
    for (uint32_t i = 0; i < threads; i++) {
        pthread_join(parts[i].thread, NULL);
        parts[i].stream.release(&parts[i].stream);
    }
    gk_arrow_table_close(table);
}

/* Returns how many rows the batches had. */
static uint64_t release_batches(void) {
    uint64_t rows = 0;
    for (kept_batch *own = kept, *next; own; own = next) {
        next = own->next;
        rows += (uint64_t)own->batch.length;
        own->batch.release(&own->batch);
        free(own);
    }
    return rows;
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: streaming STORE\n", stderr), 2;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t threads = processors < MOST_THREADS ? (uint32_t)processors : MOST_THREADS;
    gk_store *store;
    gk_arrow_table *table;
    double start = now();
    check(gk_store_open(argv[1], &store, &error));
    const gk_schema *schema = gk_store_schema(store);
    for (size_t i = 0; i < schema->key_space_count; i++) {
        check(
            gk_arrow_table_open_vertices(store, schema->key_spaces[i].name, NULL, &table, &error));
        read_table(table, threads);
    }
    for (size_t i = 0; i < schema->edge_type_count; i++) {
        check(gk_arrow_table_open_edges(store, schema->edge_types[i].name, NULL, &table, &error));
        read_table(table, threads);
    }
    uint64_t rows = schema->vertices + schema->edges;
    gk_store_close(store);
    printf("%.6f\n", now() - start);
    return release_batches() == rows ? 0 : (fputs("rows are missing\n", stderr), 1);
}

#else

int main(void) {
    return fputs("this version has no Arrow tables\n", stderr), 1;
}

#endif
