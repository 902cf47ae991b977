/* The exact Arrow form of the values that no plain type holds, such as datetimes with differing
 * offsets: a struct of their parts. Its extension type, such as graphkiln.datetime, names the type
 * that they stand for. Reading and writing share these definitions. docs/arrow-tables.md has them.
 */
#ifndef GK_BATCH_ARROW_PARTS_H
#define GK_BATCH_ARROW_PARTS_H

#include "base/arena.h"
#include "value/type.h"

#define GK_ARROW_EXTENSION_KEY "ARROW:extension:name"
#define GK_ARROW_OWN_PREFIX "graphkiln."
/* A column of several types is a struct with a field for each. At most one is set in a row. */
#define GK_ARROW_MIXED_EXTENSION GK_ARROW_OWN_PREFIX "mixed"

enum { GK_ARROW_MOST_PARTS = 4 };

typedef struct {
    const char *name;
    const char *format; /* in which it is written; any other of the same type is read too */
    gk_type type;
} gk_arrow_part;

/* Returns the parts of a type, and their number, which is 0 if it has no such form. */
const gk_arrow_part *gk_arrow_parts_of(gk_type_code type, size_t *count);

void gk_arrow_split(const gk_value *value, gk_value parts[static GK_ARROW_MOST_PARTS]);

/* Makes a value of parts that have their types or are null. A zone's name is copied to the arena.
 * Returns false if they make no value that a store can hold, or the arena fails. */
bool gk_arrow_join(gk_type type, const gk_value *parts, gk_arena *arena, gk_value *value);

#endif
