#include "server/http/explorer.h"

/* Embeds a file from the assembler's search path as a text with a NUL behind it. */
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection");        \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(gk_file_page, "explorer/index.html");
EMBED(gk_file_style, "explorer/style.css");
EMBED(gk_file_icon, "explorer/icon.svg");
EMBED(gk_file_app, "explorer/app.js");
EMBED(gk_file_client, "explorer/client.js");
EMBED(gk_file_drawing, "explorer/drawing.js");
EMBED(gk_file_schema, "explorer/schema.js");
EMBED(gk_file_show, "explorer/show.js");
EMBED(gk_file_d3, "d3.js");

gk_bytes gk_explorer_file(const char *path, const char **type) {
    static const char script[] = "text/javascript; charset=utf-8";
    static const char *const files[][3] = {{"/", "text/html; charset=utf-8", gk_file_page},
                                           {"/style.css", "text/css; charset=utf-8", gk_file_style},
                                           {"/icon.svg", "image/svg+xml", gk_file_icon},
                                           {"/app.js", script, gk_file_app},
                                           {"/client.js", script, gk_file_client},
                                           {"/drawing.js", script, gk_file_drawing},
                                           {"/schema.js", script, gk_file_schema},
                                           {"/show.js", script, gk_file_show},
                                           {"/d3.js", script, gk_file_d3}};
    for (size_t i = 0; i < GK_COUNT(files); i++)
        if (strcmp(path, files[i][0]) == 0) return *type = files[i][1], gk_bytes_of(files[i][2]);
    return (gk_bytes){0};
}
