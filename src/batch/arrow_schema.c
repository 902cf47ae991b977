/* A survey is a tree. A field has a variant for each type that was noted in it, and the variant of
 * a list or a map has fields again. */
#include "batch/arrow_schema.h"

#include "batch/arrow_parts.h"
#include "batch/arrow_value.h"
#include "value/parse/datetime.h"
#include "value/print.h"

#define ROLE_KEY "graphkiln:role"

enum { MICROS, NANOS, UNITS };
enum { MOST_MEMBERS = 1024 };

typedef struct variant {
    struct variant *next; /* in order of type */
    gk_type_code type;
    gk_arrow_field *fields;
    bool as_json; /* The keys of some maps cannot be the fields of a struct. */
    /* The rest is for times and durations. */
    bool misfits[UNITS]; /* Some value has no exact count in that unit. */
    bool has_zone;       /* The first value has set the next two. */
    int32_t offset;
    const gk_zone *zone;
} variant;

struct gk_arrow_field {
    gk_arrow_field *next;
    const char *name;
    const char *role;
    bool required;
    variant *variants;
};

void gk_arrow_survey_release(gk_arrow_survey *survey) {
    gk_arena_release(&survey->arena);
    gk_zone_cache_release(&survey->zones);
}

static gk_arrow_field *new_field(gk_arrow_survey *survey, gk_bytes name) {
    gk_arrow_field *field = gk_arena_alloc(&survey->arena, 1, sizeof *field);
    return field && (field->name = gk_arena_text(&survey->arena, name)) ? field : NULL;
}

gk_arrow_field *gk_arrow_survey_add(gk_arrow_survey *survey, const char *name, const char *role,
                                    bool nullable) {
    gk_arrow_field *field = new_field(survey, gk_bytes_of(name));
    if (!field) return NULL;
    field->role = role;
    field->required = !nullable;
    *(survey->last ? &survey->last->next : &survey->first) = field;
    return survey->last = field;
}

static bool is_list(gk_type_code type) {
    return type & GK_LIST || type == GK_PATH;
}

static bool is_counted_in_ticks(gk_type_code type) {
    return type == GK_DATETIME || type == GK_LOCAL_TIME || type == GK_LOCAL_DATETIME ||
           type == GK_DURATION;
}

/* These two add what they do not find, and return NULL if they cannot. */

static variant *find_variant(gk_arrow_survey *survey, gk_arrow_field *field, gk_type_code type) {
    if (!field) return NULL;
    if (survey->merges_lists && type & GK_LIST) type = GK_LIST;
    variant **link = &field->variants;
    while (*link && (*link)->type < type)
        link = &(*link)->next;
    if (*link && (*link)->type == type) return *link;
    variant *added = gk_arena_alloc(&survey->arena, 1, sizeof *added);
    if (!added) return NULL;
    *added = (variant){*link, type,
                       .fields = is_list(type) ? new_field(survey, gk_bytes_of("item")) : NULL};
    return *link = added;
}

static gk_arrow_field *find_member(gk_arrow_survey *survey, variant *map, gk_bytes key) {
    gk_arrow_field **link = &map->fields;
    size_t count = 0;
    for (; *link && !gk_bytes_equal(gk_bytes_of((*link)->name), key); count++)
        link = &(*link)->next;
    if (*link) return *link;
    map->as_json |= count == MOST_MEMBERS || (key.size && memchr(key.data, 0, key.size));
    return map->as_json ? NULL : (*link = new_field(survey, key));
}

bool gk_arrow_survey_note_type(gk_arrow_survey *survey, gk_arrow_field *field, gk_type_code type) {
    gk_type_code item = (gk_type_code)gk_type_code_item(type);
    variant *own = item ? find_variant(survey, field, type) : NULL;
    if (own && type != item) find_variant(survey, own->fields, item);
    return is_counted_in_ticks(item);
}

/* Takes the first datetime's zone, or else its offset, for that of the whole column. A zone named
 * UTC would be read back as an offset. Polars refuses the offsets that have no Etc/GMT zone. */
static void adopt_zone(gk_arrow_survey *survey, variant *own, const gk_datetime *time) {
    enum { HOUR = 3600 };
    int32_t offset;
    own->has_zone = true;
    if (time->zone && !gk_parse_offset(gk_bytes_of(time->zone), &offset))
        own->zone = gk_zone_cache_find(&survey->zones, gk_bytes_of(time->zone));
    else if (time->offset % HOUR == 0 && time->offset >= -12 * HOUR && time->offset <= 14 * HOUR)
        own->offset = time->offset;
}

static void note_ticks(gk_arrow_survey *survey, variant *own, const gk_value *value) {
    if (value->type == GK_DATETIME && !own->has_zone) adopt_zone(survey, own, &value->as.datetime);
    gk_arrow_type plain = {.stored = own->type, .offset = own->offset, .zone = own->zone};
    for (size_t unit = MICROS; unit < UNITS; unit++) {
        int64_t count;
        plain.ticks = unit == MICROS ? GK_NANOS / 1000 : GK_NANOS;
        own->misfits[unit] = own->misfits[unit] || !gk_arrow_count_ticks(&plain, value, &count);
    }
}

void gk_arrow_survey_note_value(gk_arrow_survey *survey, gk_arrow_field *field,
                                const gk_value *value) {
    gk_type_code type = gk_type_code_of(value);
    variant *own = type ? find_variant(survey, field, type) : NULL;
    if (!own) return;
    if (is_counted_in_ticks(type)) note_ticks(survey, own, value);
    if (!gk_type_has_items(value->type)) return;
    if (value->type == GK_LIST) gk_arrow_survey_note_type(survey, field, type);
    const gk_value *items = value->as.list.items;
    for (size_t i = 0; i < gk_item_count(value) && !own->as_json; i++) {
        gk_arrow_field *inner =
            type == GK_MAP ? find_member(survey, own, gk_value_text(&items[i++])) : own->fields;
        gk_arrow_survey_note_value(survey, inner, &items[i]);
    }
}

/* Each node of an exported schema has a block of its own, since a consumer may move a child out and
 * keep it for longer than the parent. */
static void release_schema(struct ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release) schema->children[i]->release(schema->children[i]);
    gk_free(schema->private_data);
    schema->release = NULL;
}

static void add_metadata_text(gk_buf *out, const char *prefix, const char *text) {
    int32_t size = (int32_t)(strlen(prefix) + strlen(text));
    gk_buf_add(out, &size, sizeof size);
    gk_buf_add_text(out, prefix);
    gk_buf_add_text(out, text);
}

/* What a node says of its type. */
typedef struct {
    const char *format;
    size_t child_count;
    const char *extension; /* or NULL */
    const char *prefix;    /* of the extension's name */
} node_type;

/* Fills in a node, whose children are left released. Returns false when out of memory. */
static bool export_node(const gk_arrow_field *field, node_type type, struct ArrowSchema *out) {
    gk_buf block = {0};
    int32_t pairs = 2 * (type.extension != NULL) + (field->role != NULL);
    gk_buf_add_zeros(&block, type.child_count * (sizeof *out + sizeof(struct ArrowSchema *)));
    size_t metadata_at = block.size;
    gk_buf_add(&block, &pairs, sizeof pairs);
    if (type.extension) {
        add_metadata_text(&block, "", GK_ARROW_EXTENSION_KEY);
        add_metadata_text(&block, type.prefix, type.extension);
        add_metadata_text(&block, "", "ARROW:extension:metadata");
        add_metadata_text(&block, "", "");
    }
    if (field->role) {
        add_metadata_text(&block, "", ROLE_KEY);
        add_metadata_text(&block, "", field->role);
    }
    size_t format_at = block.size;
    gk_buf_add(&block, type.format, strlen(type.format) + 1);
    size_t name_at = block.size;
    gk_buf_add(&block, field->name, strlen(field->name) + 1);
    if (block.failed) {
        gk_buf_release(&block);
        return false;
    }
    const char *text = GK_ITEMS(const char, &block);
    struct ArrowSchema *children = GK_ITEMS(struct ArrowSchema, &block);
    *out = (struct ArrowSchema){text + format_at,
                                text + name_at,
                                pairs ? text + metadata_at : NULL,
                                field->required ? 0 : ARROW_FLAG_NULLABLE,
                                (int64_t)type.child_count,
                                (void *)(children + type.child_count),
                                .release = release_schema,
                                .private_data = block.data};
    for (size_t i = 0; i < type.child_count; i++)
        out->children[i] = &children[i];
    return true;
}

static bool export_parts(const gk_arrow_field *field, gk_type_code type, struct ArrowSchema *out) {
    size_t count;
    const gk_arrow_part *parts = gk_arrow_parts_of(type, &count);
    bool done = export_node(
        field, (node_type){"+s", count, gk_type_code_name(type), GK_ARROW_OWN_PREFIX}, out);
    for (size_t i = 0; done && i < count; i++)
        done = export_node(&(gk_arrow_field){.name = parts[i].name},
                           (node_type){.format = parts[i].format}, out->children[i]);
    return done;
}

/* pandas refuses a time of day in nanoseconds. */
static bool export_ticks(const gk_arrow_field *field, const variant *own, struct ArrowSchema *out) {
    if (own->misfits[MICROS] && (own->misfits[NANOS] || own->type == GK_LOCAL_TIME))
        return export_parts(field, own->type, out);
    gk_buf format = {0};
    gk_buf_add_text(&format, own->type == GK_DURATION     ? "tD"
                             : own->type == GK_LOCAL_TIME ? "tt"
                                                          : "ts");
    gk_buf_add_byte(&format, own->misfits[MICROS] ? 'n' : 'u');
    if (gk_type_has_date((gk_type)own->type)) gk_buf_add_byte(&format, ':');
    if (own->offset)
        gk_print_offset(&format, own->offset);
    else if (own->type == GK_DATETIME)
        gk_buf_add_text(&format, own->zone ? own->zone->name : "UTC");
    node_type type = {.format = gk_buf_text(&format)};
    bool done = !format.failed && export_node(field, type, out);
    gk_buf_release(&format);
    return done;
}

static bool export_field(const gk_arrow_field *field, struct ArrowSchema *out);

static bool export_nested(const gk_arrow_field *field, const char *format,
                          const gk_arrow_field *first, struct ArrowSchema *out) {
    size_t count = 0;
    for (const gk_arrow_field *inner = first; inner; inner = inner->next)
        count++;
    bool done = export_node(field, (node_type){format, .child_count = count}, out);
    for (size_t i = 0; done && first; first = first->next)
        done = export_field(first, out->children[i++]);
    return done;
}

/* Texts and lists have offsets of 64 bits, so that no value and no batch is too long for them. */
static bool export_variant(const gk_arrow_field *field, const variant *own,
                           struct ArrowSchema *out) {
    static const char *const formats[] = {
        [GK_STRING] = "U", [GK_INT] = "l",    [GK_FLOAT] = "g", [GK_BOOL] = "b",
        [GK_DATE] = "tdD", [GK_VERTEX] = "l", [GK_EDGE] = "l"};
    if (is_list(own->type)) return export_nested(field, "+L", own->fields, out);
    if (is_counted_in_ticks(own->type)) return export_ticks(field, own, out);
    if (own->type == GK_MAP && own->fields && !own->as_json)
        return export_nested(field, "+s", own->fields, out);
    switch (own->type) {
    case GK_TIME:
    case GK_POINT: return export_parts(field, own->type, out);
    case GK_MAP:
    case GK_JSON: return export_node(field, (node_type){"U", 0, "json", "arrow."}, out);
    default: return export_node(field, (node_type){.format = formats[own->type]}, out);
    }
}

static bool export_field(const gk_arrow_field *field, struct ArrowSchema *out) {
    size_t count = 0;
    for (const variant *own = field->variants; own; own = own->next)
        count++;
    if (count == 0) return export_node(field, (node_type){.format = "n"}, out);
    if (count == 1) return export_variant(field, field->variants, out);
    bool done = export_node(field, (node_type){"+s", count, GK_ARROW_MIXED_EXTENSION, ""}, out);
    size_t next = 0;
    for (const variant *own = field->variants; done && own; own = own->next)
        done = export_variant(&(gk_arrow_field){.name = gk_type_code_name(own->type)}, own,
                              out->children[next++]);
    return done;
}

gk_status gk_arrow_survey_export(const gk_arrow_survey *survey, struct ArrowSchema *schema,
                                 gk_error *error) {
    schema->release = NULL;
    if (!survey->arena.failed && !survey->zones.arena.failed &&
        export_nested(&(gk_arrow_field){.name = "", .required = true}, "+s", survey->first, schema))
        return GK_OK;
    if (schema->release) schema->release(schema);
    return gk_fail_memory(error, NULL);
}
