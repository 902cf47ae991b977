/* Implements the calls of graphkiln/builder.h that declare what a store has beside its rows. */
#include "base/text.h"
#include "builder/bases.h"
#include "builder/insert/inserter.h"
#include "builder/insert/shape.h"
#include "builder/internal.h"

static gk_status fail_declared(const char *name, gk_error *error) {
    return gk_fail(error, GK_INVALID, "%s is declared or in use already", gk_quote_name(name).text);
}

gk_status gk_builder_declare_key_space(gk_builder *builder, const gk_new_key_space *space,
                                       gk_error *error) {
    const gk_space_entry *entry;
    gk_status status = gk_inserter_enter(builder->inserter, error);
    if (!status && gk_registry_find_space(&builder->registry, gk_given_name(space->name)))
        status = fail_declared(space->name, error);
    if (!status) status = gk_new_key_space_check(space, error);
    if (!status) status = gk_bases_check_space(builder->options.bases, space, error);
    if (!status) status = gk_registry_space(&builder->registry, space, &entry, error);
    return gk_inserter_leave(builder->inserter, status);
}

gk_status gk_builder_declare_edge_type(gk_builder *builder, const gk_new_edge_type *type,
                                       gk_error *error) {
    const gk_type_entry *entry;
    gk_status status = gk_inserter_enter(builder->inserter, error);
    if (!status && gk_registry_find_type(&builder->registry, gk_given_name(type->name)))
        status = fail_declared(type->name, error);
    if (!status) status = gk_new_edge_type_check(type, error);
    if (!status) status = gk_bases_check_edge_type(builder->options.bases, type, error);
    if (!status) status = gk_registry_type(&builder->registry, type, &entry, error);
    return gk_inserter_leave(builder->inserter, status);
}

gk_status gk_builder_declare_index(gk_builder *builder, const char *key_space,
                                   const char *const *properties, size_t count, gk_error *error) {
    const gk_space_entry *space;
    gk_status status = gk_inserter_enter(builder->inserter, error);
    if (!status) status = gk_find_key_space(builder, key_space, &space, error);
    if (!status)
        status = gk_registry_index(&builder->registry, space, properties, count, NULL, error);
    return gk_inserter_leave(builder->inserter, status);
}

gk_status gk_builder_declare_unique(gk_builder *builder, const char *key_space,
                                    const char *const *properties, size_t count, gk_error *error) {
    gk_status status = gk_builder_declare_index(builder, key_space, properties, count, error);
    if (status) return status;
    status = gk_inserter_enter(builder->inserter, error);
    if (!status)
        status = gk_registry_constraint(
            &builder->registry, &(gk_constraint){key_space, properties, count, true}, error);
    return gk_inserter_leave(builder->inserter, status);
}
