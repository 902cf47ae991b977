#include "value/serial.h"

/* Returns how much of a value's union a type without text or items uses. */
static size_t member_size(gk_type type) {
    if (type == GK_NULL) return 0;
    return gk_type_code_is_word((gk_type_code)type) || type == GK_VERTEX
               ? sizeof(int64_t)
               : sizeof((gk_value *)NULL)->as;
}

void gk_value_serialize(gk_buf *out, const gk_value *value) {
    gk_buf_add_byte(out, (uint8_t)value->type);
    if (value->type == GK_STRING || value->type == GK_JSON) {
        gk_buf_add_sized(out, gk_value_text(value));
    } else if (gk_type_has_items(value->type)) {
        gk_buf_add_byte(out, (uint8_t)value->as.list.item_type);
        gk_buf_add_varint(out, value->as.list.count);
        for (size_t i = 0; i < gk_item_count(value); i++)
            gk_value_serialize(out, &value->as.list.items[i]);
    } else {
        gk_buf_add(out, &value->as, member_size(value->type));
        const char *zone = value->type == GK_DATETIME ? value->as.datetime.zone : NULL;
        if (zone) gk_buf_add_sized(out, (gk_bytes){(const uint8_t *)zone, strlen(zone) + 1});
    }
}

bool gk_value_deserialize(gk_cursor *in, gk_arena *arena, gk_value *value) {
    gk_type type = value->type = gk_take_byte(in);
    if (type == GK_STRING || type == GK_JSON) {
        gk_value_set_text(value, gk_take_sized(in));
        value->type = type;
    } else if (gk_type_has_items(type)) {
        value->as.list.item_type = gk_take_byte(in);
        value->as.list.count = gk_take_varint(in);
        gk_value *items = gk_arena_take(arena, gk_item_count(value), sizeof *items);
        if (!(value->as.list.items = items)) return false;
        for (size_t i = 0; i < gk_item_count(value); i++)
            if (!gk_value_deserialize(in, arena, &items[i])) return false;
    } else {
        gk_bytes members = gk_take(in, member_size(type));
        memcpy(&value->as, members.data, members.size);
        if (type == GK_DATETIME && value->as.datetime.zone)
            value->as.datetime.zone = (const char *)gk_take_sized(in).data;
    }
    return true;
}
