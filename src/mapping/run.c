/* A mapping's build from start to end. */
#include "build/feed.h"
#include "mapping/bind.h"

static void list_names(const gk_mapping *mapping, const gk_declarations *all, gk_buf *names) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, GK_ANY_NAME) != 0)
            gk_buf_add(names, &all->items[i].name, sizeof(char *));
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
            if (gk_rule_declarations(mapping, rule) == all && !rule->name.column)
                gk_buf_add(names, &rule->name.fixed, sizeof(char *));
}

/* What the mapping names outright is in the schema even if no row has it. Going in order of name
 * spares the builder from renumbering. */
static gk_status declare(gk_run *run, gk_rule_kind kind, gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(run->mapping, &(gk_rule){.kind = kind});
    gk_buf names = {0};
    list_names(run->mapping, all, &names);
    gk_status status = gk_buf_check(&names, error);
    gk_sort_texts(GK_ITEMS(const char *, &names), GK_LENGTH(char *, &names));
    for (size_t i = 0; !status && i < GK_LENGTH(char *, &names); i++) {
        gk_shape shape = {0};
        gk_declaration_for(all, GK_ITEMS(const char *, &names)[i], &shape.declaration);
        status = gk_shape_register(run, kind, &shape, error);
    }
    gk_buf_release(&names);
    return status;
}

/* The builder must know before it sorts the vertices which indexes edges will look into. */
static gk_status declare_lookups(gk_run *run, const gk_source *source, gk_error *error) {
    gk_status status = GK_OK;
    for (const gk_rule *rule = source->rules; !status && rule < source->rules + source->rule_count;
         rule++) {
        gk_shape shape = {.by = rule->by};
        if (!rule->by.count || rule->name.column) continue;
        gk_declaration_for(&run->mapping->labels, rule->name.fixed, &shape.declaration);
        status = gk_shape_register(run, rule->kind, &shape, error);
    }
    return status;
}

static gk_status declare_all(gk_run *run, gk_error *error) {
    gk_registry *registry = &run->builder->registry;
    gk_status status = gk_registry_presort(registry, GK_VERTEX_PROPERTIES, error);
    if (!status) status = gk_registry_presort(registry, GK_EDGE_PROPERTIES, error);
    if (!status) status = declare(run, GK_RULE_VERTEX, error);
    for (size_t i = 0; !status && i < run->mapping->source_count; i++)
        status = declare_lookups(run, &run->mapping->sources[i], error);
    return status ? status : declare(run, GK_RULE_EDGE, error);
}

/* A mapping that does not fit its files fails now, and not after the sources before it are read. */
static gk_status try_source(gk_run *run, gk_source_run *source, gk_error *error) {
    gk_status status = gk_source_run_init(run, source, error);
    for (size_t i = 0; !status && !source->first_sheet && i < source->file_count; i++) {
        gk_csv_file csv;
        status = gk_run_open(run, source->first_file + i, &csv, &source->first_sheet, error);
        gk_csv_close(&csv);
    }
    gk_binding binding = {0};
    if (!status && source->first_sheet)
        status = gk_bind(&binding, run, source->first_sheet, NULL, error);
    gk_binding_release(&binding);
    return status;
}

static gk_status prepare(gk_run *run, const char *path, const gk_build_options *options,
                         gk_error *error) {
    size_t count = run->mapping->source_count;
    run->sources = gk_arena_alloc(&run->arena, count, sizeof *run->sources);
    if (!run->sources) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < count; i++)
        run->sources[i].plan = &run->mapping->sources[i];
    gk_status status = gk_run_find_files(run, path, options, error);
    if (!status) status = gk_builder_open(path, options, &run->builder, error);
    if (status) return status;
    run->budget = &run->builder->budget;
    run->scanner = run->builder->tuning.portable ? gk_scanner_portable() : gk_scanner_best();
    gk_run_attach(run);
    status = gk_run_copy_pipes(run, error);
    for (size_t i = 0; !status && i < count; i++)
        status = try_source(run, &run->sources[i], error);
    return status ? status : declare_all(run, error);
}

static void release(gk_run *run) {
    gk_rereader_release(&run->rereader);
    for (size_t i = 0; run->sources && i < run->mapping->source_count; i++)
        gk_source_run_release(&run->sources[i]);
    for (size_t i = 0; i < run->file_count; i++)
        gk_input_release(&run->files[i].input);
    gk_scratch_close(&run->item_lines);
    gk_free(run->files);
    gk_builder_free(run->builder);
    gk_arena_release(&run->arena);
    pthread_mutex_destroy(&run->lock);
}

gk_status gk_mapping_build(const gk_mapping *mapping, const char *path,
                           const gk_build_options *options, gk_report **report, gk_error *error) {
    gk_run run = {
        .mapping = mapping, .item_lines = GK_SCRATCH_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (report) *report = NULL;
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    if (mapping->bases.count) chosen.bases = mapping->bases;
    gk_status status = prepare(&run, path, &chosen, error);
    if (!status) status = gk_run_pass(&run, true, error);
    if (!status) status = gk_build_vertices(run.builder, error);
    if (!status) status = gk_run_pass(&run, false, error);
    if (!status) status = gk_build_edges(run.builder, error);
    if (!status) status = gk_run_check_by(&run, error);
    if (!status) status = gk_run_account(&run, error);
    if (!status) status = gk_build_publish(run.builder, report, error);
    release(&run);
    return status;
}
