/* The structs of the Arrow C data interface and C stream interface, by which columns pass between
 * graphkiln and any library that speaks Arrow. The specification has each project declare them for
 * itself, under the same guards, so this header can be used beside Arrow's own. It gives their
 * meaning: https://arrow.apache.org/docs/format/CDataInterface.html */
#ifndef GRAPHKILN_ARROW_H
#define GRAPHKILN_ARROW_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

/* A type. That of a record batch is a struct, whose children are the columns. */
struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *); /* NULL once it has been released */
    void *private_data;
};

/* The values of a type. */
struct ArrowArray {
    int64_t length;
    int64_t null_count; /* -1 if unknown */
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *); /* NULL once it has been released */
    void *private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

/* A series of arrays of one type. The first two calls return 0 or an errno value, and a released
 * array marks the end. */
struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *); /* NULL once it has been released */
    void *private_data;
};

#endif

#ifdef __cplusplus
}
#endif

#endif
