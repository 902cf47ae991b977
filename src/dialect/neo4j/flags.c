#include "dialect/neo4j/flags.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/text.h"
#include "dialect/common/text_file.h"
#include "dialect/neo4j/java_charset.h"
#include "value/scan.h"

typedef enum {
    TEXT,
    CHARACTER,
    SWITCH,
    LOOSE_SWITCH, /* a switch whose value may be any text */
    GROUP,
    NULL_MARKER,
    IGNORED_VALUE,
    IGNORED_SWITCH,
} flag_kind;

typedef struct {
    const char *name;
    flag_kind kind;
    size_t offset; /* where its value goes in gk_neo4j_flags */
} flag;

#define AT(member) offsetof(gk_neo4j_flags, member)

static const flag known_flags[] = {
    {"nodes", GROUP, 0},
    {"relationships", GROUP, 0},
    {"delimiter", CHARACTER, AT(delimiter)},
    {"array-delimiter", CHARACTER, AT(array_delimiter)},
    {"vector-delimiter", CHARACTER, AT(vector_delimiter)},
    {"quote", CHARACTER, AT(quote)},
    {"input-encoding", TEXT, AT(encoding)},
    {"input-type", TEXT, AT(input_type)},
    {"id-type", TEXT, AT(id_type)},
    {"path-pattern-style", TEXT, AT(pattern_style)},
    {"bad-tolerance", TEXT, AT(bad_tolerance)},
    {"additional-config", TEXT, AT(config)},
    {"multiline-fields", LOOSE_SWITCH, AT(multiline)},
    {"legacy-style-quoting", SWITCH, AT(legacy_quoting)},
    {"trim-strings", SWITCH, AT(trim)},
    {"ignore-empty-strings", SWITCH, AT(ignore_empty)},
    {"ignore-extra-columns", SWITCH, AT(ignore_extra)},
    {"auto-skip-subsequent-headers", SWITCH, AT(skip_headers)},
    {"normalize-types", SWITCH, AT(normalize_types)},
    {"skip-duplicate-nodes", SWITCH, AT(skip_duplicates)},
    {"skip-bad-relationships", SWITCH, AT(skip_bad_edges)},
    {"stage", TEXT, AT(stage)},
    {"update-all-matching-relationships", SWITCH, AT(update_all)},
    /* These are graphkiln's own. */
    {"incremental", SWITCH, AT(incremental)},
    {"null-marker", NULL_MARKER, 0},
    {"skip-lines", TEXT, AT(skip_lines)},
    {"create-missing-nodes", SWITCH, AT(create_missing)},
    {"keep-empty-arrays", SWITCH, AT(empty_arrays)},
    {"keep-edge-ids", SWITCH, AT(keep_edge_ids)},
    {"update-single-cardinality-properties", SWITCH, AT(update_single)},
    /* These tune Neo4j, or ask for what graphkiln always does. */
    {"multiline-fields-format", IGNORED_VALUE, 0},
    {"max-off-heap-memory", IGNORED_VALUE, 0},
    {"max-memory", IGNORED_VALUE, 0},
    {"read-buffer-size", IGNORED_VALUE, 0},
    {"high-parallel-io", IGNORED_VALUE, 0},
    {"processors", IGNORED_VALUE, 0},
    {"database", IGNORED_VALUE, 0},
    {"format", IGNORED_VALUE, 0},
    {"target-format", IGNORED_VALUE, 0},
    {"target-location", IGNORED_VALUE, 0},
    {"property-shard-count", IGNORED_VALUE, 0},
    {"profile-results-path", IGNORED_VALUE, 0},
    {"skip-bad-entries-logging", IGNORED_SWITCH, 0},
    {"strict", IGNORED_SWITCH, 0},
    {"compress", IGNORED_SWITCH, 0},
    {"profile", IGNORED_SWITCH, 0},
    {"high-io", IGNORED_SWITCH, 0},
    {"cache-on-heap", IGNORED_SWITCH, 0},
    {"expand-commands", IGNORED_SWITCH, 0},
    {"verbose", IGNORED_SWITCH, 0},
};

static const flag *find_flag(const char *name) {
    for (size_t i = 0; i < GK_COUNT(known_flags); i++)
        if (strcmp(known_flags[i].name, name) == 0) return &known_flags[i];
    return NULL;
}

gk_flag_kind gk_mapping_flag(const char *name) {
    const flag *found = find_flag(name);
    if (!found) return GK_NO_FLAG;
    return found->kind == SWITCH || found->kind == LOOSE_SWITCH || found->kind == IGNORED_SWITCH
               ? GK_FLAG_SWITCH
               : GK_FLAG_VALUE;
}

/* Returns the code point that a text such as \44 or U+002C names, or 0 if it has neither form. */
static long parse_code_point(const char *text) {
    bool hex = (text[0] | 0x20) == 'u' && text[1] == '+';
    char *end;
    if (!hex && !(text[0] == '\\' && gk_is_digit(text[1]))) return 0;
    long code = strtol(text + 1 + hex, &end, hex ? 16 : 10);
    return *end || code < 0 || code > 0x10FFFF ? 0 : code;
}

static const char *read_character(gk_translator *tr, const gk_setting *given) {
    gk_bytes text = gk_bytes_of(given->value);
    int32_t code = (int32_t)parse_code_point(given->value);
    uint8_t bytes[4];
    if (gk_text_is_word(text, "tab") || gk_text_is_word(text, "\\t")) return "\t";
    if (code) text = (gk_bytes){bytes, (size_t)utf8proc_encode_char(code, bytes)};
    if (strcmp(given->name, "quote") == 0 &&
        (text.size == 0 || gk_text_is_word(text, "none") || gk_text_is_word(text, "\\0")))
        return "";
    if (!gk_text_is_valid(text) || gk_text_length(text) != 1)
        gk_translator_fail(tr, "--%s needs one character, such as ; or TAB or U+002C, not %s",
                           given->name, gk_quote_name(given->value).text);
    return gk_translator_copy(tr, text);
}

static bool read_switch(gk_translator *tr, const gk_setting *given) {
    bool on = gk_decode_bool(&tr->dec, gk_yaml_new_text(tr, given->value),
                             gk_translator_format(tr, "--%s", given->name));
    gk_translator_check(tr, GK_OK);
    return on;
}

static void read_flag(gk_translator *tr, const gk_setting *flag_given, gk_neo4j_flags *flags) {
    const flag *known = find_flag(flag_given->name);
    if (!known) gk_translator_fail(tr, "--%s is not a flag of an import", flag_given->name);
    if (!flag_given->value && gk_mapping_flag(known->name) == GK_FLAG_VALUE)
        gk_translator_fail(tr, "--%s needs a value", known->name);
    gk_setting *given = gk_translator_alloc(tr, sizeof *given);
    *given = (gk_setting){known->name, flag_given->value
                                           ? gk_translator_copy(tr, gk_bytes_of(flag_given->value))
                                           : "true"};
    void *member = (char *)flags + known->offset;
    switch (known->kind) {
    case TEXT:
    case LOOSE_SWITCH: *(const char **)member = given->value; break;
    case CHARACTER: *(const char **)member = read_character(tr, given); break;
    case SWITCH: *(bool *)member = read_switch(tr, given); break;
    case GROUP: gk_ptrs_add(tr, &flags->groups, given); break;
    case NULL_MARKER: gk_yaml_add_text(tr, flags->nulls, given->value); break;
    default:
        gk_translator_note(tr, "--%s is for Neo4j alone, and changes nothing here", known->name);
    }
    if (member == &flags->trim) flags->trim_is_false = !flags->trim;
    if (member == &flags->skip_headers) flags->skip_headers_is_false = !flags->skip_headers;
}

/* Returns db.temporal.timezone from a neo4j.conf, or NULL. No other setting there affects the
 * store. */
static const char *read_timezone(gk_translator *tr, const char *path) {
    const char *zone = NULL;
    for (const char *at = gk_text_file_load(tr, path); *at; at += strspn(at, "\r\n")) {
        size_t size = strcspn(at, "\r\n");
        gk_bytes line = gk_text_trim((gk_bytes){(const uint8_t *)at, size});
        at += size;
        if (!gk_scan_text(&line, "db.temporal.timezone")) continue;
        /* As in any of Java's properties files, =, : or spaces alone stand before the value. */
        gk_bytes value = gk_text_trim(line);
        if (gk_scan_text(&value, "=") || gk_scan_text(&value, ":") || value.size < line.size)
            zone = gk_translator_copy(tr, gk_text_trim(value));
    }
    gk_translator_note(tr, "of %s, only db.temporal.timezone bears on the store", path);
    return zone;
}

static void check_flags(gk_translator *tr, const gk_neo4j_flags *given) {
    const char *quote = gk_neo4j_quote(given);
    if (given->groups.count == 0)
        gk_translator_fail(tr, "an import needs --nodes or --relationships");
    if (tr->options->variable_count)
        gk_translator_fail(tr, "options.variables is only for a Graph Loader script");
    if (given->input_type && !gk_text_is_word(gk_bytes_of(given->input_type), "csv") &&
        !gk_text_is_word(gk_bytes_of(given->input_type), "parquet"))
        gk_translator_fail(tr, "--input-type=%s is not supported; use csv or parquet",
                           given->input_type);
    if (given->stage && !gk_text_is_word(gk_bytes_of(given->stage), "all"))
        gk_translator_fail(tr,
                           "--stage=%s is not supported, as one build does all stages while the "
                           "old store stays readable; remove it",
                           given->stage);
    if ((given->incremental || given->stage) && !tr->mapping->bases.count)
        gk_translator_fail(
            tr,
            "an incremental import needs the store that it changes; name that with options.bases");
    if (given->multiline && !gk_text_is_word(gk_bytes_of(given->multiline), "true") &&
        !gk_text_is_word(gk_bytes_of(given->multiline), "false"))
        gk_translator_note(
            tr, "a field in quotes may have line ends in every file, not only in those named");
    if (*quote && (quote[1] || *quote <= ' '))
        gk_translator_fail(tr, "--quote needs a printing ASCII character, or none");
    if (gk_same_text(given->delimiter, quote))
        gk_translator_fail(tr, "--delimiter and --quote must differ");
    if (given->delimiter && (gk_same_text(given->delimiter, given->array_delimiter) ||
                             gk_same_text(given->delimiter, given->vector_delimiter)))
        gk_translator_fail(tr, "--delimiter must differ from those of arrays and vectors");
}

void gk_neo4j_read_flags(gk_translator *tr, const gk_flag_list *list, gk_neo4j_flags *given) {
    *given = (gk_neo4j_flags){.normalize_types = true, .nulls = gk_yaml_new_list(tr)};
    for (size_t i = 0; i < list->count; i++)
        read_flag(tr, &list->items[i], given);
    check_flags(tr, given);
    if (given->encoding) given->encoding = gk_iconv_name(tr, given->encoding);
    if (given->config) given->timezone = read_timezone(tr, given->config);
}
