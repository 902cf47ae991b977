/* The limits on input that hold for every format. */
#ifndef GK_SOURCE_LIMITS_H
#define GK_SOURCE_LIMITS_H

#include "base/bytes.h"

#define GK_MAX_FIELD (64 * GK_MIB)
#define GK_MAX_ROW (256 * GK_MIB)

enum { GK_MAX_COLUMNS = 16384 };

#endif
