/* A file that appears under its name complete and durable, or not at all.
 *
 * Where the file system allows, the draft has no name while it is written, so not even SIGKILL
 * leaves it behind. Call order: open, write to `fd` or through `alias`, publish, release. */
#ifndef GK_BASE_DRAFT_H
#define GK_BASE_DRAFT_H

#include "base/memory.h"

typedef struct {
    int fd;
    const char *path;      /* the destination */
    const char *folder;    /* the destination's folder */
    const char *alias;     /* a path that opens the draft */
    const char *temporary; /* a name to remove on release, or NULL */
    bool replace;
    gk_arena arena;
} gk_draft;

#define GK_DRAFT_INIT ((gk_draft){.fd = -1})

/* Fails with GK_EXISTS if `path` exists and `replace` is false, or if it is no regular file. */
gk_status gk_draft_check(const char *path, bool replace, gk_error *error);

/* It starts with that check. */
gk_status gk_draft_open(gk_draft *draft, const char *path, bool replace, gk_error *error);

/* Whether two open drafts are to have the same name in the same folder. */
bool gk_drafts_collide(const gk_draft *a, const gk_draft *b);

/* Syncs the file, gives it its name and syncs the folder. */
gk_status gk_draft_publish(gk_draft *draft, gk_error *error);

/* Discards the draft unless it was published. */
void gk_draft_release(gk_draft *draft);

#endif
