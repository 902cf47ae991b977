/* Implements graphkiln/diff.h: runs a comparison, and then reads each change from the stores. */
#include "diff/edges.h"
#include "diff/unmatched.h"
#include "diff/vertices.h"

static const char *name_at(const gk_diff_side *side, bool edges, size_t number) {
    const gk_schema *schema = side->schema;
    if (number >= (edges ? schema->edge_type_count : schema->key_space_count)) return NULL;
    return edges ? schema->edge_types[number].name : schema->key_spaces[number].name;
}

/* Merges both stores' names of key spaces, or of edge types, into the counts. */
static bool list_owners(gk_diff *diff, bool edges) {
    gk_diff_side *sides = diff->sides;
    size_t next[2] = {0};
    for (size_t i = 0; i < 2; i++)
        sides[i].owners[edges] = gk_arena_alloc(&diff->workspace.arena,
                                                edges ? sides[i].schema->edge_type_count
                                                      : sides[i].schema->key_space_count,
                                                sizeof(size_t));
    while (!diff->workspace.arena.failed) {
        const char *names[2] = {name_at(&sides[0], edges, next[0]),
                                name_at(&sides[1], edges, next[1])};
        if (!names[0] && !names[1]) return !diff->counts.failed;
        int order = !names[0] ? 1 : !names[1] ? -1 : strcmp(names[0], names[1]);
        for (size_t i = order > 0; i <= (order >= 0); i++)
            sides[i].owners[edges][next[i]++] = GK_LENGTH(gk_change_count, &diff->counts);
        gk_buf_add(&diff->counts, &(gk_change_count){names[order > 0], edges, {0}},
                   sizeof(gk_change_count));
    }
    return false;
}

static gk_status prepare(gk_diff *diff, const gk_build_options *options, gk_error *error) {
    gk_status status = gk_workspace_init(&diff->workspace, options, NULL, error);
    if (!status) status = gk_sorter_open(&diff->unmatched, &diff->workspace, 1, error);
    if (!status) status = gk_diff_workers_open(diff, error);
    for (gk_diff_side *side = diff->sides; !status && side < diff->sides + 2; side++) {
        status = gk_class_map_open(&side->classes, diff->workspace.temp_dir, error);
        for (size_t i = 0; !status && i < GK_COUNT(side->readers); i++)
            status = gk_reader_open(side->store, &side->readers[i], error);
    }
    if (!status) status = gk_temp_file_open(&diff->changes.file, diff->workspace.temp_dir, error);
    return status || (list_owners(diff, false) && list_owners(diff, true))
               ? status
               : gk_fail_memory(error, NULL);
}

static gk_status compare(gk_diff *diff, gk_error *error) {
    const gk_schema *a = diff->sides[0].schema, *b = diff->sides[1].schema;
    gk_status status = gk_meter_start(&diff->workspace.meter, "comparing",
                                      a->vertices + a->edges + b->vertices + b->edges, error);
    if (!status) status = gk_diff_vertices(diff, error);
    if (!status) status = gk_diff_edges(diff, error);
    if (!status) status = gk_diff_workers_finish(diff, error);
    gk_diff_workers_release(diff);
    if (!status) status = gk_unmatched_compare(diff, error);
    return status ? status : gk_spill_file_map(&diff->changes, error);
}

gk_status gk_diff_open(gk_store *before, gk_store *after, const gk_build_options *options,
                       gk_diff **opened, gk_error *error) {
    gk_diff *diff = *opened = gk_alloc(NULL, 1, sizeof *diff);
    if (!diff) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < 2; i++) {
        gk_diff_side *side = &diff->sides[i];
        side->store = i == GK_BEFORE ? before : after;
        side->schema = &side->store->catalog.schema;
        gk_class_map_init(&side->classes, &diff->workspace.budget);
    }
    pthread_mutex_init(&diff->long_rows, NULL);
    diff->changes.file = GK_TEMP_FILE_INIT;
    gk_status status = prepare(diff, options ? options : &(gk_build_options){0}, error);
    if (!status) status = compare(diff, error);
    if (!status) return GK_OK;
    gk_diff_close(diff);
    *opened = NULL;
    return status;
}

const gk_change_count *gk_diff_counts(const gk_diff *diff, size_t *count) {
    *count = GK_LENGTH(gk_change_count, &diff->counts);
    return GK_ITEMS(gk_change_count, &diff->counts);
}

static gk_status read_end(gk_reader *reader, gk_id id, gk_vertex *vertex, gk_error *error) {
    gk_status status = gk_reader_key(reader, id, vertex, error);
    return status || vertex->key_space->key_count ? status
                                                  : gk_reader_vertex(reader, id, vertex, error);
}

static gk_status read_element(const gk_diff_side *side, gk_element_ref ref, gk_change *change,
                              gk_error *error) {
    gk_vertex *vertex = change->vertices;
    if (change->edge_type) {
        gk_status status = read_end(side->readers[1], ref.ends[0], &vertex[0], error);
        if (!status) status = read_end(side->readers[2], ref.ends[1], &vertex[1], error);
        return status ? status
                      : gk_reader_edge_properties(side->readers[0], ref.id, &change->properties,
                                                  &change->property_count, error);
    }
    gk_status status = gk_reader_vertex(side->readers[0], ref.id, vertex, error);
    change->properties = vertex->properties;
    change->property_count = vertex->property_count;
    return status;
}

/* Returns a property's value. The search starts at the last find, since both sides have their
 * properties in much the same order. */
static gk_value value_of(const gk_change *element, const char *name, size_t *hint) {
    for (size_t i = 0; i < element->property_count; i++) {
        size_t at = (*hint + i) % element->property_count;
        if (strcmp(element->properties[at].name, name) == 0)
            return element->properties[*hint = at].value;
    }
    return (gk_value){.type = GK_NULL};
}

static bool are_equal(gk_buf *space, const gk_value *a, const gk_value *b) {
    if (gk_type_code_of(a) != gk_type_code_of(b)) return false;
    space->size = 0;
    gk_payload_add(space, a);
    size_t size = space->size;
    gk_payload_add(space, b);
    return space->size == 2 * size &&
           (size == 0 || memcmp(space->data, space->data + size, size) == 0);
}

static void list_property_changes(gk_diff *diff, const gk_change *before, const gk_change *after) {
    size_t hint = 0;
    for (const gk_property *own = after->properties;
         own < after->properties + after->property_count; own++) {
        gk_property_change change = {own->name, value_of(before, own->name, &hint), own->value};
        if (!are_equal(&diff->payloads, &change.before, &change.after))
            gk_buf_add(&diff->property_changes, &change, sizeof change);
    }
    for (const gk_property *own = before->properties;
         own < before->properties + before->property_count; own++)
        if (value_of(after, own->name, &hint).type == GK_NULL)
            gk_buf_add(&diff->property_changes,
                       &(gk_property_change){own->name, own->value, {.type = GK_NULL}},
                       sizeof(gk_property_change));
}

static void list_labels(gk_buf *out, const gk_vertex *of, const gk_vertex *not_of) {
    for (size_t i = 0; i < of->label_count; i++) {
        size_t j = 0;
        while (j < not_of->label_count && strcmp(of->labels[i], not_of->labels[j]) != 0)
            j++;
        if (j == not_of->label_count) gk_buf_add(out, &of->labels[i], sizeof(char *));
    }
}

static gk_status describe_change(gk_diff *diff, gk_element_ref ref, gk_change *change,
                                 gk_error *error) {
    gk_change before = {.edge_type = change->edge_type};
    gk_status status = read_element(&diff->sides[GK_BEFORE], ref, &before, error);
    if (status) return status;
    diff->property_changes.size = diff->labels[0].size = diff->labels[1].size = 0;
    list_property_changes(diff, &before, change);
    list_labels(&diff->labels[GK_ADDED], change->vertices, before.vertices);
    list_labels(&diff->labels[GK_REMOVED], before.vertices, change->vertices);
    change->changes = GK_ITEMS(gk_property_change, &diff->property_changes);
    change->change_count = GK_LENGTH(gk_property_change, &diff->property_changes);
    for (size_t i = 0; i < 2; i++) {
        change->labels[i] = GK_ITEMS(const char *, &diff->labels[i]);
        change->label_counts[i] = GK_LENGTH(char *, &diff->labels[i]);
    }
    bool failed = diff->payloads.failed || diff->property_changes.failed ||
                  diff->labels[0].failed || diff->labels[1].failed;
    return failed ? gk_fail_memory(error, NULL) : GK_OK;
}

gk_status gk_diff_next(gk_diff *diff, gk_change *change, gk_error *error) {
    gk_change_record record;
    if (diff->next == diff->changes.map.size) return GK_DONE;
    memcpy(&record, diff->changes.map.data + diff->next, sizeof record);
    diff->repeats = (diff->repeats + 1) % record.times;
    if (diff->repeats == 0) diff->next += sizeof record;
    const gk_change_count *owner = gk_diff_owner(diff, record.owner);
    size_t side = record.kind != GK_REMOVED;
    *change =
        (gk_change){(gk_change_kind)record.kind, .edge_type = owner->of_edges ? owner->name : NULL};
    gk_status status = read_element(&diff->sides[side], record.refs[side], change, error);
    return status || record.kind != GK_CHANGED
               ? status
               : describe_change(diff, record.refs[GK_BEFORE], change, error);
}

void gk_diff_close(gk_diff *diff) {
    if (!diff) return;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < GK_COUNT(diff->sides->readers); i++)
            gk_reader_close(diff->sides[side].readers[i]);
        gk_class_map_release(&diff->sides[side].classes);
        gk_buf_release(&diff->labels[side]);
    }
    gk_spill_file_release(&diff->changes);
    gk_buf_release(&diff->counts);
    gk_buf_release(&diff->payloads);
    gk_buf_release(&diff->property_changes);
    gk_diff_workers_release(diff);
    pthread_mutex_destroy(&diff->long_rows);
    gk_sorter_release(&diff->unmatched);
    gk_workspace_release(&diff->workspace);
    gk_free(diff);
}
