/* Compiles a source's `let`, `each` and `where` expressions into steps, and puts those in the order
 * in which they must run. */
#ifndef GK_MAPPING_SPEC_STEPS_H
#define GK_MAPPING_SPEC_STEPS_H

#include "mapping/spec/yaml_decoder.h"

/* A step as the mapping writes it. */
typedef struct {
    gk_step_kind kind;
    const char *name;    /* NULL for a filter */
    const gk_yaml *node; /* the expression */
    bool is_test;
} gk_step_text;

/* Fills in the source's steps, inputs and slots. `written` must have the lets first, then the
 * eaches, then the filters, and then the tests. */
void gk_steps_compile(gk_decoder *dec, gk_compiler *compiler, const gk_step_text *written,
                      size_t count, gk_source *source);

#endif
