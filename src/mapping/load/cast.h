/* Converts a field to a value of its property's type, or says why it cannot be one. A value from
 * JSON or an expression that has another type goes by way of its text, and so is converted exactly
 * or refused just as a field is. */
#ifndef GK_MAPPING_LOAD_CAST_H
#define GK_MAPPING_LOAD_CAST_H

#include "mapping/load/converter.h"

/* Reads a property's field. Returns false if it is absent or bad. */
bool gk_convert_field(gk_converter *converter, gk_property_plan *target, gk_value *value);

/* Does the same for an item of the list that a field holds. `json` is the item's text, if it came
 * as JSON. */
bool gk_convert_item(gk_converter *converter, gk_property_plan *target, const gk_value *given,
                     gk_bytes json, gk_value *value);

/* Returns a value as a label or an edge type, without spaces around it. If the value cannot be one,
 * the result is empty and the row is bad. */
gk_bytes gk_convert_name(gk_converter *converter, uint32_t column, const gk_value *value);

#endif
