#include "source/text/lines.h"

#include "base/text.h"

gk_status gk_lines_read_chunk(gk_chunker *file, size_t size, gk_text_chunk *chunk,
                              gk_error *error) {
    return gk_chunker_read(file, size, (gk_special_bytes){0xFF, 0xFF, 0xFF}, NULL, NULL, chunk,
                           error);
}

static const uint8_t *find_byte(gk_bytes text, uint8_t byte) {
    const uint8_t *found = text.size ? memchr(text.data, byte, text.size) : NULL;
    return found ? found : text.data + text.size;
}

gk_lines gk_lines_of(const gk_text_chunk *chunk, gk_bytes comment) {
    gk_bytes text = gk_buf_bytes(&chunk->bytes);
    return (gk_lines){text,
                      comment,
                      text.data + (chunk->ascii ? text.size : gk_text_valid_prefix(text)),
                      find_byte(text, '\n'),
                      find_byte(text, '\r'),
                      chunk->line};
}

static void take_line(gk_lines *lines, gk_line *line) {
    const uint8_t *limit = lines->rest.data + lines->rest.size;
    const uint8_t *end = lines->next_cr < lines->next_lf ? lines->next_cr : lines->next_lf;
    const uint8_t *next = end + (end < limit) + (end + 1 < limit && lines->next_lf == end + 1);
    *line = (gk_line){gk_bytes_between(lines->rest.data, end), lines->number++,
                      end <= lines->valid_until};
    lines->rest = gk_bytes_between(next, limit);
    if (lines->next_lf < next) lines->next_lf = find_byte(lines->rest, '\n');
    if (lines->next_cr < next) lines->next_cr = find_byte(lines->rest, '\r');
    if (!line->is_text) lines->valid_until = next + gk_text_valid_prefix(lines->rest);
}

bool gk_lines_next(gk_lines *lines, gk_line *line, gk_line_counts *counts) {
    while (lines->rest.size) {
        take_line(lines, line);
        if (lines->comment.size && gk_bytes_start_with(line->text, lines->comment))
            counts->comments++;
        else if ((int8_t)line->text.data[0] <= ' ' && gk_text_trim(line->text).size == 0)
            counts->blank++;
        else
            return true;
    }
    return false;
}

void gk_explain_not_text(gk_buf *out, gk_bytes text, const gk_advice *advice) {
    size_t valid = gk_text_valid_prefix(text);
    bool nul = valid < text.size && text.data[valid] == 0;
    gk_buf_format(
        out, "%s %s %s%s", gk_quote(text).text,
        nul ? "has a NUL byte, which text may not; remove it, or if the file is UTF-16 set"
            : "has bytes that are invalid in the source's encoding, which is UTF-8 "
              "unless it is set; set the right one, as in",
        GK_ADVICE(advice, encoding, "encoding: "), nul ? "utf-16le" : "windows-1252");
}

void gk_explain_too_long(gk_buf *out, gk_bytes text) {
    gk_buf_format(out, "%s is longer than 64 MiB, which is the limit; shorten it",
                  gk_quote(text).text);
}
