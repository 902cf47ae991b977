/* Prints the tree of a translated mapping as YAML, with its warnings and notes as comments. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <yaml.h>

#include "mapping/spec/mapping.h"
#include "mapping/spec/yaml_decoder.h"

enum { WIDTH = 100, MAX_INLINE_WIDTH = 80 };

typedef struct {
    yaml_emitter_t emitter;
    yaml_event_t event;
    bool failed;
    gk_buf out;
    gk_arena arena;
    const char *current; /* the folder that relative paths start from */
    const char *home;    /* Paths inside this folder are printed relative to it. It may be NULL. */
} printer;

static int add_output(void *out, unsigned char *data, size_t size) {
    gk_buf_add(out, data, size);
    return !((gk_buf *)out)->failed;
}

/* Emits the event in `p->event`, if `made` says that it could be initialised. The emitter takes the
 * event over, even if it fails. */
static void emit(printer *p, int made) {
    if (made && p->failed) yaml_event_delete(&p->event);
    p->failed = p->failed || !made || !yaml_emitter_emit(&p->emitter, &p->event);
}

static void print_text(printer *p, const char *text) {
    bool special =
        gk_yaml_is_null(&(gk_yaml){GK_YAML_TEXT, text, .plain = true}) || strcmp(text, "<<") == 0;
    emit(p, yaml_scalar_event_initialize(
                &p->event, NULL, NULL, (yaml_char_t *)text, -1, !special, 1,
                strchr(text, '\'') && !strchr(text, '\\') ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                          : YAML_ANY_SCALAR_STYLE));
}

static void print_path(printer *p, const char *path) {

    if (*path != '/' && strcmp(path, "-") != 0)
        path = gk_arena_format(&p->arena, "%s/%s", p->current, path);
    print_text(p, path ? gk_mapping_relative_path(p->home, path) : "");
}

static size_t inline_width(const gk_yaml *node) {
    size_t length = node->kind == GK_YAML_TEXT ? strlen(node->text) + 2 : 2;
    for (size_t i = 0; i < gk_yaml_child_count(node); i++)
        length += inline_width(node->items[i]);
    return length;
}

/* Returns the item of a list that has only one, since a mapping reads both alike. The values of a
 * few keys always stay lists. */
static const gk_yaml *unwrap_single(const gk_yaml *node, const char *key) {
    static const char *const lists[] = {"sources", "vertices", "edges", "header",
                                        "unique",  "index",    NULL};
    bool single = node->kind == GK_YAML_LIST && node->count == 1;
    return single && !(key && gk_is_one_of(key, lists)) ? node->items[0] : node;
}

/* Prints a subtree. `depth` is 1 for the values of the top level, and so 3 for those of a source.
 * `paths` says that its texts are the paths of files. */
static void print_node(printer *p, const gk_yaml *node, unsigned depth, bool paths) {
    bool flow = depth > 1 && inline_width(node) <= MAX_INLINE_WIDTH && !gk_yaml_find(node, "file");
    if (node->kind == GK_YAML_TEXT) {
        (paths ? print_path : print_text)(p, node->text);
    } else if (node->kind == GK_YAML_LIST) {
        emit(p, yaml_sequence_start_event_initialize(&p->event, NULL, NULL, 1,
                                                     flow ? YAML_FLOW_SEQUENCE_STYLE
                                                          : YAML_BLOCK_SEQUENCE_STYLE));
        for (size_t i = 0; i < node->count; i++)
            print_node(p, unwrap_single(node->items[i], NULL), depth + 1, paths);
        emit(p, yaml_sequence_end_event_initialize(&p->event));
    } else {
        emit(p, yaml_mapping_start_event_initialize(&p->event, NULL, NULL, 1,
                                                    flow ? YAML_FLOW_MAPPING_STYLE
                                                         : YAML_BLOCK_MAPPING_STYLE));
        for (size_t i = 0; i < node->count; i++) {
            const char *key = gk_yaml_key(node, i)->text;
            if (depth == 0 && gk_yaml_value(node, i)->count == 0) continue;
            print_text(p, key);
            print_node(p, unwrap_single(gk_yaml_value(node, i), key), depth + 1,
                       depth == 2 && strcmp(key, "file") == 0);
        }
        emit(p, yaml_mapping_end_event_initialize(&p->event));
    }
}

static void print_comment(printer *p, const char *kind, const char *text) {
    gk_buf_format(&p->out, "# %s ", kind);
    gk_yaml_print_comment(&p->out, text);
    gk_buf_add_byte(&p->out, '\n');
}

static void print_document(printer *p, const gk_mapping *mapping) {
    print_comment(p, "Translated from", mapping->path);
    for (size_t i = 0; i < GK_LENGTH(char *, &mapping->warnings); i++)
        print_comment(p, "Warning:", GK_ITEMS(char *, &mapping->warnings)[i]);
    for (size_t i = 0; i < GK_LENGTH(char *, &mapping->notes); i++)
        print_comment(p, "Note:", GK_ITEMS(char *, &mapping->notes)[i]);
    yaml_emitter_set_output(&p->emitter, add_output, &p->out);
    yaml_emitter_set_unicode(&p->emitter, 1);
    yaml_emitter_set_width(&p->emitter, WIDTH);
    emit(p, yaml_stream_start_event_initialize(&p->event, YAML_UTF8_ENCODING));
    emit(p, yaml_document_start_event_initialize(&p->event, NULL, NULL, NULL, 1));
    print_node(p, mapping->translation, 0, false);
    emit(p, yaml_document_end_event_initialize(&p->event, 1));
    emit(p, yaml_stream_end_event_initialize(&p->event));
}

static gk_status print(printer *p, const gk_mapping *mapping, char **text, gk_error *error) {
    if (!yaml_emitter_initialize(&p->emitter)) return gk_fail_memory(error, NULL);
    print_document(p, mapping);
    yaml_emitter_delete(&p->emitter);
    const char *whole = gk_buf_text(&p->out);
    if (p->out.failed || p->arena.failed) return gk_fail_memory(error, NULL);
    if (p->failed)
        return gk_fail(error, GK_INVALID, "a path is not UTF-8, which a mapping needs; rename it");
    *text = strdup(whole);
    return *text ? GK_OK : gk_fail_memory(error, NULL);
}

gk_status gk_mapping_print(const gk_mapping *mapping, const char *folder, char **text,
                           gk_error *error) {
    *text = NULL;
    if (!mapping->translation)
        return gk_fail(error, GK_INVALID, "%s is a graphkiln mapping already", mapping->path);
    if (mapping->copies.size)
        return gk_fail(error, GK_INVALID,
                       "a mapping cannot name a pipe that has been read; save it to a file");
    char *current = getcwd(NULL, 0);
    if (!current) return gk_fail_system(error, errno, "cannot find the current folder");
    printer p = {.current = current, .home = folder};
    gk_status status = print(&p, mapping, text, error);
    gk_buf_release(&p.out);
    gk_arena_release(&p.arena);
    free(current);
    return status;
}
