#include "mapping/load/derive.h"

enum {
    MOST_ROWS = 1 << 24,
    ENOUGH_VALUES = 256 * 1024,  /* bytes that the steps have made */
    ENOUGH_WEIGHT = 1024 * 1024, /* bytes that the rules may make */
    FEW_RULES = 16,              /* So many may each copy a whole batch of the source. */
    ROW_WEIGHT = 64,             /* what a rule keeps of a row beside its values */
};

/* Returns the fields of a column that no step gives, or NULL if the batch lacks it. */
static const gk_field *input_column(const gk_rows *rows, size_t column) {
    const gk_source_schema *schema = rows->schema;
    if (column >= schema->given) column -= gk_column_names_count(&schema->names) - schema->given;
    return column < rows->input->width ? rows->input->columns[column] : NULL;
}

static bool is_derived(const gk_rows *rows, size_t column) {
    return column >= rows->schema->given && column < gk_column_names_count(&rows->schema->names);
}

gk_field gk_row_field(const gk_rows *rows, size_t column, size_t row) {
    if (is_derived(rows, column))
        return rows->derived[(column - rows->schema->given) * rows->capacity + row];
    const gk_field *fields = input_column(rows, column);
    return fields ? fields[gk_row_parent(rows, row)] : gk_absent_field();
}

const gk_field *gk_row_fields(const gk_rows *rows, size_t column, gk_selection selection,
                              gk_arena *arena) {
    if (is_derived(rows, column))
        return &rows->derived[(column - rows->schema->given) * rows->capacity];
    const gk_field *fields = input_column(rows, column);
    if (fields && !rows->parents) return fields;
    gk_field *gathered = gk_arena_take(arena, rows->count, sizeof *gathered);
    for (size_t i = 0; gathered && i < selection.count; i++) {
        size_t row = selection.rows[i];
        gathered[row] = fields ? fields[rows->parents[row]] : gk_absent_field();
    }
    return gathered;
}

void gk_deriver_init(gk_deriver *deriver, gk_budget *budget) {
    *deriver = (gk_deriver){.schema_space.budget = budget, .batch_space.budget = budget};
    gk_eval_init(&deriver->eval, budget);
    deriver->eval.strict = deriver->eval.json.non_finite = true;
}

void gk_deriver_release(gk_deriver *deriver) {
    gk_eval_release(&deriver->eval);
    gk_arena_release(&deriver->schema_space);
    gk_arena_release(&deriver->batch_space);
}

gk_status gk_deriver_start(gk_deriver *deriver, const gk_source_schema *schema, gk_error *error) {
    const gk_source *source = schema->source->plan;
    gk_arena *space = &deriver->schema_space;
    gk_eval *eval = &deriver->eval;
    eval->error = error;
    if (deriver->schema == schema) return GK_OK;
    gk_arena_reset(space);
    deriver->schema = schema;
    deriver->current = gk_arena_alloc(space, source->step_count, sizeof *deriver->current);
    eval->slots = gk_arena_alloc(space, source->slot_count, sizeof *eval->slots);
    eval->text_columns = !gk_source_is_json(source);
    eval->numbers = source->numbers;
    eval->numbers.ambiguous_point = schema->semicolons;
    eval->dates = source->dates;
    eval->dates.zones = &eval->zones;
    return space->failed ? gk_fail_memory(error, space->budget) : GK_OK;
}

/* What the rows of the current parent are made for. */
typedef enum { WITH_OTHERS, TO_CHECK, TO_STORE } row_use;

typedef struct {
    gk_deriver *deriver;
    gk_eval *eval;
    const gk_source *source;
    const gk_row_visitor *visitor;
    size_t width; /* of the steps' columns */

    gk_rows rows; /* those made so far, in the arrays that follow */
    uint16_t *parents;
    gk_field *derived;
    uint32_t *elements;
    uint64_t *lackings;
    uint32_t *all_positions;
    size_t weight; /* of all those rows, for one rule */

    /* The rest is of the current parent. */
    size_t parent;
    row_use purpose;
    uint32_t made;
    size_t parent_weight; /* once it has made a row */
    size_t steps_weight;  /* of the steps' columns so far */
    uint64_t lacking;
    uint32_t positions[GK_MAX_EACHES];
    bool overflowed; /* Its rows do not fit in the batch. */
    bool failed;     /* A step has failed, as the evaluator's error says. */
    const char *failed_column;
} derivation;

/* A weight is about the number of bytes that a rule needs to convert something. Counting stops
 * where one row alone would fill a batch. */
static size_t value_weight(const gk_value *value) {
    size_t weight = sizeof *value;
    if (value->type == GK_STRING || value->type == GK_JSON) return weight + value->as.string.size;
    size_t count = gk_type_has_items(value->type) ? gk_item_count(value) : 0;
    for (size_t i = 0; i < count && weight < ENOUGH_WEIGHT; i++)
        weight += value_weight(&value->as.list.items[i]);
    return weight;
}

/* No rule keeps anything of an absent field. */
static size_t field_weight(const gk_field *field) {
    if (gk_field_is_absent(field)) return 0;
    return field->kind == GK_FIELD_VALUE ? value_weight(&gk_field_box_of(field)->value)
                                         : sizeof *field + field->size;
}

static size_t input_weight(const gk_rows *rows, size_t parent) {
    const gk_batch *input = rows->input;
    size_t weight = ROW_WEIGHT;
    for (size_t i = 0; i < (input->present ? input->present_count : input->width); i++) {
        size_t column = input->present ? input->present[i] : i;
        if (column >= rows->schema->given || !rows->schema->columns[column].only_read)
            weight += field_weight(&input->columns[column][parent]);
    }
    return weight;
}

static bool is_full(const derivation *job) {
    return job->rows.count == job->rows.capacity ||
           job->weight * job->source->rule_count >= ENOUGH_WEIGHT;
}

static void set_column(derivation *job, size_t column, const gk_value *value) {
    const gk_source_schema *schema = job->rows.schema;
    job->deriver->current[column] = gk_field_of(&job->eval->arena, value, (gk_bytes){0});
    if (!schema->columns[schema->given + column].only_read)
        job->steps_weight += field_weight(&job->deriver->current[column]);
}

static gk_status flush(derivation *job) {
    job->rows.only_checking = job->purpose == TO_CHECK;
    gk_status status =
        job->rows.count ? job->visitor->visit(job->visitor->context, &job->rows, job->deriver->bad)
                        : GK_OK;
    job->rows.count = job->weight = 0;
    return status;
}

static gk_status fail_row(derivation *job, const char *column) {
    gk_status status = job->eval->error->status;
    job->failed = status == GK_BAD_DATA;
    job->failed_column = column;
    return status;
}

static gk_status add_row(derivation *job) {
    size_t row = job->rows.count;
    size_t eaches = job->source->each_count;
    if (job->made >= gk_min(MOST_ROWS, UINT32_MAX / gk_max(job->source->rule_count, 1))) {
        gk_error_set(
            job->eval->error, GK_BAD_DATA,
            "each makes more than 16 million rows of this one, which is the limit; split it");
        return fail_row(job, NULL);
    }
    if (job->eval->arena.failed) return gk_fail_memory(job->eval->error, job->eval->arena.budget);
    if (job->made == 0) job->parent_weight = input_weight(&job->rows, job->parent);
    job->weight += job->parent_weight + job->steps_weight;
    job->rows.count++;
    job->parents[row] = (uint16_t)job->parent;
    for (size_t i = 0; i < job->width; i++)
        job->derived[i * job->rows.capacity + row] = job->deriver->current[i];
    if (eaches == 0) return GK_OK;
    job->elements[row] = job->made++;
    job->lackings[row] = job->lacking;
    memcpy(job->all_positions + row * eaches, job->positions, eaches * sizeof *job->positions);
    return GK_OK;
}

static gk_status run_steps(derivation *job, const gk_step *step, size_t column);

/* Passes on a batch that is full in the middle of a parent, and frees the values made since `mark`.
 */
static gk_status make_room(derivation *job, const gk_arena *mark) {
    gk_arena *arena = &job->eval->arena;
    if (!is_full(job) && gk_arena_size(arena) - gk_arena_size(mark) < 4 * ENOUGH_VALUES)
        return GK_OK;
    job->overflowed = job->purpose == WITH_OTHERS;
    if (job->overflowed) return GK_DONE;
    gk_status status = flush(job);
    gk_arena_rewind(arena, mark);
    return status;
}

/* What is no list counts as a list of itself. */
static gk_status run_each(derivation *job, const gk_step *step, size_t column) {
    gk_value *slot = &job->eval->slots[step->slot];
    gk_value list = *slot;
    size_t count = list.type == GK_LIST ? list.as.list.count : list.type != GK_NULL;
    uint64_t lacked = job->lacking;
    size_t weight = job->steps_weight;
    gk_arena mark = job->eval->arena;
    gk_status status = GK_OK;
    job->lacking |= (uint64_t)(count == 0) << step->each;
    for (size_t i = 0; !status && i < gk_max(count, 1); i++) {
        if (list.type == GK_LIST)
            *slot = count ? list.as.list.items[i] : (gk_value){.type = GK_NULL};
        job->steps_weight = weight;
        set_column(job, column, slot);
        job->positions[step->each] = (uint32_t)i;
        status = run_steps(job, step + 1, column + 1);
        if (!status) status = make_room(job, &mark);
    }
    job->lacking = lacked;
    return status;
}

/* Returns whether a filter that gave null did so only for want of an element. */
static bool lacks_only_element(const derivation *job, const gk_step *filter, const gk_expr *part) {
    gk_truth truth;
    if (part->kind == GK_EXPR_AND)
        return lacks_only_element(job, filter, part->arguments[0]) &&
               lacks_only_element(job, filter, part->arguments[1]);
    for (const gk_step *step = job->source->steps; step < filter; step++)
        if (step->elements & job->lacking && step->name && gk_expr_uses(part, step->name))
            return true;
    return gk_evaluate_truth(job->eval, part, &truth) && truth == GK_TRUE;
}

static bool evaluate_let(gk_eval *eval, const gk_step *step, gk_value *value) {
    gk_truth truth;
    if (!step->is_test) return gk_evaluate(eval, step->expr, value);
    return gk_evaluate_truth(eval, step->expr, &truth) && gk_set_truth(value, truth == GK_TRUE);
}

static gk_status run_steps(derivation *job, const gk_step *step, size_t column) {
    gk_eval *eval = job->eval;
    for (; step < job->source->steps + job->source->step_count; step++) {
        gk_value *slot = &eval->slots[step->slot];
        gk_truth truth = GK_TRUE;
        if (step->kind == GK_STEP_WHERE ? !gk_evaluate_truth(eval, step->expr, &truth)
                                        : !evaluate_let(eval, step, slot)) {
            gk_error_prefix(eval->error, "at %s, ", step->where);
            return fail_row(job, step->is_test ? NULL : step->name);
        }
        if (truth == GK_FALSE ||
            (truth == GK_UNKNOWN && !(job->lacking && lacks_only_element(job, step, step->expr))))
            return GK_OK;
        if (step->kind == GK_STEP_EACH) return run_each(job, step, column);
        if (step->kind == GK_STEP_LET) set_column(job, column++, slot);
    }
    return add_row(job);
}

/* Makes the rows of the current parent. A step's failure, or a full batch, is no failure here. */
static gk_status run_parent(derivation *job, row_use purpose) {
    const gk_batch *input = job->rows.input;
    const gk_source_schema *schema = job->rows.schema;
    gk_eval *eval = job->eval;
    for (size_t i = 0; i < job->source->input_count; i++) {
        const gk_field *fields = input_column(&job->rows, schema->inputs[i]);
        gk_value *slot = &eval->slots[job->source->inputs[i].slot];
        if (!fields)
            slot->type = GK_NULL;
        else if (fields[job->parent].size && gk_field_is_text(&fields[job->parent]))
            gk_value_set_text(slot, gk_field_bytes(&fields[job->parent]));
        else
            *slot = gk_field_value(&fields[job->parent]);
    }
    eval->row = input->objects ? input->objects[job->parent] : (gk_bytes){0};
    eval->place[0] = gk_row_id_file(input->row_ids[job->parent]) - schema->source->first_file + 1;
    eval->place[1] = gk_row_id_line(input->row_ids[job->parent]);
    job->purpose = purpose;
    job->made = 0;
    job->steps_weight = 0;
    job->overflowed = job->failed = false;
    gk_status status = run_steps(job, job->source->steps, 0);
    return job->overflowed || job->failed ? GK_OK : status;
}

/* Reports a step's failure, unless a row before it has made the parent bad already. */
static gk_status reject_parent(derivation *job) {
    const gk_row_visitor *visitor = job->visitor;
    bool *bad = &job->deriver->bad[job->parent];
    char reason[sizeof job->eval->error->message];
    memcpy(reason, job->eval->error->message, sizeof reason);
    gk_status status = job->purpose == TO_CHECK ? flush(job) : GK_OK;
    if (!status && !*bad && visitor->reject)
        status = visitor->reject(visitor->context, job->rows.input->row_ids[job->parent],
                                 job->failed_column, reason);
    *bad = true;
    return status;
}

static gk_status end_batch(derivation *job) {
    gk_status status = flush(job);
    gk_arena_reset(&job->eval->arena);
    return status;
}

/* Makes the rows of a parent in batches of their own. */
static gk_status run_alone(derivation *job) {
    gk_status status = run_parent(job, TO_CHECK);
    if (!status && job->failed) status = reject_parent(job);
    if (!status) status = end_batch(job);
    if (status || job->deriver->bad[job->parent]) return status;
    status = run_parent(job, TO_STORE);
    return status ? status : end_batch(job);
}

static gk_status add_parent(derivation *job) {
    size_t start = job->rows.count;
    gk_status status = run_parent(job, WITH_OTHERS);
    if (status) return status;
    if (job->failed && job->rows.count == start) return reject_parent(job);
    if (!job->failed && !job->overflowed) return GK_OK;
    job->rows.count = start;
    bool may_fit_alone = job->overflowed && start > 0;
    status = end_batch(job);
    return status ? status : may_fit_alone ? add_parent(job) : run_alone(job);
}

static bool allocate_rows(derivation *job) {
    const gk_batch *input = job->rows.input;
    gk_arena *arena = &job->deriver->batch_space;
    size_t eaches = job->source->each_count;
    size_t capacity = job->rows.capacity =
        gk_batch_capacity((input->present ? input->present_count : input->width) + job->width);
    gk_arena_reset(arena);
    job->rows.parents = job->parents = gk_arena_take(arena, capacity, sizeof *job->parents);
    job->rows.derived = job->derived =
        gk_arena_take(arena, capacity * job->width, sizeof *job->derived);
    if (eaches == 0) return !arena->failed;
    job->rows.elements = job->elements = gk_arena_take(arena, capacity, sizeof *job->elements);
    job->rows.lacking = job->lackings = gk_arena_take(arena, capacity, sizeof *job->lackings);
    job->rows.positions = job->all_positions =
        gk_arena_take(arena, capacity * eaches, sizeof *job->all_positions);
    return !arena->failed;
}

gk_status gk_derive(gk_deriver *deriver, const gk_batch *input, const gk_row_visitor *visitor) {
    const gk_source_schema *schema = deriver->schema;
    derivation job = {deriver,
                      &deriver->eval,
                      schema->source->plan,
                      visitor,
                      gk_column_names_count(&schema->names) - schema->given,
                      .rows = {schema, .input = input}};
    memset(deriver->bad, 0, input->count * sizeof *deriver->bad);
    if (job.source->step_count == 0 && job.source->rule_count <= FEW_RULES) {
        job.rows.count = input->count;
        return flush(&job);
    }
    if (!allocate_rows(&job)) return gk_fail_memory(job.eval->error, deriver->batch_space.budget);
    gk_status status = GK_OK;
    for (; !status && job.parent < input->count; job.parent++) {
        size_t before = gk_arena_size(&job.eval->arena);
        status = add_parent(&job);
        size_t after = gk_arena_size(&job.eval->arena);
        if (!status && (is_full(&job) || (after > before && after > ENOUGH_VALUES)))
            status = end_batch(&job);
    }
    return status ? status : end_batch(&job);
}
