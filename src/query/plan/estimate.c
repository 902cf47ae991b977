#include "query/plan/estimate.h"

#include <math.h>

#include "expr/eval/arithmetic.h"
#include "expr/eval/call.h"

static const double equal_selectivity = 0.01;
static const double bound_selectivity = 0.3;

/* What a constraint must be about to serve a search. With neither member set, that is the vertex's
 * id. */
typedef struct {
    const char *property;
    bool key; /* a constraint on key() will do */
} subject;

static bool constrains(const gk_property_filter *constraint, subject wanted) {
    if (constraint->on_key) return wanted.key;
    if (!constraint->subject) return !wanted.property && !wanted.key;
    return wanted.property && constraint->field &&
           strcmp(constraint->field->name, wanted.property) == 0;
}

/* Returns a constraint on the subject that has either relation, and whose value uses only known
 * slots, or NULL. */
static const gk_property_filter *usable(const gk_query_graph *match,
                                        const gk_pattern_vertex *vertex, subject wanted,
                                        gk_relation one, gk_relation other) {
    for (const gk_property_filter *at = vertex->constraints; at; at = at->next)
        if ((at->relation == one || at->relation == other) && constrains(at, wanted) &&
            !(gk_needed_slots(match, at->value) & ~match->known))
            return at;
    return NULL;
}

double gk_estimate_length(const gk_prepared *query, const gk_expr *list) {
    enum { USUAL_LENGTH = 10 };
    if (list->kind == GK_EXPR_PARAMETER && gk_parameter_at(query, list->slot)->length)
        return (double)gk_parameter_at(query, list->slot)->length;
    if (list->kind == GK_EXPR_LITERAL && list->value.type == GK_LIST)
        return (double)list->value.as.list.count;
    if (list->kind == GK_EXPR_LIST) return (double)list->count;
    if (!gk_is_call_of(list, "range")) return USUAL_LENGTH;
    int64_t range[] = {0, 0, 1};
    for (size_t i = 0; i < list->count; i++) {
        if (list->arguments[i]->kind != GK_EXPR_LITERAL || list->arguments[i]->value.type != GK_INT)
            return USUAL_LENGTH;
        range[i] = list->arguments[i]->value.as.integer;
    }
    return range[2] ? (double)gk_range_length(range[0], range[1], range[2]) : 0;
}

double gk_estimate_values(const gk_prepared *query, const gk_property_filter *constraint) {
    return constraint->relation == GK_IS_AMONG ? gk_estimate_length(query, constraint->value) : 1;
}

static double selectivity_of(const gk_prepared *query, const gk_property_filter *constraint) {
    if (!constraint) return 1;
    if (constraint->selectivity > 0) return constraint->selectivity;
    return constraint->relation == GK_FROM || constraint->relation == GK_UP_TO
               ? bound_selectivity
               : fmin(1, equal_selectivity * gk_estimate_values(query, constraint));
}

/* Plans a search of an index, or of the keys if that is NULL. It takes constraints for as many
 * leading parts as it can, but only one with a list of values. */
static gk_access seek(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                      const gk_key_space *space, const gk_index *index) {
    gk_access access = {index ? GK_ACCESS_INDEX : GK_ACCESS_KEY, space, index,
                        .rows = (double)(index ? index->count : space->count)};
    size_t parts = index ? index->property_count : space->key_count;
    gk_relation several = GK_IS_AMONG;
    double values = 1;
    for (; access.equal_count < parts; access.equal_count++) {
        subject part = {index               ? index->properties[access.equal_count]
                        : space->hidden_key ? NULL
                                            : space->key[access.equal_count].name,
                        !index && parts == 1};
        if (!part.property && !part.key) break;
        const gk_property_filter *equal = usable(match, vertex, part, GK_IS, GK_IS);
        if (!equal && (equal = usable(match, vertex, part, several, several))) several = GK_IS;
        if (!equal) {
            const gk_property_filter *prefix =
                usable(match, vertex, part, GK_STARTS_WITH, GK_STARTS_WITH);
            access.low = prefix ? prefix : usable(match, vertex, part, GK_FROM, GK_FROM);
            access.high = prefix ? prefix : usable(match, vertex, part, GK_UP_TO, GK_UP_TO);
            break;
        }
        access.equal[access.equal_count] = equal;
        values *= gk_estimate_values(match->query, equal);
        access.rows = sqrt(access.rows);
    }
    access.rows *= selectivity_of(match->query, access.low) *
                   (access.high == access.low ? 1 : selectivity_of(match->query, access.high));
    access.rows = values * (!index && access.equal_count == parts ? 1 : fmax(access.rows, 1.5));
    if (!access.equal_count && !access.low && !access.high) access.kind = GK_ACCESS_SCAN;
    return access;
}

/* Plans a search by key() where that is a list, so that one constraint gives all the parts. In a
 * space without keys, key() is null and nothing matches. */
static gk_access seek_whole_key(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                                const gk_key_space *space) {
    const gk_property_filter *whole =
        usable(match, vertex, (subject){.key = true}, GK_IS, GK_IS_AMONG);
    if (!whole) return (gk_access){.kind = GK_ACCESS_SCAN};
    return (gk_access){GK_ACCESS_KEY, space, .equal = {whole}, .equal_count = 1,
                       .rows = space->key_count ? gk_estimate_values(match->query, whole) : 0};
}

/* Returns whether an index is on properties of this key space. The parts of a hidden key do not
 * count as properties. */
static bool holds_properties(const gk_catalog *catalog, const gk_index *index,
                             const gk_key_space *space) {
    const gk_index_layout *layout = &catalog->layouts[index - catalog->indexes];
    for (size_t i = 0; space->hidden_key && i < index->property_count; i++)
        if (layout->parts[i].in_key) return false;
    return &catalog->spaces[layout->space] == space;
}

static void prefer(gk_access *best, gk_access other) {
    if (other.kind != GK_ACCESS_SCAN && (best->kind == GK_ACCESS_SCAN || other.rows < best->rows))
        *best = other;
}

static gk_access seek_best(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                           const gk_key_space *space) {
    const gk_catalog *catalog = match->query->graph.catalog;
    gk_access best = {GK_ACCESS_SCAN, space, .rows = (double)space->count};
    if (!vertex->constraints) return best;
    prefer(&best, seek(match, vertex, space, NULL));
    if (space->key_count != 1) prefer(&best, seek_whole_key(match, vertex, space));
    for (const gk_index *index = catalog->indexes;
         index < catalog->indexes + catalog->schema.index_count; index++)
        if (holds_properties(catalog, index, space))
            prefer(&best, seek(match, vertex, space, index));
    return best;
}

/* Plans a search for each side of an OR, if every one has a key or an index. `branches` may be
 * NULL. */
static gk_access seek_each(const gk_query_graph *match, const gk_alternatives *alternatives,
                           const gk_key_space *space, gk_access *branches) {
    gk_access all = {GK_ACCESS_UNION, space, .branches = branches, alternatives->count};
    for (size_t i = 0; i < alternatives->count; i++) {
        gk_access side =
            seek_best(match, &(gk_pattern_vertex){.constraints = alternatives->sides[i]}, space);
        all.rows += side.rows;
        if (side.kind == GK_ACCESS_SCAN || all.rows > (double)space->count / 4 + 1000)
            return (gk_access){.kind = GK_ACCESS_SCAN};
        if (branches) branches[i] = side;
    }
    return all;
}

/* Replaces a scan with a hash table on all that must equal a known value, or else on what must be
 * among some. It replaces a range only for a join, since a range is searched anew for each row. */
static void consider_hashing(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                             gk_access *access) {
    gk_access hashed = {GK_ACCESS_HASH, access->space, .rows = (double)access->space->count};
    bool joins = false;
    for (gk_relation relation = GK_IS; relation <= GK_IS_AMONG && !joins; relation++) {
        size_t count = 0;
        for (const gk_property_filter *at = vertex->constraints; at; at = at->next) {
            if (!at->subject || at->relation != relation ||
                gk_needed_slots(match, at->value) & ~match->known)
                continue;
            bool is_join = !gk_is_constant(at->value);
            if (relation == GK_IS_AMONG && (joins || (hashed.equal_count && !is_join))) continue;
            if (count < GK_MAX_KEY_PARTS) hashed.equal[relation == GK_IS ? count++ : 0] = at;
            hashed.equal_count = gk_max(count, 1);
            joins |= is_join;
        }
    }
    if (hashed.equal_count && (joins || access->kind == GK_ACCESS_SCAN)) *access = hashed;
}

/* With `keeps`, it also allocates the branches of a union, which only the operator needs. */
static bool choose_access(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                          const gk_key_space *space, bool keeps, gk_access *access) {
    if (!space) {
        const gk_property_filter *identity =
            usable(match, vertex, (subject){0}, GK_IS, GK_IS_AMONG);
        *access = (gk_access){GK_ACCESS_ID, .equal = {identity}, .equal_count = 1,
                              .rows = identity ? gk_estimate_values(match->query, identity) *
                                                     (1 + identity->by_edge)
                                               : 0};
        return identity;
    }
    *access = seek_best(match, vertex, space);
    for (const gk_alternatives *at = vertex->alternatives; at; at = at->next)
        prefer(access, seek_each(match, at, space,
                                 keeps ? gk_prepared_alloc(match->query, at->count, sizeof *access)
                                       : NULL));
    if (!access->equal_count && !access->branch_count) consider_hashing(match, vertex, access);
    return true;
}

bool gk_choose_access(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                      const gk_key_space *space, gk_access *access) {
    return choose_access(match, vertex, space, true, access);
}

static double estimate_search(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                              bool *is_hashed) {
    const gk_schema *schema = match->query->graph.schema;
    gk_access access;
    double rows = 0;
    *is_hashed = false;
    if (vertex->constraints && choose_access(match, vertex, NULL, false, &access))
        return access.rows;
    for (size_t i = 0; i < schema->key_space_count; i++) {
        if (!vertex->fits[i]) continue;
        choose_access(match, vertex, &schema->key_spaces[i], false, &access);
        *is_hashed |= access.kind == GK_ACCESS_HASH;
        rows += access.rows;
    }
    return rows;
}

double gk_estimate_search(const gk_query_graph *match, const gk_pattern_vertex *vertex) {
    bool is_hashed;
    return estimate_search(match, vertex, &is_hashed);
}

bool gk_is_hashed(const gk_query_graph *match, const gk_pattern_vertex *vertex) {
    bool is_hashed;
    estimate_search(match, vertex, &is_hashed);
    return is_hashed;
}

double gk_estimate_selectivity(const gk_query_graph *match, const gk_pattern_vertex *vertex) {
    double selectivity = 1;
    if (!vertex->constraints && !vertex->alternatives) return 1;
    for (const gk_property_filter *at = vertex->constraints; at; at = at->next)
        if (!(gk_needed_slots(match, at->value) & ~match->known))
            selectivity *= selectivity_of(match->query, at);
    double count = fmax(vertex->count, 1);
    return fmin(fmax(selectivity, 1 / count), gk_estimate_search(match, vertex) / count);
}

double gk_estimate_degree(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                          gk_direction direction) {
    const gk_schema *schema = match->query->graph.schema;
    const gk_pattern_vertex *from = edge->ends[direction == GK_OUT ? end : !end];
    const gk_pattern_vertex *to = edge->ends[direction == GK_OUT ? !end : end];
    double edges = 0;
    /* An edge that repeats passes through any key space, so the degree is an average over those. */
    double passed = 0;
    uint64_t seen = 0; /* key spaces, by their numbers modulo 64 */
    for (uint32_t type = edge->filter.first_type;
         gk_pattern_edge_goes(edge, end, direction) && type < edge->filter.end_type; type++) {
        for (size_t i = 0;
             edge->filter.types[type] && i < schema->edge_types[type].connection_count; i++) {
            const gk_connection *connection = &schema->edge_types[type].connections[i];
            if (edge->element->repeats || (from->fits[connection->from - schema->key_spaces] &&
                                           to->fits[connection->to - schema->key_spaces]))
                edges += (double)connection->count;
            const gk_key_space *near = direction == GK_OUT ? connection->from : connection->to;
            uint64_t bit = (uint64_t)1 << (near - schema->key_spaces) % 64;
            if (edge->element->repeats && !(seen & bit)) seen |= bit, passed += (double)near->count;
        }
    }
    return edges / fmax(edge->element->repeats ? passed : edge->ends[end]->count, 1);
}

double gk_estimate_total_degree(const gk_query_graph *match, const gk_pattern_edge *edge,
                                size_t end) {
    return gk_estimate_degree(match, edge, end, GK_OUT) +
           gk_estimate_degree(match, edge, end, GK_IN);
}

double gk_estimate_fanout(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end) {
    enum { USUAL_LENGTH = 6 };
    const gk_pattern_vertex *other = edge->ends[!end];
    double degree = gk_estimate_total_degree(match, edge, end);
    if (edge->element->repeats)
        degree =
            pow(fmax(degree, 1), (double)gk_min(edge->element->max_hops, USUAL_LENGTH)) + degree;
    if (edge->element->same_as != GK_NO_SLOT) degree = fmin(degree, 1);
    return degree * (gk_vertex_is_known(match, other) ? 1 / fmax(other->count, 1)
                                                      : gk_estimate_selectivity(match, other));
}
