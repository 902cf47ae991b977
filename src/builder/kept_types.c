/* An entry is a byte for edges, the two names with a NUL after each, a byte for a base, and the
 * code. So the entries of one property sort together, with the one that counts first. */
#include "builder/kept_types.h"

#include <stdlib.h>

enum { TAIL_SIZE = 2 };

void gk_kept_types_init(gk_kept_types *types, gk_budget *budget) {
    pthread_mutex_init(&types->lock, NULL);
    gk_string_set_init(&types->entries, budget);
}

void gk_kept_types_release(gk_kept_types *types) {
    gk_string_set_release(&types->entries);
    pthread_mutex_destroy(&types->lock);
}

gk_status gk_kept_types_add(gk_kept_types *types, gk_kept_type kept, bool of_base,
                            gk_error *error) {
    if (kept.code == GK_STRING) return GK_OK;
    gk_buf entry = {.budget = types->entries.text.budget};
    gk_buf_add_byte(&entry, kept.of_edges);
    gk_buf_add(&entry, kept.owner, strlen(kept.owner) + 1);
    gk_buf_add(&entry, kept.name, strlen(kept.name) + 1);
    gk_buf_add(&entry, (uint8_t[TAIL_SIZE]){of_base, kept.code}, TAIL_SIZE);
    pthread_mutex_lock(&types->lock);
    bool added =
        !entry.failed && gk_string_set_add(&types->entries, gk_buf_bytes(&entry)) != GK_NO_NAME;
    pthread_mutex_unlock(&types->lock);
    gk_buf_release(&entry);
    return added ? GK_OK : gk_fail_memory(error, types->entries.text.budget);
}

/* A property with values of several types has none to keep. */
static gk_status add_uses(gk_kept_types *types, gk_kept_type kept, const gk_property_use *uses,
                          size_t count, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++) {
        kept.name = uses[i].name;
        kept.code = (gk_type_code)(uses[i].type | uses[i].item_type);
        bool is_alone = (i == 0 || strcmp(uses[i - 1].name, kept.name) != 0) &&
                        (i + 1 == count || strcmp(uses[i + 1].name, kept.name) != 0);
        if (is_alone) status = gk_kept_types_add(types, kept, true, error);
    }
    return status;
}

gk_status gk_kept_types_add_base(gk_kept_types *types, const gk_catalog *base, gk_error *error) {
    gk_status status = GK_OK;
    for (const gk_key_space *space = base->spaces;
         !status && space < base->spaces + base->schema.key_space_count; space++)
        status = add_uses(types, (gk_kept_type){.owner = space->name}, space->properties,
                          space->property_count, error);
    for (const gk_edge_type *type = base->edge_types;
         !status && type < base->edge_types + base->schema.edge_type_count; type++)
        status = add_uses(types, (gk_kept_type){true, .owner = type->name}, type->properties,
                          type->property_count, error);
    for (size_t i = 0; !status && i < base->kept_type_count; i++)
        status = gk_kept_types_add(types, base->kept_types[i], true, error);
    return status;
}

static int compare_entries(const void *a, const void *b) {
    return gk_bytes_compare(*(const gk_bytes *)a, *(const gk_bytes *)b);
}

static gk_bytes property_of(gk_bytes entry) {
    return (gk_bytes){entry.data, entry.size - TAIL_SIZE};
}

gk_status gk_kept_types_list(const gk_kept_types *types, gk_catalog *catalog, gk_error *error) {
    size_t count = gk_string_set_count(&types->entries);
    if (count == 0) return GK_OK;
    gk_bytes *entries = gk_arena_take(&catalog->arena, count, sizeof *entries);
    gk_kept_type *all = gk_arena_take(&catalog->arena, count, sizeof *all);
    if (!entries || !all) return gk_fail_memory(error, catalog->arena.budget);
    qsort(memcpy(entries, types->entries.names.data, count * sizeof *entries), count,
          sizeof *entries, compare_entries);
    catalog->kept_types = all;
    for (size_t i = 0; i < count; i++) {
        const char *owner = (const char *)entries[i].data + 1;
        if (i == 0 || !gk_bytes_equal(property_of(entries[i - 1]), property_of(entries[i])))
            all[catalog->kept_type_count++] =
                (gk_kept_type){entries[i].data[0], owner, owner + strlen(owner) + 1,
                               entries[i].data[entries[i].size - 1]};
    }
    return GK_OK;
}
