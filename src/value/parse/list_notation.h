/* Lists as programs print them: [1, 2] from JSON, Python, NumPy and DuckDB, ('a', 'b') from Python,
 * and {1,2} from PostgreSQL. */
#ifndef GK_VALUE_PARSE_LIST_NOTATION_H
#define GK_VALUE_PARSE_LIST_NOTATION_H

#include "value/parse.h"

typedef enum {
    GK_NOT_ENCLOSED, /* The text is no such list, though it may have brackets, as [1] or [2] has. */
    GK_ENCLOSED,
    GK_ENCLOSED_BADLY, /* It is malformed or nested, has a null, or can be read two ways. */
} gk_enclosure;

/* Adds the items to the space, as strings. Spaces alone may separate `numbers`. */
gk_enclosure gk_split_enclosed(gk_bytes text, bool numbers, gk_list_buffer *buffer);

#endif
