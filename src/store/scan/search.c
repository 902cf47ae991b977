/* Implements gk_search of graphkiln/reader.h, which finds vertices by indexed values. Entries sort
 * as bytes, so every search is a range of entries between a low and a high byte string. */
#include "store/catalog/index_entry.h"
#include "store/encoding/keys.h"
#include "store/store.h"
#include "value/key.h"
#include "value/validate.h"

struct gk_search {
    gk_store *store;
    gk_key_cursor entries;
    gk_buf low;
    gk_buf high;
    bool high_inclusive; /* Entries that start with `high` are still in range. */
    uint64_t next;
    uint64_t end;
};

gk_status gk_search_open(gk_store *store, gk_search **opened, gk_error *error) {
    gk_search *search = *opened = gk_alloc(NULL, 1, sizeof *search);
    if (!search) return gk_fail_memory(error, NULL);
    search->store = store;
    search->entries.table = &store->tables[GK_TABLE_INDEX];
    return GK_OK;
}

void gk_search_close(gk_search *search) {
    if (!search) return;
    gk_keys_release(&search->entries);
    gk_buf_release(&search->low);
    gk_buf_release(&search->high);
    gk_free(search);
}

/* Sets both bounds to the values that must be equal. `more` further properties will follow. */
static gk_status start_bounds(gk_search *search, const gk_index *index, const gk_value *values,
                              size_t count, size_t more, gk_error *error) {
    search->next = search->end = search->low.size = search->high.size = 0;
    search->high_inclusive = true;
    if (count + more > index->property_count)
        return gk_fail(error, GK_INVALID, "the index has too few properties for that search");
    for (size_t i = 0; i < count; i++) {
        const char *reason = values[i].type == GK_NULL ? NULL : gk_value_validate(&values[i]);
        if (reason) return gk_fail(error, GK_INVALID, "cannot search for a value: %s", reason);
        gk_key_add_tagged(&search->low, &values[i]);
        gk_key_add_tagged(&search->high, &values[i]);
    }
    return GK_OK;
}

static gk_status seek(gk_search *search, const gk_index *index, gk_error *error) {
    const gk_catalog *catalog = &search->store->catalog;
    gk_buf_room(&search->low, 0);
    if (search->low.failed || search->high.failed) return gk_fail_memory(error, NULL);
    uint64_t first = catalog->layouts[index - catalog->indexes].first;
    uint64_t end = first + index->count;
    gk_status status =
        gk_keys_seek(&search->entries, first, end, gk_buf_bytes(&search->low), error);
    if (status) return status == GK_DONE ? GK_OK : status;
    search->next = search->entries.position;
    search->end = end;
    return GK_OK;
}

gk_status gk_search_equal(gk_search *search, const gk_index *index, const gk_value *values,
                          size_t count, gk_error *error) {
    gk_status status = start_bounds(search, index, values, count, 0, error);
    return status ? status : seek(search, index, error);
}

static void add_bound(gk_buf *out, const gk_value *value, gk_type_code code) {
    if (value->type == GK_LIST) {
        gk_key_add_tagged(out, value);
        return;
    }
    gk_buf_add_byte(out, code);
    if (value->type != GK_NULL) gk_key_add_bound(out, value, false);
}

gk_status gk_search_range(gk_search *search, const gk_index *index, const gk_value *values,
                          size_t count, const gk_bound *low, const gk_bound *high,
                          gk_error *error) {
    const gk_value *typed = low->value.type == GK_NULL ? &high->value : &low->value;
    const gk_value *other = high->value.type == GK_NULL ? typed : &high->value;
    gk_status status = start_bounds(search, index, values, count, 1, error);
    if (status) return status;
    if (gk_value_validate(typed) || gk_value_validate(other) ||
        gk_type_code_of(typed) != gk_type_code_of(other))
        return gk_fail(error, GK_INVALID, "a range needs one sound bound, or two of one type");
    add_bound(&search->low, &low->value, gk_type_code_of(typed));
    add_bound(&search->high, &high->value, gk_type_code_of(typed));
    /* 0xFF is above any byte that can follow a value, so this skips the entries equal to the
     * bound. */
    if (low->value.type != GK_NULL && !low->inclusive) gk_buf_add_byte(&search->low, 0xFF);
    search->high_inclusive = high->value.type == GK_NULL || high->inclusive;
    return seek(search, index, error);
}

gk_status gk_search_prefix(gk_search *search, const gk_index *index, const gk_value *values,
                           size_t count, const char *prefix, size_t prefix_size, gk_error *error) {
    gk_value text = {GK_STRING, .as.string = {prefix, prefix_size}};
    gk_status status = start_bounds(search, index, values, count, 1, error);
    if (status) return status;
    gk_buf_add_byte(&search->low, GK_STRING);
    gk_buf_add_byte(&search->high, GK_STRING);
    gk_key_add_prefix(&search->low, &text, false);
    gk_key_add_prefix(&search->high, &text, false);
    return seek(search, index, error);
}

gk_status gk_search_next(gk_search *search, gk_id *vertex, gk_error *error) {
    if (search->next == search->end) return GK_DONE;
    gk_status status = gk_keys_move_to(&search->entries, search->next, error);
    if (status) return status;
    gk_bytes entry = gk_buf_bytes(&search->entries.key);
    gk_bytes start = {entry.data, gk_min(entry.size, search->high.size)};
    if (gk_bytes_compare(start, gk_buf_bytes(&search->high)) >= search->high_inclusive)
        return GK_DONE;
    search->next++;
    *vertex = gk_index_entry_vertex(entry);
    if (*vertex < search->store->catalog.schema.vertices) return GK_OK;
    return gk_fail_malformed(error, search->entries.table);
}
