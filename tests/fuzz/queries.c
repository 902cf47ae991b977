/* Queries on a small store, with their rows written in each format. */
#include "fuzz.h"
#include "small_store.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_property parameter = {"p", {GK_JSON, .as.string = {"[1, {\"a\": \"b\"}]", 15}}};
    gk_query_options options = {&parameter, 1, .seconds = 0.02, .memory = 8 * GK_MIB};
    gk_reader *reader;
    gk_query *query;
    gk_error error;
    static gk_store *store;
    require(store || !gk_store_open(small_store_path(), &store, &error));
    require(!gk_reader_open(store, &reader, &error));
    gk_status status = gk_query_open(reader, (const char *)data, size, &options, &query, &error);
    if (!status)
        status = gk_export_result(query,
                                  &(gk_result_options){size % 3, .write = discard,
                                                       .width = size % 64, .most_rows = size % 5},
                                  NULL, &error);
    check_message(status, &error);
    require(status || gk_query_is_unfinished((const char *)data, size) || memchr(data, ';', size));
    gk_query_close(query);
    gk_reader_close(reader);
    return 0;
}
