#include "mapping/spec/source_format.h"

#include "base/text.h"
#include "expr/regex.h"
#include "source/stream/transcode.h"
#include "value/parse/date_format.h"
#include "value/scan.h"

/* Returns the delimiter that a word such as "tab" stands for, or else the text itself. */
static const char *named_delimiter(const char *text) {
    static const char *const names[][2] = {
        {"tab", "\t"}, {"\\t", "\t"},  {"comma", ","},        {"semicolon", ";"},
        {"pipe", "|"}, {"space", " "}, {"blanks", GK_BLANKS}, {"whitespace", GK_BLANKS}};
    for (size_t i = 0; i < GK_COUNT(names); i++)
        if (gk_text_is_word(gk_bytes_of(text), names[i][0])) return names[i][1];
    return text;
}

static gk_bytes read_delimiter(gk_decoder *dec, const gk_yaml *source, const char *key) {
    const gk_yaml *node = gk_yaml_find(source, key);
    if (!node) return (gk_bytes){0};
    const char *text = named_delimiter(gk_decode_text(dec, node, key));
    if (!*text) gk_decoder_fail(dec, node, "%s is empty; put it in quotes, as in \"|\"", key);
    return gk_bytes_of(text);
}

static bool says_none(const gk_yaml *node, gk_bytes text) {
    return gk_yaml_is_null(node) || gk_text_is_word(text, "none") || gk_text_is_word(text, "false");
}

static int read_byte(gk_decoder *dec, const gk_yaml *source, const char *key, int fallback) {
    const gk_yaml *node = gk_yaml_find(source, key);
    if (!node) return fallback;
    gk_bytes text = gk_bytes_of(gk_decode_text(dec, node, key));
    if (text.size == 1 && text.data[0] > ' ') return text.data[0];
    if (gk_text_is_word(text, "backslash")) return '\\';
    if (text.size && !says_none(node, text))
        gk_decoder_fail(dec, node, "%s must be one ASCII character, or none", key);
    return GK_NO_BYTE;
}

static void read_comment(gk_decoder *dec, const gk_yaml *source, gk_csv_options *csv) {
    const gk_yaml *node = gk_yaml_find(source, "comment");
    if (!node) return;
    gk_bytes text = gk_bytes_of(gk_decode_text(dec, node, "comment"));
    csv->no_comments = true;
    if (!text.size || strpbrk((const char *)text.data, "\r\n"))
        gk_decoder_fail(
            dec, node, "comment needs what such lines start with, in quotes, as in \"#\"; or none");
    if (!says_none(node, text)) csv->dialect.comment = text;
}

static void read_csv_dialect(gk_decoder *dec, const gk_yaml *node, gk_csv_dialect *dialect) {
    dialect->delimiter = read_delimiter(dec, node, "delimiter");
    dialect->quote = read_byte(dec, node, "quote", '"');
    dialect->escape = read_byte(dec, node, "escape", GK_NO_BYTE);
    dialect->escape_in_quotes = gk_decode_flag(dec, node, "escape_in_quotes", false);
    /* A quote that escapes itself is a doubled quote, which needs no setting. */
    if (dialect->escape == dialect->quote) dialect->escape = GK_NO_BYTE;
    if (dialect->escape == GK_NO_BYTE && dialect->escape_in_quotes)
        gk_decoder_fail(dec, node, "escape_in_quotes needs an escape; set escape: backslash");
    if (dialect->escape != GK_NO_BYTE && gk_delimiter_is_blanks(dialect->delimiter))
        gk_decoder_fail(dec, node, "escape does not go with delimiter: blanks");
    for (size_t i = 0; i < dialect->delimiter.size; i++) {
        int byte = dialect->delimiter.data[i];
        if (byte == '\r' || byte == '\n' || byte == dialect->quote || byte == dialect->escape)
            gk_decoder_fail(dec, node,
                            "the delimiter may not hold a line end, the quote or the escape");
    }
}

static void read_header(gk_decoder *dec, const gk_yaml *node, gk_csv_options *csv) {
    csv->has_header = node && node->kind == GK_YAML_TEXT;
    if (node && node->kind == GK_YAML_LIST && node->count) {
        gk_texts names = gk_decode_names(dec, node, "header", GK_MAX_COLUMNS);
        csv->header = names.items;
        csv->header_count = names.count;
    } else if (node &&
               (node->kind != GK_YAML_TEXT || !gk_text_is_word(gk_bytes_of(node->text), "true"))) {
        gk_decoder_fail(dec, node,
                        "header must list the columns of a file that has none, as in [id, name]");
    }
}

static void read_date_format(gk_decoder *dec, const gk_yaml *source, gk_parse_options *dates) {
    const gk_yaml *node = gk_yaml_get(source, "date_format");
    const char *format = gk_decode_text(dec, node, "date_format");
    gk_error error;
    if (format &&
        gk_date_format_compile(format, dec->arena, &dates->date_format, &dates->convention, &error))
        gk_decoder_fail(dec, node, "%s", error.message);
}

static void read_zone(gk_decoder *dec, const gk_yaml *source, gk_parse_options *dates) {
    static const char *const rules[] = {"error", "earlier", "later", NULL};
    const gk_yaml *node = gk_yaml_get(source, "timezone");
    const char *zone = gk_decode_text(dec, node, "timezone");
    dates->overlap =
        gk_decode_choice(dec, gk_yaml_get(source, "ambiguous_time"), "ambiguous_time", rules);
    if (!zone || gk_parse_offset(gk_bytes_of(zone), &dates->offset)) return;
    gk_zone_cache zones = {0};
    dates->zone = zone;
    if (!gk_zone_cache_find(&zones, gk_bytes_of(zone)))
        gk_decoder_fail(dec, node,
                        "%s is not a time zone of this system's tzdata; use a name such as "
                        "Europe/Oslo, or an offset such as +01:00",
                        gk_quote_name(zone).text);
    gk_zone_cache_release(&zones);
}

static gk_convention read_decimal(gk_decoder *dec, const gk_yaml *node) {
    static const char *const marks[] = {".", ",", "point", "comma", NULL};
    if (!node) return GK_CONVENTION_UNKNOWN;
    return gk_decode_choice(dec, node, "decimal", marks) % 2 ? GK_DECIMAL_COMMA : GK_DECIMAL_POINT;
}

static void read_pattern(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                         gk_source *source) {
    gk_error error;
    const char *text = gk_decode_text(dec, node, "pattern");
    if (gk_compiler_regex(compiler, gk_bytes_of(text), true, &source->pattern, &error))
        gk_decoder_fail(dec, node, "%s", error.message);
    bool named = false;
    for (size_t i = 1; source->pattern && i <= gk_regex_groups(source->pattern); i++)
        named |= gk_regex_group_name(source->pattern, i) != NULL;
    if (!named)
        gk_decoder_fail(dec, node,
                        "the pattern has no named group; write each column as (?<name>...)");
}

/* Decides the format from `format`, or else from a setting that only one format has. */
static void read_format(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                        gk_source *source) {
    static const char *const names[] = {"csv",   "jsonl",   "json", "text",
                                        "arrow", "parquet", "tsv",  NULL};
    enum { PARQUET = GK_FORMAT_ARROW + 1, TSV };
    static const char *const csv_only[] = {"delimiter", "quote", "escape", "header"};
    const gk_yaml *format = gk_yaml_get(node, "format");
    const gk_yaml *pattern = gk_yaml_get(node, "pattern");
    const gk_yaml *items = gk_yaml_get(node, "items");
    gk_texts path = gk_decode_texts(dec, items, "items");
    source->items = (gk_json_path){path.items, path.count};
    /* The names are in the order of gk_format. The last two are kinds of Arrow and CSV. */
    unsigned choice = format    ? gk_decode_choice(dec, format, "format", names)
                      : pattern ? GK_FORMAT_LINES
                      : items   ? GK_FORMAT_JSON
                                : GK_FORMAT_CSV;
    if (choice == TSV && !source->csv.dialect.delimiter.size)
        source->csv.dialect.delimiter = gk_bytes_of("\t");
    source->format = choice == TSV ? GK_FORMAT_CSV : choice == PARQUET ? GK_FORMAT_ARROW : choice;
    source->format_stated = format || pattern || items;
    if (!pattern == (source->format == GK_FORMAT_LINES))
        gk_decoder_fail(dec, node, "a pattern and format: text go together");
    if (pattern) read_pattern(dec, pattern, compiler, source);
    for (size_t i = 0; i < GK_COUNT(csv_only); i++)
        source->format_stated |= gk_yaml_find(node, csv_only[i]) != NULL;
}

void gk_read_parse_options(gk_decoder *dec, const gk_yaml *node, gk_parse_options *dates,
                           gk_parse_options *numbers) {
    numbers->list_delimiter = read_delimiter(dec, node, "list_delimiter");
    bool commas = !numbers->list_delimiter.size || numbers->list_delimiter.data[0] == ',';
    numbers->no_brackets = !gk_decode_flag(dec, node, "list_brackets", commas);
    numbers->list_escape = gk_decode_flag(dec, node, "list_escape", false);
    if (numbers->list_escape && gk_delimiter_is_blanks(numbers->list_delimiter))
        gk_decoder_fail(dec, node, "list_escape does not go with list_delimiter: blanks");
    numbers->neo4j = gk_decode_flag(dec, node, "neo4j_spellings", false);
    *dates = *numbers;
    numbers->no_thousands = !gk_decode_flag(dec, node, "thousands", true);
    numbers->convention = read_decimal(dec, gk_yaml_get(node, "decimal"));
    read_date_format(dec, node, dates);
    read_zone(dec, node, dates);
}

/* Reads a setting that is either "error", the default, or `value`. Returns whether it is
 * `value`. */
static bool allows(gk_decoder *dec, const gk_yaml *node, const char *key, const char *value) {
    return gk_decode_choice(dec, gk_yaml_get(node, key), key,
                            (const char *[]){"error", value, NULL});
}

/* Reads `trim`, which is true, false or start. If it is left out, each file's header decides
 * whether spaces after a delimiter are dropped. */
static void read_trim(gk_decoder *dec, const gk_yaml *node, gk_source *source) {
    if (!node) return;
    gk_trim_rule trim = gk_same_text(node->text, "start")   ? GK_TRIM_START
                        : gk_decode_bool(dec, node, "trim") ? GK_TRIM_BOTH
                                                            : GK_TRIM_NONE;
    source->csv.rules.trim = trim;
    source->csv.dialect.spaced = trim != GK_TRIM_NONE;
    source->csv.keep_spaces = trim == GK_TRIM_NONE;
    source->numbers.trim_items = trim == GK_TRIM_BOTH;
}

static void read_row_rules(gk_decoder *dec, const gk_yaml *node, gk_source *source) {
    static const char *const empties[] = {"by_quotes", "absent", "text", NULL};
    gk_csv_row_rules *rules = &source->csv.rules;
    read_trim(dec, gk_yaml_get(node, "trim"), source);
    rules->empty = gk_decode_choice(dec, gk_yaml_get(node, "empty"), "empty", empties);
    rules->may_be_short = allows(dec, node, "missing_fields", "absent");
    rules->may_be_long = allows(dec, node, "extra_fields", "ignore");
    rules->keeps_header_rows = gk_decode_flag(dec, node, "keep_repeated_headers", false);
    rules->keeps_quoted_blanks = gk_decode_flag(dec, node, "keep_quoted_blanks", false);
    if (gk_yaml_get(node, "multiline"))
        rules->multiline = gk_decode_flag(dec, node, "multiline", true) ? GK_MULTILINE_ALLOWED
                                                                        : GK_MULTILINE_REFUSED;
    source->may_lack_columns = allows(dec, node, "missing_columns", "absent");
    source->empty_lists = gk_decode_flag(dec, node, "empty_lists", false);
    source->binary_is_text = gk_decode_choice(dec, gk_yaml_get(node, "binary"), "binary",
                                              (const char *[]){"hex", "text", NULL});
}

void gk_read_source_format(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                           gk_source *source) {
    gk_csv_options *csv = &source->csv;
    read_csv_dialect(dec, node, &csv->dialect);
    read_comment(dec, node, csv);
    read_format(dec, node, compiler, source);
    read_header(dec, gk_yaml_get(node, "header"), csv);
    csv->skip = gk_decode_count(dec, gk_yaml_get(node, "skip"), "skip");
    csv->encoding = gk_decode_text(dec, gk_yaml_get(node, "encoding"), "encoding");
    if (csv->encoding && !gk_encoding_exists(csv->encoding))
        gk_decoder_fail(
            dec, gk_yaml_get(node, "encoding"),
            "%s is not an encoding; iconv -l lists them, such as windows-1252 and utf-16le",
            gk_quote_name(csv->encoding).text);
    source->nulls = gk_decode_texts(dec, gk_yaml_find(node, "nulls"), "nulls");
    read_row_rules(dec, node, source);
    gk_read_parse_options(dec, node, &source->dates, &source->numbers);
}
