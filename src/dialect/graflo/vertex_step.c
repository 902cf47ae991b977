#include "dialect/graflo/vertex_step.h"

#include "dialect/graflo/filter.h"

typedef struct {
    gk_graflo_pipeline *pipeline;
    gk_graflo_level *level;
    const gk_yaml *step;
    const gk_yaml *from;
    gk_vertex_template prototype;
    gk_ptrs made;    /* gk_vertex_template */
    gk_yaml *mapped; /* the properties that take_rest must not look up again */
} gatherer;

static gk_vertex_template *current(const gatherer *g) {
    return g->made.count ? g->made.items[g->made.count - 1] : NULL;
}

static bool repeats_identity(const gk_vertex_template *vertex, const gk_ptrs *fragment) {
    const gk_yaml *names = vertex->type->identity_inputs;
    for (size_t i = 0; i < names->count; i++)
        if (gk_graflo_fields_find(fragment, gk_yaml_text_at(names, i)) &&
            gk_graflo_fields_find(&vertex->fields, gk_yaml_text_at(names, i)))
            return true;
    return false;
}

static void start_vertex(gatherer *g) {
    gk_vertex_template *vertex = gk_manifest_alloc(g->pipeline->manifest, sizeof *vertex);
    *vertex = g->prototype;
    vertex->origin = vertex;
    gk_ptrs_add(g->pipeline->tr, &g->made, vertex);
}

static void add_fragment(gatherer *g, const gk_ptrs *fragment, const gk_term *filter) {
    gk_translator *tr = g->pipeline->tr;
    if (!current(g) || repeats_identity(current(g), fragment)) start_vertex(g);
    gk_ptrs *fields = &current(g)->fields;
    for (size_t i = 0; i < fragment->count; i++) {
        const gk_graflo_field *field = fragment->items[i];
        const gk_term *value = gk_term_only_if(tr, filter, field->value);
        gk_graflo_fields_set(
            tr, fields, field->name,
            gk_term_coalesce(tr, value, gk_graflo_fields_get(fields, field->name)));
        if (field->replaces || filter) gk_yaml_add_once(tr, g->mapped, field->name);
    }
}

/* Returns a field of a transform's output, or NULL if another vertex step has consumed it. */
static gk_graflo_field *available(const gatherer *g, const gk_transform_output *output,
                                  const char *name) {
    gk_graflo_field *field = gk_graflo_fields_find(&output->fields, name);
    return gk_graflo_field_is_visible(field, g->step) ? field : NULL;
}

static const char *column_of(const gatherer *g, size_t pair) {
    return gk_manifest_require(g->pipeline->tr, g->from, "from", gk_yaml_key(g->from, pair)->text);
}

/* Looks up a column of `from`, and failing that takes it from the outputs that other steps have
 * consumed. */
static const gk_term *read_column(const gatherer *g, const char *name) {
    const gk_term *value = gk_graflo_lookup_path(g->pipeline, g->level, name, g->step);
    for (size_t i = g->level->outputs.count; i-- > 0;) {
        const gk_transform_output *output = g->level->outputs.items[i];
        if (!available(g, output, name))
            value = gk_term_coalesce(g->pipeline->tr, value,
                                     gk_graflo_fields_get(&output->fields, name));
    }
    return value;
}

/* Returns the value of an output's field. Where the transform had no input, `from` takes the
 * level's field of the same name, unless that would give a part of the identity more than one
 * type. */
static const gk_term *read_output(const gatherer *g, const char *property,
                                  const gk_graflo_field *field) {
    if (field->replaces || !field->value) return field->value;
    const gk_term *value =
        gk_term_coalesce(g->pipeline->tr, field->value, read_column(g, field->name));
    bool is_key = gk_yaml_has(g->prototype.type->identity, property);
    return is_key && value->type != field->value->type ? field->value : value;
}

/* Takes the fields that `from` maps out of an output, and returns false unless it has them all. If
 * `output` is NULL, they are looked up in the level. */
static bool take_mapped(gatherer *g, const gk_transform_output *output) {
    gk_ptrs fragment = {0};
    for (size_t i = 0; output && i < g->from->count; i++)
        if (!available(g, output, column_of(g, i))) return false;
    for (size_t i = 0; i < g->from->count; i++) {
        gk_graflo_field *field = output ? available(g, output, column_of(g, i)) : NULL;
        const char *property = gk_yaml_key(g->from, i)->text;
        const gk_term *value =
            field ? read_output(g, property, field) : read_column(g, column_of(g, i));
        gk_graflo_fields_set(g->pipeline->tr, &fragment, property, value)->replaces = true;
        if (field) field->consumed_by = g->step;
    }
    add_fragment(g, &fragment, NULL);
    return true;
}

/* Takes the type's other properties from an output. Filters apply only to these. */
static void take_output(gatherer *g, const gk_transform_output *output) {
    gk_translator *tr = g->pipeline->tr;
    gk_schema_vertex *type = g->prototype.type;
    const gk_yaml *filters = gk_yaml_get(type->node, "filters");
    gk_ptrs fragment = {0};
    for (size_t i = 0; i < output->fields.count; i++) {
        gk_graflo_field *field =
            available(g, output, ((gk_graflo_field *)output->fields.items[i])->name);
        if (!field || !gk_yaml_has(type->properties, field->name) ||
            gk_yaml_find(g->from, field->name))
            continue;
        field->consumed_by = g->step;
        gk_ptrs_add(tr, &fragment, field);
    }
    if (fragment.count == 0) return;
    type->filtered = true;
    const gk_term *passes =
        gk_yaml_count(filters) ? gk_term_let(tr, "passes", gk_graflo_filter(tr, filters, &fragment))
                               : NULL;
    if (passes)
        gk_ptrs_add(tr, &g->level->filtered,
                    gk_term_and(tr, g->prototype.when,
                                gk_term_make(tr, GK_BOOL, "NOT @ AND @ IS NOT NULL", passes,
                                             ((gk_graflo_field *)fragment.items[0])->value)));
    add_fragment(g, &fragment, passes);
}

/* Looks up the remaining properties in the level. Where a transform had no input, the field with
 * its output's name is still taken. */
static void take_rest(gatherer *g) {
    const gk_yaml *names = g->prototype.type->properties;
    const gk_yaml *kept = gk_manifest_get(g->step, "keep_fields");
    for (size_t i = 0; i < names->count; i++) {
        const char *name = gk_yaml_text_at(names, i);
        gk_vertex_template *holder = current(g);
        size_t holders = 0;
        for (size_t j = 0; j < g->made.count; j++)
            if (gk_graflo_fields_find(&((gk_vertex_template *)g->made.items[j])->fields, name) &&
                !holders++)
                holder = g->made.items[j];
        if (holders > 1 || gk_yaml_has(g->mapped, name) || (kept && !gk_yaml_has(kept, name)))
            continue;
        const gk_term *value = gk_graflo_lookup(g->pipeline, g->level, name, g->step);
        gk_graflo_fields_set(
            g->pipeline->tr, &holder->fields, name,
            gk_term_coalesce(g->pipeline->tr, gk_graflo_fields_get(&holder->fields, name), value));
    }
}

static const gk_term *are_filled(gk_translator *tr, const gk_vertex_template *vertex,
                                 const gk_yaml *names, const char *joint) {
    gk_ptrs tests = {0};
    for (size_t i = 0; i < gk_yaml_count(names); i++)
        gk_ptrs_add(tr, &tests,
                    gk_term_is_filled(
                        tr, gk_graflo_fields_get(&vertex->fields, gk_manifest_item(tr, names, i))));
    return tests.count ? gk_term_join(tr, &tests, joint) : NULL;
}

static const gk_term *hash(gk_translator *tr, const gk_vertex_template *vertex,
                           const gk_yaml *names, const char *branch) {
    gk_ptrs pairs = {0};
    if (branch) gk_ptrs_add(tr, &pairs, gk_term_make(tr, GK_NULL, "_branch: #", branch));
    for (size_t i = 0; i < gk_yaml_count(names); i++) {
        const char *name = gk_yaml_text_at(names, i);
        gk_ptrs_add(tr, &pairs,
                    gk_term_make(tr, GK_NULL, "~: @", gk_quote_identifier(tr, name),
                                 gk_graflo_fields_get(&vertex->fields, name)));
    }
    return gk_term_make(tr, GK_STRING, "sha256(toPythonJson({@}))", gk_term_join(tr, &pairs, ", "));
}

static const gk_term *funnel_id(gk_translator *tr, const gk_vertex_template *vertex,
                                const gk_yaml *funnel) {
    const gk_yaml *branches = gk_yaml_get(funnel, "branches");
    bool named = gk_decode_flag(&tr->dec, funnel, "include_branch_id", true);
    const gk_term *id = NULL;
    for (size_t i = 0; i < gk_yaml_count(branches); i++) {
        const gk_yaml *branch = gk_yaml_item(branches, i);
        const gk_term *test = are_filled(
            tr, vertex, gk_manifest_get_either(branch, "when_all_present", "fields"), " AND ");
        const gk_term *own = hash(tr, vertex, gk_yaml_get(branch, "fields"),
                                  named ? gk_manifest_require(tr, branch, "a branch", "id") : NULL);
        id = gk_term_coalesce(tr, id, gk_term_only_if(tr, test, own));
    }
    return id;
}

/* Returns a hashed or a generated id, or NULL if the type has neither. In place of GraFlo's random
 * id, a generated one says where its vertex came from. */
static const gk_term *computed_id(gatherer *g, const gk_vertex_template *vertex) {
    gk_translator *tr = g->pipeline->tr;
    const gk_yaml *node = vertex->type->node;
    const gk_yaml *hashed = gk_yaml_get(node, "hash_identity_properties");
    if (gk_yaml_get(node, "identity_funnel"))
        return funnel_id(tr, vertex, gk_yaml_get(node, "identity_funnel"));
    if (gk_yaml_count(hashed))
        return gk_term_only_if(tr, are_filled(tr, vertex, hashed, " OR "),
                               hash(tr, vertex, hashed, NULL));
    if (!vertex->type->generated_id) return NULL;
    const char *origin = gk_translator_format(tr, "%s:%zu.%zu:", g->pipeline->name,
                                              g->pipeline->manifest->pipelines.count,
                                              g->pipeline->vertices.count + 1);
    const gk_term *id = gk_term_make(tr, GK_STRING, "# + @", origin, g->level->path_id);
    if (gk_decode_flag(&tr->dec, node, "blank", false)) return id;
    return gk_term_only_if(tr, are_filled(tr, vertex, vertex->type->properties, " OR "), id);
}

/* Gives a vertex its id and adds it to the pipeline. An id in the data overrides a generated one,
 * but not a hashed one. */
static void finish_vertex(gatherer *g, gk_vertex_template *vertex) {
    gk_translator *tr = g->pipeline->tr;
    const char *name = gk_yaml_text_at(vertex->type->identity, 0);
    const gk_term *given =
        vertex->type->generated_id ? gk_graflo_fields_get(&vertex->fields, name) : NULL;
    const gk_term *id = computed_id(g, vertex);
    if (given)
        given = gk_term_make(tr, GK_STRING,
                             given->type == GK_STRING ? "nullIf(@, '')" : "nullIf(toString(@), '')",
                             given);
    if (id) gk_graflo_fields_set(tr, &vertex->fields, name, gk_term_coalesce(tr, given, id));
    for (size_t i = 0; i < vertex->fields.count; i++) {
        gk_graflo_field *field = vertex->fields.items[i];
        field->value = gk_term_let(tr, field->name, field->value);
    }
    gk_ptrs_add(tr, &g->pipeline->vertices, vertex);
}

static void gather(gk_graflo_pipeline *pipeline, gk_graflo_level *level, const gk_yaml *step,
                   const gk_yaml *from, gk_vertex_template prototype) {
    static const char *const scopes[] = {"full", "mapped_only", NULL};
    gk_translator *tr = pipeline->tr;
    gatherer g = {pipeline, level, step, from, prototype, .mapped = gk_yaml_new_list(tr)};
    g.prototype.at = step->at;
    /* A router sees the outputs only by lookup, so it consumes and filters nothing. */
    size_t outputs = prototype.router ? 0 : level->outputs.count;
    bool from_output = false;
    level->last_step = step;
    g.prototype.level = level;
    g.prototype.lookup_only = gk_decode_flag(&tr->dec, step, "lookup_only", false);
    for (size_t i = 0; from && from->count && i < outputs; i++)
        from_output |= take_mapped(&g, level->outputs.items[i]);
    if (from && !from_output) take_mapped(&g, NULL);
    for (size_t i = 0; i < outputs; i++)
        take_output(&g, level->outputs.items[i]);
    if (!current(&g)) start_vertex(&g);
    if (gk_decode_choice(&tr->dec, gk_yaml_get(step, "extraction_scope"), "extraction_scope",
                         scopes) == 0)
        take_rest(&g);
    for (size_t i = 0; i < g.made.count; i++)
        finish_vertex(&g, g.made.items[i]);
}

void gk_graflo_vertex_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                           const gk_yaml *step) {
    static const char *const keys[] = {
        "vertex", "from",        "keep_fields",       "extraction_scope",
        "role",   "lookup_only", "identity_optional", NULL};
    gk_translator *tr = pipeline->tr;
    gk_manifest_enter_with_defaults(tr, step, "a vertex step", keys,
                                    (const char *[]){"find", NULL});
    gk_schema_vertex *type = gk_graflo_find_vertex(
        pipeline->manifest, gk_manifest_require(tr, step, "a vertex step", "vertex"));
    gather(pipeline, level, step, gk_manifest_map(tr, step, "from"),
           (gk_vertex_template){type, .role = gk_manifest_text(tr, step, "role")});
}

/* Returns a router's `from` for one type. A `from` that all types share gives each only the
 * properties that it declares. */
static const gk_yaml *router_from(gk_translator *tr, const gk_yaml *step,
                                  const gk_schema_vertex *type) {
    const gk_yaml *own =
        gk_manifest_map(tr, gk_manifest_map(tr, step, "vertex_from_map"), type->name);
    const gk_yaml *shared = gk_manifest_map(tr, step, "from");
    if (own || !shared) return own;
    gk_yaml *declared = gk_yaml_new_map(tr);
    for (size_t i = 0; i < shared->count; i++)
        if (gk_yaml_has(type->properties, gk_yaml_key(shared, i)->text))
            gk_yaml_set(tr, declared, gk_yaml_key(shared, i)->text, gk_yaml_value(shared, i));
    return declared;
}

void gk_graflo_router_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                           const gk_yaml *step) {
    static const char *const keys[] = {"type_field",  "type_map",         "from", "vertex_from_map",
                                       "keep_fields", "extraction_scope", "role", "lookup_only",
                                       NULL};
    gk_translator *tr = pipeline->tr;
    gk_manifest_enter_with_defaults(
        tr, step, "a router", keys,
        (const char *[]){"find", "type_map_only", "vertex_types", NULL});
    const char *field = gk_manifest_require(tr, step, "a router", "type_field");
    const char *role = gk_manifest_text(tr, step, "role");
    const gk_term *name =
        gk_graflo_map_value(tr, field, gk_graflo_lookup(pipeline, level, field, NULL),
                            gk_manifest_map(tr, step, "type_map"));
    gk_ptrs known = {0};
    for (size_t i = 0; i < pipeline->manifest->vertex_types.count; i++) {
        gk_schema_vertex *type = pipeline->manifest->vertex_types.items[i];
        gather(pipeline, level, step, router_from(tr, step, type),
               (gk_vertex_template){type, .role = role ? role : field, .router = step,
                                    .when = gk_term_make(tr, GK_BOOL, "@ = #", name, type->name)});
        gk_ptrs_add(tr, &known, gk_term_make(tr, GK_STRING, "#", type->name));
    }
    gk_ptrs_add(tr, &level->unrouted,
                gk_term_make(tr, GK_BOOL, "NOT coalesce(@, '') IN [@]", name,
                             gk_term_join(tr, &known, ", ")));
}
