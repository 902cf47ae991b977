/* DataStax Graph Loader scripts: docs/graph-loader.md.
 *
 * The script's variables and conditions are followed to its loads, each an input and a mapper. Then
 * the mappers' keys become key spaces, and each load a source.
 *
 *   loader_script.c  variables and conditions      loader_refuse.c  remedies for other calls
 *   loader_input.c   File.csv and its like         loader.c         loads to sources
 *   loader_mapper.c  asVertices and asEdges        loader_schema.c  the types of --schema */
#ifndef GK_DIALECT_GRAPH_LOADER_GRAPH_LOADER_H
#define GK_DIALECT_GRAPH_LOADER_GRAPH_LOADER_H

#include "dialect/graph_loader/groovy_parser.h"

/* `input` is the script's gk_bytes. */
void gk_graph_loader_translate(gk_translator *tr, const void *input);

/* The rest is for the dialect's own files. */

typedef struct {
    const gk_groovy *code; /* File.csv(...) */
    const char *name;      /* of the variable that first held it */
    const char *path;
    const char *glob;
    const char *delimiter;
    const char *regex;
    const gk_yaml *header;
} gk_script_input;

/* At most one member is set; with none it is null. Truth values are texts, empty for false. */
typedef struct {
    const char *text;
    const gk_yaml *list;
    const gk_groovy *block;
    const gk_script_input *input;
} gk_script_value;

/* What a block says of a vertex or an edge. */
typedef struct gk_script_mapper {
    const gk_groovy *code;
    const char *field; /* that an end is read from; NULL for the whole row */
    const char *label;
    const char *label_field;
    gk_yaml *key_fields;
    gk_yaml *key; /* the properties that those give */
    gk_yaml *ignored;
    bool exists;
    struct gk_script_mapper *ends[2]; /* of an edge */
    const char *space;                /* of a vertex: its key space, once that is declared */
} gk_script_mapper;

typedef struct {
    const gk_script_input *input;
    gk_script_mapper *mapper;
} gk_script_load;

typedef struct {
    gk_translator *tr;
    gk_ptrs variables;
    gk_ptrs loads;
    bool multiple_by_default; /* the schema makes a property multiple() unless it says single() */
    unsigned depth;
    size_t work; /* roughly the bytes that following it has taken, which are limited */
} gk_script;

/* Finds the loads. */
void gk_script_interpret(gk_script *script, const gk_groovy *file);

gk_script_value gk_script_evaluate(gk_script *script, const gk_groovy *code);

/* A call's argument, which must be there and be text; and all of them, with lists spread. */
const char *gk_script_text(gk_script *script, const gk_groovy *call, size_t index);
gk_yaml *gk_script_texts(gk_script *script, const gk_groovy *call);

gk_ptrs gk_script_statements(gk_script *script, const gk_groovy *block);

/* Names a call that is not supported, and says what to do in its place. */
_Noreturn void gk_script_refuse(gk_script *script, const gk_groovy *call);

/* File.csv(...) with `input` NULL, and otherwise a call on that. */
const gk_script_input *gk_loader_input_call(gk_script *script, const gk_script_input *input,
                                            const gk_groovy *call);

/* Adds a source for each format among an input's files, without rules. */
gk_ptrs gk_loader_add_sources(gk_translator *tr, const gk_script_input *input);

gk_script_mapper *gk_loader_read_mapper(gk_script *script, const gk_groovy *call);
void gk_graph_loader_read_schema(gk_script *script, const char *path);

#endif
