#include "server/http/explorer.h"

/* The scripts in src/server/explorer. */
#define SCRIPTS(X)                                                                                 \
    X(app)                                                                                         \
    X(captions)                                                                                    \
    X(client) X(cypher) X(details) X(download) X(drawing) X(editor) X(find) X(geometry) X(graph) X(layout)     \
        X(overview) X(page) X(result) X(schema) X(show) X(store) X(task) X(text) X(viewport)

/* Embeds a file from the assembler's search path as a text with a NUL behind it. */
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection");        \
    extern const char(name)[] __attribute__((visibility("hidden")))

#define EMBED_SCRIPT(name) EMBED(gk_script_##name, "explorer/" #name ".js");
#define LIST_SCRIPT(name) {"/" #name ".js", script, gk_script_##name},

EMBED(gk_file_page, "explorer/index.html");
EMBED(gk_file_style, "explorer/style.css");
EMBED(gk_file_icon, "explorer/icon.svg");
EMBED(gk_file_d3, "d3.js");
SCRIPTS(EMBED_SCRIPT)

gk_bytes gk_explorer_file(const char *path, const char **type) {
    static const char script[] = "text/javascript; charset=utf-8";
    static const char *const files[][3] = {{"/", "text/html; charset=utf-8", gk_file_page},
                                           {"/style.css", "text/css; charset=utf-8", gk_file_style},
                                           {"/icon.svg", "image/svg+xml", gk_file_icon},
                                           {"/d3.js", script, gk_file_d3},
                                           SCRIPTS(LIST_SCRIPT)};
    for (size_t i = 0; i < GK_COUNT(files); i++)
        if (strcmp(path, files[i][0]) == 0) return *type = files[i][1], gk_bytes_of(files[i][2]);
    return (gk_bytes){0};
}
