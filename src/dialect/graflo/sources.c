/* A resource becomes a source for each level, or pair of levels, that its vertices and edges need
 * to have gone through. Deeper ones come first, so that what a document says of itself is last. */
#include "dialect/common/paths.h"
#include "dialect/graflo/graflo.h"

typedef struct {
    gk_graflo_pipeline *walk;
    const gk_graflo_level *levels[2]; /* the second is NULL unless neither lies in the other */
    gk_term_writer writer;
    gk_yaml *vertices;
    gk_yaml *edges;
    gk_ptrs written; /* pairs of a sighting and its rule */
    gk_ptrs undeclared;
} source;

static const char *column(source *s, const gk_ptrs *fields, const char *name) {
    return gk_term_write_column(&s->writer, gk_graflo_fields_get(fields, name), name);
}

static gk_yaml *columns(source *s, const gk_ptrs *fields, const gk_yaml *names) {
    gk_yaml *list = gk_yaml_new_list(s->walk->tr);
    for (size_t i = 0; i < names->count; i++)
        gk_yaml_add_text(s->walk->tr, list, column(s, fields, gk_yaml_text_at(names, i)));
    return list;
}

static void take_fields(source *s, const gk_ptrs *fields, const gk_yaml *key, gk_yaml *rule) {
    gk_translator *tr = s->walk->tr;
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
    if (test) gk_yaml_set_text(s->walk->tr, map, key, gk_term_write(&s->writer, test));
}

static void add_vertex(source *s, const gk_vertex_template *vertex) {
    gk_translator *tr = s->walk->tr;
    tr->at = vertex->at;
    gk_yaml *rule = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, rule, "label", vertex->type->name);
    set_test(s, rule, "when", vertex->when);
    if (vertex->type->hidden)
        gk_yaml_set(tr, rule, "key", columns(s, &vertex->fields, vertex->type->identity));
    take_fields(s, &vertex->fields, vertex->type->identity, rule);
    gk_yaml_set_text(tr, rule, "missing", "skip");
    gk_yaml_add(tr, s->vertices, rule);
    gk_ptrs_add(tr, &s->written, vertex);
    gk_ptrs_add(tr, &s->written, rule);
}

static const gk_yaml *role_of(source *s, const gk_vertex_template *vertex, gk_yaml *rule) {
    gk_translator *tr = s->walk->tr;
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

static const gk_yaml *make_end(source *s, const gk_edge_template *link, size_t end) {
    gk_translator *tr = s->walk->tr;
    const gk_vertex_template *vertex = link->ends[end];
    for (size_t i = 0; !link->by[end] && i < s->written.count; i += 2)
        if (s->written.items[i] == vertex->origin)
            return role_of(s, vertex, s->written.items[i + 1]);
    gk_yaml *reference = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, reference, "label", vertex->type->name);
    gk_yaml_set(tr, reference, "by", link->by[end]);
    gk_yaml_set(
        tr, reference, "key",
        columns(s, &vertex->fields, link->by[end] ? link->by[end] : vertex->type->identity));
    if (link->by[end]) gk_yaml_set_text(tr, reference, "on_ambiguous", link->on_ambiguous);
    gk_yaml_set_text(tr, reference, "missing", "skip");
    return reference;
}

static void add_edge(source *s, const gk_edge_template *link) {
    gk_translator *tr = s->walk->tr;
    tr->at = link->at;
    if (link->undeclared) {
        gk_ptrs_add(tr, &s->undeclared,
                    link->when ? link->when : gk_term_make(tr, GK_BOOL, "true"));
        return;
    }
    gk_yaml *rule = gk_yaml_new_map(tr);
    const char *relation =
        link->relation ? gk_term_write_column(&s->writer, link->relation, "relation") : NULL;
    gk_yaml_set(tr, rule, "type", gk_emit_name_spec(tr, relation, link->type));
    set_test(s, rule, "when", link->when);
    gk_yaml_set(tr, rule, "from", make_end(s, link, 0));
    gk_yaml_set(tr, rule, "to", make_end(s, link, 1));
    take_fields(s, &link->fields, NULL, rule);
    gk_yaml_add(tr, s->edges, rule);
}

static void say_format(const gk_graflo_pipeline *walk, gk_yaml *node) {
    gk_translator *tr = walk->tr;
    gk_manifest_enter(tr, walk->resource, "a resource", NULL);
    const char *encoding = gk_manifest_text(tr, walk->resource, "encoding");
    bool drops = gk_decode_flag(&tr->dec, walk->resource, "drop_trivial_input_fields", false);
    gk_yaml_set_text(tr, node, "name", walk->name);
    gk_yaml_set(tr, node, "file", walk->files);
    if (walk->json && !(walk->files && gk_path_is_json(gk_yaml_text_at(walk->files, 0))))
        gk_yaml_set_text(tr, node, "format", "json");
    if (encoding && !gk_names_match_loosely(gk_bytes_of(encoding), gk_bytes_of("utf8")))
        gk_yaml_set_text(tr, node, "encoding", encoding);
    if (drops || !walk->json) gk_yaml_set_text(tr, node, "empty", drops ? "absent" : "text");
    gk_yaml_set_text(tr, node, "missing_columns", "absent");
    if (walk->json) return;
    gk_yaml_set_text(tr, node, "missing_fields", "absent");
    gk_yaml_set_text(tr, node, "trim", "start");
}

static source *find_source(gk_graflo_pipeline *walk, gk_ptrs *sources, const gk_graflo_level *a,
                           const gk_graflo_level *b) {
    gk_translator *tr = walk->tr;
    if (gk_graflo_level_within(b, a)) a = b;
    if (gk_graflo_level_within(a, b)) b = NULL;
    for (size_t i = 0; i < sources->count; i++) {
        source *s = sources->items[i];
        if ((s->levels[0] == a && s->levels[1] == b) || (s->levels[0] == b && s->levels[1] == a))
            return s;
    }
    source *s = gk_manifest_alloc(walk->manifest, sizeof *s);
    *s = (source){walk,
                  {a, b},
                  {tr, gk_yaml_new_map(tr), .columns = walk->columns},
                  gk_yaml_new_list(tr),
                  .edges = gk_yaml_new_list(tr)};
    say_format(walk, s->writer.source);
    gk_ptrs_add(tr, sources, s);
    return s;
}

static void add_alert(source *s, const char *key, const char *text, const gk_ptrs *tests) {
    gk_translator *tr = s->walk->tr;
    if (tests->count)
        set_test(s, gk_yaml_ensure_map(tr, s->writer.source, key), text,
                 gk_term_join(tr, tests, " OR "));
}

static void add_faults(source *s, const gk_ptrs *faults) {
    gk_translator *tr = s->walk->tr;
    for (size_t i = 0; i < faults->count; i++) {
        const gk_graflo_field *fault = faults->items[i];
        set_test(s, gk_yaml_ensure_map(tr, s->writer.source, "reject"), fault->name, fault->value);
    }
}

static void add_alerts(source *s) {
    gk_graflo_pipeline *walk = s->walk;
    const gk_graflo_level *own = s->levels[1] ? &(gk_graflo_level){0} : s->levels[0];
    if (gk_decode_flag(&walk->tr->dec, walk->resource, "tolerate_transform_errors", true))
        add_alert(s, "warn", "with a value that a transform could not take, which is left out",
                  &own->failures);
    else
        add_alert(
            s, "reject",
            "a transform cannot take its input; correct that, or set tolerate_transform_errors",
            &own->failures);
    add_alert(s, "warn",
              "with a type that the schema lacks, or none, for which a router makes no vertex",
              &own->strays);
    add_alert(s, "warn", "with an edge that the schema does not declare, which is left out",
              &s->undeclared);
    add_alert(s, "warn", "with values that a vertex's filters leave out", &own->filtered);
    add_faults(s, &own->faults);
    add_faults(s, &walk->faults);
}

static void finish(source *s) {
    gk_translator *tr = s->walk->tr;
    gk_yaml *node = s->writer.source;
    const gk_term *present = NULL;
    add_alerts(s);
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

void gk_graflo_add_sources(gk_graflo_pipeline *walk) {
    gk_ptrs sources = {0};
    for (size_t i = walk->levels.count; i-- > 0;)
        find_source(walk, &sources, walk->levels.items[i], NULL);
    for (size_t i = 0; i < walk->sightings.count; i++) {
        const gk_vertex_template *vertex = walk->sightings.items[i];
        if (vertex->lookup_only) continue;
        if (!has_identity(vertex) && !vertex->when)
            gk_translator_warn(walk->tr,
                               "%s:%zu: the step gives its %s no identity, so none is stored",
                               walk->tr->mapping->path, vertex->at.line, vertex->type->name);
        add_vertex(find_source(walk, &sources, vertex->level, NULL), vertex);
    }
    for (size_t i = 0; i < walk->links.count; i++) {
        const gk_edge_template *link = walk->links.items[i];
        add_edge(find_source(walk, &sources, link->ends[0]->level, link->ends[1]->level), link);
    }
    for (size_t i = 0; i < sources.count; i++)
        finish(sources.items[i]);
}
