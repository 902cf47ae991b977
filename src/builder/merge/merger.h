/* Applies all that the bases and the rows say of one vertex, or one unique edge, in input order. It
 * gives one record, or none, and finds the conflicts. Its memory grows with the number of
 * properties and not of records, unless values are collected.
 *
 * Call order: init; for each key, start, add and finish; release. */
#ifndef GK_BUILDER_MERGE_MERGER_H
#define GK_BUILDER_MERGE_MERGER_H

#include "builder/internal.h"
#include "builder/merge/collector.h"

typedef struct {
    gk_builder *builder;
    bool of_edges;
    bool is_trial; /* It records no problems and leaves no counts. */
    gk_counts counts;

    /* The caller may set these two after the start. */
    gk_on_conflict on_conflict;
    gk_origin replaced; /* Whatever precedes this origin has been replaced. */

    /* These say what the records so far have come to. */
    bool exists;
    bool has_origin;   /* It is false for a vertex that only edges have implied. */
    gk_origin first;   /* the first row that has it, or else a base */
    gk_origin created; /* where it came into being */
    gk_origin deleted; /* where it was last deleted, or all zeros */
    bool is_from_base; /* A base has it, and no row has deleted it. */
    gk_bytes base;     /* the cells that it has in that base */

    bool collected; /* some property's values are in the collector */
    gk_buf key;
    gk_buf cells; /* one for each property or label, in the order of cells */
    gk_buf payloads;
    gk_collector collector;
    char padding[64]; /* keeps two workers off one cache line */
} gk_merger;

void gk_merger_init(gk_merger *merger, gk_builder *builder, bool of_edges);

/* Adds its counts to the builder's, and so is not to be called beside other work. */
void gk_merger_release(gk_merger *merger);

/* Starts on a record's key. The registry must be ranked. */
gk_status gk_merger_start(gk_merger *merger, const gk_record *record, gk_error *error);

/* Applies what one origin says. The cells of a base must last until the finish. */
gk_status gk_merger_add(gk_merger *merger, gk_worker *worker, gk_origin origin, gk_bytes cells,
                        gk_error *error);

/* Does the same for a record, whose value has those two or is empty. */
gk_status gk_merger_add_record(gk_merger *merger, gk_worker *worker, const gk_record *record,
                               gk_error *error);

/* Gives the record, in `arena`. It means nothing unless the merger says that it exists. */
gk_status gk_merger_finish(gk_merger *merger, gk_arena *arena, gk_record *merged, gk_error *error);

/* Returns where a property got the value that it has, or where a label was added. */
gk_origin gk_merger_since(const gk_merger *merger, uint16_t name, bool is_label);

#endif
