/* Translates Java's names of encodings into iconv's. */
#ifndef GK_DIALECT_NEO4J_JAVA_CHARSET_H
#define GK_DIALECT_NEO4J_JAVA_CHARSET_H

#include "dialect/common/translator.h"

/* Returns the name under which iconv reads a value of --input-encoding as Java does. If iconv has
 * no identical table, this returns the nearest, and warns of what differs. */
const char *gk_iconv_name(gk_translator *tr, const char *java);

#endif
