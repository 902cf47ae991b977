#include "server/common/summary.h"

#include <stdio.h>

#include "base/system.h"
#include "base/text.h"
#include "store/scan/reader.h"

/* Adds an entry, unless the value is null. */
static void add(gk_entries *entries, const char *key, gk_value value) {
    if (value.type == GK_NULL) return;
    entries->items[2 * entries->count] = gk_string(key);
    entries->items[2 * entries->count++ + 1] = value;
}

static gk_value map_of(const gk_entries *entries) {
    return (gk_value){GK_MAP, .as.list = {entries->items, entries->count, GK_NULL}};
}

static gk_value position_of(const gk_prepared *query, size_t offset, gk_entries *made) {
    gk_error located = {0};
    gk_prepared_locate(query, offset, &located);
    add(made, "offset", gk_int((int64_t)gk_text_length((gk_bytes){query->text.data, offset})));
    add(made, "line", gk_int((int64_t)located.place.line));
    add(made, "column", gk_int((int64_t)located.place.column));
    return map_of(made);
}

gk_value gk_notification_of(const gk_query *query, size_t number, gk_notification *made) {
    static const char *const kinds[][2] = {
        [GK_NOTE_LABEL] = {"Neo.ClientNotification.Statement.UnknownLabelWarning",
                           "No vertex has this label"},
        [GK_NOTE_EDGE_TYPE] = {"Neo.ClientNotification.Statement.UnknownRelationshipTypeWarning",
                               "No edge has this type"},
        [GK_NOTE_PROPERTY] = {"Neo.ClientNotification.Statement.UnknownPropertyKeyWarning",
                              "Nothing has this property"},
        [GK_NOTE_MISMATCH] = {"Graphkiln.LikelySlip", "A part of the query can never match"}};
    gk_note_subject subject = query->prepared->note_subjects[number];
    gk_entries *entries = &made->entries;
    size_t count;
    entries->count = made->position.count = 0;
    add(entries, "code", gk_string(kinds[subject.kind][0]));
    add(entries, "title", gk_string(kinds[subject.kind][1]));
    add(entries, "description", gk_string(gk_query_notes(query, &count)[number]));
    add(entries, "severity", gk_string(GK_NOTE_SEVERITY));
    add(entries, "category", gk_string(GK_NOTE_CATEGORY));
    add(entries, "position", position_of(query->prepared, subject.offset, &made->position));
    return map_of(entries);
}

gk_value gk_step_arguments(const gk_query *query, const gk_plan_step *step, bool is_root,
                           gk_entries *made) {
    made->count = 0;
    if (step->detail.as.string.size) add(made, "Details", step->detail);
    if (step->estimate.type)
        add(made, "EstimatedRows", gk_float((double)step->estimate.as.integer));
    if (query->prepared->mode == GK_PROFILE) add(made, "Rows", step->rows);
    if (query->prepared->mode == GK_PROFILE && step->milliseconds.type)
        add(made, "Time", gk_int((int64_t)(step->milliseconds.as.real * 1e6)));
    if (is_root) {
        add(made, "version", gk_string("5"));
        add(made, "planner", gk_string("COST"));
        add(made, "runtime", gk_string("GRAPHKILN"));
    }
    return map_of(made);
}

gk_bookmark gk_bookmark_of(const gk_reader *reader) {
    gk_bookmark bookmark;
    snprintf(bookmark.text, sizeof bookmark.text, "graphkiln:%s",
             reader->store->catalog.schema.digest);
    return bookmark;
}

int64_t gk_milliseconds_since(double start) {
    return (int64_t)((gk_system_clock() - start) * 1000);
}
