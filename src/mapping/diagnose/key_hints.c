#include "mapping/diagnose/key_hints.h"

#include "base/hash.h"
#include "base/text.h"
#include "mapping/load/source_schema.h"
#include "source/containment.h"
#include "source/csv/row_reader.h"

enum { SAMPLED_ROWS = 10000, MOST_COLUMNS = 64 };

#define LIKELY 0.5

typedef struct {
    gk_load *load;
    const gk_load_source *source;
    gk_kmv_sample samples[MOST_COLUMNS];
    gk_containment containment;
} hint_job;

static size_t width_of(const gk_load_source *source) {
    return source->first_schema && source->plan->format == GK_FORMAT_CSV
               ? gk_min(source->first_schema->in_file, MOST_COLUMNS)
               : 0;
}

static const char *name_of(const gk_load_source *source, size_t column) {
    return gk_column_names_at(&source->first_schema->names, column);
}

static uint32_t number_of(const hint_job *job, const gk_load_source *source, size_t column) {
    return (uint32_t)((size_t)(source - job->load->sources) * MOST_COLUMNS + column);
}

static gk_status read_file(hint_job *job, const gk_load_file *file, bool sampling,
                           gk_error *error) {
    gk_csv_reader scan;
    gk_status status = gk_csv_reader_open(&scan, &file->input, &file->source->options.csv,
                                          job->load->budget, error);
    for (size_t rows = 0; !status && (!sampling || rows < SAMPLED_ROWS) &&
                          !(status = gk_csv_reader_next(&scan, error));
         rows++) {
        for (size_t i = 0; !scan.rows.state && i < width_of(file->source); i++) {
            gk_bytes value = gk_field_bytes(&scan.rows.fields[i]);
            uint64_t hash = gk_hash(value, 0);
            if (sampling && value.size) gk_kmv_sample_add(&job->samples[i], &hash, 1);
            if (!sampling)
                gk_containment_probe(&job->containment, number_of(job, file->source, i), &hash, 1);
        }
        if (rows % SAMPLED_ROWS == 0)
            status = gk_meter_add(&job->load->workspace->meter, 0, 0, error);
    }
    gk_csv_reader_close(&scan);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status read_source(hint_job *job, const gk_load_source *source, bool sampling,
                             gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < source->file_count; i++) {
        const gk_load_file *file = &job->load->files[source->first_file + i];
        if (width_of(source) && file->schema == source->first_schema)
            status = read_file(job, file, sampling, error);
    }
    return status;
}

/* Returns the key's column for a rule with a fixed label and a key of one part, if that column is
 * among those looked at. */
static uint32_t key_column(const gk_load *load, const gk_load_source *source, const gk_rule *rule) {
    gk_declaration declaration;
    if (rule->kind == GK_RULE_EDGE || rule->name.column || rule->by.count || !source->first_schema)
        return GK_NO_COLUMN;
    gk_declarations_resolve(&load->mapping->labels, rule->name.fixed, &declaration);
    if (declaration.space.key_count != 1) return GK_NO_COLUMN;
    uint32_t column = gk_column_names_find(&source->first_schema->names,
                                           gk_rule_key_column(rule, &declaration.space, 0));
    return column < width_of(source) ? column : GK_NO_COLUMN;
}

typedef struct {
    double share;
    size_t column; /* of the edges' source */
    const gk_load_source *source;
    const gk_rule *vertex;
    size_t vertex_column;
} match;

static void consider(const hint_job *job, match *best, match other) {
    other.share = gk_containment_share(&job->containment, &job->samples[other.column],
                                       number_of(job, other.source, other.vertex_column));
    if (other.share > best->share) *best = other;
}

static bool is_referring(const hint_job *job, size_t column) {
    const gk_source *plan = job->source->plan;
    for (size_t i = 0; i < plan->rule_count; i++)
        if (key_column(job->load, job->source, &plan->rules[i]) == column) return true;
    return false;
}

/* Compares a reference with one vertex rule. `found` takes the match that the mapping asks for, and
 * `best` the best other one. */
static void compare_with(const hint_job *job, const gk_rule *reference, match at, match *found,
                         match *best) {
    size_t own = at.column;
    size_t key = at.vertex_column;
    bool same = strcmp(at.vertex->name.fixed, reference->name.fixed) == 0;
    if (at.source != job->source || key != own) consider(job, same ? found : best, at);
    for (at.vertex_column = 0; same && at.vertex_column < width_of(at.source); at.vertex_column++)
        if (at.vertex_column != key && (at.source != job->source || at.vertex_column != own))
            consider(job, best, at);
    at.vertex_column = key;
    for (at.column = 0; same && at.column < width_of(job->source); at.column++)
        if (!is_referring(job, at.column)) consider(job, best, at);
}

static void add_hint(const hint_job *job, const gk_rule *reference, size_t own, const match *best) {
    gk_owned_report *report = job->load->report;
    gk_buf text = {0};
    if (best->column != own)
        gk_buf_format(&text, "the key is probably in column %s",
                      gk_quote_name(name_of(job->source, best->column)).text);
    else if (strcmp(best->vertex->name.fixed, reference->name.fixed) != 0)
        gk_buf_format(&text, "they are probably keys of %s", best->vertex->name.fixed);
    else
        gk_buf_format(&text, "they match column %s of %s, which is probably the key",
                      gk_quote_name(name_of(best->source, best->vertex_column)).text,
                      best->source->plan->name);
    gk_report_warn(report, "%s: most values in column %s are not keys of %s; %s",
                   job->source->plan->name, gk_quote_name(name_of(job->source, own)).text,
                   reference->name.fixed, gk_buf_text(&text));
    gk_buf_release(&text);
}

static void hint_at(const hint_job *job, const gk_rule *reference) {
    const gk_load *load = job->load;
    size_t own = key_column(load, job->source, reference);
    match found = {0};
    match best = {0};
    if (reference->kind != GK_RULE_REFERENCE || reference->missing == GK_MISSING_CREATE ||
        own >= MOST_COLUMNS)
        return;
    for (const gk_load_source *source = load->sources;
         source < load->sources + load->mapping->source_count; source++) {
        for (const gk_rule *rule = source->plan->rules;
             rule < source->plan->rules + source->plan->rule_count; rule++) {
            size_t key = key_column(load, source, rule);
            if (rule->kind == GK_RULE_VERTEX && key < MOST_COLUMNS)
                compare_with(job, reference, (match){0, own, source, rule, key}, &found, &best);
        }
    }
    if (best.vertex && found.share <= LIKELY && best.share > LIKELY)
        add_hint(job, reference, own, &best);
}

/* A source's vertices are its first rules. */
static bool has_vertex(const gk_source *source) {
    return source->rule_count && source->rules->kind == GK_RULE_VERTEX;
}

gk_status gk_add_key_hints(gk_load *load, const gk_load_source *source, gk_error *error) {
    hint_job *job = gk_alloc(load->budget, 1, sizeof *job);
    if (!job) return gk_fail_memory(error, load->budget);
    job->load = load;
    job->source = source;
    gk_status status = read_source(job, source, true, error);
    for (size_t i = 0; i < width_of(source); i++)
        gk_containment_add_sample(&job->containment, &job->samples[i]);
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        if (has_vertex(load->sources[i].plan))
            status = read_source(job, &load->sources[i], false, error);
    if (!status) status = gk_containment_check(&job->containment, error);
    for (size_t i = 0; !status && i < source->plan->rule_count; i++)
        hint_at(job, &source->plan->rules[i]);
    gk_containment_release(&job->containment);
    gk_free(job);
    return status;
}
