#include "source/column_names.h"

#include "base/text.h"

/* A name that is too long, not UTF-8 or nothing but what folding drops stands for itself. */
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

void gk_column_names_init(gk_column_names *heading, gk_budget *budget) {
    *heading = (gk_column_names){
        .names.budget = budget, .exact.columns.budget = budget, .folded.columns.budget = budget};
    gk_string_set_init(&heading->exact.names, budget);
    gk_string_set_init(&heading->folded.names, budget);
}

void gk_column_names_release(gk_column_names *heading) {
    gk_buf_release(&heading->names);
    gk_string_set_release(&heading->exact.names);
    gk_buf_release(&heading->exact.columns);
    gk_string_set_release(&heading->folded.names);
    gk_buf_release(&heading->folded.columns);
}

static const char *enter(gk_column_finder *finder, gk_bytes name, uint32_t column) {
    uint32_t number = gk_string_set_add(&finder->names, name);
    if (number == GK_NO_NAME) return NULL;
    if (number < GK_LENGTH(uint32_t, &finder->columns))
        GK_ITEMS(uint32_t, &finder->columns)[number] = GK_SEVERAL_COLUMNS;
    else
        gk_buf_add(&finder->columns, &column, sizeof column);
    return finder->columns.failed ? NULL : gk_string_set_text(&finder->names, number);
}

bool gk_column_names_add(gk_column_names *heading, gk_bytes name) {
    gk_folded space;
    uint32_t column = (uint32_t)gk_column_names_count(heading);
    const char *kept = enter(&heading->exact, name, column);
    if (!kept || !enter(&heading->folded, fold(name, &space), column)) return false;
    gk_buf_add(&heading->names, &kept, sizeof kept);
    return !heading->names.failed;
}

bool gk_column_names_set(gk_column_names *heading, const char *const *names, size_t count) {
    gk_budget *budget = heading->names.budget;
    gk_column_names_release(heading);
    gk_column_names_init(heading, budget);
    for (size_t i = 0; i < count; i++)
        if (!gk_column_names_add(heading, gk_bytes_of(names[i]))) return false;
    return true;
}

static uint32_t find(const gk_column_finder *finder, gk_bytes name) {
    uint32_t number = gk_string_set_find(&finder->names, name);
    bool known = number < GK_LENGTH(uint32_t, &finder->columns);
    return known ? GK_ITEMS(uint32_t, &finder->columns)[number] : GK_NO_COLUMN;
}

uint32_t gk_column_names_find_exactly(const gk_column_names *heading, const char *name) {
    return find(&heading->exact, gk_bytes_of(name));
}

uint32_t gk_column_names_find_loosely(const gk_column_names *heading, gk_bytes name) {
    gk_folded space;
    return find(&heading->folded, fold(name, &space));
}

uint32_t gk_column_names_find(const gk_column_names *heading, const char *name) {
    uint32_t column = gk_column_names_find_exactly(heading, name);
    return column != GK_NO_COLUMN ? column
                                  : gk_column_names_find_loosely(heading, gk_bytes_of(name));
}
