#include "output/export/losses.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

typedef struct {
    uint64_t count;
    gk_id first;
    bool of_edges;
} loss_count;

void gk_losses_add(gk_losses *losses, const gk_shape *shape, const char *property,
                   const char *format, ...) {
    char what[200];
    char text[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    snprintf(text, sizeof text, "%s%s%s %s: %s", property ? gk_quote_name(property).text : "",
             property ? " of " : "", shape->type ? "the edges" : "the vertices",
             gk_quote_name(shape->owner).text, what);
    uint32_t number = gk_string_set_add(&losses->texts, gk_bytes_of(text));
    if (number == GK_LENGTH(loss_count, &losses->counts))
        gk_buf_add(&losses->counts, &(loss_count){0, shape->first, shape->type != NULL},
                   sizeof(loss_count));
    if (number < GK_LENGTH(loss_count, &losses->counts))
        GK_ITEMS(loss_count, &losses->counts)[number].count += shape->count;
    else
        losses->exporter->arena.failed = true;
}

gk_status gk_losses_report(const gk_losses *losses, const char *target) {
    const gk_export_options *options = losses->exporter->options;
    size_t count = GK_LENGTH(loss_count, &losses->counts);
    for (size_t i = 0; options->warn && i < count; i++) {
        const loss_count *loss = &GK_ITEMS(loss_count, &losses->counts)[i];
        char text[700];
        snprintf(text, sizeof text, "%s (%" PRIu64 " in all, first on %s %" PRIu64 ")",
                 gk_string_set_text(&losses->texts, i), loss->count,
                 loss->of_edges ? "edge" : "vertex", loss->first);
        options->warn(options->context, text);
    }
    if (count == 0 || (options->warn && !options->strict)) return GK_OK;
    return gk_fail(losses->exporter->error, GK_BAD_DATA,
                   "%s cannot hold all of the store as it is, so nothing was written%s%s", target,
                   options->warn ? "; leave out options.strict, or use jsonl" : ": ",
                   options->warn ? "" : gk_string_set_text(&losses->texts, 0));
}

void gk_losses_release(gk_losses *losses) {
    gk_string_set_release(&losses->texts);
    gk_buf_release(&losses->counts);
}
