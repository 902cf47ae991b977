/* Every way of walking edges, in any mixture, against the list of all edges in order of id. */
#include <stdlib.h>

#include "graphkiln/graphkiln.h"
#include "store/scan/runs.h"
#include "unit.h"

enum { VERTICES = 3000, EDGES = 200000, HUB = 2900 };

static gk_error error;
static const char *const types[] = {"A", "B", "C"};
static gk_store *store;
static gk_edge sorted[2][EDGES]; /* by direction, in the order of its table */

static gk_id near_end(const gk_edge *edge, gk_direction direction) {
    return direction == GK_OUT ? edge->from : edge->to;
}

static gk_id far_end(const gk_edge *edge, gk_direction direction) {
    return direction == GK_OUT ? edge->to : edge->from;
}

static int compare_incoming(const void *left, const void *right) {
    const gk_edge *a = left;
    const gk_edge *b = right;
    if (a->to != b->to) return gk_compare_numbers(a->to, b->to);
    return a->type != b->type ? strcmp(a->type->name, b->type->name)
                              : gk_compare_numbers(a->id, b->id);
}

/* There are low degrees and high ones, a hub that lies in two blocks, and parallel edges that
 * fill several chunks. */
static void add_edge(gk_builder *builder, uint64_t *seed) {
    size_t kind = below(seed, 30);
    size_t from = below(seed, VERTICES);
    size_t to = below(seed, VERTICES);
    if (kind > 5) from = HUB;
    if (kind == 6) to = 7;
    if (kind == 5) to = HUB;
    if (kind == 4 || kind == 3) from %= 40;
    gk_value keys[] = {gk_int((int64_t)from), gk_int((int64_t)to)};
    gk_new_edge edge = {types[kind < 7 ? below(seed, 3) : 1],
                        {"V", keys, 1, GK_MISSING_CREATE},
                        {"V", keys + 1, 1, GK_MISSING_CREATE},
                        NULL,
                        .property_count = 0};
    assert_ok(gk_builder_add_edge(builder, &edge, &error));
}

static int build(void **state) {
    static const gk_key_part part = {"k", GK_INT};
    uint64_t seed = 1;
    gk_builder *builder;
    gk_walk *walk;
    (void)state;
    assert_ok(gk_builder_open("walks.gk", &(gk_build_options){.force = true}, &builder, &error));
    assert_ok(gk_builder_declare_key_space(
        builder, &(gk_new_key_space){.name = "V", .key = &part, .key_count = 1}, &error));
    for (size_t i = 0; i < EDGES; i++)
        add_edge(builder, &seed);
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open("walks.gk", &store, &error));
    assert_ok(gk_store_verify(store, &error));
    assert_ok(gk_walk_open(store, &walk, &error));
    assert_ok(gk_walk_start_all(walk, &error));
    for (size_t i = 0; i < EDGES; i++) {
        assert_ok(gk_walk_next(walk, &sorted[GK_OUT][i], &error));
        assert_int_equal(sorted[GK_OUT][i].id, i);
    }
    gk_walk_close(walk);
    memcpy(sorted[GK_IN], sorted[GK_OUT], sizeof sorted[GK_IN]);
    qsort(sorted[GK_IN], EDGES, sizeof(gk_edge), compare_incoming);
    return 0;
}

static int close_store(void **state) {
    (void)state;
    gk_store_close(store);
    return 0;
}

/* Takes one step of a kind that chance picks, and returns how many edges it passed. */
static size_t take_step(gk_walk *walk, gk_direction direction, const gk_edge *expected, size_t left,
                        uint64_t *seed) {
    size_t kind = below(seed, 40);
    gk_neighbours neighbours;
    gk_edge edge;
    if (kind == 0) {
        assert_ok(gk_walk_neighbours(walk, &neighbours, &error));
        assert_in_range(neighbours.count, 1, left);
        for (size_t i = 0; i < neighbours.count; i++)
            assert_true(neighbours.vertex == near_end(&expected[i], direction) &&
                        neighbours.type == expected[i].type &&
                        neighbours.ids[i] == far_end(&expected[i], direction));
        return neighbours.count;
    }
    if (kind < 4) {
        uint64_t wanted = below(seed, kind == 1 ? 700 : 5);
        uint64_t count = wanted;
        assert_ok(gk_walk_skip(walk, &count, &error));
        assert_int_equal(wanted - count, gk_min(wanted, left));
        return wanted - count;
    }
    assert_ok(gk_walk_next(walk, &edge, &error));
    assert_memory_equal(&edge, expected, sizeof edge);
    return 1;
}

/* Gives the range of a vertex's edges in a direction's list. */
static size_t edges_of(gk_direction direction, gk_id vertex, const gk_edge **first) {
    size_t low = 0;
    size_t count = 0;
    for (size_t size = EDGES; size > 0; size /= 2)
        if (near_end(&sorted[direction][low + size / 2], direction) < vertex)
            low += size - size / 2;
    while (low + count < EDGES && near_end(&sorted[direction][low + count], direction) == vertex)
        count++;
    *first = &sorted[direction][low];
    return count;
}

static gk_id pick_vertex(uint64_t *seed, gk_id previous) {
    size_t kind = below(seed, 100);
    if (kind < 4) return kind ? 7 : HUB;
    return (kind < 60 ? previous + VERTICES + below(seed, 7) - 3 : below(seed, VERTICES)) %
           VERTICES;
}

TEST(edges_neighbours_skips_and_counts_can_be_mixed) {
    uint64_t seed = 2;
    gk_id vertex = 0;
    gk_walk *walk;
    assert_ok(gk_walk_open(store, &walk, &error));
    for (unsigned round = 0; round < 6000; round++) {
        gk_direction direction = round / 50 % 2 ? GK_IN : GK_OUT;
        const gk_edge *expected;
        size_t left = edges_of(direction, vertex = pick_vertex(&seed, vertex), &expected);
        size_t counted = round % 3 ? 0 : below(&seed, left + 1);
        uint64_t count;
        assert_ok(gk_walk_start(walk, vertex, direction, NULL, &error));
        for (size_t passed; left > counted; left -= passed, expected += passed)
            passed = take_step(walk, direction, expected, left, &seed);
        assert_ok(gk_walk_count(walk, &count, &error));
        assert_int_equal(count, left);
        assert_int_equal(gk_walk_neighbours(walk, &(gk_neighbours){0}, &error), GK_DONE);
    }
    gk_walk_close(walk);
}

TEST(a_search_gives_just_the_edges_to_one_neighbour) {
    uint64_t seed = 3;
    gk_id vertex = 0;
    gk_run_cursor runs = {0};
    for (unsigned round = 0; round < 6000; round++) {
        gk_direction direction = round / 50 % 2 ? GK_IN : GK_OUT;
        const gk_edge *all;
        vertex = round % 10 ? pick_vertex(&seed, vertex) : HUB;
        size_t count = edges_of(direction, vertex, &all);
        gk_id wanted = count && round % 3 ? far_end(&all[below(&seed, count)], direction)
                                          : below(&seed, VERTICES);
        uint64_t slot = vertex * GK_COUNT(types);
        assert_ok(gk_runs_seek(&runs, store, direction, slot, slot + GK_COUNT(types), &error));
        for (size_t i = 0; i < count; i++) {
            gk_edge edge = {0};
            gk_id found;
            if (far_end(&all[i], direction) != wanted) continue;
            if (!gk_runs_left(&runs)) assert_ok(gk_runs_next_to(&runs, wanted, &error));
            assert_int_equal(gk_runs_count_to(&runs, wanted), gk_runs_left(&runs));
            assert_ok(gk_runs_take(&runs, &found, &error));
            assert_ok(gk_runs_id(&runs, &edge.id, &error));
            assert_true(found == wanted && edge.id == all[i].id);
            if (below(&seed, 50)) continue;
            assert_ok(gk_edge_find(store, &edge, &error));
            assert_ok(gk_edge_find_id(store, &edge, runs.rank, &error));
            assert_memory_equal(&edge, &all[i], sizeof edge);
        }
        assert_int_equal(gk_runs_left(&runs), 0);
        assert_int_equal(gk_runs_next_to(&runs, wanted, &error), GK_DONE);
    }
}

TEST(the_hub_spans_blocks) {
    const gk_table *table = &store->tables[GK_TABLE_OUT];
    bool spans = false;
    for (size_t i = 0; i + 1 < table->block_count; i++)
        spans |= table->blocks[i].position == HUB * GK_COUNT(types) + 1;
    assert_true(spans);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_neighbours_skips_and_counts_can_be_mixed),
        cmocka_unit_test(a_search_gives_just_the_edges_to_one_neighbour),
        cmocka_unit_test(the_hub_spans_blocks),
    };
    return cmocka_run_group_tests(tests, build, close_store);
}
