/* SHOW PROCEDURES and SHOW FUNCTIONS, which describe the rows of the tables of both. */
#include <stdlib.h>

#include "expr/functions/registry.h"
#include "query/aggregate.h"
#include "query/functions.h"
#include "query/procedures/registry.h"

/* Returns Cypher's name for the types that a letter of a signature allows. */
static const char *type_of_letter(char letter) {
    switch (letter) {
    case 's': return "STRING";
    case 'i': return "INTEGER";
    case 'n': return "INTEGER | FLOAT";
    case 'l': return "LIST<ANY>";
    case 'm': return "MAP";
    case 'v': return "NODE";
    case 'e': return "RELATIONSHIP";
    case 'g': return "NODE | RELATIONSHIP";
    case 'p': return "PATH";
    case 'k': return "MAP | NODE | RELATIONSHIP";
    case 'z': return "STRING | LIST<ANY>";
    default: return "ANY";
    }
}

static gk_value describe_field(gk_eval *eval, gk_value name, const char *type) {
    gk_value list;
    gk_value *items = gk_eval_list(eval, 4, &list);
    if (!items) return gk_null();
    items[0] = gk_string("name");
    items[1] = name;
    items[2] = gk_string("type");
    items[3] = gk_string(type);
    return gk_map_of(items, 4);
}

/* Appends the name and the arguments to the evaluator's text, and returns a list that describes
 * the arguments. Those of a function have no `names`, and are numbered. */
static gk_value describe_arguments(gk_eval *eval, const gk_function *function,
                                   const char *const *names) {
    size_t count = gk_min(strlen(function->signature), function->max_arguments);
    gk_value list;
    gk_value *items = gk_eval_list(eval, count, &list);
    gk_buf_format(&eval->text, "%s(", function->name);
    for (size_t i = 0; items && i < count; i++) {
        const char *type = type_of_letter(function->signature[i]);
        const char *name = names ? names[i]
                                 : gk_arena_format(&eval->arena, "input%zu%s", i + 1,
                                                   i < function->min_arguments ? "" : " = none");
        if (!name) return gk_eval_fail_memory(eval), gk_null();
        gk_buf_format(&eval->text, "%s%s :: %s", i ? ", " : "", name, type);
        items[i] = describe_field(
            eval, gk_value_from_text((gk_bytes){(const uint8_t *)name, strcspn(name, " ")}), type);
    }
    gk_buf_add_text(&eval->text, count < function->max_arguments ? "...)" : ")");
    return items ? list : gk_null();
}

static gk_value describe_columns(gk_eval *eval, const gk_procedure *procedure) {
    gk_value list;
    gk_value *items = gk_eval_list(eval, procedure->width, &list);
    for (size_t i = 0; items && i < procedure->width; i++) {
        const gk_procedure_column *column = &procedure->columns[i];
        gk_buf_format(&eval->text, "%s%s :: %s", i ? ", " : " :: (", column->name, column->type);
        items[i] = describe_field(eval, gk_string(column->name), column->type);
    }
    gk_buf_add_byte(&eval->text, ')');
    return items ? list : gk_null();
}

/* Sorts the rows by their first column, which is a string. */
static bool sort_by_name(gk_invocation *call) {
    size_t size = call->procedure->width * sizeof(gk_value);
    qsort(call->rows->data, call->rows->size / size, size, gk_compare_map_keys);
    return true;
}

static bool show_procedures(gk_invocation *call) {
    gk_eval *eval = call->eval;
    const gk_procedure *at;
    for (size_t i = 0; (at = gk_procedure_at(i)); i++) {
        if (!at->description) continue;
        const char *name = at->function.name;
        gk_value arguments = describe_arguments(eval, &at->function, at->parameters);
        gk_value columns = describe_columns(eval, at);
        const gk_value options[] = {gk_string("deprecated"), gk_bool(false)};
        if (!GK_YIELD(call, gk_string(name), gk_string(at->description),
                      gk_string(strncmp(name, "dbms.", 5) == 0 ? "DBMS" : "READ"), gk_bool(true),
                      gk_taken_text(eval), arguments, columns, gk_bool(false), gk_null(), gk_null(),
                      gk_bool(false), gk_null(), gk_map_of(options, GK_COUNT(options))))
            return false;
    }
    return sort_by_name(call);
}

static bool show_table(gk_invocation *call, const gk_function *table, const char *category) {
    for (const gk_function *at = table; at->name; at++) {
        const char *nearest;
        bool aggregates = table == gk_aggregate_functions();
        /* A query's own function takes the place of a mapping's of the same name. */
        if (at->flags & GK_FOR_MAPPINGS ||
            (!aggregates && gk_function_find(at->name, gk_graph_functions(), &nearest) != at))
            continue;
        gk_value arguments = describe_arguments(call->eval, at, NULL);
        gk_buf_add_text(&call->eval->text, " :: ANY");
        if (!GK_YIELD(call, gk_string(at->name), gk_string(category), gk_string(""),
                      gk_taken_text(call->eval), gk_bool(true), arguments, gk_string("ANY"),
                      gk_bool(aggregates), gk_null(), gk_null(), gk_bool(false)))
            return false;
    }
    return true;
}

static bool show_functions(gk_invocation *call) {
    for (const gk_function_topic *topic = gk_function_topics(); topic->table; topic++)
        if (!show_table(call, topic->table(), topic->category)) return false;
    if (!show_table(call, gk_aggregate_functions(), "Aggregating") ||
        !show_table(call, gk_graph_functions(), "Scalar"))
        return false;
    return sort_by_name(call);
}

static const gk_procedure_column of_procedures[] = {{"name", "STRING", false},
                                                    {"description", "STRING", false},
                                                    {"mode", "STRING", false},
                                                    {"worksOnSystem", "BOOLEAN", false},
                                                    {"signature", "STRING", true},
                                                    {"argumentDescription", "LIST<MAP>", true},
                                                    {"returnDescription", "LIST<MAP>", true},
                                                    {"admin", "BOOLEAN", true},
                                                    {"rolesExecution", "LIST<STRING>", true},
                                                    {"rolesBoostedExecution", "LIST<STRING>", true},
                                                    {"isDeprecated", "BOOLEAN", true},
                                                    {"deprecatedBy", "STRING", true},
                                                    {"option", "MAP", true}};
static const gk_procedure_column of_functions[] = {{"name", "STRING", false},
                                                   {"category", "STRING", false},
                                                   {"description", "STRING", false},
                                                   {"signature", "STRING", true},
                                                   {"isBuiltIn", "BOOLEAN", true},
                                                   {"argumentDescription", "LIST<MAP>", true},
                                                   {"returnDescription", "STRING", true},
                                                   {"aggregating", "BOOLEAN", true},
                                                   {"rolesExecution", "LIST<STRING>", true},
                                                   {"rolesBoostedExecution", "LIST<STRING>", true},
                                                   {"isDeprecated", "BOOLEAN", true},
                                                   {"deprecatedBy", "STRING", true}};

const gk_procedure *gk_signature_procedures(void) {
    static const gk_procedure all[] = {
        {{"SHOW PROCEDURES", .signature = ""}, show_procedures, GK_COLUMNS(of_procedures)},
        {{"SHOW FUNCTIONS", .signature = ""}, show_functions, GK_COLUMNS(of_functions)},
        {.run = NULL}};
    return all;
}
