#include "batch/arrow_type.h"

#include "base/text.h"
#include "batch/arrow_parts.h"
#include "value/parse/datetime.h"
#include "value/scan.h"

enum { DEEPEST = 64, LARGEST_SCALE = 1000, TYPE_IDS = 128 };

typedef struct {
    gk_arena *arena;
    gk_zone_cache *zones;
    gk_error *error;
} parser;

/* A format that ends in a colon has parameters behind that. */
static const struct {
    char format[8];
    gk_arrow_kind kind;
    gk_arrow_layout layout;
    uint8_t width;
    gk_type_code stored;
    int32_t ticks;
} formats[] = {
    {"n", GK_ARROW_NULL, GK_ARROW_NO_BUFFERS, 0, GK_NULL, 0},
    {"b", GK_ARROW_BOOL, GK_ARROW_BITS, 0, GK_BOOL, 0},
    {"c", GK_ARROW_INT, GK_ARROW_FIXED, 1, GK_INT, 0},
    {"C", GK_ARROW_INT, GK_ARROW_FIXED, 1, GK_INT, 0},
    {"s", GK_ARROW_INT, GK_ARROW_FIXED, 2, GK_INT, 0},
    {"S", GK_ARROW_INT, GK_ARROW_FIXED, 2, GK_INT, 0},
    {"i", GK_ARROW_INT, GK_ARROW_FIXED, 4, GK_INT, 0},
    {"I", GK_ARROW_INT, GK_ARROW_FIXED, 4, GK_INT, 0},
    {"l", GK_ARROW_INT, GK_ARROW_FIXED, 8, GK_INT, 0},
    {"L", GK_ARROW_INT, GK_ARROW_FIXED, 8, GK_INT, 0},
    {"e", GK_ARROW_FLOAT, GK_ARROW_FIXED, 2, GK_FLOAT, 0},
    {"f", GK_ARROW_FLOAT, GK_ARROW_FIXED, 4, GK_FLOAT, 0},
    {"g", GK_ARROW_FLOAT, GK_ARROW_FIXED, 8, GK_FLOAT, 0},
    {"d:", GK_ARROW_DECIMAL, GK_ARROW_FIXED, 16, GK_STRING, 0},
    {"u", GK_ARROW_STRING, GK_ARROW_OFFSETS, 4, GK_STRING, 0},
    {"U", GK_ARROW_STRING, GK_ARROW_OFFSETS, 8, GK_STRING, 0},
    {"vu", GK_ARROW_STRING, GK_ARROW_VIEWS, 16, GK_STRING, 0},
    {"z", GK_ARROW_BINARY, GK_ARROW_OFFSETS, 4, GK_STRING, 0},
    {"Z", GK_ARROW_BINARY, GK_ARROW_OFFSETS, 8, GK_STRING, 0},
    {"vz", GK_ARROW_BINARY, GK_ARROW_VIEWS, 16, GK_STRING, 0},
    {"w:", GK_ARROW_BINARY, GK_ARROW_FIXED, 0, GK_STRING, 0},
    {"tdD", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 4, GK_DATE, 0},
    {"tdm", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_DATE, 1000},
    {"tts", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 4, GK_LOCAL_TIME, 1},
    {"ttm", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 4, GK_LOCAL_TIME, 1000},
    {"ttu", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_LOCAL_TIME, 1000000},
    {"ttn", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_LOCAL_TIME, 1000000000},
    {"tss:", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_LOCAL_DATETIME, 1},
    {"tsm:", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_LOCAL_DATETIME, 1000},
    {"tsu:", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_LOCAL_DATETIME, 1000000},
    {"tsn:", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_LOCAL_DATETIME, 1000000000},
    {"tDs", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_DURATION, 1},
    {"tDm", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_DURATION, 1000},
    {"tDu", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_DURATION, 1000000},
    {"tDn", GK_ARROW_TEMPORAL, GK_ARROW_FIXED, 8, GK_DURATION, 1000000000},
    {"tiM", GK_ARROW_INTERVAL, GK_ARROW_FIXED, 4, GK_DURATION, 1},
    {"tiD", GK_ARROW_INTERVAL, GK_ARROW_FIXED, 8, GK_DURATION, 1000},
    {"tin", GK_ARROW_INTERVAL, GK_ARROW_FIXED, 16, GK_DURATION, 1000000000},
    {"+l", GK_ARROW_LIST, GK_ARROW_OFFSETS, 4, GK_JSON, 0},
    {"+L", GK_ARROW_LIST, GK_ARROW_OFFSETS, 8, GK_JSON, 0},
    {"+vl", GK_ARROW_LIST, GK_ARROW_RANGES, 4, GK_JSON, 0},
    {"+vL", GK_ARROW_LIST, GK_ARROW_RANGES, 8, GK_JSON, 0},
    {"+w:", GK_ARROW_LIST, GK_ARROW_ONLY_VALIDITY, 0, GK_JSON, 0},
    {"+m", GK_ARROW_MAP, GK_ARROW_OFFSETS, 4, GK_JSON, 0},
    {"+s", GK_ARROW_STRUCT, GK_ARROW_ONLY_VALIDITY, 0, GK_JSON, 0},
    {"+us:", GK_ARROW_UNION, GK_ARROW_TYPE_IDS, 0, GK_NULL, 0},
    {"+ud:", GK_ARROW_UNION, GK_ARROW_TYPE_IDS_AND_OFFSETS, 0, GK_NULL, 0},
    {"+r", GK_ARROW_RUNS, GK_ARROW_NO_BUFFERS, 0, GK_NULL, 0},
};

/* Sets a type from the table, and leaves its parameters in `format`. */
static bool look_up(gk_bytes *format, gk_arrow_type *type) {
    for (size_t i = 0; i < GK_COUNT(formats); i++) {
        gk_bytes rest = *format;
        if (!gk_scan_text(&rest, formats[i].format) || (rest.size && rest.data[-1] != ':'))
            continue;
        *type = (gk_arrow_type){formats[i].kind,
                                formats[i].layout,
                                formats[i].width,
                                formats[i].stored,
                                formats[i].kind == GK_ARROW_INT && format->data[0] < 'a',
                                .ticks = formats[i].ticks};
        *format = rest;
        return true;
    }
    return false;
}

/* Reads a precision, a scale and perhaps a number of bits. */
static bool scan_decimal(gk_bytes *text, gk_arrow_type *type) {
    int precision;
    int scale;
    int bits = 128;
    if (!gk_scan_number(text, 1, 2, &precision) || !gk_scan_text(text, ",")) return false;
    bool negative = gk_scan_text(text, "-");
    if (!gk_scan_number(text, 1, 4, &scale) || scale > LARGEST_SCALE) return false;
    if (gk_scan_text(text, ",") && !gk_scan_number(text, 2, 3, &bits)) return false;
    type->scale = negative ? -scale : scale;
    type->width = (size_t)bits / 8;
    if (scale == 0) type->stored = GK_INT;
    return bits == 32 || bits == 64 || bits == 128 || bits == 256;
}

static bool scan_cases(gk_bytes *text, size_t child_count, uint8_t *cases) {
    for (size_t i = 0; i < child_count; i++) {
        int id;
        if ((i && !gk_scan_text(text, ",")) || !gk_scan_number(text, 1, 3, &id) || id >= TYPE_IDS ||
            cases[id])
            return false;
        cases[id] = (uint8_t)(i + 1);
    }
    return true;
}

static gk_status fail_format(const parser *own, const struct ArrowSchema *schema) {
    if (own->arena->failed) return gk_fail_memory(own->error, own->arena->budget);
    return gk_fail(own->error, GK_INVALID,
                   "the Arrow type %s is unknown or malformed; cast the column to another type",
                   gk_quote_name(schema->format).text);
}

static gk_status parse_zone(const parser *own, gk_bytes name, gk_arrow_type *type) {
    type->stored = GK_DATETIME;
    if (gk_parse_offset(name, &type->offset)) return GK_OK;
    type->zone = gk_zone_cache_find(own->zones, name);
    if (type->zone) return GK_OK;
    if (own->zones->arena.failed) return gk_fail_memory(own->error, NULL);
    return gk_fail(own->error, GK_INVALID,
                   "the time zone %s is unknown; give the column another, or install the "
                   "latest tzdata and tzdata-legacy",
                   gk_quote(name).text);
}

static gk_status parse_format(const parser *own, const struct ArrowSchema *schema,
                              gk_arrow_type *type) {
    gk_bytes text = gk_bytes_of(schema->format);
    if (!look_up(&text, type)) return fail_format(own, schema);
    if (type->stored == GK_LOCAL_DATETIME && text.size) return parse_zone(own, text, type);
    bool valid = true;
    if (type->kind == GK_ARROW_DECIMAL) {
        valid = scan_decimal(&text, type);
    } else if (type->kind == GK_ARROW_UNION) {
        uint8_t *cases = gk_arena_alloc(own->arena, TYPE_IDS, 1);
        type->cases = cases;
        valid = cases && scan_cases(&text, (size_t)schema->n_children, cases);
    } else if (type->width == 0 && (type->kind == GK_ARROW_BINARY || type->kind == GK_ARROW_LIST)) {
        int width = 0;
        valid = gk_scan_number(&text, 1, 9, &width);
        type->width = (size_t)width;
    }
    return valid && text.size == 0 ? GK_OK : fail_format(own, schema);
}

/* Takes a text off metadata, which is a count of pairs and then each key and value behind its size.
 */
static gk_bytes take_text(const char **metadata) {
    int32_t size;
    memcpy(&size, *metadata, sizeof size);
    gk_bytes text = {(const uint8_t *)*metadata + sizeof size, size > 0 ? (size_t)size : 0};
    *metadata += sizeof size + text.size;
    return text;
}

gk_bytes gk_arrow_metadata_find(const char *metadata, const char *wanted) {
    int32_t count = 0;
    if (metadata) {
        memcpy(&count, metadata, sizeof count);
        metadata += sizeof count;
    }
    for (; count > 0; count--) {
        gk_bytes key = take_text(&metadata);
        gk_bytes value = take_text(&metadata);
        if (gk_bytes_equal(key, gk_bytes_of(wanted))) return value;
    }
    return (gk_bytes){0};
}

/* Returns the type whose parts a struct has, if its extension names that type, or else GK_NULL. */
static gk_type_code type_in_parts(gk_bytes name, const gk_arrow_type *type) {
    if (type->kind != GK_ARROW_STRUCT || !gk_scan_text(&name, GK_ARROW_OWN_PREFIX)) return GK_NULL;
    size_t count;
    gk_type_code code = gk_type_code_from_name(name);
    const gk_arrow_part *parts = gk_arrow_parts_of(code, &count);
    bool fits = count && count == type->child_count;
    for (size_t i = 0; fits && i < count; i++)
        fits = strcmp(type->children[i].name, parts[i].name) == 0 &&
               type->children[i].stored == parts[i].type;
    return fits ? code : GK_NULL;
}

/* An unknown extension is refused, since its storage alone could be taken for something else: a
 * month for an int, say. */
static gk_status apply_extension(const parser *own, gk_bytes name, gk_arrow_type *type) {
    gk_type_code whole = type_in_parts(name, type);
    if (whole) {
        type->kind = GK_ARROW_PARTS;
        type->stored = whole;
    } else if (gk_text_is_word(name, GK_ARROW_MIXED_EXTENSION) && type->kind == GK_ARROW_STRUCT) {
        type->kind = GK_ARROW_MIXED;
        type->stored = GK_NULL;
    } else if (gk_text_is_word(name, "arrow.json") && type->kind == GK_ARROW_STRING) {
        type->kind = GK_ARROW_JSON;
        type->stored = GK_JSON;
    } else if (gk_text_is_word(name, "arrow.uuid") && type->kind == GK_ARROW_BINARY &&
               type->layout == GK_ARROW_FIXED && type->width == 16) {
        type->kind = GK_ARROW_UUID;
    } else if (gk_text_is_word(name, "arrow.bool8") && type->kind == GK_ARROW_INT) {
        type->kind = GK_ARROW_BOOL;
        type->stored = GK_BOOL;
    } else if (name.size) {
        return gk_fail(own->error, GK_INVALID,
                       "the meaning of the extension type %s would be lost; cast the column to a "
                       "plain type, such as that of its storage",
                       gk_quote(name).text);
    }
    return GK_OK;
}

static bool children_fit(const gk_arrow_type *type) {
    const gk_arrow_type *first = type->children;
    switch (type->kind) {
    case GK_ARROW_STRUCT:
    case GK_ARROW_UNION: return true;
    case GK_ARROW_LIST:
    case GK_ARROW_DICTIONARY: return type->child_count == 1;
    case GK_ARROW_RUNS: return type->child_count == 2 && first->kind == GK_ARROW_INT;
    case GK_ARROW_MAP:
        return type->child_count == 1 && first->kind == GK_ARROW_STRUCT && first->child_count == 2;
    default: return type->child_count == 0;
    }
}

/* A list of the null type has no item to give it a type. It gets that of an empty list in JSON. */
static gk_type_code stored_list(const gk_arrow_type *item) {
    if (item->kind == GK_ARROW_NULL) return GK_LIST | GK_STRING;
    return item->kind >= GK_ARROW_LIST ? GK_JSON : GK_LIST | item->stored;
}

static gk_status parse_type(const parser *own, const struct ArrowSchema *schema, unsigned depth,
                            gk_arrow_type *type);

static gk_status parse_children(const parser *own, struct ArrowSchema *const *schemas, size_t count,
                                unsigned depth, gk_arrow_type *type) {
    gk_arrow_type *children = gk_arena_alloc(own->arena, count, sizeof *children);
    if (!children) return gk_fail_memory(own->error, own->arena->budget);
    type->children = children;
    type->child_count = count;
    for (size_t i = 0; i < count; i++) {
        gk_status status = parse_type(own, schemas[i], depth + 1, &children[i]);
        children[i].name = schemas[i] && schemas[i]->name ? schemas[i]->name : "";
        if (status == GK_INVALID && depth == 0)
            gk_error_prefix(own->error, "column %s: ", gk_quote_name(children[i].name).text);
        if (status) return status;
    }
    return GK_OK;
}

static gk_status parse_type(const parser *own, const struct ArrowSchema *schema, unsigned depth,
                            gk_arrow_type *type) {
    if (!gk_arrow_schema_is_sound(schema))
        return gk_fail(own->error, GK_INVALID, "the schema is malformed; check its producer");
    if (depth > DEEPEST)
        return gk_fail(own->error, GK_INVALID, "the type is nested more than %d deep; flatten it",
                       DEEPEST);
    gk_status status = parse_format(own, schema, type);
    if (status) return status;
    if (schema->dictionary) {
        if (type->kind != GK_ARROW_INT || schema->n_children) return fail_format(own, schema);
        type->kind = GK_ARROW_DICTIONARY;
        status = parse_children(own, &schema->dictionary, 1, depth, type);
    } else {
        status = parse_children(own, schema->children, (size_t)schema->n_children, depth, type);
    }
    if (status) return status;
    if (!children_fit(type)) return fail_format(own, schema);
    type->stored = type->kind == GK_ARROW_LIST ? stored_list(gk_arrow_decoded(type->children))
                                               : gk_arrow_decoded(type)->stored;
    return apply_extension(own, gk_arrow_metadata_find(schema->metadata, GK_ARROW_EXTENSION_KEY),
                           type);
}

gk_status gk_arrow_type_parse(const struct ArrowSchema *schema, gk_arena *arena,
                              gk_zone_cache *zones, gk_arrow_type *type, gk_error *error) {
    if (!schema || !schema->release)
        return gk_fail(error, GK_INVALID, "the schema is missing, or has been released");
    if (schema->format && strcmp(schema->format, "+s") != 0)
        return gk_fail(error, GK_INVALID,
                       "the Arrow type is %s; give a record batch, which is a struct of columns",
                       gk_quote_name(schema->format).text);
    return parse_type(&(parser){arena, zones, error}, schema, 0, type);
}

gk_status gk_arrow_column_type_parse(const struct ArrowSchema *schema, gk_arena *arena,
                                     gk_zone_cache *zones, gk_arrow_type *type, gk_error *error) {
    gk_status status = parse_type(&(parser){arena, zones, error}, schema, 1, type);
    type->name = schema && schema->name ? schema->name : "";
    return status;
}
