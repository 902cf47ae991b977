#include "builder/vertices/similar_keys.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/text.h"

enum { MOST_KEYS = 20000 };

typedef struct {
    uint64_t look; /* equal for keys that look alike */
    gk_id id;
    gk_bytes key;
} sighting;

typedef struct {
    const gk_schema *schema;
    uint64_t largest; /* key space that is looked at */
    gk_buf sightings;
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

static void sight(void *context, gk_id id, gk_bytes key) {
    search *s = context;
    const gk_key_space *space = gk_schema_key_space_of(s->schema, id);
    if (space->count > s->largest || !has_text_key(space)) return;
    gk_folded folded;
    gk_bytes text = gk_text_trim(key);
    text.size -= text.size > 1 && text.data[text.size - 1] == '.';
    if (gk_text_fold(text, &folded))
        text = (gk_bytes){(const uint8_t *)folded.codes, folded.count * sizeof *folded.codes};
    gk_buf_add(&s->sightings, &(sighting){gk_hash(text, space->first), id, key}, sizeof(sighting));
}

static int by_look(const void *a, const void *b) {
    const sighting *x = a;
    const sighting *y = b;
    int order = gk_compare_numbers(x->look, y->look);
    return order ? order : gk_compare_numbers(x->id, y->id);
}

static void warn(const search *s, gk_owned_report *report) {
    sighting *all = GK_ITEMS(sighting, &s->sightings);
    size_t count = GK_LENGTH(sighting, &s->sightings);
    const sighting *first = NULL;
    size_t found = 0;
    qsort(all, count, sizeof *all, by_look);
    for (const sighting *at = all; at + 1 < all + count; at++) {
        if (at->look != at[1].look) continue;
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
    search s = {lookup->schema, MOST_KEYS, {.budget = lookup->budget}};
    while (keys_in_spaces_up_to(s.schema, s.largest) > MOST_KEYS)
        s.largest /= 2;
    if (keys_in_spaces_up_to(s.schema, s.largest) < 2) return GK_OK;
    gk_lookup_visit(lookup, sight, &s);
    gk_status status = gk_buf_check(&s.sightings, error);
    if (!status) warn(&s, report);
    gk_buf_release(&s.sightings);
    return status;
}
