#include "value/cell.h"

#include "value/validate.h"

bool gk_cells_find(gk_bytes cells, uint16_t name, gk_cell *found) {
    while (cells.size) {
        *found = gk_cell_next(&cells);
        if (found->name == name && found->code != GK_LABEL) return true;
    }
    return false;
}

uint8_t *gk_cell_store(uint8_t *at, gk_cell cell) {
    at = gk_store_varint(gk_cell_store_tag(at, cell.name, cell.code), cell.payload.size);
    return cell.payload.size ? mempcpy(at, cell.payload.data, cell.payload.size) : at;
}

void gk_cell_add(gk_buf *out, gk_cell cell) {
    uint8_t *at = gk_buf_extend(out, gk_cell_size(cell.payload.size));
    if (at) gk_cell_store(at, cell);
}

void gk_cells_add_label(gk_buf *out, size_t start, uint16_t label) {
    enum { LABEL_CELL = 4 };
    if (!gk_buf_room(out, LABEL_CELL)) return;
    gk_bytes later = gk_bytes_after(gk_buf_bytes(out), start);
    for (gk_bytes rest = later; rest.size; later = rest) {
        gk_cell cell = gk_cell_next(&rest);
        if (cell.code == GK_LABEL && cell.name == label) return;
        if (cell.code == GK_LABEL && cell.name > label) break;
    }
    uint8_t *at = out->data + out->size - later.size;
    memmove(at + LABEL_CELL, at, later.size);
    *gk_cell_store_tag(at, label, GK_LABEL) = 0;
    out->size += LABEL_CELL;
}

static uint64_t word_of(const gk_value *value) {
    return value->type == GK_FLOAT ? gk_float_bits(value->as.real)
                                   : (uint64_t)gk_value_integral(value);
}

static void add_datetime(gk_buf *out, const gk_datetime *time) {
    gk_buf_add_varint(out, gk_zigzag(time->seconds));
    gk_buf_add_varint(out, (uint64_t)time->nanos);
    gk_buf_add_varint(out, gk_zigzag(time->offset));
    if (time->zone) gk_buf_add(out, time->zone, strlen(time->zone) + 1);
}

static void add_duration(gk_buf *out, const gk_duration *duration) {
    gk_buf_add_varint(out, gk_zigzag(duration->months));
    gk_buf_add_varint(out, gk_zigzag(duration->days));
    gk_buf_add_varint(out, gk_zigzag(duration->seconds));
    gk_buf_add_varint(out, (uint64_t)duration->nanos);
}

static void add_point(gk_buf *out, const gk_point *point) {
    gk_buf_add_varint(out, point->srid);
    gk_buf_add64(out, gk_float_bits(point->x));
    gk_buf_add64(out, gk_float_bits(point->y));
    if (gk_srid_is_3d(point->srid)) gk_buf_add64(out, gk_float_bits(point->z));
}

static void add_scalar(gk_buf *out, const gk_value *value) {
    if (value->type == GK_STRING || value->type == GK_JSON) {
        gk_buf_add_bytes(out, gk_value_text(value));
    } else if (gk_type_has_time(value->type)) {
        add_datetime(out, &value->as.datetime);
    } else if (value->type == GK_DURATION) {
        add_duration(out, &value->as.duration);
    } else if (value->type == GK_POINT) {
        add_point(out, &value->as.point);
    } else {
        uint8_t *at = gk_buf_room(out, 8);
        if (at) out->size += gk_payload_store_word(at, (gk_type_code)value->type, word_of(value));
    }
}

void gk_payload_add(gk_buf *out, const gk_value *value) {
    if (value->type != GK_LIST) {
        add_scalar(out, value);
        return;
    }
    for (size_t i = 0; i < value->as.list.count; i++) {
        size_t start = out->size;
        add_scalar(out, &value->as.list.items[i]);
        gk_buf_size_from(out, start);
    }
}

void gk_cell_add_value(gk_buf *out, uint16_t name, const gk_value *value) {
    gk_type_code code = gk_type_code_of(value);
    if (gk_type_code_is_word(code)) {
        gk_cell_add_word(out, name, code, word_of(value));
    } else if (code == GK_STRING) {
        gk_cell_add(out, (gk_cell){name, code, gk_value_text(value)});
    } else {
        uint8_t *tag = gk_buf_extend(out, 3);
        if (tag) gk_cell_store_tag(tag, name, code);
        size_t start = out->size;
        gk_payload_add(out, value);
        gk_buf_size_from(out, start);
    }
}

static void take_datetime(gk_cursor *cursor, gk_datetime *time) {
    time->seconds = gk_unzigzag(gk_take_varint(cursor));
    time->nanos = (int32_t)gk_take_varint(cursor);
    time->offset = (int32_t)gk_unzigzag(gk_take_varint(cursor));
    gk_bytes rest = cursor->rest;
    time->zone = rest.size && !rest.data[rest.size - 1]
                     ? (const char *)gk_take(cursor, rest.size).data
                     : NULL;
}

static void take_duration(gk_cursor *cursor, gk_duration *duration) {
    duration->months = gk_unzigzag(gk_take_varint(cursor));
    duration->days = gk_unzigzag(gk_take_varint(cursor));
    duration->seconds = gk_unzigzag(gk_take_varint(cursor));
    duration->nanos = (int32_t)gk_take_varint(cursor);
}

static double take_float(gk_cursor *cursor) {
    gk_bytes bits = gk_take(cursor, 8);
    return bits.size ? gk_float_from_bits(gk_load64(bits.data)) : 0;
}

static void take_point(gk_cursor *cursor, gk_point *point) {
    point->srid = (gk_srid)gk_take_varint(cursor);
    point->x = take_float(cursor);
    point->y = take_float(cursor);
    point->z = gk_srid_is_3d(point->srid) ? take_float(cursor) : 0;
}

static bool read_compound(gk_type type, gk_bytes payload, gk_value *value) {
    gk_cursor cursor = {.rest = payload};
    value->type = type;
    if (type == GK_DURATION)
        take_duration(&cursor, &value->as.duration);
    else if (type == GK_POINT)
        take_point(&cursor, &value->as.point);
    else
        take_datetime(&cursor, &value->as.datetime);
    return !cursor.failed && !cursor.rest.size && !gk_value_validate(value);
}

static bool read_scalar(gk_type_code code, gk_bytes payload, gk_value *value) {
    if (code >= GK_DATETIME && code <= GK_POINT)
        return read_compound((gk_type)code, payload, value);
    if (code == GK_STRING || code == GK_JSON) {
        gk_value_set_text(value, payload);
        value->type = (gk_type)code;
        return code == GK_STRING || !gk_value_validate(value);
    }
    uint8_t padded[8] = {0};
    if (!gk_type_code_is_word(code) || payload.size > sizeof padded) return false;
    if (payload.size) memcpy(padded, payload.data, payload.size);
    gk_cell cell = {.code = code, .payload = {padded, payload.size}};
    *value = gk_value_from_word((gk_type)code, gk_cell_word(cell));
    return !gk_value_validate(value);
}

bool gk_payload_read(gk_type_code code, gk_bytes payload, gk_arena *arena, gk_value *value) {
    if (!(code & GK_LIST)) return read_scalar(code, payload, value);
    size_t count = 0;
    gk_cursor cursor = {.rest = payload};
    for (; cursor.rest.size; count++)
        gk_take_sized(&cursor);
    gk_value *items = cursor.failed ? NULL : gk_arena_alloc(arena, count, sizeof *items);
    if (!items) return false;
    *value = (gk_value){.type = GK_LIST, .as.list = {items, count, gk_type_code_item(code)}};
    cursor.rest = payload;
    for (size_t i = 0; i < count; i++)
        if (!read_scalar((gk_type_code)gk_type_code_item(code), gk_take_sized(&cursor), &items[i]))
            return false;
    return true;
}
