/* Gathers the differing values of a vertex's or edge's properties into lists. They are sorted, so
 * the order of the rows leaves no trace. */
#ifndef GK_BUILDER_MERGE_COLLECTOR_H
#define GK_BUILDER_MERGE_COLLECTOR_H

#include "base/string_set.h"
#include "value/cell.h"

typedef struct {
    /* Each item is the property, bytes that sort, the payload, and the payload's size. */
    gk_string_set items;
    gk_buf scratch;
    size_t next; /* the next item, while the lists are being taken */
} gk_collector;

void gk_collector_init(gk_collector *collector, gk_budget *budget);

/* Frees the memory, and makes the collector ready for the next vertex or edge. */
void gk_collector_release(gk_collector *collector);

/* Adds a value, or the items of a list. Returns false when out of memory. */
bool gk_collector_add(gk_collector *collector, gk_cell cell);

/* Sets the payload of a list whose name and type are set. It lasts until the next call. Lists must
 * be taken in order of name, and items of another type are passed over. Returns false when out of
 * memory. */
bool gk_collector_take(gk_collector *collector, gk_cell *list);

#endif
