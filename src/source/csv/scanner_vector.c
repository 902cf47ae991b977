/* The AVX2 scanner. Only its own functions are compiled for those instructions. */
#include "source/csv/scanner_loops.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

AVX2 GK_INLINE __m256i equal(__m256i bytes, uint8_t byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8((char)byte));
}

AVX2 GK_INLINE uint64_t gather(__m256i bytes) {
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

AVX2 GK_INLINE byte_classes classify(gk_special_bytes specials, const uint8_t *at) {
    byte_classes classes = {0};
#pragma GCC unroll 2
    for (unsigned i = 0; i < 64; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i_u *)(at + i));
        classes.delimiter |= gather(equal(bytes, specials.delimiter)) << i;
        classes.quote |= gather(equal(bytes, specials.quote) | equal(bytes, specials.escape)) << i;
        classes.cr |= gather(equal(bytes, '\r')) << i;
        classes.lf |= gather(equal(bytes, '\n')) << i;
        classes.not_ascii |= gather(bytes | equal(bytes, 0)) << i;
    }
    return classes;
}

AVX2 static gk_text_summary summarize(gk_special_bytes specials, gk_bytes bytes) {
    return summarize_with(classify, specials, bytes);
}

AVX2 static uint32_t *find_marks(gk_special_bytes specials, gk_bytes bytes, uint32_t base,
                                 uint32_t *marks) {
    return find_marks_with(classify, specials, bytes, base, marks);
}

const gk_scanner *gk_scanner_best(void) {
    static const gk_scanner scanner = {summarize, find_marks};
    bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                  __builtin_cpu_supports("popcnt");
    return usable ? &scanner : gk_scanner_portable();
}

#else

const gk_scanner *gk_scanner_best(void) {
    return gk_scanner_portable();
}

#endif
