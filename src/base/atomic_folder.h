/* A set of files that appears in a folder all at once, or not at all.
 *
 * The files are written in a hidden staging folder. Publishing takes one of three ways:
 *
 * - If the destination does not exist, the staging folder is renamed to it.
 * - Otherwise the staging folder gets the destination's permissions and a hard link to each file
 *   that is to stay, and one call exchanges the two folders.
 * - Where that cannot be done, as for a mount point, the current folder or one with subfolders, the
 *   old files are moved out and the new ones in, with signals blocked. A failure moves them back.
 *   Meanwhile the folder holds a marker file, which stays if the process is killed.
 *
 * An existing destination is locked throughout, so writers of one folder take turns.
 *
 * Call order: init; add each name; open; open_file, write and gk_atomic_file_publish for each name;
 * publish; release. */
#ifndef GK_BASE_ATOMIC_FOLDER_H
#define GK_BASE_ATOMIC_FOLDER_H

#include "base/atomic_file.h"
#include "base/path_lock.h"
#include "base/string_set.h"

typedef struct {
    const char *path;
    bool replace; /* whether files of the destination may be replaced or removed */
    const char *marker_name;
    const char *marker_text;
    /* Says whether an entry of the destination that is not being replaced should be removed. It may
     * also fail, to refuse the destination. */
    gk_status (*is_stale)(const void *context, const char *path, bool *stale, gk_error *error);
    bool (*keep_waiting)(const void *context, double seconds); /* as for a gk_lock_request */
    const void *context;
} gk_folder_options;

typedef struct {
    gk_folder_options options;
    gk_string_set files;    /* the new ones */
    gk_string_set outgoing; /* entries of the destination that are replaced or removed */
    const char *target;     /* the destination, with links followed */
    const char *parent;     /* the folder that holds it */
    const char *staging;    /* NULL until it is made */
    bool exchangeable;
    gk_path_lock lock;
    gk_arena arena;
} gk_atomic_folder;

/* Whatever the options point to must last until the folder is released. */
void gk_atomic_folder_init(gk_atomic_folder *folder, const gk_folder_options *options);

/* Announces a file. Where files are moved one by one, the last to be added is the first to be
 * removed and the last to appear. */
gk_status gk_atomic_folder_add(gk_atomic_folder *folder, const char *name, gk_error *error);

/* Fails with GK_EXISTS if something in the destination is in the way. */
gk_status gk_atomic_folder_open(gk_atomic_folder *folder, gk_error *error);

gk_status gk_atomic_folder_open_file(gk_atomic_folder *folder, const char *name,
                                     gk_atomic_file *file, gk_error *error);

gk_status gk_atomic_folder_publish(gk_atomic_folder *folder, gk_error *error);

/* Discards the files unless they were published. */
void gk_atomic_folder_release(gk_atomic_folder *folder);

#endif
