#include "suggest/types.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Sets a column's doubt. `other` is its type under the other reading. */
GK_PRINTF(3, 4)
static void doubt(gk_suggest_column *column, const char *other, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gk_arena *arena = &column->table->arena;
    column->doubt =
        (gk_suggest_note){gk_arena_format(arena, "%s %s", gk_quote_name(column->name).text, text),
                          true, other ? gk_arena_text(arena, gk_bytes_of(other)) : NULL};
}

static const char *name_of(gk_type type) {
    return gk_type_code_name((gk_type_code)type);
}

/* Returns the unit in which a column's greatest int is a time from 1975 to 2040, or NULL. Its least
 * must be no earlier than 1920, and not near 1970, where it would likelier be a count. */
static const char *epoch_unit(const gk_profile *profile) {
    static const char *const units[] = {"epoch_seconds", "epoch_millis", "epoch_micros",
                                        "epoch_nanos"};
    int64_t scale = 1;
    for (size_t i = 0; gk_profile_is_whole(profile) && i < GK_COUNT(units); i++, scale *= 1000) {
        int64_t least = profile->least / scale;
        int64_t most = profile->most / scale;
        if (most >= 157766400 && most < 2208988800 && least > -1577923200 &&
            (least < -1000000 || least > 30000000))
            return units[i];
    }
    return NULL;
}

static void find_times(gk_suggest_column *column) {
    const unsigned other = GK_NAME_KEY | GK_NAME_MEASURE | GK_NAME_END | GK_NAME_DIGITS;
    const gk_profile *profile = &column->profile;
    bool named = gk_column_is(column, GK_NAME_TIME) && !gk_column_is(column, GK_NAME_CODE);
    if (column->is_list || column->parent) return;
    const char *unit = epoch_unit(profile);
    if (named && profile->least >= 18000101 && profile->most <= 29991231 &&
        column->table->kind == GK_TABLE_CSV && column->number > 0 && gk_profile_is_whole(profile)) {
        column->type = GK_DATE;
    } else if (unit && named) {
        column->type = GK_DATETIME;
        column->format = unit;
    } else if (unit && !gk_column_is(column, other) && column->number > 0 &&
               profile->least > profile->most / 3) {
        char type[64];
        snprintf(type, sizeof type, "{type: datetime, date_format: %s}", unit);
        doubt(column, type, "is kept as ints, but may be times since 1970");
    }
}

static void choose_number(gk_suggest_column *column, unsigned readings) {
    const gk_profile *profile = &column->profile;
    bool two_way = readings & GK_AS_POINT && readings & GK_AS_COMMA &&
                   profile->seen & (GK_SEEN_TWO_WAY_COMMA |
                                    (column->table->delimiter == ';' ? GK_SEEN_TWO_WAY_POINT : 0));
    bool is_code = gk_column_is(column, GK_NAME_KEY | GK_NAME_HANDLE) &&
                   !gk_column_is(column, GK_NAME_MEASURE);
    bool uneven = gk_fractions_are_uneven(profile->seen) && !gk_column_is(column, GK_NAME_MEASURE);
    gk_type type = readings & GK_AS_INT && (readings & GK_AS_POINT || readings & GK_AS_WHOLE)
                       ? GK_INT
                       : GK_FLOAT;
    if (gk_column_is(column, GK_NAME_DIGITS) ||
        (type == GK_FLOAT && gk_words_find(&column->words, "version") < column->words.count))
        return;
    if (two_way)
        doubt(column,
              column->table->delimiter == ';' ? "{type: float, decimal: \",\"}"
              : type == GK_INT                ? "{type: int, decimal: \".\"}"
                                              : "{type: float, decimal: \".\"}",
              "is left as text, since its marks may group thousands or start fractions");
    else if (profile->seen & GK_SEEN_EXCESS_DIGITS)
        doubt(column, "float", "is left as text. It may be a float, if its last digits may change");
    else if (type == GK_FLOAT && ((uneven && column->same_numbers) ||
                                  (is_code && (uneven || !(readings & GK_AS_WHOLE)))))
        doubt(column, "float", "is left as text, since it looks like codes. It may be a float");
    else
        column->type = type;
    if (column->type == GK_FLOAT && uneven)
        doubt(column, "string", "is read as floats, which lose their last zeros. It may be codes");
    column->whole = column->type == GK_FLOAT && readings & GK_AS_WHOLE && !column->is_list;
    if (column->type == GK_INT) find_times(column);
}

static void choose_time(gk_suggest_column *column, unsigned readings) {
    gk_type type = gk_narrowest_type(readings);
    char other[96];
    snprintf(other, sizeof other, "{type: %s, date_format: \"%%d/%%m/%%Y\"}", name_of(type));
    if (column->profile.seen & GK_SEEN_TWO_WAY_DATE && readings & GK_AS_DAY_FIRST &&
        readings & GK_AS_MONTH_FIRST)
        doubt(column, other,
              "is left as text, since the day or the month may be first. For the day, use");
    else if (column->profile.seen & GK_SEEN_VERSION ||
             (gk_column_is(column, GK_NAME_KEY) && !gk_column_is(column, GK_NAME_TIME)))
        doubt(column, name_of(type), "is left as text. It may be a %s", name_of(type));
    else
        column->type = type;
}

static void note_outliers(gk_suggest_column *column) {
    const gk_profile *profile = &column->profile;
    unsigned readings = gk_profile_readings(profile, 0.66);
    gk_type type = gk_narrowest_type(readings);
    if (type == GK_STRING || type == GK_BOOL || !profile->outlier_row || column->is_list ||
        gk_column_is(column, GK_NAME_DIGITS | GK_NAME_CAPTION) ||
        (gk_column_is(column, GK_NAME_KEY | GK_NAME_HANDLE) && !gk_profile_readings(profile, 0.98)))
        return;
    uint64_t more = profile->values - profile->read_as[__builtin_ctz(readings)] - 1;
    char others[48] = "";
    if (more) snprintf(others, sizeof others, " and %" PRIu64 " more", more);
    doubt(column, name_of(type),
          "is left as text because of %s%s. Its other values are %ss. Once those are corrected, or "
          "listed in nulls, use",
          profile->outlier.text, others, name_of(type));
}

static void choose_from_text(gk_suggest_column *column) {
    unsigned readings = column->profile.objects ? 0 : gk_profile_readings(&column->profile, 1);
    gk_type type = gk_narrowest_type(readings & column->rules.open);
    if (column->json_text)
        column->type = GK_JSON;
    else if (type == GK_STRING && column->profile.values && !column->rules.open &&
             column->words.count &&
             strcmp(column->words.singular[column->words.count - 1], "date") == 0)
        doubt(column, "{type: date, date_format: \"%d-%b-%y\"}",
              "is left as text, since its dates have no usual form. State theirs, as in");
    else if (type == GK_STRING)
        note_outliers(column);
    else if (gk_type_is_number(type))
        choose_number(column, readings);
    else if (type != GK_BOOL)
        choose_time(column, readings);
    else if (gk_bool_words_are_clear(column->profile.seen))
        column->type = GK_BOOL;
    else
        doubt(column, "bool", "is left as text. It may be a bool");
}

/* The values of JSON and of Arrow data keep their types, but for dates in JSON's strings, times as
 * ints, and ints that only text can hold. */
static void choose_from_values(gk_suggest_column *column) {
    const gk_profile *profile = &column->profile;
    unsigned readings = gk_profile_readings(profile, 1);
    bool declared = column->table->kind == GK_TABLE_ARROW && !column->parent && !column->is_list;
    gk_type found = profile->objects                       ? GK_JSON
                    : profile->strings || !profile->values ? GK_STRING
                    : readings & GK_AS_INT                 ? GK_INT
                                                           : GK_FLOAT;
    if (!declared) column->given = found;
    column->type =
        column->given == GK_INT && found != GK_INT && profile->values ? GK_STRING : column->given;
    column->whole = column->type == GK_FLOAT && readings & GK_AS_WHOLE && !column->is_list;
    if (column->type == GK_INT) find_times(column);
    if (column->type == GK_STRING && readings & GK_AS_TIME && !column->is_list && !column->parent)
        choose_time(column, readings);
}

/* NA is Namibia among codes of two letters, but not among longer texts or texts in quotes. */
static bool fits_among_values(const gk_profile *profile, const char *marker) {
    return profile->quoted < profile->values - profile->wholes &&
           profile->bytes == strlen(marker) * (profile->values - profile->wholes);
}

/* A marker in a column of text counts if it is a clear one, or if columns of other types show that
 * the file uses it. Text in quotes is never one. */
static void choose_nulls(gk_suggest_table *table) {
    unsigned proven = 0;
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        const gk_profile *profile = &column->profile;
        if (column->type != GK_STRING || (profile->values && gk_profile_is_whole(profile)))
            proven |= column->nulls = profile->bare_markers | profile->quoted_markers;
    }
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        const gk_profile *profile = &column->profile;
        for (size_t j = 0; j < GK_MARKERS; j++)
            if (GK_CLEAR_MARKERS >> j & 1 ||
                (proven >> j & 1 && !fits_among_values(profile, gk_null_markers[j])))
                column->nulls |= profile->bare_markers & 1U << j;
    }
}

void gk_choose_source_nulls(gk_suggest_table *table) {
    unsigned kept = 0;
    const gk_suggest_column *column;
    table->nulls = 0;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        table->nulls |= column->profile.bare_markers & column->nulls;
        kept |= column->profile.bare_markers & ~column->nulls;
    }
    table->nulls &= ~kept;
}

void gk_choose_types(gk_suggest_table *table) {
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        if (table->kind == GK_TABLE_CSV && column->profile.objects) column->is_list = false;
        (table->kind == GK_TABLE_CSV ? choose_from_text : choose_from_values)(column);
        if (column->is_list && column->list.unsure && !column->doubt.text)
            doubt(column, "string", "is read as lists, but may be plain text");
        gk_suggest_column *slice;
        for (size_t j = 0; (slice = gk_column_at(&column->slices, j)); j++)
            slice->type = gk_profile_is_whole(&slice->profile) ? GK_INT : GK_STRING;
    }
    choose_nulls(table);
}

void gk_refute_type(gk_suggest_column *column, const char *problem) {
    column->type = column->given;
    column->format = NULL;
    column->whole = column->json_text = false;
    column->is_list &= column->table->kind != GK_TABLE_CSV;
    doubt(column, NULL, "is left as it is, since not all of it can be converted: %s", problem);
}
