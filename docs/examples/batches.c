/* Builds a store from Arrow record batches: batches STORE
 *
 * Batches usually come from a library that speaks Arrow. These two are laid out by hand. */
#include <stdio.h>

#include <graphkiln/graphkiln.h>

/* The memory is on the stack, so releasing it only marks it as released. */
static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
}

static struct ArrowSchema field(const char *name, const char *format) {
    return (struct ArrowSchema){format, name, .release = release_schema};
}

/* The first buffer would say which values are null. */
static struct ArrowArray array(int64_t length, int64_t buffer_count, const void **buffers) {
    return (struct ArrowArray){length, .n_buffers = buffer_count, .buffers = buffers,
                               .release = release_array};
}

static gk_status add_people(gk_builder *builder, gk_error *error) {
    struct ArrowSchema fields[] = {field("id", "l"), field("name", "u")};
    struct ArrowArray columns[] = {
        array(2, 2, (const void *[]){NULL, (int64_t[]){1, 2}}),
        array(2, 3, (const void *[]){NULL, (int32_t[]){0, 3, 5}, "AdaBo"})};
    struct ArrowSchema schema = field("", "+s");
    struct ArrowArray batch = array(2, 1, (const void *[]){NULL});
    schema.n_children = batch.n_children = 2;
    schema.children = (struct ArrowSchema *[]){&fields[0], &fields[1]};
    batch.children = (struct ArrowArray *[]){&columns[0], &columns[1]};

    gk_new_vertices people = {.key_space = "Person"};
    return gk_builder_add_vertex_batch(builder, &people, &schema, &batch, error);
}

static gk_status add_knows(gk_builder *builder, gk_error *error) {
    struct ArrowSchema fields[] = {field("a", "l"), field("b", "l"), field("since", "s")};
    struct ArrowArray columns[] = {array(1, 2, (const void *[]){NULL, (int64_t[]){1}}),
                                   array(1, 2, (const void *[]){NULL, (int64_t[]){2}}),
                                   array(1, 2, (const void *[]){NULL, (int16_t[]){2019}})};
    struct ArrowSchema schema = field("", "+s");
    struct ArrowArray batch = array(1, 1, (const void *[]){NULL});
    schema.n_children = batch.n_children = 3;
    schema.children = (struct ArrowSchema *[]){&fields[0], &fields[1], &fields[2]};
    batch.children = (struct ArrowArray *[]){&columns[0], &columns[1], &columns[2]};

    gk_new_edges knows = {"KNOWS", .from = {"Person", (const char *[]){"a"}, .key_count = 1},
                          .to = {"Person", (const char *[]){"b"}, .key_count = 1}};
    return gk_builder_add_edge_batch(builder, &knows, &schema, &batch, error);
}

int main(int argc, char **argv) {
    gk_key_part id = {"id", GK_INT};
    gk_new_key_space people = {.name = "Person", .key = &id, .key_count = 1};
    gk_builder *builder;
    gk_error error;

    gk_status status = gk_builder_open(argc > 1 ? argv[1] : "people.gk", NULL, &builder, &error);
    if (!status) status = gk_builder_declare_key_space(builder, &people, &error);
    if (!status) status = add_people(builder, &error);
    if (!status) status = add_knows(builder, &error);
    if (!status) status = gk_builder_finish(builder, NULL, &error);
    gk_builder_free(builder);

    if (status) fprintf(stderr, "%s\n", error.message);
    return status ? 1 : 0;
}
