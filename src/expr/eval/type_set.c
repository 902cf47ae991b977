#include "expr/eval/type_set.h"

static unsigned kind_of(const gk_value *value) {
    static const unsigned kinds[] = {[GK_NULL] = GK_KIND_NULL,
                                     [GK_STRING] = GK_KIND_STRING,
                                     [GK_INT] = GK_KIND_INTEGER,
                                     [GK_FLOAT] = GK_KIND_FLOAT,
                                     [GK_BOOL] = GK_KIND_BOOLEAN,
                                     [GK_DATE] = GK_KIND_DATE,
                                     [GK_DATETIME] = GK_KIND_ZONED_DATETIME,
                                     [GK_TIME] = GK_KIND_ZONED_TIME,
                                     [GK_LOCAL_TIME] = GK_KIND_LOCAL_TIME,
                                     [GK_LOCAL_DATETIME] = GK_KIND_LOCAL_DATETIME,
                                     [GK_DURATION] = GK_KIND_DURATION,
                                     [GK_POINT] = GK_KIND_POINT,
                                     [GK_JSON] = GK_KIND_STRING,
                                     [GK_MAP] = GK_KIND_MAP,
                                     [GK_VERTEX] = GK_KIND_NODE,
                                     [GK_EDGE] = GK_KIND_RELATIONSHIP,
                                     [GK_PATH] = GK_KIND_PATH,
                                     [GK_LIST] = GK_KIND_LIST};
    return kinds[value->type];
}

/* Links a copy of `items` into a chain at `place`. */
static bool insert_list(gk_type_set **place, gk_type_set items, gk_arena *arena) {
    gk_type_set *added = gk_arena_take(arena, 1, sizeof *added);
    if (!added) return false;
    *added = (gk_type_set){items.kinds, items.lists, *place};
    *place = added;
    return true;
}

bool gk_type_set_add_list(gk_type_set *type, gk_type_set items, gk_arena *arena) {
    return insert_list(&type->lists, items, arena);
}

bool gk_type_set_test(gk_eval *eval, const gk_type_set *type, const gk_value *value, bool *holds) {
    *holds = type->kinds & kind_of(value);
    if (value->type != GK_LIST) return true;
    for (const gk_type_set *items = type->lists; items && !*holds; items = items->next) {
        *holds = true;
        for (size_t i = 0; i < value->as.list.count && *holds; i++)
            if (!gk_eval_tick(eval) ||
                !gk_type_set_test(eval, items, &value->as.list.items[i], holds))
                return false;
    }
    return true;
}

/* The rest is about inferred types. They never have GK_KIND_LIST, no list type in them is within
 * another of the same union, and their chains are sorted. */

static bool has_list(const gk_type_set *type, const gk_type_set *items);

static bool is_within(const gk_type_set *narrow, const gk_type_set *wide) {
    if (narrow->kinds & ~wide->kinds) return false;
    for (const gk_type_set *items = narrow->lists; items; items = items->next)
        if (!has_list(wide, items)) return false;
    return true;
}

/* Returns whether LIST<items> is within the type. */
static bool has_list(const gk_type_set *type, const gk_type_set *items) {
    for (const gk_type_set *own = type->lists; own; own = own->next)
        if (is_within(items, own)) return true;
    return false;
}

/* Takes the first member off a union, and returns its kind, or 0 at the end. For a list it sets
 * `items`. Null is no member, since it shows only in the lack of NOT NULL. */
static unsigned take_member(gk_type_set *rest, const gk_type_set **items) {
    unsigned kinds = (rest->kinds & ~(unsigned)GK_KIND_NULL) | (rest->lists ? GK_KIND_LIST : 0);
    unsigned kind = kinds & -kinds;
    *items = kind == GK_KIND_LIST ? rest->lists : NULL;
    if (*items) rest->lists = rest->lists->next;
    rest->kinds &= ~kind;
    return kind;
}

static int count_members(gk_type_set type) {
    const gk_type_set *items;
    int count = 0;
    while (take_member(&type, &items))
        count++;
    return count;
}

/* Orders types as Neo4j names them: by the number of their members, and then by those. */
static int compare_types(gk_type_set a, gk_type_set b) {
    int order = count_members(a) - count_members(b);
    for (unsigned kind = 1; kind && !order;) {
        const gk_type_set *items[2];
        kind = take_member(&a, &items[0]);
        order = (int)kind - (int)take_member(&b, &items[1]);
        if (!order && items[0] && items[1]) order = compare_types(*items[0], *items[1]);
        if (!order) order = (int)(a.kinds & GK_KIND_NULL) - (int)(b.kinds & GK_KIND_NULL);
    }
    return order;
}

/* Widens the type until it has the value. */
static bool widen(gk_eval *eval, gk_type_set *type, const gk_value *value) {
    bool holds;
    gk_type_set items = {0};
    if (value->type != GK_LIST) return type->kinds |= kind_of(value), true;
    if (!gk_type_set_test(eval, type, value, &holds)) return false;
    if (holds) return true;
    for (size_t i = 0; i < value->as.list.count; i++)
        if (!gk_eval_tick(eval) || !widen(eval, &items, &value->as.list.items[i])) return false;
    gk_type_set **place = &type->lists;
    for (gk_type_set **at = place; *at;) {
        if (!gk_eval_tick(eval)) return false;
        if (is_within(*at, &items)) {
            *at = (*at)->next;
            continue;
        }
        if (compare_types(**at, items) < 0) place = &(*at)->next;
        at = &(*at)->next;
    }
    return insert_list(place, items, &eval->arena) || gk_eval_fail_memory(eval);
}

static void print_type(gk_buf *out, gk_type_set type) {
    static const char *const names[] = {
        "NULL",     "BOOLEAN",    "STRING",     "INTEGER",        "FLOAT",
        "DATE",     "LOCAL TIME", "ZONED TIME", "LOCAL DATETIME", "ZONED DATETIME",
        "DURATION", "POINT",      "NODE",       "RELATIONSHIP",   "MAP",
        "LIST<",    "PATH"};
    const gk_type_set *items;
    unsigned kind = take_member(&type, &items);
    if (!kind) gk_buf_add_text(out, type.kinds ? names[0] : "NOTHING");
    while (kind) {
        gk_buf_add_text(out, names[__builtin_ctz(kind)]);
        if (items) print_type(out, *items);
        if (items) gk_buf_add_byte(out, '>');
        if (!(type.kinds & GK_KIND_NULL)) gk_buf_add_text(out, " NOT NULL");
        kind = take_member(&type, &items);
        if (kind) gk_buf_add_text(out, " | ");
    }
}

bool gk_add_value_type(gk_eval *eval, const gk_value *value) {
    gk_type_set type = {0};
    gk_arena mark = eval->arena;
    if (!widen(eval, &type, value)) return false;
    print_type(&eval->text, type);
    gk_arena_rewind(&eval->arena, &mark);
    return true;
}
