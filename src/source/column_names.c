#include "source/column_names.h"

#include "base/text.h"

/* Returns the name as it is compared loosely: case-folded, and without spaces, hyphens and
 * underscores. A name that is too long, is not UTF-8 or would become empty is returned as it is. */
static gk_bytes fold(gk_bytes name, gk_folded *space) {
    size_t kept = 0;
    if (!gk_text_fold(name, space)) return name;
    for (size_t i = 0; i < space->count; i++) {
        int32_t code = space->codes[i];
        if (code > ' ' && code != '_' && code != '-') space->codes[kept++] = code;
    }
    return kept ? (gk_bytes){(const uint8_t *)space->codes, kept * sizeof *space->codes} : name;
}

bool gk_names_match_loosely(gk_bytes a, gk_bytes b) {
    gk_folded spaces[2];
    return gk_bytes_equal(fold(a, &spaces[0]), fold(b, &spaces[1]));
}

void gk_column_names_init(gk_column_names *columns, gk_budget *budget) {
    *columns = (gk_column_names){
        .names.budget = budget, .exact.columns.budget = budget, .folded.columns.budget = budget};
    gk_string_set_init(&columns->exact.names, budget);
    gk_string_set_init(&columns->folded.names, budget);
}

void gk_column_names_release(gk_column_names *columns) {
    gk_buf_release(&columns->names);
    gk_string_set_release(&columns->exact.names);
    gk_buf_release(&columns->exact.columns);
    gk_string_set_release(&columns->folded.names);
    gk_buf_release(&columns->folded.columns);
}

static const char *lookup_add(gk_column_lookup *lookup, gk_bytes name, uint32_t column) {
    uint32_t number = gk_string_set_add(&lookup->names, name);
    if (number == GK_NO_NAME) return NULL;
    if (number < GK_LENGTH(uint32_t, &lookup->columns))
        GK_ITEMS(uint32_t, &lookup->columns)[number] = GK_SEVERAL_COLUMNS;
    else
        gk_buf_add(&lookup->columns, &column, sizeof column);
    return lookup->columns.failed ? NULL : gk_string_set_text(&lookup->names, number);
}

bool gk_column_names_add(gk_column_names *columns, gk_bytes name) {
    gk_folded space;
    uint32_t column = (uint32_t)gk_column_names_count(columns);
    const char *kept = lookup_add(&columns->exact, name, column);
    if (!kept || !lookup_add(&columns->folded, fold(name, &space), column)) return false;
    gk_buf_add(&columns->names, &kept, sizeof kept);
    return !columns->names.failed;
}

bool gk_column_names_set(gk_column_names *columns, const char *const *names, size_t count) {
    gk_budget *budget = columns->names.budget;
    gk_column_names_release(columns);
    gk_column_names_init(columns, budget);
    for (size_t i = 0; i < count; i++)
        if (!gk_column_names_add(columns, gk_bytes_of(names[i]))) return false;
    return true;
}

static uint32_t lookup_find(const gk_column_lookup *lookup, gk_bytes name) {
    uint32_t number = gk_string_set_find(&lookup->names, name);
    bool known = number < GK_LENGTH(uint32_t, &lookup->columns);
    return known ? GK_ITEMS(uint32_t, &lookup->columns)[number] : GK_NO_COLUMN;
}

uint32_t gk_column_names_find_exactly(const gk_column_names *columns, const char *name) {
    return lookup_find(&columns->exact, gk_bytes_of(name));
}

uint32_t gk_column_names_find_loosely(const gk_column_names *columns, gk_bytes name) {
    gk_folded space;
    return lookup_find(&columns->folded, fold(name, &space));
}

uint32_t gk_column_names_find(const gk_column_names *columns, const char *name) {
    uint32_t column = gk_column_names_find_exactly(columns, name);
    return column != GK_NO_COLUMN ? column
                                  : gk_column_names_find_loosely(columns, gk_bytes_of(name));
}
