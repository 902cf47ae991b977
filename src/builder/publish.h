/* Puts a new store in place, without losing what another build has stored there.
 *
 * Every build locks the file that it replaces. While it holds the lock, no other build can change
 * which file the output's path names, so it can tell for certain whether it is a build in place,
 * and whether its base is still the current store. */
#ifndef GK_BUILDER_PUBLISH_H
#define GK_BUILDER_PUBLISH_H

#include "graphkiln/builder.h"

/* Opens the file for the new store. That of a dry run is in the temporary folder. */
gk_status gk_publish_open_file(gk_builder *builder, const char *path, gk_error *error);

/* Records that the build takes data from a store, which need not stay open. The new store and the
 * rejects are then no more widely readable than it, and it is replaced only if it is a base. */
gk_status gk_publish_note_source(gk_builder *builder, const gk_store *store, gk_error *error);

/* Publishes the new store, unless it fails the options' check, a base has been written to, rows of
 * the output would be lost, or this is a dry run. */
gk_status gk_publish_store(gk_builder *builder, gk_error *error);

#endif
