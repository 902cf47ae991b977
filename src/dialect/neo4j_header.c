/* A header's cells: Neo4j's name:type(space){options}, and Neptune's ~id and name:Type(single)[].
 */
#include <inttypes.h>

#include "base/text.h"
#include "dialect/neo4j.h"
#include "value/scan.h"

typedef struct {
    const char *word; /* in lower case */
    const char *type;
    int bits; /* of an int that has fewer than 64 */
} type_name;

static const type_name types[] = {{"string", "string", 0},
                                  {"char", "string", 0},
                                  {"byte", "int", 8},
                                  {"short", "int", 16},
                                  {"int", "int", 32},
                                  {"long", "int", 0},
                                  {"float", "float", 0},
                                  {"double", "float", 0},
                                  {"boolean", "bool", 0},
                                  {"bool", "bool", 0},
                                  {"date", "date", 0},
                                  {"datetime", "datetime", 0},
                                  {"localdatetime", "localdatetime", 0},
                                  {"time", "time", 0},
                                  {"localtime", "localtime", 0},
                                  {"duration", "duration", 0},
                                  {"point", "point", 0}};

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

static const char *between(gk_tree *tree, const char *start, const char *end) {
    return gk_tree_copy(tree,
                        gk_text_trim((gk_bytes){(const uint8_t *)start, (size_t)(end - start)}));
}

/* Takes what stands between two brackets out of a text. */
static const char *cut_out(gk_tree *tree, const char **text, int open, int close) {
    const char *start = strrchr(*text, open);
    const char *end = start ? strchr(start, close) : NULL;
    if (!end) return NULL;
    *text = gk_tree_format(tree, "%s%s", between(tree, *text, start), end + 1);
    return between(tree, start + 1, end);
}

static gk_cell_kind kind_of(const char *word, bool neptune) {
    static const char *const words[2][GK_CELL_KINDS] = {
        {"", "ignore", "id", "label", "start_id", "end_id", "type"},
        {"", "", "~id", "~label", "~from", "~to", ""}};
    for (gk_cell_kind kind = GK_CELL_IGNORE; word && *word && kind < GK_CELL_KINDS; kind++)
        if (is(word, words[neptune][kind])) return kind;
    return GK_CELL_PROPERTY;
}

static void split_at(gk_tree *tree, const char *text, const char *colon, pieces *cell) {
    cell->name = colon ? between(tree, text, colon) : text;
    cell->word = colon ? colon + 1 : NULL;
    if (!*cell->name) cell->name = NULL;
}

/* Parentheses name an id space only where there can be one, and are otherwise part of the name. */
static pieces split_neo4j(gk_tree *tree, const char *text) {
    pieces cell = {.options = cut_out(tree, &text, '{', '}')};
    const char *bare = text;
    cell.space = cut_out(tree, &bare, '(', ')');
    split_at(tree, bare, strrchr(bare, ':'), &cell);
    cell.kind = kind_of(cell.word, false);
    if (cell.space && !*cell.space) cell.space = NULL;
    if (cell.kind == GK_CELL_ID || cell.kind == GK_CELL_START || cell.kind == GK_CELL_END)
        return cell;
    cell.space = NULL;
    split_at(tree, text, strrchr(text, ':'), &cell);
    cell.kind = kind_of(cell.word, false);
    return cell;
}

bool gk_neo4j_is_keyword(gk_import *import, const char *cell, bool exactly) {
    if (kind_of(cell, true)) return true;
    pieces found = split_neo4j(import->tree, cell);
    return found.kind && found.word &&
           !(exactly && strpbrk(found.word, "abcdefghijklmnopqrstuvwxyz"));
}

static gk_node *read_options(gk_tree *tree, const char *text, const char *cell) {
    static const char *const known[] = {"timezone",   "crs",        "id-type",
                                        "label",      "identifier", "coordinatetype",
                                        "dimensions", "srid"};
    gk_node *options = gk_tree_map(tree);
    while (text && *text) {
        const char *end = strchrnul(text, ',');
        const char *colon = memchr(text, ':', (size_t)(end - text));
        size_t i = 0;
        while (colon && i < GK_COUNT(known) && !is(between(tree, text, colon), known[i]))
            i++;
        if (!colon || i == GK_COUNT(known))
            gk_tree_fail(tree,
                         "the column %s has the unknown option %s; use timezone, crs, id-type, "
                         "coordinateType or dimensions, as in {crs:WGS-84}",
                         gk_quote_name(cell).text, gk_quote_name(between(tree, text, end)).text);
        const char *value = between(tree, colon + 1, end);
        if (strlen(value) > 1 && strchr("'\"", *value))
            value = between(tree, value + 1, value + strlen(value) - 1);
        gk_tree_set(tree, options, known[i], value);
        text = end + (*end != 0);
    }
    return options;
}

static const char *option(const gk_node *options, const char *key) {
    const gk_node *node = gk_node_get(options, key);
    return node ? node->text : NULL;
}

static const type_name *find_type(const char *word) {
    for (size_t i = 0; i < GK_COUNT(types); i++)
        if (is(word, types[i].word)) return &types[i];
    return NULL;
}

static gk_node *make_type(gk_tree *tree, const type_name *type, bool list, bool ranged) {
    gk_node *map = gk_tree_map(tree);
    gk_tree_set(tree, map, "type", gk_tree_format(tree, "%s%s", type->type, list ? "[]" : ""));
    if (ranged && type->bits) {
        int64_t most = ((int64_t)1 << (type->bits - 1)) - 1;
        gk_tree_set(tree, map, "min", gk_tree_format(tree, "%" PRId64, -most - 1));
        gk_tree_set(tree, map, "max", gk_tree_format(tree, "%" PRId64, most));
    }
    if (is(type->word, "char") && !list) gk_tree_set(tree, map, "size", "1");
    return map;
}

static const gk_node *simplest(const gk_node *type) {
    const gk_node *name = gk_node_value(type, 0);
    return type->count > 1 ? type : is(name->text, "string") ? NULL : name;
}

const gk_node *gk_neo4j_id_type(gk_import *import, const char *name) {
    const type_name *type = find_type(!name                                       ? "string"
                                      : is(name, "integer") || is(name, "actual") ? "long"
                                                                                  : name);
    if (!type)
        gk_tree_fail(import->tree, "%s is not an id type; use string, integer or long",
                     gk_quote_name(name).text);
    return simplest(make_type(import->tree, type, false, false));
}

static const gk_node *vector_type(gk_import *import, const gk_node *options, const char *cell) {
    gk_tree *tree = import->tree;
    const type_name *type = find_type(option(options, "coordinatetype"));
    const char *size = option(options, "dimensions");
    int64_t count = 0;
    if (!type || !(is(type->type, "int") || is(type->type, "float")) || !size ||
        gk_parse_int(gk_bytes_of(size), &(gk_spelling){0}, &count) || count < 1)
        gk_tree_fail(tree,
                     "the column %s needs a coordinateType that is a number and its dimensions, "
                     "as in vector{coordinateType:float,dimensions:3}; in a comma file, put the "
                     "cell in quotes",
                     gk_quote_name(cell).text);
    gk_node *map = make_type(tree, type, true, true);
    gk_tree_set(tree, map, "size", size);
    gk_tree_set(tree, map, "list_delimiter",
                import->flags.vector_delimiter ? import->flags.vector_delimiter : ";");
    return map;
}

static const type_name *need_type(gk_tree *tree, const char *word, bool *list, const char *cell) {
    size_t size = strlen(word);
    *list = size > 2 && strcmp(word + size - 2, "[]") == 0;
    const type_name *type = find_type(between(tree, word, word + size - 2 * (size_t)*list));
    if (type) return type;
    if (is(word, "action") || *word == '+' || *word == '-')
        gk_tree_fail(tree,
                     "the column %s is for an incremental import, which is not supported; "
                     "remove it, and add to a store with --base",
                     gk_quote_name(cell).text);
    gk_nearest nearest = {.wanted = word};
    for (size_t i = 0; i < GK_COUNT(types); i++)
        gk_nearest_offer(&nearest, types[i].word);
    gk_tree_fail(tree,
                 "the column %s has the unknown type %s; the nearest is %s, and a name with a "
                 "colon in it needs :string behind",
                 gk_quote_name(cell).text, gk_quote_name(word).text, nearest.best);
}

static const char *system_of(const gk_node *options) {
    int64_t srid = 0;
    const char *number = option(options, "srid");
    if (!number) return option(options, "crs");
    gk_parse_int(gk_bytes_of(number), &(gk_spelling){0}, &srid);
    return srid > 0 && srid < 100000 && gk_srid_name((gk_srid)srid) ? gk_srid_name((gk_srid)srid)
                                                                    : number;
}

static void read_neo4j(gk_import *import, const char *text, gk_header_cell *cell) {
    gk_tree *tree = import->tree;
    if (strchr(text, '{') && strchr(strchr(text, '{'), ':') && !strchr(text, '}'))
        gk_tree_fail(tree, "the column %s is cut short by the delimiter; put it in quotes",
                     gk_quote_name(text).text);
    pieces found = split_neo4j(tree, text);
    const gk_node *options = read_options(tree, found.options, text);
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
    const type_name *type = need_type(tree, found.word, &list, text);
    gk_node *map = make_type(tree, type, list, list || !import->flags.normalize_types);
    if (is(type->type, "time") || is(type->type, "datetime"))
        gk_tree_set(tree, map, "timezone", option(options, "timezone"));
    if (is(type->type, "point")) gk_tree_set(tree, map, "crs", system_of(options));
    cell->type = simplest(map);
}

/* The last colon that has no backslash before it. */
static const char *type_colon(const char *text) {
    const char *found = NULL;
    for (const char *at = text; (at = strchr(at, ':')); at++)
        if (at == text || at[-1] != '\\') found = at;
    return found;
}

static void read_neptune(gk_tree *tree, const char *text, gk_header_cell *cell) {
    pieces found = {0};
    bool list;
    cell->kind = kind_of(text, true);
    if (cell->kind) return;
    if (*text == '~')
        gk_tree_fail(tree, "the column %s is not one of ~id, ~label, ~from and ~to; correct it",
                     gk_quote_name(text).text);
    split_at(tree, text, type_colon(text), &found);
    for (const char *at = found.name; at && *at; at++)
        if (at[0] != '\\' || at[1] != ':') gk_buf_add(&tree->text, at, 1);
    cell->name = found.name ? gk_tree_take_text(tree) : NULL;
    if (!found.word) return;
    const char *cardinality = cut_out(tree, &found.word, '(', ')');
    const type_name *type = need_type(tree, found.word, &list, text);
    cell->single = is(cardinality, "single");
    if ((cardinality && !cell->single && !is(cardinality, "set")) || (cell->single && list))
        gk_tree_fail(tree,
                     "the column %s must be (single), (set), or an array that is not (single)",
                     gk_quote_name(text).text);
    bool date = is(type->word, "date");
    gk_node *map = make_type(tree, date ? find_type("datetime") : type, list, true);
    if (date) gk_tree_set(tree, map, "keep_dates", "true");
    cell->type = simplest(map);
}

/* `names` has the columns so far, and `properties` their properties. */
static void add_cell(gk_import *import, gk_header *header, gk_node *names, gk_node *properties) {
    gk_tree *tree = import->tree;
    const char *text = gk_node_item(header->written, names->count);
    gk_header_cell *cell = gk_tree_alloc(tree, sizeof *cell);
    bool rename = !*text || gk_node_has(names, text);
    cell->column =
        rename ? gk_tree_format(tree, "%s%scolumn %zu", text, *text ? " in " : "", names->count + 1)
               : text;
    header->renamed |= rename;
    if (!*text)
        cell->kind = GK_CELL_IGNORE;
    else if (header->neptune)
        read_neptune(tree, text, cell);
    else
        read_neo4j(import, text, cell);
    if (cell->kind == GK_CELL_PROPERTY && !cell->name)
        gk_tree_fail(tree, "the column %s has no name; give it one, or make it :IGNORE",
                     gk_quote_name(text).text);
    if (cell->name && gk_node_has(properties, cell->name))
        gk_tree_fail(tree, "two columns give the property %s; rename one, or make it :IGNORE",
                     gk_quote_name(cell->name).text);
    if (cell->name) gk_tree_add_text(tree, properties, cell->name);
    gk_tree_add_text(tree, names, cell->column);
    gk_tree_push(tree, &header->all, cell);
    gk_tree_push(tree, &header->cells[cell->kind], cell);
}

static void check_one_space(gk_tree *tree, const gk_header *header, gk_cell_kind kind) {
    for (size_t i = 1; i < header->cells[kind].count; i++)
        if (!gk_same_text(gk_header_at(header, kind, i)->space,
                          gk_header_at(header, kind, 0)->space))
            gk_tree_fail(tree,
                         "the columns %s and %s are parts of one id, and must be in one id space; "
                         "keep one as the id, and make the other a property",
                         gk_quote_name(gk_header_at(header, kind, 0)->column).text,
                         gk_quote_name(gk_header_at(header, kind, i)->column).text);
}

static void check_neo4j(gk_tree *tree, const gk_header *header) {
    static const char *const words[] = {[GK_CELL_START] = ":START_ID", [GK_CELL_END] = ":END_ID"};
    for (gk_cell_kind kind = GK_CELL_ID; kind < GK_CELL_KINDS; kind++) {
        size_t count = header->cells[kind].count;
        if (count && (kind >= GK_CELL_START) != header->edges)
            gk_tree_fail(tree, "the column %s is for %s, but the file is given to --%s",
                         gk_quote_name(gk_header_at(header, kind, 0)->column).text,
                         header->edges ? "nodes" : "relationships",
                         header->edges ? "relationships" : "nodes");
        if (!count && header->edges && (kind == GK_CELL_START || kind == GK_CELL_END))
            gk_tree_fail(
                tree,
                "the header has no %s column; add that, or name a header file first in the group",
                words[kind]);
        check_one_space(tree, header, kind);
    }
    if (header->cells[GK_CELL_TYPE].count > 1)
        gk_tree_fail(tree, "the header has two :TYPE columns; keep one");
}

/* Neptune goes by the header alone. An edge's ~label is its type. */
static void check_neptune(gk_tree *tree, gk_header *header) {
    static const char *const words[] = {[GK_CELL_ID] = "~id", "~label", "~from", "~to"};
    header->edges = header->cells[GK_CELL_START].count || header->cells[GK_CELL_END].count;
    for (gk_cell_kind kind = GK_CELL_ID; kind <= GK_CELL_END; kind++) {
        size_t count = header->cells[kind].count;
        bool needed = kind == GK_CELL_ID || (header->edges && kind >= GK_CELL_START);
        if (count > 1 || (needed && !count))
            gk_tree_fail(tree, "the header has %s %s column; it needs one",
                         count ? "more than one" : "no", words[kind]);
    }
    if (!header->edges) return;
    header->cells[GK_CELL_TYPE] = header->cells[GK_CELL_LABEL];
    header->cells[GK_CELL_LABEL] = (gk_vector){0};
}

void gk_neo4j_read_header(gk_import *import, gk_header *header) {
    gk_tree *tree = import->tree;
    gk_node *names = gk_tree_list(tree);
    gk_node *properties = gk_tree_list(tree);
    gk_tree_locate(tree, header->path, header->line, 0);
    for (size_t i = 0; i < header->written->count; i++)
        header->neptune |= kind_of(gk_node_item(header->written, i), true) != GK_CELL_PROPERTY;
    while (names->count < header->written->count)
        add_cell(import, header, names, properties);
    if (header->neptune)
        check_neptune(tree, header);
    else
        check_neo4j(tree, header);
}
