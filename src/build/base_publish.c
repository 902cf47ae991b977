/* Publishing a store that was built on others. */
#include <errno.h>
#include <sys/file.h>

#include "build/base.h"
#include "store/store.h"

/* Two builds that both add to a store in place must not lose what the first to finish has added.
 * The lock is on the old file, and keeps the second out between this check and its renaming. */
static gk_status replace_base(gk_builder *builder, const gk_store *base, gk_error *error) {
    struct stat now;
    int fd = gk_store_descriptor(base);
    while (flock(fd, LOCK_EX) && errno == EINTR)
        continue;
    bool same = stat(builder->draft.path, &now) == 0 && gk_same_file(&now, &base->file);
    gk_status status =
        same ? gk_draft_publish(&builder->draft, error)
             : gk_fail(error, GK_EXISTS,
                       "%s was replaced while this build added to it; run the build again",
                       builder->draft.path);
    flock(fd, LOCK_UN);
    return status;
}

gk_status gk_bases_publish(gk_builder *builder, gk_error *error) {
    gk_bases bases = builder->options.bases;
    for (size_t i = 0; i < bases.count; i++) {
        gk_status status = gk_store_check_unchanged(bases.stores[i], error);
        if (status) return status;
    }
    return builder->replaced ? replace_base(builder, builder->replaced, error)
                             : gk_draft_publish(&builder->draft, error);
}
