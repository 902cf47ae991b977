/* Chooses the Arrow schema for some columns of values. docs/arrow-tables.md has the table of types.
 *
 * A column gets a plain type if that holds all its values exactly, and otherwise one of the structs
 * in arrow_parts.h. So the choice rests on a survey:
 *
 *   types and values --> gk_arrow_survey --> ArrowSchema --arrow_type.h--> arrow_builder.h
 *
 * Call order: add the columns; note their types, and the values of those types that need it; export
 * the schema, any number of times and from any threads; release. A survey's memory grows with the
 * types and map keys that it meets, and not with the values. It remembers a failure to allocate,
 * which the export reports.
 *
 * Any value of a query has a type too. A map is a struct with a field for every key that was noted,
 * or JSON if there are no keys or too many. A vertex or an edge is its id, and a path is a list of
 * those. */
#ifndef GK_BATCH_ARROW_SCHEMA_H
#define GK_BATCH_ARROW_SCHEMA_H

#include "graphkiln/arrow.h"
#include "value/timezone.h"
#include "value/type.h"

/* A column, the items of a list, or one key of a map. */
typedef struct gk_arrow_field gk_arrow_field;

/* All zeros is a survey without columns. */
typedef struct {
    bool merges_lists; /* Lists are one type whatever their `item_type`, as they are in a query. */
    gk_arena arena;
    gk_zone_cache zones;
    gk_arrow_field *first;
    gk_arrow_field *last;
} gk_arrow_survey;

void gk_arrow_survey_release(gk_arrow_survey *survey);

/* Adds a column, and copies its name. `role` is a static text for the field's metadata, or NULL.
 * Returns NULL when out of memory, which the next two functions accept. */
gk_arrow_field *gk_arrow_survey_add(gk_arrow_survey *survey, const char *name, const char *role,
                                    bool nullable);

/* Notes that a field has values of a type that a store can hold. Returns whether the Arrow type
 * depends on those values, so that all of them must be noted too. */
bool gk_arrow_survey_note_type(gk_arrow_survey *survey, gk_arrow_field *field, gk_type_code type);

void gk_arrow_survey_note_value(gk_arrow_survey *survey, gk_arrow_field *field,
                                const gk_value *value);

/* Gives the schema of a record batch, which owns its memory. */
gk_status gk_arrow_survey_export(const gk_arrow_survey *survey, struct ArrowSchema *schema,
                                 gk_error *error);

#endif
