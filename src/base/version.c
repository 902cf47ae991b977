#include "graphkiln/api.h"

const char *gk_version(void) {
    return GK_VERSION;
}
