/* JSON as a source: an object on each line, or the items of an array.
 *
 * The members of some rows are first listed as they come, and then distributed to the columns that
 * they have. A batch ends before most of its fields would be absent, so its cost follows the number
 * of members, however many keys the source has. */
#ifndef GK_SOURCE_JSON_SOURCE_H
#define GK_SOURCE_JSON_SOURCE_H

#include "source/source.h"

const gk_source_format *gk_json_source(void);

#endif
