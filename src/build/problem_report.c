/* Goes through the problems in input order: counts them, keeps the first few of each group for the
 * report, and writes every bad row to the rejects. */
#include <inttypes.h>

#include "base/text.h"
#include "build/drain.h"
#include "build/problem.h"
#include "value/print.h"

enum {
    SHOWN = 5,         /* problems of a group */
    MOST_GROUPS = 100, /* past which a kind's problems are one group */
    FLUSH_SIZE = 64 * 1024,
};

typedef struct {
    gk_builder *builder;
    gk_names groups;
    gk_buf text;
    gk_buf row;
    gk_buf lines; /* of the rejects, not yet written */
    uint64_t written;
    bool in_row;
    bool has_more;  /* whether the open row has had a second problem */
    bool tolerated; /* whether its problems so far all are */
    gk_place place;
} reporting;

typedef struct {
    gk_noted_problem noted;
    const char *file;
    const char *source;
    const char *column;
} located_problem;

static located_problem locate(const gk_builder *builder, const gk_record *record) {
    const gk_front_end *front = builder->front_end;
    located_problem problem = {.noted = gk_problem_load(builder, record)};
    if (front) {
        problem.file = front->file(front->context, problem.noted.mention.place);
        problem.source = front->source(front->context, problem.noted.mention.place);
        problem.column = front->observe(front->context, &problem.noted);
    }
    if (problem.noted.column && *problem.noted.column) problem.column = problem.noted.column;
    return problem;
}

static gk_bytes group_name(gk_buf *text, gk_problem_kind kind, const char *source,
                           const char *column) {
    text->size = 0;
    gk_buf_add_byte(text, (uint8_t)kind);
    gk_buf_add_sized(text, gk_bytes_of(source ? source : ""));
    gk_buf_add_text(text, column ? column : "");
    return gk_buf_bytes(text);
}

static gk_problem_group *group_of(reporting *job, const located_problem *problem) {
    gk_owned_report *report = job->builder->report;
    gk_problem_kind kind = problem->noted.kind;
    const char *source = problem->source;
    const char *column = problem->column;
    size_t count = gk_names_count(&job->groups);
    if (count >= MOST_GROUPS &&
        gk_names_find(&job->groups, group_name(&job->text, kind, source, column)) == GK_NO_NAME)
        source = column = NULL;
    uint32_t number = gk_names_add(&job->groups, group_name(&job->text, kind, source, column));
    if (number == count) {
        gk_problem_group group = {gk_problem_kind_name(kind), gk_report_text(report, source),
                                  gk_report_text(report, column),
                                  .first =
                                      gk_arena_alloc(&report->arena, SHOWN, sizeof(gk_problem))};
        gk_buf_add(&report->problems, &group, sizeof group);
    }
    if (number == GK_NO_NAME || job->text.failed || report->arena.failed || report->problems.failed)
        return NULL;
    return &GK_ITEMS(gk_problem_group, &report->problems)[number];
}

static void show(reporting *job, gk_problem_group *group, const located_problem *problem) {
    gk_owned_report *report = job->builder->report;
    gk_place place = problem->noted.mention.place;
    job->text.size = 0;
    gk_place_word(&job->text, job->builder, place);
    gk_buf_add_text(&job->text, ": ");
    if (problem->column)
        gk_buf_format(&job->text, "column %s: ", gk_quote_name(problem->column).text);
    gk_problem_word(&job->text, job->builder, &problem->noted);
    ((gk_problem *)group->first)[group->first_count++] = (gk_problem){
        gk_report_text(report, problem->file), gk_place_physical_line(job->builder, place),
        gk_report_text(report, gk_buf_text(&job->text))};
}

/* JSON has no way to hold bytes that are not UTF-8, so those are spelled \xNN. */
static void add_member(reporting *job, const char *name, gk_bytes text) {
    gk_buf spelled = {.budget = job->lines.budget};
    for (size_t valid; (valid = gk_text_valid_prefix(text)) < text.size;) {
        gk_buf_add(&spelled, text.data, valid);
        gk_buf_format(&spelled, "\\x%02X", text.data[valid]);
        text = gk_bytes_after(text, valid + 1);
    }
    gk_buf_add_bytes(&spelled, text);
    gk_buf_format(&job->lines, "\"%s\":", name);
    gk_print_json_string(&job->lines, gk_buf_bytes(&spelled));
    job->lines.failed |= spelled.failed;
    gk_buf_release(&spelled);
}

static void add_reason(reporting *job, const located_problem *problem) {
    if (problem->column) add_member(job, "column", gk_bytes_of(problem->column));
    gk_buf_format(&job->lines, "%s\"kind\":\"%s\",", problem->column ? "," : "",
                  gk_problem_kind_name(problem->noted.kind));
    job->text.size = 0;
    gk_problem_word(&job->text, job->builder, &problem->noted);
    add_member(job, "reason", gk_buf_bytes(&job->text));
}

static void start_line(reporting *job, const located_problem *problem) {
    gk_buf_add_byte(&job->lines, '{');
    if (problem->file) add_member(job, "file", gk_bytes_of(problem->file));
    gk_buf_format(&job->lines, "%s\"line\":%" PRIu64 ",", problem->file ? "," : "",
                  gk_place_physical_line(job->builder, job->place));
    add_reason(job, problem);
    job->has_more = false;
}

static void continue_line(reporting *job, const located_problem *problem) {
    gk_buf_add_text(&job->lines, job->has_more ? ",{" : ",\"more\":[{");
    add_reason(job, problem);
    gk_buf_add_byte(&job->lines, '}');
    job->has_more = true;
}

static gk_status flush_lines(reporting *job, gk_error *error) {
    const gk_draft *rejects = &job->builder->rejects;
    gk_status status = gk_buf_check(&job->lines, error);
    int cause =
        status ? 0 : gk_write_at(rejects->fd, job->lines.data, job->lines.size, job->written);
    job->written += job->lines.size;
    job->lines.size = 0;
    return cause ? gk_fail_system(error, cause, "cannot write %s", rejects->path) : status;
}

static gk_status end_line(reporting *job, gk_error *error) {
    const gk_front_end *front = job->builder->front_end;
    if (job->has_more) gk_buf_add_byte(&job->lines, ']');
    if (front) {
        job->row.size = 0;
        gk_status status = front->raw_row(front->context, job->place, &job->row, error);
        if (!status) status = gk_buf_check(&job->row, error);
        if (status) return status;
        gk_buf_add_byte(&job->lines, ',');
        add_member(job, "row", gk_buf_bytes(&job->row));
    }
    gk_buf_add_text(&job->lines, "}\n");
    return job->lines.size >= FLUSH_SIZE ? flush_lines(job, error) : GK_OK;
}

static void count_row(reporting *job, gk_problem_kind kind, bool same_row) {
    gk_report *report = &job->builder->report->report;
    const gk_front_end *front = job->builder->front_end;
    bool tolerated = front && front->tolerance.kinds >> kind & 1;
    report->bad_rows += !same_row;
    report->tolerated_rows -= same_row && job->tolerated;
    job->tolerated = tolerated && (!same_row || job->tolerated);
    report->tolerated_rows += job->tolerated;
}

static gk_status report_problem(reporting *job, const gk_record *record, gk_error *error) {
    bool rejecting = job->builder->rejects.fd >= 0;
    located_problem problem = locate(job->builder, record);
    gk_problem_group *group = group_of(job, &problem);
    if (!group) return gk_fail_memory(error, job->text.budget);
    if (group->count++ < SHOWN) show(job, group, &problem);
    bool same_row = job->in_row && job->place == problem.noted.mention.place;
    gk_status status = rejecting && job->in_row && !same_row ? end_line(job, error) : GK_OK;
    job->in_row = true;
    job->place = problem.noted.mention.place;
    count_row(job, problem.noted.kind, same_row);
    if (rejecting) (same_row ? continue_line : start_line)(job, &problem);
    return status ? status : gk_buf_check(&job->text, error);
}

static gk_status report_group(void *context, gk_worker *worker, const gk_group *group,
                              gk_error *error) {
    (void)worker;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < group->count; i++)
        status = report_problem(context, &group->records[i], error);
    return status;
}

static gk_status finish_rejects(reporting *job, gk_error *error) {
    gk_status status = job->in_row ? end_line(job, error) : GK_OK;
    if (!status) status = flush_lines(job, error);
    return status ? status : gk_draft_publish(&job->builder->rejects, error);
}

gk_status gk_problems_report(gk_builder *builder, gk_error *error) {
    gk_buf empty = {.budget = &builder->budget};
    reporting job = {.builder = builder, .text = empty, .row = empty, .lines = empty};
    gk_drain_plan plan = {GK_PROBLEMS, .serial = true, .encode = report_group, .context = &job};
    gk_names_init(&job.groups, &builder->budget);
    gk_status status = gk_sinks_close(builder, GK_PROBLEMS, error);
    uint64_t count = gk_sorter_count(&builder->sorters[GK_PROBLEMS]);
    if (!status && count)
        status = gk_meter_start(&builder->meter, "listing bad rows", count, error);
    if (!status) status = gk_drain(builder, &plan, error);
    if (!status && builder->rejects.fd >= 0) status = finish_rejects(&job, error);
    gk_names_release(&job.groups);
    gk_buf_release(&job.text);
    gk_buf_release(&job.row);
    gk_buf_release(&job.lines);
    return status;
}
