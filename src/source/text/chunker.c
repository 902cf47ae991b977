#include "source/text/chunker.h"

#include "source/stream/open.h"
#include "source/stream/read_ahead.h"
#include "value/scan.h"

enum { FIRST_SAMPLE = 4096, SAMPLE_LINES = 64, ENOUGH_SAMPLE = 256 * 1024 };
#define MAX_HEADER_SIZE (4 * GK_MIB)

gk_status gk_chunker_open(gk_chunker *file, const gk_input *input, const char *encoding,
                          const gk_scanner *scanner, gk_budget *budget, gk_error *error) {
    *file = (gk_chunker){input, scanner, .rest.budget = budget, .line = 1};
    return gk_stream_open(input, encoding, budget, &file->stream, error);
}

void gk_chunker_close(gk_chunker *file) {
    gk_stream_close(file->stream);
    gk_buf_release(&file->rest);
    file->stream = NULL;
}

/* Sets `unended` if `taken`, the last bytes that were read, end the file without a line end. */
static void note_taken(gk_chunker *file, gk_bytes taken) {
    file->unended |= file->ended && taken.size && !gk_is_line_end(taken.data[taken.size - 1]);
}

void gk_chunker_drop(gk_chunker *file, size_t size, uint64_t next_line) {
    if (size == file->rest.size) note_taken(file, (gk_bytes){file->rest.data, size});
    file->rest.size -= size;
    if (file->rest.size) memmove(file->rest.data, file->rest.data + size, file->rest.size);
    file->line = next_line;
}

gk_bytes gk_chunker_first_lines(const gk_chunker *file, uint64_t most, uint64_t *count) {
    gk_bytes rest = gk_buf_bytes(&file->rest);
    size_t end = 0;
    *count = 0;
    for (size_t i = 0; i < rest.size && *count < most; i++) {
        bool last = i + 1 == rest.size;
        bool lone_cr = rest.data[i] == '\r' && !last && rest.data[i + 1] != '\n';
        if (rest.data[i] != '\n' && !lone_cr && !(last && file->ended)) continue;
        end = i + 1;
        ++*count;
    }
    return (gk_bytes){rest.data, end};
}

gk_status gk_chunker_sample(gk_chunker *file, gk_bytes *sample, gk_error *error) {
    for (;;) {
        uint64_t lines;
        *sample = gk_chunker_first_lines(file, SAMPLE_LINES, &lines);
        size_t size = file->rest.size;
        if (file->ended || lines == SAMPLE_LINES ||
            size >= (lines ? ENOUGH_SAMPLE : MAX_HEADER_SIZE))
            return GK_OK;
        gk_status status = gk_stream_read_into(file->stream, &file->rest,
                                               gk_max(size, FIRST_SAMPLE), &file->ended, error);
        if (status) return status;
    }
}

gk_status gk_chunker_fail_long_line(const gk_chunker *file, gk_error *error) {
    return gk_fail_at(error, GK_BAD_DATA, file->input->name, file->line,
                      "the line is longer than 4 MiB, which is the limit for a "
                      "header; check that the file is CSV");
}

gk_status gk_chunker_skip(gk_chunker *file, uint64_t count, uint64_t *counted, gk_error *error) {
    while (count && (file->rest.size || !file->ended)) {
        gk_bytes lines;
        gk_status status = gk_chunker_sample(file, &lines, error);
        if (status) return status;
        if (lines.size == 0 && !file->ended) return gk_chunker_fail_long_line(file, error);
        uint64_t taken;
        lines = gk_chunker_first_lines(file, count, &taken);
        gk_chunker_drop(file, lines.size, file->line + taken);
        count -= taken;
        *counted += taken;
    }
    return GK_OK;
}

/* Returns the end of the last whole line. A CR at the very end does not count, since an LF may yet
 * follow it. */
static size_t whole_lines(gk_bytes bytes) {
    size_t size = bytes.size - (bytes.size && bytes.data[bytes.size - 1] == '\r');
    while (size && !gk_is_line_end(bytes.data[size - 1]))
        size--;
    return size;
}

static gk_status fail_long_record(const gk_chunker *file, bool memory, gk_error *error) {
    gk_error_set(error, memory ? GK_NO_MEMORY : GK_BAD_DATA,
                 "the row that starts here is longer than %s; if a quote opens in "
                 "it by mistake, correct that or set quote: none%s",
                 memory ? "the memory allows" : "256 MiB, which is the limit",
                 memory ? ", and otherwise raise options.memory" : "");
    return gk_error_locate(error, file->input->name, file->line);
}

typedef struct {
    gk_special_bytes specials;
    gk_find_cut find_cut;
    void *context;
} cutter;

static bool cut_chunk(gk_chunker *file, const cutter *how, gk_text_chunk *chunk, size_t *size) {
    gk_bytes bytes = gk_buf_bytes(&chunk->bytes);
    if (!file->ended) bytes.size = whole_lines(bytes);
    gk_text_summary summary = file->scanner->summarize(how->specials, bytes);
    chunk->ascii = summary.ascii;
    if (summary.quoted && !file->ended && how->find_cut)
        return how->find_cut(how->context, file, bytes, size);
    *size = bytes.size;
    file->line += summary.lines;
    return true;
}

/* Reads on until the chunk has a whole record. The steps are small, so that little is left over for
 * the next chunk. */
static gk_status fill(gk_chunker *file, const cutter *how, size_t wanted, gk_text_chunk *chunk,
                      size_t *size, gk_error *error) {
    gk_buf *bytes = &chunk->bytes;
    size_t more = wanted > bytes->size ? wanted - bytes->size : 0;
    for (bool first = true;; first = false) {
        gk_text_chunk_lock_if_long(chunk, bytes->size + more);
        gk_status status = gk_stream_read_into(file->stream, bytes, more, &file->ended, error);
        if (!status && !cut_chunk(file, how, chunk, size))
            status = gk_fail_memory(error, bytes->budget);
        if (status == GK_NO_MEMORY && !first) return fail_long_record(file, true, error);
        if (status || *size || file->ended) return status;
        if (bytes->size >= GK_MAX_ROW) return fail_long_record(file, false, error);
        more = gk_min(gk_min(bytes->size / 2 + 1, GK_MAX_FIELD / 4), GK_MAX_ROW - bytes->size);
    }
}

gk_status gk_chunker_read(gk_chunker *file, size_t size, gk_special_bytes specials,
                          gk_find_cut find_cut, void *context, gk_text_chunk *chunk,
                          gk_error *error) {
    if (file->ended && file->rest.size == 0) return GK_DONE;
    if (file->chunks++ == 1 && file->read_ahead && gk_stream_read_ahead(&file->stream, error))
        return error->status;
    gk_buf_reset(&chunk->bytes, 4 * size + GK_MIB);
    gk_buf_add_bytes(&chunk->bytes, gk_buf_bytes(&file->rest));
    gk_buf_reset(&file->rest, GK_MIB);
    chunk->line = file->line;
    size_t cut = 0;
    gk_status status = fill(file, &(cutter){specials, find_cut, context}, size, chunk, &cut, error);
    if (status) return status;
    gk_buf_add_bytes(&file->rest, gk_bytes_after(gk_buf_bytes(&chunk->bytes), cut));
    chunk->bytes.size = cut;
    note_taken(file, gk_buf_bytes(&chunk->bytes));
    file->line += file->unended;
    return gk_buf_check(&file->rest, error);
}
