/* Sorts rows of any values, in memory while they fit, and otherwise through src/sort.
 *
 * A row becomes a record. Its key is the bytes of gk_add_order_key for each sort key, and then the
 * row's place in the input, so the sort is stable. Its value is the row's columns, serialized. A
 * large value that neighbouring rows share is kept once, and their records point to it.
 *
 * Call order: add; finish; read. */
#ifndef GK_QUERY_EXEC_ROW_SORTER_H
#define GK_QUERY_EXEC_ROW_SORTER_H

#include "query/exec/rows.h"
#include "sort/sorted_file.h"

typedef struct {
    const gk_values *values;
    bool descending;
} gk_sort_key;

/* Some rows for a sorter. All of one sorter have the same numbers of keys and of columns. */
typedef struct {
    size_t count;
    const gk_sort_key *keys;
    size_t key_count;
    const gk_values *const *columns;
    size_t width;
} gk_sort_input;

/* All zeros is an empty sorter. */
typedef struct {
    uint64_t wanted;    /* If this is not 0, only so many of the first rows will be read. */
    bool drops_repeats; /* Of the rows with the same keys, only the first is read. */
    /* The rest is its own. */
    uint64_t added;
    gk_buf records; /* those in memory */
    gk_arena arena; /* for their bytes */
    gk_buf scratch;
    gk_bytes cutoff; /* No row with a greater key is wanted. It is empty until that is known. */
    struct gk_shared_value *shared; /* by column */
    gk_arena shared_values;
    struct gk_spilled_rows *spilled; /* or NULL */
    const uint8_t *unread;           /* in their file */
    uint64_t count;                  /* of the sorted records */
    uint64_t read;
    gk_record next; /* if `read` is below `count` */
} gk_row_sorter;

/* Frees the rows. The sorter is then empty, and can be used again. */
void gk_row_sorter_release(gk_row_sorter *sorter);

/* Returns whether a sort or a set that holds so many bytes should hold no more. */
bool gk_should_spill(const gk_executor *worker, size_t held);

/* Only a worker that is alone can spill. In a split pipeline this fails instead, with GK_BUSY. */
bool gk_row_sorter_add(gk_executor *worker, gk_row_sorter *sorter, const gk_sort_input *input);

/* Returns those of the rows that their first key does not rule out. */
gk_rows *gk_row_sorter_screen(gk_row_sorter *sorter, gk_rows *rows, gk_sort_key first);

/* Takes in the rows of another worker's sorter, which must outlive this one. */
bool gk_row_sorter_merge(gk_executor *worker, gk_row_sorter *sorter, gk_row_sorter *other);

bool gk_row_sorter_finish(gk_executor *worker, gk_row_sorter *sorter);

/* Passes over rows. */
void gk_row_sorter_skip(gk_row_sorter *sorter, uint64_t count);

typedef struct {
    size_t count;              /* 0 after the last row */
    const gk_values **columns; /* and behind them each row's number in the input, as an int */
    bool ends_key;             /* The next row, if there is one, has other keys than the last. */
} gk_sorted_rows;

/* Gives at most `most` rows, in the arena. It stops where the keys change, if it soon can. */
bool gk_row_sorter_read(gk_executor *worker, gk_row_sorter *sorter, size_t width, size_t most,
                        gk_arena *arena, gk_sorted_rows *out);

/* Frees what all the sorters of a run have spilled through. It accepts NULL. */
void gk_spill_space_close(struct gk_spill_space *space);

#endif
