#include "server/bolt/summary.h"

#include "server/common/client_error.h"
#include "server/common/summary.h"

typedef struct {
    gk_query *query;
    gk_buf *out;
    const gk_plan_step *root;
    gk_entries arguments;
} plan_packer;

static bool pack_step(plan_packer *packer, const gk_plan_step *step) {
    gk_buf *out = packer->out;
    bool is_profiled = packer->query->prepared->mode == GK_PROFILE;
    size_t children = 0;
    for (const gk_plan_step *child = step->children; child; child = child->next)
        children++;
    gk_pack_size(out, GK_PACK_TINY_MAP, is_profiled ? 6 : 4);
    gk_pack_text(out, "operatorType");
    gk_pack_text(out, step->name);
    gk_pack_text(out, "identifiers");
    gk_pack_texts(out, NULL, 0);
    if (is_profiled) {
        gk_pack_text(out, "rows");
        gk_pack_int(out, step->rows.as.integer);
        gk_pack_text(out, "time");
        gk_pack_int(out, (int64_t)(step->milliseconds.as.real * 1e6));
    }
    gk_value arguments =
        gk_step_arguments(packer->query, step, step == packer->root, &packer->arguments);
    gk_pack_text(out, "args");
    if (!gk_pack_value(&packer->query->main.graph, out, &arguments)) return false;
    gk_pack_text(out, "children");
    gk_pack_size(out, GK_PACK_TINY_LIST, children);
    for (const gk_plan_step *child = step->children; child; child = child->next)
        if (!pack_step(packer, child)) return false;
    return true;
}

static bool pack_plan(gk_buf *out, gk_query *query) {
    const gk_plan_step *root = gk_plan_steps(query);
    gk_pack_text(out, query->prepared->mode == GK_PROFILE ? "profile" : "plan");
    return root && pack_step(&(plan_packer){query, .out = out, .root = root}, root);
}

static bool pack_notifications(gk_buf *out, gk_query *query, size_t count) {
    gk_notification made;
    gk_pack_text(out, "notifications");
    gk_pack_size(out, GK_PACK_TINY_LIST, count);
    for (size_t i = 0; i < count; i++) {
        gk_value notification = gk_notification_of(query, i, &made);
        if (!gk_pack_value(&query->main.graph, out, &notification)) return false;
    }
    return true;
}

gk_status gk_bolt_summarize(gk_bolt_session *session, gk_client_query *running) {
    gk_query *query = running->query;
    bool commits = session->state == GK_BOLT_STREAMING;
    bool has_plan = query->prepared->mode != GK_RUN;
    size_t notes = 0;
    if (!session->filter.is_off && !session->filter.hides_category) gk_query_notes(query, &notes);
    gk_buf *out = gk_bolt_succeed(session, 3U + commits + has_plan + (notes > 0));
    gk_pack_text(out, "type");
    gk_pack_text(out, "r");
    gk_pack_text(out, "t_last");
    gk_pack_int(out, gk_milliseconds_since(running->started_at));
    gk_pack_text(out, "db");
    gk_pack_text(out, session->database);
    if (commits) {
        gk_pack_text(out, "bookmark");
        gk_pack_text(out, gk_bookmark_of(session->lease.reader).text);
    }
    if ((has_plan && !pack_plan(out, query)) || (notes && !pack_notifications(out, query, notes)))
        return gk_query_abort(query, &session->error);
    return out->failed ? gk_server_fail_memory(&session->budget, &session->error) : GK_OK;
}
