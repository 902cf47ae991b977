/* A reference `by` a property is read as that property's declared type, or as a string. If vertices
 * came to hold the property in another type, the reference could never find them. */
#ifndef GK_MAPPING_DIAGNOSE_REFERENCE_TYPES_H
#define GK_MAPPING_DIAGNOSE_REFERENCE_TYPES_H

#include "mapping/load/load.h"

/* Fails if that has happened. Call it after pass 2. */
gk_status gk_check_reference_types(const gk_load *load, gk_error *error);

#endif
