#include "complete.h"

#include <stdio.h>
#include <string.h>

#include "show.h"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A name with control characters is not offered, since it would reach the terminal as it is. */
static void offer(const char *name, const char *typed) {
    if (starts_with(name, typed) && is_printable(name)) puts(name);
}

/* Offers the options that a help text mentions. The shells drop repeats. */
static void offer_options(const char *text, const char *typed) {
    for (size_t size; (text = strstr(text, "--")); text += size) {
        size = strspn(text, "-abcdefghijklmnopqrstuvwxyz");
        if (size > 2 && size >= strlen(typed) && starts_with(text, typed))
            printf("%.*s\n", (int)size, text);
    }
}

static void offer_labels(const char *path, const char *typed) {
    gk_store *store;
    gk_error error;
    if (gk_store_open(path, &store, &error)) return;
    const gk_schema *schema = gk_store_schema(store);
    for (size_t i = 0; i < schema->key_space_count; i++)
        offer(schema->key_spaces[i].name, typed);
    for (size_t i = 0; i < schema->label_count; i++)
        if (!gk_schema_key_space(schema, schema->labels[i].name))
            offer(schema->labels[i].name, typed);
    gk_store_close(store);
}

static void offer_arguments(const command *of, const char *before, const char *typed) {
    if (typed[0] == '-') {
        offer_options(of->usage, typed);
        offer_options(of->help, typed);
        offer("--help", typed);
    } else if (of->formats && strcmp(before, "--format") == 0) {
        for (size_t i = 0; of->formats[i]; i++)
            offer(of->formats[i], typed);
    } else if (of == &get_command) {
        offer_labels(before, typed);
    }
}

void complete(const command *const *commands, char **words, int count) {
    if (count == 0) return;
    const char *typed = words[count - 1];
    if (count == 1 && typed[0] == '-') offer_options("--help --version", typed);
    for (size_t i = 0; commands[i]; i++) {
        if (count == 1 || strcmp(words[0], "help") == 0)
            offer(commands[i]->name, typed);
        else if (strcmp(words[0], commands[i]->name) == 0)
            offer_arguments(commands[i], words[count - 2], typed);
    }
}
