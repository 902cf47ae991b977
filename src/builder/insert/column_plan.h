/* Says what each column of a record batch becomes: a part of a key, labels or a property. */
#ifndef GK_BUILDER_INSERT_COLUMN_PLAN_H
#define GK_BUILDER_INSERT_COLUMN_PLAN_H

#include "batch/arrow_type.h"
#include "builder/insert/inserter.h"
#include "builder/insert/shape.h"

/* What a program has said of its columns. Vertices have one end, which is themselves. */
typedef struct {
    const char *type;
    gk_reference_columns ends[2];
    size_t end_count;
    const char *labels;
    uint32_t part;
    unsigned change;
} gk_column_roles;

#define GK_NO_LABELS SIZE_MAX

/* Columns are given by their numbers, which for properties are the shape's positions. */
typedef struct {
    gk_arena arena;
    gk_arrow_type type;
    gk_shape shape;
    size_t keys[2][GK_MAX_KEY_PARTS];
    size_t labels; /* or GK_NO_LABELS */
} gk_column_plan;

/* These two need the inserter's lock. The plan points into the schema, and its arena is to be
 * released whatever the result. Making it registers no name, so the rows may yet be refused. */
gk_status gk_column_plan_make(gk_column_plan *plan, gk_inserter *inserter,
                              const gk_column_roles *roles, const struct ArrowSchema *schema,
                              gk_error *error);
gk_status gk_column_plan_register(gk_column_plan *plan, gk_inserter *inserter,
                                  const gk_column_roles *roles, gk_error *error);

#endif
