/* Prints a line for each vertex or edge, through a template for its shape.
 *
 * A template is literal text with holes. Names, labels, types and punctuation are in the text, and
 * each hole has a printer that was chosen for its column's type. A format makes a template when a
 * shape is first met in a batch, and so has no code that runs for an ordinary row. */
#ifndef GK_OUTPUT_EXPORT_LINES_H
#define GK_OUTPUT_EXPORT_LINES_H

#include "output/common/text_sink.h"
#include "output/export/shapes.h"

/* A spelling adds the text of a value, and gets the context of the pass. The usual one, for which
 * NULL stands, is gk_print_scalar, or JSON for a list. */
typedef void (*gk_spelling)(const void *context, gk_buf *out, const gk_value *value);

void gk_spell_json(const void *context, gk_buf *out, const gk_value *value);

/* An escape adds such text as a format's syntax needs it. NULL stands for a plain copy. It is not
 * called for an int, a float, a bool or a date in the usual spelling. */
typedef void (*gk_escape)(gk_buf *out, gk_bytes text);

typedef struct {
    gk_buf text;    /* The format adds its literal text here, */
    gk_buf scratch; /* may use this, which starts empty, */
    size_t file;    /* and says here which of its files the lines are for. */
    /* The rest is private. */
    gk_buf steps;
    struct gk_line_printer *printer;
} gk_template;

/* These add a hole behind the text so far. Each property of the shape must get exactly one. */
void gk_template_add_value(gk_template *line, const gk_shape_cell *property, gk_spelling spelling,
                           gk_escape escape);

/* The hole is for a vertex's key: its only part, or else a list of its parts. */
void gk_template_add_key(gk_template *line, gk_spelling spelling, gk_escape escape);

/* The hole is for the id of the vertex or edge, counted from `zero`. */
void gk_template_add_id(gk_template *line, gk_id zero);

/* The hole is for an edge's start (0) or end (1): its text if the pass has those, or else its id.
 */
void gk_template_add_end(gk_template *line, unsigned end);

/* A text for each vertex, which starts at its offset and ends at the next. It has GK_SLACK. */
typedef struct {
    const uint64_t *offsets;
    const uint8_t *bytes;
} gk_vertex_texts;

typedef struct {
    bool of_edges;
    bool keys_only;               /* The shapes are to lack all but the key. */
    const gk_survey *survey;      /* or NULL */
    const gk_vertex_texts *texts; /* or NULL */
    /* Makes the template for a shape, on any thread. Returns false for one that the survey did not
     * see. */
    bool (*compile)(const void *context, const gk_shape *shape, gk_template *line);
    const void *context;
    /* Takes one or more lines, on the caller's thread and in order. */
    gk_status (*write)(void *target, size_t file, gk_bytes lines, gk_error *error);
    void *target;
    bool singly;         /* `write` is to get one line at a time. */
    size_t longest_line; /* is raised by the pass */
} gk_line_pass;

gk_status gk_export_lines(const gk_exporter *exporter, gk_line_pass *pass);

/* Sets a pass up to write the vertices or the edges to an array of sinks, and runs it. */
gk_status gk_export_lines_to(const gk_exporter *exporter, gk_line_pass *pass, bool of_edges,
                             gk_text_sink *sinks);

#endif
