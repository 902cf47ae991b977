/* Translates the columns of an incremental import, such as :ACTION and :-LABEL, into the settings
 * of docs/changes.md. */
#ifndef GK_DIALECT_NEO4J_CHANGES_H
#define GK_DIALECT_NEO4J_CHANGES_H

#include "dialect/neo4j/file_groups.h"

/* Decides whether the import is incremental. If it is, this checks the headers, and puts the runs
 * of nodes before those of relationships, which is the order in which Neo4j applies them. */
void gk_neo4j_detect_changes(gk_neo4j_import *import);

/* Returns the item of `extra_labels` for a label of the flag, which a row's :-LABEL overrules. */
const gk_yaml *gk_neo4j_flag_label(gk_neo4j_import *import, const gk_file_run *run,
                                   const char *label);

/* Adds a run's changes to its vertex or edge. */
void gk_neo4j_add_changes(gk_neo4j_import *import, const gk_file_run *run, gk_yaml *rule);

#endif
