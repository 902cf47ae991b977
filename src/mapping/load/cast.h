/* Casts fields to the types of their properties, or says why one cannot be. The kernels of
 * batch/cast.h take the plain spellings, and the rest come here one by one. A value from JSON or an
 * expression that has another type goes by way of its text, and so is converted exactly or refused
 * just as a field is. */
#ifndef GK_MAPPING_LOAD_CAST_H
#define GK_MAPPING_LOAD_CAST_H

#include "mapping/load/converter.h"

/* Casts the selected rows of a property's column. A row that is absent or bad gets GK_NULL. Returns
 * false if the converter has failed. */
bool gk_convert_column(gk_converter *converter, gk_property_plan *target, const gk_field *fields,
                       gk_selection selection, gk_vector *values);

/* Casts one field of the current row. Returns false if it is absent or bad. */
bool gk_convert_field(gk_converter *converter, gk_property_plan *target, const gk_field *field,
                      gk_value *value);

/* Does the same for an item of the list that a field holds. `json` is the item's text, if it came
 * as JSON. */
bool gk_convert_item(gk_converter *converter, gk_property_plan *target, const gk_value *given,
                     gk_bytes json, gk_value *value);

/* Returns a value as a label or an edge type, without spaces around it. If the value cannot be one,
 * the result is empty and the row is bad. */
gk_bytes gk_convert_name(gk_converter *converter, uint32_t column, const gk_value *value);

#endif
