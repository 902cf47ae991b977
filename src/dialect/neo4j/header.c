/* One cell of a header: Neo4j's name:type(space){options}, or Neptune's name:Type(single)[]. */
#include <inttypes.h>

#include "base/text.h"
#include "dialect/neo4j/neo4j.h"

typedef struct {
    const char *word; /* in lower case */
    const char *type;
    int bits; /* of an int that has fewer than 64 */
} type_name;

static const type_name types[] = {
    {"string", "string", 0},     {"char", "string", 0},
    {"byte", "int", 8},          {"short", "int", 16},
    {"int", "int", 32},          {"long", "int", 0},
    {"float", "float", 0},       {"double", "float", 0},
    {"boolean", "bool", 0},      {"bool", "bool", 0},
    {"date", "date", 0},         {"localdate", "date", 0},
    {"datetime", "datetime", 0}, {"localdatetime", "localdatetime", 0},
    {"time", "time", 0},         {"localtime", "localtime", 0},
    {"duration", "duration", 0}, {"point", "point", 0}};

/* A cell in its pieces, which are NULL if it lacks them. */
typedef struct {
    gk_cell_kind kind;
    const char *name;
    const char *word;
    const char *space;
    const char *options;
} pieces;

static bool is(const char *text, const char *word) {
    return text && gk_text_is_word(gk_bytes_of(text), word);
}

static const char *between(gk_translator *tr, const char *start, const char *end) {
    return gk_translator_copy(
        tr, gk_text_trim((gk_bytes){(const uint8_t *)start, (size_t)(end - start)}));
}

/* Takes what stands between two brackets out of a text. */
static const char *cut_out(gk_translator *tr, const char **text, int open, int close) {
    const char *start = strrchr(*text, open);
    const char *end = start ? strchr(start, close) : NULL;
    if (!end) return NULL;
    *text = gk_translator_format(tr, "%s%s", between(tr, *text, start), end + 1);
    return between(tr, start + 1, end);
}

static gk_cell_kind kind_of(const char *word, bool neptune) {
    static const char *const words[2][GK_CELL_KINDS] = {
        {"", "ignore", "id", "label", "start_id", "end_id", "type"},
        {"", "", "~id", "~label", "~from", "~to", ""}};
    for (gk_cell_kind kind = GK_CELL_IGNORE; word && *word && kind < GK_CELL_KINDS; kind++)
        if (is(word, words[neptune][kind])) return kind;
    return GK_CELL_PROPERTY;
}

static void split_at(gk_translator *tr, const char *text, const char *colon, pieces *cell) {
    cell->name = colon ? between(tr, text, colon) : text;
    cell->word = colon ? colon + 1 : NULL;
    if (!*cell->name) cell->name = NULL;
}

/* Parentheses name an id space only where there can be one, and are otherwise part of the name. */
static pieces split_neo4j(gk_translator *tr, const char *text) {
    pieces cell = {.options = cut_out(tr, &text, '{', '}')};
    const char *bare = text;
    cell.space = cut_out(tr, &bare, '(', ')');
    split_at(tr, bare, strrchr(bare, ':'), &cell);
    cell.kind = kind_of(cell.word, false);
    if (cell.space && !*cell.space) cell.space = NULL;
    if (cell.kind == GK_CELL_ID || cell.kind == GK_CELL_START || cell.kind == GK_CELL_END)
        return cell;
    cell.space = NULL;
    split_at(tr, text, strrchr(text, ':'), &cell);
    cell.kind = kind_of(cell.word, false);
    return cell;
}

gk_cell_kind gk_neptune_kind(const char *cell) {
    return kind_of(cell, true);
}

gk_cell_kind gk_neo4j_keyword(gk_translator *tr, const char *cell, bool exactly) {
    if (gk_neptune_kind(cell)) return gk_neptune_kind(cell);
    pieces found = split_neo4j(tr, cell);
    bool lower_case = found.word && strpbrk(found.word, "abcdefghijklmnopqrstuvwxyz");
    return exactly && lower_case ? GK_CELL_PROPERTY : found.kind;
}

static gk_yaml *read_options(gk_translator *tr, const char *text, const char *cell) {
    static const char *const known[] = {"timezone",   "crs",        "id-type",
                                        "label",      "identifier", "coordinatetype",
                                        "dimensions", "srid"};
    gk_yaml *options = gk_yaml_new_map(tr);
    while (text && *text) {
        const char *end = strchrnul(text, ',');
        const char *colon = memchr(text, ':', (size_t)(end - text));
        size_t i = 0;
        while (colon && i < GK_COUNT(known) && !is(between(tr, text, colon), known[i]))
            i++;
        if (!colon || i == GK_COUNT(known))
            gk_translator_fail(
                tr,
                "the column %s has the unknown option %s; use timezone, crs, id-type, "
                "coordinateType or dimensions, as in {crs:WGS-84}",
                gk_quote_name(cell).text, gk_quote_name(between(tr, text, end)).text);
        const char *value = between(tr, colon + 1, end);
        if (strlen(value) > 1 && strchr("'\"", *value))
            value = between(tr, value + 1, value + strlen(value) - 1);
        gk_yaml_set_text(tr, options, known[i], value);
        text = end + (*end != 0);
    }
    return options;
}

static const char *option(const gk_yaml *options, const char *key) {
    const gk_yaml *node = gk_yaml_get(options, key);
    return node ? node->text : NULL;
}

static const type_name *find_type(const char *word) {
    for (size_t i = 0; i < GK_COUNT(types); i++)
        if (is(word, types[i].word)) return &types[i];
    return NULL;
}

/* `ranged`: a byte, short or int keeps its limits. Neo4j widens scalars unless told not to. */
static gk_yaml *make_type(gk_translator *tr, const type_name *type, bool list, bool ranged) {
    gk_yaml *map = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, map, "type",
                     gk_translator_format(tr, "%s%s", type->type, list ? "[]" : ""));
    if (ranged && type->bits) {
        int64_t most = ((int64_t)1 << (type->bits - 1)) - 1;
        gk_yaml_set_text(tr, map, "min", gk_translator_format(tr, "%" PRId64, -most - 1));
        gk_yaml_set_text(tr, map, "max", gk_translator_format(tr, "%" PRId64, most));
    }
    if (is(type->word, "char") && !list) gk_yaml_set_text(tr, map, "size", "1");
    return map;
}

/* A type without settings is just its name, and a plain string needs none. */
static const gk_yaml *simplest(const gk_yaml *type) {
    const gk_yaml *name = gk_yaml_value(type, 0);
    return type->count > 1 ? type : is(name->text, "string") ? NULL : name;
}

const gk_yaml *gk_neo4j_id_type(gk_neo4j_import *import, const char *name) {
    const type_name *type = find_type(!name                                       ? "string"
                                      : is(name, "integer") || is(name, "actual") ? "long"
                                                                                  : name);
    if (!type)
        gk_translator_fail(import->tr, "%s is not an id type; use string, integer or long",
                           gk_quote_name(name).text);
    return simplest(make_type(import->tr, type, false, false));
}

static const gk_yaml *vector_type(gk_neo4j_import *import, const gk_yaml *options,
                                  const char *cell) {
    gk_translator *tr = import->tr;
    const type_name *type = find_type(option(options, "coordinatetype"));
    const char *size = option(options, "dimensions");
    int64_t count = 0;
    if (!type || !(is(type->type, "int") || is(type->type, "float")) || !size ||
        gk_parse_int(gk_bytes_of(size), &(gk_parse_options){0}, &count) || count < 1)
        gk_translator_fail(
            tr,
            "the column %s needs a coordinateType that is a number and its dimensions, "
            "as in vector{coordinateType:float,dimensions:3}; in a comma file, put the "
            "cell in quotes",
            gk_quote_name(cell).text);
    gk_yaml *map = make_type(tr, type, true, true);
    gk_yaml_set_text(tr, map, "size", size);
    gk_yaml_set_text(tr, map, "list_delimiter",
                     import->flags.vector_delimiter ? import->flags.vector_delimiter : ";");
    return map;
}

static const type_name *need_type(gk_translator *tr, const char *word, bool *list,
                                  const char *cell) {
    size_t size = strlen(word);
    *list = size > 2 && strcmp(word + size - 2, "[]") == 0;
    const type_name *type = find_type(between(tr, word, word + size - 2 * (size_t)*list));
    if (type) return type;
    if (is(word, "action") || *word == '+' || *word == '-')
        gk_translator_fail(tr,
                           "the column %s is for an incremental import, which is not supported; "
                           "remove it, and add to a store with --base",
                           gk_quote_name(cell).text);
    gk_nearest nearest = {.wanted = word};
    for (size_t i = 0; i < GK_COUNT(types); i++)
        gk_nearest_offer(&nearest, types[i].word);
    gk_translator_fail(
        tr,
        "the column %s has the unknown type %s; the nearest is %s, and a name with a "
        "colon in it needs :string behind",
        gk_quote_name(cell).text, gk_quote_name(word).text, nearest.best);
}

/* A point's reference system by name. An unknown number is passed on, for the plan to refuse. */
static const char *system_of(const gk_yaml *options) {
    int64_t srid = 0;
    const char *number = option(options, "srid");
    if (!number) return option(options, "crs");
    gk_parse_int(gk_bytes_of(number), &(gk_parse_options){0}, &srid);
    return srid > 0 && srid < 100000 && gk_srid_name((gk_srid)srid) ? gk_srid_name((gk_srid)srid)
                                                                    : number;
}

static void read_neo4j(gk_neo4j_import *import, const char *text, gk_header_cell *cell) {
    gk_translator *tr = import->tr;
    if (strchr(text, '{') && strchr(strchr(text, '{'), ':') && !strchr(text, '}'))
        gk_translator_fail(tr, "the column %s is cut short by the delimiter; put it in quotes",
                           gk_quote_name(text).text);
    pieces found = split_neo4j(tr, text);
    const gk_yaml *options = read_options(tr, found.options, text);
    const char *id_type = option(options, "id-type");
    bool list;
    cell->kind = found.kind;
    cell->space = found.space;
    cell->name = found.kind == GK_CELL_PROPERTY || found.kind == GK_CELL_ID ? found.name : NULL;
    if (found.kind == GK_CELL_ID)
        cell->type = gk_neo4j_id_type(import, id_type ? id_type : import->flags.id_type);
    if (found.kind || !found.word) return;
    if (is(found.word, "vector")) {
        cell->type = vector_type(import, options, text);
        return;
    }
    const type_name *type = need_type(tr, found.word, &list, text);
    gk_yaml *map = make_type(tr, type, list, list || !import->flags.normalize_types);
    if (is(type->type, "time") || is(type->type, "datetime"))
        gk_yaml_set_text(tr, map, "timezone", option(options, "timezone"));
    if (is(type->type, "point")) gk_yaml_set_text(tr, map, "crs", system_of(options));
    cell->type = simplest(map);
}

/* The last colon that has no backslash before it. */
static const char *type_colon(const char *text) {
    const char *found = NULL;
    for (const char *at = text; (at = strchr(at, ':')); at++)
        if (at == text || at[-1] != '\\') found = at;
    return found;
}

/* An array on a vertex is a set. */
static void read_neptune(gk_translator *tr, const char *text, bool edges, gk_header_cell *cell) {
    pieces found = {0};
    bool list;
    cell->kind = kind_of(text, true);
    if (cell->kind) return;
    if (*text == '~')
        gk_translator_fail(tr, "the column %s is not one of ~id, ~label, ~from and ~to; correct it",
                           gk_quote_name(text).text);
    split_at(tr, text, type_colon(text), &found);
    for (const char *at = found.name; at && *at; at++)
        if (at[0] != '\\' || at[1] != ':') gk_buf_add(&tr->text, at, 1);
    cell->name = found.name ? gk_translator_take_text(tr) : NULL;
    if (!found.word) return;
    const char *cardinality = cut_out(tr, &found.word, '(', ')');
    const type_name *type = need_type(tr, found.word, &list, text);
    cell->single = is(cardinality, "single");
    if ((cardinality && !cell->single && !is(cardinality, "set")) || (cell->single && list))
        gk_translator_fail(
            tr, "the column %s must be (single), (set), or an array that is not (single)",
            gk_quote_name(text).text);
    bool date = is(type->word, "date");
    gk_yaml *map = make_type(tr, date ? find_type("datetime") : type, list, true);
    if (date) gk_yaml_set_text(tr, map, "keep_dates", "true");
    if (list && !edges) gk_yaml_set_text(tr, map, "distinct", "true");
    cell->type = simplest(map);
}

void gk_neo4j_read_cell(gk_neo4j_import *import, const char *text, const gk_neo4j_header *header,
                        gk_header_cell *cell) {
    if (!*text)
        cell->kind = GK_CELL_IGNORE;
    else if (header->neptune)
        read_neptune(import->tr, text, header->edges, cell);
    else
        read_neo4j(import, text, cell);
}
