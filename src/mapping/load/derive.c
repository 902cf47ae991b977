#include "mapping/load/derive.h"

#include "base/text.h"
#include "source/query/result_file.h"

enum { MOST_ROWS = 1 << 24 };

static const uint8_t stand_in[GK_SLACK] = "*";

void gk_deriver_init(gk_deriver *deriver, gk_budget *budget) {
    *deriver = (gk_deriver){.space.budget = budget};
    gk_eval_init(&deriver->eval, budget);
    deriver->eval.strict = deriver->eval.json.non_finite = true;
}

void gk_deriver_release(gk_deriver *deriver) {
    gk_eval_release(&deriver->eval);
    gk_arena_release(&deriver->space);
}

gk_status gk_deriver_start(gk_deriver *deriver, const gk_source_schema *schema, gk_error *error) {
    const gk_source *source = schema->source->plan;
    size_t width = gk_column_names_count(&schema->heading);
    gk_eval *eval = &deriver->eval;
    eval->error = error;
    if (deriver->schema == schema) return GK_OK;
    gk_arena_reset(&deriver->space);
    deriver->schema = schema;
    deriver->fields = gk_arena_alloc(&deriver->space, width, sizeof *deriver->fields);
    deriver->values = gk_arena_alloc(&deriver->space, width, sizeof *deriver->values);
    deriver->json = gk_arena_alloc(&deriver->space, width, sizeof *deriver->json);
    eval->slots = gk_arena_alloc(&deriver->space, source->slot_count, sizeof *eval->slots);
    eval->row = (gk_bytes){0};
    eval->text_columns = !gk_source_is_json(source);
    eval->numbers = source->numbers;
    eval->numbers.ambiguous_point = gk_source_schema_has_semicolons(schema);
    eval->dates = source->dates;
    eval->dates.zones = &eval->zones;
    for (size_t i = 0; deriver->fields && i < width; i++)
        deriver->fields[i].data = stand_in;
    return deriver->space.failed ? gk_fail_memory(error, deriver->space.budget) : GK_OK;
}

bool gk_field_is_marker(const gk_source *source, gk_bytes text) {
    text = gk_text_trim(text);
    for (size_t i = 0; i < source->nulls.count; i++)
        if (gk_bytes_equal(text, gk_bytes_of(source->nulls.items[i]))) return true;
    return false;
}

static gk_status fault(gk_deriver *deriver, gk_problem_kind kind, const char *column) {
    gk_status status = deriver->eval.error->status;
    deriver->faulted = status == GK_BAD_DATA;
    deriver->fault_kind = kind;
    deriver->fault_column = column;
    return status;
}

/* The converter takes it that a field's text has no NUL. */
static void set_column(gk_deriver *deriver, size_t column, const gk_value *value) {
    gk_bytes text = value->type == GK_STRING ? gk_value_text(value)
                                             : (gk_bytes){stand_in, value->type != GK_NULL};
    bool typed =
        value->type == GK_STRING ? memchr(text.data, 0, text.size) != NULL : value->type != GK_NULL;
    deriver->fields[column] = (gk_field){text.data, (uint32_t)text.size,
                                         .quoted = value->type != GK_NULL, .typed = typed};
    if (typed) deriver->values[column] = *value;
}

/* The items of a list are copied, since an expression may share them. */
static void trim_text(gk_deriver *deriver, gk_value *value) {
    if (value->type == GK_STRING) gk_value_set_text(value, gk_text_trim(gk_value_text(value)));
    if (value->type != GK_LIST) return;
    gk_value *items = gk_arena_take(&deriver->eval.arena, value->as.list.count, sizeof *items);
    for (size_t i = 0; items && i < value->as.list.count; i++) {
        items[i] = value->as.list.items[i];
        if (items[i].type == GK_STRING) trim_text(deriver, &items[i]);
    }
    if (items) value->as.list.items = items;
}

void gk_deriver_set_member(gk_deriver *deriver, size_t column, gk_value value) {
    const gk_source *source = deriver->schema->source->plan;
    if (source->csv.rules.trim == GK_TRIM_BOTH) trim_text(deriver, &value);
    if (source->nulls.count && value.type != GK_STRING && deriver->json[column].data &&
        gk_field_is_marker(source, deriver->json[column]))
        value.type = GK_NULL;
    set_column(deriver, column, &value);
    /* Null markers apply only to text that does not count as being in quotes. */
    if (value.type == GK_STRING)
        deriver->fields[column].quoted =
            source->csv.rules.empty != GK_EMPTY_ABSENT && value.as.string.size == 0;
}

static bool take_member(void *context, gk_bytes name, gk_bytes text) {
    gk_deriver *deriver = context;
    uint32_t column = gk_string_set_find(&deriver->schema->source->keys, name);
    bool repeated = column != GK_NO_NAME && deriver->json[column].data;
    if (repeated) deriver->eval.json.fault = "the key before this is given twice";
    if (column != GK_NO_NAME) deriver->json[column] = text;
    return !repeated;
}

static gk_status fault_json(gk_deriver *deriver, gk_bytes line) {
    const gk_json_parser *json = &deriver->eval.json;
    if (!json->fault) return gk_fail_memory(deriver->eval.error, deriver->space.budget);
    gk_error_set(deriver->eval.error, GK_BAD_DATA,
                 "%s is not a JSON object: at byte %zu, %s; correct it%s", gk_quote(line).text,
                 (size_t)(json->rest.data - line.data) + 1, json->fault,
                 gk_bytes_start_with(line, gk_bytes_of("["))
                     ? ", or if the file is one array set format: json"
                     : "");
    return fault(deriver, GK_PROBLEM_MALFORMED, NULL);
}

static gk_status read_members(gk_deriver *deriver, gk_bytes line) {
    const gk_source_schema *schema = deriver->schema;
    gk_bytes types = schema->source->plan->query ? gk_row_cut_types(&line) : (gk_bytes){0};
    deriver->eval.row = line;
    memset(deriver->json, 0, schema->given * sizeof *deriver->json);
    if (!gk_json_visit_members(&deriver->eval.json, line, take_member, deriver))
        return fault_json(deriver, line);
    for (size_t i = 0; i < schema->given; i++) {
        gk_value value = {.type = GK_NULL};
        if (deriver->json[i].data && !gk_json_parse(&deriver->eval.json, deriver->json[i], &value))
            return fault_json(deriver, line);
        if (types.size && !gk_row_restore_type(&deriver->eval, &types, deriver->json[i], &value))
            return fault(deriver, GK_PROBLEM_VALUE, NULL);
        gk_deriver_set_member(deriver, i, value);
    }
    return deriver->eval.arena.failed ? gk_fail_memory(deriver->eval.error, deriver->space.budget)
                                      : GK_OK;
}

static gk_status read_groups(gk_deriver *deriver, gk_bytes line) {
    const gk_source_schema *schema = deriver->schema;
    const gk_csv_row_rules *rules = &schema->source->plan->csv.rules;
    gk_status status = gk_regex_match(schema->source->plan->pattern, line, 0,
                                      &deriver->eval.matcher, deriver->eval.error);
    if (status == GK_DONE)
        gk_error_set(deriver->eval.error, GK_BAD_DATA,
                     "%s does not match the source's pattern, which must cover the whole line",
                     gk_quote(line).text);
    if (status) return fault(deriver, GK_PROBLEM_MALFORMED, NULL);
    for (size_t i = 0; i < schema->given; i++) {
        gk_bytes text = gk_matcher_group(deriver->eval.matcher, line, schema->groups[i]);
        if (rules->trim == GK_TRIM_BOTH) text = gk_text_trim(text);
        deriver->fields[i] =
            (gk_field){text.data ? text.data : line.data, (uint32_t)text.size,
                       .quoted = text.data && !text.size && rules->empty == GK_EMPTY_TEXT};
    }
    return GK_OK;
}

static void load_inputs(gk_deriver *deriver, const gk_source *source) {
    for (size_t i = 0; i < source->input_count; i++) {
        size_t column = deriver->schema->inputs[i];
        const gk_field *field = &deriver->fields[column];
        gk_value *slot = &deriver->eval.slots[source->inputs[i].slot];
        if (field->typed)
            *slot = deriver->values[column];
        else if (gk_field_is_null(source, field))
            slot->type = GK_NULL;
        else
            gk_value_set_text(slot, gk_field_bytes(field));
    }
}

typedef struct {
    gk_deriver *deriver;
    const gk_step *end;
    gk_status (*visit)(void *context);
    void *context;
} walk;

static gk_status fault_step(gk_deriver *deriver, const gk_step *step) {
    gk_error_prefix(deriver->eval.error, "at %s, ", step->where);
    return fault(deriver, GK_PROBLEM_VALUE, step->is_test ? NULL : step->name);
}

static gk_status run_steps(const walk *job, const gk_step *step, size_t column);

/* What is no list counts as a list of itself. */
static gk_status run_each(const walk *job, const gk_step *step, size_t column) {
    gk_deriver *deriver = job->deriver;
    gk_value *slot = &deriver->eval.slots[step->slot];
    gk_value list = *slot;
    size_t count = list.type == GK_LIST ? list.as.list.count : list.type != GK_NULL;
    uint64_t lacked = deriver->lacking;
    gk_status status = GK_OK;
    deriver->lacking |= (uint64_t)(count == 0) << step->each;
    for (size_t i = 0; !status && i < gk_max(count, 1); i++) {
        if (list.type == GK_LIST)
            *slot = count ? list.as.list.items[i] : (gk_value){.type = GK_NULL};
        set_column(deriver, column, slot);
        deriver->positions[step->each] = (uint32_t)i;
        gk_arena mark = deriver->eval.arena;
        status = run_steps(job, step + 1, column + 1);
        gk_arena_rewind(&deriver->eval.arena, &mark);
    }
    deriver->lacking = lacked;
    return status;
}

static gk_status give_row(const walk *job) {
    gk_deriver *deriver = job->deriver;
    if (deriver->rows++ <
        gk_min(MOST_ROWS, UINT32_MAX / gk_max(deriver->schema->source->plan->rule_count, 1)))
        return job->visit(job->context);
    gk_error_set(deriver->eval.error, GK_BAD_DATA,
                 "each makes more than 16 million rows of this one, which is the limit; split it");
    return fault(deriver, GK_PROBLEM_VALUE, NULL);
}

/* Whether a filter that gave null did so only for want of an element. */
static bool lacks_only_element(gk_deriver *deriver, const gk_step *filter, const gk_expr *part) {
    gk_truth truth;
    if (part->kind == GK_EXPR_AND)
        return lacks_only_element(deriver, filter, part->arguments[0]) &&
               lacks_only_element(deriver, filter, part->arguments[1]);
    for (const gk_step *step = deriver->schema->source->plan->steps; step < filter; step++)
        if (step->elements & deriver->lacking && step->name && gk_expr_uses(part, step->name))
            return true;
    return gk_evaluate_truth(&deriver->eval, part, &truth) && truth == GK_TRUE;
}

static bool evaluate_let(gk_eval *eval, const gk_step *step, gk_value *value) {
    gk_truth truth;
    if (!step->is_test) return gk_evaluate(eval, step->expr, value);
    return gk_evaluate_truth(eval, step->expr, &truth) && gk_set_truth(value, truth == GK_TRUE);
}

static gk_status run_steps(const walk *job, const gk_step *step, size_t column) {
    gk_deriver *deriver = job->deriver;
    for (; step < job->end; step++) {
        gk_value *slot = &deriver->eval.slots[step->slot];
        gk_truth truth = GK_TRUE;
        if (step->kind == GK_STEP_WHERE ? !gk_evaluate_truth(&deriver->eval, step->expr, &truth)
                                        : !evaluate_let(&deriver->eval, step, slot))
            return fault_step(deriver, step);
        if (truth == GK_FALSE ||
            (truth == GK_UNKNOWN &&
             !(deriver->lacking && lacks_only_element(deriver, step, step->expr))))
            return GK_OK;
        if (step->kind == GK_STEP_EACH) return run_each(job, step, column);
        if (step->kind == GK_STEP_LET) set_column(deriver, column++, slot);
    }
    return give_row(job);
}

gk_status gk_derive(gk_deriver *deriver, const gk_field *fields, gk_status (*visit)(void *context),
                    void *context) {
    const gk_source_schema *schema = deriver->schema;
    const gk_source *source = schema->source->plan;
    gk_status status = GK_OK;
    gk_arena_reset(&deriver->eval.arena);
    deriver->rows = 0;
    deriver->faulted = false;
    if (source->format == GK_FORMAT_CSV)
        memcpy(deriver->fields, fields,
               gk_column_names_count(&schema->layout.column_names) * sizeof *fields);
    else
        status = (source->format == GK_FORMAT_LINES ? read_groups : read_members)(
            deriver, gk_field_bytes(fields));
    if (status) return status;
    load_inputs(deriver, source);
    return run_steps(&(walk){deriver, source->steps + source->step_count, visit, context},
                     source->steps, schema->given);
}
