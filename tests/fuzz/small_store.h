/* A store for the fuzz targets to ask, built once in the current folder and then unlinked. */
#ifndef SMALL_STORE_H
#define SMALL_STORE_H

#include <fcntl.h>

#include "fuzz.h"
#include "graphkiln/graphkiln.h"
#include "mapping/spec/mapping.h"
#include "mapping/spec/plan.h"

static inline void build_small_store(const char *path) {
    memory_file rows = make_file(gk_bytes_of("k,s,x,j,d,is,t,to\n1,a,0.5,[1],2020-01-02,X,R,2\n2,b,"
                                             ",{},,,R,3\n3,a,-0,,,,S,1\n4,,2,null,,X,R,4\n"));
    char text[512];
    gk_mapping *mapping;
    gk_error error;
    snprintf(text, sizeof text,
             "{labels: {A: {key: k, types: {k: int, x: float, j: json, d: date}, index: [[s, x], "
             "d, j]}, B: {key: s}},"
             " sources: {file: %s, vertices: [{role: a, label: A, extra_labels: [{column: is}], "
             "properties: [k, s, x, j, d]}, {role: b, label: B}],"
             " edges: [{type: {column: t}, from: a, to: {label: A, key: to}, properties: [s]}, "
             "{type: T, from: b, to: a}]}}",
             rows.path);
    require(!gk_mapping_parse(gk_bytes_of(text), "fuzz", &mapping, &error));
    require(!gk_mapping_build(mapping, path, NULL, NULL, &error));
    gk_mapping_free(mapping);
    close(rows.fd);
}

/* Its path, for as long as the target runs. */
static inline const char *small_store_path(void) {
    static char path[32];
    if (*path) return path;
    snprintf(path, sizeof path, "small-%d.gk", getpid());
    build_small_store(path);
    int fd = open(path, O_RDONLY);
    require(fd >= 0 && unlink(path) == 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return path;
}

#endif
