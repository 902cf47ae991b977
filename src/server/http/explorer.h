/* Serves the files in src/server/explorer, which the assembler embeds in the library. */
#ifndef GK_SERVER_HTTP_EXPLORER_H
#define GK_SERVER_HTTP_EXPLORER_H

#include "base/bytes.h"

/* Returns the file at a URL's path and sets its media type. Its data is NULL if there is none. */
gk_bytes gk_explorer_file(const char *path, const char **type);

#endif
