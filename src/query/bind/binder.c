/* The scopes of statements, clauses and subqueries. */
#include "query/bind/binder.h"

#include "base/text.h"
#include "query/bind/notes.h"

enum { MAX_PATTERN_SLOTS = 128 }; /* the bits of a gk_slot_set */

static bool declare(gk_binder *binder, const char *name, size_t offset, size_t *slot,
                    gk_static_type static_type) {
    if (gk_symbol_find(binder->scope, name))
        return gk_query_fail(binder->query, offset,
                             "there is a variable %s already; choose another name",
                             gk_quote_name(name).text);
    return gk_binder_add_name(binder, name, slot, static_type);
}

static bool declare_variable(gk_binder *binder, gk_expr *variable, gk_static_type static_type,
                             bool certain) {
    variable->slot = GK_NO_SLOT;
    if (!declare(binder, variable->name, variable->offset, &variable->slot, static_type))
        return false;
    gk_query_variable(binder->query, variable->slot)->not_null = certain;
    return true;
}

/* An edge from an earlier clause still gets a slot of its own, which must come out the same. */
static bool bind_element(gk_binder *binder, const gk_clause *clause, gk_pattern_part *element,
                         bool is_edge) {
    gk_query *query = binder->query;
    gk_expr *variable = element->variable;
    gk_static_type static_type = !is_edge           ? (gk_static_type){.type = GK_VERTEX}
                                 : element->repeats ? (gk_static_type){GK_LIST, GK_EDGE}
                                                    : (gk_static_type){.type = GK_EDGE};
    const gk_symbol *known = gk_symbol_find(binder->scope, variable->name);
    if (element->types && !gk_bind_labels(binder, element->types, GK_EDGE_TYPES)) return false;
    if (!known) {
        if (!declare_variable(binder, variable, static_type, !clause->optional)) return false;
        gk_query_variable(query, variable->slot)->labels = element->types;
        return true;
    }
    gk_variable *old = gk_query_variable(query, known->slot);
    if (old->static_type.type && old->static_type.type != static_type.type)
        return gk_query_fail(
            query, variable->offset,
            "%s has the type %s, but here it needs the type %s; choose another name",
            gk_quote_name(variable->name).text,
            gk_type_code_name((gk_type_code)old->static_type.type),
            gk_type_code_name((gk_type_code)static_type.type));
    if (is_edge && known->slot >= clause->first_slot)
        return gk_query_fail(query, variable->offset,
                             "one MATCH never takes an edge twice; choose another name than %s",
                             gk_quote_name(variable->name).text);
    old->uses += known->slot < clause->first_slot;
    *(is_edge ? &element->same_as : &variable->slot) = known->slot;
    return !is_edge || gk_binder_new_slot(binder, &variable->slot, static_type);
}

/* Remembers the first test of labels that a clause has for each of its own variables. */
static void keep_labels(gk_query *query, const gk_clause *clause, const gk_expr *variable,
                        const gk_expr *test) {
    if (variable->kind != GK_EXPR_VARIABLE || variable->slot < clause->first_slot) return;
    gk_variable *own = gk_query_variable(query, variable->slot);
    if (!own->labels) own->labels = test;
}

static bool bind_conditions(gk_binder *binder, gk_clause *clause) {
    for (gk_item *item = clause->items; item; item = item->next) {
        gk_expr *expr = item->expr;
        if (!(item->name ? gk_bind_expr : gk_bind_test)(binder, expr)) return false;
        if (item->name) item->slot = gk_symbol_find(binder->scope, item->name)->slot;
        if (expr->kind == GK_EXPR_LABELS)
            keep_labels(binder->query, clause, expr->arguments[0], expr->arguments[1]);
    }
    return true;
}

static bool bind_match(gk_binder *binder, gk_clause *clause) {
    bool bound = true;
    size_t elements = 0;
    for (gk_pattern *pattern = clause->patterns; bound && pattern; pattern = pattern->next) {
        bool is_edge = false;
        for (gk_pattern_part *at = pattern->elements; bound && at;
             at = at->next, is_edge = !is_edge, elements++)
            bound = bind_element(binder, clause, at, is_edge);
        if (!pattern->variable) continue;
        bound = bound && declare_variable(binder, pattern->variable,
                                          (gk_static_type){.type = GK_PATH}, false);
        elements++;
    }
    if (elements > MAX_PATTERN_SLOTS)
        return gk_query_fail(
            binder->query, clause->offset,
            "this has more than 128 vertices, edges and paths, which is the limit for one MATCH");
    return bound &&
           gk_binder_new_slot(binder, &clause->weight_slot, (gk_static_type){.type = GK_INT}) &&
           bind_conditions(binder, clause) && gk_note_arrows(binder->query, clause);
}

static bool bind_unwind(gk_binder *binder, gk_clause *clause) {
    gk_item *item = clause->items;
    return gk_bind_expr(binder, item->expr) &&
           declare(binder, item->name, clause->offset, &item->slot,
                   (gk_static_type){.type = gk_static_type_of(binder->query, item->expr).item}) &&
           gk_bind_test(binder, clause->where);
}

static bool bind_statement(const gk_binder *binder, gk_statement *statement,
                           const gk_symbol *for_first_with);

/* Without a list of what it imports, only a WITH at its start sees the variables outside. */
static bool bind_call(gk_binder *binder, gk_clause *clause) {
    gk_binder inner = {binder->query, .scope = clause->star ? binder->scope : NULL};
    bool bound = true;
    for (gk_item *item = clause->items; bound && item; item = item->next)
        bound = gk_bind_expr(binder, item->expr) &&
                gk_binder_add_name(&inner, item->name, &item->expr->slot,
                                   (gk_static_type){.type = GK_NULL});
    bound = bound && bind_statement(&inner, clause->body, clause->imports ? NULL : binder->scope);
    for (gk_item *column = bound ? clause->body->columns : NULL; bound && column;
         column = column->next)
        bound = declare(binder, column->name, clause->offset, &column->slot,
                        (gk_static_type){.type = GK_NULL});
    for (size_t slot = clause->first_slot;
         clause->optional && slot < gk_query_slot_count(binder->query); slot++)
        gk_query_variable(binder->query, slot)->not_null = false;
    return bound;
}

static bool bind_clause(gk_binder *binder, gk_clause *clause) {
    binder->query->compiler.offset = clause->offset;
    clause->first_slot = gk_query_slot_count(binder->query);
    size_t random_calls = binder->query->random_calls;
    bool bound = (clause->kind == GK_MATCH    ? bind_match
                  : clause->kind == GK_UNWIND ? bind_unwind
                  : clause->kind == GK_CALL   ? bind_call
                                              : gk_bind_projection)(binder, clause);
    clause->end_slot = gk_query_slot_count(binder->query);
    if (!clause->aggregates && !clause->distinct)
        clause->is_random = binder->query->random_calls != random_calls;
    return bound;
}

static const gk_item *item_named(const gk_item *items, const char *name) {
    while (items && strcmp(items->name, name) != 0)
        items = items->next;
    return items;
}

/* Lists a branch's results in the order of the first branch's. */
static bool align_columns(gk_query *query, const gk_statement *first, gk_statement *branch,
                          const gk_clause *last) {
    const gk_item *own = last->kind == GK_RETURN ? last->items : NULL;
    const gk_item *model = branch == first ? own : first->returned;
    gk_item **end = &branch->returned;
    bool alike = gk_item_list_length(model) == gk_item_list_length(own);
    for (; alike && model; model = model->next, end = &(*end)->next) {
        const gk_item *item = item_named(own, model->name);
        if (!gk_eval_tick(&query->eval) || !(*end = gk_query_alloc(query, 1, sizeof **end)))
            return false;
        if ((alike = item)) **end = (gk_item){.name = item->name, .slot = item->slot};
    }
    return alike ||
           gk_query_fail(query, last->offset,
                         "the parts of a UNION need the same columns; name them alike with AS");
}

/* Those of a UNION have slots of their own. */
static bool make_columns(gk_binder *binder, gk_statement *statement) {
    gk_item **end = &statement->columns;
    for (const gk_item *item = statement->returned; item; item = item->next, end = &(*end)->next) {
        if (!(*end = gk_query_alloc(binder->query, 1, sizeof **end))) return false;
        **end = (gk_item){.name = item->name, .slot = item->slot};
        if ((statement->next || item->slot < statement->first_slot) &&
            !gk_binder_new_slot(binder, &(*end)->slot, (gk_static_type){.type = GK_NULL}))
            return false;
    }
    return true;
}

static bool bind_statement(const gk_binder *binder, gk_statement *statement,
                           const gk_symbol *for_first_with) {
    gk_query *query = binder->query;
    gk_binder own = {query, .outer = binder->scope, .first_slot = gk_query_slot_count(query)};
    gk_statement *branch = statement;
    do {
        gk_clause *clause = branch->clauses;
        branch->first_slot = own.first_slot;
        own.scope = for_first_with && clause->kind == GK_WITH ? for_first_with : binder->scope;
        while (bind_clause(&own, clause) && clause->next)
            clause = clause->next;
        if (query->failure.status || !align_columns(query, statement, branch, clause)) return false;
    } while ((branch = branch->next));
    return make_columns(&own, statement);
}

static bool check_pattern(gk_binder *binder, const gk_subquery *subquery) {
    const gk_clause *match = subquery->body->clauses;
    if (match->next)
        return !match->next->aggregates ||
               gk_query_fail(binder->query, subquery->expr->offset,
                             "a pattern comprehension cannot aggregate; use COLLECT { }");
    for (const gk_pattern_part *at = match->patterns->elements; at; at = at->next)
        if (!gk_is_unnamed(at->variable->name) &&
            !gk_symbol_find(binder->scope, at->variable->name))
            return gk_query_fail(
                binder->query, at->variable->offset,
                "a pattern as a test cannot bring in the variable %s; put it in EXISTS { }",
                gk_quote_name(at->variable->name).text);
    return true;
}

/* What it uses from outside shows in the counts of uses, and becomes the arguments of its node. */
bool gk_bind_subquery(gk_binder *binder, gk_subquery *subquery) {
    gk_query *query = binder->query;
    gk_expr *expr = (gk_expr *)subquery->expr;
    size_t count = 0;
    size_t random_calls = query->random_calls;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        count++;
    size_t *uses = gk_query_alloc(query, count, sizeof *uses);
    expr->arguments = gk_query_alloc(query, count, sizeof(void *));
    if (!uses || !expr->arguments) return false;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        uses[--count] = gk_query_variable(query, at->slot)->uses;
    if (!bind_statement(binder, subquery->body, NULL) ||
        (subquery->is_pattern && !check_pattern(binder, subquery)))
        return false;
    if (subquery->kind == GK_ROW_COUNT && subquery->body->distinct && !subquery->body->columns)
        return gk_query_fail(
            query, expr->offset,
            "a UNION needs a RETURN to tell rows apart; add one, or use UNION ALL");
    if (subquery->kind == GK_ALL_VALUES && gk_item_list_length(subquery->body->columns) != 1)
        return gk_query_fail(query, expr->offset, "COLLECT needs a RETURN of one column");
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        count++;
    for (const gk_symbol *at = binder->scope; at; at = at->earlier)
        if (uses[--count] != gk_query_variable(query, at->slot)->uses)
            expr->arguments[expr->count++] = gk_binder_reference(binder, at, expr->offset);
    subquery->is_random = random_calls != query->random_calls;
    subquery->next = query->subqueries;
    query->subqueries = subquery;
    return !query->failure.status;
}

bool gk_bind_query(gk_query *query, gk_statement *statement) {
    return bind_statement(&(gk_binder){.query = query}, statement, NULL);
}
