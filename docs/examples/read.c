/* Lists whom person 1 knows: read STORE */
#include <stdio.h>

#include <graphkiln/graphkiln.h>

static gk_status list_friends(gk_reader *reader, gk_walk *walk, gk_error *error) {
    gk_value key = gk_int(1);
    gk_id person;
    gk_edge edge;
    gk_status status = gk_reader_find(reader, "Person", &key, 1, &person, error);
    if (!status) status = gk_walk_start(walk, person, GK_OUT, "KNOWS", error);
    while (!status && !(status = gk_walk_next(walk, &edge, error))) {
        gk_value name;
        status = gk_reader_property(reader, edge.to, "name", &name, error);
        if (!status && name.type == GK_STRING)
            printf("%.*s\n", (int)name.as.string.size, name.as.string.data);
    }
    return status == GK_DONE ? GK_OK : status;
}

int main(int argc, char **argv) {
    gk_store *store;          /* threads share the store, */
    gk_reader *reader = NULL; /* and each has its own reader and walks */
    gk_walk *walk = NULL;
    gk_error error;

    gk_status status = gk_store_open(argc > 1 ? argv[1] : "people.gk", &store, &error);
    if (!status) status = gk_reader_open(store, &reader, &error);
    if (!status) status = gk_walk_open(store, &walk, &error);
    if (!status) status = list_friends(reader, walk, &error);
    gk_walk_close(walk);
    gk_reader_close(reader);
    gk_store_close(store);

    if (status) fprintf(stderr, "%s\n", error.message);
    return status ? 1 : 0;
}
