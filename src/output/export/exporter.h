/* What the export formats share: visiting a store's elements, and reporting losses. A loss is
 * something that a format cannot hold as it is.
 *
 * A format that must declare its columns first reads the store twice. The first pass also finds the
 * losses, so they are known before anything is written. */
#ifndef GK_OUTPUT_EXPORT_EXPORTER_H
#define GK_OUTPUT_EXPORT_EXPORTER_H

#include "base/string_set.h"
#include "output/common/text_sink.h"

/* A vertex or an edge. What it points to is valid until the next element is visited. */
typedef struct {
    bool is_edge;
    gk_vertex vertex;
    gk_edge edge;
    const char *owner; /* the name of its key space or edge type */
    const gk_property *properties;
    size_t property_count;
} gk_element;

typedef struct {
    gk_store *store;
    const gk_schema *schema;
    const gk_export_options *options;
    gk_error *error;
    gk_reader *reader;
    gk_reader *end_reader; /* for the keys of an edge's ends */
    gk_walk *walk;
    gk_arena arena;
    gk_buf text;          /* scratch space for one value */
    gk_string_set losses; /* the description of each kind of loss */
    gk_buf loss_counts;   /* for each of those, how often and where first */
} gk_exporter;

/* Fails if the caller has asked the export to stop. */
gk_status gk_export_poll(const gk_exporter *exporter);

/* Calls `visit` for all vertices and then all edges, each in order of id. */
gk_status gk_export_visit(gk_exporter *exporter,
                          gk_status (*visit)(void *context, const gk_element *element),
                          void *context);

/* Counts a loss in an element. `property` names the property concerned, or is NULL. */
void gk_export_note_loss(gk_exporter *exporter, const gk_element *element, const char *property,
                         const char *format, ...) GK_PRINTF(4, 5);

/* Gives each kind of loss to the caller as a warning, and fails if the export is strict. */
gk_status gk_export_report_losses(gk_exporter *exporter, const char *target);

/* Fails if the arena or one of the buffers has run out of memory. */
gk_status gk_export_check(const gk_exporter *exporter);

/* Adds a value where only text can stand: bare, or as JSON if it is a list or `escaped` is set. */
void gk_export_as_text(gk_buf *out, const gk_value *value, bool escaped);

/* Adds a key of one part as that part, and any other as a JSON list. */
void gk_export_key_text(gk_buf *out, const gk_vertex *vertex);

#endif
