/* A shape is what a program's vertices or edges have in common when they come with the same names:
 * their key space, or their type and ends, and their properties in the order of cells. The rules
 * for names are here, for single rows and for batches alike.
 *
 * A shape is checked whole before any of its names is registered, so that a call that is refused
 * leaves no trace. All of this needs the inserter's lock. */
#ifndef GK_BUILDER_INSERT_SHAPE_H
#define GK_BUILDER_INSERT_SHAPE_H

#include "builder/row_buffer.h"

typedef struct {
    const char *name; /* the caller's, and so to be renewed in each call */
    size_t position;  /* among a row's properties, or a batch's columns */
    bool is_in_key;   /* It has the name of a part of the vertex's key, and may have no value. */
    bool is_registered;
    uint16_t number; /* once it is */
} gk_shape_property;

typedef struct {
    gk_row_kind kind; /* An edge has its type only once that is registered. */
    size_t end_count; /* 1 for a vertex, 2 for an edge */
    unsigned change;  /* GK_CHANGE flags */
    gk_shape_property *properties;
    size_t property_count;
} gk_shape;

/* Returns a name that a program gave. NULL counts as empty, which no name may be. */
static inline gk_bytes gk_given_name(const char *name) {
    return gk_bytes_of(name ? name : "");
}

/* Finds a key space that was declared, or that a base has. */
gk_status gk_find_key_space(gk_builder *builder, const char *name, const gk_space_entry **space,
                            gk_error *error);

/* Starts a shape from the key spaces and rules of its ends, whose keys are not used. A vertex has
 * one end and no type. A replacement by no edge at all has its start for both ends. */
gk_status gk_shape_start(gk_shape *shape, gk_builder *builder, const char *type,
                         const gk_reference *ends, size_t end_count, unsigned change,
                         gk_error *error);

/* Fails unless there is a base. Without one, rows do not keep the origins that changes need. */
gk_status gk_shape_check_base(const gk_builder *builder, gk_error *error);

/* Checks and sorts the properties, once the caller has listed their names and positions. */
gk_status gk_shape_sort_properties(gk_shape *shape, gk_error *error);

/* Checks that a property may have a value, and that value unless it is NULL. */
gk_status gk_shape_check_value(const gk_shape_property *property, const gk_value *value,
                               gk_error *error);

/* These do nothing the second time. */
gk_status gk_shape_register_type(gk_shape *shape, gk_builder *builder, const char *type,
                                 gk_error *error);
gk_status gk_shape_register_property(const gk_shape *shape, gk_builder *builder,
                                     gk_shape_property *property, gk_error *error);

#endif
