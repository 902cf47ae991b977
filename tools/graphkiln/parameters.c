#include "parameters.h"

#include <stdlib.h>
#include <string.h>

#include "exit.h"
#include "show.h"
#include "streams.h"

/* Runs a query that has one row, and leaves it open. */
static gk_status evaluate(gk_reader *reader, const char *text, const gk_query_options *options,
                          gk_query **query, const gk_value **value, gk_error *error) {
    gk_prepared *prepared = NULL;
    *query = NULL;
    gk_status status = gk_query_prepare(reader, text, strlen(text), options, &prepared, error);
    if (!status) status = gk_query_run(reader, prepared, options, query, error);
    if (!status) status = gk_query_next(*query, value, error);
    gk_prepared_close(prepared);
    if (status) gk_query_close(*query);
    if (status == GK_DONE) set_error(error, status = GK_INVALID, "this has no value");
    return status;
}

gk_status parameters_put(parameter_set *set, gk_reader *reader, const gk_property *given,
                         gk_error *error) {
    gk_query_options options = {given, 1, .threads = 1};
    gk_query *owner;
    const gk_value *value;
    if (!*given->name || strchr(given->name, '`'))
        return set_error(error, GK_INVALID, "a parameter needs a name without backticks");
    char *text = format_text("RETURN $`%s`", given->name);
    gk_status status = evaluate(reader, text, &options, &owner, &value, error);
    free(text);
    if (status) return status;
    size_t at = 0;
    while (at < set->count && strcmp(set->items[at].name, given->name) != 0)
        at++;
    if (at == set->count) {
        set->items = check_alloc(reallocarray(set->items, ++set->count, sizeof *set->items));
        set->owners = check_alloc(reallocarray(set->owners, set->count, sizeof(gk_query *)));
        set->items[at].name = check_alloc(strdup(given->name));
    } else {
        gk_query_close(set->owners[at]);
    }
    set->items[at].value = *value;
    set->owners[at] = owner;
    return GK_OK;
}

static gk_status put_each(parameter_set *set, gk_reader *reader, const gk_value *map,
                          gk_error *error) {
    gk_status status =
        map->type == GK_MAP ? GK_OK : set_error(error, GK_INVALID, "this is not a map");
    for (size_t i = 0; !status && i < map->as.list.count; i++) {
        const gk_value *pair = &map->as.list.items[2 * i];
        char *name = check_alloc(strndup(pair->as.string.data, pair->as.string.size));
        status = parameters_put(set, reader, &(gk_property){name, pair[1]}, error);
        free(name);
    }
    return status;
}

static gk_status put_expression(parameter_set *set, gk_reader *reader, const char *name,
                                const char *expression, const gk_query_options *options,
                                gk_error *error) {
    gk_query *query;
    const gk_value *value;
    char *text = format_text("RETURN (%s)", expression);
    gk_status status = evaluate(reader, text, options, &query, &value, error);
    free(text);
    if (status) return status;
    status = name ? parameters_put(set, reader, &(gk_property){name, *value}, error)
                  : put_each(set, reader, value, error);
    gk_query_close(query);
    return status;
}

gk_status parameters_define(parameter_set *set, gk_reader *reader, char *text,
                            const gk_query_options *options, gk_error *error) {
    if (*text == '{') return put_expression(set, reader, NULL, text, options, error);
    char *name = text + (*text == '$');
    char *end = name + strcspn(name, " \t=");
    char *sign = end + strspn(end, " \t");
    if (*sign != '=')
        return set_error(error, GK_INVALID,
                         "write NAME => EXPRESSION, NAME=JSON or {NAME: EXPRESSION}");
    *end = 0;
    if (sign[1] == '>') return put_expression(set, reader, name, sign + 2, options, error);
    return parameters_put(
        set, reader, &(gk_property){name, {GK_JSON, .as.string = {sign + 1, strlen(sign + 1)}}},
        error);
}

void parameters_show(const parameter_set *set) {
    show_properties(set->items, set->count, "", "\n", "\n");
}

void parameters_release(parameter_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        free((char *)set->items[i].name);
        gk_query_close(set->owners[i]);
    }
    free(set->items);
    free(set->owners);
    *set = (parameter_set){0};
}
