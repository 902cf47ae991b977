#include "value/key.h"

#include "base/text.h"
#include "value/calendar.h"
#include "value/validate.h"

/* Appends a string with an end marker. A NUL inside it becomes 00 FF and the end 00 00, so a string
 * sorts before those that it is a prefix of. */
static void add_delimited(gk_buf *out, gk_bytes text) {
    for (const uint8_t *nul; text.size && (nul = memchr(text.data, 0, text.size));) {
        gk_buf_add_bytes(out, gk_bytes_between(text.data, nul + 1));
        gk_buf_add_byte(out, 0xFF);
        text = gk_bytes_between(nul + 1, text.data + text.size);
    }
    gk_buf_add_bytes(out, text);
    gk_buf_add(out, "\0\0", 2);
}

static void add_integer(gk_buf *out, int64_t integer) {
    gk_buf_add64_big(out, (uint64_t)integer ^ GK_SIGN_BIT);
}

static void add_float(gk_buf *out, double real) {
    gk_buf_add64_big(out, gk_key_word(GK_FLOAT, gk_float_bits(real)));
}

void gk_key_add_part(gk_buf *out, const gk_value *value, bool last) {
    if (value->type == GK_STRING || value->type == GK_JSON) {
        (last ? gk_buf_add_bytes : add_delimited)(out, gk_value_text(value));
    } else if (value->type == GK_FLOAT) {
        add_float(out, value->as.real);
    } else if (gk_type_has_time(value->type)) {
        const gk_datetime *time = &value->as.datetime;
        add_integer(out, time->seconds);
        gk_buf_add64_big(out, (uint64_t)time->nanos << 32 | (uint32_t)(time->offset + GK_DAY));
        add_delimited(out, gk_bytes_of(time->zone ? time->zone : ""));
    } else if (value->type == GK_DURATION) {
        add_integer(out, value->as.duration.months);
        add_integer(out, value->as.duration.days);
        add_integer(out, value->as.duration.seconds);
        add_integer(out, value->as.duration.nanos);
    } else if (value->type == GK_POINT) {
        add_integer(out, value->as.point.srid);
        add_float(out, value->as.point.x);
        add_float(out, value->as.point.y);
        add_float(out, value->as.point.z);
    } else {
        add_integer(out, gk_value_integral(value));
    }
}

void gk_key_add_bound(gk_buf *out, const gk_value *value, bool last) {
    enum { INSTANT = 8 + 4 };
    size_t start = out->size;
    gk_key_add_part(out, value, last);
    if (gk_type_has_time(value->type) && !out->failed) out->size = start + INSTANT;
}

void gk_key_add_prefix(gk_buf *out, const gk_value *text, bool last) {
    enum { TERMINATOR = 2 };
    gk_key_add_part(out, text, last);
    if (!last && !out->failed) out->size -= TERMINATOR;
}

void gk_key_add(gk_buf *out, const gk_key_space *space, const gk_value *parts) {
    for (size_t i = 0; i < space->key_count; i++) {
        if (space->partial_key) gk_buf_add_byte(out, parts[i].type != GK_NULL);
        if (parts[i].type != GK_NULL) gk_key_add_part(out, &parts[i], i + 1 == space->key_count);
    }
}

void gk_key_add_tagged(gk_buf *out, const gk_value *value) {
    gk_buf_add_byte(out, gk_type_code_of(value));
    if (value->type == GK_NULL) return;
    if (value->type != GK_LIST) {
        gk_key_add_part(out, value, false);
        return;
    }
    for (size_t i = 0; i < value->as.list.count; i++) {
        gk_buf_add_byte(out, 1);
        gk_key_add_part(out, &value->as.list.items[i], false);
    }
    gk_buf_add_byte(out, 0);
}

static uint64_t take_word(gk_cursor *cursor) {
    gk_bytes word = gk_take(cursor, 8);
    return word.size ? gk_load64_big(word.data) : 0;
}

static gk_bytes take_delimited(gk_cursor *cursor, gk_arena *arena) {
    uint8_t *text = gk_arena_alloc(arena, cursor->rest.size, 1);
    size_t size = 0;
    cursor->failed |= !text;
    while (!cursor->failed) {
        uint8_t byte = gk_take_byte(cursor);
        if (byte == 0 && gk_take_byte(cursor) == 0) break;
        text[size++] = byte;
    }
    return (gk_bytes){text, size};
}

static int64_t take_integer(gk_cursor *cursor) {
    return (int64_t)(take_word(cursor) ^ GK_SIGN_BIT);
}

static double take_float(gk_cursor *cursor) {
    uint64_t word = take_word(cursor);
    return gk_float_from_bits(word & GK_SIGN_BIT ? word ^ GK_SIGN_BIT : ~word);
}

static void take_datetime(gk_cursor *cursor, gk_arena *arena, gk_datetime *time) {
    time->seconds = take_integer(cursor);
    uint64_t rest = take_word(cursor);
    time->nanos = (int32_t)(rest >> 32);
    time->offset = (int32_t)((uint32_t)rest - GK_DAY);
    gk_bytes zone = take_delimited(cursor, arena); /* The arena's zeros end it. */
    time->zone = zone.size && !cursor->failed ? (const char *)zone.data : NULL;
}

static gk_value take_part(gk_cursor *cursor, gk_type type, bool last, gk_arena *arena) {
    gk_value value;
    if (type == GK_STRING || type == GK_JSON) {
        gk_value_set_text(&value, last ? gk_take(cursor, cursor->rest.size)
                                       : take_delimited(cursor, arena));
    } else if (gk_type_has_time(type)) {
        take_datetime(cursor, arena, &value.as.datetime);
    } else if (type == GK_DURATION) {
        value.as.duration.months = take_integer(cursor);
        value.as.duration.days = take_integer(cursor);
        value.as.duration.seconds = take_integer(cursor);
        value.as.duration.nanos = (int32_t)take_integer(cursor);
    } else if (type == GK_POINT) {
        value.as.point.srid = (gk_srid)take_integer(cursor);
        value.as.point.x = take_float(cursor);
        value.as.point.y = take_float(cursor);
        value.as.point.z = take_float(cursor);
    } else {
        value = type == GK_FLOAT ? gk_float(take_float(cursor))
                                 : gk_value_from_word(type, (uint64_t)take_integer(cursor));
    }
    value.type = type;
    cursor->failed |= type != GK_STRING && gk_value_validate(&value);
    return value;
}

bool gk_key_take_tagged(gk_cursor *cursor, gk_arena *arena, gk_value *value) {
    gk_type type = gk_take_byte(cursor);
    if (gk_type_is_scalar(type)) *value = take_part(cursor, type, false, arena);
    return gk_type_is_scalar(type) && !cursor->failed;
}

bool gk_key_read(gk_bytes key, const gk_key_space *space, gk_arena *arena, gk_value *parts) {
    gk_cursor cursor = {.rest = key};
    for (size_t i = 0; i < space->key_count; i++) {
        if (space->partial_key && !gk_take_byte(&cursor))
            parts[i] = gk_null();
        else
            parts[i] = take_part(&cursor, space->key[i].type, i + 1 == space->key_count, arena);
    }
    return !cursor.failed && cursor.rest.size == 0;
}

static const char *validate_part(const gk_key_space *space, gk_type type, const gk_value *part) {
    if (part->type == GK_NULL && space->partial_key) return NULL;
    return part->type == type ? gk_value_validate(part) : "the value has another type";
}

gk_status gk_key_check_count(const gk_key_space *space, size_t count, gk_error *error) {
    if (space->key_count == 0)
        return gk_fail(error, GK_INVALID, "%s has no key", gk_quote_name(space->name).text);
    if (count != space->key_count)
        return gk_fail(error, GK_INVALID, "a key of %s has %zu part%s, not %zu",
                       gk_quote_name(space->name).text, space->key_count,
                       space->key_count == 1 ? "" : "s", count);
    return GK_OK;
}

gk_status gk_key_check(const gk_key_space *space, const gk_value *parts, size_t count,
                       gk_error *error) {
    gk_status status = gk_key_check_count(space, count, error);
    if (status) return status;
    for (size_t i = 0; i < count; i++) {
        const char *reason = validate_part(space, space->key[i].type, &parts[i]);
        if (reason)
            return gk_fail(error, GK_INVALID, "the key part %s of %s is of type %s, but %s",
                           gk_quote_name(space->key[i].name).text, gk_quote_name(space->name).text,
                           gk_type_code_name((gk_type_code)space->key[i].type), reason);
    }
    return GK_OK;
}
