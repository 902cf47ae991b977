/* A resource becomes a source for each level, or pair of levels, that its vertices and edges need
 * to have gone through. Deeper ones come first, so that what a document says of itself is last. */
#include "dialect/common/paths.h"
#include "dialect/graflo/graflo.h"

typedef struct {
    gk_graflo_pipeline *walk;
    const gk_level *levels[2]; /* the second is NULL unless neither lies in the other */
    gk_term_writer writer;
    gk_node *vertices;
    gk_node *edges;
    gk_vector written; /* pairs of a sighting and its rule */
    gk_vector undeclared;
} source;

static const char *column(source *s, const gk_vector *fields, const char *name) {
    return gk_term_write_column(&s->writer, gk_fields_get(fields, name), name);
}

static gk_node *columns(source *s, const gk_vector *fields, const gk_node *names) {
    gk_node *list = gk_tree_list(s->walk->tree);
    for (size_t i = 0; i < names->count; i++)
        gk_tree_add_text(s->walk->tree, list, column(s, fields, gk_node_item(names, i)));
    return list;
}

static void take_fields(source *s, const gk_vector *fields, const gk_node *key, gk_node *rule) {
    gk_tree *tree = s->walk->tree;
    gk_tree_list_in(tree, rule, "properties");
    for (size_t i = 0; i < gk_form_count(key); i++)
        gk_tree_take(tree, rule, gk_node_item(key, i), column(s, fields, gk_node_item(key, i)));
    for (size_t i = 0; i < fields->count; i++) {
        const gk_named_term *field = fields->items[i];
        if (field->value && !gk_node_has(key, field->name))
            gk_tree_take(tree, rule, field->name, column(s, fields, field->name));
    }
}

static void set_test(source *s, gk_node *map, const char *key, const gk_term *test) {
    if (test) gk_tree_set(s->walk->tree, map, key, gk_term_write(&s->writer, test));
}

static void add_vertex(source *s, const gk_sighting *vertex) {
    gk_tree *tree = s->walk->tree;
    tree->at = vertex->at;
    gk_node *rule = gk_tree_map(tree);
    gk_tree_set(tree, rule, "label", vertex->type->name);
    set_test(s, rule, "when", vertex->when);
    if (vertex->type->hidden)
        gk_tree_put(tree, rule, "key", columns(s, &vertex->fields, vertex->type->identity));
    take_fields(s, &vertex->fields, vertex->type->identity, rule);
    gk_tree_set(tree, rule, "missing", "skip");
    gk_tree_add(tree, s->vertices, rule);
    gk_tree_push(tree, &s->written, vertex);
    gk_tree_push(tree, &s->written, rule);
}

static const gk_node *role_of(source *s, const gk_sighting *vertex, gk_node *rule) {
    gk_tree *tree = s->walk->tree;
    const char *wanted = vertex->role ? vertex->role : vertex->type->name;
    for (size_t number = 1; !gk_node_get(rule, "role"); number++) {
        const char *name = number > 1 ? gk_tree_format(tree, "%s_%zu", wanted, number) : wanted;
        bool taken = false;
        for (size_t i = 0; i < s->vertices->count; i++)
            taken |= gk_node_has(gk_node_get(s->vertices->items[i], "role"), name);
        if (!taken) gk_tree_set(tree, rule, "role", name);
    }
    return gk_node_get(rule, "role");
}

static const gk_node *make_end(source *s, const gk_tie *link, size_t end) {
    gk_tree *tree = s->walk->tree;
    const gk_sighting *vertex = link->ends[end];
    for (size_t i = 0; !link->by[end] && i < s->written.count; i += 2)
        if (s->written.items[i] == vertex->origin)
            return role_of(s, vertex, s->written.items[i + 1]);
    gk_node *reference = gk_tree_map(tree);
    gk_tree_set(tree, reference, "label", vertex->type->name);
    gk_tree_put(tree, reference, "by", link->by[end]);
    gk_tree_put(
        tree, reference, "key",
        columns(s, &vertex->fields, link->by[end] ? link->by[end] : vertex->type->identity));
    if (link->by[end]) gk_tree_set(tree, reference, "on_ambiguous", link->on_ambiguous);
    gk_tree_set(tree, reference, "missing", "skip");
    return reference;
}

static void add_edge(source *s, const gk_tie *link) {
    gk_tree *tree = s->walk->tree;
    tree->at = link->at;
    if (link->undeclared) {
        gk_tree_push(tree, &s->undeclared,
                     link->when ? link->when : gk_term_make(tree, GK_BOOL, "true"));
        return;
    }
    gk_node *rule = gk_tree_map(tree);
    const char *relation =
        link->relation ? gk_term_write_column(&s->writer, link->relation, "relation") : NULL;
    gk_tree_put(tree, rule, "type", gk_tree_naming(tree, relation, link->type));
    set_test(s, rule, "when", link->when);
    gk_tree_put(tree, rule, "from", make_end(s, link, 0));
    gk_tree_put(tree, rule, "to", make_end(s, link, 1));
    take_fields(s, &link->fields, NULL, rule);
    gk_tree_add(tree, s->edges, rule);
}

static void say_format(const gk_graflo_pipeline *walk, gk_node *node) {
    gk_tree *tree = walk->tree;
    gk_graflo_enter(tree, walk->resource, "a resource", NULL);
    const char *encoding = gk_graflo_text(tree, walk->resource, "encoding");
    bool drops = gk_form_flag(&tree->form, walk->resource, "drop_trivial_input_fields", false);
    gk_tree_set(tree, node, "name", walk->name);
    gk_tree_put(tree, node, "file", walk->files);
    if (walk->json && !(walk->files && gk_path_is_json(gk_node_item(walk->files, 0))))
        gk_tree_set(tree, node, "format", "json");
    if (encoding && !gk_names_match_loosely(gk_bytes_of(encoding), gk_bytes_of("utf8")))
        gk_tree_set(tree, node, "encoding", encoding);
    if (drops || !walk->json) gk_tree_set(tree, node, "empty", drops ? "absent" : "text");
    gk_tree_set(tree, node, "missing_columns", "absent");
    if (walk->json) return;
    gk_tree_set(tree, node, "missing_fields", "absent");
    gk_tree_set(tree, node, "trim", "start");
}

static source *find_source(gk_graflo_pipeline *walk, gk_vector *sources, const gk_level *a,
                           const gk_level *b) {
    gk_tree *tree = walk->tree;
    if (gk_level_within(b, a)) a = b;
    if (gk_level_within(a, b)) b = NULL;
    for (size_t i = 0; i < sources->count; i++) {
        source *s = sources->items[i];
        if ((s->levels[0] == a && s->levels[1] == b) || (s->levels[0] == b && s->levels[1] == a))
            return s;
    }
    source *s = gk_graflo_new(walk->manifest, sizeof *s);
    *s = (source){walk,
                  {a, b},
                  {tree, gk_tree_map(tree), .columns = walk->columns},
                  gk_tree_list(tree),
                  .edges = gk_tree_list(tree)};
    say_format(walk, s->writer.source);
    gk_tree_push(tree, sources, s);
    return s;
}

static void add_alert(source *s, const char *key, const char *text, const gk_vector *tests) {
    gk_tree *tree = s->walk->tree;
    if (tests->count)
        set_test(s, gk_tree_map_in(tree, s->writer.source, key), text,
                 gk_term_join(tree, tests, " OR "));
}

static void add_faults(source *s, const gk_vector *faults) {
    gk_tree *tree = s->walk->tree;
    for (size_t i = 0; i < faults->count; i++) {
        const gk_named_term *fault = faults->items[i];
        set_test(s, gk_tree_map_in(tree, s->writer.source, "reject"), fault->name, fault->value);
    }
}

static void add_alerts(source *s) {
    gk_graflo_pipeline *walk = s->walk;
    const gk_level *own = s->levels[1] ? &(gk_level){0} : s->levels[0];
    if (gk_form_flag(&walk->tree->form, walk->resource, "tolerate_transform_errors", true))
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
    gk_tree *tree = s->walk->tree;
    gk_node *node = s->writer.source;
    const gk_term *present = NULL;
    add_alerts(s);
    if (s->vertices->count + s->edges->count == 0 && !gk_graflo_either(node, "warn", "reject"))
        return;
    for (size_t i = 0; i < 2; i++)
        if (s->levels[i] && s->levels[i]->element)
            present = gk_term_and(
                tree, present, gk_term_make(tree, GK_BOOL, "@ IS NOT NULL", s->levels[i]->element));
    set_test(s, node, "where", present);
    if (s->vertices->count) gk_tree_put(tree, node, "vertices", s->vertices);
    if (s->edges->count) gk_tree_put(tree, node, "edges", s->edges);
    gk_tree_add(tree, gk_tree_list_in(tree, tree->root, "sources"), node);
}

static bool has_identity(const gk_sighting *vertex) {
    for (size_t i = 0; i < vertex->type->identity->count; i++)
        if (gk_fields_get(&vertex->fields, gk_node_item(vertex->type->identity, i))) return true;
    return false;
}

void gk_graflo_add_sources(gk_graflo_pipeline *walk) {
    gk_vector sources = {0};
    for (size_t i = walk->levels.count; i-- > 0;)
        find_source(walk, &sources, walk->levels.items[i], NULL);
    for (size_t i = 0; i < walk->sightings.count; i++) {
        const gk_sighting *vertex = walk->sightings.items[i];
        if (vertex->lookup_only) continue;
        if (!has_identity(vertex) && !vertex->when)
            gk_tree_warn(walk->tree, "%s:%zu: the step gives its %s no identity, so none is stored",
                         walk->tree->mapping->path, vertex->at.line, vertex->type->name);
        add_vertex(find_source(walk, &sources, vertex->level, NULL), vertex);
    }
    for (size_t i = 0; i < walk->links.count; i++) {
        const gk_tie *link = walk->links.items[i];
        add_edge(find_source(walk, &sources, link->ends[0]->level, link->ends[1]->level), link);
    }
    for (size_t i = 0; i < sources.count; i++)
        finish(sources.items[i]);
}
