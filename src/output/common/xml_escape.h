/* Writes UTF-8 text so that XML reads it as text, in an element or in double quotes. */
#ifndef GK_OUTPUT_COMMON_XML_ESCAPE_H
#define GK_OUTPUT_COMMON_XML_ESCAPE_H

#include "base/buf.h"

/* Adds the text. A character that XML has no way to write is spelled \uXXXX. */
void gk_xml_escape(gk_buf *out, gk_bytes text);

/* Returns whether the text has such a character. */
bool gk_xml_lacks_character(gk_bytes text);

#endif
