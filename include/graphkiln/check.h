/* Checks a store against rules, which are Cypher queries that must return no rows. docs/check.md
 * describes their files.
 *
 * Call order: one of gk_check_file, gk_check_store, or gk_check_build and then the build;
 * gk_check_report_of; gk_check_free. The first call sets `check` even if it fails, though perhaps
 * to NULL, which the last two accept. */
#ifndef GRAPHKILN_CHECK_H
#define GRAPHKILN_CHECK_H

#include "graphkiln/builder.h"
#include "graphkiln/query.h"

GK_BEGIN_API

typedef struct gk_check gk_check;

/* Only the paths are needed. What the options point to must last until the rules have run. Rules
 * are always strict, and the `script_offset` and `origin` of `query` are not used. */
typedef struct {
    const char *const *paths; /* the files of rules; "-" is stdin */
    size_t path_count;
    gk_query_options query; /* the parameters, and the limits for each rule */
    uint64_t limit;         /* the most rows to keep of a broken rule; default: 10 */
    bool counts_only;       /* keep no rows */
    const char *junit;      /* a file for the report as JUnit XML; never a store or the rules */
    const gk_option_name *option_names; /* for the report's messages; see gk_rename_options */
    size_t option_name_count;
} gk_check_options;

/* These go from best to worst. A rule is in trouble if it could not be run to its end. */
typedef enum {
    GK_CHECK_PASSED,
    GK_CHECK_BROKEN,
    GK_CHECK_TROUBLE,
    GK_CHECK_OUTCOMES
} gk_check_outcome;

/* All its texts are safe on a terminal. */
typedef struct {
    const char *name;
    const char *file;
    uint64_t line; /* where its query starts */
    gk_check_outcome outcome;
    uint64_t count;         /* of all the rows that it returned; 0 if it is in trouble */
    uint64_t kept;          /* how many of the first rows were kept; long rows make it fewer */
    const char *table;      /* those rows as in GK_RESULT_TABLE; never NULL */
    const char *json_lines; /* those rows as in GK_RESULT_JSONL; never NULL */
    const char *error;      /* what the trouble is, after its file, line and column; or NULL */
    const char *const *notes;
    size_t note_count;
    double seconds;
} gk_rule_result;

typedef struct {
    gk_check_outcome outcome; /* the worst of the rules', or trouble if there is an error */
    const char *error;        /* why the check as a whole failed, or NULL */
    const gk_rule_result *rules;
    size_t rule_count;
    size_t counts[GK_CHECK_OUTCOMES]; /* how many rules had each outcome */
} gk_check_report;

/* These read the rules, run them all on the store at `path` or on an open one, and write the JUnit
 * file. They give GK_OK even if a rule is broken or in trouble, so look at the report. They fail if
 * a file cannot be read or has no rules. */
gk_status gk_check_file(const char *path, const gk_check_options *options, gk_check **check,
                        gk_error *error);
gk_status gk_check_store(gk_store *store, const gk_check_options *options, gk_check **check,
                         gk_error *error);

/* Reads the rules, fails if one has a syntax error, and sets `build->check`. Set the other members
 * of `build` first, and use it for one build, which the check must outlive. `path` is the store
 * that it will write, and may be NULL in a dry run.
 *
 * That build runs the rules, and unless all pass it fails with GK_BAD_DATA and publishes nothing.
 * The rules get the build's `memory`, `threads` and `temp_dir` unless `options->query` has its own.
 * They are cancelled through the build's `progress`, and `keep_going` is not called. */
gk_status gk_check_build(const char *path, const gk_check_options *options, gk_build_options *build,
                         gk_check **check, gk_error *error);

/* Returns the report, which lasts until the check is freed. It is NULL for a build that has not got
 * as far as its check. */
const gk_check_report *gk_check_report_of(const gk_check *check);

void gk_check_free(gk_check *check);

GK_END_API

#endif
