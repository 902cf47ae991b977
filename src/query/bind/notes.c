#include "query/bind/notes.h"

#include "base/text.h"
#include "expr/eval/call.h"

/* A strict query must be searched for mistakes however many notes it has. */
static bool is_full(const gk_prepared *query) {
    return GK_LENGTH(char *, &query->notes) == GK_MAX_NOTES && !query->options.strict;
}

/* Adds a note unless the query has it already. A NULL note means that formatting it ran out of
 * memory. */
static bool add_once(gk_prepared *query, gk_note_kind kind, const gk_expr *place,
                     const char *note) {
    if (GK_LENGTH(char *, &query->notes) == GK_MAX_NOTES) return true;
    for (size_t i = 0; note && i < GK_LENGTH(char *, &query->notes); i++)
        if (strcmp(GK_ITEMS(const char *, &query->notes)[i], note) == 0) return true;
    query->note_subjects[GK_LENGTH(char *, &query->notes)] = (gk_note_subject){kind, place->offset};
    gk_buf_add(&query->notes, &note, sizeof note);
    return (note && !query->notes.failed) || gk_eval_fail_memory(&query->eval);
}

/* Adds a note about `place`, or fails with it there if the query is strict. */
static bool add_or_fail(gk_prepared *query, gk_note_kind kind, const gk_expr *place,
                        const char *note) {
    return note && query->options.strict ? gk_prepared_fail(query, place->offset, "%s", note)
                                         : add_once(query, kind, place, note);
}

static void offer_names(const gk_graph *graph, gk_dictionary_id id, gk_nearest *nearest) {
    for (size_t i = 0; i < graph->catalog->dictionaries[id].count; i++)
        gk_nearest_offer(nearest, graph->catalog->dictionaries[id].names[i]);
    for (size_t i = 0; id == GK_VERTEX_PROPERTIES && i < graph->schema->key_space_count; i++) {
        const gk_key_space *space = &graph->schema->key_spaces[i];
        for (size_t part = 0; !space->hidden_key && part < space->key_count; part++)
            gk_nearest_offer(nearest, space->key[part].name);
    }
}

static bool is_in_hidden_key(const gk_schema *schema, const char *name) {
    for (size_t i = 0; i < schema->key_space_count; i++) {
        const gk_key_space *space = &schema->key_spaces[i];
        for (size_t part = 0; space->hidden_key && part < space->key_count; part++)
            if (strcmp(space->key[part].name, name) == 0) return true;
    }
    return false;
}

/* Returns NULL when out of memory. */
static const char *describe_missing(gk_prepared *query, gk_dictionary_id id, const char *name) {
    static const char *const kinds[] = {"label", "vertex property", "edge type", "edge property"};
    gk_nearest nearest = {.wanted = name};
    if (id == GK_VERTEX_PROPERTIES && is_in_hidden_key(query->graph.schema, name))
        return gk_arena_format(
            &query->arena,
            "the store has no vertex property %s; for the key of that name, use key(n)",
            gk_quote_name(name).text);
    offer_names(&query->graph, id, &nearest);
    bool typo = nearest.best && gk_nearest_is_slip(&nearest);
    return gk_arena_format(&query->arena, "the store has no %s %s%s%s", kinds[id],
                           gk_quote_name(name).text, typo ? "; the nearest is " : "",
                           typo ? gk_quote_name(nearest.best).text : "");
}

static bool note_missing(gk_prepared *query, const gk_expr *place, gk_dictionary_id id,
                         const char *name) {
    gk_note_kind kind = id == GK_LABELS       ? GK_NOTE_LABEL
                        : id == GK_EDGE_TYPES ? GK_NOTE_EDGE_TYPE
                                              : GK_NOTE_PROPERTY;
    return is_full(query) || add_or_fail(query, kind, place, describe_missing(query, id, name));
}

bool gk_note_label(gk_prepared *query, const gk_expr *label, gk_type owner) {
    const gk_schema *schema = query->graph.schema;
    const gk_label *of_vertices = owner == GK_EDGE ? NULL : gk_schema_label(schema, label->name);
    const gk_edge_type *of_edges =
        owner == GK_VERTEX ? NULL : gk_schema_edge_type(schema, label->name);
    if (!of_vertices && !of_edges)
        return note_missing(query, label, owner == GK_EDGE ? GK_EDGE_TYPES : GK_LABELS,
                            label->name);
    if ((of_vertices && of_vertices->count) || (of_edges && of_edges->count)) return true;
    return add_once(query, of_vertices ? GK_NOTE_LABEL : GK_NOTE_EDGE_TYPE, label,
                    gk_arena_format(&query->arena, "the store has no %s %s",
                                    gk_quote_name(label->name).text,
                                    of_vertices ? "vertices" : "edges"));
}

/* Returns whether a key space may have vertices with these labels. `labels` may be NULL. */
static bool may_be_in(gk_prepared *query, const gk_expr *labels, const gk_key_space *space) {
    return !labels || gk_labels_of_space(&query->graph, labels, space) != GK_FALSE;
}

/* A search of the schema for one property, with a type that compares with the type `given`. Any
 * type will do if that is GK_NULL. */
typedef struct {
    const char *name;
    gk_type given;
    gk_type stored;     /* the last type that was found */
    bool compares;      /* some type that was found compares with `given` */
    uint64_t elements;  /* the vertices or edges that the search has covered */
    const char *owner;  /* the key space or edge type that it covered last */
    gk_nearest nearest; /* It is offered the other names, if its `wanted` is set. */
} property_search;

static void consider(property_search *search, const char *name, gk_type type) {
    if (strcmp(name, search->name) != 0) {
        if (search->nearest.wanted) gk_nearest_offer(&search->nearest, name);
        return;
    }
    search->stored = type;
    search->compares |= !search->given || type == search->given || type == GK_JSON ||
                        (gk_type_is_number(type) && gk_type_is_number(search->given));
}

static void consider_uses(property_search *search, const char *owner, uint64_t elements,
                          const gk_property_use *uses, size_t count) {
    search->owner = owner;
    search->elements += elements;
    for (size_t i = 0; !search->compares && i < count; i++)
        consider(search, uses[i].name, uses[i].type);
}

/* Searches the key spaces or the edge types that may pass a test of labels, which may be NULL. */
static bool search_schema(gk_prepared *query, gk_type owner, const gk_expr *labels,
                          property_search *search) {
    const gk_schema *schema = query->graph.schema;
    bool vertex = owner == GK_VERTEX;
    size_t count = vertex ? schema->key_space_count : schema->edge_type_count;
    for (size_t i = 0; !search->compares && i < count; i++) {
        if (!gk_eval_tick(&query->eval)) return false;
        if (vertex && may_be_in(query, labels, &schema->key_spaces[i])) {
            const gk_key_space *space = &schema->key_spaces[i];
            for (size_t part = 0; !space->hidden_key && part < space->key_count; part++)
                consider(search, space->key[part].name, space->key[part].type);
            consider_uses(search, space->name, space->count, space->properties,
                          space->property_count);
        } else if (!vertex && (!labels || gk_labels_of_type(labels, &schema->edge_types[i]))) {
            const gk_edge_type *type = &schema->edge_types[i];
            consider_uses(search, type->name, type->count, type->properties, type->property_count);
        }
    }
    return true;
}

static gk_dictionary_id properties_of(gk_type owner) {
    return owner == GK_EDGE ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES;
}

bool gk_note_strict_errors(gk_prepared *query, gk_property_name *field) {
    for (gk_type owner = GK_VERTEX; query->options.strict && owner <= GK_EDGE; owner++)
        if (!gk_property_is_known(field, owner) &&
            !(field->strict_errors[owner == GK_EDGE] =
                  describe_missing(query, properties_of(owner), field->name)))
            return gk_eval_fail_memory(&query->eval);
    return !query->failure.status;
}

/* Notes a known property that none of the elements has which pass a test of labels. If no other has
 * it either, then its column was empty in the input, which is no fault of the query's. */
static bool note_absent(gk_prepared *query, const gk_expr *access, gk_type owner,
                        const gk_expr *labels, const char *name) {
    const char *kind = owner == GK_VERTEX ? "vertex" : "edge";
    property_search own = {name, .nearest.wanted = name};
    property_search all = {.name = name};
    if (!search_schema(query, owner, labels, &own) || !search_schema(query, owner, NULL, &all))
        return false;
    if (!labels || !all.compares)
        return add_once(query, GK_NOTE_PROPERTY, access,
                        gk_arena_format(&query->arena, "no %s has a value for the property %s",
                                        kind, gk_quote_name(name).text));
    bool typo = gk_nearest_is_slip(&own.nearest);
    return add_or_fail(query, GK_NOTE_PROPERTY, access,
                       gk_arena_format(&query->arena, "no %s %s has the property %s; %s %s",
                                       labels->name ? gk_quote_name(labels->name).text : "such",
                                       kind, gk_quote_name(name).text,
                                       typo ? "the nearest is" : "it belongs to",
                                       gk_quote_name(typo ? own.nearest.best : all.owner).text));
}

bool gk_note_property(gk_prepared *query, const gk_expr *access, gk_type owner,
                      const gk_expr *labels) {
    gk_property_name *field = access->annotation;
    property_search search = {.name = field->name};
    if (is_full(query)) return true;
    if (!search_schema(query, owner, labels, &search)) return false;
    field->has_payloads = !gk_type_code_is_word((gk_type_code)search.stored);
    /* A store need not know the properties of a label that has no vertices. */
    if (search.compares || (labels && !search.elements && query->options.strict)) return true;
    if (!gk_property_is_known(field, owner))
        return note_missing(query, access, properties_of(owner), field->name);
    return !search.elements || note_absent(query, access, owner, labels, field->name);
}

/* Returns whether a query writes the type's values as literals, without calling a function. */
static bool has_literals(gk_type type) {
    return type <= GK_BOOL;
}

static const char *remedy(gk_prepared *query, gk_type stored, gk_type given) {
    if (stored == GK_LIST) return "to look among its items, use IN";
    if (stored == GK_STRING)
        return has_literals(given) ? "put the value in quotes" : "give a string";
    if (has_literals(stored) && given == GK_STRING) return "leave the quotes off";
    if (has_literals(stored) || stored == GK_POINT) return "give a value of its type";
    return gk_arena_format(&query->arena, "write %s('...')",
                           gk_type_code_name((gk_type_code)stored));
}

/* Sets `stored` to one of the types that a vertex's or edge's property has, if none of them
 * compares with `given`. Otherwise it sets GK_NULL. */
static bool find_type_mismatch(gk_prepared *query, const gk_expr *property, gk_type given,
                               gk_type *stored) {
    *stored = GK_NULL;
    if (property->kind != GK_EXPR_PROPERTY || property->arguments[0]->kind != GK_EXPR_VARIABLE ||
        given == GK_NULL || is_full(query))
        return true;
    const gk_variable *owner = gk_variable_at(query, property->arguments[0]->slot);
    if (!gk_type_is_element(owner->static_type.type)) return true;
    property_search search = {property->name, .given = given};
    if (!search_schema(query, owner->static_type.type, owner->labels, &search)) return false;
    if (!search.compares) *stored = search.stored;
    return true;
}

bool gk_note_types(gk_prepared *query, const gk_expr *property, gk_type given) {
    gk_type stored;
    if (!find_type_mismatch(query, property, given, &stored)) return false;
    if (!stored) return true;
    const char *advice = remedy(query, stored, given);
    return add_or_fail(
        query, GK_NOTE_MISMATCH, property,
        !advice ? NULL
                : gk_arena_format(
                      &query->arena,
                      "the property %s has the type %s, which no %s equals or bounds; %s",
                      gk_quote_name(property->name).text, gk_type_code_name((gk_type_code)stored),
                      gk_type_code_name((gk_type_code)given), advice));
}

/* Returns the type of a literal, of a parameter, or of a call such as date(...) that is named after
 * the type that it makes. For anything else it returns GK_NULL. */
static gk_type type_of_constant(const gk_prepared *query, const gk_expr *expr) {
    if (expr->kind == GK_EXPR_PARAMETER) return gk_parameter_at(query, expr->slot)->type;
    for (gk_type type = GK_DATE; type <= GK_DURATION; type++)
        if (gk_is_call_of(expr, gk_type_code_name((gk_type_code)type))) return type;
    return expr->kind == GK_EXPR_LITERAL ? expr->value.type : GK_NULL;
}

bool gk_note_comparison(gk_prepared *query, const gk_expr *comparison) {
    gk_expr *const *at = comparison->arguments;
    for (size_t i = 0; i + 2 < comparison->count; i += 2)
        if (!gk_note_types(query, at[i], type_of_constant(query, at[i + 2])) ||
            !gk_note_types(query, at[i + 2], type_of_constant(query, at[i])))
            return false;
    return true;
}

bool gk_note_text_test(gk_prepared *query, const gk_expr *test) {
    gk_type stored;
    if (!find_type_mismatch(query, test->arguments[0], GK_STRING, &stored)) return false;
    return !stored ||
           add_or_fail(
               query, GK_NOTE_MISMATCH, test->arguments[0],
               gk_arena_format(&query->arena,
                               "the property %s has the type %s, which passes no test of text; %s",
                               gk_quote_name(test->arguments[0]->name).text,
                               gk_type_code_name((gk_type_code)stored),
                               stored == GK_LIST ? remedy(query, stored, GK_STRING)
                                                 : "put toString() around it"));
}

/* Returns the first edge type that has edges between vertices with these labels, or NULL. */
static const gk_edge_type *type_between(gk_prepared *query, const gk_expr *types,
                                        const gk_expr *from, const gk_expr *to) {
    const gk_schema *schema = query->graph.schema;
    for (const gk_edge_type *type = schema->edge_types;
         type < schema->edge_types + schema->edge_type_count && gk_eval_tick(&query->eval);
         type++) {
        if (types && !gk_labels_of_type(types, type)) continue;
        for (size_t i = 0; i < type->connection_count; i++)
            if (may_be_in(query, from, type->connections[i].from) &&
                may_be_in(query, to, type->connections[i].to))
                return type;
    }
    return NULL;
}

static bool note_arrow(gk_prepared *query, const gk_pattern_part *left,
                       const gk_pattern_part *edge) {
    if (edge->arrow == GK_EITHER_WAY || edge->repeats || is_full(query)) return true;
    const gk_expr *ends[] = {gk_variable_at(query, left->variable->slot)->labels,
                             gk_variable_at(query, edge->next->variable->slot)->labels};
    const gk_expr *from = ends[edge->arrow == GK_LEFTWARD];
    const gk_expr *to = ends[edge->arrow == GK_RIGHTWARD];
    const gk_edge_type *reverse = type_between(query, edge->types, from, to)
                                      ? NULL
                                      : type_between(query, edge->types, to, from);
    if (!reverse) return !query->failure.status;
    return add_once(
        query, GK_NOTE_MISMATCH, left->variable,
        gk_arena_format(
            &query->arena,
            "the %s edges between these vertices all go the other way; turn the arrow round",
            gk_quote_name(reverse->name).text));
}

bool gk_note_arrows(gk_prepared *query, const gk_clause *match) {
    for (const gk_pattern *pattern = match->patterns; pattern; pattern = pattern->next)
        for (const gk_pattern_part *at = pattern->elements; at->next; at = at->next->next)
            if (!note_arrow(query, at, at->next)) return false;
    return true;
}
