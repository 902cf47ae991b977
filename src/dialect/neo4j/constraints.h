/* Adds the indexes and constraints of a schema file to the mapping. Uniqueness is checked by the
 * builder and kept in the store. Existence is checked in each row, so where it depends on what a
 * node has already, a warning says that it is not checked. The sources must have been added. */
#ifndef GK_DIALECT_NEO4J_CONSTRAINTS_H
#define GK_DIALECT_NEO4J_CONSTRAINTS_H

#include "dialect/neo4j/import.h"

/* A CREATE INDEX or CREATE CONSTRAINT. */
typedef struct {
    bool constraint;
    const char *name;    /* a constraint's, or NULL */
    bool unique;         /* It says IS UNIQUE or IS KEY. */
    bool required;       /* It says IS NOT NULL or IS KEY. */
    bool edges;          /* It is for relationships, and `label` is their type. */
    bool has_other_kind; /* It is a kind of index that a store does not have. */
    const char *label;
    gk_yaml *properties;
} gk_schema_statement;

/* The translator's place must be that of the statement. */
void gk_neo4j_apply_statement(gk_neo4j_import *import, const gk_schema_statement *statement);

#endif
