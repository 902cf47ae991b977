#include "dialect/common/text_file.h"

#include "base/text.h"
#include "source/stream/small_file.h"

gk_status gk_text_file_read(const char *path, gk_buf *text, gk_error *error) {
    return gk_small_file_read(path, "a mapping", text, error);
}

const char *gk_text_file_check(gk_translator *tr, const char *path, gk_bytes text) {
    size_t valid = gk_text_valid_prefix(text);
    if (valid == text.size) return gk_translator_copy(tr, text);
    gk_translator_locate(tr, path, gk_line_at(text, valid));
    gk_translator_fail(tr, "this is not UTF-8 text; save the file as that");
}

const char *gk_text_file_load(gk_translator *tr, const char *path) {
    gk_translator_protect(tr, path);
    gk_translator_check(tr, gk_text_file_read(path, &tr->scratch, tr->dec.error));
    const char *text = gk_text_file_check(tr, path, gk_buf_bytes(&tr->scratch));
    tr->scratch.size = 0;
    return text;
}
