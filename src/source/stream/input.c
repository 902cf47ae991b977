#include "source/stream/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "source/stream/subprocess.h"

enum { COPY_SIZE = 64 * 1024, WAIT_MS = 100 };

gk_status gk_input_init(gk_input *input, const char *path, gk_error *error) {
    bool standard = strcmp(path, "-") == 0;
    *input = (gk_input){.path = path, .name = standard ? "stdin" : path, .copy = GK_TEMP_FILE_INIT};
    if (standard ? fstat(STDIN_FILENO, &input->file) : stat(path, &input->file))
        return gk_fail_system(error, errno, "cannot read %s", input->name);
    if (S_ISDIR(input->file.st_mode))
        return gk_fail(error, GK_INVALID, "%s is a folder; name its files, as in %s/*.csv", path,
                       path);
    input->unchecked = S_ISFIFO(input->file.st_mode) || S_ISSOCK(input->file.st_mode);
    input->size = gk_input_is_pipe(input) ? 0 : (uint64_t)input->file.st_size;
    return GK_OK;
}

/* Copies what the pipe has, waiting a moment at most. Gives GK_DONE at its end. */
static gk_status copy_some(gk_input *input, int fd, gk_error *error) {
    uint8_t bytes[COPY_SIZE];
    if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, WAIT_MS) <= 0) return GK_OK;
    ssize_t got = read(fd, bytes, sizeof bytes);
    if (got == 0) return GK_DONE;
    if (got < 0 && (errno == EINTR || errno == EAGAIN)) return GK_OK;
    if (got < 0) return gk_fail_system(error, errno, "cannot read %s", input->name);
    input->size += (size_t)got;
    return gk_temp_file_write(&input->copy, (gk_bytes){bytes, (size_t)got},
                              input->size - (size_t)got, error);
}

static gk_status copy_all(gk_input *input, int fd, gk_wait_callback on_wait, void *context,
                          gk_error *error) {
    gk_status status = GK_OK;
    while (!status && !(status = copy_some(input, fd, error)))
        if (on_wait) status = on_wait(context, error);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status copy_output(gk_input *input, gk_wait_callback on_wait, void *context,
                             gk_error *error) {
    gk_subprocess command;
    gk_status status = gk_subprocess_start(&command, input->command, input->name, error);
    if (status) return status;
    status = copy_all(input, command.output, on_wait, context, error);
    while (!status && !(status = gk_subprocess_poll(&command, input->name, error)))
        if (on_wait) status = on_wait(context, error);
    gk_subprocess_release(&command);
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_input_spool(gk_input *input, const char *folder, gk_wait_callback on_wait,
                         void *context, gk_error *error) {
    gk_status status = gk_temp_file_open(&input->copy, folder, error);
    if (status) return status;
    if (input->command) return copy_output(input, on_wait, context, error);
    bool standard = strcmp(input->path, "-") == 0;
    int fd = standard ? STDIN_FILENO : open(input->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) return gk_fail_system(error, errno, "cannot read %s", input->name);
    status = copy_all(input, fd, on_wait, context, error);
    if (!standard) close(fd);
    return status;
}

gk_status gk_input_open(const gk_input *input, int *fd, gk_error *error) {
    *fd = gk_input_is_pipe(input) ? input->copy.fd : open(input->path, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? gk_fail_system(error, errno, "cannot read %s", input->name) : GK_OK;
}

void gk_input_close(const gk_input *input, int fd) {
    if (fd >= 0 && !gk_input_is_pipe(input)) close(fd);
}

gk_status gk_input_fail_changed(const gk_input *input, gk_error *error) {
    return gk_fail(error, GK_BAD_DATA,
                   "%s changed while it was being read; try again when nothing writes to it",
                   input->name);
}

gk_status gk_input_check_unchanged(const gk_input *input, int fd, gk_error *error) {
    struct stat now;
    if (gk_input_is_pipe(input)) return GK_OK;
    if (fstat(fd, &now)) return gk_fail_system(error, errno, "cannot read %s", input->name);
    return gk_same_content(&now, &input->file) ? GK_OK : gk_input_fail_changed(input, error);
}

void gk_input_release(gk_input *input) {
    if (!input->borrowed) gk_temp_file_close(&input->copy);
}
