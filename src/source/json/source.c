#include "source/json/source.h"

#include "base/text.h"
#include "source/text/line_source.h"
#include "value/parse/json.h"
#include "value/scan.h"

/* A batch may have this many fields for each member, beyond a few that it may always have. */
enum { FIELDS_PER_MEMBER = 4, FREE_FIELDS = 512 };

/* A key as one thread knows it. The first stands for the start of an object. */
typedef struct {
    gk_bytes name; /* Its data is NULL if it cannot be written without escapes. */
    uint32_t column;
    uint32_t next; /* the key that followed it last time, or 0 */
    uint64_t row;  /* the last that had it, counted through all batches */
} known_key;

typedef struct {
    gk_field field;
    uint32_t column;
    uint32_t row;
} member;

typedef struct {
    gk_lines lines;
    gk_source_cursor *cursor;
    gk_json_parser parser;
    gk_string_set names; /* The key with the name n is n + 1. */
    gk_buf keys;         /* known_key */
    gk_buf columns;      /* const gk_field *: `absent`, but for those that are present */
    gk_buf present;      /* uint32_t */
    gk_buf members;
    uint64_t row;       /* the current one, counted through all batches from 1 */
    uint64_t first_row; /* of the current batch */
    size_t count;       /* its rows so far */
    uint32_t last_key;
    bool too_many_keys;
    gk_field absent[GK_BATCH_ROWS];
} json_state;

static gk_status open_json(gk_source_reader *reader, gk_error *error) {
    const gk_source_options *options = reader->options;
    gk_status status = gk_line_source_open(reader, error);
    if (status || !options->json_items) return status;
    return gk_stream_json_items(&((gk_line_reader *)reader)->file.stream, options->json_path,
                                options->on_item, error);
}

static void init_state(json_state *state, gk_source_cursor *cursor) {
    gk_budget *budget = cursor->options->budget;
    state->cursor = cursor;
    state->parser = (gk_json_parser){&cursor->arena, true, .stack.budget = budget};
    gk_string_set_init(&state->names, budget);
    state->keys.budget = state->columns.budget = state->present.budget = state->members.budget =
        budget;
    gk_buf_add_zeros(&state->keys, sizeof(known_key));
    state->keys.failed |= !gk_buf_room(&state->present, 0) || !gk_buf_room(&state->members, 0);
    for (size_t i = 0; i < GK_BATCH_ROWS; i++)
        state->absent[i] = gk_absent_field();
}

static void release_state(void *context) {
    json_state *state = context;
    gk_buf_release(&state->parser.stack);
    gk_string_set_release(&state->names);
    gk_buf_release(&state->keys);
    gk_buf_release(&state->columns);
    gk_buf_release(&state->present);
    gk_buf_release(&state->members);
}

/* Returns the first byte from `at` on that ends the plain text of a string: a quote, a backslash or
 * a control character. There must be one. */
GK_INLINE const uint8_t *skip_plain_text(const uint8_t *at) {
    for (;; at += 8) {
        uint64_t word = gk_load64(at);
        uint64_t stops =
            (((word ^ GK_EACH_BYTE('"')) - GK_EACH_BYTE(1)) |
             ((word ^ GK_EACH_BYTE('\\')) - GK_EACH_BYTE(1)) | (word - GK_EACH_BYTE(' '))) &
            ~word & GK_EACH_BYTE(0x80);
        if (stops) return at + __builtin_ctzll(stops) / 8;
    }
}

GK_INLINE const uint8_t *skip_digits(const uint8_t *at) {
    for (;; at += 8) {
        uint64_t word = gk_load64(at) ^ GK_EACH_BYTE('0');
        uint64_t stops = (word | (word + GK_EACH_BYTE(0x76))) & GK_EACH_BYTE(0x80);
        if (stops) return at + __builtin_ctzll(stops) / 8;
    }
}

GK_INLINE const uint8_t *skip_spaces(const uint8_t *at) {
    while (*at == ' ')
        at++;
    return at;
}

/* Returns the number of a key, or 0 if it cannot be added. */
static uint32_t find_key(json_state *state, gk_bytes name) {
    if (gk_string_set_count(&state->names) >= GK_LENGTH(known_key, &state->keys)) return 0;
    uint32_t number = gk_string_set_add(&state->names, name) + 1;
    if (number < GK_LENGTH(known_key, &state->keys)) return number;
    const uint8_t *copy = (const uint8_t *)gk_string_set_text(&state->names, number - 1);
    known_key key = {{skip_plain_text(copy) == copy + name.size ? copy : NULL, name.size},
                     .column = gk_json_keys_add(state->cursor->options->keys, name, true)};
    state->too_many_keys = key.column == GK_TOO_MANY_KEYS;
    if (key.column >= GK_TOO_MANY_KEYS) return 0;
    while (!state->columns.failed && GK_LENGTH(gk_field *, &state->columns) <= key.column)
        gk_buf_add(&state->columns, &(const gk_field *){state->absent}, sizeof(gk_field *));
    gk_buf_add(&state->keys, &key, sizeof key);
    return state->keys.failed || state->columns.failed ? 0 : number;
}

/* Lists a member of the current row. Returns false if the row has had its key, or memory ran out.
 */
GK_INLINE bool add_member(json_state *state, uint32_t number, gk_field field) {
    known_key *keys = GK_ITEMS(known_key, &state->keys);
    known_key *key = &keys[number];
    member *added = key->row == state->row ? NULL : gk_buf_extend(&state->members, sizeof *added);
    if (!added) return false;
    if (key->row < state->first_row) gk_buf_add(&state->present, &key->column, sizeof key->column);
    *added = (member){field, key->column, (uint32_t)state->count};
    key->row = state->row;
    keys[state->last_key].next = number;
    state->last_key = number;
    return true;
}

static bool parse_value(json_state *state, gk_bytes text, gk_field *field) {
    gk_json_parser parser = state->parser;
    gk_value value;
    bool parsed = gk_json_parse(&parser, text, &value);
    state->parser.stack = parser.stack;
    if (parsed) {
        *field = gk_source_field_of(state->cursor->options, parser.arena, value, text);
    } else {
        state->parser.rest = parser.rest;
        state->parser.fault = parser.fault;
    }
    return parsed;
}

/* The next three take the usual spellings only. They return the end of what they took, or NULL. The
 * line must be followed by a control character. */

GK_INLINE const uint8_t *take_key(json_state *state, const uint8_t *at, uint32_t *number) {
    const known_key *keys = GK_ITEMS(known_key, &state->keys);
    if (*at++ != '"') return NULL;
    gk_bytes name = gk_bytes_between(at, skip_plain_text(at));
    at += name.size;
    if (at[0] != '"' || at[1] != ':') return NULL;
    *number = keys[state->last_key].next;
    if (!keys[*number].name.data || !gk_padded_equal(keys[*number].name, name))
        *number = find_key(state, name);
    return *number ? skip_spaces(at + 2) : NULL;
}

GK_INLINE const uint8_t *take_value(json_state *state, const uint8_t *at, const uint8_t *limit,
                                    gk_field *field) {
    const gk_csv_row_rules *rules = &state->cursor->options->csv.rules;
    const uint8_t *digits = at + (*at == '-');
    const uint8_t *end;
    if (*at == '"') {
        end = skip_plain_text(at + 1);
        *field = (gk_field){at + 1, (uint32_t)(end - at - 1), .kind = GK_FIELD_JSON_STRING};
        bool has_margin = rules->trim && ((int8_t)at[1] <= ' ' || (int8_t)end[-1] <= ' ');
        if (*end == '"' && field->size && !has_margin) return end + 1;
    } else if (gk_is_digit(*digits)) {
        end = *digits == '0' ? digits + 1 : skip_digits(digits);
        if (*end == '.' && gk_is_digit(end[1])) end = skip_digits(end + 1);
        *field = (gk_field){at, (uint32_t)(end - at), .kind = GK_FIELD_JSON_NUMBER};
        if ((*end | 0x20) != 'e') return end;
    }
    gk_value value;
    gk_bytes text;
    if (!gk_json_take_value(&state->parser, gk_bytes_between(at, limit), &value, &text))
        return NULL;
    *field = gk_source_field_of(state->cursor->options, state->parser.arena, value, text);
    return text.data + text.size;
}

static const uint8_t *take_object(json_state *state, gk_bytes line) {
    const uint8_t *at = line.data;
    if (*at != '{') return NULL;
    do {
        uint32_t number;
        gk_field field;
        at = take_key(state, skip_spaces(at + 1), &number);
        if (at) at = take_value(state, at, line.data + line.size, &field);
        if (!at || !add_member(state, number, field)) return NULL;
    } while (*at == ',');
    at = skip_spaces(at);
    return *at == '}' ? skip_spaces(at + 1) : NULL;
}

static bool visit_member(void *context, gk_bytes name, gk_bytes text) {
    json_state *state = context;
    uint32_t number = find_key(state, name);
    gk_field field;
    bool repeated = number && GK_ITEMS(known_key, &state->keys)[number].row == state->row;
    state->parser.fault = repeated ? "the key before this is given twice" : NULL;
    return number && !repeated && parse_value(state, text, &field) &&
           add_member(state, number, field);
}

static void restart_row(json_state *state, size_t members_size) {
    state->members.size = members_size;
    state->last_key = 0;
    state->row++;
}

/* Lists the members of a line, and counts it as a row of the batch, or else rejects it. */
static gk_status read_row(json_state *state, const gk_line *line, gk_error *error) {
    gk_source_cursor *cursor = state->cursor;
    const gk_json_parser *parser = &state->parser;
    gk_bytes text = line->text;
    size_t start = state->members.size;
    restart_row(state, start);
    bool sound = take_object(state, text) == text.data + text.size;
    if (!sound) {
        restart_row(state, start);
        sound = gk_json_visit_members(&state->parser, text, visit_member, state);
    }
    state->count += sound;
    if (sound) return GK_OK;
    if (state->too_many_keys)
        return gk_fail(error, GK_BAD_DATA,
                       "%s: its objects have more than 16,384 different keys, which is the limit; "
                       "keys that are data belong in a nested object",
                       cursor->reader->input->name);
    if (!parser->fault) return gk_fail_memory(error, cursor->options->budget);
    restart_row(state, start);
    gk_buf_format(&cursor->message, "%s is not a JSON object: at byte %zu, %s; correct it%s",
                  gk_quote(text).text, (size_t)(parser->rest.data - text.data) + 1, parser->fault,
                  text.data[0] == '[' ? ", or if the file is one array set format: json" : "");
    return gk_source_reject(cursor, line->number, false, NULL, error);
}

static bool is_full(const json_state *state) {
    size_t fields = GK_LENGTH(uint32_t, &state->present) * state->count;
    return state->count == GK_BATCH_ROWS || fields >= GK_BATCH_FIELDS ||
           fields > FIELDS_PER_MEMBER * GK_LENGTH(member, &state->members) + FREE_FIELDS;
}

static void clear_batch(json_state *state) {
    const gk_field **columns = GK_ITEMS(const gk_field *, &state->columns);
    for (size_t i = 0; i < GK_LENGTH(uint32_t, &state->present); i++)
        columns[GK_ITEMS(uint32_t, &state->present)[i]] = state->absent;
    state->present.size = state->count = 0;
    state->members.size = 0;
    state->first_row = state->row + 1;
}

static bool distribute_members(json_state *state, gk_batch *batch) {
    gk_field **columns = GK_ITEMS(gk_field *, &state->columns);
    const member *members = GK_ITEMS(member, &state->members);
    size_t member_count = GK_LENGTH(member, &state->members);
    batch->count = state->count;
    batch->width = GK_LENGTH(gk_field *, &state->columns);
    batch->columns = (const gk_field *const *)columns;
    batch->present = GK_ITEMS(uint32_t, &state->present);
    batch->present_count = GK_LENGTH(uint32_t, &state->present);
    gk_field *fields =
        gk_arena_take(&state->cursor->arena, batch->present_count * batch->count, sizeof *fields);
    if (!fields || state->present.failed) return false;
    for (size_t i = 0; i < batch->present_count; i++, fields += batch->count) {
        columns[batch->present[i]] = fields;
        if (member_count < batch->present_count * batch->count)
            memcpy(fields, state->absent, batch->count * sizeof *fields);
    }
    for (const member *at = members; at < members + member_count; at++)
        columns[at->column][at->row] = at->field;
    return true;
}

static gk_status next_batch(gk_source_cursor *cursor, gk_batch *batch, gk_error *error) {
    json_state *state = cursor->state;
    gk_buf *bytes = &cursor->chunk.bytes;
    if (!state->cursor) init_state(state, cursor);
    clear_batch(state);
    uint64_t *row_ids = gk_arena_take(&cursor->arena, GK_BATCH_ROWS, sizeof *row_ids);
    gk_bytes *objects = gk_arena_take(&cursor->arena, GK_BATCH_ROWS, sizeof *objects);
    if (!row_ids || !objects || state->keys.failed) return gk_fail_memory(error, bytes->budget);
    if (bytes->data) memset(bytes->data + bytes->size, 0, 8);
    gk_status status = GK_OK;
    for (gk_line line;
         !status && !is_full(state) && !(status = gk_line_source_next(cursor, &line, error));) {
        row_ids[state->count] = cursor->first_id + line.number;
        objects[state->count] = line.text;
        status = read_row(state, &line, error);
    }
    if (status > GK_DONE || (status && state->count == 0)) return status;
    *batch = (gk_batch){.row_ids = row_ids, .objects = objects};
    return distribute_members(state, batch) ? GK_OK : gk_fail_memory(error, bytes->budget);
}

const gk_source_format *gk_json_source(void) {
    static const gk_source_format format = {
        sizeof(gk_line_reader), sizeof(json_state),   open_json,  gk_line_source_close,
        gk_line_source_take,    gk_line_source_start, next_batch, gk_line_source_find_row,
        release_state};
    return &format;
}
