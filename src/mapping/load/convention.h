/* Infers how a column writes dates and numbers, so that 03/02/2014 and 1,234 can be read.
 *
 * When a worker meets a value that can be read two ways, the files with that schema are read once
 * more, for values that can be read only one way. The convention is known if there are some and
 * they agree. That one reading serves every typed column that the worker knows of.
 *
 * A float's point is taken on trust unless the file has semicolons, which spares most files this
 * reading. So 1.200 may have gone to the builder as 1.2 by the time that a decimal comma puts it in
 * doubt. It cannot be called back, and the build fails. */
#ifndef GK_MAPPING_LOAD_CONVENTION_H
#define GK_MAPPING_LOAD_CONVENTION_H

#include "mapping/load/bind.h"

/* Sets a property's convention if the values of its column agree on one. Fails with GK_BAD_DATA if
 * they put a value in doubt that has been read already. */
gk_status gk_infer_convention(gk_binding *binding, gk_property_plan *target, gk_error *error);

#endif
