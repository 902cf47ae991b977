/* What the stages of a neo4j-admin translation share. neo4j.h lists the stages. */
#ifndef GK_DIALECT_NEO4J_IMPORT_H
#define GK_DIALECT_NEO4J_IMPORT_H

#include "dialect/neo4j/flags.h"

typedef struct {
    gk_translator *tr;
    gk_neo4j_flags flags;
    gk_ptrs runs;       /* gk_file_run, from all groups */
    gk_ptrs spaces;     /* gk_id_space */
    bool incremental;   /* A flag says so, or some header has a column for changes. */
    bool matches_edges; /* Some rows may update or delete relationships. */
    bool neptune;       /* The files are in Neptune's Gremlin format. */
    bool edge_ids;      /* They are in either of Neptune's formats, so rows with one id merge. */
} gk_neo4j_import;

/* Returns the name of the global id space's key space, where no label gives it one. */
static inline const char *gk_neo4j_default_space(const gk_neo4j_import *import) {
    return import->neptune ? "vertex" : "node";
}

#endif
