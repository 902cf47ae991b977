/* The entry point of an export: it sets up an exporter and runs the chosen format. */
#include "base/tuning.h"
#include "output/export/formats.h"

#define THREAD_MEMORY (32 * GK_MIB)

/* Returns roughly how many ranges a store has, so that a small one starts no idle threads. */
static size_t estimate_ranges(const gk_store *store) {
    const gk_schema *schema = gk_store_schema(store);
    return 1 + (schema->vertices + schema->edges) / GK_CHUNK_ROWS +
           gk_store_size(store) / (256 * GK_KIB);
}

gk_status gk_export(gk_store *store, const gk_export_options *options, gk_error *error) {
    static gk_status (*const formats[])(gk_exporter *) = {[GK_EXPORT_JSONL] = gk_export_jsonl,
                                                          [GK_EXPORT_NEO4J] = gk_export_neo4j,
                                                          [GK_EXPORT_NEPTUNE] = gk_export_neptune,
                                                          [GK_EXPORT_GRAPHML] = gk_export_graphml,
                                                          [GK_EXPORT_PARQUET] = gk_export_parquet};
    if (options->format >= GK_COUNT(formats))
        return gk_fail(error, GK_INVALID, "there is no such format");
    gk_tuning tuning;
    gk_status status =
        gk_tuning_choose(&tuning, &(gk_build_options){.threads = options->threads}, error);
    if (status) return status;
    gk_exporter exporter = {store, gk_store_schema(store), options, .error = error};
    exporter.threads = (unsigned)gk_min(tuning.workers, estimate_ranges(store));
    exporter.shared_memory = gk_min(exporter.threads * THREAD_MEMORY, tuning.memory);
    status = formats[options->format](&exporter);
    gk_arena_release(&exporter.arena);
    return status;
}
