/* Parses points, written as a map of Cypher or JSON, or as well-known text such as
 * SRID=4326;POINT(10.7 59.9). */
#ifndef GK_VALUE_PARSE_POINT_H
#define GK_VALUE_PARSE_POINT_H

#include "value/parse/options.h"

/* Gives a point that names no reference system the default one. If that is 0, the names and the
 * number of the coordinates decide. */
gk_parse_result gk_parse_point(gk_bytes text, gk_srid default_srid, gk_point *point);

#endif
