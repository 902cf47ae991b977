#include "builder/merge/collector.h"

#include <stdlib.h>

#include "value/key.h"

void gk_collector_init(gk_collector *collector, gk_budget *budget) {
    *collector = (gk_collector){.scratch.budget = budget};
    gk_string_set_init(&collector->items, budget);
}

void gk_collector_release(gk_collector *collector) {
    gk_string_set_release(&collector->items);
    gk_buf_release(&collector->scratch);
    collector->next = 0;
}

static bool add_item(gk_collector *collector, uint16_t name, gk_type_code code, gk_bytes payload) {
    gk_buf *item = &collector->scratch;
    gk_value value;
    item->size = 0;
    gk_buf_add(item, (uint8_t[]){(uint8_t)(name >> 8), (uint8_t)name}, 2);
    if (gk_payload_read(code, payload, NULL, &value)) gk_key_add_tagged(item, &value);
    gk_buf_add_bytes(item, payload);
    gk_buf_add64(item, payload.size);
    return !item->failed && gk_string_set_add(&collector->items, gk_buf_bytes(item)) != GK_NO_NAME;
}

bool gk_collector_add(gk_collector *collector, gk_cell cell) {
    if (!(cell.code & GK_LIST)) return add_item(collector, cell.name, cell.code, cell.payload);
    for (gk_cursor items = {.rest = cell.payload}; items.rest.size;)
        if (!add_item(collector, cell.name, (gk_type_code)gk_type_code_item(cell.code),
                      gk_take_sized(&items)))
            return false;
    return true;
}

static int compare_items(const void *a, const void *b) {
    return gk_bytes_compare(*(const gk_bytes *)a, *(const gk_bytes *)b);
}

/* Sorting the set's array leaves it fit only to be released. */
bool gk_collector_take(gk_collector *collector, gk_cell *list) {
    gk_bytes *items = GK_ITEMS(gk_bytes, &collector->items.names);
    size_t count = gk_string_set_count(&collector->items);
    if (collector->next == 0 && count) qsort(items, count, sizeof *items, compare_items);
    collector->scratch.size = 0;
    for (; collector->next < count; collector->next++) {
        gk_bytes item = items[collector->next];
        uint16_t name = __builtin_bswap16(gk_load16(item.data));
        if (name > list->name) break;
        if (name < list->name || item.data[2] != gk_type_code_item(list->code)) continue;
        const uint8_t *end = item.data + item.size - 8;
        gk_buf_add_sized(&collector->scratch, gk_bytes_between(end - gk_load64(end), end));
    }
    list->payload = gk_buf_bytes(&collector->scratch);
    return !collector->scratch.failed;
}
