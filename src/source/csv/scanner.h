/* Finds the few bytes of CSV that matter, 64 at a time. There is a scanner for processors with AVX2
 * and a portable one, with equal results. The bytes need GK_SLACK. */
#ifndef GK_SOURCE_CSV_SCANNER_H
#define GK_SOURCE_CSV_SCANNER_H

#include "base/bytes.h"

/* What to look for beside CR and LF. Where there is no quote or escape, repeat another of them, or
 * use 0xFF, which is not in UTF-8. */
typedef struct {
    uint8_t delimiter;
    uint8_t quote;
    uint8_t escape;
} gk_special_bytes;

typedef struct {
    uint64_t lines; /* LF, CRLF and CR each end one */
    bool quoted;    /* there is a quote or an escape */
    bool ascii;     /* all bytes are from 1 to 127 */
} gk_text_summary;

typedef struct {
    gk_text_summary (*outline)(gk_special_bytes specials, gk_bytes bytes);
    /* Lists the offsets of special bytes, plus `base`, and returns the end of the list. It needs
     * room for one a byte and 64 more. */
    uint32_t *(*mark)(gk_special_bytes specials, gk_bytes bytes, uint32_t base, uint32_t *marks);
} gk_scanner;

const gk_scanner *gk_scanner_portable(void);

/* The fastest that this processor can run. */
const gk_scanner *gk_scanner_best(void);

#endif
