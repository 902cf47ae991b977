/* Times the inserter on papers: inserting STORE AUTHORS PAPERS WROTE
 *
 * The files have tabs between their fields, and no headers. They are parsed before the clock
 * starts. It prints the seconds from opening the builder to the finished store. */
#include <string.h>

#include "timing.h"

typedef struct {
    int64_t key;
    int64_t number; /* a paper's year, or an edge's paper */
    char *texts[2];
} row;

typedef struct {
    row *rows;
    size_t count;
} table;

static void *checked(void *pointer, const char *what) {
    if (!pointer) perror(what), exit(1);
    return pointer;
}

/* The rows last as long as the process. */
static table read_table(const char *path, int texts) {
    FILE *file = checked(fopen(path, "r"), path);
    table result = {0};
    char line[1024];
    for (size_t room = 0; fgets(line, sizeof line, file); result.count++) {
        if (result.count == room) {
            room = 2 * room + 1024;
            result.rows = checked(reallocarray(result.rows, room, sizeof(row)), path);
        }
        row *r = &result.rows[result.count];
        char *rest = line;
        *r = (row){.key = strtoll(strsep(&rest, "\t"), NULL, 10)};
        for (int i = 0; i < texts && rest; i++)
            r->texts[i] = checked(strdup(strsep(&rest, "\t\n")), path);
        if (rest) r->number = strtoll(rest, NULL, 10);
    }
    fclose(file);
    return result;
}

static void declare(gk_builder *builder, const char *label) {
    gk_key_part id = {"id", GK_INT};
    gk_new_key_space space = {.name = label, .key = &id, .key_count = 1};
    check(gk_builder_declare_key_space(builder, &space, &error));
}

static void add_vertex(gk_builder *builder, const char *label, int64_t id,
                       const gk_property *properties, size_t count) {
    gk_value key = gk_int(id);
    gk_new_vertex vertex = {label, &key, 1, .properties = properties, .property_count = count};
    check(gk_builder_add_vertex(builder, &vertex, &error));
}

static void add_author(gk_builder *builder, const row *r) {
    gk_property properties[] = {{"name", gk_string(r->texts[0])},
                                {"affiliation", gk_string(r->texts[1])}};
    add_vertex(builder, "Author", r->key, properties, *r->texts[1] ? 2 : 1);
}

static void add_paper(gk_builder *builder, const row *r) {
    gk_property properties[] = {{"title", gk_string(r->texts[0])}, {"year", gk_int(r->number)}};
    add_vertex(builder, "Paper", r->key, properties, 2);
}

static void add_wrote(gk_builder *builder, const row *r) {
    gk_value author = gk_int(r->key);
    gk_value paper = gk_int(r->number);
    gk_new_edge edge = {"WROTE", .from = {"Author", &author, 1, GK_MISSING_ERROR},
                        .to = {"Paper", &paper, 1, GK_MISSING_ERROR}};
    check(gk_builder_add_edge(builder, &edge, &error));
}

int main(int argc, char **argv) {
    static table tables[3];
    void (*const add[])(gk_builder *, const row *) = {add_author, add_paper, add_wrote};
    if (argc != 5) return fputs("usage: inserting STORE AUTHORS PAPERS WROTE\n", stderr), 2;
    for (int i = 0; i < 3; i++)
        tables[i] = read_table(argv[2 + i], 2 - i);

    gk_builder *builder;
    double start = now();
    check(gk_builder_open(argv[1], NULL, &builder, &error));
    declare(builder, "Author");
    declare(builder, "Paper");
    for (int i = 0; i < 3; i++)
        for (size_t at = 0; at < tables[i].count; at++)
            add[i](builder, &tables[i].rows[at]);
    check(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    printf("%.9f\n", now() - start);
    return 0;
}
