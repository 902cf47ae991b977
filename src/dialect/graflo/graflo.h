/* Translates a GraFlo manifest: docs/graflo.md.
 *
 * GraFlo runs a resource's pipeline over every document. Here the pipeline is run once, on symbolic
 * terms (term.h) in place of values. That gives a template for every vertex and edge that a
 * document may yield, with the condition under which it does. The templates then become a mapping's
 * rules.
 *
 *   1. schema.h        reads the vertex types and the edges.
 *   2. graflo.c        finds each resource's files.
 *   3. walk.h          runs each resource's pipeline, and collects the templates (pipeline.h). It
 *                      calls transform_step.h, vertex_step.h and edge_step.h for the steps.
 *   4. declarations.h  writes the mapping's labels and edge types.
 *   5. sources.h       writes its sources. */
#ifndef GK_DIALECT_GRAFLO_GRAFLO_H
#define GK_DIALECT_GRAFLO_GRAFLO_H

#include "dialect/common/translator.h"

/* Returns whether a YAML document is a manifest, rather than one of our own mappings. */
bool gk_graflo_is_manifest(const gk_yaml *root);

/* `input` is the manifest's root, as a gk_yaml. */
void gk_graflo_translate(gk_translator *tr, const void *input);

#endif
