#include "dialect/graflo/sources.h"

#include "dialect/common/paths.h"

typedef struct {
    gk_graflo_pipeline *pipeline;
    const gk_graflo_level *levels[2]; /* The second is set only if neither contains the other. */
    gk_term_writer writer;
    gk_yaml *vertices;
    gk_yaml *edges;
    gk_ptrs written;    /* pairs of a vertex template and its rule */
    gk_ptrs undeclared; /* the conditions of the edges that the schema lacks */
} source;

static const char *column(source *s, const gk_ptrs *fields, const char *name) {
    return gk_term_write_column(&s->writer, gk_graflo_fields_get(fields, name), name);
}

static gk_yaml *columns(source *s, const gk_ptrs *fields, const gk_yaml *names) {
    gk_yaml *list = gk_yaml_new_list(s->pipeline->tr);
    for (size_t i = 0; i < names->count; i++)
        gk_yaml_add_text(s->pipeline->tr, list, column(s, fields, gk_yaml_text_at(names, i)));
    return list;
}

static void emit_properties(source *s, const gk_ptrs *fields, const gk_yaml *key, gk_yaml *rule) {
    gk_translator *tr = s->pipeline->tr;
    gk_yaml_ensure_list(tr, rule, "properties");
    for (size_t i = 0; i < gk_yaml_count(key); i++)
        gk_emit_property(tr, rule, gk_yaml_text_at(key, i),
                         column(s, fields, gk_yaml_text_at(key, i)));
    for (size_t i = 0; i < fields->count; i++) {
        const gk_graflo_field *field = fields->items[i];
        if (field->value && !gk_yaml_has(key, field->name))
            gk_emit_property(tr, rule, field->name, column(s, fields, field->name));
    }
}

static void set_test(source *s, gk_yaml *map, const char *key, const gk_term *test) {
    if (test) gk_yaml_set_text(s->pipeline->tr, map, key, gk_term_write(&s->writer, test));
}

static void add_vertex(source *s, const gk_vertex_template *vertex) {
    gk_translator *tr = s->pipeline->tr;
    tr->at = vertex->at;
    gk_yaml *rule = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, rule, "label", vertex->type->name);
    set_test(s, rule, "when", vertex->when);
    if (vertex->type->hidden_key)
        gk_yaml_set(tr, rule, "key", columns(s, &vertex->fields, vertex->type->identity));
    emit_properties(s, &vertex->fields, vertex->type->identity, rule);
    gk_yaml_set_text(tr, rule, "missing", "skip");
    gk_yaml_add(tr, s->vertices, rule);
    gk_ptrs_add(tr, &s->written, vertex);
    gk_ptrs_add(tr, &s->written, rule);
}

/* Returns the role of a vertex's rule, and gives it a unique one if it has none. */
static const gk_yaml *role_of(source *s, const gk_vertex_template *vertex, gk_yaml *rule) {
    gk_translator *tr = s->pipeline->tr;
    const char *wanted = vertex->role ? vertex->role : vertex->type->name;
    for (size_t number = 1; !gk_yaml_get(rule, "role"); number++) {
        const char *name = number > 1 ? gk_translator_format(tr, "%s_%zu", wanted, number) : wanted;
        bool taken = false;
        for (size_t i = 0; i < s->vertices->count; i++)
            taken |= gk_yaml_has(gk_yaml_get(s->vertices->items[i], "role"), name);
        if (!taken) gk_yaml_set_text(tr, rule, "role", name);
    }
    return gk_yaml_get(rule, "role");
}

/* Returns an edge's `from` or `to`: a role if this source makes the vertex, and otherwise a
 * reference. */
static const gk_yaml *make_end(source *s, const gk_edge_template *edge, size_t end) {
    gk_translator *tr = s->pipeline->tr;
    const gk_vertex_template *vertex = edge->ends[end];
    for (size_t i = 0; !edge->by[end] && i < s->written.count; i += 2)
        if (s->written.items[i] == vertex->origin)
            return role_of(s, vertex, s->written.items[i + 1]);
    gk_yaml *reference = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, reference, "label", vertex->type->name);
    gk_yaml_set(tr, reference, "by", edge->by[end]);
    gk_yaml_set(
        tr, reference, "key",
        columns(s, &vertex->fields, edge->by[end] ? edge->by[end] : vertex->type->identity));
    if (edge->by[end]) gk_yaml_set_text(tr, reference, "on_ambiguous", edge->on_ambiguous);
    gk_yaml_set_text(tr, reference, "missing", "skip");
    return reference;
}

static void add_edge(source *s, const gk_edge_template *edge) {
    gk_translator *tr = s->pipeline->tr;
    tr->at = edge->at;
    if (edge->undeclared) {
        gk_ptrs_add(tr, &s->undeclared,
                    edge->when ? edge->when : gk_term_make(tr, GK_BOOL, "true"));
        return;
    }
    gk_yaml *rule = gk_yaml_new_map(tr);
    const char *relation =
        edge->relation ? gk_term_write_column(&s->writer, edge->relation, "relation") : NULL;
    gk_yaml_set(tr, rule, "type", gk_emit_name_spec(tr, relation, edge->type));
    set_test(s, rule, "when", edge->when);
    gk_yaml_set(tr, rule, "from", make_end(s, edge, 0));
    gk_yaml_set(tr, rule, "to", make_end(s, edge, 1));
    emit_properties(s, &edge->fields, NULL, rule);
    gk_yaml_add(tr, s->edges, rule);
}

static void emit_format(const gk_graflo_pipeline *pipeline, gk_yaml *node) {
    gk_translator *tr = pipeline->tr;
    gk_manifest_enter(tr, pipeline->resource, "a resource", NULL);
    const char *encoding = gk_manifest_text(tr, pipeline->resource, "encoding");
    bool drops = gk_decode_flag(&tr->dec, pipeline->resource, "drop_trivial_input_fields", false);
    gk_yaml_set_text(tr, node, "name", pipeline->name);
    gk_yaml_set(tr, node, "file", pipeline->files);
    if (pipeline->table)
        gk_yaml_set_text(tr, node, "format", "parquet");
    else if (pipeline->json &&
             !(pipeline->files && gk_path_is_json(gk_yaml_text_at(pipeline->files, 0))))
        gk_yaml_set_text(tr, node, "format", "json");
    if (encoding && !pipeline->table &&
        !gk_names_match_loosely(gk_bytes_of(encoding), gk_bytes_of("utf8")))
        gk_yaml_set_text(tr, node, "encoding", encoding);
    if (drops || !pipeline->json) gk_yaml_set_text(tr, node, "empty", drops ? "absent" : "text");
    gk_yaml_set_text(tr, node, "missing_columns", "absent");
    if (pipeline->json) return;
    gk_yaml_set_text(tr, node, "missing_fields", "absent");
    gk_yaml_set_text(tr, node, "trim", "start");
}

static source *find_source(gk_graflo_pipeline *pipeline, gk_ptrs *sources, const gk_graflo_level *a,
                           const gk_graflo_level *b) {
    gk_translator *tr = pipeline->tr;
    if (gk_graflo_level_within(b, a)) a = b;
    if (gk_graflo_level_within(a, b)) b = NULL;
    for (size_t i = 0; i < sources->count; i++) {
        source *s = sources->items[i];
        if ((s->levels[0] == a && s->levels[1] == b) || (s->levels[0] == b && s->levels[1] == a))
            return s;
    }
    source *s = gk_manifest_alloc(pipeline->manifest, sizeof *s);
    *s = (source){pipeline,
                  {a, b},
                  {tr, gk_yaml_new_map(tr), .columns = pipeline->columns},
                  gk_yaml_new_list(tr),
                  .edges = gk_yaml_new_list(tr)};
    emit_format(pipeline, s->writer.source);
    gk_ptrs_add(tr, sources, s);
    return s;
}

static void add_row_check(source *s, const char *key, const char *text, const gk_ptrs *tests) {
    gk_translator *tr = s->pipeline->tr;
    if (tests->count)
        set_test(s, gk_yaml_ensure_map(tr, s->writer.source, key), text,
                 gk_term_join(tr, tests, " OR "));
}

static void add_rejections(source *s, const gk_ptrs *rejections) {
    gk_translator *tr = s->pipeline->tr;
    for (size_t i = 0; i < rejections->count; i++) {
        const gk_graflo_field *rejection = rejections->items[i];
        set_test(s, gk_yaml_ensure_map(tr, s->writer.source, "reject"), rejection->name,
                 rejection->value);
    }
}

static void add_row_checks(source *s) {
    gk_graflo_pipeline *pipeline = s->pipeline;
    const gk_graflo_level *own = s->levels[1] ? &(gk_graflo_level){0} : s->levels[0];
    if (gk_decode_flag(&pipeline->tr->dec, pipeline->resource, "tolerate_transform_errors", true))
        add_row_check(s, "warn", "with a value that a transform could not take, which is left out",
                      &own->failures);
    else
        add_row_check(
            s, "reject",
            "a transform cannot take its input; correct that, or set tolerate_transform_errors",
            &own->failures);
    add_row_check(s, "warn",
                  "with a type that the schema lacks, or none, for which a router makes no vertex",
                  &own->unrouted);
    add_row_check(s, "warn", "with an edge that the schema does not declare, which is left out",
                  &s->undeclared);
    add_row_check(s, "warn", "with values that a vertex's filters leave out", &own->filtered);
    add_rejections(s, &own->rejections);
    add_rejections(s, &pipeline->rejections);
}

/* Adds a source to the mapping, unless it has nothing to do. */
static void finish_source(source *s) {
    gk_translator *tr = s->pipeline->tr;
    gk_yaml *node = s->writer.source;
    const gk_term *present = NULL;
    add_row_checks(s);
    if (s->vertices->count + s->edges->count == 0 &&
        !gk_manifest_get_either(node, "warn", "reject"))
        return;
    for (size_t i = 0; i < 2; i++)
        if (s->levels[i] && s->levels[i]->element)
            present = gk_term_and(
                tr, present, gk_term_make(tr, GK_BOOL, "@ IS NOT NULL", s->levels[i]->element));
    set_test(s, node, "where", present);
    if (s->vertices->count) gk_yaml_set(tr, node, "vertices", s->vertices);
    if (s->edges->count) gk_yaml_set(tr, node, "edges", s->edges);
    gk_yaml_add(tr, gk_yaml_ensure_list(tr, tr->root, "sources"), node);
}

static bool has_identity(const gk_vertex_template *vertex) {
    for (size_t i = 0; i < vertex->type->identity->count; i++)
        if (gk_graflo_fields_get(&vertex->fields, gk_yaml_text_at(vertex->type->identity, i)))
            return true;
    return false;
}

void gk_graflo_add_sources(gk_graflo_pipeline *pipeline) {
    gk_ptrs sources = {0};
    for (size_t i = pipeline->levels.count; i-- > 0;)
        find_source(pipeline, &sources, pipeline->levels.items[i], NULL);
    for (size_t i = 0; i < pipeline->vertices.count; i++) {
        const gk_vertex_template *vertex = pipeline->vertices.items[i];
        if (vertex->lookup_only) continue;
        if (!has_identity(vertex) && !vertex->when)
            gk_translator_warn(pipeline->tr,
                               "%s:%zu: the step gives its %s no identity, so none is stored",
                               pipeline->tr->mapping->path, vertex->at.line, vertex->type->name);
        add_vertex(find_source(pipeline, &sources, vertex->level, NULL), vertex);
    }
    for (size_t i = 0; i < pipeline->edges.count; i++) {
        const gk_edge_template *edge = pipeline->edges.items[i];
        add_edge(find_source(pipeline, &sources, edge->ends[0]->level, edge->ends[1]->level), edge);
    }
    for (size_t i = 0; i < sources.count; i++)
        finish_source(sources.items[i]);
}
