/* Sorts what was set aside, so that equal elements meet.
 *
 *   key    whether of an edge, first class, owner, second class, identity;  content
 *   value  side, whether it is alone, its id and its ends */
#include "diff/comparison.h"
#include "sort/sorted_scan.h"

enum {
    OWNER_AT = 9,
    OWNER_SIZE = 4,
    LINK_SIZE = 29,
    KEY_SIZE = LINK_SIZE + 16,
    VALUE_SIZE = 2 + sizeof(gk_element_ref)
};

gk_status gk_unmatched_add(gk_diff *diff, size_t side, const gk_unmatched *loose, gk_error *error) {
    uint8_t *at =
        gk_sink_add(&diff->builder->workers->sinks[GK_SPOOL], 0, KEY_SIZE, VALUE_SIZE, error);
    if (!at) return error->status;
    *at++ = gk_diff_owner(diff, loose->owner)->of_edges;
    at = gk_store_number(gk_store_number(at, loose->classes[0], 8), loose->owner, OWNER_SIZE);
    at = gk_store_number(gk_store_number(at, loose->classes[1], 8), loose->identity, 8);
    at = mempcpy(at, &loose->content, sizeof loose->content);
    *at++ = (uint8_t)side;
    *at++ = loose->alone;
    memcpy(at, &loose->spot, sizeof loose->spot);
    return GK_OK;
}

/* The records with one key. */
typedef struct {
    uint8_t key[KEY_SIZE + GK_SLACK];
    uint64_t counts[2];
    gk_element_ref spots[2];
    bool alone;
} multiset;

typedef struct {
    gk_diff *diff;
    multiset open;
    multiset held; /* one element that is alone, which the next may turn out to replace */
} settling;

static gk_status note(gk_diff *diff, multiset *set, bool changed, gk_error *error) {
    bool fewer = set->counts[GK_BEFORE] > set->counts[GK_AFTER];
    gk_change_record change = {changed ? GK_CHANGED
                               : fewer ? GK_REMOVED
                                       : GK_ADDED,
                               gk_load_number(set->key + OWNER_AT, OWNER_SIZE),
                               changed ? 1 : set->counts[!fewer] - set->counts[fewer],
                               {set->spots[0], set->spots[1]}};
    set->counts[0] = set->counts[1] = 0;
    return change.times ? gk_diff_add_change(diff, &change, error) : GK_OK;
}

static bool is_single(const multiset *set) {
    return set->alone && set->counts[0] + set->counts[1] == 1;
}

/* Two single elements that differ only in their content are one that has changed. */
static gk_status close_set(settling *job, gk_error *error) {
    multiset *open = &job->open, *held = &job->held;
    if (is_single(open) && is_single(held) && memcmp(open->key, held->key, LINK_SIZE) == 0) {
        size_t side = open->counts[GK_AFTER];
        held->spots[side] = open->spots[side];
        open->counts[side] = 0;
        return note(job->diff, held, true, error);
    }
    gk_status status = note(job->diff, held, false, error);
    *held = *open;
    open->counts[0] = open->counts[1] = 0;
    return status;
}

static gk_status settle(void *context, gk_worker *worker, const gk_group *group, gk_error *error) {
    settling *job = context;
    multiset *open = &job->open;
    (void)worker;
    for (const gk_record *record = group->records; record < group->records + group->count;
         record++) {
        const uint8_t *value = gk_record_value(record).data;
        gk_status status =
            memcmp(open->key, record->data, KEY_SIZE) ? close_set(job, error) : GK_OK;
        if (status) return status;
        memcpy(open->key, record->data, KEY_SIZE);
        memcpy(&open->spots[value[0]], value + 2, sizeof(gk_element_ref));
        open->counts[value[0]]++;
        open->alone = value[1];
    }
    return GK_OK;
}

gk_status gk_unmatched_compare(gk_diff *diff, gk_error *error) {
    gk_builder *builder = diff->builder;
    settling job = {.diff = diff};
    gk_drain_plan plan = {GK_SPOOL, .serial = true, .encode = settle, .context = &job};
    gk_status status = gk_sinks_close(builder, GK_SPOOL, error);
    if (!status)
        status = gk_meter_start(&builder->meter, "sorting differences",
                                gk_sorter_count(&builder->sorters[GK_SPOOL]), error);
    if (!status) status = gk_sorted_scan(builder, &plan, error);
    if (!status) status = close_set(&job, error);
    return status ? status : note(diff, &job.held, false, error);
}
