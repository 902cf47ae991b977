/* Java's names of encodings, as iconv's. */
#ifndef GK_DIALECT_NEO4J_JAVA_CHARSET_H
#define GK_DIALECT_NEO4J_JAVA_CHARSET_H

#include "dialect/common/translator.h"

/* The name under which iconv reads a value of --input-encoding as Java does. Where it has no such
 * table, this gives the nearest, and warns of what differs. */
const char *gk_iconv_name(gk_translator *tr, const char *java);

#endif
