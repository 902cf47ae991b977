/* What to say of a call that is not supported. */
#include "base/text.h"
#include "dialect/graph_loader/graph_loader.h"

#define CLOSURE "takes a closure, which is never run; remove it, run graphkiln convert, and "
#define IN_MAPPING "is not supported; remove it, run graphkiln convert, and "

void gk_script_refuse(gk_script *script, const gk_groovy *call) {
    static const char *const remedies[][2] = {
        {"map", CLOSURE "derive the columns with let, as in let: {name: toLower(name)}"},
        {"transform",
         CLOSURE "derive the columns with let, as in let: {tags: \"split(tags, '|')\"}"},
        {"filter", CLOSURE "keep rows with where, as in where: toInteger(age) <= 41"},
        {"flatMap", CLOSURE "make rows with each, as in each: {tag: \"split(tags, '|')\"}"},
        {"connection",
         "reads a database, which is not supported; use File.csv, and give that a client's "
         "CSV with --bind-command 'NAME=psql --csv -c QUERY'"},
        {"file", "reads Gryo, GraphSON or GraphML, which are not supported; export the graph as "
                 "CSV or JSON"},
        {"vertexProperty",
         "gives a property properties, which a store cannot hold; make those plain ones"},
        {"property", IN_MAPPING "rename a column with properties: {NAME: COLUMN}"},
        {"value", IN_MAPPING "rename a column with properties: {NAME: COLUMN}"},
        {"vertex", IN_MAPPING "add an entry to the source's vertices"},
        {"inE", IN_MAPPING "add an entry to the source's edges"},
        {"outE", IN_MAPPING "add an entry to the source's edges"},
        {"getenv",
         "reads the environment, which is not supported; use a variable, and --var NAME=VALUE"}};
    const char *remedy = "is not supported, as a script is read and never run; give a value with "
                         "--var NAME=VALUE, or say it in a mapping";
    for (size_t i = 0; i < GK_COUNT(remedies); i++)
        if (gk_same_text(call->text, remedies[i][0])) remedy = remedies[i][1];
    gk_groovy_locate(script->tr, call);
    gk_translator_fail(script->tr, "%s %s", gk_quote_name(call->text).text, remedy);
}
