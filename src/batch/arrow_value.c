/* A value that is stored as JSON is first read as a tree of lists and maps, and then printed. While
 * it is, `in_json` is set, which lets a list have items of any type, and a number or a time any
 * size. */
#include "batch/arrow_value.h"

#include <inttypes.h>

#include "base/text.h"
#include "batch/arrow_parts.h"
#include "value/calendar.h"
#include "value/json_writer.h"
#include "value/parse/json.h"
#include "value/print.h"
#include "value/validate.h"

/* How a field's value is spelled, where that value is not yet what a store would hold. */
typedef struct {
    gk_type_code type; /* GK_NULL if the value stands for itself */
    gk_bytes json;
} spelling;

typedef struct {
    gk_arrow_reader *reader;
    bool in_json;
    gk_error *error;
    bool in_parts;     /* The range of a time is checked once its offset is known. */
    spelling *spelled; /* NULL unless the value is a whole field */
} reading;

void gk_arrow_reader_release(gk_arrow_reader *reader) {
    gk_arena_release(&reader->arena);
    gk_buf_release(&reader->text);
}

static gk_status fail_outside(reading own) {
    return gk_fail(own.error, GK_INVALID,
                   "an offset or an index points outside its array; check the producer");
}

static gk_status fail_memory(reading own) {
    return gk_fail_memory(own.error, own.reader->arena.budget);
}

static gk_buf *start_text(reading own) {
    own.reader->text.size = 0;
    return &own.reader->text;
}

/* Makes a value of what has been printed since start_text. */
static gk_status keep_text(reading own, gk_type type, gk_value *value) {
    const gk_buf *text = &own.reader->text;
    const char *copy = text->failed ? NULL : gk_arena_text(&own.reader->arena, gk_buf_bytes(text));
    *value = (gk_value){type, .as.string = {copy, text->size}};
    return copy ? GK_OK : fail_memory(own);
}

static gk_status check_text(reading own, const gk_value *value) {
    if (own.reader->checked || !gk_value_validate(value)) return GK_OK;
    return gk_fail(own.error, GK_INVALID, "%s %s", gk_quote(gk_value_text(value)).text,
                   value->type == GK_STRING
                       ? "is not UTF-8; decode it, or cast the column to binary"
                       : "is not JSON, is nested more than 200 deep, or has a key twice; correct "
                         "it, or cast the column to a string or a list");
}

/* Makes a value of a number that has been printed, and is to be stored as `type`. */
static gk_status keep_number(reading own, gk_type type, gk_value *value) {
    gk_status status = keep_text(own, own.in_json || own.spelled ? GK_JSON : GK_STRING, value);
    if (own.spelled) *own.spelled = (spelling){(gk_type_code)type, gk_value_text(value)};
    if (status || value->type == GK_JSON || type == GK_STRING) return status;
    gk_bytes digits = gk_value_text(value);
    gk_json_number_value(digits, value);
    if (value->type == GK_INT) return GK_OK;
    return gk_fail(own.error, GK_INVALID,
                   "%.*s is too large for a 64-bit int; cast the column to string",
                   (int)digits.size, digits.data);
}

static gk_status read_int(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    *value = gk_int(gk_arrow_int_at(array, position));
    if (value->as.integer >= 0 || !array.type->is_unsigned) return GK_OK;
    gk_print_unsigned(start_text(own), (uint64_t)value->as.integer);
    return keep_number(own, GK_INT, value);
}

enum { MOST_LIMBS = 8, MOST_DIGITS = 81, LIMB_DIGITS = 9, LIMB_BASE = 1000000000 };

/* Loads the magnitude of a two's complement integer, its lowest 32 bits first. Returns whether it
 * is negative. */
static bool load_magnitude(const void *buffer, int64_t position, int64_t count, uint32_t *limbs) {
    for (int64_t i = 0; i < count; i++) {
        int64_t limb = BYTE_ORDER == LITTLE_ENDIAN ? i : count - 1 - i;
        limbs[i] = (uint32_t)gk_arrow_int(buffer, position * count + limb, 4, true);
    }
    bool negative = limbs[count - 1] >> 31;
    bool carry = true;
    for (int64_t i = 0; negative && i < count; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry &= limbs[i] == 0;
    }
    return negative;
}

/* Gives a magnitude's digits, the lowest first, and returns their number. Zero has none. */
static int32_t take_digits(uint32_t *limbs, size_t count, uint8_t digits[static MOST_DIGITS]) {
    int32_t size = 0;
    for (;;) {
        while (count && limbs[count - 1] == 0)
            count--;
        if (count == 0) return size;
        uint64_t rest = 0;
        for (size_t i = count; i-- > 0; rest %= LIMB_BASE) {
            rest = rest << 32 | limbs[i];
            limbs[i] = (uint32_t)(rest / LIMB_BASE);
        }
        bool last = count == 1 && limbs[0] == 0;
        for (size_t i = 0; last ? rest != 0 : i < LIMB_DIGITS; i++, rest /= 10)
            digits[size++] = (uint8_t)('0' + rest % 10);
    }
}

/* Prints every place from the first digit or the units down to the scale's last or the units. */
static gk_status read_decimal(reading own, gk_arrow_array array, int64_t position,
                              gk_value *value) {
    uint32_t limbs[MOST_LIMBS] = {0};
    uint8_t digits[MOST_DIGITS];
    gk_buf *text = start_text(own);
    if (load_magnitude(array.data->buffers[1], position, (int64_t)array.type->width / 4, limbs))
        gk_buf_add_byte(text, '-');
    int32_t count = take_digits(limbs, MOST_LIMBS, digits);
    int32_t units = count || array.type->scale > 0 ? array.type->scale : 0;
    for (int32_t i = count > units && count ? count - 1 : units; i >= 0 || i >= units; i--) {
        if (i == units - 1) gk_buf_add_byte(text, '.');
        gk_buf_add_byte(text, i >= 0 && i < count ? digits[i] : '0');
    }
    return keep_number(own, (gk_type)array.type->stored, value);
}

static gk_status read_bytes(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    gk_arrow_span span = gk_arrow_span_at(array, position);
    gk_arrow_kind kind = array.type->kind;
    if (span.spare < 0) return fail_outside(own);
    if (kind == GK_ARROW_BINARY ? own.reader->binary_is_text : kind != GK_ARROW_UUID) {
        if (span.spare < GK_SLACK)
            span.bytes.data = (const uint8_t *)gk_arena_text(&own.reader->arena, span.bytes);
        if (!span.bytes.data) return fail_memory(own);
        gk_value_set_text(value, span.bytes);
        value->type = (gk_type)array.type->stored;
        if (own.spelled && kind == GK_ARROW_JSON) *own.spelled = (spelling){GK_JSON, span.bytes};
        return check_text(own, value);
    }
    enum { UUID_DASHES = 4 };
    uint8_t *start = gk_arena_take(&own.reader->arena, 2 * span.bytes.size + UUID_DASHES, 1);
    uint8_t *at = start;
    if (!start) return fail_memory(own);
    for (size_t i = 0; i < span.bytes.size; i++) {
        if (kind == GK_ARROW_UUID && (i == 4 || i == 6 || i == 8 || i == 10)) *at++ = '-';
        *at++ = (uint8_t) "0123456789abcdef"[span.bytes.data[i] >> 4];
        *at++ = (uint8_t) "0123456789abcdef"[span.bytes.data[i] & 15];
    }
    gk_value_set_text(value, gk_bytes_between(start, at));
    return GK_OK;
}

static gk_duration span_of_ticks(int64_t count, int64_t ticks) {
    return (gk_duration){.seconds = gk_floor_divide(count, ticks),
                         .nanos = (int32_t)gk_floor_remainder(count, ticks) *
                                  (GK_NANOS / (int32_t)ticks)};
}

bool gk_arrow_temporal(const gk_arrow_type *type, int64_t count, gk_value *value) {
    value->type = (gk_type)type->stored;
    if (type->stored == GK_DATE) {
        int64_t in_day = type->ticks ? type->ticks * GK_DAY : 1;
        value->as.days = count / in_day;
        return count % in_day == 0 && gk_days_in_range(value->as.days);
    }
    gk_duration span = span_of_ticks(count, type->ticks);
    if (type->stored == GK_DURATION) {
        value->as.duration = span;
        return true;
    }
    gk_datetime *time = &value->as.datetime;
    *time = (gk_datetime){span.seconds, span.nanos, type->zone ? 0 : type->offset, NULL};
    if (type->stored == GK_LOCAL_TIME) return span.seconds >= 0 && span.seconds < GK_DAY;
    if (type->zone) {
        /* A zone's rules would overflow at an instant that is far out of range. */
        int64_t day = span.seconds / GK_DAY;
        if (!gk_days_in_range(day - 1) && !gk_days_in_range(day + 1)) return false;
        time->offset = gk_zone_offset(type->zone, span.seconds);
        time->zone = type->zone->name;
    }
    return gk_datetime_in_range(*time);
}

static bool has_zone_of(const gk_arrow_type *type, const gk_datetime *time) {
    if (!type->zone) return !time->zone && time->offset == type->offset;
    return time->zone && strcmp(time->zone, type->zone->name) == 0 &&
           time->offset == gk_zone_offset(type->zone, time->seconds);
}

bool gk_arrow_count_ticks(const gk_arrow_type *type, const gk_value *value, int64_t *count) {
    const gk_datetime *time = &value->as.datetime;
    bool is_time = value->type != GK_DURATION;
    gk_duration span = is_time ? (gk_duration){.seconds = time->seconds, .nanos = time->nanos}
                               : value->as.duration;
    int32_t tick = GK_NANOS / (int32_t)type->ticks;
    return !span.months && !span.days && span.nanos % tick == 0 &&
           !__builtin_mul_overflow(span.seconds, type->ticks, count) &&
           !__builtin_add_overflow(*count, span.nanos / tick, count) &&
           (!is_time || has_zone_of(type, time));
}

/* Turns a date or a timestamp outside the years of a store into its text, where that may be. */
static gk_status spell_far_time(reading own, gk_value *value) {
    if (own.spelled) own.spelled->type = (gk_type_code)value->type;
    if (value->type != GK_DATE) value->as.datetime.offset = 0, value->as.datetime.zone = NULL;
    gk_print_scalar(start_text(own), value);
    return keep_text(own, GK_STRING, value);
}

static gk_status read_temporal(reading own, gk_arrow_array array, int64_t position,
                               gk_value *value) {
    int64_t ticks = array.type->ticks;
    int64_t count = gk_arrow_int_at(array, position);
    if (gk_arrow_temporal(array.type, count, value) || (own.in_parts && value->type == GK_DATETIME))
        return GK_OK;
    bool is_far = value->type == GK_DATE
                      ? !gk_days_in_range(value->as.days) && !(ticks && count % (ticks * GK_DAY))
                      : value->type != GK_LOCAL_TIME;
    if (is_far && (own.in_json || own.spelled)) return spell_far_time(own, value);
    const char *unit = ticks == 0         ? "days"
                       : ticks == 1       ? "seconds"
                       : ticks == 1000    ? "milliseconds"
                       : ticks == 1000000 ? "microseconds"
                                          : "nanoseconds";
    const char *fault =
        value->type == GK_LOCAL_TIME
            ? "after midnight is no time of day; correct it, or cast the column to duration"
        : value->type == GK_DATE && gk_days_in_range(value->as.days)
            ? "after 1970 has a time, which a date would lose; cast the column to timestamp"
            : "after 1970 is outside the years 0 to 9999; correct it, or cast the column to an int";
    return gk_fail(own.error, GK_INVALID, "%" PRId64 " %s %s", count, unit, fault);
}

/* An interval is months; or days and milliseconds; or months, days and nanoseconds. */
static gk_value read_interval(gk_arrow_array array, int64_t position) {
    size_t width = array.type->width;
    const uint8_t *at = gk_arrow_span_at(array, position).bytes.data;
    int64_t ticks = width == 4 ? 0 : gk_arrow_int(at, 1, width / 2, false);
    gk_duration span = span_of_ticks(ticks, array.type->ticks);
    if (width != 8) span.months = gk_arrow_int(at, 0, 4, false);
    if (width != 4) span.days = gk_arrow_int(at, width == 16, 4, false);
    return (gk_value){GK_DURATION, .as.duration = span};
}

bool gk_arrow_needs_no_check(gk_arrow_array array) {
    const gk_arrow_type *type = array.type;
    bool always_fits = type->kind == GK_ARROW_BOOL || type->kind == GK_ARROW_FLOAT ||
                       (type->kind == GK_ARROW_INT && (type->width < 8 || !type->is_unsigned));
    return always_fits && !gk_arrow_validity(array);
}

static gk_status read_index(reading own, gk_arrow_array array, int64_t index, gk_value *value);

/* Reads the items of a list of numbers, such as an embedding, if none can be null or too large.
 * Returns how many it has read. */
static size_t read_numbers(gk_arrow_array array, int64_t first, size_t count, gk_value *items) {
    const gk_arrow_type *type = array.type;
    if (!gk_arrow_needs_no_check(array) || type->kind == GK_ARROW_BOOL) return 0;
    int64_t position = array.data->offset + first;
    for (size_t i = 0; i < count; i++, position++) {
        items[i].type = (gk_type)type->stored;
        if (type->kind == GK_ARROW_INT)
            items[i].as.integer = gk_arrow_int_at(array, position);
        else
            items[i].as.real = gk_arrow_float(array.data->buffers[1], position, type->width);
    }
    return count;
}

/* Gives GK_DONE for a list that has a null, unless it is read as JSON. */
static gk_status read_list(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    int64_t first;
    size_t count;
    if (!gk_arrow_items_at(array, position, &first, &count)) return fail_outside(own);
    gk_value *items = gk_arena_take(&own.reader->arena, count, sizeof *items);
    gk_status status = items ? GK_OK : fail_memory(own);
    own.spelled = NULL;
    size_t i = status ? 0 : read_numbers(gk_arrow_child(array, 0), first, count, items);
    for (; !status && i < count; i++) {
        status = read_index(own, gk_arrow_child(array, 0), first + (int64_t)i, &items[i]);
        if (!status && !own.in_json && items[i].type == GK_NULL) status = GK_DONE;
    }
    gk_value_set_items(value, GK_LIST, items, count);
    if (!own.in_json) value->as.list.item_type = gk_type_code_item(array.type->stored);
    return status;
}

static gk_status read_struct(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    size_t count = array.type->child_count;
    gk_value *pairs = gk_arena_take(&own.reader->arena, 2 * count, sizeof *pairs);
    gk_status status = pairs ? GK_OK : fail_memory(own);
    for (size_t i = 0; !status && i < count; i++) {
        pairs[2 * i] = gk_string(array.type->children[i].name);
        status = read_index(own, gk_arrow_child(array, i), position, &pairs[2 * i + 1]);
    }
    gk_value_set_items(value, GK_MAP, pairs, count);
    return status;
}

/* A map is a list of structs, each with a key and a value. In JSON a key is text. */
static gk_status read_map(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    gk_value entries;
    gk_status status = read_list(own, array, position, &entries);
    if (status) return status;
    size_t count = entries.as.list.count;
    gk_value *pairs = gk_arena_take(&own.reader->arena, 2 * count, sizeof *pairs);
    if (!pairs) return fail_memory(own);
    for (size_t i = 0; !status && i < count; i++) {
        const gk_value *entry = &entries.as.list.items[i];
        if (entry->type == GK_NULL || entry->as.list.items[1].type == GK_NULL)
            return gk_fail(own.error, GK_INVALID, "a map has a null key; leave that entry out");
        gk_value *key = &pairs[2 * i];
        key[0] = entry->as.list.items[1];
        key[1] = entry->as.list.items[3];
        if (key->type == GK_STRING) continue;
        (gk_type_has_items(key->type) ? gk_print_json : gk_print_scalar)(start_text(own), key);
        status = keep_text(own, GK_STRING, key);
    }
    gk_value_set_items(value, GK_MAP, pairs, count);
    return status;
}

static bool has_null(const gk_value *list) {
    for (size_t i = 0; i < list->as.list.count; i++)
        if (list->as.list.items[i].type == GK_NULL) return true;
    return false;
}

/* As strings, decimals would be cast by the source's settings for text. */
static bool has_decimals(const gk_arrow_type *type) {
    return type->child_count ? has_decimals(&type->children[type->child_count - 1])
                             : type->kind == GK_ARROW_DECIMAL;
}

static gk_status read_nested(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    gk_arrow_kind kind = array.type->kind;
    gk_type_code stored = array.type->stored;
    gk_status status = GK_DONE;
    if (!own.in_json && stored != GK_JSON && !(own.spelled && has_decimals(array.type)))
        status = read_list(own, array, position, value);
    if (status != GK_DONE && !(status == GK_INVALID && own.spelled)) return status;
    reading inner = {own.reader, true, .error = own.error};
    status = kind == GK_ARROW_LIST  ? read_list(inner, array, position, value)
             : kind == GK_ARROW_MAP ? read_map(inner, array, position, value)
                                    : read_struct(inner, array, position, value);
    if (status || own.in_json) return status;
    gk_value json;
    gk_print_json(start_text(own), value);
    status = keep_text(own, GK_JSON, &json);
    if (own.spelled)
        *own.spelled = (spelling){stored != GK_JSON && has_null(value) ? GK_JSON : stored,
                                  gk_value_text(&json)};
    else
        *value = json;
    return status ? status : check_text(own, &json);
}

static gk_status read_union(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    int64_t id = gk_arrow_int(array.data->buffers[0], position, 1, false);
    if (array.type->layout == GK_ARROW_TYPE_IDS_AND_OFFSETS)
        position = gk_arrow_int(array.data->buffers[1], position, 4, true);
    if (id < 0 || !array.type->cases[id]) return fail_outside(own);
    return read_index(own, gk_arrow_child(array, array.type->cases[id] - 1U), position, value);
}

static gk_status read_parts(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    gk_type_code type = array.type->stored;
    gk_value parts[GK_ARROW_MOST_PARTS];
    gk_status status = GK_OK;
    reading inner = {own.reader, .error = own.error, .in_parts = true};
    for (size_t i = 0; !status && i < array.type->child_count; i++)
        status = read_index(inner, gk_arrow_child(array, i), position, &parts[i]);
    if (status || gk_arrow_join((gk_type)type, parts, &own.reader->arena, value)) return status;
    if (own.reader->arena.failed) return fail_memory(own);
    return gk_fail(own.error, GK_INVALID,
                   "the fields make no %s, as one is null or out of range; correct it",
                   gk_type_code_name(type));
}

static gk_status read_mixed(reading own, gk_arrow_array array, int64_t position, gk_value *value) {
    for (size_t i = 0; i < array.type->child_count; i++) {
        gk_value field;
        gk_status status = read_index(own, gk_arrow_child(array, i), position, &field);
        if (status) return status;
        if (field.type && value->type)
            return gk_fail(own.error, GK_INVALID,
                           "two fields of a mixed column are set; make one of them null");
        if (field.type) *value = field;
    }
    return GK_OK;
}

static gk_status read_index(reading own, gk_arrow_array array, int64_t index, gk_value *value) {
    int64_t at = index;
    array = gk_arrow_locate(array, &at, 1);
    value->type = GK_NULL;
    if (at < 0) return at == GK_ARROW_ABSENT ? GK_OK : fail_outside(own);
    switch (array.type->kind) {
    case GK_ARROW_BOOL:
        *value = gk_bool(array.type->width ? gk_arrow_int_at(array, at) != 0
                                           : gk_arrow_bit(array.data->buffers[1], at));
        return GK_OK;
    case GK_ARROW_FLOAT:
        *value = gk_float(gk_arrow_float(array.data->buffers[1], at, array.type->width));
        return GK_OK;
    case GK_ARROW_INTERVAL: *value = read_interval(array, at); return GK_OK;
    case GK_ARROW_INT: return read_int(own, array, at, value);
    case GK_ARROW_DECIMAL: return read_decimal(own, array, at, value);
    case GK_ARROW_TEMPORAL: return read_temporal(own, array, at, value);
    case GK_ARROW_UNION: return read_union(own, array, at, value);
    case GK_ARROW_PARTS: return read_parts(own, array, at, value);
    case GK_ARROW_MIXED: return read_mixed(own, array, at, value);
    case GK_ARROW_LIST:
    case GK_ARROW_MAP:
    case GK_ARROW_STRUCT: return read_nested(own, array, at, value);
    default: return read_bytes(own, array, at, value);
    }
}

gk_status gk_arrow_read_value(gk_arrow_reader *reader, gk_arrow_array array, int64_t index,
                              gk_value *value, gk_error *error) {
    gk_arena_reset(&reader->arena);
    return read_index((reading){reader, .error = error}, array, index, value);
}

/* Replaces the JSON texts in a value by what they spell. The items are the reader's own. */
static bool parse_within(gk_json_parser *json, gk_value *value) {
    if (value->type == GK_JSON) return gk_json_parse(json, gk_value_text(value), value);
    size_t count = gk_type_has_items(value->type) ? gk_item_count(value) : 0;
    for (size_t i = 0; i < count; i++)
        if (!parse_within(json, (gk_value *)&value->as.list.items[i])) return false;
    return true;
}

gk_status gk_arrow_read_field(gk_arrow_reader *reader, gk_arrow_array array, int64_t index,
                              gk_field *field, gk_error *error) {
    gk_arena *arena = &reader->arena;
    spelling spelled = {0};
    reading own = {reader, .error = error, .spelled = &spelled};
    gk_value value;
    *field = gk_absent_field();
    gk_status status = read_index(own, array, index, &value);
    if (status) return status;
    if (value.type == GK_STRING && value.as.string.size > UINT32_MAX)
        return gk_fail(error, GK_INVALID, "the text has more than 4 GiB; shorten it");
    if (spelled.type == GK_INT || spelled.type == GK_STRING) {
        *field = (gk_field){spelled.json.data, (uint32_t)spelled.json.size,
                            .kind = GK_FIELD_JSON_NUMBER, .type = spelled.type};
    } else if (spelled.type) {
        gk_json_parser json = {arena, true, .stack.budget = arena->budget};
        arena->failed |= !parse_within(&json, &value);
        gk_buf_release(&json.stack);
        *field = gk_field_of_type(arena, &value, spelled.json, spelled.type);
    } else if (value.type == GK_LIST) {
        *field = gk_field_of_type(arena, &value, spelled.json, gk_type_code_of(&value));
    } else {
        *field = gk_field_of(arena, &value, spelled.json);
        if (gk_field_is_text(field)) *field = gk_arrow_text_field(gk_field_bytes(field));
    }
    return arena->failed ? fail_memory(own) : GK_OK;
}
