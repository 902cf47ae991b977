#include "builder/bad_rows/rejects.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"
#include "builder/internal.h"

enum { FLUSH_SIZE = 64 * 1024, RECOGNISED_WITHIN = 16 * 1024 };

/* Whether text starts as start_line would start it. */
static bool starts_as_reject(const char *text) {
    const char *line = strstr(text, "\"line\":");
    const char *kind = line ? strstr(line, ",\"kind\":\"") : NULL;
    const char *reason = kind ? strstr(kind, "\",\"reason\":\"") : NULL;
    return reason && !memchr(text, '\n', (size_t)(reason - text)) &&
           (line == text + 1 || strncmp(text, "{\"file\":", 8) == 0);
}

static bool holds_other_data(const char *path) {
    char start[RECOGNISED_WITHIN + 1] = {0};
    struct stat file;
    if (stat(path, &file) || !S_ISREG(file.st_mode) || file.st_size == 0) return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return true;
    int cause = gk_read_at(fd, start, gk_min((size_t)file.st_size, RECOGNISED_WITHIN), 0);
    close(fd);
    return cause || !starts_as_reject(start);
}

gk_status gk_rejects_open(gk_builder *builder, gk_error *error) {
    const char *path = builder->options.rejects;
    if (!path) return GK_OK;
    gk_status status = gk_atomic_file_open(
        &builder->rejects, path, builder->options.force || !holds_other_data(path), error);
    if (status || !builder->writer ||
        !gk_atomic_files_collide(&builder->store_file, &builder->rejects))
        return status;
    return gk_fail(error, GK_INVALID, "%s cannot be both the store and the rejects",
                   builder->store_file.path);
}

void gk_rejects_init(gk_rejects *rejects, gk_builder *builder) {
    *rejects = (gk_rejects){builder, .text.budget = &builder->workspace.budget,
                            .lines.budget = &builder->workspace.budget};
    rejects->json.out = &rejects->lines;
}

void gk_rejects_release(gk_rejects *rejects) {
    gk_buf_release(&rejects->text);
    gk_buf_release(&rejects->lines);
}

/* JSON has no way to hold bytes that are not UTF-8, so those are spelled \xNN. */
static void add_member(gk_rejects *rejects, const char *name, gk_bytes text) {
    gk_buf spelled = {.budget = rejects->lines.budget};
    for (size_t valid; (valid = gk_text_valid_prefix(text)) < text.size;) {
        gk_buf_add(&spelled, text.data, valid);
        gk_buf_format(&spelled, "\\x%02X", text.data[valid]);
        text = gk_bytes_after(text, valid + 1);
    }
    gk_buf_add_bytes(&spelled, text);
    gk_json_write_key(&rejects->json, name);
    gk_json_write_string(&rejects->json, gk_buf_bytes(&spelled));
    rejects->lines.failed |= spelled.failed;
    gk_buf_release(&spelled);
}

static void add_reason(gk_rejects *rejects, const gk_located_problem *problem) {
    if (problem->column) add_member(rejects, "column", gk_bytes_of(problem->column));
    gk_json_add_text(&rejects->json, "kind", gk_problem_kind_name(problem->record.kind));
    rejects->text.size = 0;
    gk_format_problem(&rejects->text, rejects->builder, &problem->record);
    add_member(rejects, "reason", gk_buf_bytes(&rejects->text));
}

static void start_line(gk_rejects *rejects, const gk_located_problem *problem) {
    rejects->in_row = true;
    rejects->row_id = problem->record.origin.row_id;
    gk_json_begin_object(&rejects->json);
    if (problem->file) add_member(rejects, "file", gk_bytes_of(problem->file));
    gk_json_add_count(&rejects->json, "line", gk_row_line(rejects->builder, rejects->row_id));
    add_reason(rejects, problem);
    rejects->has_more = false;
}

static void continue_line(gk_rejects *rejects, const gk_located_problem *problem) {
    if (!rejects->has_more) gk_json_add_array(&rejects->json, "more");
    gk_json_begin_object(&rejects->json);
    add_reason(rejects, problem);
    gk_json_end_object(&rejects->json);
    rejects->has_more = true;
}

static gk_status flush_lines(gk_rejects *rejects, gk_error *error) {
    const gk_atomic_file *file = &rejects->builder->rejects;
    gk_status status = gk_buf_check(&rejects->lines, error);
    int cause =
        status ? 0
               : gk_write_at(file->fd, rejects->lines.data, rejects->lines.size, rejects->written);
    rejects->written += rejects->lines.size;
    rejects->lines.size = 0;
    return cause ? gk_fail_system(error, cause, "cannot write %s", file->path) : status;
}

static gk_status end_line(gk_rejects *rejects, gk_error *error) {
    const gk_front_end *front = rejects->builder->front_end;
    if (rejects->has_more) gk_json_end_array(&rejects->json);
    if (front) {
        rejects->text.size = 0;
        gk_status status = front->raw_row(front->context, rejects->row_id, &rejects->text, error);
        if (!status) status = gk_buf_check(&rejects->text, error);
        if (status) return status;
        add_member(rejects, "row", gk_buf_bytes(&rejects->text));
    }
    gk_json_end_object(&rejects->json);
    gk_json_end_line(&rejects->json);
    return rejects->lines.size >= FLUSH_SIZE ? flush_lines(rejects, error) : GK_OK;
}

gk_status gk_rejects_add(gk_rejects *rejects, const gk_located_problem *problem, gk_error *error) {
    if (rejects->builder->rejects.fd < 0) return GK_OK;
    bool same_row = rejects->in_row && rejects->row_id == problem->record.origin.row_id;
    gk_status status = rejects->in_row && !same_row ? end_line(rejects, error) : GK_OK;
    if (status) return status;
    (same_row ? continue_line : start_line)(rejects, problem);
    return gk_buf_check(&rejects->text, error);
}

gk_status gk_rejects_publish(gk_rejects *rejects, gk_error *error) {
    if (rejects->builder->rejects.fd < 0) return GK_OK;
    gk_status status = rejects->in_row ? end_line(rejects, error) : GK_OK;
    if (!status) status = flush_lines(rejects, error);
    return status ? status : gk_atomic_file_publish(&rejects->builder->rejects, error);
}
