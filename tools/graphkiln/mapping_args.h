/* The arguments that say what build and convert read: a file or neo4j-admin's flags, and bases. */
#ifndef MAPPING_ARGS_H
#define MAPPING_ARGS_H

#include "argfile.h"

typedef struct {
    words given;
    words rest;  /* for the command itself */
    words names; /* of settings */
    char **argv; /* the rest again, for next_option to rearrange */
    char *folder;
    const char *path;
    gk_setting *flags;
    size_t flag_count;
    gk_setting *binds;
    gk_setting *commands;
    gk_setting *variables;
    words base_paths;
    gk_store **bases;
    gk_mapping_options options;
} input;

/* Takes its own out of the arguments, which then last until input_release. These two exit on wrong
 * usage. */
void input_take_options(input *in, arguments *args);
void input_take_operands(input *in, const arguments *args);

/* `mapping` is NULL if there are only bases. */
gk_status input_read(input *in, gk_mapping **mapping, gk_error *error);
void input_release(input *in);

#endif
