/* Mappings, manifests, scripts, headers and their schemas. What is printed of one must be a
 * mapping. */
#include "dialect/graph_loader/graph_loader.h"
#include "dialect/translate.h"
#include "fuzz.h"
#include "mapping/spec/mapping.h"

enum { YAML, SCRIPT, SCRIPT_SCHEMA, HEADER, HEADER_SCHEMA, KINDS };

static gk_status read_script(gk_bytes text, const char *schema, gk_mapping **mapping,
                             gk_error *error) {
    *mapping = gk_mapping_new("fuzz.groovy");
    return gk_translate(*mapping, &(gk_mapping_options){.schema = schema},
                        gk_graph_loader_translate, &text, error);
}

static gk_status read_input(unsigned kind, gk_bytes input, const char *path, gk_mapping **mapping,
                            gk_error *error) {
    static const char script[] = "load(File.csv('a')).asVertices { label 'P'; key 'id' }";
    if (kind == YAML) return gk_mapping_read(path, NULL, mapping, error);
    if (kind == SCRIPT) return read_script(input, NULL, mapping, error);
    if (kind == SCRIPT_SCHEMA) return read_script(gk_bytes_of(script), path, mapping, error);
    memory_file nodes = make_file(gk_bytes_of("id:ID(P),:LABEL\n"));
    bool edges = memmem(input.data, input.size, "START", 5);
    gk_setting flags[] = {{"nodes", nodes.path}, {edges ? "relationships" : "nodes", path}};
    gk_status status = gk_mapping_import(
        flags, 1 + (kind == HEADER), &(gk_mapping_options){.schema = kind == HEADER ? NULL : path},
        mapping, error);
    close(nodes.fd);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    unsigned kind = take_choice(&input, KINDS);
    memory_file file = make_file(input);
    gk_mapping *mapping, *again = NULL;
    gk_error error;
    char *text = NULL;
    gk_status status = read_input(kind, input, file.path, &mapping, &error);
    if (!status) status = gk_mapping_print(mapping, NULL, &text, &error);
    check_message(status, &error);
    if (!status && gk_mapping_parse(gk_bytes_of(text), "printed", &again, &error)) {
        fprintf(stderr, "%s\n%s\n", text, error.message);
        abort();
    }
    free(text);
    gk_mapping_free(again);
    gk_mapping_free(mapping);
    close(file.fd);
    return 0;
}
