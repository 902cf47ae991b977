/* Vertices by indexed values. Every search is a range of entries, which sort as bytes. */
#include "store/store.h"
#include "value/key.h"

struct gk_search {
    gk_store *store;
    gk_key_cursor entries;
    gk_buf low;
    gk_buf high; /* entries that start with it are still in range */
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

/* Sets both bounds to the leading values. */
static gk_status start_bounds(gk_search *search, const gk_index *index, const gk_value *values,
                              size_t count, gk_error *error) {
    search->next = search->end = search->low.size = search->high.size = 0;
    if (count > index->property_count)
        return gk_fail(error, GK_INVALID, "the index has too few properties for that search");
    for (size_t i = 0; i < count; i++) {
        const char *fault = values[i].type == GK_NULL ? NULL : gk_value_fault(&values[i]);
        if (fault) return gk_fail(error, GK_INVALID, "cannot search for a value: %s", fault);
        gk_key_add_tagged(&search->low, &values[i]);
        gk_key_add_tagged(&search->high, &values[i]);
    }
    return GK_OK;
}

static gk_status seek(gk_search *search, const gk_index *index, gk_error *error) {
    const gk_catalog *catalog = &search->store->catalog;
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
    gk_status status = start_bounds(search, index, values, count, error);
    return status ? status : seek(search, index, error);
}

gk_status gk_search_next(gk_search *search, gk_id *vertex, gk_error *error) {
    if (search->next == search->end) return GK_DONE;
    gk_status status = gk_keys_at(&search->entries, search->next, error);
    if (status) return status;
    gk_bytes entry = gk_buf_bytes(&search->entries.key);
    gk_bytes start = {entry.data, gk_min(entry.size, search->high.size)};
    if (gk_bytes_compare(start, gk_buf_bytes(&search->high)) > 0) return GK_DONE;
    search->next++;
    *vertex = entry.size > 8 ? gk_load64_big(entry.data + entry.size - 8) : UINT64_MAX;
    if (*vertex < search->store->catalog.schema.vertices) return GK_OK;
    return gk_fail_malformed(error, search->entries.table);
}
