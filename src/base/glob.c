/* glob(3) has no **, so the folders are walked here.
 *
 * A pattern is first expanded into plain ones, which have no braces and in which ** is always a
 * whole segment. Each is then matched segment by segment, with fnmatch(3). */
#include "base/glob.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/string_set.h"

enum { MOST_PATTERNS = 100000 };

typedef struct {
    const char *folder;
    const char *pattern; /* as it was given */
    size_t patterns;     /* how many plain ones it has been expanded to */
    gk_arena scratch;
    gk_string_set visited; /* the folders that ** has entered, each with the rest of the pattern */
    gk_buf matches;        /* const char * */
    gk_error *error;
} search;

static gk_status out_of_memory(search *s) {
    return gk_fail_memory(s->error, NULL);
}

/* Turns errno into a result. A path that leads nowhere simply has no matches. */
static gk_status check_errno(search *s, const char *path) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP) return GK_OK;
    return gk_fail_system(s->error, errno, "cannot list %s", path);
}

bool gk_is_folder(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

/* The first of some characters that has no backslash before it, or else the end of the text. */
static const char *find_unescaped(const char *at, const char *characters) {
    while (*at && !strchr(characters, *at))
        at += 1 + (*at == '\\' && at[1]);
    return at;
}

static gk_status add_match(search *s, const char *path) {
    struct stat file;
    if (lstat(path, &file)) return check_errno(s, path);
    if (!(strstr(s->pattern, "**") && gk_is_folder(path)))
        gk_buf_add(&s->matches, &path, sizeof path);
    return gk_buf_check(&s->matches, s->error);
}

static gk_status walk(search *s, const char *folder, const char *pattern);

/* Goes on from an entry of a folder. `rest` is what follows its segment, from the slash on. */
static gk_status step(search *s, const char *folder, const char *name, const char *rest) {
    const char *path = gk_arena_format(&s->scratch, "%s%s%s", folder, name, *rest ? "/" : "");
    if (!path) return out_of_memory(s);
    return *rest ? walk(s, path, rest + strspn(rest, "/")) : add_match(s, path);
}

/* Whether `outer` is the folder `inner` or holds it. Both are real paths. */
static bool holds(const char *outer, const char *inner) {
    size_t size = strlen(outer);
    return strncmp(outer, inner, size) == 0 && (size == 1 || !inner[size] || inner[size] == '/');
}

/* Takes ** into a subfolder, unless that is a link to a folder above. */
static gk_status descend(search *s, const char *folder, const struct dirent *entry,
                         const char *pattern) {
    if (entry->d_type == DT_REG) return GK_OK;
    const char *path = gk_arena_format(&s->scratch, "%s%s/", folder, entry->d_name);
    if (!path) return out_of_memory(s);
    char real[PATH_MAX], parent[PATH_MAX];
    if (!realpath(path, real) || !realpath(*folder ? folder : ".", parent))
        return check_errno(s, path);
    return holds(real, parent) ? GK_OK : walk(s, path, pattern);
}

/* Gives GK_DONE if the same ** has been in the folder before, as links can bring about. */
static gk_status visit(search *s, const char *folder, const char *pattern) {
    char real[PATH_MAX];
    if (!realpath(folder, real)) return check_errno(s, folder);
    const char *key =
        gk_arena_format(&s->scratch, "%zu %zu %s", s->patterns, strlen(pattern), real);
    size_t known = gk_string_set_count(&s->visited);
    uint32_t number = key ? gk_string_set_add(&s->visited, gk_bytes_of(key)) : GK_NO_NAME;
    return number == GK_NO_NAME ? out_of_memory(s) : number < known ? GK_DONE : GK_OK;
}

static int is_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static const char *unescape(char *segment) {
    char *to = segment;
    for (const char *at = segment; *at; at++) {
        at += *at == '\\' && at[1];
        *to++ = *at;
    }
    *to = '\0';
    return segment;
}

/* Matches a plain pattern in a folder, whose path is empty or ends with a slash. */
static gk_status walk(search *s, const char *folder, const char *pattern) {
    size_t size = strcspn(pattern, "/");
    const char *rest = pattern + size;
    char *segment = gk_arena_text(&s->scratch, (gk_bytes){(const uint8_t *)pattern, size});
    if (!segment) return out_of_memory(s);
    if (!*find_unescaped(segment, "*?[")) return step(s, folder, unescape(segment), rest);
    bool any_depth = strcmp(segment, "**") == 0;
    const char *path = *folder ? folder : ".";
    gk_status status = any_depth ? visit(s, path, pattern) : GK_OK;
    if (status) return status == GK_DONE ? GK_OK : status;
    struct dirent **entries;
    int count = scandir(path, &entries, is_entry, compare_entries);
    if (count < 0) return check_errno(s, path);
    if (any_depth) status = walk(s, folder, *rest ? rest + strspn(rest, "/") : "*");
    for (int i = 0; i < count; i++) {
        if (!status && fnmatch(segment, entries[i]->d_name, FNM_PERIOD) == 0)
            status = any_depth ? descend(s, folder, entries[i], pattern)
                               : step(s, folder, entries[i]->d_name, rest);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static gk_status expand(search *s, const char *pattern);

/* Expands the pattern with `size` bytes of `text` in place of its part from `start` to `end`. */
static gk_status expand_with(search *s, const char *pattern, const char *start, const char *end,
                             const char *text, size_t size) {
    const char *next = gk_arena_format(&s->scratch, "%.*s%.*s%s", (int)(start - pattern), pattern,
                                       (int)size, text, end);
    return next ? expand(s, next) : out_of_memory(s);
}

/* The comma or brace that ends a choice in braces, or else the end of the text. */
static const char *end_of_choice(const char *at) {
    for (size_t depth = 0; *(at = find_unescaped(at, "{,}")) && (depth || *at == '{'); at++) {
        depth += *at == '{';
        depth -= *at == '}';
    }
    return at;
}

static gk_status expand(search *s, const char *pattern) {
    const char *open = find_unescaped(pattern, "{");
    const char *close = open;
    while (*close && *close != '}')
        close = end_of_choice(close + 1);
    if (*close) {
        gk_status status = GK_OK;
        for (const char *at = open, *end; !status && at < close; at = end) {
            end = end_of_choice(++at);
            status = expand_with(s, pattern, open, close + 1, at, (size_t)(end - at));
        }
        return status;
    }
    for (const char *at = pattern, *end; *(at = find_unescaped(at, "*")); at = end) {
        end = at + strspn(at, "*");
        bool whole = end - at == 2 && (at == pattern || at[-1] == '/') && (!*end || *end == '/');
        if (end - at == 1 || whole) continue;
        /* Inside a name, the stars stand for part of that name, or reach into folders below. */
        gk_status status = expand_with(s, pattern, at, end, "*/**/*", 6);
        return status ? status : expand_with(s, pattern, at, end, "*", 1);
    }
    if (++s->patterns > MOST_PATTERNS)
        return gk_fail(s->error, GK_INVALID,
                       "%s has more than 100,000 alternatives, which is the limit; use wildcards",
                       s->pattern);
    return walk(s, *pattern == '/' ? "" : s->folder, pattern);
}

/* Sorts the matches, and hands over the first path of each file. */
static gk_status hand_over(search *s, gk_arena *arena, gk_buf *paths) {
    const char **matches = GK_ITEMS(const char *, &s->matches);
    size_t count = GK_LENGTH(char *, &s->matches);
    gk_string_set seen;
    gk_string_set_init(&seen, NULL);
    if (count) gk_sort_texts(matches, count);
    bool failed = false;
    for (size_t i = 0; !failed && i < count; i++) {
        size_t known = gk_string_set_count(&seen);
        char *real = realpath(matches[i], NULL);
        uint32_t number = gk_string_set_add(&seen, gk_bytes_of(real ? real : matches[i]));
        free(real);
        if (number < known) continue;
        const char *copy = gk_arena_text(arena, gk_bytes_of(matches[i]));
        failed = !copy || number == GK_NO_NAME;
        gk_buf_add(paths, &copy, sizeof copy);
    }
    gk_string_set_release(&seen);
    return failed ? out_of_memory(s) : gk_buf_check(paths, s->error);
}

gk_status gk_glob(const char *folder, const char *pattern, gk_arena *arena, gk_buf *paths,
                  gk_error *error) {
    if (strlen(pattern) >= PATH_MAX)
        return gk_fail_system(error, ENAMETOOLONG, "cannot list %.80s...", pattern);
    search s = {.pattern = pattern, .error = error};
    gk_string_set_init(&s.visited, NULL);
    bool bare = *folder && folder[strlen(folder) - 1] != '/';
    s.folder = gk_arena_format(&s.scratch, "%s%s", folder, bare ? "/" : "");
    gk_status status = s.folder ? expand(&s, pattern) : out_of_memory(&s);
    if (!status) status = hand_over(&s, arena, paths);
    gk_buf_release(&s.matches);
    gk_string_set_release(&s.visited);
    gk_arena_release(&s.scratch);
    return status;
}
