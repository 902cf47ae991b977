#include "suggest/summary.h"

#include <inttypes.h>

#include "suggest/naming.h"

enum { MOST_LINES = 40, MOST_CHECKS = 12, MOST_ALTERNATIVES = 3 };

static void add_name(gk_buf *out, const char *name) {
    char shown[128];
    gk_text_escape(gk_bytes_of(name), shown, sizeof shown);
    gk_buf_add_text(out, shown);
}

/* Adds one of several names, such as the second of Person|Company. */
static void add_alternative(gk_buf *out, const char *name, size_t number) {
    if (number <= MOST_ALTERNATIVES && number) gk_buf_add_byte(out, '|');
    if (number <= MOST_ALTERNATIVES) add_name(out, number == MOST_ALTERNATIVES ? "..." : name);
}

/* A key space without a label of its own is shown by the labels that its vertices have. */
static void add_space(gk_buf *out, const gk_schema *schema, const gk_key_space *space) {
    size_t count = 0;
    if (space->label_count) add_name(out, space->labels[0]);
    for (size_t i = 0; !space->label_count && count <= MOST_ALTERNATIVES && i < schema->label_count;
         i++)
        for (size_t j = 0; j < schema->labels[i].use_count; j++)
            if (schema->labels[i].uses[j].key_space == space)
                add_alternative(out, schema->labels[i].name, count++);
}

/* The rule of a type that has only one knows which tables of an id space it links. */
static bool add_members(gk_buf *out, const gk_suggest_edge_type *type, size_t end) {
    if (!type || type->rules > 1) return false;
    const gk_link *link = type->ends[end] ? &type->ends[end]->choice.link : NULL;
    const gk_suggest_table *table = link ? link->target : type->table;
    if (!table || !table->choice.space || table->choice.kind_is_used) return false;
    if (!link || !link->members.size) add_name(out, table->choice.label);
    for (size_t i = 0; link && (table = gk_table_at(&link->members, i)); i++)
        add_alternative(out, table->choice.label, i);
    return true;
}

static void add_connections(const gk_suggestion *suggestion, const gk_trial *trial, gk_buf *out) {
    const gk_schema *schema = trial->report->schema;
    size_t lines = 0;
    for (const gk_edge_type *type = schema->edge_types;
         type < schema->edge_types + schema->edge_type_count; type++) {
        const gk_suggest_edge_type *rules = gk_find_edge_type(suggestion, type->name);
        for (const gk_connection *at = type->connections;
             at < type->connections + type->connection_count; at++) {
            if (lines++ >= MOST_LINES) continue;
            gk_buf_add_byte(out, '(');
            if (!add_members(out, rules, 0)) add_space(out, schema, at->from);
            gk_buf_add_text(out, ")-[:");
            add_name(out, type->name);
            gk_buf_add_text(out, "]->(");
            if (!add_members(out, rules, 1)) add_space(out, schema, at->to);
            gk_buf_format(out, ")  %" PRIu64 "\n",
                          at->count + gk_u64_map_get(&trial->uncounted, (uintptr_t)at));
        }
    }
    if (lines > MOST_LINES) gk_buf_format(out, "and %zu more kinds of edges\n", lines - MOST_LINES);
}

static void add_checks(gk_bytes checks, gk_buf *out) {
    size_t count = 0;
    gk_buf_add_text(out, checks.size ? "To check, in the mapping's comments:\n"
                                     : "Nothing is in doubt.\n");
    for (const uint8_t *end; checks.size && (end = memchr(checks.data, '\n', checks.size));
         count++) {
        int size = (int)(end - checks.data);
        if (count < MOST_CHECKS)
            gk_buf_format(out, "  %.*s\n", size - (end[-1] == ':'), checks.data);
        checks = gk_bytes_after(checks, (size_t)size + 1);
    }
    if (count > MOST_CHECKS) gk_buf_format(out, "  and %zu more\n", count - MOST_CHECKS);
}

void gk_write_summary(const gk_suggestion *suggestion, const gk_trial *trial, gk_bytes checks,
                      gk_buf *out) {
    const gk_schema *schema = trial->report->schema;
    for (size_t i = 0; i < gk_min(schema->label_count, MOST_LINES); i++) {
        gk_buf_add_byte(out, '(');
        add_name(out, schema->labels[i].name);
        const gk_label *label = &schema->labels[i];
        bool grows = label->use_count && label->uses->key_space->label_count &&
                     gk_u64_map_get(&trial->uncounted, (uintptr_t)label->uses->key_space);
        gk_buf_format(out, ")  %" PRIu64 "%s\n", label->count,
                      grows ? ", and those that only references name" : "");
    }
    if (schema->label_count > MOST_LINES)
        gk_buf_format(out, "and %zu more labels\n", schema->label_count - MOST_LINES);
    add_connections(suggestion, trial, out);
    add_checks(checks, out);
}
