#include "columnar/magic.h"

#include "base/file.h"

/* Text may have the same letters as a magic number, so each test also needs a byte that text does
 * not have there. Parquet's first page header starts with the first of these, and the other is the
 * highest byte of its footer's length. */
enum { THRIFT_INT_FIELD = 0x15, SHORT_FOOTER = 0x08 };

static bool is_parquet_magic(const uint8_t *at) {
    return memcmp(at, "PAR1", 4) == 0 || memcmp(at, "PARE", 4) == 0; /* E is for encrypted. */
}

gk_columnar_format gk_columnar_format_of(int fd, uint64_t size) {
    uint8_t head[8];
    uint8_t tail[8];
    if (size < sizeof head || gk_read_at(fd, head, sizeof head, 0) ||
        gk_read_at(fd, tail, sizeof tail, size - sizeof tail))
        return GK_NOT_COLUMNAR;
    if (memcmp(head, "ARROW1\0", 8) == 0) return GK_IPC_FILE;
    if (gk_load32(head) == UINT32_MAX && gk_load32(head + 4) % 8 == 0) return GK_IPC_STREAM;
    if (is_parquet_magic(head) && head[4] == THRIFT_INT_FIELD) return GK_PARQUET;
    bool has_footer =
        is_parquet_magic(tail + 4) && tail[3] <= SHORT_FOOTER && gk_load32(tail) < size;
    return has_footer ? GK_PARQUET : GK_NOT_COLUMNAR;
}
