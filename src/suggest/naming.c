#include "suggest/naming.h"

#include "base/text.h"

static const char *give_name(gk_suggestion *suggestion, gk_buf *text, char kind) {
    size_t size = text->size;
    for (size_t attempt = 2;; attempt++) {
        gk_buf folded = {0};
        gk_buf_format(&folded, "%c%s", kind, gk_buf_text(text));
        size_t before = gk_string_set_count(&suggestion->names);
        uint32_t number = folded.failed || text->failed
                              ? GK_NO_NAME
                              : gk_string_set_add(&suggestion->names, gk_buf_bytes(&folded));
        gk_buf_release(&folded);
        if (number >= before) {
            suggestion->arena.failed |= number == GK_NO_NAME;
            gk_buf_release(text);
            return number == GK_NO_NAME ? "" : gk_string_set_text(&suggestion->names, number) + 1;
        }
        text->size = size;
        gk_buf_format(text, "_%zu", attempt);
    }
}

/* person_works_at gives WORKS_AT, for edges from people. */
static const char *name_edge_file(gk_suggestion *suggestion, const gk_suggest_table *table) {
    const gk_words *words = &table->words;
    const gk_words *from = &table->ends[0]->target->words;
    gk_buf text = {0};
    size_t start = 0;
    while (start + 1 < words->count && gk_words_find(from, words->singular[start]) < from->count)
        start++;
    gk_words_add_type(&text, words, start, words->count);
    if (text.size == 0) gk_buf_add_text(&text, "RELATED_TO");
    return give_name(suggestion, &text, 'E');
}

/* category_id gives HAS_CATEGORY, and reports_to REPORTS_TO. */
static const char *name_reference(gk_suggestion *suggestion, const gk_suggest_column *column) {
    const gk_words *words = &column->words;
    size_t end = words->count - gk_words_end_with(words, GK_ID_WORDS);
    gk_buf text = {0};
    if (end == 0) {
        words = &column->target->words;
        end = words->count;
    }
    if (!gk_words_any(words, " to by of in at has is "))
        gk_buf_add_text(&text, end ? "HAS_" : "HAS");
    gk_words_add_type(&text, words, 0, end);
    const char *name = gk_arena_text(&suggestion->arena, gk_buf_bytes(&text));
    suggestion->arena.failed |= text.failed;
    gk_buf_release(&text);
    return name;
}

static const char *name_label(gk_suggestion *suggestion, const gk_suggest_table *table) {
    gk_buf text = {0};
    gk_words_add_label(&text, &table->words, table->words.count);
    if (text.size == 0) gk_buf_add_text(&text, "Node");
    return give_name(suggestion, &text, 'L');
}

void gk_suggest_assign_names(gk_suggestion *suggestion) {
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        gk_buf text = {0};
        if (!table->named) continue;
        gk_buf_add_text(&text, table->stem);
        table->source = give_name(suggestion, &text, 'S');
    }
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        table->name =
            table->ends[0] ? name_edge_file(suggestion, table) : name_label(suggestion, table);
        for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
             column++)
            if (column->target && !table->ends[0])
                column->edge_type = name_reference(suggestion, column);
        if (!table->stem || table->named) continue;
        gk_buf text = {0};
        for (const char *at = table->stem; *at; at++)
            gk_buf_add_byte(&text, (uint8_t)((uint8_t)*at < ' ' || *at == '=' ? '_' : *at));
        table->source = give_name(suggestion, &text, 'S');
    }
}
