/* The portable scanner, which compares eight bytes at a time in a word. */
#include "source/csv/scanner_loops.h"

/* Sets the top bit of each byte that equals `byte`. */
GK_INLINE uint64_t equal(uint64_t word, uint8_t byte) {
    word ^= GK_EACH_BYTE(byte);
    return ~(((word & GK_EACH_BYTE(0x7F)) + GK_EACH_BYTE(0x7F)) | word);
}

/* Gathers the bytes' top bits. */
GK_INLINE uint64_t gather(uint64_t word) {
    return (word & GK_EACH_BYTE(0x80)) * 0x0002040810204081U >> 56;
}

GK_INLINE byte_classes classify(gk_special_bytes specials, const uint8_t *at) {
    byte_classes classes = {0};
    for (unsigned i = 0; i < 64; i += 8) {
        uint64_t word = gk_load64(at + i);
        classes.delimiter |= gather(equal(word, specials.delimiter)) << i;
        classes.quote |= gather(equal(word, specials.quote) | equal(word, specials.escape)) << i;
        classes.cr |= gather(equal(word, '\r')) << i;
        classes.lf |= gather(equal(word, '\n')) << i;
        classes.not_ascii |= gather(word | equal(word, 0)) << i;
    }
    return classes;
}

static gk_text_summary summarize(gk_special_bytes specials, gk_bytes bytes) {
    return summarize_with(classify, specials, bytes);
}

static uint32_t *find_marks(gk_special_bytes specials, gk_bytes bytes, uint32_t base,
                            uint32_t *marks) {
    return find_marks_with(classify, specials, bytes, base, marks);
}

const gk_scanner *gk_scanner_portable(void) {
    static const gk_scanner scanner = {summarize, find_marks};
    return &scanner;
}
