#include "base/tuning.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/system.h"
#include "base/text.h"

#define DEFAULT_MEMORY (1024 * GK_MIB)
#define LEAST_SHARE (8 * GK_MIB)

enum { MOST_WORKERS = 256 };

/* Up to half of the memory keeps pages and a sixteenth the directories. Each worker has a share of
 * the rest: an eighth of it for its open pages, a sixth for its slice, and the remainder for input,
 * encoding and long values. */
static void divide(gk_tuning *tuning) {
    size_t memory = tuning->memory;
    tuning->keep = memory >= 2 * LEAST_SHARE * tuning->workers ? memory / 2 : memory / 8;
    tuning->directory = memory / 16;
    size_t share = (memory - tuning->keep - tuning->directory) / tuning->workers;
    tuning->page = share >= 128 * GK_MIB ? 32 * GK_KIB : 16 * GK_KIB;
    tuning->buckets = gk_min(share / 8 / tuning->page, 1024);
    tuning->max_slice = gk_min(share / 6, 32 * GK_MIB);
    tuning->slice = gk_min(tuning->max_slice / 2, 2 * GK_MIB);
    tuning->chunk = gk_min(share / 64, 256 * GK_KIB);
    tuning->long_row = share / 16;
    tuning->hash_bits = tuning->word_bits = 64;
}

static bool set(gk_tuning *tuning, gk_bytes name, size_t value) {
    const struct {
        const char *name;
        size_t *field;
        size_t least;
        size_t most;
    } settings[] = {
        {"page", &tuning->page, 128, GK_MIB},
        {"keep", &tuning->keep, 0, SIZE_MAX},
        {"buckets", &tuning->buckets, 2, 4096},
        {"slice", &tuning->slice, 1, SIZE_MAX},
        {"max_slice", &tuning->max_slice, 1, 1024 * GK_MIB},
        {"chunk", &tuning->chunk, 1, 64 * GK_MIB},
        {"long_row", &tuning->long_row, 1, 1024 * GK_MIB},
        {"hash_bits", &tuning->hash_bits, 1, 64},
        {"word_bits", &tuning->word_bits, 0, 64},
        {"portable", &tuning->portable, 0, 1},
    };
    for (size_t i = 0; i < GK_COUNT(settings); i++) {
        if (!gk_text_is_word(name, settings[i].name)) continue;
        *settings[i].field = gk_clamp(value, settings[i].least, settings[i].most);
        return true;
    }
    return false;
}

/* NAME=NUMBER, with commas between. */
static bool override(gk_tuning *tuning, const char *text) {
    while (*text) {
        gk_bytes name = {(const uint8_t *)text, strcspn(text, "=")};
        char *end;
        if (!text[name.size] || !set(tuning, name, strtoull(text + name.size + 1, &end, 10)))
            return false;
        text = end + (*end == ',');
    }
    tuning->page -= tuning->page % 64;
    return true;
}

gk_status gk_tuning_choose(gk_tuning *tuning, const gk_build_options *options, gk_error *error) {
    size_t memory = options->memory;
    if (!memory) memory = gk_clamp(gk_system_memory() / 2, GK_LEAST_MEMORY, DEFAULT_MEMORY);
    if (memory < GK_LEAST_MEMORY)
        return gk_fail(error, GK_INVALID, "the memory budget is too small; give at least 8M");
    size_t workers = options->threads ? options->threads : gk_system_processors();
    workers = gk_min(workers, gk_min(memory / LEAST_SHARE, MOST_WORKERS));
    *tuning = (gk_tuning){.workers = (unsigned)workers, .memory = memory};
    divide(tuning);
    if (!options->tuning || override(tuning, options->tuning)) return GK_OK;
    return gk_fail(error, GK_INVALID, "the tuning %s is not understood; leave it unset",
                   gk_quote_name(options->tuning).text);
}

unsigned gk_tuning_workers(const gk_tuning *tuning, size_t largest) {
    return (unsigned)gk_clamp(tuning->workers * tuning->long_row / gk_max(largest, 1), 1,
                              tuning->workers);
}
