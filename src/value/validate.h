/* Checks that a value from a caller or from a file is one that a store may hold. */
#ifndef GK_VALUE_VALIDATE_H
#define GK_VALUE_VALIDATE_H

#include "graphkiln/value.h"

/* Returns NULL if the value can be stored, and otherwise the reason, as a static string. */
const char *gk_value_validate(const gk_value *value);

#endif
