/* Finds vertex ids by key, in batches, through sorted arrays of words that are mapped into memory.
 *
 * A key of eight bytes is its own word, and its position in the array is its id. For any other key,
 * the word is the top of its hash above its offset in a heap, where the key is compared in full.
 * Those words have gaps between them, so that most lie in the cache line that their hash points to.
 *
 * An index through which edges find their ends counts as a further key space, numbered after the
 * real ones. Its keys are its values, and their entries in the heap list the vertices with them.
 * The deleted keys of each key space count as one more, numbered after the indexes.
 *
 * Call order: open; add every key, from any threads; seal; find. */
#ifndef GK_BUILDER_LOOKUP_KEY_LOOKUP_H
#define GK_BUILDER_LOOKUP_KEY_LOOKUP_H

#include "builder/elements.h"
#include "builder/lookup/radix_index.h"
#include "graphkiln/schema.h"
#include "sort/sorter.h"

#define GK_NO_VERTEX UINT64_MAX

typedef enum { GK_WORD_FILE, GK_HASH_FILE, GK_HEAP_FILE, GK_LOOKUP_FILES } gk_lookup_file;

typedef struct {
    gk_workspace *workspace;
    const gk_schema *schema;
    uint64_t seed; /* random, so that no input can be made to collide */
    uint64_t hash_mask;
    gk_temp_file files[GK_LOOKUP_FILES];
    gk_bytes maps[GK_LOOKUP_FILES];
    size_t borrowed;             /* bytes lent by the pager, if the maps are copies in memory */
    size_t borrowed_for_indexes; /* more, if their share of the budget is too small */
    atomic_uint_least64_t heap_size;
    atomic_uint_least64_t hash_count;
    uint64_t hash_positions; /* the hashes and gaps in their file */
    gk_buf spread;           /* some of those, on their way to it */
    gk_radix_index *indexes; /* by key space, for those that have words */
    size_t index_count;
} gk_lookup;

void gk_lookup_init(gk_lookup *lookup, gk_workspace *workspace);
gk_status gk_lookup_open(gk_lookup *lookup, const gk_schema *schema, gk_error *error);
void gk_lookup_release(gk_lookup *lookup);

/* Consecutive vertices of a key space. */
typedef struct {
    size_t key_space;
    gk_id first;
    const gk_bytes *keys;
    size_t count;
} gk_key_batch;

/* Adds keys. Their hashes go to a sorter, which may have any number of buckets. `space` is scratch.
 */
gk_status gk_lookup_add(gk_lookup *lookup, const gk_key_batch *batch, gk_sink *hashes,
                        gk_buf *space, gk_error *error);

/* Does the same for sorted entries of an index, each of which ends with its id. `first` is not
 * used. */
gk_status gk_lookup_add_entries(gk_lookup *lookup, const gk_key_batch *batch, gk_sink *hashes,
                                gk_buf *space, gk_error *error);

/* A key that has been deleted, whether or not it exists again, and where that was last done. */
typedef struct {
    gk_bytes key;
    gk_origin origin;
} gk_tombstone;

/* Adds tombstones of one key space, as gk_lookup_add adds keys. */
gk_status gk_lookup_add_tombstones(gk_lookup *lookup, size_t key_space, const gk_tombstone *all,
                                   size_t count, gk_sink *hashes, gk_buf *space, gk_error *error);

/* Sorts the hashes, whose sinks must be closed, and releases their sorter. The schema's counts must
 * be final. */
gk_status gk_lookup_seal(gk_lookup *lookup, gk_sorter *hashes, gk_error *error);

/* Visits every key that is not a word, in no particular order. */
void gk_lookup_visit(const gk_lookup *lookup, void (*visit)(void *context, gk_id id, gk_bytes key),
                     void *context);

/* Gives the vertex of each selected key, in the order of the selection. It is GK_NO_VERTEX unless
 * there is just one. */
void gk_lookup_find(const gk_lookup *lookup, size_t key_space, gk_key_vector keys,
                    gk_selection selection, gk_id *vertices);

/* Returns the origin of a key's tombstone, or all zeros. */
gk_origin gk_lookup_tombstone(const gk_lookup *lookup, size_t key_space, gk_bytes key);

/* A cursor over the vertices that have an index's value. They come in pieces, each of which
 * ascends. */
typedef struct {
    const gk_lookup *lookup;
    size_t key_space;
    gk_bytes value;
    uint64_t hash;
    const uint64_t *word; /* the next among the hashes */
    const uint8_t *ids;
    size_t left;
} gk_matches;

/* Returns a cursor that stands before the first piece. */
gk_matches gk_lookup_matches(const gk_lookup *lookup, size_t key_space, gk_bytes value);
bool gk_matches_next_piece(gk_matches *matches);
gk_id gk_matches_take(gk_matches *matches);

#endif
