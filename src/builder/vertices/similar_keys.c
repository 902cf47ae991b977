#include "builder/vertices/similar_keys.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"

enum { MOST_KEYS = 20000 };

typedef struct {
    uint64_t hash; /* equal for keys that look alike */
    gk_id id;
    gk_bytes key;
} folded_key;

typedef struct {
    const gk_schema *schema;
    uint64_t largest; /* the size of the largest key space that is looked at */
    gk_buf keys;
} search;

static bool has_text_key(const gk_key_space *space) {
    return space->key_count == 1 && space->key->type == GK_STRING && !space->partial_key;
}

static uint64_t keys_in_spaces_up_to(const gk_schema *schema, uint64_t size) {
    uint64_t keys = 0;
    for (size_t i = 0; i < schema->key_space_count; i++)
        if (has_text_key(&schema->key_spaces[i]) && schema->key_spaces[i].count <= size)
            keys += schema->key_spaces[i].count;
    return keys;
}

static void add_key(void *context, gk_id id, gk_bytes key) {
    search *s = context;
    const gk_key_space *space = gk_schema_key_space_of(s->schema, id);
    if (space->count > s->largest || !has_text_key(space)) return;
    gk_folded folded;
    gk_bytes text = gk_text_trim(key);
    text.size -= text.size > 1 && text.data[text.size - 1] == '.';
    if (gk_text_fold(text, &folded))
        text = (gk_bytes){(const uint8_t *)folded.codes, folded.count * sizeof *folded.codes};
    gk_buf_add(&s->keys, &(folded_key){gk_hash(text, space->first), id, key}, sizeof(folded_key));
}

static int compare_keys(const void *a, const void *b) {
    const folded_key *x = a;
    const folded_key *y = b;
    int order = gk_compare_numbers(x->hash, y->hash);
    return order ? order : gk_compare_numbers(x->id, y->id);
}

static void warn(const search *s, gk_owned_report *report) {
    folded_key *all = GK_ITEMS(folded_key, &s->keys);
    size_t count = GK_LENGTH(folded_key, &s->keys);
    const folded_key *first = NULL;
    size_t found = 0;
    qsort(all, count, sizeof *all, compare_keys);
    for (const folded_key *at = all; at + 1 < all + count; at++) {
        if (at->hash != at[1].hash) continue;
        if (!first || at->id < first->id) first = at;
        found++;
    }
    if (!first) return;
    gk_report_warn(report,
                   "%zu key%s like another, as %s and %s of %s, and each is a vertex of its own; "
                   "if they are the same, correct them, or use let with trim() or toLower()",
                   found, found == 1 ? " looks" : "s look", gk_quote(first->key).text,
                   gk_quote(first[1].key).text, gk_schema_key_space_of(s->schema, first->id)->name);
}

gk_status gk_similar_keys_report(const gk_lookup *lookup, gk_owned_report *report,
                                 gk_error *error) {
    search s = {lookup->schema, MOST_KEYS, {.budget = &lookup->workspace->budget}};
    while (keys_in_spaces_up_to(s.schema, s.largest) > MOST_KEYS)
        s.largest /= 2;
    if (keys_in_spaces_up_to(s.schema, s.largest) < 2) return GK_OK;
    gk_lookup_visit(lookup, add_key, &s);
    gk_status status = gk_buf_check(&s.keys, error);
    if (!status) warn(&s, report);
    gk_buf_release(&s.keys);
    return status;
}
