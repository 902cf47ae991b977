#include "diff/edges.h"

#include "diff/unmatched.h"
#include "store/scan/reader.h"

typedef struct {
    gk_diff_side *side;
    const gk_diff_side *other;
    gk_walk *walk;
    gk_edge previous; /* This and `ahead` show whether `edge` has a parallel one. */
    gk_edge ahead;    /* its type is NULL after the last */
    bool ended;
    gk_unmatched edge;
} cursor;

static uint64_t class_of(const gk_diff_side *side, gk_id vertex) {
    return gk_load64(side->classes.map.data + 8 * vertex);
}

static bool are_parallel(const gk_edge *a, const gk_edge *b) {
    return a->type == b->type && a->from == b->from && a->to == b->to;
}

static bool identifies(const gk_edge_type *type, const char *name) {
    for (size_t i = 0; i < type->identity_count; i++)
        if (strcmp(type->identity[i], name) == 0) return true;
    return false;
}

/* An identity counts only where both stores agree on it. */
static bool has_identity(const cursor *at, const gk_edge_type *type) {
    const gk_edge_type *other =
        type->identity_count ? gk_schema_edge_type(at->other->schema, type->name) : NULL;
    bool same = other && other->identity_count == type->identity_count;
    for (size_t i = 0; same && i < type->identity_count; i++)
        same = identifies(other, type->identity[i]);
    return same;
}

static gk_status read_content(gk_diff *diff, cursor *at, const gk_edge *edge, gk_error *error) {
    const gk_dictionary *names = &at->side->store->catalog.dictionaries[GK_EDGE_PROPERTIES];
    bool identified = has_identity(at, edge->type);
    XXH128_hash_t identity = {0};
    diff->cells.size = 0;
    gk_status status = gk_columns_copy(&at->side->readers[0]->edge_columns, edge->id, NULL, NULL,
                                       &diff->cells, error);
    for (gk_bytes rest = gk_buf_bytes(&diff->cells); !status && rest.size;) {
        gk_cell cell = gk_cell_next(&rest);
        gk_content_add(&at->edge.content, names->hashes[cell.name], cell);
        if (identified && identifies(edge->type, names->names[cell.name]))
            gk_content_add(&identity, names->hashes[cell.name], cell);
    }
    at->edge.identity = identity.low64;
    at->edge.unique |= identified;
    return status;
}

static gk_status look_ahead(cursor *at, gk_error *error) {
    gk_status status = gk_walk_next(at->walk, &at->ahead, error);
    if (status) at->ahead.type = NULL;
    return status == GK_DONE ? GK_OK : status;
}

static bool has_keyless_end(const gk_unmatched *edge) {
    return (edge->classes[0] | edge->classes[1]) & GK_KEYLESS;
}

static gk_status advance(gk_diff *diff, cursor *at, gk_error *error) {
    gk_edge edge = at->ahead;
    at->ended = !edge.type;
    if (at->ended) return GK_OK;
    gk_status status = look_ahead(at, error);
    at->edge = (gk_unmatched){at->side->owners[1][edge.type - at->side->schema->edge_types],
                              {class_of(at->side, edge.from), class_of(at->side, edge.to)},
                              .unique = !are_parallel(&at->previous, &edge) &&
                                        !are_parallel(&edge, &at->ahead),
                              .ref = {edge.id, {edge.from, edge.to}}};
    at->previous = edge;
    if (!status) status = read_content(diff, at, &edge, error);
    at->edge.unique &= !has_keyless_end(&at->edge);
    return status ? status : gk_diff_count_step(diff, error);
}

static int compare_links(const gk_unmatched *a, const gk_unmatched *b) {
    int order = gk_compare_numbers(a->classes[0], b->classes[0]);
    if (!order) order = gk_compare_numbers(a->owner, b->owner);
    return order ? order : gk_compare_numbers(a->classes[1], b->classes[1]);
}

/* Returns which sides move on: the first if the result is below 0, the second if it is above, and
 * both at 0. */
static int choose(const cursor at[2]) {
    if (at[0].ended || at[1].ended) return at[0].ended ? 1 : -1;
    int order = compare_links(&at[0].edge, &at[1].edge);
    bool keyless[2] = {has_keyless_end(&at[0].edge), has_keyless_end(&at[1].edge)};
    return keyless[0] || keyless[1] ? keyless[1] - keyless[0] : order;
}

static gk_status walk_in_step(gk_diff *diff, cursor at[2], gk_error *error) {
    gk_status status = GK_OK;
    while (!status && !(at[0].ended && at[1].ended)) {
        int order = choose(at);
        bool same = !order && !compare_links(&at[0].edge, &at[1].edge) &&
                    XXH128_isEqual(at[0].edge.content, at[1].edge.content);
        for (size_t side = order > 0; !status && side <= (order >= 0); side++) {
            if (!same) status = gk_unmatched_add(diff, side, &at[side].edge, error);
            if (!status) status = advance(diff, &at[side], error);
        }
    }
    return status;
}

gk_status gk_diff_edges(gk_diff *diff, gk_error *error) {
    cursor at[2] = {{&diff->sides[0], .other = &diff->sides[1]},
                    {&diff->sides[1], .other = &diff->sides[0]}};
    gk_status status = GK_OK;
    for (cursor *own = at; !status && own < at + 2; own++) {
        status = gk_walk_open(own->side->store, &own->walk, error);
        if (!status) status = gk_walk_start_all(own->walk, error);
        if (!status) status = look_ahead(own, error);
        if (!status) status = advance(diff, own, error);
    }
    if (!status) status = walk_in_step(diff, at, error);
    gk_walk_close(at[0].walk);
    gk_walk_close(at[1].walk);
    return status;
}
