#include "query/procedures/registry.h"

#include <strings.h>

#include "base/text.h"

const gk_procedure *gk_procedure_at(size_t number) {
    const gk_procedure *const tables[] = {gk_dbms_procedures(), gk_schema_procedures(),
                                          gk_index_procedures(), gk_signature_procedures(),
                                          gk_path_procedures()};
    for (size_t i = 0; i < GK_COUNT(tables); i++)
        for (const gk_procedure *at = tables[i]; at->function.name; at++)
            if (number-- == 0) return at;
    return NULL;
}

const gk_procedure *gk_procedure_find(const char *name) {
    const gk_procedure *at;
    for (size_t i = 0; (at = gk_procedure_at(i)); i++)
        if (strcasecmp(name, at->function.name) == 0) break;
    return at;
}

const char *gk_procedure_nearest(const char *name) {
    gk_nearest nearest = {.wanted = name};
    const gk_procedure *at;
    for (size_t i = 0; (at = gk_procedure_at(i)); i++)
        if (at->description) gk_nearest_offer(&nearest, at->function.name);
    return gk_nearest_is_slip(&nearest) ? nearest.best : NULL;
}
