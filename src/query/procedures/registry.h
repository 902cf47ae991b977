/* Finds a procedure by its name. The sources that have no header each fill one of the tables.
 *
 * To add a procedure, write it in the source for its topic, give it a row in the table at the end
 * of that source, and describe it in docs/procedures.md. procedure.h explains a row. */
#ifndef GK_QUERY_PROCEDURES_REGISTRY_H
#define GK_QUERY_PROCEDURES_REGISTRY_H

#include "query/procedures/procedure.h"

/* The version of Neo4j that graphkiln answers as. Tools choose their Cypher by it. */
#define GK_NEO4J_VERSION "5.26.0"

/* Each table ends with a row whose name is NULL. A command has a name such as "SHOW INDEXES". */
const gk_procedure *gk_dbms_procedures(void);
const gk_procedure *gk_schema_procedures(void);
const gk_procedure *gk_index_procedures(void);
const gk_procedure *gk_signature_procedures(void);
const gk_procedure *gk_path_procedures(void);

/* Returns one of the rows of all tables by its number, or NULL past the last. */
const gk_procedure *gk_procedure_at(size_t number);

/* Finds a procedure or a command, or returns NULL. As in Neo4j, letter case matters. */
const gk_procedure *gk_procedure_find(const char *name);

/* Returns the name of the procedure that was probably meant, or NULL. */
const char *gk_procedure_nearest(const char *name);

#endif
