#include "diff/vertices.h"

#include "diff/unmatched.h"
#include "store/scan/reader.h"
#include "value/key.h"

/* A position in a key space of one store. The store may lack that key space. */
typedef struct {
    gk_diff_side *side;
    const gk_key_space *space;
    gk_id id;
    gk_id end;
    XXH128_hash_t shared; /* the content that all its vertices have */
    XXH128_hash_t content;
    gk_bytes key;
    const gk_key_space *key_form; /* the other store's space, if keys must be encoded as in that */
    gk_buf recoded;
} cursor;

static uint64_t hash_name(const char *name) {
    return gk_hash(gk_bytes_of(name), 0);
}

static cursor start(gk_diff_side *side, const char *name) {
    const gk_key_space *space = gk_schema_key_space(side->schema, name);
    if (!space) return (cursor){.side = side};
    cursor at = {side, space, space->first, .end = space->first + space->count};
    for (size_t i = 0; i < space->label_count; i++)
        gk_content_add(&at.shared, hash_name(space->labels[i]), (gk_cell){.code = GK_LABEL});
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        gk_content_add(&at.shared, hash_name(space->key[i].name),
                       (gk_cell){0, GK_NULL, {(const uint8_t *)&i, sizeof i}});
    return at;
}

static gk_status load_key(cursor *at, gk_error *error) {
    gk_reader *reader = at->side->readers[0];
    if (!at->key_form) {
        gk_status status = gk_keys_move_to(&reader->keys, at->id, error);
        at->key = gk_buf_bytes(&reader->keys.key);
        return status;
    }
    gk_vertex vertex;
    gk_status status = gk_reader_key(reader, at->id, &vertex, error);
    if (status) return status;
    at->recoded.size = 0;
    gk_key_add(&at->recoded, at->key_form, vertex.key);
    at->key = gk_buf_bytes(&at->recoded);
    return gk_buf_check(&at->recoded, error);
}

static gk_status load(gk_diff *diff, cursor *at, gk_error *error) {
    gk_reader *reader = at->side->readers[0];
    const gk_dictionary *names = at->side->store->catalog.dictionaries;
    if (at->id == at->end) return GK_OK;
    diff->cells.size = 0;
    gk_status status =
        gk_columns_copy(&reader->vertex_columns, at->id, NULL, NULL, &diff->cells, error);
    at->content = at->shared;
    for (gk_bytes rest = gk_buf_bytes(&diff->cells); !status && rest.size;) {
        gk_cell cell = gk_cell_next(&rest);
        gk_content_add(
            &at->content,
            names[cell.code == GK_LABEL ? GK_LABELS : GK_VERTEX_PROPERTIES].hashes[cell.name],
            cell);
    }
    if (!status && at->space->key_count) status = load_key(at, error);
    return status ? status : gk_diff_count_step(diff, error);
}

static gk_status advance(gk_diff *diff, cursor *at, uint64_t class, gk_error *error) {
    uint8_t bytes[8];
    gk_store64(bytes, class);
    gk_status status = gk_spill_file_add(&at->side->classes, bytes, sizeof bytes, error);
    at->id++;
    return status ? status : load(diff, at, error);
}

static bool have_like_keys(const gk_key_space *a, const gk_key_space *b) {
    bool same = a && b && a->key_count == b->key_count;
    for (size_t i = 0; same && i < a->key_count; i++)
        same = a->key[i].type == b->key[i].type;
    return same;
}

static bool has_keyed(const cursor *at) {
    return at->id < at->end && at->space->key_count;
}

/* Joins the vertices that have keys. Keys of different types never match. `rank` counts the classes
 * so far. */
static gk_status join_keyed(gk_diff *diff, size_t owner, cursor at[2], uint64_t *rank,
                            gk_error *error) {
    bool comparable = have_like_keys(at[0].space, at[1].space);
    gk_status status = GK_OK;
    for (; !status && (has_keyed(&at[0]) || has_keyed(&at[1])); ++*rank) {
        int order = !has_keyed(&at[0])                  ? 1
                    : !has_keyed(&at[1]) || !comparable ? -1
                                                        : gk_bytes_compare(at[0].key, at[1].key);
        gk_change_record change = {order < 0 ? GK_REMOVED
                                   : order   ? GK_ADDED
                                             : GK_CHANGED,
                                   owner,
                                   1,
                                   {{.id = at[0].id}, {.id = at[1].id}}};
        if (order || !XXH128_isEqual(at[0].content, at[1].content))
            status = gk_diff_add_change(diff, &change, error);
        if (!status && order <= 0) status = advance(diff, &at[0], *rank, error);
        if (!status && order >= 0) status = advance(diff, &at[1], *rank, error);
    }
    return status;
}

/* Vertices without keys cancel where they stand at the same place, and otherwise go to the sort. */
static gk_status pair_keyless(gk_diff *diff, size_t owner, cursor at[2], gk_error *error) {
    gk_status status = GK_OK;
    while (!status && (at[0].id < at[0].end || at[1].id < at[1].end)) {
        bool same = at[0].id < at[0].end && at[1].id < at[1].end &&
                    XXH128_isEqual(at[0].content, at[1].content);
        for (size_t side = 0; !status && side < 2; side++) {
            cursor *own = &at[side];
            if (own->id == own->end) continue;
            if (!same)
                status = gk_unmatched_add(
                    diff, side, &(gk_unmatched){owner, .content = own->content, .ref.id = own->id},
                    error);
            if (!status)
                status = advance(
                    diff, own,
                    GK_KEYLESS | XXH3_64bits_withSeed(&own->content, sizeof own->content, owner),
                    error);
        }
    }
    return status;
}

static gk_status join_space(gk_diff *diff, size_t owner, uint64_t *rank, gk_error *error) {
    const char *name = gk_diff_owner(diff, owner)->name;
    cursor at[2] = {start(&diff->sides[0], name), start(&diff->sides[1], name)};
    const gk_key_space *a = at[0].space, *b = at[1].space;
    /* A key that may be partial has other bytes, in the same order. */
    if (have_like_keys(a, b) && a->partial_key != b->partial_key)
        at[a->partial_key].key_form = a->partial_key ? a : b;
    gk_status status = load(diff, &at[0], error);
    if (!status) status = load(diff, &at[1], error);
    if (!status) status = join_keyed(diff, owner, at, rank, error);
    if (!status) status = pair_keyless(diff, owner, at, error);
    gk_buf_release(&at[0].recoded);
    gk_buf_release(&at[1].recoded);
    return status;
}

gk_status gk_diff_vertices(gk_diff *diff, gk_error *error) {
    gk_status status = GK_OK;
    uint64_t rank = 0;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_change_count, &diff->counts); i++)
        if (!gk_diff_owner(diff, i)->of_edges) status = join_space(diff, i, &rank, error);
    if (!status) status = gk_spill_file_map(&diff->sides[0].classes, error);
    return status ? status : gk_spill_file_map(&diff->sides[1].classes, error);
}
