/* Translates a DataStax Graph Loader script, which is read and never run: docs/graph-loader.md.
 *
 *   1. groovy_lexer.h and groovy_parser.h parse the script.
 *   2. interpreter.h follows it to its loads, each of which is an input and a mapper.
 *   3. graph_loader.c turns the mappers' keys into key spaces, and each load into a source.
 *   4. schema.h adds the types and the indexes of a schema.groovy.
 *
 * Graph Loader identifies a vertex by its label, the names of its key and their values. A label
 * therefore has a key space for every key that the script gives it. */
#ifndef GK_DIALECT_GRAPH_LOADER_GRAPH_LOADER_H
#define GK_DIALECT_GRAPH_LOADER_GRAPH_LOADER_H

#include "dialect/common/translator.h"

/* `input` is the script's text, as a gk_bytes. */
void gk_graph_loader_translate(gk_translator *tr, const void *input);

#endif
