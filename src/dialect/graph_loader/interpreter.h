/* Finds the loads of a script, by following its variables and conditions as Groovy would. Only
 * texts, lists, blocks and File inputs are evaluated; any other call is refused with a remedy.
 *
 * A load is `load(INPUT).asVertices { MAPPER }`, or the same with asEdges. */
#ifndef GK_DIALECT_GRAPH_LOADER_INTERPRETER_H
#define GK_DIALECT_GRAPH_LOADER_INTERPRETER_H

#include "dialect/graph_loader/groovy_parser.h"

/* File.csv, File.text, File.json or File.directory, with the settings of the calls chained to
 * it. */
typedef struct {
    const gk_groovy *node; /* the call on File */
    const char *name;      /* the variable that first held it, or NULL */
    const char *path;
    const char *glob;
    const char *delimiter;
    const char *regex;
    const gk_yaml *header;
} gk_script_input;

/* What the block of asVertices, asEdges, outV or inV says about a vertex or an edge. */
typedef struct gk_script_mapper {
    const gk_groovy *node;
    const char *field; /* the field that an end is read from; NULL for the whole row */
    const char *label;
    const char *label_field;
    gk_yaml *key_fields;
    gk_yaml *key; /* the properties that the key's fields give */
    gk_yaml *ignored;
    bool exists;
    struct gk_script_mapper *ends[2]; /* an edge's outV and inV; NULL for a vertex */
    const char *space;                /* a vertex's key space, once that is declared */
} gk_script_mapper;

typedef struct {
    const gk_script_input *input;
    gk_script_mapper *mapper;
} gk_script_load;

/* Set `tr`, and zero the rest, to start. */
typedef struct {
    gk_translator *tr;
    gk_ptrs variables;
    gk_ptrs loads; /* gk_script_load */
    unsigned depth;
    size_t work; /* roughly the bytes that have been used, which are limited */
} gk_script;

/* Follows a script, and fills in `loads`. */
void gk_script_interpret(gk_script *script, const gk_groovy *file);

/* Evaluates one argument of a call, which must be there and be a text. */
const char *gk_script_text(gk_script *script, const gk_groovy *call, size_t index);

/* Evaluates all arguments of a call into one list of texts, with lists flattened. */
gk_yaml *gk_script_texts(gk_script *script, const gk_groovy *call);

/* Parses a block, and counts its statements against the script's limit. */
gk_ptrs gk_script_statements(gk_script *script, const gk_groovy *block);

#endif
