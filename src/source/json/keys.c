#include "source/json/keys.h"

#include "source/limits.h"

void gk_json_keys_init(gk_json_keys *keys, gk_budget *budget) {
    *keys = (gk_json_keys){PTHREAD_MUTEX_INITIALIZER, .met.budget = budget};
    gk_string_set_init(&keys->names, budget);
}

void gk_json_keys_release(gk_json_keys *keys) {
    gk_string_set_release(&keys->names);
    gk_buf_release(&keys->met);
}

uint32_t gk_json_keys_add(gk_json_keys *keys, gk_bytes name, bool met) {
    pthread_mutex_lock(&keys->lock);
    uint32_t column =
        gk_buf_room(&keys->met, 1) ? gk_string_set_add(&keys->names, name) : GK_NO_NAME;
    if (column == keys->met.size) gk_buf_add_byte(&keys->met, false);
    if (column != GK_NO_NAME && met && !keys->met.data[column]) {
        keys->met.data[column] = true;
        keys->met_count++;
    }
    if (keys->met_count > GK_MAX_COLUMNS) column = GK_TOO_MANY_KEYS;
    pthread_mutex_unlock(&keys->lock);
    return column;
}

size_t gk_json_keys_count(gk_json_keys *keys) {
    pthread_mutex_lock(&keys->lock);
    size_t count = keys->met.size;
    pthread_mutex_unlock(&keys->lock);
    return count;
}

gk_bytes gk_json_keys_name(gk_json_keys *keys, size_t column) {
    pthread_mutex_lock(&keys->lock);
    gk_bytes name = GK_ITEMS(gk_bytes, &keys->names.names)[column];
    pthread_mutex_unlock(&keys->lock);
    return name;
}
