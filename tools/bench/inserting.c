/* Times the inserter on papers: inserting rows|mixed|arrow STORE AUTHORS PAPERS WROTE
 *
 * `rows` adds one table after another, a row at a time, and `mixed` the three side by side. `arrow`
 * gives each as a stream of batches. The files have tabs between their fields, and no headers. They
 * are parsed into columns before the clock starts. It prints the seconds from opening the builder
 * to the finished store. */
#include <string.h>

#include "timing.h"

/* It is laid out as Arrow's int64 or large string, and lasts as long as the process. */
typedef struct {
    const char *name;
    bool is_text;
    int64_t *numbers; /* or the offsets of the texts */
    char *text;
    uint8_t *valid; /* An empty text is absent. */
} column;

typedef struct {
    const char *name;
    size_t width;
    column columns[3];
    size_t count;
    size_t added;
} table;

static table tables[] = {
    {"Author", 3,
     .columns = {{.name = "id"}, {"name", .is_text = true}, {"affiliation", .is_text = true}}},
    {"Paper", 3, .columns = {{.name = "id"}, {"title", .is_text = true}, {.name = "year"}}},
    {"WROTE", 2, .columns = {{.name = "author"}, {.name = "paper"}}},
};
static table *const wrote = &tables[2];

static void *checked(void *pointer, const char *what) {
    if (!pointer) perror(what), exit(1);
    return pointer;
}

static void set_field(column *to, size_t row, const char *field) {
    size_t size = strlen(field);
    if (size) to->valid[row / 8] |= (uint8_t)(1 << row % 8);
    if (to->is_text)
        to->numbers[row + 1] = stpcpy(to->text + to->numbers[row], field) - to->text;
    else
        to->numbers[row] = strtoll(field, NULL, 10);
}

static void read_table(table *to, const char *path) {
    FILE *file = checked(fopen(path, "r"), path);
    char line[1024];
    while (fgets(line, sizeof line, file))
        to->count++;
    for (column *each = to->columns; each < to->columns + to->width; each++) {
        each->numbers = checked(calloc(to->count + 1, sizeof *each->numbers), path);
        each->valid = checked(calloc(to->count / 8 + 1, 1), path);
        if (each->is_text) each->text = checked(malloc((size_t)ftell(file) + 1), path);
    }
    rewind(file);
    for (size_t row = 0; row < to->count && fgets(line, sizeof line, file); row++) {
        char *rest = line;
        for (size_t i = 0; i < to->width; i++)
            set_field(&to->columns[i], row, rest ? strsep(&rest, "\t\n") : "");
    }
    fclose(file);
}

static gk_value value_at(const column *from, size_t row) {
    const int64_t *at = from->numbers + row;
    if (!from->is_text) return gk_int(*at);
    return (gk_value){at[1] > at[0] ? GK_STRING : GK_NULL,
                      .as.string = {from->text + at[0], (size_t)(at[1] - at[0])}};
}

static void add_row(gk_builder *builder, table *from) {
    const column *columns = from->columns;
    size_t row = from->added++;
    gk_value key = value_at(&columns[0], row);
    if (from == wrote) {
        gk_value paper = value_at(&columns[1], row);
        gk_new_edge edge = {from->name, .from = {"Author", &key, 1, GK_MISSING_ERROR},
                            .to = {"Paper", &paper, 1, GK_MISSING_ERROR}};
        check(gk_builder_add_edge(builder, &edge, &error));
    } else {
        gk_property properties[] = {{columns[1].name, value_at(&columns[1], row)},
                                    {columns[2].name, value_at(&columns[2], row)}};
        gk_new_vertex vertex = {from->name, &key, 1, .properties = properties, .property_count = 2};
        check(gk_builder_add_vertex(builder, &vertex, &error));
    }
}

/* Each step takes an equal share of every table. */
static void add_rows(gk_builder *builder, size_t steps) {
    for (size_t step = 1; step <= steps; step++)
        for (table *each = tables; each <= wrote; each++)
            while (each->added * steps < each->count * step)
                add_row(builder, each);
}

#ifdef GRAPHKILN_ARROW_H /* A baseline may be older than that. */

enum { BATCH_ROWS = 64 * 1024 };

/* Every batch of a stream is a slice of the same arrays. */
typedef struct {
    table *from;
    struct ArrowSchema fields[3], *field_list[3];
    struct ArrowArray arrays[3], *array_list[3];
    const void *buffers[3][3];
} producer;

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    producer *own = stream->private_data;
    *out = (struct ArrowSchema){"+s", .n_children = (int64_t)own->from->width,
                                .children = own->field_list, .release = release_schema};
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    static const void *no_nulls[1];
    producer *own = stream->private_data;
    size_t left = own->from->count - own->from->added;
    *out = (struct ArrowArray){left < BATCH_ROWS ? (int64_t)left : BATCH_ROWS,
                               .offset = (int64_t)own->from->added,
                               .n_buffers = 1,
                               .n_children = (int64_t)own->from->width,
                               .buffers = no_nulls,
                               .children = own->array_list,
                               .release = left ? release_array : NULL};
    own->from->added += (size_t)out->length;
    return 0;
}

static void add_stream(gk_builder *builder, table *from) {
    producer own = {.from = from};
    for (size_t i = 0; i < from->width; i++) {
        const column *each = &from->columns[i];
        memcpy(own.buffers[i], (const void *[]){each->valid, each->numbers, each->text},
               sizeof own.buffers[i]);
        own.fields[i] =
            (struct ArrowSchema){each->is_text ? "U" : "l", each->name, .release = release_schema};
        own.arrays[i] = (struct ArrowArray){(int64_t)from->count, each->is_text ? -1 : 0,
                                            .n_buffers = 2 + each->is_text,
                                            .buffers = own.buffers[i], .release = release_array};
        own.field_list[i] = &own.fields[i];
        own.array_list[i] = &own.arrays[i];
    }
    struct ArrowArrayStream stream = {get_schema, get_next, NULL, release_stream, &own};
    gk_new_edges edges = {from->name, .from = {"Author", &from->columns[0].name, .key_count = 1},
                          .to = {"Paper", &from->columns[1].name, .key_count = 1}};
    gk_new_vertices vertices = {.key_space = from->name};
    check(from == wrote ? gk_builder_add_edge_stream(builder, &edges, &stream, &error)
                        : gk_builder_add_vertex_stream(builder, &vertices, &stream, &error));
}

#endif

static bool add_all(gk_builder *builder, const char *way) {
    if (strcmp(way, "rows") == 0) add_rows(builder, 1);
    if (strcmp(way, "mixed") == 0) add_rows(builder, wrote->count);
#ifdef GRAPHKILN_ARROW_H
    for (table *each = tables; strcmp(way, "arrow") == 0 && each <= wrote; each++)
        add_stream(builder, each);
#endif
    return wrote->added == wrote->count;
}

static int usage(void) {
    fputs("usage: inserting rows|mixed|arrow STORE AUTHORS PAPERS WROTE\n", stderr);
    return 2;
}

int main(int argc, char **argv) {
    if (argc != 6) return usage();
    for (int i = 0; i < 3; i++)
        read_table(&tables[i], argv[3 + i]);

    gk_builder *builder;
    gk_key_part id = {"id", GK_INT};
    double start = now();
    check(gk_builder_open(argv[2], NULL, &builder, &error));
    for (const table *each = tables; each < wrote; each++)
        check(gk_builder_declare_key_space(
            builder, &(gk_new_key_space){each->name, &id, .key_count = 1}, &error));
    bool added = add_all(builder, argv[1]);
    if (added) check(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    if (!added) return usage();
    printf("%.9f\n", now() - start);
    return 0;
}
