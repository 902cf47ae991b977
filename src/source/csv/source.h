/* CSV as a source. */
#ifndef GK_SOURCE_CSV_SOURCE_H
#define GK_SOURCE_CSV_SOURCE_H

#include "source/source.h"

const gk_source_format *gk_csv_source(void);

#endif
