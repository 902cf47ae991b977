/* What the formats share: going through a store, and saying what they cannot hold.
 *
 * A format that declares its columns first reads the store twice. The first reading also finds what
 * it cannot hold, so that is known before anything is written. */
#ifndef GK_OUTPUT_EXPORT_EXPORTER_H
#define GK_OUTPUT_EXPORT_EXPORTER_H

#include "base/string_set.h"
#include "output/common/text_sink.h"
#include "output/json/element.h"

/* A vertex or an edge. What it points to lasts until the next is visited. */
typedef struct {
    bool is_edge;
    gk_vertex vertex;
    gk_edge edge;
    const char *owner; /* its key space or type */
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
    gk_buf text;          /* scratch */
    gk_string_set losses; /* their descriptions, */
    gk_buf tallies;       /* and how many each has hit */
} gk_exporter;

/* Fails if the caller has asked the export to stop. */
gk_status gk_export_poll(const gk_exporter *exporter);

/* Vertices and then edges, each in order of id. */
gk_status gk_export_visit(gk_exporter *exporter,
                          gk_status (*visit)(void *context, const gk_element *element),
                          void *context);

/* Counts something that the format cannot hold, of the element and, unless that is NULL, of its
 * property. */
void gk_export_note_loss(gk_exporter *exporter, const gk_element *element, const char *property,
                         const char *format, ...) GK_PRINTF(4, 5);

/* Passes those on, and fails if the export is strict. */
gk_status gk_export_report_losses(gk_exporter *exporter, const char *target);

/* Fails if the arena or the scratch has. */
gk_status gk_export_check(const gk_exporter *exporter);

/* A value where only text can stand: bare, or as JSON if it is a list or `escaped`. */
void gk_export_as_text(gk_buf *out, const gk_value *value, bool escaped);

/* Adds a key of one part as that part, and any other as a JSON list. */
void gk_export_key_text(gk_buf *out, const gk_vertex *vertex);

gk_status gk_export_jsonl(gk_exporter *exporter);
gk_status gk_export_graphml(gk_exporter *exporter);
gk_status gk_export_neo4j(gk_exporter *exporter);
gk_status gk_export_neptune(gk_exporter *exporter);

#endif
