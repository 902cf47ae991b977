/* Counts and reports an export's losses. A loss is something that a format cannot hold as it is. */
#ifndef GK_OUTPUT_EXPORT_LOSSES_H
#define GK_OUTPUT_EXPORT_LOSSES_H

#include "output/export/shapes.h"

/* Zero it and set the exporter to start. */
typedef struct {
    gk_exporter *exporter;
    gk_string_set texts; /* the description of each kind of loss */
    gk_buf counts;       /* for each of those, how often and where first */
} gk_losses;

/* Counts a loss in each row of a shape. `property` names the property concerned, or is NULL. A
 * failure marks the exporter's arena. */
void gk_losses_add(gk_losses *losses, const gk_shape *shape, const char *property,
                   const char *format, ...) GK_PRINTF(4, 5);

/* Gives each kind of loss to the caller as a warning, and fails if the export is strict. */
gk_status gk_losses_report(const gk_losses *losses, const char *target);

void gk_losses_release(gk_losses *losses);

#endif
