/* Turns each id space into a key space. Nodes without ids get a key space for each set of
 * labels. */
#ifndef GK_DIALECT_NEO4J_ID_SPACES_H
#define GK_DIALECT_NEO4J_ID_SPACES_H

#include "dialect/neo4j/file_groups.h"

typedef struct gk_id_space {
    const char *written;          /* its name in the headers; NULL for the global one */
    const char *name;             /* the name of its key space */
    const gk_neo4j_header *first; /* the first header that has it */
    gk_ptrs runs;                 /* gk_file_run: the files of its nodes */
    bool keyless;                 /* It stands for nodes without ids. */
    bool inherited;               /* A base store has the key space. */
    bool hidden_key;              /* Its ids are not properties, or not the same in every file. */
    bool ids_joined;              /* Some edges give all parts of an id in one column. */
    bool ids_split;               /* Some edges give each part in a column of its own. */
    bool ids_typed;               /* Some table has its nodes' ids in a column that is not text. */
    bool ids_as_text;             /* Some ids, of nodes or of ends, are not ints. */
    bool loses_labels; /* Some file has :-LABEL, so no label is sure to be on all nodes. */
    const gk_key_part *base_key; /* the base's key, if it is taken as it is */
    gk_yaml *labels;             /* the labels that all of its nodes have */
} gk_id_space;

/* Finds the id spaces of all runs, and adds their entries under the mapping's `labels`. */
void gk_neo4j_declare_spaces(gk_neo4j_import *import);

#endif
