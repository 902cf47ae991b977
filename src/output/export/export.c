/* The entry point of an export: it sets up an exporter and runs the chosen format. */
#include "output/export/formats.h"
#include "store/store.h"

gk_status gk_export(gk_store *store, const gk_export_options *options, gk_error *error) {
    static gk_status (*const formats[])(gk_exporter *) = {[GK_EXPORT_JSONL] = gk_export_jsonl,
                                                          [GK_EXPORT_NEO4J] = gk_export_neo4j,
                                                          [GK_EXPORT_NEPTUNE] = gk_export_neptune,
                                                          [GK_EXPORT_GRAPHML] = gk_export_graphml};
    if (options->format >= GK_COUNT(formats))
        return gk_fail(error, GK_INVALID, "there is no such format");
    gk_exporter exporter = {store, &store->catalog.schema, options, .error = error};
    gk_string_set_init(&exporter.losses, NULL);
    gk_status status = gk_reader_open(store, &exporter.reader, error);
    if (!status) status = gk_reader_open(store, &exporter.end_reader, error);
    if (!status) status = gk_walk_open(store, &exporter.walk, error);
    if (!status) status = formats[options->format](&exporter);
    gk_walk_close(exporter.walk);
    gk_reader_close(exporter.end_reader);
    gk_reader_close(exporter.reader);
    gk_arena_release(&exporter.arena);
    gk_buf_release(&exporter.text);
    gk_string_set_release(&exporter.losses);
    gk_buf_release(&exporter.loss_counts);
    return status;
}
