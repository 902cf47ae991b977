#include "mapping/spec/steps.h"

#include "base/text.h"

typedef struct {
    gk_decoder *dec;
    gk_compiler *compiler;
    gk_source *source;
    const gk_step_text *written;
    gk_expr **exprs; /* parallel to `written`; NULL once the step has been added */
    size_t count;
    gk_buf inputs;     /* gk_step_input */
    const char *where; /* the location of the step that is being added */
} step_compiler;

/* Reports the compiler's error at the character of the expression where it arose. */
static void fail_in_expression(const step_compiler *job, const gk_yaml *node, gk_status status,
                               const gk_error *error) {
    gk_bytes text = gk_bytes_of(node->text);
    gk_bytes before = {text.data, gk_min(job->compiler->offset, text.size)};
    gk_yaml character = *node;
    if (node->at.column && !memchr(text.data, '\n', text.size))
        character.at.column += gk_text_length(before) + !node->plain;
    if (status == GK_NO_MEMORY) job->dec->arena->failed = true;
    gk_decoder_check_memory(job->dec);
    gk_decoder_fail(job->dec, &character, "%s, at character %zu of %s", error->message,
                    gk_text_length(before) + 1, gk_quote(text).text);
}

/* Resolves a name to the latest step that gives it, and otherwise to a column of the files. */
static gk_status resolve_variable(void *context, gk_expr *variable, gk_error *error) {
    step_compiler *job = context;
    gk_source *source = job->source;
    gk_step *own = &source->steps[source->step_count];
    for (gk_step *step = own; step-- > source->steps;) {
        if (!step->name || strcmp(step->name, variable->name) != 0) continue;
        variable->slot = step->slot;
        own->elements |= step->elements;
        step->is_read = true;
        step->feeds_others |= own->name && !own->is_test;
        return GK_OK;
    }
    size_t i = 0;
    while (i < GK_LENGTH(gk_step_input, &job->inputs) &&
           strcmp(GK_ITEMS(gk_step_input, &job->inputs)[i].column, variable->name) != 0)
        i++;
    if (i == GK_LENGTH(gk_step_input, &job->inputs))
        gk_buf_add(&job->inputs, &(gk_step_input){variable->name, job->where, source->slot_count++},
                   sizeof(gk_step_input));
    if (job->inputs.failed) return gk_fail_memory(error, NULL);
    variable->slot = GK_ITEMS(gk_step_input, &job->inputs)[i].slot;
    return GK_OK;
}

static void add_step(step_compiler *job, size_t number) {
    const gk_step_text *written = &job->written[number];
    gk_source *source = job->source;
    gk_step *step = &source->steps[source->step_count];
    job->where = gk_decoder_where(job->dec, written->node);
    *step = (gk_step){written->kind,
                      written->name,
                      job->where,
                      job->exprs[number],
                      source->slot_count++,
                      written->is_test,
                      .each = source->each_count};
    if (written->kind == GK_STEP_EACH) step->elements = (uint64_t)1 << source->each_count++;
    job->exprs[number] = NULL;
    gk_error error;
    gk_status status =
        gk_expr_resolve(job->compiler, step->expr,
                        &(gk_scope){resolve_variable, job, &source->slot_count, true}, &error);
    if (status) fail_in_expression(job, written->node, status, &error);
    source->step_count++;
}

/* Returns whether a step uses a name that a step which is still to be added gives. A filter waits
 * for any such step. A let waits for earlier lets, and for an each unless that each iterates over
 * the let's own value. */
static bool must_wait(const step_compiler *job, size_t number) {
    const gk_step_text *own = &job->written[number];
    for (size_t i = 0; i < job->count; i++) {
        const gk_step_text *other = &job->written[i];
        if (i == number || !job->exprs[i] || !other->name ||
            !gk_expr_uses(job->exprs[number], other->name))
            continue;
        if (own->kind == GK_STEP_WHERE || i < number) return true;
        if (other->kind == GK_STEP_EACH && !gk_expr_uses(job->exprs[i], own->name)) return true;
    }
    return false;
}

/* Chooses the step to add next. Filters run as early as they can, so that the rows which they drop
 * cannot fail in other steps. An `each` runs as late as it can, so that only what depends on an
 * element is repeated. */
static size_t choose_next(const step_compiler *job) {
    static const gk_step_kind order[] = {GK_STEP_WHERE, GK_STEP_LET, GK_STEP_EACH};
    for (size_t k = 0; k < GK_COUNT(order); k++)
        for (size_t i = 0; i < job->count; i++)
            if (job->exprs[i] && job->written[i].kind == order[k] &&
                (order[k] == GK_STEP_EACH || !must_wait(job, i)))
                return i;
    return 0;
}

void gk_steps_compile(gk_decoder *dec, gk_compiler *compiler, const gk_step_text *written,
                      size_t count, gk_source *source) {
    step_compiler job = {
        dec,           compiler, source, written, gk_decoder_alloc(dec, count, sizeof(void *)),
        .count = count};
    source->steps = gk_decoder_alloc(dec, count, sizeof *source->steps);
    for (size_t i = 0; !dec->status && i < count; i++) {
        gk_error error;
        const char *text =
            gk_decode_text(dec, written[i].node,
                           "an expression, which needs quotes around it if it has brackets,");
        gk_status status =
            dec->status ? GK_OK : gk_expr_parse(compiler, gk_bytes_of(text), &job.exprs[i], &error);
        if (status) fail_in_expression(&job, written[i].node, status, &error);
    }
    while (!dec->status && source->step_count < count)
        add_step(&job, choose_next(&job));
    source->inputs = (void *)gk_arena_text(dec->arena, gk_buf_bytes(&job.inputs));
    source->input_count = GK_LENGTH(gk_step_input, &job.inputs);
    gk_decoder_check_memory(dec);
    gk_buf_release(&job.inputs);
}
