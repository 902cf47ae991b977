/* Parses the arguments that tell build and convert what to read: a mapping or neo4j-admin's flags,
 * the bindings of its sources, and base stores. */
#ifndef MAPPING_ARGS_H
#define MAPPING_ARGS_H

#include "argfile.h"

typedef struct {
    string_list given;
    string_list rest;  /* the arguments that are left for the command itself */
    string_list names; /* the names of settings */
    char **argv;       /* the rest again, for next_option to rearrange */
    char *folder;
    const char *path;
    gk_setting *flags;
    size_t flag_count;
    gk_setting *binds;
    gk_setting *commands;
    gk_setting *variables;
    string_list base_paths;
    gk_store **bases;
    gk_mapping_options options;
} mapping_args;

/* The first takes the options that it knows out of `args`, whose words are then valid until
 * mapping_args_release. The second takes the operands. Both exit on wrong usage. */
void mapping_args_take_options(mapping_args *in, arguments *args);
void mapping_args_take_operands(mapping_args *in, arguments *args);

/* Opens the bases and reads the mapping. `mapping` is set to NULL if there are only bases. */
gk_status mapping_args_read(mapping_args *in, gk_mapping **mapping, gk_error *error);
void mapping_args_release(mapping_args *in);

#endif
