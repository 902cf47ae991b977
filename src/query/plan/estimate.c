#include "query/plan/estimate.h"

#include <math.h>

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

static double value_count(const gk_property_filter *constraint) {
    const gk_value *list = &constraint->value->value;
    return constraint->relation != GK_IS_AMONG ? 1
           : constraint->value->kind == GK_EXPR_LITERAL && list->type == GK_LIST
               ? (double)list->as.list.count
               : 10;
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
        values *= value_count(equal);
        access.rows = sqrt(access.rows);
    }
    access.rows *= (access.low ? bound_selectivity : 1) * (access.high ? bound_selectivity : 1);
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
                       .rows = space->key_count ? value_count(whole) : 0};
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

bool gk_choose_access(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                      const gk_key_space *space, gk_access *access) {
    const gk_catalog *catalog = match->query->graph.catalog;
    if (!space) {
        const gk_property_filter *identity =
            usable(match, vertex, (subject){0}, GK_IS, GK_IS_AMONG);
        *access =
            (gk_access){GK_ACCESS_ID, .equal = {identity}, .equal_count = 1,
                        .rows = identity ? value_count(identity) * (1 + identity->by_edge) : 0};
        return identity;
    }
    *access = (gk_access){GK_ACCESS_SCAN, space, .rows = (double)space->count};
    if (!vertex->constraints) return true;
    prefer(access, seek(match, vertex, space, NULL));
    if (space->key_count != 1) prefer(access, seek_whole_key(match, vertex, space));
    for (const gk_index *index = catalog->indexes;
         index < catalog->indexes + catalog->schema.index_count; index++)
        if (holds_properties(catalog, index, space))
            prefer(access, seek(match, vertex, space, index));
    for (const gk_property_filter *at = vertex->constraints; at && access->kind == GK_ACCESS_SCAN;
         at = at->next)
        if (at->subject && gk_relation_is_exact(at->relation) &&
            !(gk_needed_slots(match, at->value) & ~match->known))
            *access = (gk_access){GK_ACCESS_HASH, space, .equal = {at}, .equal_count = 1,
                                  .rows = access->rows};
    return true;
}

double gk_estimate_search(const gk_query_graph *match, const gk_pattern_vertex *vertex) {
    const gk_schema *schema = match->query->graph.schema;
    gk_access access;
    double rows = 0;
    if (gk_choose_access(match, vertex, NULL, &access)) return access.rows;
    for (size_t i = 0; i < schema->key_space_count; i++)
        if (vertex->spaces[i] != GK_FALSE &&
            gk_choose_access(match, vertex, &schema->key_spaces[i], &access))
            rows += access.rows;
    return rows;
}

double gk_estimate_selectivity(const gk_query_graph *match, const gk_pattern_vertex *vertex) {
    double selectivity = 1;
    for (const gk_property_filter *at = vertex->constraints; at; at = at->next)
        if (!(gk_needed_slots(match, at->value) & ~match->known))
            selectivity *= at->relation == GK_FROM || at->relation == GK_UP_TO
                               ? bound_selectivity
                               : fmin(1, equal_selectivity * value_count(at));
    double count = fmax(vertex->count, 1);
    return fmin(fmax(selectivity, 1 / count), gk_estimate_search(match, vertex) / count);
}

double gk_estimate_degree(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                          gk_direction direction) {
    const gk_schema *schema = match->query->graph.schema;
    const gk_pattern_vertex *from = edge->ends[direction == GK_OUT ? end : !end];
    const gk_pattern_vertex *to = edge->ends[direction == GK_OUT ? !end : end];
    double edges = 0;
    for (uint32_t type = edge->filter.first_type;
         gk_pattern_edge_goes(edge, end, direction) && type < edge->filter.end_type; type++) {
        for (size_t i = 0;
             edge->filter.types[type] && i < schema->edge_types[type].connection_count; i++) {
            const gk_connection *connection = &schema->edge_types[type].connections[i];
            if (edge->element->repeats || (from->spaces[connection->from - schema->key_spaces] &&
                                           to->spaces[connection->to - schema->key_spaces]))
                edges += (double)connection->count;
        }
    }
    return edges /
           fmax(edge->element->repeats ? (double)schema->vertices : edge->ends[end]->count, 1);
}

double gk_estimate_fanout(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end) {
    enum { USUAL_LENGTH = 6 };
    const gk_pattern_vertex *other = edge->ends[!end];
    double degree =
        gk_estimate_degree(match, edge, end, GK_OUT) + gk_estimate_degree(match, edge, end, GK_IN);
    if (edge->element->repeats)
        degree = pow(1 + degree, (double)gk_min(edge->element->max_hops, USUAL_LENGTH));
    if (edge->element->same_as != GK_NO_SLOT) degree = fmin(degree, 1);
    return degree * (gk_vertex_is_known(match, other) ? 1 / fmax(other->count, 1)
                                                      : gk_estimate_selectivity(match, other));
}
