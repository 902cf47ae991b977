/* A problem's record has its origin as the key. The value is the kind, a second byte that
 * gk_problem_load explains, and the facts. */
#include "builder/bad_rows/problem.h"

#include <inttypes.h>

#include "builder/internal.h"
#include "store/store.h"
#include "value/describe.h"
#include "value/key.h"

/* Longer values are clipped in messages anyway. */
enum { SHOWN_BYTES = 256 };

static gk_buf *start_facts(gk_worker *worker, gk_problem_kind kind) {
    worker->facts.size = 0;
    gk_buf_add_byte(&worker->facts, (uint8_t)kind);
    return &worker->facts;
}

static gk_status add_facts(gk_worker *worker, gk_origin origin, gk_error *error) {
    gk_status status = gk_buf_check(&worker->facts, error);
    if (status) return status;
    uint8_t *at =
        gk_sink_add(&worker->sinks[GK_PROBLEMS], 0, GK_ORIGIN_SIZE, worker->facts.size, error);
    if (at && worker->facts.data)
        gk_copy_padded(gk_origin_store(at, origin), gk_buf_bytes(&worker->facts));
    return at ? GK_OK : error->status;
}

gk_status gk_problem_add(gk_worker *worker, gk_origin origin, gk_problem_kind kind,
                         const char *column, const char *reason, gk_error *error) {
    gk_buf *facts = start_facts(worker, kind);
    gk_buf_add_byte(facts, 0);
    gk_buf_add_text(facts, column ? column : "");
    gk_buf_add_byte(facts, 0);
    gk_buf_add_text(facts, reason);
    return add_facts(worker, origin, error);
}

static void add_clipped(gk_buf *facts, gk_cell cell) {
    if (cell.code == GK_STRING) cell.payload.size = gk_min(cell.payload.size, SHOWN_BYTES);
    gk_cell_add(facts, cell);
}

gk_status gk_problem_add_conflict(gk_worker *worker, gk_origin origin, const gk_conflict *conflict,
                                  gk_error *error) {
    gk_buf *facts =
        start_facts(worker, conflict->kept.code ? GK_PROBLEM_CONFLICT : GK_PROBLEM_DUPLICATE);
    gk_buf_add_byte(facts, (uint8_t)(1 + conflict->of_edge));
    if (conflict->kept.code) {
        add_clipped(facts, conflict->dropped);
        add_clipped(facts, conflict->kept);
    }
    gk_buf_add64(facts, conflict->kept_row);
    gk_buf_add_bytes(facts, conflict->key);
    return add_facts(worker, origin, error);
}

gk_status gk_problem_add_end(gk_worker *worker, gk_origin origin, size_t end, size_t lookup_number,
                             gk_bytes key, uint64_t matches, gk_error *error) {
    gk_buf *facts = start_facts(worker, matches ? GK_PROBLEM_AMBIGUOUS : GK_PROBLEM_DANGLING);
    gk_buf_add_byte(facts, (uint8_t)(1 + end));
    gk_buf_add_varint(facts, matches);
    gk_buf_add_varint(facts, lookup_number);
    gk_buf_add_bytes(facts, key);
    return add_facts(worker, origin, error);
}

/* The second byte is 0 for a problem that the front end has worded. Otherwise it is one more than
 * `end`, which for a conflict tells an edge from a vertex. */
gk_problem_record gk_problem_load(const gk_builder *builder, const gk_record *record) {
    gk_bytes value = gk_record_value(record);
    gk_problem_record problem = {gk_origin_load(record->data), value.data[0],
                                 .facts = gk_bytes_after(value, 2)};
    if (value.data[1] == 0) {
        problem.column = (const char *)problem.facts.data;
        problem.facts = gk_bytes_after(problem.facts, strlen(problem.column) + 1);
        return problem;
    }
    problem.end = value.data[1] - 1U;
    if (problem.kind == GK_PROBLEM_UNIQUE) {
        problem.property = (const char *)problem.facts.data;
        problem.facts = gk_bytes_after(problem.facts, strlen(problem.property) + 1);
    } else if (problem.kind == GK_PROBLEM_CONFLICT) {
        gk_dictionary_id names = problem.end ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES;
        problem.property =
            builder->catalog.dictionaries[names].names[gk_load16(problem.facts.data)];
    }
    return problem;
}

static uint64_t item_line(const gk_builder *builder, gk_row_id row_id) {
    return builder->front_end ? builder->front_end->item_line(builder->front_end->context, row_id)
                              : 0;
}

uint64_t gk_row_line(const gk_builder *builder, gk_row_id row_id) {
    uint64_t line = item_line(builder, row_id);
    return line ? line : gk_row_id_line(row_id);
}

void gk_format_row_location(gk_buf *out, const gk_builder *builder, gk_row_id row_id) {
    const gk_front_end *front = builder->front_end;
    if (front)
        gk_buf_format(out, "%s%s%" PRIu64, front->file(front->context, row_id),
                      front->counts_rows(front->context, row_id) ? ", row " : ":",
                      gk_row_line(builder, row_id));
    else
        gk_buf_format(out, "addition %" PRIu64, gk_row_id_line(row_id));
    if (!front && gk_row_id_file(row_id))
        gk_buf_format(out, " of part %zu", gk_row_id_file(row_id));
    if (item_line(builder, row_id))
        gk_buf_format(out, " (item %" PRIu64 ")", gk_row_id_line(row_id));
}

static void format_cell(gk_buf *out, gk_cell cell, gk_arena *arena) {
    gk_value value;
    if (gk_payload_read(cell.code, cell.payload, arena, &value)) gk_print_clipped(out, &value);
}

/* Appends words such as `Person with id 7`. */
static void format_vertex(gk_buf *out, const gk_key_space *space, gk_bytes key, gk_arena *arena) {
    gk_value parts[GK_MAX_KEY_PARTS];
    gk_buf_add_text(out, space->name);
    if (!gk_key_read(key, space, arena, parts)) return;
    for (size_t i = 0; i < space->key_count; i++) {
        gk_buf_format(out, " %s %s ", i ? "and" : "with", space->key[i].name);
        gk_print_clipped(out, &parts[i]);
    }
}

static const gk_advice *advice_of(const gk_builder *builder) {
    return builder->front_end ? builder->front_end->advice : NULL;
}

/* Appends words for the vertex or unique edge that has a record's key. */
static void format_owner(gk_buf *out, const gk_builder *builder, bool of_edge, gk_bytes key,
                         gk_arena *arena) {
    if (of_edge) {
        size_t type = gk_edge_word_type(&builder->edge_layout, gk_load64_big(key.data));
        gk_buf_format(out, "the unique %s edge", builder->catalog.edge_types[type].name);
    } else {
        gk_buf_add_text(out, "the ");
        format_vertex(out, &builder->catalog.spaces[gk_load_number(key.data, GK_NUMBER_SIZE)],
                      gk_bytes_after(key, GK_NUMBER_SIZE), arena);
    }
}

static void format_duplicate(gk_buf *out, const gk_builder *builder,
                             const gk_problem_record *problem, gk_arena *arena) {
    format_owner(out, builder, problem->end, gk_bytes_after(problem->facts, 8), arena);
    gk_buf_add_text(out, " is a duplicate of that at ");
    gk_format_row_location(out, builder, gk_load64(problem->facts.data));
    gk_buf_format(out, "; correct one, or %s",
                  GK_ADVICE(advice_of(builder), repeat, "set on_conflict to merge them"));
}

static void format_conflict(gk_buf *out, const gk_builder *builder,
                            const gk_problem_record *problem, gk_arena *arena) {
    gk_bytes facts = problem->facts;
    gk_cell dropped = gk_cell_next(&facts);
    gk_cell kept = gk_cell_next(&facts);
    format_owner(out, builder, problem->end, gk_bytes_after(facts, 8), arena);
    gk_buf_format(out, " has two values for %s: ", problem->property);
    format_cell(out, dropped, arena);
    gk_buf_add_text(out, " here and ");
    format_cell(out, kept, arena);
    gk_buf_add_text(out, " at ");
    gk_format_row_location(out, builder, gk_load64(facts.data));
    bool alike = gk_type_code_item(dropped.code) == gk_type_code_item(kept.code);
    gk_buf_format(out, "; correct one, %sor %s", alike ? "" : "declare one type for both, ",
                  GK_ADVICE(advice_of(builder), conflict,
                            alike ? "set on_conflict to first, last or collect"
                                  : "set on_conflict to first or last"));
}

/* Appends words such as `name "Ann" and age 7`. A list ends them, as it cannot be read back. */
static void format_values(gk_buf *out, const char *const *properties, size_t count,
                          gk_cursor values, gk_arena *arena) {
    for (size_t i = 0; i < count; i++) {
        gk_value value;
        gk_buf_format(out, "%s%s", i ? " and " : "", properties[i]);
        if (values.rest.size && values.rest.data[0] & GK_LIST) return;
        if (!gk_key_take_tagged(&values, arena, &value)) value.type = GK_NULL;
        gk_buf_add_byte(out, ' ');
        gk_print_clipped(out, &value);
    }
}

static void format_indexed(gk_buf *out, const gk_index *index, gk_cursor values, gk_arena *arena) {
    gk_buf_format(out, "%s with ", index->key_space);
    format_values(out, index->properties, index->property_count, values, arena);
}

static const char *base_path(const gk_builder *builder, gk_origin origin) {
    return builder->options.bases.stores[origin.ordinal - 1]->path;
}

static void format_violation(gk_buf *out, const gk_builder *builder,
                             const gk_violation *violation) {
    const gk_constraint *constraint = violation->constraint;
    gk_origin earlier = violation->origins[0];
    gk_arena arena = {.budget = out->budget};
    format_owner(out, builder, false, violation->keys[1], &arena);
    gk_buf_add_text(out, " has the ");
    format_values(out, constraint->properties, constraint->property_count,
                  (gk_cursor){.rest = violation->values}, &arena);
    gk_buf_add_text(out, " of ");
    format_owner(out, builder, false, violation->keys[0], &arena);
    if (earlier.row_id != GK_BASE_ROW) {
        gk_buf_add_text(out, " at ");
        gk_format_row_location(out, builder, earlier.row_id);
    } else if (earlier.ordinal) {
        gk_buf_format(out, " in the base %s", base_path(builder, earlier));
    }
    gk_buf_format(out, ", but that is unique for %s; change or delete one of them",
                  constraint->label);
    out->failed |= arena.failed;
    gk_arena_release(&arena);
}

/* The facts are the first property's name, and the words. */
gk_status gk_problem_add_violation(gk_worker *worker, const gk_violation *violation,
                                   gk_error *error) {
    const char *property = violation->constraint->properties[0];
    gk_buf *facts = start_facts(worker, GK_PROBLEM_UNIQUE);
    gk_buf_add_byte(facts, 1);
    gk_buf_add(facts, property, strlen(property) + 1);
    size_t start = facts->size;
    format_violation(facts, worker->builder, violation);
    const char *text = gk_buf_text(facts);
    if (violation->origins[1].row_id != GK_BASE_ROW || facts->failed)
        return add_facts(worker, violation->origins[1], error);
    gk_origin base = violation->origins[1];
    return gk_fail(error, GK_BAD_DATA, "%s%s%s",
                   base.ordinal ? base_path(worker->builder, base) : "", base.ordinal ? ": " : "",
                   text + start);
}

gk_status gk_fail_base_conflict(const gk_builder *builder, gk_origin origin,
                                const gk_conflict *conflict, gk_error *error) {
    gk_buf values = {0};
    gk_arena arena = {0};
    size_t type = gk_edge_word_type(&builder->edge_layout, gk_load64_big(conflict->key.data));
    format_cell(&values, conflict->kept, &arena);
    gk_buf_add_text(&values, " and ");
    format_cell(&values, conflict->dropped, &arena);
    gk_error_set(error, GK_BAD_DATA,
                 "%s cannot become unique, as the base %s has parallel edges whose %s are %s; add "
                 "that property to unique, or set on_conflict to first, last or collect",
                 builder->catalog.edge_types[type].name, base_path(builder, origin),
                 builder->catalog.dictionaries[GK_EDGE_PROPERTIES].names[conflict->kept.name],
                 gk_buf_text(&values));
    gk_buf_release(&values);
    gk_arena_release(&arena);
    return GK_BAD_DATA;
}

static void format_end(gk_buf *out, const gk_builder *builder, const gk_problem_record *problem,
                       gk_arena *arena) {
    const gk_schema *schema = &builder->catalog.schema;
    gk_cursor facts = {.rest = problem->facts};
    uint64_t matches = gk_take_varint(&facts);
    size_t number = gk_take_varint(&facts);
    bool by_key = number < schema->key_space_count;
    if (matches)
        gk_buf_format(out, "there are %" PRIu64 " of ", matches);
    else
        gk_buf_add_text(out, "there is no ");
    if (by_key)
        format_vertex(out, &schema->key_spaces[number], facts.rest, arena);
    else
        format_indexed(out, &schema->indexes[number - schema->key_space_count], facts, arena);
    gk_buf_format(out, " for the edge to %s; ", problem->end ? "end at" : "start from");
    if (matches)
        gk_buf_add_text(out, "that is ambiguous, so set on_ambiguous to first, all or skip");
    else
        gk_buf_format(out, "add that vertex, or %s",
                      GK_ADVICE(advice_of(builder), missing_end,
                                by_key ? "set missing to skip or create" : "set missing: skip"));
}

void gk_format_problem(gk_buf *out, const gk_builder *builder, const gk_problem_record *problem) {
    gk_arena arena = {.budget = out->budget};
    if (problem->column || problem->kind == GK_PROBLEM_UNIQUE) {
        gk_buf_add_bytes(out, problem->facts);
    } else if (problem->kind == GK_PROBLEM_CONFLICT) {
        format_conflict(out, builder, problem, &arena);
    } else if (problem->kind == GK_PROBLEM_DUPLICATE) {
        format_duplicate(out, builder, problem, &arena);
    } else {
        format_end(out, builder, problem, &arena);
    }
    out->failed |= arena.failed;
    gk_arena_release(&arena);
}
