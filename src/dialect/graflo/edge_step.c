#include "dialect/graflo/edge_step.h"

#include "base/text.h"
#include "dialect/graflo/edge_properties.h"

typedef struct {
    gk_graflo_pipeline *pipeline;
    const gk_graflo_level *level;
    const gk_yaml *step;            /* NULL for an inferred edge */
    const gk_schema_edge *inferred; /* the edge that is being inferred, or NULL */
    bool by_role;
    bool sources_deeper; /* Every source is nested more deeply than some target. */
} pairing;

static const char *const end_keys[2][6] = {
    {"source", "from", "source_role", "source_type_field", "match_source", "exclude_source"},
    {"target", "to", "target_role", "target_type_field", "match_target", "exclude_target"}};
enum { TYPE, TYPE_ALIAS, ROLE, ROLE_ALIAS, MATCH, EXCLUDE };

static const char *end_text(const pairing *p, size_t end, size_t key) {
    const char *text = gk_manifest_text(p->pipeline->tr, p->step, end_keys[end][key]);
    return text || key >= MATCH
               ? text
               : gk_manifest_text(p->pipeline->tr, p->step, end_keys[end][key + 1]);
}

/* Requires that `segment` is (if `wanted`) or is not among the keys and the role that lead to a
 * vertex. Under any_key that depends on the data, and is added to the vertex's condition. Returns
 * false if it can never hold. */
static bool lies_under(gk_translator *tr, gk_vertex_template *vertex, const char *segment,
                       bool wanted) {
    bool found = gk_same_text(vertex->role, segment);
    gk_ptrs tests = {0};
    if (!segment) return true;
    for (const gk_graflo_level *level = vertex->level; level; level = level->parent) {
        found |= gk_same_text(level->key, segment);
        if (level->any_key)
            gk_ptrs_add(tr, &tests, gk_term_make(tr, GK_BOOL, "@ = #", level->any_key, segment));
    }
    if (found || tests.count == 0) return found == wanted;
    const gk_term *test =
        gk_term_make(tr, GK_BOOL, wanted ? "(@)" : "NOT (@)", gk_term_join(tr, &tests, " OR "));
    vertex->when = gk_term_and(tr, vertex->when, test);
    vertex->matches = gk_term_and(tr, vertex->matches, test);
    return true;
}

/* Returns how deeply a vertex is nested. A role counts as one more level. */
static size_t depth_of(const gk_vertex_template *vertex) {
    return vertex->level->depth + (vertex->role != NULL);
}

/* Returns copies of the vertices that can be one end of the edge, the least nested first. */
static gk_ptrs find_candidates(const pairing *p, size_t end, const gk_schema_vertex *type,
                               const char *role) {
    gk_translator *tr = p->pipeline->tr;
    gk_ptrs found = {0};
    for (size_t i = 0; i < p->pipeline->vertices.count; i++) {
        gk_vertex_template vertex = *(gk_vertex_template *)p->pipeline->vertices.items[i];
        if (!gk_graflo_level_within(vertex.level, p->level) ||
            (role ? !gk_same_text(vertex.role, role) : vertex.type != type) ||
            !lies_under(tr, &vertex, end_text(p, end, MATCH), true) ||
            !lies_under(tr, &vertex, gk_manifest_text(tr, p->step, "match"), true) ||
            !lies_under(tr, &vertex, end_text(p, end, EXCLUDE), false))
            continue;
        size_t at = found.count;
        gk_ptrs_add(tr, &found, NULL);
        for (; at && depth_of(found.items[at - 1]) > depth_of(&vertex); at--)
            found.items[at] = found.items[at - 1];
        found.items[at] = memcpy(gk_translator_alloc(tr, sizeof vertex), &vertex, sizeof vertex);
    }
    return found;
}

static gk_vertex_template *
copy_with_replacements(const pairing *p, const gk_vertex_template *vertex, gk_ptrs *pairs) {
    gk_translator *tr = p->pipeline->tr;
    gk_vertex_template *copy = gk_manifest_alloc(p->pipeline->manifest, sizeof *copy);
    *copy = *vertex;
    copy->origin = NULL;
    copy->copied_from = vertex->level;
    copy->replacements = memcpy(gk_translator_alloc(tr, sizeof *pairs), pairs, sizeof *pairs);
    pairs = copy->replacements;
    copy->fields = (gk_ptrs){0};
    copy->when = gk_term_replace(tr, vertex->when, pairs);
    for (size_t i = 0; i < vertex->fields.count; i++) {
        const gk_graflo_field *field = vertex->fields.items[i];
        gk_graflo_fields_set(tr, &copy->fields, field->name,
                             gk_term_replace(tr, field->value, pairs));
    }
    return copy;
}

/* Returns the list of the keys of an any_key for which a condition holds. */
static const gk_term *matching_keys(gk_translator *tr, const gk_term *any_key,
                                    const gk_term *matches) {
    gk_ptrs pairs = {0};
    gk_ptrs_add(tr, &pairs, any_key);
    gk_ptrs_add(tr, &pairs, gk_term_make(tr, GK_STRING, "each_key"));
    return gk_term_make(tr, GK_NULL, "[each_key IN @ WHERE @]", any_key->parts.items[0],
                        gk_term_replace(tr, matches, &pairs));
}

/* Adds the replacements that put a list's first element in place of its loop, for every level below
 * the step's. At the innermost any_key, only the keys for which `matches` holds count. */
static void take_firsts(const pairing *p, const gk_graflo_level *level, const gk_term *matches,
                        gk_ptrs *pairs) {
    gk_translator *tr = p->pipeline->tr;
    if (level == p->level) return;
    take_firsts(p, level->parent, level->any_key ? NULL : matches, pairs);
    const gk_term *eaches[] = {level->any_key, level->each};
    for (size_t i = !level->any_key; i < GK_COUNT(eaches); i++) {
        const gk_term *list =
            i == 0 && matches ? matching_keys(tr, eaches[i], matches) : eaches[i]->parts.items[0];
        list = gk_term_replace(tr, list, pairs);
        gk_ptrs_add(tr, pairs, eaches[i]);
        gk_ptrs_add(
            tr, pairs,
            gk_term_let(tr, "first", gk_term_make(tr, eaches[i]->type, "head([] + @)", list)));
    }
}

/* Returns a copy of a vertex in a list that stands for the first element alone. */
static const gk_vertex_template *first_of(const pairing *p, const gk_vertex_template *vertex) {
    gk_ptrs pairs = {0};
    take_firsts(p, vertex->level, vertex->matches, &pairs);
    gk_vertex_template *first = copy_with_replacements(p, vertex, &pairs);
    first->level = p->level;
    return first;
}

/* Returns a copy of a vertex with a second loop over its list. A router makes one vertex from each
 * element, so an edge between two of its vertices joins any two elements. */
static const gk_vertex_template *in_other_element(const pairing *p,
                                                  const gk_vertex_template *vertex) {
    gk_translator *tr = p->pipeline->tr;
    const gk_graflo_level *own = vertex->level;
    gk_graflo_level *level = gk_manifest_alloc(p->pipeline->manifest, sizeof *level);
    gk_ptrs pairs = {0};
    gk_ptrs_add(tr, &pairs, own->each);
    gk_ptrs_add(tr, &pairs,
                gk_term_each(tr, "other_item", own->each->type, own->each->parts.items[0]));
    *level = (gk_graflo_level){
        own->parent,  own->depth,     own->key,
        own->any_key, pairs.items[1], .element = gk_term_replace(tr, own->element, &pairs)};
    gk_vertex_template *other = copy_with_replacements(p, vertex, &pairs);
    other->level = level;
    return other;
}

/* Returns the condition that two vertices are not the same. Vertices without an identity, which a
 * secondary one can still find, are never the same. */
static const gk_term *differ(gk_translator *tr, const gk_vertex_template *a,
                             const gk_vertex_template *b) {
    const gk_yaml *names = a->type->identity;
    gk_ptrs keys[2] = {0};
    for (size_t i = 0; i < names->count; i++) {
        gk_ptrs_add(tr, &keys[0], gk_graflo_fields_get(&a->fields, gk_yaml_text_at(names, i)));
        gk_ptrs_add(tr, &keys[1], gk_graflo_fields_get(&b->fields, gk_yaml_text_at(names, i)));
    }
    const gk_term *own = gk_term_join(tr, &keys[0], ", ");
    const gk_term *unequal = gk_term_make(tr, GK_BOOL, "toJson([@]) <> toJson([@])", own,
                                          gk_term_join(tr, &keys[1], ", "));
    return a->type->secondaries->count
               ? gk_term_make(tr, GK_BOOL, "(@ OR nullIf(coalesce(@), '') IS NULL)", unequal, own)
               : unequal;
}

/* Returns whether two vertices have the same place, which is a level and a role. */
static bool same_place(const gk_vertex_template *a, const gk_vertex_template *b) {
    return a->level == b->level && gk_same_text(a->role, b->role);
}

/* Returns the condition that a vertex differs from the earlier ones in its place. If it repeats
 * one, it has merged into that. */
static const gk_term *is_new(gk_translator *tr, const gk_ptrs *vertices, size_t number) {
    const gk_term *test = NULL;
    for (size_t i = 0; i < number; i++)
        if (same_place(vertices->items[i], vertices->items[number]))
            test = gk_term_and(tr, test, differ(tr, vertices->items[i], vertices->items[number]));
    return test;
}

/* Returns the role or key that leads to the target, or to the source if that is the nested end. */
static const gk_term *relation_from_key(const pairing *p, const gk_vertex_template *const ends[2]) {
    gk_translator *tr = p->pipeline->tr;
    const gk_vertex_template *end = ends[!p->sources_deeper && depth_of(ends[1]) > 0];
    const char *name = end->role ? end->role : end->level->key;
    const gk_term *key = name ? gk_term_make(tr, GK_STRING, "#", name) : end->level->any_key;
    if (!key) return NULL;
    return gk_term_let(tr, "relation", gk_term_make(tr, GK_STRING, "replace(@, '-', '_')", key));
}

static const gk_term *relation_of(const pairing *p, const gk_vertex_template *const ends[2]) {
    gk_translator *tr = p->pipeline->tr;
    const char *field = gk_manifest_text(tr, p->step, "relation_field");
    const gk_term *relation = NULL;
    if (field && (p->by_role || !gk_yaml_get(p->step, "relation")))
        relation = gk_graflo_map_value(
            tr, field,
            p->by_role ? gk_graflo_lookup_path(p->pipeline, p->level, field, NULL)
                       : gk_graflo_lookup_nearest(p->pipeline, ends, field, true),
            gk_manifest_map(tr, p->step, "relation_map"));
    if (p->by_role || !gk_decode_flag(&tr->dec, p->step, "relation_from_key", false))
        return relation;
    return gk_term_coalesce(tr, relation, relation_from_key(p, ends));
}

static bool joins(const gk_schema_edge *declared, const gk_edge_template *edge) {
    return declared->ends[0] == edge->ends[0]->type && declared->ends[1] == edge->ends[1]->type;
}

/* Adds the edges for a relation that comes from the data: one for each relation that the schema
 * names between these ends, and one for all others, which is `any`. */
static void add_by_relation(const pairing *p, gk_edge_template edge, const gk_schema_edge *any) {
    gk_translator *tr = p->pipeline->tr;
    const gk_ptrs *edges = &p->pipeline->manifest->edges;
    const gk_term *relation = gk_term_make(tr, GK_STRING, "coalesce(nullIf(@, ''), #)",
                                           edge.relation, edge.type ? edge.type : "");
    const gk_term *when = edge.when;
    gk_ptrs names = {0};
    relation = gk_term_let(tr, "relation", relation);
    for (size_t i = 0; i < edges->count; i++) {
        const gk_schema_edge *declared = edges->items[i];
        if (!joins(declared, &edge) || !declared->relation) continue;
        gk_edge_template named = edge;
        named.relation = NULL;
        named.type = declared->relation;
        named.when =
            gk_term_and(tr, when, gk_term_make(tr, GK_BOOL, "@ = #", relation, declared->relation));
        gk_graflo_add_edge(p->pipeline, p->step, declared, &named);
        gk_ptrs_add(tr, &names, gk_term_make(tr, GK_STRING, "#", declared->relation));
    }
    if (names.count)
        edge.when = gk_term_and(
            tr, when,
            gk_term_make(tr, GK_BOOL, "NOT @ IN [@]", relation, gk_term_join(tr, &names, ", ")));
    gk_graflo_add_edge(p->pipeline, p->step, any, &edge);
}

static void add_pair(const pairing *p, const gk_vertex_template *from, const gk_vertex_template *to,
                     const gk_term *when) {
    gk_translator *tr = p->pipeline->tr;
    const gk_ptrs *edges = &p->pipeline->manifest->edges;
    gk_edge_template edge = {{from, to},
                             .type = p->inferred ? p->inferred->relation
                                                 : gk_manifest_text(tr, p->step, "relation"),
                             .when = gk_term_and(tr, gk_term_and(tr, from->when, to->when), when)};
    const gk_schema_edge *named = p->inferred, *any = NULL, *last = NULL;
    size_t count = 0;
    edge.relation = relation_of(p, edge.ends);
    for (size_t i = 0; !p->inferred && i < edges->count; i++) {
        const gk_schema_edge *declared = edges->items[i];
        if (!joins(declared, &edge)) continue;
        if (gk_same_text(declared->relation, edge.type)) named = declared;
        if (!declared->relation) any = declared;
        last = declared;
        count++;
    }
    if (!edge.type && !edge.relation && count == 1) edge.type = (named = last)->relation;
    if (edge.relation)
        add_by_relation(p, edge, any);
    else
        gk_graflo_add_edge(p->pipeline, p->step, named ? named : any, &edge);
    if (p->inferred) return;
    gk_ptrs_add(tr, &p->pipeline->joined_types, from->type);
    gk_ptrs_add(tr, &p->pipeline->joined_types, to->type);
}

/* Pairs vertices of one type. Those in the first place point to the vertices in all other places.
 * If there are no others, or the sources are not the targets, each also points to those after it in
 * its own place. */
static void pair_same_type(const pairing *p, const gk_ptrs *sources, const gk_ptrs *targets) {
    const gk_vertex_template *head = sources->items[0];
    bool one_place = true;
    bool sides_differ = sources->count != targets->count;
    for (size_t i = 0; i < targets->count; i++) {
        const gk_vertex_template *to = targets->items[i];
        one_place &= same_place(head, to);
        sides_differ = sides_differ || !same_place(sources->items[i], to);
    }
    for (size_t i = 0; i < sources->count; i++) {
        const gk_vertex_template *from = sources->items[i];
        bool in_list = false;
        bool after_source = false;
        if (!same_place(head, from)) continue;
        for (size_t j = 0; j < targets->count; j++)
            in_list |= from->level != p->level && same_place(from, targets->items[j]);
        const gk_vertex_template *start = in_list ? first_of(p, from) : from;
        for (size_t j = 0; j < targets->count; j++) {
            const gk_vertex_template *to = targets->items[j];
            if (!same_place(from, to))
                add_pair(p, start, to, NULL);
            else if (in_list)
                add_pair(p, start, to, differ(p->pipeline->tr, start, to));
            else if ((one_place || sides_differ) && after_source)
                add_pair(p, start, to, is_new(p->pipeline->tr, targets, j));
            after_source |= to->origin == from->origin;
        }
    }
}

static void pair(pairing *p, const gk_ptrs ends[2]) {
    if (ends[0].count == 0 || ends[1].count == 0) return;
    p->sources_deeper = depth_of(ends[0].items[0]) > depth_of(ends[1].items[0]);
    bool same_type = ((gk_vertex_template *)ends[0].items[0])->type ==
                     ((gk_vertex_template *)ends[1].items[0])->type;
    if (same_type && !p->by_role && !(end_text(p, 0, MATCH) && end_text(p, 1, MATCH))) {
        pair_same_type(p, &ends[0], &ends[1]);
        return;
    }
    for (size_t i = 0; i < ends[0].count; i++) {
        for (size_t j = 0; j < ends[1].count; j++) {
            const gk_vertex_template *from = ends[0].items[i], *to = ends[1].items[j];
            if (!p->by_role && to->router && to->router == from->router && to->level != p->level)
                add_pair(p, from, in_other_element(p, to), NULL);
            else if (from->origin != to->origin || (end_text(p, 0, ROLE) && end_text(p, 1, ROLE)))
                add_pair(p, from, to, NULL);
        }
    }
}

static void read_link(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                      const gk_yaml *step) {
    gk_translator *tr = pipeline->tr;
    pairing p = {pipeline, level, .step = step};
    const gk_schema_vertex *types[2] = {0};
    gk_ptrs ends[2];
    for (size_t i = 0; i < 2; i++) {
        const char *role = end_text(&p, i, ROLE);
        const char *type = role ? NULL : end_text(&p, i, TYPE);
        if (!role && !type)
            gk_translator_fail(tr, "the edge needs %s or %s", end_keys[i][TYPE], end_keys[i][ROLE]);
        if (type) types[i] = gk_graflo_find_vertex(pipeline->manifest, type);
        p.by_role |= role != NULL;
        ends[i] = find_candidates(&p, i, types[i], role);
        if (ends[i].count == 0)
            gk_translator_warn(tr,
                               "%s:%zu: the edge is never made, as no step here gives it a %s %s",
                               tr->mapping->path, step->at.line, end_keys[i][role ? ROLE : TYPE],
                               gk_quote_name(role ? role : type).text);
    }
    pair(&p, ends);
    gk_ptrs_add(tr, &pipeline->joined_types, types[0]);
    gk_ptrs_add(tr, &pipeline->joined_types, types[1]);
}

void gk_graflo_edge_step(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                         const gk_yaml *step) {
    static const char *const keys[] = {"source",
                                       "from",
                                       "target",
                                       "to",
                                       "source_role",
                                       "source_type_field",
                                       "target_role",
                                       "target_type_field",
                                       "relation",
                                       "relation_field",
                                       "relation_map",
                                       "relation_from_key",
                                       "strict_edge_types",
                                       "match",
                                       "match_source",
                                       "match_target",
                                       "exclude_source",
                                       "exclude_target",
                                       "properties",
                                       "vertex_weights",
                                       "source_match",
                                       "target_match",
                                       "on_ambiguous",
                                       "links",
                                       NULL};
    static const char *const unsupported[] = {"emit_inverse", "relation_map_only", NULL};
    gk_translator *tr = pipeline->tr;
    const gk_yaml *links = gk_manifest_get(step, "links");
    gk_manifest_enter_with_defaults(tr, step, "an edge step", keys, unsupported);
    if (!links) read_link(pipeline, level, step);
    for (size_t i = 0; i < gk_yaml_count(links); i++) {
        const gk_yaml *link = gk_yaml_item(links, i);
        gk_manifest_enter_with_defaults(tr, link, "a link", keys, unsupported);
        gk_yaml *whole = gk_yaml_new_map(tr);
        for (size_t j = 0; keys[j]; j++)
            gk_yaml_set(tr, whole, keys[j],
                        gk_yaml_get(gk_yaml_get(link, keys[j]) ? link : step, keys[j]));
        read_link(pipeline, level, whole);
    }
}

static bool is_listed(gk_translator *tr, const gk_yaml *list, const gk_schema_edge *declared) {
    bool found = false;
    for (size_t i = 0; i < gk_yaml_count(list); i++) {
        const gk_yaml *item = gk_yaml_item(list, i);
        gk_manifest_enter(tr, item, "an edge",
                          (const char *[]){"source", "target", "relation", NULL});
        const char *relation = gk_manifest_text(tr, item, "relation");
        found |= gk_same_text(gk_manifest_require(tr, item, "an edge", "source"),
                              declared->ends[0]->name) &&
                 gk_same_text(gk_manifest_require(tr, item, "an edge", "target"),
                              declared->ends[1]->name) &&
                 (!relation || gk_same_text(relation, declared->relation));
    }
    return found;
}

void gk_graflo_infer_edges(gk_graflo_pipeline *pipeline) {
    const gk_yaml *only = gk_yaml_get(pipeline->resource, "infer_edge_only");
    for (size_t i = 0; i < pipeline->manifest->edges.count; i++) {
        const gk_schema_edge *declared = pipeline->manifest->edges.items[i];
        pairing p = {pipeline, pipeline->levels.items[0], .inferred = declared};
        bool wanted = !is_listed(pipeline->tr, gk_yaml_get(pipeline->resource, "infer_edge_except"),
                                 declared) &&
                      (gk_yaml_count(only) == 0 || is_listed(pipeline->tr, only, declared));
        for (size_t j = 0; j < pipeline->joined_types.count; j += 2)
            wanted &= pipeline->joined_types.items[j] != declared->ends[0] ||
                      pipeline->joined_types.items[j + 1] != declared->ends[1];
        gk_manifest_enter(pipeline->tr, declared->node, "an edge", NULL);
        if (wanted)
            pair(&p, (gk_ptrs[]){find_candidates(&p, 0, declared->ends[0], NULL),
                                 find_candidates(&p, 1, declared->ends[1], NULL)});
    }
}
