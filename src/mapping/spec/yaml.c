#include "mapping/spec/yaml.h"

#include <yaml.h>

#include "base/string_set.h"
#include "base/text.h"
#include "value/scan.h"

#define NO_BREAK_SPACE "\u00a0"

enum { MAX_DEPTH = 64, MAX_NODES = 4000000 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    gk_bytes text;
    const char *path;
    gk_arena *arena;
    gk_string_set anchors;
    gk_buf anchored; /* the node of each anchor, by its number in `anchors` */
    gk_error *error;
} loader;

void gk_yaml_locate_error(gk_error *error, const char *path, gk_yaml_location at) {
    if (!at.line && at.path) gk_error_prefix(error, "%s: ", at.path); /* a file without lines */
    if (!at.line) return;
    if (at.path) path = at.path;
    if (at.column)
        gk_error_locate_column(error, path, at.line, at.column);
    else
        gk_error_locate(error, path, at.line);
}

bool gk_yaml_is_null(const gk_yaml *node) {
    return node->kind == GK_YAML_TEXT && node->plain &&
           (!*node->text || strcmp(node->text, "~") == 0 ||
            gk_text_is_word(gk_bytes_of(node->text), "null"));
}

const gk_yaml *gk_yaml_find(const gk_yaml *map, const char *key) {
    for (size_t i = 0; map && map->kind == GK_YAML_MAP && i < map->count; i++)
        if (strcmp(gk_yaml_key(map, i)->text, key) == 0) return gk_yaml_value(map, i);
    return NULL;
}

const gk_yaml *gk_yaml_get(const gk_yaml *map, const char *key) {
    const gk_yaml *value = gk_yaml_find(map, key);
    return value && !gk_yaml_is_null(value) ? value : NULL;
}

size_t gk_yaml_count(const gk_yaml *list) {
    return !list ? 0 : list->kind == GK_YAML_LIST ? list->count : 1;
}

const gk_yaml *gk_yaml_item(const gk_yaml *list, size_t index) {
    return list->kind == GK_YAML_LIST ? list->items[index] : list;
}

bool gk_yaml_has(const gk_yaml *list, const char *text) {
    for (size_t i = 0; i < gk_yaml_count(list); i++)
        if (gk_same_text(gk_yaml_text_at(list, i), text)) return true;
    return false;
}

bool gk_yaml_equal(const gk_yaml *a, const gk_yaml *b) {
    if (gk_yaml_count(a) != gk_yaml_count(b)) return false;
    for (size_t i = 0; i < gk_yaml_count(a); i++)
        if (!gk_same_text(gk_yaml_text_at(a, i), gk_yaml_text_at(b, i))) return false;
    return true;
}

GK_PRINTF(3, 4)
static gk_status fail_at(const loader *l, gk_yaml_location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(l->error, GK_INVALID, format, arguments);
    va_end(arguments);
    gk_yaml_locate_error(l->error, l->path, at);
    return GK_INVALID;
}

static gk_yaml_location location_of(yaml_mark_t mark) {
    return (gk_yaml_location){NULL, mark.line + 1, mark.column + 1};
}

size_t gk_line_at(gk_bytes text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < gk_min(offset, text.size); i++)
        line += text.data[i] == '\n';
    return line;
}

/* Text copied from a web page often has no-break spaces, which YAML does not take for spaces.
 * Returns the first one that indents a line or follows a colon, or NULL. */
static const uint8_t *find_misplaced_space(gk_bytes text) {
    const size_t size = strlen(NO_BREAK_SPACE);
    gk_bytes rest = text;
    for (const uint8_t *at; (at = memmem(rest.data, rest.size, NO_BREAK_SPACE, size));) {
        const uint8_t *start = at;
        while (start > rest.data && start[-1] == ' ')
            start--;
        if (start == text.data || gk_is_line_end(start[-1]) || at[-1] == ':') return at;
        rest = gk_bytes_after(rest, (size_t)(at - rest.data) + size);
    }
    return NULL;
}

static gk_status fail_space(const loader *l, gk_yaml_location at) {
    return fail_at(l, at,
                   "this has a no-break space (U+00A0), which YAML takes for text; put a plain "
                   "space in its place, or quotes around text that is to have one");
}

static gk_status next_event(loader *l) {
    const yaml_parser_t *parser = &l->parser;
    yaml_event_delete(&l->event);
    if (yaml_parser_parse(&l->parser, &l->event)) return GK_OK;
    if (!parser->problem) return gk_fail_memory(l->error, NULL);
    if (parser->error == YAML_READER_ERROR)
        return gk_fail_at(l->error, GK_INVALID, l->path,
                          gk_line_at(l->text, parser->problem_offset),
                          "this is not a mapping, which is YAML in UTF-8: %s", parser->problem);
    const uint8_t *space = find_misplaced_space(l->text);
    size_t line = space ? gk_line_at(l->text, (size_t)(space - l->text.data)) : SIZE_MAX;
    if (line <= parser->problem_mark.line + 1)
        return fail_space(l, (gk_yaml_location){NULL, line, 0});
    return fail_at(l, location_of(parser->problem_mark),
                   "this is not YAML: %s; indent with spaces, and put quotes around "
                   "values such as \"string[]\", \"*.csv\" and \"%%d/%%m/%%Y\"",
                   parser->problem);
}

static gk_status load_node(loader *l, unsigned depth, const gk_yaml **loaded);

/* Adds a key and its value to `pairs`. A repeated key is an error, unless the pair comes from a
 * merge, in which case it is dropped. */
static gk_status add_pair(loader *l, gk_string_set *keys, gk_buf *pairs, const gk_yaml *const *pair,
                          bool merged) {
    size_t before = gk_string_set_count(keys);
    if (pair[0]->kind != GK_YAML_TEXT) return fail_at(l, pair[0]->at, "a key must be plain text");
    uint32_t number = gk_string_set_add(keys, gk_bytes_of(pair[0]->text));
    if (number == GK_NO_NAME) return gk_fail_memory(l->error, NULL);
    if (number == before) gk_buf_add(pairs, pair, 2 * sizeof(void *));
    if (number == before || merged) return GK_OK;
    return fail_at(l, pair[0]->at, "the key %s is given twice; keep one",
                   gk_quote_name(pair[0]->text).text);
}

static gk_status merge(loader *l, gk_string_set *keys, gk_buf *pairs, const gk_yaml *from) {
    gk_status status = GK_OK;
    if (from->kind == GK_YAML_TEXT) return fail_at(l, from->at, "<< needs a map");
    for (size_t i = 0; !status && i < from->count; i++)
        status = from->kind == GK_YAML_LIST ? merge(l, keys, pairs, from->items[i])
                                            : add_pair(l, keys, pairs, &from->items[2 * i], true);
    return status;
}

/* Replaces a map's items by its own pairs, followed by the merged (<<) pairs whose keys it
 * lacks. */
static gk_status resolve_merges(loader *l, gk_buf *items) {
    const gk_yaml *const *all = GK_ITEMS(const gk_yaml *, items);
    gk_buf pairs = {0};
    gk_string_set keys;
    gk_string_set_init(&keys, NULL);
    gk_status status = GK_OK;
    for (int merging = 0; merging < 2; merging++) {
        for (size_t i = 0; !status && i < GK_LENGTH(void *, items); i += 2) {
            bool merges = all[i]->plain && strcmp(all[i]->text, "<<") == 0;
            if (merges == merging)
                status = merges ? merge(l, &keys, &pairs, all[i + 1])
                                : add_pair(l, &keys, &pairs, &all[i], false);
        }
    }
    gk_buf_swap(items, &pairs);
    gk_buf_release(&pairs);
    gk_string_set_release(&keys);
    return status ? status : gk_buf_check(items, l->error);
}

static gk_status load_items(loader *l, unsigned depth, gk_yaml *node, gk_buf *items) {
    gk_status status;
    while (!(status = next_event(l)) && l->event.type != YAML_SEQUENCE_END_EVENT &&
           l->event.type != YAML_MAPPING_END_EVENT) {
        const gk_yaml *item;
        status = load_node(l, depth + 1, &item);
        if (status) return status;
        gk_buf_add(items, &item, sizeof(void *));
        node->expanded_size += item->expanded_size;
        if (node->expanded_size > MAX_NODES)
            return fail_at(
                l, node->at,
                "with its aliases this has more than 4 million values, which is the limit");
    }
    return status ? status : gk_buf_check(items, l->error);
}

static gk_status load_collection(loader *l, unsigned depth, gk_yaml *node) {
    if (depth == MAX_DEPTH)
        return fail_at(l, node->at, "this is nested more than 64 deep, which is the limit");
    gk_buf items = {0};
    gk_status status = load_items(l, depth, node, &items);
    if (!status && node->kind == GK_YAML_MAP) status = resolve_merges(l, &items);
    node->items = (void *)gk_arena_text(l->arena, gk_buf_bytes(&items));
    node->count = GK_LENGTH(void *, &items) / (node->kind == GK_YAML_MAP ? 2 : 1);
    gk_buf_release(&items);
    return status;
}

/* Returns whether a text stands in the curly quotes that some editors put for straight ones. */
static bool has_curly_quotes(gk_bytes text) {
    enum { FIRST_QUOTE = 0x2018, LAST_QUOTE = 0x201F };
    int32_t first = text.size ? gk_text_take_character(&text) : 0;
    int32_t last = 0;
    if (first < FIRST_QUOTE || first > LAST_QUOTE) return false;
    while (text.size)
        last = gk_text_take_character(&text);
    return last >= FIRST_QUOTE && last <= LAST_QUOTE;
}

static gk_status load_text(loader *l, gk_yaml *node) {
    gk_bytes text = {l->event.data.scalar.value, l->event.data.scalar.length};
    node->text = gk_arena_text(l->arena, text);
    node->plain = l->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (node->plain && find_misplaced_space(text)) return fail_space(l, node->at);
    if (node->plain && has_curly_quotes(text))
        return fail_at(l, node->at,
                       "%s has curly quotes, which YAML takes for text; put straight ones in "
                       "their place, or around them if they are part of it",
                       gk_quote(text).text);
    return gk_text_is_valid(text) ? GK_OK : fail_at(l, node->at, "text may not hold a NUL");
}

static gk_status load_alias(const loader *l, const gk_yaml **loaded) {
    uint32_t number =
        gk_string_set_find(&l->anchors, gk_bytes_of((const char *)l->event.data.alias.anchor));
    if (number == GK_NO_NAME)
        return fail_at(
            l, location_of(l->event.start_mark),
            "a star starts an alias, and there is no such anchor; put quotes around a glob");
    *loaded = GK_ITEMS(const gk_yaml *, &l->anchored)[number];
    return GK_OK;
}

static gk_status add_anchor(loader *l, const char *name, const gk_yaml *node) {
    uint32_t number = gk_string_set_add(&l->anchors, gk_bytes_of(name));
    if (number == GK_LENGTH(void *, &l->anchored)) gk_buf_extend(&l->anchored, sizeof(void *));
    if (number == GK_NO_NAME || l->anchored.failed) return gk_fail_memory(l->error, NULL);
    GK_ITEMS(const gk_yaml *, &l->anchored)[number] = node;
    return GK_OK;
}

static gk_status load_node(loader *l, unsigned depth, const gk_yaml **loaded) {
    const yaml_event_t *event = &l->event;
    if (event->type == YAML_ALIAS_EVENT) return load_alias(l, loaded);
    gk_yaml_kind kind = event->type == YAML_SCALAR_EVENT           ? GK_YAML_TEXT
                        : event->type == YAML_SEQUENCE_START_EVENT ? GK_YAML_LIST
                                                                   : GK_YAML_MAP;
    const yaml_char_t *given = kind == GK_YAML_TEXT   ? event->data.scalar.anchor
                               : kind == GK_YAML_LIST ? event->data.sequence_start.anchor
                                                      : event->data.mapping_start.anchor;
    const char *name = given ? gk_arena_text(l->arena, gk_bytes_of((const char *)given)) : NULL;
    gk_yaml *node = gk_arena_alloc(l->arena, 1, sizeof *node);
    if (!node) return gk_fail_memory(l->error, NULL);
    *node = (gk_yaml){kind, .expanded_size = 1, .at = location_of(event->start_mark)};
    *loaded = node;
    gk_status status = kind == GK_YAML_TEXT ? load_text(l, node) : load_collection(l, depth, node);
    if (!status && l->arena->failed) return gk_fail_memory(l->error, NULL);
    return status || !name ? status : add_anchor(l, name, node);
}

static gk_status load_document(loader *l, const gk_yaml **root) {
    gk_status status = next_event(l);
    if (!status) status = next_event(l);
    if (!status && l->event.type == YAML_STREAM_END_EVENT)
        return fail_at(l, (gk_yaml_location){NULL, 1, 1}, "the file is empty");
    if (!status) status = next_event(l);
    if (!status) status = load_node(l, 0, root);
    if (!status) status = next_event(l);
    if (!status) status = next_event(l);
    if (status || l->event.type == YAML_STREAM_END_EVENT) return status;
    return fail_at(l, (gk_yaml_location){NULL, l->event.start_mark.line + 1, 1},
                   "a second YAML document starts here; keep one");
}

gk_status gk_yaml_parse(gk_bytes text, const char *path, gk_arena *arena, const gk_yaml **root,
                        gk_error *error) {
    loader l = {.text = text, .path = path, .arena = arena, .error = error};
    if (!yaml_parser_initialize(&l.parser)) return gk_fail_memory(error, NULL);
    yaml_parser_set_input_string(&l.parser, text.data, text.size);
    gk_string_set_init(&l.anchors, NULL);
    gk_status status = load_document(&l, root);
    yaml_event_delete(&l.event);
    yaml_parser_delete(&l.parser);
    gk_string_set_release(&l.anchors);
    gk_buf_release(&l.anchored);
    return status;
}

/* YAML refuses control characters and the last two of the first plane, and folds line breaks. */
static bool needs_escape(int32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 ||
           code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

static void print_character(gk_buf *out, gk_bytes *rest) {
    const uint8_t *start = rest->data;
    int32_t code = gk_text_take_character(rest);
    if (code == '\t' || code == '\n')
        gk_buf_add_text(out, code == '\t' ? "\\t" : "\\n");
    else if (needs_escape(code))
        gk_buf_format(out, "\\u%04x", (unsigned)code);
    else
        gk_buf_add_bytes(out, gk_bytes_between(start, rest->data));
}

void gk_yaml_print_comment(gk_buf *out, const char *text) {
    char shown[2048];
    gk_text_escape(gk_bytes_of(text), shown, sizeof shown);
    for (gk_bytes rest = gk_bytes_of(shown); rest.size;)
        print_character(out, &rest);
}

void gk_yaml_print_text(gk_buf *out, const char *text) {
    gk_bytes rest = gk_bytes_of(text);
    bool plain =
        (gk_is_letter(*text) || *text == '/' || *text == '_') && !gk_text_is_word(rest, "null");
    for (const char *at = text; *at; at++)
        plain &= gk_is_letter(*at) || gk_is_digit(*at) || strchr("_-./", *at);
    if (!plain) gk_buf_add_byte(out, '"');
    while (rest.size) {
        if (*rest.data == '"' || *rest.data == '\\') gk_buf_add_byte(out, '\\');
        print_character(out, &rest);
    }
    if (!plain) gk_buf_add_byte(out, '"');
}
