/* Lists whom person 1 knows, in Cypher: query STORE */
#include <stdio.h>
#include <string.h>

#include <graphkiln/graphkiln.h>

static gk_status list_friends(gk_reader *reader, gk_prepared *friends, int64_t person,
                              gk_error *error) {
    gk_property id = {"id", gk_int(person)};
    gk_query_options options = {.parameters = &id, .parameter_count = 1, .seconds = 10};
    gk_query *query;
    const gk_value *row;
    gk_status status = gk_query_run(reader, friends, &options, &query, error);
    while (!status && !(status = gk_query_next(query, &row, error)))
        if (row[0].type == GK_STRING)
            printf("%.*s\n", (int)row[0].as.string.size, row[0].as.string.data);
    gk_query_close(query);
    return status == GK_DONE ? GK_OK : status;
}

int main(int argc, char **argv) {
    const char *text = "MATCH (:Person {id: $id})-[:KNOWS]->(friend) RETURN friend.name";
    gk_store *store;
    gk_prepared *friends = NULL;
    gk_reader *reader = NULL;
    gk_error error;

    gk_status status = gk_store_open(argc > 1 ? argv[1] : "people.gk", &store, &error);
    if (!status) status = gk_reader_open(store, &reader, &error);
    if (!status) status = gk_query_prepare(reader, text, strlen(text), NULL, &friends, &error);
    if (!status) status = list_friends(reader, friends, 1, &error);
    gk_prepared_close(friends);
    gk_reader_close(reader);
    gk_store_close(store);

    if (status) fprintf(stderr, "%s\n", error.message);
    return status ? 1 : 0;
}
