/* Finds the special bytes of CSV, 64 bytes at a time: delimiters, quotes, escapes and line ends.
 * The offset of such a byte is a mark, and the tokenizer reads only the bytes at marks.
 *
 * There is a scanner for processors with AVX2 and a portable one, with equal results. Their input
 * needs GK_SLACK. */
#ifndef GK_SOURCE_TEXT_SCANNER_H
#define GK_SOURCE_TEXT_SCANNER_H

#include "base/bytes.h"

/* These bytes are special beside CR and LF. For a dialect without a quote or an escape, repeat
 * another of them, or use 0xFF, which does not occur in UTF-8. */
typedef struct {
    uint8_t delimiter;
    uint8_t quote;
    uint8_t escape;
} gk_special_bytes;

typedef struct {
    uint64_t lines; /* LF, CRLF and CR each end one. */
    bool quoted;    /* There is a quote or an escape. */
    bool ascii;     /* All bytes are from 1 to 127. */
} gk_text_summary;

typedef struct {
    gk_text_summary (*summarize)(gk_special_bytes specials, gk_bytes bytes);
    /* Lists the marks, plus `base`, and returns the end of the list. `marks` needs room for one
     * mark for each byte, and 64 more. */
    uint32_t *(*find_marks)(gk_special_bytes specials, gk_bytes bytes, uint32_t base,
                            uint32_t *marks);
} gk_scanner;

const gk_scanner *gk_scanner_portable(void);

/* Returns the fastest scanner that this processor can run. */
const gk_scanner *gk_scanner_best(void);

#endif
