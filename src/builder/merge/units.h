/* Merges a table of the first base with sorted changes, on all workers.
 *
 *   sorter --> sorted file --\
 *                             +--> units --apply--> rows --ids--> chunks --> writer
 *   the base's chunks -------/
 *
 * The work is cut into units beforehand, in one pass over the changes. A unit is a range of the
 * base, such as a chunk of columns, with the changes that fall in it. Where those are many, several
 * units share the range, and each takes the rows between two of its changes. So a unit holds no
 * more than a chunk and a group, and no record is parted from another that it bears on. The cuts
 * follow from the base and the changes alone, and so the store's bytes do too.
 *
 * Call order: open; add each range, in order; run, once or more; release. */
#ifndef GK_BUILDER_MERGE_UNITS_H
#define GK_BUILDER_MERGE_UNITS_H

#include "base/parallel.h"
#include "base/spill_file.h"
#include "builder/internal.h"

typedef struct {
    uint64_t first; /* the range of the base, in the caller's terms */
    uint64_t end;
    gk_bytes changes; /* records */
    /* If the range is shared, the unit has the rows after one record's key and up to another's.
     * Either may be NULL. */
    const uint8_t *after;
    const uint8_t *up_to;
    /* These two are for edges: records outside the unit that bear on its first or its last, or
     * NULL. */
    const uint8_t *replacement;
    const uint8_t *deletion;
} gk_unit;

typedef bool (*gk_record_test)(const void *context, const gk_record *record);

typedef gk_status (*gk_unit_function)(void *context, const gk_task *task, const gk_unit *unit,
                                      gk_buf *output);

typedef struct {
    gk_builder *builder;
    gk_spill_file changes;
    gk_buf units;
    gk_bytes rest; /* the changes that are in no unit yet */
    /* Returns whether a record only adds something beside the others with its key, so that units
     * may be cut between them. Its context is the builder. The caller may set it. */
    gk_record_test is_independent;

    /* The rest is the merge's own. */
    const uint8_t *run_end;     /* of the records with one key that were last looked at */
    const uint8_t *independent; /* from where on all of those are */
    size_t unreleased;          /* about the bytes of mapped pages that have been read */
    gk_unit_function apply;
    void *context;
    gk_buf *outputs; /* a ring of those that wait to be written */
    size_t output_count;
    uint64_t position;
} gk_merge;

/* Sorts the changes, and releases their sorter. Release the merge whatever the result. */
gk_status gk_merge_open(gk_merge *merge, gk_builder *builder, gk_sorter_id changes,
                        gk_error *error);
void gk_merge_release(gk_merge *merge);

/* Adds a range of the base, which may be empty, with the next changes for as long as they pass a
 * test. */
void gk_merge_add_range(gk_merge *merge, uint64_t first, uint64_t end, gk_record_test belongs,
                        const void *context);

/* Calls `apply` for each unit, and appends the chunks that it gives to the store. */
gk_status gk_merge_run(gk_merge *merge, const char *phase, gk_unit_function apply, void *context,
                       gk_error *error);

/* Gives the position of a unit's first row, once the earlier units have counted theirs. If one unit
 * of a run calls it, all must. */
gk_status gk_merge_take_ids(gk_merge *merge, const gk_task *task, uint64_t count, uint64_t *first);

/* Returns the record that one of a unit's pointers leads to. */
static inline gk_record gk_change_at(const uint8_t *change) {
    gk_record record;
    gk_record_load(change, &record);
    return record;
}

/* Takes the first record off some changes, which must not be empty. */
static inline gk_record gk_changes_take(gk_bytes *changes) {
    gk_record record;
    *changes =
        gk_bytes_between(gk_record_load(changes->data, &record), changes->data + changes->size);
    return record;
}

/* Does the same if there is one with this key, and returns whether there was. */
static inline bool gk_changes_take_same(gk_bytes *changes, gk_record *record) {
    gk_bytes rest = *changes;
    if (!rest.size) return false;
    gk_record next = gk_changes_take(&rest);
    if (!gk_padded_equal(gk_record_key(&next), gk_record_key(record))) return false;
    *changes = rest;
    *record = next;
    return true;
}

#endif
