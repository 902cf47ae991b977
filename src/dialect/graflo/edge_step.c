/* Which vertices an edge step or inference pairs, and under which relations. */
#include "base/text.h"
#include "dialect/graflo/graflo.h"

typedef struct {
    gk_graflo_pipeline *walk;
    const gk_graflo_level *level;
    const gk_yaml *step;            /* NULL for an inferred edge, */
    const gk_schema_edge *inferred; /* which is this one */
    bool by_role;
    bool sources_deeper; /* every source is nested more deeply than some target */
} pairing;

static const char *const end_keys[2][6] = {
    {"source", "from", "source_role", "source_type_field", "match_source", "exclude_source"},
    {"target", "to", "target_role", "target_type_field", "match_target", "exclude_target"}};
enum { TYPE, TYPE_ALIAS, ROLE, ROLE_ALIAS, MATCH, EXCLUDE };

static const char *end_text(const pairing *p, size_t end, size_t key) {
    const char *text = gk_manifest_text(p->walk->tr, p->step, end_keys[end][key]);
    return text || key >= MATCH ? text
                                : gk_manifest_text(p->walk->tr, p->step, end_keys[end][key + 1]);
}

/* Adds to the vertex's condition that its place has a key or role, or has not. False if it cannot
 * hold. */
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

/* A role counts as one more level. */
static size_t depth_of(const gk_vertex_template *vertex) {
    return vertex->level->depth + (vertex->role != NULL);
}

/* Shallowest first. */
static gk_ptrs find_candidates(const pairing *p, size_t end, const gk_schema_vertex *type,
                               const char *role) {
    gk_translator *tr = p->walk->tr;
    gk_ptrs found = {0};
    for (size_t i = 0; i < p->walk->sightings.count; i++) {
        gk_vertex_template vertex = *(gk_vertex_template *)p->walk->sightings.items[i];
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

static gk_vertex_template *copy_over(const pairing *p, const gk_vertex_template *vertex,
                                     gk_ptrs *pairs) {
    gk_translator *tr = p->walk->tr;
    gk_vertex_template *copy = gk_manifest_alloc(p->walk->manifest, sizeof *copy);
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

/* The keys of an any_key for which a condition holds. */
static const gk_term *matching_keys(gk_translator *tr, const gk_term *any_key,
                                    const gk_term *matches) {
    gk_ptrs pairs = {0};
    gk_ptrs_add(tr, &pairs, any_key);
    gk_ptrs_add(tr, &pairs, gk_term_make(tr, GK_STRING, "each_key"));
    return gk_term_make(tr, GK_NULL, "[each_key IN @ WHERE @]", any_key->parts.items[0],
                        gk_term_replace(tr, matches, &pairs));
}

/* Adds pairs that put the first element in place of each, from the step's level down. Of the
 * innermost any_key, only the keys for which `matches` holds count. */
static void take_firsts(const pairing *p, const gk_graflo_level *level, const gk_term *matches,
                        gk_ptrs *pairs) {
    gk_translator *tr = p->walk->tr;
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

/* What is left of a vertex in a list when only the first element counts. */
static const gk_vertex_template *first_of(const pairing *p, const gk_vertex_template *vertex) {
    gk_ptrs pairs = {0};
    take_firsts(p, vertex->level, vertex->matches, &pairs);
    gk_vertex_template *first = copy_over(p, vertex, &pairs);
    first->level = p->level;
    return first;
}

/* A router makes one vertex of an element, so two of its vertices come from any two elements. */
static const gk_vertex_template *in_other_element(const pairing *p,
                                                  const gk_vertex_template *vertex) {
    gk_translator *tr = p->walk->tr;
    const gk_graflo_level *own = vertex->level;
    gk_graflo_level *level = gk_manifest_alloc(p->walk->manifest, sizeof *level);
    gk_ptrs pairs = {0};
    gk_ptrs_add(tr, &pairs, own->each);
    gk_ptrs_add(tr, &pairs,
                gk_term_each(tr, "other_item", own->each->type, own->each->parts.items[0]));
    *level = (gk_graflo_level){
        own->parent,  own->depth,     own->key,
        own->any_key, pairs.items[1], .element = gk_term_replace(tr, own->element, &pairs)};
    gk_vertex_template *other = copy_over(p, vertex, &pairs);
    other->level = level;
    return other;
}

/* Vertices without an identity can still be found by a secondary one, and are never the same. */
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

static bool same_place(const gk_vertex_template *a, const gk_vertex_template *b) {
    return a->level == b->level && gk_same_text(a->role, b->role);
}

/* One that repeats an earlier vertex of its place has merged into that. */
static const gk_term *is_new(gk_translator *tr, const gk_ptrs *vertices, size_t number) {
    const gk_term *test = NULL;
    for (size_t i = 0; i < number; i++)
        if (same_place(vertices->items[i], vertices->items[number]))
            test = gk_term_and(tr, test, differ(tr, vertices->items[i], vertices->items[number]));
    return test;
}

/* The role or key that leads to the target, or to the source if that is the nested end. */
static const gk_term *relation_from_key(const pairing *p, const gk_vertex_template *const ends[2]) {
    gk_translator *tr = p->walk->tr;
    const gk_vertex_template *end = ends[!p->sources_deeper && depth_of(ends[1]) > 0];
    const char *name = end->role ? end->role : end->level->key;
    const gk_term *key = name ? gk_term_make(tr, GK_STRING, "#", name) : end->level->any_key;
    if (!key) return NULL;
    return gk_term_let(tr, "relation", gk_term_make(tr, GK_STRING, "replace(@, '-', '_')", key));
}

static const gk_term *relation_of(const pairing *p, const gk_vertex_template *const ends[2]) {
    gk_translator *tr = p->walk->tr;
    const char *field = gk_manifest_text(tr, p->step, "relation_field");
    const gk_term *relation = NULL;
    if (field && (p->by_role || !gk_yaml_get(p->step, "relation")))
        relation =
            gk_graflo_map_value(tr, field,
                                p->by_role ? gk_graflo_lookup_path(p->walk, p->level, field, NULL)
                                           : gk_graflo_lookup_nearest(p->walk, ends, field, true),
                                gk_manifest_map(tr, p->step, "relation_map"));
    if (p->by_role || !gk_decode_flag(&tr->dec, p->step, "relation_from_key", false))
        return relation;
    return gk_term_coalesce(tr, relation, relation_from_key(p, ends));
}

static bool joins(const gk_schema_edge *edge, const gk_edge_template *link) {
    return edge->ends[0] == link->ends[0]->type && edge->ends[1] == link->ends[1]->type;
}

/* The relation comes from the data, and goes to the schema's edge of that name or else of any. */
static void add_by_relation(const pairing *p, gk_edge_template link, const gk_schema_edge *any) {
    gk_translator *tr = p->walk->tr;
    const gk_ptrs *edges = &p->walk->manifest->edges;
    const gk_term *relation = gk_term_make(tr, GK_STRING, "coalesce(nullIf(@, ''), #)",
                                           link.relation, link.type ? link.type : "");
    const gk_term *when = link.when;
    gk_ptrs names = {0};
    relation = gk_term_let(tr, "relation", relation);
    for (size_t i = 0; i < edges->count; i++) {
        const gk_schema_edge *edge = edges->items[i];
        if (!joins(edge, &link) || !edge->relation) continue;
        gk_edge_template named = link;
        named.relation = NULL;
        named.type = edge->relation;
        named.when =
            gk_term_and(tr, when, gk_term_make(tr, GK_BOOL, "@ = #", relation, edge->relation));
        gk_graflo_add_edge(p->walk, p->step, edge, &named);
        gk_ptrs_add(tr, &names, gk_term_make(tr, GK_STRING, "#", edge->relation));
    }
    if (names.count)
        link.when = gk_term_and(
            tr, when,
            gk_term_make(tr, GK_BOOL, "NOT @ IN [@]", relation, gk_term_join(tr, &names, ", ")));
    gk_graflo_add_edge(p->walk, p->step, any, &link);
}

static void add_pair(const pairing *p, const gk_vertex_template *from, const gk_vertex_template *to,
                     const gk_term *when) {
    gk_translator *tr = p->walk->tr;
    const gk_ptrs *edges = &p->walk->manifest->edges;
    gk_edge_template link = {{from, to},
                             .type = p->inferred ? p->inferred->relation
                                                 : gk_manifest_text(tr, p->step, "relation"),
                             .when = gk_term_and(tr, gk_term_and(tr, from->when, to->when), when)};
    const gk_schema_edge *named = p->inferred, *any = NULL, *last = NULL;
    size_t count = 0;
    link.relation = relation_of(p, link.ends);
    for (size_t i = 0; !p->inferred && i < edges->count; i++) {
        const gk_schema_edge *edge = edges->items[i];
        if (!joins(edge, &link)) continue;
        if (gk_same_text(edge->relation, link.type)) named = edge;
        if (!edge->relation) any = edge;
        last = edge;
        count++;
    }
    if (!link.type && !link.relation && count == 1) link.type = (named = last)->relation;
    if (link.relation)
        add_by_relation(p, link, any);
    else
        gk_graflo_add_edge(p->walk, p->step, named ? named : any, &link);
    if (p->inferred) return;
    gk_ptrs_add(tr, &p->walk->settled, from->type);
    gk_ptrs_add(tr, &p->walk->settled, to->type);
}

/* Vertices of one type: those in the first place point to all the others, and where there are no
 * others, or the sources are not the targets, each also to those after it. */
static void pair_alike(const pairing *p, const gk_ptrs *sources, const gk_ptrs *targets) {
    const gk_vertex_template *head = sources->items[0];
    bool alone = true;
    bool lopsided = sources->count != targets->count;
    for (size_t i = 0; i < targets->count; i++) {
        const gk_vertex_template *to = targets->items[i];
        alone &= same_place(head, to);
        lopsided = lopsided || !same_place(sources->items[i], to);
    }
    for (size_t i = 0; i < sources->count; i++) {
        const gk_vertex_template *from = sources->items[i];
        bool listed = false;
        bool passed = false;
        if (!same_place(head, from)) continue;
        for (size_t j = 0; j < targets->count; j++)
            listed |= from->level != p->level && same_place(from, targets->items[j]);
        const gk_vertex_template *start = listed ? first_of(p, from) : from;
        for (size_t j = 0; j < targets->count; j++) {
            const gk_vertex_template *to = targets->items[j];
            if (!same_place(from, to))
                add_pair(p, start, to, NULL);
            else if (listed)
                add_pair(p, start, to, differ(p->walk->tr, start, to));
            else if ((alone || lopsided) && passed)
                add_pair(p, start, to, is_new(p->walk->tr, targets, j));
            passed |= to->origin == from->origin;
        }
    }
}

static void pair(pairing *p, const gk_ptrs ends[2]) {
    if (ends[0].count == 0 || ends[1].count == 0) return;
    p->sources_deeper = depth_of(ends[0].items[0]) > depth_of(ends[1].items[0]);
    bool alike = ((gk_vertex_template *)ends[0].items[0])->type ==
                 ((gk_vertex_template *)ends[1].items[0])->type;
    if (alike && !p->by_role && !(end_text(p, 0, MATCH) && end_text(p, 1, MATCH))) {
        pair_alike(p, &ends[0], &ends[1]);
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

static void read_link(gk_graflo_pipeline *walk, const gk_graflo_level *level, const gk_yaml *step) {
    gk_translator *tr = walk->tr;
    pairing p = {walk, level, .step = step};
    const gk_schema_vertex *types[2] = {0};
    gk_ptrs ends[2];
    for (size_t i = 0; i < 2; i++) {
        const char *role = end_text(&p, i, ROLE);
        const char *type = role ? NULL : end_text(&p, i, TYPE);
        if (!role && !type)
            gk_translator_fail(tr, "the edge needs %s or %s", end_keys[i][TYPE], end_keys[i][ROLE]);
        if (type) types[i] = gk_graflo_find_vertex(walk->manifest, type);
        p.by_role |= role != NULL;
        ends[i] = find_candidates(&p, i, types[i], role);
        if (ends[i].count == 0)
            gk_translator_warn(tr,
                               "%s:%zu: the edge is never made, as no step here gives it a %s %s",
                               tr->mapping->path, step->at.line, end_keys[i][role ? ROLE : TYPE],
                               gk_quote_name(role ? role : type).text);
    }
    pair(&p, ends);
    gk_ptrs_add(tr, &walk->settled, types[0]);
    gk_ptrs_add(tr, &walk->settled, types[1]);
}

void gk_graflo_edge_step(gk_graflo_pipeline *walk, const gk_graflo_level *level,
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
    gk_translator *tr = walk->tr;
    const gk_yaml *links = gk_manifest_get(step, "links");
    gk_manifest_enter_with_defaults(tr, step, "an edge step", keys, unsupported);
    if (!links) read_link(walk, level, step);
    for (size_t i = 0; i < gk_yaml_count(links); i++) {
        const gk_yaml *link = gk_yaml_item(links, i);
        gk_manifest_enter_with_defaults(tr, link, "a link", keys, unsupported);
        gk_yaml *whole = gk_yaml_new_map(tr);
        for (size_t j = 0; keys[j]; j++)
            gk_yaml_set(tr, whole, keys[j],
                        gk_yaml_get(gk_yaml_get(link, keys[j]) ? link : step, keys[j]));
        read_link(walk, level, whole);
    }
}

static bool is_listed(gk_translator *tr, const gk_yaml *list, const gk_schema_edge *edge) {
    bool found = false;
    for (size_t i = 0; i < gk_yaml_count(list); i++) {
        const gk_yaml *item = gk_yaml_item(list, i);
        gk_manifest_enter(tr, item, "an edge",
                          (const char *[]){"source", "target", "relation", NULL});
        const char *relation = gk_manifest_text(tr, item, "relation");
        found |=
            gk_same_text(gk_manifest_require(tr, item, "an edge", "source"), edge->ends[0]->name) &&
            gk_same_text(gk_manifest_require(tr, item, "an edge", "target"), edge->ends[1]->name) &&
            (!relation || gk_same_text(relation, edge->relation));
    }
    return found;
}

void gk_graflo_infer_edges(gk_graflo_pipeline *walk) {
    const gk_yaml *only = gk_yaml_get(walk->resource, "infer_edge_only");
    for (size_t i = 0; i < walk->manifest->edges.count; i++) {
        const gk_schema_edge *edge = walk->manifest->edges.items[i];
        pairing p = {walk, walk->levels.items[0], .inferred = edge};
        bool wanted =
            !is_listed(walk->tr, gk_yaml_get(walk->resource, "infer_edge_except"), edge) &&
            (gk_yaml_count(only) == 0 || is_listed(walk->tr, only, edge));
        for (size_t j = 0; j < walk->settled.count; j += 2)
            wanted &= walk->settled.items[j] != edge->ends[0] ||
                      walk->settled.items[j + 1] != edge->ends[1];
        gk_manifest_enter(walk->tr, edge->node, "an edge", NULL);
        if (wanted)
            pair(&p, (gk_ptrs[]){find_candidates(&p, 0, edge->ends[0], NULL),
                                 find_candidates(&p, 1, edge->ends[1], NULL)});
    }
}
