/* Writes the benchmark's inputs. The same arguments give the same bytes.
 *
 *   workload NAME DIR [SCALE [SEED]]
 *
 * papers: 1,868,412 authors, 1,172,020 papers, 11,160,348 edges; sparse integer keys.
 * social: 4,000,000 users, 30,000,000 edges with two properties; text keys, skewed degrees.
 * kronecker: 33,554,432 bare edges by Graph500's initiator, and the vertices that they name.
 * In these no file is sorted by key, and no key is a row number. `shapes` lists the others. */
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct job job;

typedef struct {
    const char *name;
    void (*write)(job *);
    double size;        /* against the workload that it varies */
    const char *prefix; /* of text keys */
    bool quoted;
    bool composite;
    bool hub;  /* one author wrote nine in ten */
    int order; /* 1 or -1: every file is sorted by key */
    unsigned parts;
} shape;

struct job {
    shape shape;
    const char *dir;
    double scale;
    uint64_t state;
    FILE *out;
};

static uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static uint64_t next(job *j) {
    return mix(j->state += 0x9e3779b97f4a7c15U);
}

static unsigned below(job *j, uint64_t n) {
    return (unsigned)(next(j) % n);
}

/* An index below n; a higher power favours low indexes more. */
static uint64_t skewed(job *j, uint64_t n, double power) {
    return (uint64_t)((double)n * pow((double)(next(j) >> 11) * 0x1p-53, power));
}

/* One-to-one on 31 bits, so keys are distinct and scattered. */
static uint64_t scatter(uint64_t i) {
    i = (i * 0x2545f491U + 12345) & 0x7fffffff;
    i ^= i >> 15;
    return (i * 0x6b43a9b5U) & 0x7fffffff;
}

static uint64_t scaled(const job *j, double count) {
    return (uint64_t)(count * j->scale * j->shape.size);
}

static void word(job *j, uint64_t bits, bool capital) {
    for (int i = 0, n = 2 + (int)(bits & 1) + (int)(bits >> 1 & 1); i < n; i++) {
        bits >>= 7;
        putc_unlocked("bcdfghklmnprstvz"[bits & 15] - (capital && i == 0 ? 32 : 0), j->out);
        putc_unlocked("aeiouaei"[bits >> 4 & 7], j -> out);
    }
}

/* Words from a vocabulary of 50,000, the common ones more often. */
static void words(job *j, unsigned n) {
    for (unsigned i = 0; i < n; i++) {
        if (i) putc_unlocked(' ', j->out);
        word(j, mix(skewed(j, 50000, 3) + 1), true);
    }
}

static void date(job *j) {
    unsigned year = 1990 + below(j, 35);
    unsigned month = 1 + below(j, 12);
    fprintf(j->out, "%u-%02u-%02u", year, month, 1 + below(j, 28));
}

static void finish(job *j) {
    if (j->out && (ferror(j->out) || fclose(j->out))) perror("write"), exit(1);
    j->out = NULL;
}

/* Starts row `i` of `count`, and a file if one begins there. */
static void start_row(job *j, const char *name, const char *header, uint64_t i, uint64_t count) {
    uint64_t parts = j->shape.parts ? j->shape.parts : 1;
    if (i == 0 || i * parts / count != (i - 1) * parts / count) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s%.0" PRIu64 ".csv", j->dir, name, i * parts / count);
        finish(j);
        if (!(j->out = fopen(path, "w"))) perror(path), exit(1);
        fprintf(j->out, "%s\n", header);
    }
    if (j->shape.quoted) putc_unlocked('"', j->out);
}

static void next_field(job *j) {
    fputs_unlocked(j->shape.quoted ? "\",\"" : ",", j->out);
}

static void end_row(job *j) {
    fputs_unlocked(j->shape.quoted ? "\"\n" : "\n", j->out);
}

static void number_key(job *j, uint64_t i) {
    if (j->shape.composite) word(j, mix(i % 200), false), next_field(j);
    int order = j->shape.order;
    fprintf(j->out, "%" PRIu64, order == 0 ? scatter(i) : order > 0 ? 97 * i : INT32_MAX - 97 * i);
}

static void authors(job *j, uint64_t count) {
    const char *header = j->shape.composite ? "site,id,name,affiliation" : "id,name,affiliation";
    const char *quote = j->shape.quoted ? "" : "\"";
    for (uint64_t i = 0; i < count; i++) {
        start_row(j, "authors", header, i, count);
        number_key(j, i), next_field(j), words(j, 2), next_field(j);
        if (below(j, 3) == 0) {
            fprintf(j->out, "%sInstitute of ", quote);
            words(j, 1), fputs(", ", j->out), words(j, 1), fputs(quote, j->out);
        }
        end_row(j);
    }
}

static void titles(job *j, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        start_row(j, "papers", j->shape.composite ? "site,id,title,year" : "id,title,year", i,
                  count);
        number_key(j, i), next_field(j), words(j, 4 + below(j, 8)), next_field(j);
        fprintf(j->out, "%u", 1960 + below(j, 60));
        end_row(j);
    }
}

static void wrote(job *j) {
    const char *header =
        j->shape.composite ? "author_site,author_id,paper_site,paper_id" : "author_id,paper_id";
    uint64_t people = scaled(j, 1868412);
    uint64_t count = scaled(j, 11160348);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t author = j->shape.order ? i * people / count : skewed(j, people, 2);
        start_row(j, "wrote", header, i, count);
        number_key(j, j->shape.hub && i % 10 ? 0 : author), next_field(j);
        number_key(j, below(j, scaled(j, 1172020))), end_row(j);
    }
}

static void papers(job *j) {
    authors(j, scaled(j, 1868412));
    titles(j, scaled(j, 1172020));
    wrote(j);
}

/* Each author and paper is on many rows, always with the same values. */
static void denormalised(job *j) {
    uint64_t count = scaled(j, 4000000);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t author = skewed(j, count / 20 + 1, 2);
        uint64_t paper = below(j, count / 10 + 1);
        job fixed = *j;
        start_row(j, "rows", "author_id,name,paper_id,title,year", i, count);
        fixed.out = j->out;
        fixed.state = mix(2 * author);
        number_key(j, author), next_field(j), words(&fixed, 2), next_field(j);
        fixed.state = mix(2 * paper + 1);
        number_key(j, paper), next_field(j), words(&fixed, 4 + below(&fixed, 8));
        fprintf(j->out, ",%u\n", 1960 + below(&fixed, 60));
    }
}

/* The key, and then ints, floats, dates and words in turn. */
static void wide(job *j) {
    char header[2048] = "id";
    for (unsigned column = 1; column < 200; column++)
        snprintf(header + strlen(header), 8, ",c%u", column);
    for (uint64_t i = 0, count = scaled(j, 250000); i < count; i++) {
        start_row(j, "rows", header, i, count);
        number_key(j, i);
        for (unsigned column = 1; column < 200; column++) {
            next_field(j);
            if (column % 4 == 0) fprintf(j->out, "%u", below(j, 100000));
            if (column % 4 == 1) fprintf(j->out, "%.2f", below(j, 100000) / 100.0);
            if (column % 4 == 2) date(j);
            if (column % 4 == 3) words(j, 1);
        }
        end_row(j);
    }
}

/* Vertices with about 500 bytes of text each, and a random edge for every four. */
static void texts(job *j) {
    uint64_t count = scaled(j, 2000000);
    for (uint64_t i = 0; i < count; i++) {
        start_row(j, "texts", "id,text", i, count);
        number_key(j, i), next_field(j), words(j, 72), end_row(j);
    }
    for (uint64_t i = 0; i < count / 4; i++) {
        start_row(j, "cites", "source,target", i, count);
        number_key(j, below(j, count)), next_field(j), number_key(j, below(j, count)), end_row(j);
    }
}

static void email(job *j, uint64_t user) {
    if (j->shape.prefix) fputs_unlocked(j->shape.prefix, j->out);
    word(j, mix(user + 1), false);
    fprintf(j->out, ".%" PRIx64 "@example.org,", scatter(user));
}

static void social(job *j) {
    uint64_t users = scaled(j, 4000000);
    for (uint64_t i = 0; i < users; i++) {
        start_row(j, "users", "email,name,age,joined", i, users);
        email(j, i), words(j, 2);
        fprintf(j->out, ",%u,", 18 + below(j, 70));
        date(j), end_row(j);
    }
    for (uint64_t i = 0, count = scaled(j, 30000000); i < count; i++) {
        start_row(j, "follows", "follower,followed,since,weight", i, count);
        email(j, skewed(j, users, 1.5)), email(j, skewed(j, users, 4)), date(j);
        fprintf(j->out, ",0.%03u\n", below(j, 1000));
    }
}

/* Each edge picks a quadrant of the adjacency matrix at each level, with the chances 0.57, 0.19,
 * 0.19 and 0.05. */
static void kronecker(job *j) {
    int levels = 21 + (int)floor(log2(j->scale));
    uint64_t ids = (uint64_t)1 << levels;
    bool *named = calloc(ids, sizeof *named);
    if (!named) perror("calloc"), exit(1);
    for (uint64_t i = 0; i < 16 * ids; i++) {
        uint64_t from = 0;
        uint64_t to = 0;
        for (int level = 0; level < levels; level++) {
            unsigned chance = below(j, 100);
            from = 2 * from + (chance >= 76);
            to = 2 * to + ((chance >= 57 && chance < 76) || chance >= 95);
        }
        named[from] = named[to] = true;
        start_row(j, "links", "source,target", i, 16 * ids);
        number_key(j, from), next_field(j), number_key(j, to), end_row(j);
    }
    for (uint64_t i = 0, row = 0; i < ids; i++)
        if (named[i]) start_row(j, "nodes", "id", row++, ids), number_key(j, i), end_row(j);
    free(named);
}

static const shape shapes[] = {
    {"papers", papers, .size = 1},
    {"social", social, .size = 1},
    {"kronecker", kronecker, .size = 1},
    {"quoted", papers, 1, .quoted = true},
    {"urls", social, 0.25,
     .prefix = "https://data.example.org/resources/people/registered/by-key/"},
    {"composite", papers, 1, .composite = true},
    {"sorted", papers, 1, .order = 1},
    {"reversed", papers, 1, .order = -1},
    {"hub", papers, 1, .hub = true},
    {"edge_list", wrote, .size = 1},
    {"denormalised", denormalised, .size = 1},
    {"wide", wide, .size = 1},
    {"texts", texts, .size = 1},
    {"small_files", papers, 1, .parts = 1667},
};

int main(int argc, char **argv) {
    double scale = argc > 3 ? strtod(argv[3], NULL) : 1;
    for (size_t i = 0; argc > 2 && scale >= 1e-5 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0) continue;
        job j = {shapes[i], argv[2], scale, argc > 4 ? strtoull(argv[4], NULL, 10) : 1, NULL};
        j.shape.write(&j);
        finish(&j);
        return 0;
    }
    fputs("usage: workload NAME DIR [SCALE [SEED]]\n", stderr);
    return 2;
}
