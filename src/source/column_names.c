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

bool gk_names_alike(gk_bytes a, gk_bytes b) {
    gk_folded spaces[2];
    return gk_bytes_equal(fold(a, &spaces[0]), fold(b, &spaces[1]));
}

void gk_heading_init(gk_heading *heading, gk_budget *budget) {
    *heading = (gk_heading){
        .names.budget = budget, .exact.columns.budget = budget, .folded.columns.budget = budget};
    gk_names_init(&heading->exact.names, budget);
    gk_names_init(&heading->folded.names, budget);
}

void gk_heading_release(gk_heading *heading) {
    gk_buf_release(&heading->names);
    gk_names_release(&heading->exact.names);
    gk_buf_release(&heading->exact.columns);
    gk_names_release(&heading->folded.names);
    gk_buf_release(&heading->folded.columns);
}

static const char *enter(gk_column_finder *finder, gk_bytes name, uint32_t column) {
    uint32_t number = gk_names_add(&finder->names, name);
    if (number == GK_NO_NAME) return NULL;
    if (number < GK_LENGTH(uint32_t, &finder->columns))
        GK_ITEMS(uint32_t, &finder->columns)[number] = GK_SEVERAL_COLUMNS;
    else
        gk_buf_add(&finder->columns, &column, sizeof column);
    return finder->columns.failed ? NULL : gk_names_text(&finder->names, number);
}

bool gk_heading_add(gk_heading *heading, gk_bytes name) {
    gk_folded space;
    uint32_t column = (uint32_t)gk_heading_width(heading);
    const char *kept = enter(&heading->exact, name, column);
    if (!kept || !enter(&heading->folded, fold(name, &space), column)) return false;
    gk_buf_add(&heading->names, &kept, sizeof kept);
    return !heading->names.failed;
}

bool gk_heading_set(gk_heading *heading, const char *const *names, size_t count) {
    gk_budget *budget = heading->names.budget;
    gk_heading_release(heading);
    gk_heading_init(heading, budget);
    for (size_t i = 0; i < count; i++)
        if (!gk_heading_add(heading, gk_bytes_of(names[i]))) return false;
    return true;
}

static uint32_t find(const gk_column_finder *finder, gk_bytes name) {
    uint32_t number = gk_names_find(&finder->names, name);
    bool known = number < GK_LENGTH(uint32_t, &finder->columns);
    return known ? GK_ITEMS(uint32_t, &finder->columns)[number] : GK_NO_COLUMN;
}

uint32_t gk_heading_find_exactly(const gk_heading *heading, const char *name) {
    return find(&heading->exact, gk_bytes_of(name));
}

uint32_t gk_heading_find_loosely(const gk_heading *heading, gk_bytes name) {
    gk_folded space;
    return find(&heading->folded, fold(name, &space));
}

uint32_t gk_heading_find(const gk_heading *heading, const char *name) {
    uint32_t column = gk_heading_find_exactly(heading, name);
    return column != GK_NO_COLUMN ? column : gk_heading_find_loosely(heading, gk_bytes_of(name));
}
