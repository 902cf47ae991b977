/* Builds a store with the inserter: insert STORE */
#include <stdio.h>

#include <graphkiln/graphkiln.h>

static gk_status add_person(gk_builder *builder, int64_t id, const char *name, gk_error *error) {
    gk_value key = gk_int(id);
    gk_property property = {"name", gk_string(name)};
    gk_new_vertex person = {"Person", &key, 1, .properties = &property, .property_count = 1};
    return gk_builder_add_vertex(builder, &person, error);
}

static gk_status add_knows(gk_builder *builder, int64_t a, int64_t b, int64_t since,
                           gk_error *error) {
    gk_value from = gk_int(a);
    gk_value to = gk_int(b);
    gk_property property = {"since", gk_int(since)};
    gk_new_edge edge = {"KNOWS",
                        {"Person", &from, 1, GK_MISSING_ERROR},
                        {"Person", &to, 1, GK_MISSING_ERROR},
                        &property,
                        .property_count = 1};
    return gk_builder_add_edge(builder, &edge, error);
}

int main(int argc, char **argv) {
    gk_key_part id = {"id", GK_INT};
    gk_new_key_space people = {.name = "Person", .key = &id, .key_count = 1};
    const char *indexed = "name";
    gk_builder *builder;
    gk_error error;

    gk_status status = gk_builder_open(argc > 1 ? argv[1] : "people.gk", NULL, &builder, &error);
    if (!status) status = gk_builder_declare_key_space(builder, &people, &error);
    if (!status) status = gk_builder_declare_index(builder, "Person", &indexed, 1, &error);
    if (!status) status = add_knows(builder, 1, 2, 2019, &error); /* an edge may come first */
    if (!status) status = add_person(builder, 1, "Ada", &error);
    if (!status) status = add_person(builder, 2, "Bo", &error);
    if (!status) status = gk_builder_finish(builder, NULL, &error);
    gk_builder_free(builder); /* without a finish, this aborts and leaves nothing */

    if (status) fprintf(stderr, "%s\n", error.message);
    return status ? 1 : 0;
}
