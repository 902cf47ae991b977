#include "source/text/source.h"

#include "base/text.h"
#include "expr/regex.h"
#include "source/text/line_source.h"

typedef struct {
    gk_line_reader lines;
    gk_column_names columns;
    gk_buf groups; /* size_t: the pattern's group for each column */
} text_reader;

typedef struct {
    gk_lines lines;
    gk_matcher *matcher;
} text_state;

static gk_status open_text(gk_source_reader *reader, gk_error *error) {
    text_reader *own = (text_reader *)reader;
    const gk_regex *pattern = reader->options->pattern;
    gk_column_names_init(&own->columns, reader->options->budget);
    reader->columns = &own->columns;
    for (size_t group = 1; group <= gk_regex_groups(pattern); group++) {
        const char *name = gk_regex_group_name(pattern, group);
        if (name) gk_buf_add(&own->groups, &group, sizeof group);
        if (own->groups.failed || (name && !gk_column_names_add(&own->columns, gk_bytes_of(name))))
            return gk_fail_memory(error, reader->options->budget);
    }
    return gk_line_source_open(reader, error);
}

static void close_text(gk_source_reader *reader, bool for_good) {
    text_reader *own = (text_reader *)reader;
    gk_line_source_close(reader, for_good);
    if (!for_good) return;
    gk_column_names_release(&own->columns);
    gk_buf_release(&own->groups);
}

static gk_status add_row(gk_source_cursor *cursor, const gk_line *line, gk_batch *batch,
                         const gk_batch_space *space, gk_error *error) {
    const size_t *groups = GK_ITEMS(size_t, &((text_reader *)cursor->reader)->groups);
    const gk_csv_row_rules *rules = &cursor->options->csv.rules;
    gk_matcher **matcher = &((text_state *)cursor->state)->matcher;
    gk_status status = gk_regex_match(cursor->options->pattern, line->text, 0, matcher, error);
    if (status == GK_DONE)
        gk_buf_format(&cursor->message,
                      "%s does not match the source's pattern, which must cover the whole line",
                      gk_quote(line->text).text);
    else if (status == GK_BAD_DATA)
        gk_buf_add_text(&cursor->message, error->message);
    if (status == GK_DONE || status == GK_BAD_DATA)
        return gk_source_reject(cursor, line->number, false, NULL, error);
    if (status) return status;
    for (size_t i = 0; i < batch->width; i++) {
        gk_bytes text = gk_matcher_group(*matcher, line->text, groups[i]);
        if (rules->trim == GK_TRIM_BOTH) text = gk_text_trim(text);
        space->fields[i * space->capacity + batch->count] =
            text.data ? (gk_field){text.data, (uint32_t)text.size,
                                   .quoted = !text.size && rules->empty == GK_EMPTY_TEXT}
                      : gk_absent_field();
    }
    space->row_ids[batch->count++] = cursor->first_id + line->number;
    return GK_OK;
}

static gk_status next_batch(gk_source_cursor *cursor, gk_batch *batch, gk_error *error) {
    gk_batch_space space;
    gk_line line;
    gk_status status = gk_source_start_batch(cursor, gk_column_names_count(cursor->reader->columns),
                                             batch, &space, error);
    if (status) return status;
    while (!status && batch->count < space.capacity &&
           !(status = gk_line_source_next(cursor, &line, error)))
        status = add_row(cursor, &line, batch, &space, error);
    return status == GK_DONE && batch->count ? GK_OK : status;
}

static void release_state(void *state) {
    gk_matcher_free(((text_state *)state)->matcher);
}

const gk_source_format *gk_text_source(void) {
    static const gk_source_format format = {
        sizeof(text_reader), sizeof(text_state),      open_text,
        close_text,          gk_line_source_take,     gk_line_source_start,
        next_batch,          gk_line_source_find_row, release_state};
    return &format;
}
