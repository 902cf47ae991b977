/* The program's own parsers: the shell's completion of a query, and files of arguments. */
#include <locale.h>

#include "../../tools/graphkiln/argfile.h"
#include "../../tools/graphkiln/complete_query.h"
#include "../../tools/graphkiln/show.h"
#include "fuzz.h"
#include "small_store.h"

static void complete(const char *text, string_list *words) {
    static gk_store *store;
    gk_reader *reader;
    gk_error error;
    parameter_set parameters = {&(gk_property){"p `q", gk_int(1)}, NULL, 1};
    if (!store) setlocale(LC_CTYPE, "C.UTF-8");
    require(store || !gk_store_open(small_store_path(), &store, &error));
    require(!gk_reader_open(store, &reader, &error));
    const char *start = complete_query(reader, &parameters, text, words);
    require(start ? start >= text && start <= text + strlen(text) : words->count == 0);
    for (size_t i = 0; i < words->count; i++)
        require(is_printable(words->items[i]));
    gk_reader_close(reader);
}

/* An @ would name another file, and the program exits if it cannot read that. */
static void expand(const char *text, string_list *words) {
    if (strchr(text, '@')) return;
    memory_file file = make_file(gk_bytes_of(text));
    char *word = format_text("@%s", file.path);
    char *folder = NULL;
    size_t size = 0;
    argfile_expand(words, &(command){.name = "fuzz", .usage = ""}, word, &folder);
    for (size_t i = 0; i < words->count; i++)
        size += strlen(words->items[i]) + 1;
    require(size <= strlen(text) + 1);
    free(folder);
    free(word);
    close(file.fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    unsigned choice = take_choice(&input, 2);
    char *text = check_alloc(strndup((const char *)input.data, input.size));
    string_list words = {0};
    (choice ? expand : complete)(text, &words);
    string_list_release(&words);
    free(text);
    return 0;
}
