/* Lines of text as a source. Its columns are the named groups of a pattern. */
#ifndef GK_SOURCE_TEXT_SOURCE_H
#define GK_SOURCE_TEXT_SOURCE_H

#include "source/source.h"

const gk_source_format *gk_text_source(void);

#endif
