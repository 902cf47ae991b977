/* A record in the sorter has this layout:
 *
 *   key    whether it is an edge, first class, owner, second class, identity, content
 *   value  side, whether it is unique, its id and its ends */
#include "diff/unmatched.h"

#include "sort/sorted_scan.h"

enum {
    OWNER_AT = 9,
    OWNER_SIZE = 4,
    LINK_SIZE = 29,
    KEY_SIZE = LINK_SIZE + 16,
    VALUE_SIZE = 2 + sizeof(gk_element_ref)
};

gk_status gk_unmatched_add(gk_diff_worker *worker, size_t side, const gk_unmatched *unmatched,
                           gk_error *error) {
    uint8_t *at = gk_sink_add(&worker->unmatched, 0, KEY_SIZE, VALUE_SIZE, error);
    if (!at) return error->status;
    *at++ = gk_diff_owner(worker->diff, unmatched->owner)->of_edges;
    at = gk_store_number(gk_store_number(at, unmatched->classes[0], 8), unmatched->owner,
                         OWNER_SIZE);
    at = gk_store_number(gk_store_number(at, unmatched->classes[1], 8), unmatched->identity, 8);
    at = mempcpy(at, &unmatched->content, sizeof unmatched->content);
    *at++ = (uint8_t)side;
    *at++ = unmatched->unique;
    memcpy(at, &unmatched->ref, sizeof unmatched->ref);
    return GK_OK;
}

/* The records with one key. */
typedef struct {
    uint8_t key[KEY_SIZE + GK_SLACK];
    uint64_t counts[2];
    gk_element_ref refs[2];
    bool unique;
} multiset;

typedef struct {
    gk_diff *diff;
    multiset open;
    multiset held; /* one unique element, which the next may turn out to replace */
} multiset_join;

static gk_status add_change(gk_diff *diff, multiset *set, bool changed, gk_error *error) {
    bool fewer = set->counts[GK_BEFORE] > set->counts[GK_AFTER];
    gk_change_record change = {changed ? GK_CHANGED
                               : fewer ? GK_REMOVED
                                       : GK_ADDED,
                               gk_load_number(set->key + OWNER_AT, OWNER_SIZE),
                               changed ? 1 : set->counts[!fewer] - set->counts[fewer],
                               {set->refs[0], set->refs[1]}};
    set->counts[0] = set->counts[1] = 0;
    return change.times ? gk_diff_add_change(diff, &change, error) : GK_OK;
}

static bool is_single(const multiset *set) {
    return set->unique && set->counts[0] + set->counts[1] == 1;
}

/* Two single elements that differ only in their content are one that has changed. */
static gk_status close_set(multiset_join *job, gk_error *error) {
    multiset *open = &job->open, *held = &job->held;
    if (is_single(open) && is_single(held) && memcmp(open->key, held->key, LINK_SIZE) == 0) {
        size_t side = open->counts[GK_AFTER];
        held->refs[side] = open->refs[side];
        open->counts[side] = 0;
        return add_change(job->diff, held, true, error);
    }
    gk_status status = add_change(job->diff, held, false, error);
    *held = *open;
    open->counts[0] = open->counts[1] = 0;
    return status;
}

static gk_status compare_group(void *context, unsigned worker, const gk_record_group *group,
                               gk_buf *output, gk_error *error) {
    multiset_join *job = context;
    multiset *open = &job->open;
    (void)worker;
    (void)output;
    for (const gk_record *record = group->records; record < group->records + group->count;
         record++) {
        const uint8_t *value = gk_record_value(record).data;
        gk_status status =
            memcmp(open->key, record->data, KEY_SIZE) ? close_set(job, error) : GK_OK;
        if (status) return status;
        memcpy(open->key, record->data, KEY_SIZE);
        memcpy(&open->refs[value[0]], value + 2, sizeof(gk_element_ref));
        open->counts[value[0]]++;
        open->unique = value[1];
    }
    return GK_OK;
}

gk_status gk_unmatched_compare(gk_diff *diff, gk_error *error) {
    multiset_join job = {.diff = diff};
    gk_scan_options options = {compare_group, &job, .serial = true};
    gk_status status = gk_meter_start(&diff->workspace.meter, "sorting differences",
                                      gk_sorter_count(&diff->unmatched), error);
    if (!status) status = gk_sorted_scan(&diff->unmatched, &options, error);
    if (!status) status = close_set(&job, error);
    return status ? status : add_change(diff, &job.held, false, error);
}
