#include "query/exec/row_set.h"

#include "base/hash.h"
#include "expr/eval/compare.h"
#include "value/copy.h"

enum { LEAST_CAPACITY = 16, MOST_KEPT = 64, PREFETCH_DISTANCE = 12, CACHED_SLOTS = 1 << 14 };

void gk_row_set_release(gk_row_set *set) {
    for (size_t i = 0; set->columns && i < set->width; i++) {
        gk_free(set->columns[i].types);
        gk_free(set->columns[i].words);
    }
    gk_free(set->columns);
    gk_free(set->by_vertex);
    gk_arena_release(&set->arena);
    gk_hash_table_release(&set->index);
    *set = (gk_row_set){0};
}

void gk_row_set_clear(gk_row_set *set) {
    if (set->capacity > MOST_KEPT || set->by_vertex || set->arena.failed) gk_row_set_release(set);
    set->lookups = 0;
    if (set->count == 0) return;
    gk_hash_index_clear(&set->index);
    gk_arena_reset(&set->arena);
    set->count = 0;
}

size_t gk_row_set_size(const gk_row_set *set) {
    return set->capacity * set->width * (sizeof(gk_word) + 1) + gk_arena_size(&set->arena) +
           set->index.capacity * sizeof(uint64_t);
}

static inline uint64_t mix(uint64_t hash, uint64_t word) {
    __extension__ unsigned __int128 product =
        (unsigned __int128)(hash ^ word ^ 0x2D358DCCAA6C78A5U) * 0x9E3779B97F4A7C15U;
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x8BB84B93962EACC9U;
}

static void hash_column(const gk_values *column, size_t count, uint64_t *hashes) {
    uint64_t own = 0;
    for (size_t i = 0; i < count; i++) {
        gk_type type = gk_type_at(column, i);
        gk_word word = column->words[i];
        if (gk_is_held_in_word(type))
            own = type == GK_FLOAT ? gk_float_identity(word.real) : word.bits;
        else if (i == 0 || word.bits != column->words[i - 1].bits ||
                 type != gk_type_at(column, i - 1))
            own = type == GK_STRING ? gk_hash(*word.text, 0) : gk_value_hash(word.value, 0);
        hashes[i] = mix(hashes[i], own);
    }
}

/* Returns whether a row has the very words of the one before, as many do behind a hop. */
static inline bool repeats(const gk_values *const *columns, size_t width, size_t row) {
    for (size_t i = 0; i < width; i++)
        if (columns[i]->words[row].bits != columns[i]->words[row - 1].bits ||
            gk_type_at(columns[i], row) != gk_type_at(columns[i], row - 1))
            return false;
    return true;
}

static bool ties(const gk_values *a, size_t a_row, const gk_values *b, size_t b_row) {
    gk_value sides[2];
    gk_values_get(a, a_row, &sides[0]);
    gk_values_get(b, b_row, &sides[1]);
    return gk_order(&sides[0], &sides[1]) == 0;
}

typedef struct {
    const gk_row_set *set;
    const gk_values *const *columns;
    size_t row;
} search;

GK_INLINE bool is_wanted(const void *context, size_t number) {
    const search *own = context;
    for (size_t i = 0; i < own->set->width; i++) {
        const gk_values *kept = &own->set->columns[i];
        const gk_values *given = own->columns[i];
        gk_type type = gk_type_at(kept, number);
        gk_word word = kept->words[number];
        bool is_alike = type == gk_type_at(given, own->row);
        if (is_alike && word.bits == given->words[own->row].bits) continue;
        if (is_alike && type == GK_STRING
                ? !gk_bytes_equal(*word.text, *given->words[own->row].text)
                : !ties(kept, number, given, own->row))
            return false;
    }
    return true;
}

static bool grow(gk_row_set *set, gk_budget *budget) {
    size_t capacity = gk_max(2 * set->capacity, LEAST_CAPACITY);
    if (!set->columns) set->columns = gk_alloc(budget, set->width, sizeof(gk_values));
    for (size_t i = 0; set->columns && i < set->width; i++) {
        gk_values *column = &set->columns[i];
        uint8_t *types = gk_resize(budget, column->types, capacity);
        if (types) column->types = types;
        gk_word *words = gk_resize(budget, column->words, capacity * sizeof *words);
        if (words) column->words = words;
        if (!types || !words) return false;
    }
    if (set->columns) set->capacity = capacity;
    return set->columns != NULL;
}

static bool copy_word(gk_arena *arena, gk_type type, gk_word *word) {
    if (type != GK_STRING) {
        gk_value value = *word->value;
        return gk_value_deep_copy(arena, &value) && gk_word_of(&value, arena, word);
    }
    gk_bytes *text = gk_arena_take(arena, sizeof *text + word->text->size, 1);
    if (!text) return false;
    *text = (gk_bytes){(const uint8_t *)(text + 1), word->text->size};
    if (text->size) memcpy(text + 1, word->text->data, text->size);
    word->text = text;
    return true;
}

static bool insert(gk_executor *worker, gk_row_set *set, const search *new, uint64_t hash,
                   gk_admission admission) {
    if (set->count == set->capacity && !grow(set, worker->budget)) return false;
    set->arena.budget = worker->budget;
    for (size_t i = 0; i < set->width; i++) {
        gk_values *column = &set->columns[i];
        gk_type type = gk_type_at(new->columns[i], new->row);
        gk_word *word = &column->words[set->count];
        column->types[set->count] = (uint8_t)type;
        column->type = set->count == 0 || column->type == type ? (uint8_t)type : GK_MIXED;
        *word = new->columns[i]->words[new->row];
        if (admission == GK_COPY_IN && !gk_is_held_in_word(type) &&
            !copy_word(&set->arena, type, word))
            return false;
    }
    if (!gk_hash_index_add(&set->index, hash, worker->budget)) return false;
    set->count++;
    return true;
}

/* Returns the array by id, once there have been enough lookups to pay for clearing it. */
static uint32_t *array_by_vertex(gk_executor *worker, gk_row_set *set, size_t count) {
    uint64_t vertices = worker->graph.schema->vertices;
    set->lookups += count;
    if (!set->by_vertex && set->lookups > vertices / 8 + GK_BATCH_ROWS &&
        vertices * sizeof(uint32_t) < worker->budget->limit / 16 / gk_executor_count(worker->query))
        set->by_vertex = gk_alloc(worker->budget, vertices, sizeof(uint32_t));
    return set->by_vertex;
}

typedef struct {
    const gk_word *kept;
    uint64_t wanted;
} word_search;

GK_INLINE bool is_wanted_word(const void *context, size_t number) {
    const word_search *own = context;
    return own->kept[number].bits == own->wanted;
}

/* Numbers rows of one integer for as long as the set has them, and returns the first that it lacks.
 */
static size_t find_words(const gk_row_set *set, const gk_values *column, const uint64_t *hashes,
                         size_t row, size_t count, uint32_t *restrict numbers) {
    if (!set->count || set->columns->type != column->type) return row;
    for (; row < count; row++) {
        word_search own = {set->columns->words, column->words[row].bits};
        numbers[row] = (uint32_t)gk_hash_index_find(&set->index, hashes[row], is_wanted_word, &own);
        if (numbers[row] == GK_NO_ROW) break;
    }
    return row;
}

bool gk_row_set_add(gk_executor *worker, gk_row_set *set, const gk_values *const *columns,
                    size_t width, size_t count, gk_admission admission, uint32_t *numbers) {
    uint64_t hashes[GK_BATCH_ROWS];
    uint32_t *by_vertex =
        width == 1 && columns[0]->type == GK_VERTEX && !worker->query->prepared->has_virtual
            ? array_by_vertex(worker, set, count)
            : NULL;
    bool is_small = width == 1 && !by_vertex && gk_is_integral_word(columns[0]->type) &&
                    set->index.capacity <= CACHED_SLOTS;
    set->width = width;
    memset(hashes, 0, count * sizeof *hashes);
    for (size_t i = 0; !by_vertex && i < width; i++)
        hash_column(columns[i], count, hashes);
    for (search own = {set, columns, 0}; own.row < count; own.row++) {
        if (is_small) own.row = find_words(set, columns[0], hashes, own.row, count, numbers);
        if (own.row == count) break;
        size_t row = own.row;
        uint32_t *known = by_vertex ? &by_vertex[columns[0]->words[row].bits] : NULL;
        if (known && (numbers[row] = *known - 1) != GK_NO_ROW) continue;
        if (row && hashes[row] == hashes[row - 1] && repeats(columns, width, row)) {
            numbers[row] = numbers[row - 1];
            continue;
        }
        if (known) hashes[row] = mix(0, columns[0]->words[row].bits);
        if (set->index.capacity > CACHED_SLOTS && row + PREFETCH_DISTANCE < count)
            __builtin_prefetch(&set->index.words[hashes[row + PREFETCH_DISTANCE] >> 32 &
                                                 (set->index.capacity - 1)]);
        numbers[row] = (uint32_t)gk_hash_index_find(&set->index, hashes[row], is_wanted, &own);
        if (numbers[row] == GK_NO_ROW && admission != GK_LEAVE_OUT) {
            numbers[row] = (uint32_t)set->count;
            if (!insert(worker, set, &own, hashes[row], admission))
                return gk_eval_fail_memory(&worker->eval);
        }
        if (known) *known = numbers[row] + 1;
    }
    return true;
}

bool gk_row_set_add_value(gk_executor *worker, gk_row_set *set, const gk_value *value,
                          gk_admission admission, uint32_t *number) {
    gk_bytes text = value->type == GK_STRING ? gk_value_text(value) : (gk_bytes){0};
    gk_word word = {.value = value};
    if (value->type == GK_STRING) word.text = &text;
    if (gk_is_held_in_word(value->type)) gk_word_of(value, NULL, &word);
    uint8_t type = (uint8_t)value->type;
    const gk_values *column = &(gk_values){type, .types = &type, .words = &word};
    return gk_row_set_add(worker, set, &column, 1, 1, admission, number);
}
