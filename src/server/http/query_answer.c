#include "server/http/query_answer.h"

#include "output/json/query_value.h"
#include "server/common/client_error.h"
#include "server/common/summary.h"
#include "server/http/typed_json.h"

typedef struct {
    gk_json_writer *json;
    gk_query *query;
    gk_answer_options options;
    const gk_plan_step *root; /* of the plan */
    gk_entries arguments;
} answer_writer;

/* Writes a list or a map, whose items are typed if the answer is. */
static bool write_items(answer_writer *writer, gk_value items) {
    gk_graph *graph = &writer->query->main.graph;
    return writer->options.is_typed
               ? gk_typed_json_write_items(writer->json, graph, &items)
               : gk_json_write_query_value(writer->json, GK_SHAPE_QUERY_API, graph, &items);
}

/* Returns GK_DONE if it has added all the rows, and GK_OK if there are too many. */
static gk_status add_data(answer_writer *writer, gk_error *error) {
    gk_json_writer *json = writer->json;
    gk_value row = {.type = GK_LIST};
    const char *const *names = gk_query_columns(writer->query, &row.as.list.count);
    gk_status status = GK_OK;
    gk_json_add_object(json, "data");
    gk_json_add_texts(json, "fields", names, row.as.list.count);
    gk_json_add_array(json, "values");
    for (uint64_t count = 0; !json->out->failed &&
                             !(status = gk_query_next(writer->query, &row.as.list.items, error)) &&
                             count < writer->options.max_rows;
         count++)
        if (!write_items(writer, row)) return gk_query_abort(writer->query, error);
    gk_json_end_array(json);
    gk_json_end_object(json);
    return status;
}

static void add_counters(gk_json_writer *json) {
    static const char *const names[] = {
        "nodesCreated",         "nodesDeleted",     "propertiesSet",      "relationshipsCreated",
        "relationshipsDeleted", "labelsAdded",      "labelsRemoved",      "indexesAdded",
        "indexesRemoved",       "constraintsAdded", "constraintsRemoved", "systemUpdates"};
    gk_json_add_object(json, "counters");
    gk_json_add_bool(json, "containsUpdates", false);
    gk_json_add_bool(json, "containsSystemUpdates", false);
    for (size_t i = 0; i < GK_COUNT(names); i++)
        gk_json_add_count(json, names[i], 0);
    gk_json_end_object(json);
}

static void add_notifications(gk_json_writer *json, const gk_query *query) {
    gk_notification made;
    size_t count;
    gk_query_notes(query, &count);
    if (count == 0) return;
    gk_json_add_array(json, "notifications");
    for (size_t i = 0; i < count; i++) {
        gk_value notification = gk_notification_of(query, i, &made);
        gk_json_write_value(json, &notification);
    }
    gk_json_end_array(json);
}

static bool write_step(answer_writer *writer, const gk_plan_step *step) {
    gk_json_writer *json = writer->json;
    gk_json_begin_object(json);
    gk_json_add_text(json, "operatorType", step->name);
    gk_json_write_key(json, "arguments");
    if (!write_items(writer, gk_step_arguments(writer->query, step, step == writer->root,
                                               &writer->arguments)))
        return false;
    gk_json_add_texts(json, "identifiers", NULL, 0);
    if (writer->query->prepared->mode == GK_PROFILE)
        gk_json_add_count(json, "records", (uint64_t)step->rows.as.integer);
    gk_json_add_array(json, "children");
    for (const gk_plan_step *child = step->children; child; child = child->next)
        if (!write_step(writer, child)) return false;
    gk_json_end_array(json);
    gk_json_end_object(json);
    return true;
}

static bool add_plan(answer_writer *writer) {
    gk_query_mode mode = writer->query->prepared->mode;
    if (mode == GK_RUN) return true;
    writer->root = gk_plan_steps(writer->query);
    gk_json_write_key(writer->json, mode == GK_PROFILE ? "profiledQueryPlan" : "queryPlan");
    return writer->root && write_step(writer, writer->root);
}

gk_status gk_write_query_answer(gk_request *request, const gk_client_query *running,
                                gk_answer_options options) {
    gk_json_writer *json = &request->json;
    answer_writer writer = {json, running->query, .options = options};
    uint64_t available_after = (uint64_t)gk_milliseconds_since(running->started_at);
    gk_bookmark bookmark = gk_bookmark_of(request->lease.reader);
    gk_json_begin_object(json);
    gk_status status = add_data(&writer, &request->error);
    if (status > GK_DONE) return status;
    if (!status) gk_json_add_bool(json, "truncated", true);
    if (options.has_counters) add_counters(json);
    add_notifications(json, running->query);
    if (!add_plan(&writer)) return gk_query_abort(running->query, &request->error);
    gk_json_add_text(json, "queryType", "r");
    gk_json_add_count(json, "resultAvailableAfter", available_after);
    gk_json_add_count(json, "resultConsumedAfter",
                      (uint64_t)gk_milliseconds_since(running->started_at));
    gk_json_add_texts(json, "bookmarks", (const char *[]){bookmark.text}, 1);
    gk_json_end_object(json);
    gk_json_end_line(json);
    return json->out->failed ? gk_server_fail_memory(&request->budget, &request->error) : GK_OK;
}
