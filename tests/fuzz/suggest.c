/* Files for suggest, with form feeds between them. It may refuse a file, but never its own mapping.
 */
#include "graphkiln/suggest.h"

#include "fuzz.h"
#include "mapping/spec/mapping.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"edges", "users", "order_lines"};
    gk_bytes rest = {data, size};
    memory_file files[GK_COUNT(names)];
    gk_suggest_input inputs[GK_COUNT(names)];
    size_t count = 0;
    for (; count < GK_COUNT(names) && rest.size; count++) {
        const uint8_t *end = memchr(rest.data, '\f', rest.size);
        gk_bytes content = end ? gk_bytes_between(rest.data, end) : rest;
        files[count] = make_file(content);
        inputs[count] = (gk_suggest_input){names[count], files[count].path, NULL};
        rest = gk_bytes_after(rest, content.size + (end != NULL));
    }
    char *text, *summary;
    gk_mapping *mapping = NULL;
    gk_error error;
    gk_status status = gk_suggest_inputs(inputs, count, NULL, &(gk_build_options){.threads = 1},
                                         &text, &summary, &error);
    check_message(status, &error);
    if (!status)
        status = gk_mapping_parse(gk_bytes_of(text), "the suggested mapping", &mapping, &error);
    if (status && strstr(error.message, "the suggested mapping")) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    free(text);
    free(summary);
    gk_mapping_free(mapping);
    while (count--)
        close(files[count].fd);
    return 0;
}
