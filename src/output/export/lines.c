/* A range's text is its lines, and its items are segments, which say which file each is for. */
#include "output/export/lines.h"

#include "output/json/element.h"
#include "value/print.h"

typedef struct gk_line_printer printer;
typedef struct step step;

/* `index` is that of the row's value in the step's column, or else the row. */
typedef void (*print_function)(printer *p, const step *hole, size_t index);

/* Some literal text, and the hole behind it. A template's last step has no hole. */
struct step {
    gk_bytes literal;
    print_function print;
    gk_array values;
    size_t *next; /* the index of the column's next value; NULL if every row has one */
    gk_spelling spelling;
    gk_escape escape;
    gk_id zero;
};

typedef struct {
    const step *steps; /* NULL until the shape is met */
    size_t file;
} compiled_template;

typedef struct {
    size_t file;
    size_t start; /* It ends where the next one starts. */
} segment;

typedef struct {
    gk_line_pass *pass;
    gk_range_pass ranges;
    gk_error *error;
} line_job;

/* What prints one batch. */
struct gk_line_printer {
    const gk_line_pass *pass;
    gk_shaped_batch batch;
    gk_buf out;
    size_t *cursors; /* the `next` of each column */
    gk_template draft;
    gk_buf shape;
    gk_status status; /* the first failure to decode */
    gk_error *error;
};

/* Printers */

void gk_spell_json(const void *context, gk_buf *out, const gk_value *value) {
    (void)context;
    gk_print_json(out, value);
}

static void print_int(printer *p, const step *hole, size_t index) {
    gk_print_integer(&p->out, (int64_t)hole->values.words[index]);
}

static void print_float(printer *p, const step *hole, size_t index) {
    gk_print_float(&p->out, gk_float_from_bits(hole->values.words[index]));
}

static void print_date(printer *p, const step *hole, size_t index) {
    gk_print_date(&p->out, (int64_t)hole->values.words[index]);
}

static void print_string(printer *p, const step *hole, size_t index) {
    hole->escape(&p->out, hole->values.payloads[index]);
}

static void spell(printer *p, const step *hole, const gk_value *value) {
    gk_buf *scratch = &p->batch.worker->scratch;
    gk_buf *text = hole->escape ? scratch : &p->out;
    scratch->size = 0;
    if (hole->spelling)
        hole->spelling(p->pass->context, text, value);
    else
        (value->type == GK_LIST ? gk_print_json : gk_print_scalar)(text, value);
    if (hole->escape) hole->escape(&p->out, gk_buf_bytes(text));
}

static void print_any(printer *p, const step *hole, size_t index) {
    gk_value value;
    if (!p->status)
        p->status = gk_shaped_batch_value(&p->batch, &hole->values, index, &value, p->error);
    if (!p->status) spell(p, hole, &value);
}

static void print_key(printer *p, const step *hole, size_t row) {
    gk_value parts[GK_MAX_KEY_PARTS];
    if (!p->status) p->status = gk_shaped_batch_key(&p->batch, row, parts, p->error);
    if (p->status) return;
    gk_value key = gk_key_value(p->batch.space, parts);
    spell(p, hole, &key);
}

static void print_id(printer *p, const step *hole, size_t row) {
    gk_print_unsigned(&p->out, p->batch.first + row - hole->zero);
}

static void print_start_id(printer *p, const step *hole, size_t row) {
    (void)hole;
    gk_print_unsigned(&p->out, p->batch.edges[row].from);
}

static void print_end_id(printer *p, const step *hole, size_t row) {
    (void)hole;
    gk_print_unsigned(&p->out, p->batch.edges[row].to);
}

GK_INLINE void add_padded(gk_buf *out, gk_bytes text) {
    uint8_t *at = gk_buf_extend(out, text.size);
    if (at) gk_copy_padded(at, text);
}

GK_INLINE void add_text_of(printer *p, gk_id vertex) {
    const gk_vertex_texts *texts = p->pass->texts;
    const uint64_t *offset = &texts->offsets[vertex];
    add_padded(&p->out, (gk_bytes){texts->bytes + offset[0], offset[1] - offset[0]});
}

static void print_start_text(printer *p, const step *hole, size_t row) {
    (void)hole;
    add_text_of(p, p->batch.edges[row].from);
}

/* Ends come in no order, so each would wait for memory twice. The offset of a later edge's end is
 * fetched ahead, and then its text. */
static void print_end_text(printer *p, const step *hole, size_t row) {
    enum { AHEAD = 16 };
    const gk_vertex_texts *texts = p->pass->texts;
    const gk_edge_triple *edge = &p->batch.edges[row];
    (void)hole;
    if (row + 2 * AHEAD < p->batch.count) {
        const uint8_t *text = texts->bytes + texts->offsets[edge[AHEAD].to];
        __builtin_prefetch(&texts->offsets[edge[2 * AHEAD].to]);
        __builtin_prefetch(text);
        __builtin_prefetch(text + 31);
    }
    add_text_of(p, edge->to);
}

static print_function choose_printer(const step *hole) {
    switch (hole->spelling ? GK_NULL : hole->values.code) {
    case GK_INT: return print_int;
    case GK_FLOAT: return print_float;
    case GK_DATE: return print_date;
    case GK_STRING: return hole->escape ? print_string : print_any;
    default: return print_any;
    }
}

/* Templates. Until one is finished, each literal's size is the offset of its end. */

static void add_step(gk_template *line, step added) {
    added.literal.size = line->text.size;
    gk_buf_add(&line->steps, &added, sizeof added);
}

static void add_column(gk_template *line, size_t number, gk_spelling spelling, gk_escape escape) {
    const gk_group_column *column = &line->printer->batch.columns[number];
    step hole = {.values = column->values,
                 .next = column->rows ? &line->printer->cursors[number] : NULL,
                 .spelling = spelling,
                 .escape = escape};
    hole.print = choose_printer(&hole);
    add_step(line, hole);
}

void gk_template_add_value(gk_template *line, const gk_shape_cell *property, gk_spelling spelling,
                           gk_escape escape) {
    add_column(line, property->column, spelling, escape);
}

void gk_template_add_key(gk_template *line, gk_spelling spelling, gk_escape escape) {
    if (gk_has_plain_key(line->printer->batch.space))
        add_column(line, 0, spelling, escape);
    else
        add_step(line, (step){.print = print_key, .spelling = spelling, .escape = escape});
}

void gk_template_add_id(gk_template *line, gk_id zero) {
    add_step(line, (step){.print = print_id, .zero = zero});
}

void gk_template_add_end(gk_template *line, unsigned end) {
    static const print_function printers[2][2] = {{print_start_id, print_end_id},
                                                  {print_start_text, print_end_text}};
    add_step(line, (step){.print = printers[line->printer->pass->texts != NULL][end]});
}

/* Makes the template for a row's shape, in the scan's arena. */
static gk_status compile(printer *p, size_t row, compiled_template *made) {
    gk_export_worker *worker = p->batch.worker;
    gk_template *draft = &p->draft;
    p->shape.size = draft->text.size = draft->scratch.size = draft->steps.size = 0;
    const gk_shape *shape = gk_shaped_batch_shape(&p->batch, row, &p->shape);
    bool known = shape && p->pass->compile(p->pass->context, shape, draft);
    add_step(draft, (step){0});
    const char *text = gk_arena_text(&worker->scan.arena, gk_buf_bytes(&draft->text));
    step *steps = gk_arena_take(&worker->scan.arena, draft->steps.size, 1);
    if (!shape || !text || !steps || draft->text.failed || draft->scratch.failed ||
        draft->steps.failed)
        return gk_fail_memory(p->error, worker->budget);
    if (!known)
        return gk_fail_damaged(p->error, worker->scan.store->path, "its rows are inconsistent");
    for (size_t i = 0, start = 0; i < GK_LENGTH(step, &draft->steps); i++) {
        steps[i] = GK_ITEMS(step, &draft->steps)[i];
        steps[i].literal = (gk_bytes){(const uint8_t *)text + start, steps[i].literal.size - start};
        start += steps[i].literal.size;
    }
    *made = (compiled_template){steps, draft->file};
    return GK_OK;
}

/* Batches */

GK_INLINE void print_line(printer *p, const step *next, size_t row) {
    for (;; next++) {
        if (next->literal.size) add_padded(&p->out, next->literal);
        if (!next->print) return;
        next->print(p, next, next->next ? (*next->next)++ : row);
    }
}

/* Prints rows until the batch ends or the output is full, and returns their number. */
static size_t print_rows(printer *p, compiled_template *templates, gk_range_output *output) {
    size_t file = SIZE_MAX;
    size_t row = 0;
    for (; row < p->batch.count && p->out.size < GK_RANGE_OUTPUT && !p->status; row++) {
        compiled_template *line = &templates[p->batch.nodes[row]];
        size_t start = p->out.size;
        if (!line->steps && (p->status = compile(p, row, line))) break;
        if (line->file != file || p->pass->singly)
            gk_buf_add(&output->items, &(segment){file = line->file, start}, sizeof(segment));
        print_line(p, line->steps, row);
        output->longest_line = gk_max(output->longest_line, p->out.size - start);
    }
    return row;
}

static gk_status print_batch(printer *p, gk_id *next, gk_range_output *output) {
    gk_export_worker *worker = p->batch.worker;
    gk_arena *arena = &worker->scan.arena;
    compiled_template *templates = gk_arena_alloc(arena, p->batch.node_count, sizeof *templates);
    p->cursors = gk_arena_alloc(arena, p->batch.column_count, sizeof *p->cursors);
    if (!templates || !p->cursors) return gk_fail_memory(p->error, worker->budget);
    p->out = output->text;
    *next += print_rows(p, templates, output);
    output->text = p->out;
    bool failed = output->text.failed || output->items.failed || worker->scratch.failed;
    return p->status || !failed ? p->status : gk_fail_memory(p->error, worker->budget);
}

static gk_status run_batch(const void *context, gk_export_worker *worker, gk_id *next, gk_id end,
                           gk_range_output *output, gk_error *error) {
    const line_job *job = context;
    const gk_buf empty = {.budget = worker->budget};
    printer p = {job->pass, .draft = {empty, empty, 0, empty, &p}, .shape = empty, .error = error};
    gk_status status =
        gk_shaped_batch_read(&p.batch, worker, &job->ranges, job->pass->survey, *next, end, error);
    if (!status) status = print_batch(&p, next, output);
    gk_shaped_batch_release(&p.batch);
    gk_buf_release(&p.draft.text);
    gk_buf_release(&p.draft.scratch);
    gk_buf_release(&p.draft.steps);
    gk_buf_release(&p.shape);
    return status;
}

static gk_status write_segments(void *context, const gk_range_output *output) {
    const line_job *job = context;
    gk_line_pass *pass = job->pass;
    const segment *segments = GK_ITEMS(segment, &output->items);
    size_t count = GK_LENGTH(segment, &output->items);
    gk_status status = GK_OK;
    pass->longest_line = gk_max(pass->longest_line, output->longest_line);
    for (size_t i = 0; !status && i < count; i++) {
        size_t end = i + 1 < count ? segments[i + 1].start : output->text.size;
        gk_bytes lines = {output->text.data + segments[i].start, end - segments[i].start};
        status = pass->write(pass->target, segments[i].file, lines, job->error);
    }
    return status;
}

gk_status gk_export_lines(const gk_exporter *exporter, gk_line_pass *pass) {
    unsigned parts = pass->keys_only ? GK_SCAN_KEYS : GK_SCAN_ALL;
    line_job job = {
        pass, {pass->of_edges, parts, run_batch, write_segments, &job}, exporter->error};
    return gk_export_ranges(exporter, &job.ranges);
}

static gk_status write_to_sink(void *sinks, size_t file, gk_bytes lines, gk_error *error) {
    return gk_text_sink_write((gk_text_sink *)sinks + file, lines, error);
}

gk_status gk_export_lines_to(const gk_exporter *exporter, gk_line_pass *pass, bool of_edges,
                             gk_text_sink *sinks) {
    pass->of_edges = of_edges;
    pass->write = write_to_sink;
    pass->target = sinks;
    return gk_export_lines(exporter, pass);
}
