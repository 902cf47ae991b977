/* Says which labels the vertices of each key space have.
 *
 * The schema counts properties and connections by key space, and the procedures give them by label.
 * Where all vertices of a key space have the same labels, the one follows from the other and
 * nothing is read. Any other key space is mixed, and a sample of bounded size is read of it. */
#ifndef GK_QUERY_PROCEDURES_LABELLING_H
#define GK_QUERY_PROCEDURES_LABELLING_H

#include "query/procedures/procedure.h"

enum { GK_SAMPLE_SIZE = 16384 };

/* A set of labels is a gk_buf of their numbers, as uint32_t. The caller checks those that it has
 * had filled for lack of memory. */
typedef struct {
    gk_invocation *call;
    gk_string_set names; /* of the labels, by their numbers */
    gk_buf *common;      /* by key space: the labels that all its vertices have */
    gk_buf *partial;     /* and those that only some have */
    uint64_t mixed;      /* the number of vertices in key spaces that have partial labels */
} gk_labelling;

/* The caller releases it even after a failure. */
bool gk_labelling_start(gk_labelling *own, gk_invocation *call);
void gk_labelling_release(gk_labelling *own);

size_t gk_space_number(const gk_labelling *own, const gk_key_space *space);
bool gk_space_is_mixed(const gk_labelling *own, const gk_key_space *space);

/* Replaces a set with the labels that all vertices of a key space have, or that any has. */
void gk_label_set_of_space(const gk_labelling *own, const gk_key_space *space, bool of_any,
                           gk_buf *set);

bool gk_label_set_of_vertex(const gk_labelling *own, gk_id vertex, gk_buf *set);

/* Returns the position that follows another in a sample of `total` things. The sample is runs of
 * consecutive positions at even distances, or all positions if they are few. */
uint64_t gk_next_in_sample(uint64_t position, uint64_t total);

#endif
