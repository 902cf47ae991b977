#include "dialect/neo4j/header.h"

#include <inttypes.h>

#include "base/text.h"

typedef struct {
    const char *word; /* the name in a header, in lower case */
    const char *type; /* the name in a mapping */
    int bits;         /* the width of an integer type that is narrower than 64 bits, or 0 */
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

/* The parts of a cell, where `word` is its type or keyword. A part that the cell lacks is NULL. */
typedef struct {
    gk_cell_kind kind;
    const char *name;
    const char *word;
    const char *space;
    const char *options;
} cell_parts;

static bool is_word(const char *text, const char *word) {
    return text && gk_text_is_word(gk_bytes_of(text), word);
}

static const char *copy_trimmed(gk_translator *tr, const char *start, const char *end) {
    return gk_translator_copy(
        tr, gk_text_trim((gk_bytes){(const uint8_t *)start, (size_t)(end - start)}));
}

/* Removes the last pair of brackets from a text, and returns what stood between them, or NULL. */
static const char *cut_out(gk_translator *tr, const char **text, int open, int close) {
    const char *start = strrchr(*text, open);
    const char *end = start ? strchr(start, close) : NULL;
    if (!end) return NULL;
    *text = gk_translator_format(tr, "%s%s", copy_trimmed(tr, *text, start), end + 1);
    return copy_trimmed(tr, start + 1, end);
}

static gk_cell_kind kind_of(const char *word, bool neptune) {
    static const char *const words[2][GK_CELL_KINDS] = {
        {"", "ignore", "action", "-property", "-label", "id", "label", "start_id", "end_id",
         "type"},
        {"", "", "", "", "", "~id", "~label", "~from", "~to", ""}};
    if (!neptune && is_word(word, "+label")) return GK_CELL_LABEL;
    for (gk_cell_kind kind = GK_CELL_IGNORE; word && *word && kind < GK_CELL_KINDS; kind++)
        if (is_word(word, words[neptune][kind])) return kind;
    return GK_CELL_PROPERTY;
}

static void split_at(gk_translator *tr, const char *text, const char *colon, cell_parts *cell) {
    cell->name = colon ? copy_trimmed(tr, text, colon) : text;
    cell->word = colon ? colon + 1 : NULL;
    if (!*cell->name) cell->name = NULL;
}

/* Splits a cell into its parts. Parentheses name an id space only in a cell that can have one, and
 * are otherwise part of the name. */
static cell_parts split_neo4j(gk_translator *tr, const char *text) {
    cell_parts cell = {.options = cut_out(tr, &text, '{', '}')};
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

static gk_cell_kind neptune_kind(const char *cell) {
    return kind_of(cell, true);
}

gk_cell_kind gk_neo4j_keyword(gk_translator *tr, const char *cell, bool exactly) {
    if (neptune_kind(cell)) return neptune_kind(cell);
    cell_parts found = split_neo4j(tr, cell);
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
        while (colon && i < GK_COUNT(known) && !is_word(copy_trimmed(tr, text, colon), known[i]))
            i++;
        if (!colon || i == GK_COUNT(known))
            gk_translator_fail(tr,
                               "the column %s has the unknown option %s; use timezone, crs, "
                               "id-type, label, identifier, "
                               "coordinateType or dimensions, as in {crs:WGS-84}",
                               gk_quote_name(cell).text,
                               gk_quote_name(copy_trimmed(tr, text, end)).text);
        const char *value = copy_trimmed(tr, colon + 1, end);
        if (strlen(value) > 1 && strchr("'\"", *value))
            value = copy_trimmed(tr, value + 1, value + strlen(value) - 1);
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
        if (is_word(word, types[i].word)) return &types[i];
    return NULL;
}

/* Returns a mapping's type as a map. With `ranged`, a byte, short or int keeps its limits; Neo4j
 * widens scalars unless it is told not to. */
static gk_yaml *make_type(gk_translator *tr, const type_name *type, bool list, bool ranged) {
    gk_yaml *map = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, map, "type",
                     gk_translator_format(tr, "%s%s", type->type, list ? "[]" : ""));
    if (ranged && type->bits) {
        int64_t most = ((int64_t)1 << (type->bits - 1)) - 1;
        gk_yaml_set_text(tr, map, "min", gk_translator_format(tr, "%" PRId64, -most - 1));
        gk_yaml_set_text(tr, map, "max", gk_translator_format(tr, "%" PRId64, most));
    }
    if (is_word(type->word, "char") && !list) gk_yaml_set_text(tr, map, "size", "1");
    return map;
}

/* Returns just the name of a type that has no settings, and NULL for a plain string. */
static const gk_yaml *shorten_type(const gk_yaml *type) {
    const gk_yaml *name = gk_yaml_value(type, 0);
    return type->count > 1 ? type : is_word(name->text, "string") ? NULL : name;
}

const gk_yaml *gk_neo4j_id_type(gk_neo4j_import *import, const char *name) {
    const type_name *type = find_type(!name ? "string"
                                      : is_word(name, "integer") || is_word(name, "actual") ? "long"
                                                                                            : name);
    if (!type)
        gk_translator_fail(import->tr, "%s is not an id type; use string, integer or long",
                           gk_quote_name(name).text);
    return shorten_type(make_type(import->tr, type, false, false));
}

static const gk_yaml *vector_type(gk_neo4j_import *import, const gk_yaml *options,
                                  const char *cell) {
    gk_translator *tr = import->tr;
    const type_name *type = find_type(option(options, "coordinatetype"));
    const char *size = option(options, "dimensions");
    int64_t count = 0;
    if (!type || !(is_word(type->type, "int") || is_word(type->type, "float")) || !size ||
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

static const type_name *require_type(gk_translator *tr, const char *word, bool *list,
                                     const char *cell) {
    size_t size = strlen(word);
    *list = size > 2 && strcmp(word + size - 2, "[]") == 0;
    const type_name *type = find_type(copy_trimmed(tr, word, word + size - 2 * (size_t)*list));
    if (type) return type;
    if (*word == '+' || *word == '-')
        gk_translator_fail(tr,
                           "the column %s is none of :+LABEL, :-LABEL and :-PROPERTY; correct it",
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

/* Returns the name of a point's reference system. An unknown srid is passed on as it is, for the
 * plan to refuse. */
static const char *crs_of(const gk_yaml *options) {
    int64_t srid = 0;
    const char *number = option(options, "srid");
    if (!number) return option(options, "crs");
    gk_parse_int(gk_bytes_of(number), &(gk_parse_options){0}, &srid);
    return srid > 0 && srid < 100000 && gk_srid_name((gk_srid)srid) ? gk_srid_name((gk_srid)srid)
                                                                    : number;
}

static void read_neo4j_cell(gk_neo4j_import *import, const char *text, gk_header_cell *cell) {
    gk_translator *tr = import->tr;
    if (strchr(text, '{') && strchr(strchr(text, '{'), ':') && !strchr(text, '}'))
        gk_translator_fail(tr, "the column %s is cut short by the delimiter; put it in quotes",
                           gk_quote_name(text).text);
    cell_parts found = split_neo4j(tr, text);
    const gk_yaml *options = read_options(tr, found.options, text);
    const char *id_type = option(options, "id-type");
    bool list;
    cell->kind = found.kind;
    cell->space = found.space;
    cell->label = option(options, "label");
    cell->identifier = option(options, "identifier");
    cell->removes = found.kind == GK_CELL_REMOVE_PROPERTY ? found.name : NULL;
    cell->name = found.kind == GK_CELL_PROPERTY || found.kind == GK_CELL_ID ? found.name : NULL;
    if (found.kind == GK_CELL_ID)
        cell->type = gk_neo4j_id_type(import, id_type ? id_type : import->flags.id_type);
    cell->typed = found.kind == GK_CELL_ID ? id_type != NULL : !found.kind && found.word;
    if (found.kind || !found.word) return;
    if (is_word(found.word, "vector")) {
        cell->type = vector_type(import, options, text);
        return;
    }
    const type_name *type = require_type(tr, found.word, &list, text);
    gk_yaml *map = make_type(tr, type, list, list || !import->flags.normalize_types);
    if (is_word(type->type, "time") || is_word(type->type, "datetime"))
        gk_yaml_set_text(tr, map, "timezone", option(options, "timezone"));
    if (is_word(type->type, "point")) gk_yaml_set_text(tr, map, "crs", crs_of(options));
    cell->type = shorten_type(map);
}

/* Finds the last colon that has no backslash before it. */
static const char *type_colon(const char *text) {
    const char *found = NULL;
    for (const char *at = text; (at = strchr(at, ':')); at++)
        if (at == text || at[-1] != '\\') found = at;
    return found;
}

/* Parses a cell of Neptune's, where an array on a vertex is a set and a Date may have a time. */
static void read_neptune_cell(gk_translator *tr, const char *text, bool edges,
                              gk_header_cell *cell) {
    cell_parts found = {0};
    bool list;
    cell->kind = neptune_kind(text);
    if (cell->kind) return;
    if (*text == '~')
        gk_translator_fail(tr, "the column %s is not one of ~id, ~label, ~from and ~to; correct it",
                           gk_quote_name(text).text);
    split_at(tr, text, type_colon(text), &found);
    for (const char *at = found.name; at && *at; at++)
        if (at[0] != '\\' || at[1] != ':') gk_buf_add(&tr->scratch, at, 1);
    cell->name = found.name ? gk_translator_take_scratch(tr) : NULL;
    if (!found.word) return;
    cell->typed = true;
    const char *cardinality = cut_out(tr, &found.word, '(', ')');
    const type_name *type = require_type(tr, found.word, &list, text);
    cell->single = is_word(cardinality, "single");
    if ((cardinality && !cell->single && !is_word(cardinality, "set")) || (cell->single && list))
        gk_translator_fail(
            tr, "the column %s must be (single), (set), or an array that is not (single)",
            gk_quote_name(text).text);
    bool date = is_word(type->word, "date");
    gk_yaml *map = make_type(tr, date ? find_type("datetime") : type, list, true);
    if (date) gk_yaml_set_text(tr, map, "keep_dates", "true");
    if (list && !edges) gk_yaml_set_text(tr, map, "distinct", "true");
    cell->type = shorten_type(map);
}

static void read_cell(gk_neo4j_import *import, const char *text, const gk_neo4j_header *header,
                      gk_header_cell *cell) {
    if (!*text)
        cell->kind = GK_CELL_IGNORE;
    else if (header->neptune)
        read_neptune_cell(import->tr, text, header->edges, cell);
    else
        read_neo4j_cell(import, text, cell);
}

/* Parses the header's next cell. `names` has the columns so far, and `properties` their
 * properties. */
static void add_cell(gk_neo4j_import *import, gk_neo4j_header *header, gk_yaml *names,
                     gk_yaml *properties) {
    gk_translator *tr = import->tr;
    const char *text = gk_yaml_text_at(header->written, names->count);
    gk_header_cell *cell = gk_translator_alloc(tr, sizeof *cell);
    bool rename = !*text || gk_yaml_has(names, text);
    cell->column = rename ? gk_translator_format(tr, "%s%scolumn %zu", text, *text ? " in " : "",
                                                 names->count + 1)
                          : text;
    header->renamed |= rename;
    read_cell(import, text, header, cell);
    if (cell->kind == GK_CELL_PROPERTY && !cell->name)
        gk_translator_fail(tr, "the column %s has no name; give it one, or make it :IGNORE",
                           gk_quote_name(text).text);
    if (cell->name && gk_yaml_has(properties, cell->name))
        gk_translator_fail(tr, "two columns give the property %s; rename one, or make it :IGNORE",
                           gk_quote_name(cell->name).text);
    if (cell->name) gk_yaml_add_text(tr, properties, cell->name);
    gk_yaml_add_text(tr, names, cell->column);
    gk_ptrs_add(tr, &header->all, cell);
    gk_ptrs_add(tr, &header->cells[cell->kind], cell);
}

static void check_one_space(gk_translator *tr, const gk_neo4j_header *header, gk_cell_kind kind) {
    for (size_t i = 1; i < header->cells[kind].count; i++)
        if (!gk_same_text(gk_header_at(header, kind, i)->space,
                          gk_header_at(header, kind, 0)->space))
            gk_translator_fail(
                tr,
                "the columns %s and %s are parts of one id, and must be in one id space; "
                "keep one as the id, and make the other a property",
                gk_quote_name(gk_header_at(header, kind, 0)->column).text,
                gk_quote_name(gk_header_at(header, kind, i)->column).text);
}

static void check_neo4j_header(gk_translator *tr, const gk_neo4j_header *header) {
    static const char *const words[] = {[GK_CELL_START] = ":START_ID", [GK_CELL_END] = ":END_ID"};
    /* In Neptune's openCypher format, a relationship has one :ID beside its ends. */
    bool edge_id = header->edges && header->cells[GK_CELL_ID].count == 1 &&
                   header->cells[GK_CELL_START].count + header->cells[GK_CELL_END].count;
    for (gk_cell_kind kind = GK_CELL_REMOVE_LABEL; kind < GK_CELL_KINDS; kind++) {
        size_t count = header->cells[kind].count;
        if (kind == GK_CELL_ID && edge_id) continue;
        if (count && (kind >= GK_CELL_START) != header->edges)
            gk_translator_fail(tr, "the column %s is for %s, but the file is given to --%s",
                               gk_quote_name(gk_header_at(header, kind, 0)->column).text,
                               header->edges ? "nodes" : "relationships",
                               header->edges ? "relationships" : "nodes");
        if (!count && header->edges && (kind == GK_CELL_START || kind == GK_CELL_END))
            gk_translator_fail(
                tr,
                "the header has no %s column; add that, or name a header file first in the group",
                words[kind]);
        check_one_space(tr, header, kind);
    }
    if (header->cells[GK_CELL_TYPE].count > 1)
        gk_translator_fail(tr, "the header has two :TYPE columns; keep one");
    if (header->cells[GK_CELL_ACTION].count > 1)
        gk_translator_fail(tr, "the header has two :ACTION columns; keep one");
}

/* Checks the number of each keyword, and turns an edge's ~label into its type. */
static void check_neptune_header(gk_translator *tr, gk_neo4j_header *header) {
    static const char *const words[] = {[GK_CELL_ID] = "~id", "~label", "~from", "~to"};
    for (gk_cell_kind kind = GK_CELL_ID; kind <= GK_CELL_END; kind++) {
        size_t count = header->cells[kind].count;
        bool needed = kind == GK_CELL_ID || (header->edges && kind >= GK_CELL_START);
        if (count > 1 || (needed && !count))
            gk_translator_fail(tr, "the header has %s %s column; it needs one",
                               count ? "more than one" : "no", words[kind]);
    }
    if (!header->edges) return;
    header->cells[GK_CELL_TYPE] = header->cells[GK_CELL_LABEL];
    header->cells[GK_CELL_LABEL] = (gk_ptrs){0};
}

void gk_neo4j_read_header(gk_neo4j_import *import, gk_neo4j_header *header) {
    gk_translator *tr = import->tr;
    gk_yaml *names = gk_yaml_new_list(tr);
    gk_yaml *properties = gk_yaml_new_list(tr);
    gk_translator_locate(tr, header->path, header->line);
    bool has_ends = false;
    for (size_t i = 0; i < header->written->count; i++) {
        gk_cell_kind kind = neptune_kind(gk_yaml_text_at(header->written, i));
        header->neptune |= kind != GK_CELL_PROPERTY;
        has_ends |= kind >= GK_CELL_START;
    }
    /* Neptune goes by the header alone, whichever flag names the file. */
    if (header->neptune) header->edges = has_ends;
    while (names->count < header->written->count)
        add_cell(import, header, names, properties);
    if (header->neptune)
        check_neptune_header(tr, header);
    else
        check_neo4j_header(tr, header);
}

const gk_header_cell *gk_header_find(const gk_neo4j_header *header, const char *property) {
    for (size_t i = 0; i < header->all.count; i++) {
        const gk_header_cell *cell = header->all.items[i];
        if (gk_same_text(cell->name, property)) return cell;
    }
    return NULL;
}

const char *gk_header_cell_type(const gk_header_cell *cell) {
    const gk_yaml *name = gk_yaml_get(cell->type, "type");
    return name ? name->text : cell->type ? cell->type->text : "string";
}
