#include "builder/bad_rows/problem_list.h"

#include <stdio.h>

#include "base/text.h"
#include "builder/bad_rows/rejects.h"
#include "builder/internal.h"

enum {
    SHOWN = 5,         /* problems of a group */
    MOST_GROUPS = 100, /* past which a kind's problems are one group */
};

typedef struct {
    gk_builder *builder;
    gk_string_set groups;
    gk_buf text;
    gk_rejects rejects;
    gk_row_id row_id; /* of the last problem */
    bool tolerated;   /* whether all of that row's problems so far are */
    char part[16];    /* stands for the file of a row that a program has added in a part */
} report_job;

static gk_located_problem locate(report_job *job, const gk_record *record) {
    const gk_builder *builder = job->builder;
    const gk_front_end *front = builder->front_end;
    gk_located_problem problem = {.record = gk_problem_load(builder, record)};
    if (front) {
        problem.file = front->file(front->context, problem.record.origin.row_id);
        problem.source = front->source(front->context, problem.record.origin.row_id);
        problem.column = front->observe(front->context, &problem.record);
    } else if (gk_row_id_file(problem.record.origin.row_id)) {
        snprintf(job->part, sizeof job->part, "part %zu",
                 gk_row_id_file(problem.record.origin.row_id));
        problem.file = job->part;
    }
    if (problem.record.column && *problem.record.column) problem.column = problem.record.column;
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

static gk_problem_group *group_of(report_job *job, const gk_located_problem *problem) {
    gk_owned_report *report = job->builder->report;
    gk_problem_kind kind = problem->record.kind;
    const char *source = problem->source;
    const char *column = problem->column;
    size_t count = gk_string_set_count(&job->groups);
    if (count >= MOST_GROUPS &&
        gk_string_set_find(&job->groups, group_name(&job->text, kind, source, column)) ==
            GK_NO_NAME)
        source = column = NULL;
    uint32_t number = gk_string_set_add(&job->groups, group_name(&job->text, kind, source, column));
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

static void show(report_job *job, gk_problem_group *group, const gk_located_problem *problem) {
    gk_owned_report *report = job->builder->report;
    gk_row_id row_id = problem->record.origin.row_id;
    job->text.size = 0;
    gk_format_row_location(&job->text, job->builder, row_id);
    gk_buf_add_text(&job->text, ": ");
    if (problem->column)
        gk_buf_format(&job->text, "column %s: ", gk_quote_name(problem->column).text);
    gk_format_problem(&job->text, job->builder, &problem->record);
    ((gk_problem *)group->first)[group->first_count++] =
        (gk_problem){gk_report_text(report, problem->file), gk_row_line(job->builder, row_id),
                     gk_report_text(report, gk_buf_text(&job->text))};
}

/* A row is tolerated if all its problems are. */
static void count_row(report_job *job, const gk_problem_record *problem) {
    gk_report *report = &job->builder->report->report;
    const gk_front_end *front = job->builder->front_end;
    bool tolerated = front && front->tolerance.kinds >> problem->kind & 1;
    bool same_row = report->bad_rows && job->row_id == problem->origin.row_id;
    job->row_id = problem->origin.row_id;
    report->bad_rows += !same_row;
    report->tolerated_rows -= same_row && job->tolerated;
    job->tolerated = tolerated && (!same_row || job->tolerated);
    report->tolerated_rows += job->tolerated;
}

static gk_status report_problem(report_job *job, const gk_record *record, gk_error *error) {
    gk_located_problem problem = locate(job, record);
    gk_problem_group *group = group_of(job, &problem);
    if (!group) return gk_fail_memory(error, job->text.budget);
    if (group->count++ < SHOWN) show(job, group, &problem);
    count_row(job, &problem.record);
    gk_status status = gk_buf_check(&job->text, error);
    return status ? status : gk_rejects_add(&job->rejects, &problem, error);
}

static gk_status report_group(void *context, unsigned worker, const gk_record_group *group,
                              gk_buf *output, gk_error *error) {
    (void)worker;
    (void)output;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < group->count; i++)
        status = report_problem(context, &group->records[i], error);
    return status;
}

gk_status gk_problems_report(gk_builder *builder, gk_error *error) {
    report_job job = {.builder = builder, .text.budget = &builder->workspace.budget};
    gk_scan_options options = {report_group, &job, .serial = true};
    gk_string_set_init(&job.groups, &builder->workspace.budget);
    gk_rejects_init(&job.rejects, builder);
    gk_status status = gk_sinks_close(builder, GK_PROBLEMS, error);
    uint64_t count = gk_sorter_count(&builder->sorters[GK_PROBLEMS]);
    if (!status && count)
        status = gk_meter_start(&builder->workspace.meter, "listing bad rows", count, error);
    if (!status) status = gk_sorted_scan(&builder->sorters[GK_PROBLEMS], &options, error);
    if (!status) status = gk_rejects_publish(&job.rejects, error);
    gk_string_set_release(&job.groups);
    gk_buf_release(&job.text);
    gk_rejects_release(&job.rejects);
    return status;
}
