/* Times the reader on a warm store, and prints medians in seconds as JSON: reading STORE
 *
 * A lookup finds a random vertex by its key, and walks all its edges in both directions. */
#include "timing.h"

enum { OPENS = 51, LOOKUPS = 200001 };

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare);
    return times[count / 2];
}

static double time_open(const char *path) {
    gk_store *store;
    double start = now();
    check(gk_store_open(path, &store, &error));
    double taken = now() - start;
    gk_store_close(store);
    return taken;
}

static double time_lookup(gk_reader *reader, gk_walk *walk, const gk_vertex *wanted) {
    const gk_key_space *space = wanted->key_space;
    double start = now();
    gk_id id;
    check(gk_reader_find(reader, space->name, wanted->key, space->key_count, &id, &error));
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++) {
        gk_edge edge;
        gk_status status = gk_walk_start(walk, id, direction, NULL, &error);
        while (!status)
            status = gk_walk_next(walk, &edge, &error);
        if (status != GK_DONE) check(status);
    }
    return now() - start;
}

/* Keys are fetched through a second map of the file, and long before their use, so that
 * fetching one does not bring into the processor's caches what its lookup needs. */
static void time_lookups(const char *path, double *times) {
    enum { AHEAD = 4096 };
    static gk_reader *sources[AHEAD];
    static gk_vertex wanted[AHEAD];
    gk_store *stores[2];
    gk_reader *reader;
    gk_walk *walk;
    for (int i = 0; i < 2; i++)
        check(gk_store_open(path, &stores[i], &error));
    check(gk_reader_open(stores[0], &reader, &error));
    check(gk_walk_open(stores[0], &walk, &error));
    for (uint64_t i = 0; i < AHEAD + 2 * LOOKUPS; i++) {
        size_t at = i % AHEAD;
        if (i < AHEAD) check(gk_reader_open(stores[1], &sources[at], &error));
        if (i >= AHEAD) times[(i - AHEAD) % LOOKUPS] = time_lookup(reader, walk, &wanted[at]);
        gk_id id = (i * 0x9E3779B97F4A7C15U >> 16) % gk_store_schema(stores[1])->vertices;
        check(gk_reader_key(sources[at], id, &wanted[at], &error));
    }
    for (size_t i = 0; i < AHEAD; i++)
        gk_reader_close(sources[i]);
    gk_walk_close(walk);
    gk_reader_close(reader);
    gk_store_close(stores[0]);
    gk_store_close(stores[1]);
}

int main(int argc, char **argv) {
    static double times[LOOKUPS];
    if (argc != 2) return fputs("usage: reading STORE\n", stderr), 2;
    for (size_t i = 0; i < OPENS; i++)
        times[i] = time_open(argv[1]);
    printf("{\"open\": %.9f, ", median(times, OPENS));
    time_lookups(argv[1], times); /* the first half warms, and the second overwrites its times */
    printf("\"lookup\": %.9f}\n", median(times, LOOKUPS));
    return 0;
}
