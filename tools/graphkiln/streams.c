#include "streams.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exit.h"
#include "flags.h"

char *read_text(const char *path, size_t *size) {
    FILE *file = path ? fopen(path, "re") : stdin;
    if (!file) return NULL;
    char *text = check_alloc(malloc(LONGEST_TEXT + 2));
    *size = fread(text, 1, LONGEST_TEXT + 1, file);
    text[*size] = 0;
    int cause = ferror(file) ? errno : 0;
    if (path) fclose(file);
    if (!cause) return text;
    free(text);
    errno = cause;
    return NULL;
}

int write_to_stdout(void *context, const void *data, size_t size) {
    (void)context;
    return fwrite(data, 1, size, stdout) == size ? 0 : errno;
}

char *output_folder(void) {
    struct stat file;
    bool regular = fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode);
    char *path = regular ? realpath("/proc/self/fd/1", NULL) : NULL;
    char *slash = path ? strrchr(path, '/') : NULL;
    if (slash) slash[slash == path] = 0;
    return path;
}

const gk_json_output json_to_stdout = {.write = write_to_stdout};

gk_status end_json(gk_status status) {
    if (status && !ferror(stdout)) return status;
    putchar('\n');
    return GK_OK;
}

gk_status set_error(gk_error *error, gk_status status, const char *format, ...) {
    va_list values;
    *error = (gk_error){.status = status};
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return status;
}

int finish_command(gk_status status, const gk_error *error) {
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (!status && written) return EXIT_SUCCESS;
    if (status) {
        /* A command's own errors may hold a path as the user gave it. */
        char *message = check_alloc(gk_printable(error->message));
        show_message(stderr, "graphkiln: ", message);
        free(message);
    } else {
        fprintf(stderr, "graphkiln: cannot write the output: %s\n", strerror(errno));
    }
    return failure_code;
}
