/* A vertex step gathers fragments: what `from` maps, what each transform gave, and the rest of the
 * fields. Those that repeat a part of the identity are separate vertices. */
#include "dialect/graflo/graflo.h"

typedef struct {
    gk_graflo_pipeline *walk;
    gk_level *level;
    const gk_node *step;
    const gk_node *from;
    gk_sighting model;
    gk_vector made;  /* gk_sighting */
    gk_node *mapped; /* properties that are not to be sought in the view */
} gatherer;

static gk_sighting *current(const gatherer *g) {
    return g->made.count ? g->made.items[g->made.count - 1] : NULL;
}

static bool repeats_identity(const gk_sighting *vertex, const gk_vector *fragment) {
    const gk_node *names = vertex->type->sources;
    for (size_t i = 0; i < names->count; i++)
        if (gk_fields_find(fragment, gk_node_item(names, i)) &&
            gk_fields_find(&vertex->fields, gk_node_item(names, i)))
            return true;
    return false;
}

static void start_vertex(gatherer *g) {
    gk_sighting *vertex = gk_graflo_new(g->walk->manifest, sizeof *vertex);
    *vertex = g->model;
    vertex->origin = vertex;
    gk_tree_push(g->walk->tree, &g->made, vertex);
}

static void add_fragment(gatherer *g, const gk_vector *fragment, const gk_term *filter) {
    gk_tree *tree = g->walk->tree;
    if (!current(g) || repeats_identity(current(g), fragment)) start_vertex(g);
    gk_vector *fields = &current(g)->fields;
    for (size_t i = 0; i < fragment->count; i++) {
        const gk_named_term *field = fragment->items[i];
        const gk_term *value = gk_term_only_if(tree, filter, field->value);
        gk_fields_set(tree, fields, field->name,
                      gk_term_coalesce(tree, value, gk_fields_get(fields, field->name)));
        if (field->replaces || filter) gk_tree_add_once(tree, g->mapped, field->name);
    }
}

/* A transform's output, unless another vertex step has consumed it. */
static gk_named_term *available(const gatherer *g, const gk_outcome *record, const char *name) {
    gk_named_term *field = gk_fields_find(&record->fields, name);
    return gk_field_is_left(field, g->step) ? field : NULL;
}

static const char *column_of(const gatherer *g, size_t pair) {
    return gk_graflo_need(g->walk->tree, g->from, "from", gk_node_key(g->from, pair)->text);
}

/* A column of `from` is sought in the view, and then among what other steps have consumed. */
static const gk_term *read_column(const gatherer *g, const char *name) {
    const gk_term *value = gk_graflo_path(g->walk, g->level, name, g->step);
    for (size_t i = g->level->records.count; i-- > 0;) {
        const gk_outcome *record = g->level->records.items[i];
        if (!available(g, record, name))
            value = gk_term_coalesce(g->walk->tree, value, gk_fields_get(&record->fields, name));
    }
    return value;
}

/* Where a transform had no input, `from` takes the field of its output's name. An identity does
 * not if that would leave its key without one type. */
static const gk_term *read_output(const gatherer *g, const char *property,
                                  const gk_named_term *field) {
    if (field->replaces || !field->value) return field->value;
    const gk_term *value =
        gk_term_coalesce(g->walk->tree, field->value, read_column(g, field->name));
    bool is_key = gk_node_has(g->model.type->identity, property);
    return is_key && value->type != field->value->type ? field->value : value;
}

/* Takes what `from` maps: from a record, if that has all of it, and with none from the view. */
static bool take_mapped(gatherer *g, const gk_outcome *record) {
    gk_vector fragment = {0};
    for (size_t i = 0; record && i < g->from->count; i++)
        if (!available(g, record, column_of(g, i))) return false;
    for (size_t i = 0; i < g->from->count; i++) {
        gk_named_term *field = record ? available(g, record, column_of(g, i)) : NULL;
        const char *property = gk_node_key(g->from, i)->text;
        const gk_term *value =
            field ? read_output(g, property, field) : read_column(g, column_of(g, i));
        gk_fields_set(g->walk->tree, &fragment, property, value)->replaces = true;
        if (field) field->taken_by = g->step;
    }
    add_fragment(g, &fragment, NULL);
    return true;
}

/* Takes the type's other properties from a record. Filters apply to these alone. */
static void take_record(gatherer *g, const gk_outcome *record) {
    gk_tree *tree = g->walk->tree;
    gk_vertex_type *type = g->model.type;
    const gk_node *filters = gk_node_get(type->node, "filters");
    gk_vector fragment = {0};
    for (size_t i = 0; i < record->fields.count; i++) {
        gk_named_term *field =
            available(g, record, ((gk_named_term *)record->fields.items[i])->name);
        if (!field || !gk_node_has(type->properties, field->name) ||
            gk_node_find(g->from, field->name))
            continue;
        field->taken_by = g->step;
        gk_tree_push(tree, &fragment, field);
    }
    if (fragment.count == 0) return;
    type->filtered = true;
    const gk_term *passes =
        gk_form_count(filters)
            ? gk_term_let(tree, "passes", gk_graflo_filter(tree, filters, &fragment))
            : NULL;
    if (passes)
        gk_tree_push(tree, &g->level->filtered,
                     gk_term_and(tree, g->model.when,
                                 gk_term_make(tree, GK_BOOL, "NOT @ AND @ IS NOT NULL", passes,
                                              ((gk_named_term *)fragment.items[0])->value)));
    add_fragment(g, &fragment, passes);
}

/* Takes the remaining properties from the view. Where a transform had no input, the field of its
 * output's name is still taken. */
static void take_rest(gatherer *g) {
    const gk_node *names = g->model.type->properties;
    const gk_node *kept = gk_graflo_given(g->step, "keep_fields");
    for (size_t i = 0; i < names->count; i++) {
        const char *name = gk_node_item(names, i);
        gk_sighting *holder = current(g);
        size_t holders = 0;
        for (size_t j = 0; j < g->made.count; j++)
            if (gk_fields_find(&((gk_sighting *)g->made.items[j])->fields, name) && !holders++)
                holder = g->made.items[j];
        if (holders > 1 || gk_node_has(g->mapped, name) || (kept && !gk_node_has(kept, name)))
            continue;
        const gk_term *value = gk_graflo_view(g->walk, g->level, name, g->step);
        gk_fields_set(g->walk->tree, &holder->fields, name,
                      gk_term_coalesce(g->walk->tree, gk_fields_get(&holder->fields, name), value));
    }
}

static const gk_term *are_filled(gk_tree *tree, const gk_sighting *vertex, const gk_node *names,
                                 const char *joint) {
    gk_vector tests = {0};
    for (size_t i = 0; i < gk_form_count(names); i++)
        gk_tree_push(tree, &tests,
                     gk_term_is_filled(
                         tree, gk_fields_get(&vertex->fields, gk_graflo_item(tree, names, i))));
    return tests.count ? gk_term_join(tree, &tests, joint) : NULL;
}

static const gk_term *hash(gk_tree *tree, const gk_sighting *vertex, const gk_node *names,
                           const char *branch) {
    gk_vector pairs = {0};
    if (branch) gk_tree_push(tree, &pairs, gk_term_make(tree, GK_NULL, "_branch: #", branch));
    for (size_t i = 0; i < gk_form_count(names); i++) {
        const char *name = gk_node_item(names, i);
        gk_tree_push(tree, &pairs,
                     gk_term_make(tree, GK_NULL, "~: @", gk_tree_variable(tree, name),
                                  gk_fields_get(&vertex->fields, name)));
    }
    return gk_term_make(tree, GK_STRING, "sha256(toPythonJson({@}))",
                        gk_term_join(tree, &pairs, ", "));
}

static const gk_term *funnel_id(gk_tree *tree, const gk_sighting *vertex, const gk_node *funnel) {
    const gk_node *branches = gk_node_get(funnel, "branches");
    bool named = gk_form_flag(&tree->form, funnel, "include_branch_id", true);
    const gk_term *id = NULL;
    for (size_t i = 0; i < gk_form_count(branches); i++) {
        const gk_node *branch = gk_form_item(branches, i);
        const gk_term *test = are_filled(
            tree, vertex, gk_graflo_either(branch, "when_all_present", "fields"), " AND ");
        const gk_term *own = hash(tree, vertex, gk_node_get(branch, "fields"),
                                  named ? gk_graflo_need(tree, branch, "a branch", "id") : NULL);
        id = gk_term_coalesce(tree, id, gk_term_only_if(tree, test, own));
    }
    return id;
}

/* In place of GraFlo's random id, a minted one says where its vertex came from. */
static const gk_term *made_id(gatherer *g, const gk_sighting *vertex) {
    gk_tree *tree = g->walk->tree;
    const gk_node *node = vertex->type->node;
    const gk_node *hashed = gk_node_get(node, "hash_identity_properties");
    if (gk_node_get(node, "identity_funnel"))
        return funnel_id(tree, vertex, gk_node_get(node, "identity_funnel"));
    if (gk_form_count(hashed))
        return gk_term_only_if(tree, are_filled(tree, vertex, hashed, " OR "),
                               hash(tree, vertex, hashed, NULL));
    if (!vertex->type->minted) return NULL;
    const char *origin =
        gk_tree_format(tree, "%s:%zu.%zu:", g->walk->name, g->walk->manifest->walks.count,
                       g->walk->sightings.count + 1);
    const gk_term *id = gk_term_make(tree, GK_STRING, "# + @", origin, g->level->place);
    if (gk_form_flag(&tree->form, node, "blank", false)) return id;
    return gk_term_only_if(tree, are_filled(tree, vertex, vertex->type->properties, " OR "), id);
}

/* A minted id gives way to one in the data, but a hashed one does not. */
static void finish(gatherer *g, gk_sighting *vertex) {
    gk_tree *tree = g->walk->tree;
    const char *name = gk_node_item(vertex->type->identity, 0);
    const gk_term *given = vertex->type->minted ? gk_fields_get(&vertex->fields, name) : NULL;
    const gk_term *id = made_id(g, vertex);
    if (given)
        given = gk_term_make(tree, GK_STRING,
                             given->type == GK_STRING ? "nullIf(@, '')" : "nullIf(toString(@), '')",
                             given);
    if (id) gk_fields_set(tree, &vertex->fields, name, gk_term_coalesce(tree, given, id));
    for (size_t i = 0; i < vertex->fields.count; i++) {
        gk_named_term *field = vertex->fields.items[i];
        field->value = gk_term_let(tree, field->name, field->value);
    }
    gk_tree_push(tree, &g->walk->sightings, vertex);
}

static void gather(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step,
                   const gk_node *from, gk_sighting model) {
    static const char *const scopes[] = {"full", "mapped_only", NULL};
    gk_tree *tree = walk->tree;
    gatherer g = {walk, level, step, from, model, .mapped = gk_tree_list(tree)};
    g.model.at = *step;
    /* A router sees what transforms gave only in the view, so it consumes and filters nothing. */
    size_t records = model.router ? 0 : level->records.count;
    bool recorded = false;
    level->last_step = step;
    g.model.level = level;
    g.model.lookup_only = gk_form_flag(&tree->form, step, "lookup_only", false);
    for (size_t i = 0; from && from->count && i < records; i++)
        recorded |= take_mapped(&g, level->records.items[i]);
    if (from && !recorded) take_mapped(&g, NULL);
    for (size_t i = 0; i < records; i++)
        take_record(&g, level->records.items[i]);
    if (!current(&g)) start_vertex(&g);
    if (gk_form_choice(&tree->form, gk_node_get(step, "extraction_scope"), "extraction_scope",
                       scopes) == 0)
        take_rest(&g);
    for (size_t i = 0; i < g.made.count; i++)
        finish(&g, g.made.items[i]);
}

void gk_graflo_vertex(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step) {
    static const char *const keys[] = {
        "vertex", "from",        "keep_fields",       "extraction_scope",
        "role",   "lookup_only", "identity_optional", NULL};
    gk_tree *tree = walk->tree;
    gk_graflo_enter_with_defaults(tree, step, "a vertex step", keys,
                                  (const char *[]){"find", NULL});
    gk_vertex_type *type = gk_graflo_vertex_type(
        walk->manifest, gk_graflo_need(tree, step, "a vertex step", "vertex"));
    gather(walk, level, step, gk_graflo_map(tree, step, "from"),
           (gk_sighting){type, .role = gk_graflo_text(tree, step, "role")});
}

/* A router's `from` serves all types, and each takes only the properties that it declares. */
static const gk_node *router_from(gk_tree *tree, const gk_node *step, const gk_vertex_type *type) {
    const gk_node *own =
        gk_graflo_map(tree, gk_graflo_map(tree, step, "vertex_from_map"), type->name);
    const gk_node *shared = gk_graflo_map(tree, step, "from");
    if (own || !shared) return own;
    gk_node *declared = gk_tree_map(tree);
    for (size_t i = 0; i < shared->count; i++)
        if (gk_node_has(type->properties, gk_node_key(shared, i)->text))
            gk_tree_put(tree, declared, gk_node_key(shared, i)->text, gk_node_value(shared, i));
    return declared;
}

void gk_graflo_router(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step) {
    static const char *const keys[] = {"type_field",  "type_map",         "from", "vertex_from_map",
                                       "keep_fields", "extraction_scope", "role", "lookup_only",
                                       NULL};
    gk_tree *tree = walk->tree;
    gk_graflo_enter_with_defaults(tree, step, "a router", keys,
                                  (const char *[]){"find", "type_map_only", "vertex_types", NULL});
    const char *field = gk_graflo_need(tree, step, "a router", "type_field");
    const char *role = gk_graflo_text(tree, step, "role");
    const gk_term *name = gk_graflo_mapped(tree, field, gk_graflo_view(walk, level, field, NULL),
                                           gk_graflo_map(tree, step, "type_map"));
    gk_vector known = {0};
    for (size_t i = 0; i < walk->manifest->vertex_types.count; i++) {
        gk_vertex_type *type = walk->manifest->vertex_types.items[i];
        gather(walk, level, step, router_from(tree, step, type),
               (gk_sighting){type, .role = role ? role : field, .router = step,
                             .when = gk_term_make(tree, GK_BOOL, "@ = #", name, type->name)});
        gk_tree_push(tree, &known, gk_term_make(tree, GK_STRING, "#", type->name));
    }
    gk_tree_push(tree, &level->strays,
                 gk_term_make(tree, GK_BOOL, "NOT coalesce(@, '') IN [@]", name,
                              gk_term_join(tree, &known, ", ")));
}
