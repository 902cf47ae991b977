/* Writes the expressions that ask what a row of neo4j-admin's files says, and adds them to the
 * row's source. A test is the text of a condition that is never null. Tests that the header alone
 * decides are "true" or "false", and drop out of those that they are part of, so they cost a row
 * nothing. */
#ifndef GK_DIALECT_NEO4J_ROW_TESTS_H
#define GK_DIALECT_NEO4J_ROW_TESTS_H

#include "dialect/neo4j/file_groups.h"

typedef enum { GK_ROW_CREATES, GK_ROW_UPDATES, GK_ROW_DELETES } gk_row_action;

const char *gk_test_constant(bool value);
const char *gk_test_not(gk_translator *tr, const char *test);
const char *gk_test_and(gk_translator *tr, const char *a, const char *b);
const char *gk_test_or(gk_translator *tr, const char *a, const char *b);

/* Without an :ACTION column, every row creates. */
const char *gk_test_action(gk_translator *tr, const gk_file_run *run, gk_row_action action);

/* Tests whether a field has more than spaces. */
const char *gk_test_filled(gk_translator *tr, const gk_header_cell *cell);

/* Tests whether the columns of one kind have a name: a label to add or to remove, or a property to
 * remove. */
const char *gk_test_lists(gk_neo4j_import *import, const gk_file_run *run, gk_cell_kind kind,
                          const char *name);

/* Tests whether a row gives its node a label or its relationship a type, by a column or by the
 * flag. */
const char *gk_test_named(gk_neo4j_import *import, const gk_file_run *run, const char *name);

/* Adds a test to the source's `reject` or `warn`, which `key` names, under a message. */
void gk_emit_row_check(gk_translator *tr, const gk_file_run *run, const char *key,
                       const char *message, const char *test);

#endif
