#include "batch/field.h"

#include "base/text.h"
#include "value/cell.h"
#include "value/parse/json.h"

gk_field gk_absent_field(void) {
    static const uint8_t nothing[GK_SLACK];
    return (gk_field){.data = nothing};
}

bool gk_field_is_blank(const gk_field *field) {
    return field->kind != GK_FIELD_TYPED && gk_text_trim(gk_field_bytes(field)).size == 0;
}

gk_value gk_field_value(const gk_field *field) {
    gk_value value = {.type = GK_NULL};
    if (field->kind == GK_FIELD_VALUE) return gk_field_box_of(field)->value;
    if (field->kind == GK_FIELD_TYPED && gk_type_code_is_word(field->type))
        value = gk_value_from_word((gk_type)field->type, gk_load64(field->data));
    else if (field->kind == GK_FIELD_TYPED)
        gk_payload_read(field->type, *(const gk_bytes *)(const void *)field->data, NULL, &value);
    else if (field->kind == GK_FIELD_JSON_NUMBER)
        gk_json_number_value(gk_field_bytes(field), &value);
    else if (!gk_field_is_absent(field))
        gk_value_set_text(&value, gk_field_bytes(field));
    return value;
}

gk_bytes gk_field_json(const gk_field *field) {
    switch (field->kind) {
    case GK_FIELD_TYPED:
    case GK_FIELD_TEXT: return (gk_bytes){0};
    case GK_FIELD_JSON_STRING: return (gk_bytes){field->data - 1, (size_t)field->size + 2};
    case GK_FIELD_JSON_NUMBER: return gk_field_bytes(field);
    default: return gk_field_box_of(field)->json;
    }
}

static gk_field in_box(gk_arena *arena, const gk_value *value, gk_bytes json, bool is_text) {
    gk_bytes text = is_text ? gk_value_text(value) : gk_bytes_of("*");
    gk_field_box *box = gk_arena_take(arena, 1, sizeof *box + text.size);
    if (!box) return gk_absent_field();
    *box = (gk_field_box){*value, json};
    return (gk_field){memcpy(box + 1, text.data, text.size), (uint32_t)text.size, .quoted = true,
                      .kind = is_text ? GK_FIELD_BOXED_TEXT : GK_FIELD_VALUE};
}

gk_field gk_field_of(gk_arena *arena, const gk_value *value, gk_bytes json) {
    if (value->type == GK_NULL) return gk_absent_field();
    gk_bytes text = value->type == GK_STRING ? gk_value_text(value) : (gk_bytes){0};
    bool is_text = value->type == GK_STRING && !(text.size && memchr(text.data, 0, text.size));
    if (is_text && !json.data) return (gk_field){text.data, (uint32_t)text.size, .quoted = true};
    return in_box(arena, value, json, is_text);
}

gk_field gk_field_of_type(gk_arena *arena, const gk_value *value, gk_bytes json,
                          gk_type_code type) {
    gk_field field = in_box(arena, value, json, false);
    if (field.quoted) field.type = type;
    return field;
}
