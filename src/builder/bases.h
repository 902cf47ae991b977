/* The stores that a build starts from.
 *
 * Their vertices and edges are read in the order in which they lie, on all workers, and go to the
 * sorters as cells, without becoming values or text. They are mentioned at GK_BASE_ROW, before
 * any row. Each vertex is then looked up once, which gives a table from its old id to its new one,
 * and edges need only that table.
 *
 * Call order: open; feed the vertices; when the lookup is sealed and pass 2 has begun, feed the
 * edges. Beside one chunk a worker, it holds that table in a mapped temporary file. */
#ifndef GK_BUILDER_BASES_H
#define GK_BUILDER_BASES_H

#include "builder/internal.h"

/* Checks that the bases agree with each other, and registers their names. */
gk_status gk_bases_open(gk_builder *builder, gk_error *error);

/* What the bases say of a name; false if none has it. The labels are those that all of them give,
 * and lie in `arena`. The rule for conflicts is GK_CONFLICT_LAST. */
bool gk_bases_space(gk_bases bases, const char *name, gk_arena *arena, gk_new_key_space *space);
bool gk_bases_edge_type(gk_bases bases, const char *name, gk_new_edge_type *type);

/* The one type that a property has among `uses`, where a list counts as its items if there are also
 * single values. GK_NULL if it has none or several. */
gk_type_code gk_uses_code(const gk_property_use *uses, size_t count, const char *name);

/* Declares whatever of the bases is not yet declared, and checks the rest against them. */
gk_status gk_bases_declare(gk_builder *builder, gk_error *error);

/* These fail with GK_INVALID if a sound declaration contradicts a base. */
gk_status gk_bases_check_space(gk_bases bases, const gk_new_key_space *space, gk_error *error);
gk_status gk_bases_check_edge_type(gk_bases bases, const gk_new_edge_type *type, gk_error *error);

/* These add to `why` how a declaration differs from a base's, and return whether it does. */
bool gk_space_clashes(const gk_new_key_space *space, const gk_key_space *base, gk_buf *why);
bool gk_edge_type_clashes(const gk_new_edge_type *type, const gk_edge_type *base, gk_buf *why);

gk_status gk_bases_feed_vertices(gk_builder *builder, gk_error *error);
gk_status gk_bases_feed_edges(gk_builder *builder, gk_error *error);

#endif
