/* What a build's base stores declare, and whether they agree with each other and with the build. */
#ifndef GK_BUILDER_BASES_H
#define GK_BUILDER_BASES_H

#include "base/buf.h"
#include "graphkiln/builder.h"
#include "value/type.h"

/* Checks that the bases agree with each other, and registers their names. */
gk_status gk_bases_open(gk_builder *builder, gk_error *error);

/* These give what the bases declare under a name, and return false if none has it. The labels are
 * those that all the bases give, and lie in `arena`. The rule for conflicts is GK_CONFLICT_LAST. */
bool gk_bases_space(gk_bases bases, const char *name, gk_arena *arena, gk_new_key_space *space);
bool gk_bases_edge_type(gk_bases bases, const char *name, gk_new_edge_type *type);

/* Returns the one type that a property has among `uses`, or GK_NULL if it has none or several. A
 * list counts as its items if there are also single values. */
gk_type_code gk_uses_code(const gk_property_use *uses, size_t count, const char *name);

/* Declares whatever of the bases is not yet declared, and checks the rest against them. */
gk_status gk_bases_declare(gk_builder *builder, gk_error *error);

/* These fail with GK_INVALID if a valid declaration contradicts a base. */
gk_status gk_bases_check_space(gk_bases bases, const gk_new_key_space *space, gk_error *error);
gk_status gk_bases_check_edge_type(gk_bases bases, const gk_new_edge_type *type, gk_error *error);

/* These add to `why` how a declaration differs from a base's, and return whether it does. */
bool gk_space_clashes(const gk_new_key_space *space, const gk_key_space *base, gk_buf *why);
bool gk_edge_type_clashes(const gk_new_edge_type *type, const gk_edge_type *base, gk_buf *why);

#endif
