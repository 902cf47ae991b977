#include "value/parse/date_format.h"

#include "base/text.h"
#include "value/scan.h"

/* Returns the strftime directive for a run of one pattern letter. People write mm for the month
 * too, so m is the minute only after an hour. */
static char directive_for(char letter, size_t run, bool after_hour) {
    switch (letter) {
    case 'y':
    case 'Y':
    case 'u': return (char)(run == 2 ? 'y' : 'Y');
    case 'm':
    case 'M': return (char)(run >= 3 ? 'b' : after_hour ? 'M' : 'm');
    case 'd':
    case 'D': return 'd';
    case 'E': return 'a';
    case 'H':
    case 'h': return 'H';
    case 's': return 'S';
    case 'S': return 'f';
    case 'a': return 'p';
    case 'X':
    case 'x':
    case 'Z': return 'z';
    default: return '?';
    }
}

static void translate_letters(const char *written, char *format) {
    bool quoted = false;
    char previous = 0;
    for (const char *at = written; *at;) {
        size_t run = 1;
        if (*at == '\'') {
            quoted = !quoted;
        } else if (quoted || !gk_is_letter(*at) || *at == 'T') {
            *format++ = *at;
        } else {
            while (at[run] == *at)
                run++;
            previous = directive_for(*at, run, previous == 'H');
            *format++ = '%';
            *format++ = previous;
        }
        at += run;
    }
}

/* Returns the first directive in the format that has one of the letters, or NULL. */
static const char *find_directive(const char *format, const char *letters) {
    for (; (format = strchr(format, '%')) && format[1]; format += 2)
        if (strchr(letters, format[1])) return format;
    return NULL;
}

static bool directives_known(const char *format) {
    for (; (format = strchr(format, '%')); format += 2)
        if (!format[1] || !strchr("YymdebBaAHIMSfpz%", format[1])) return false;
    return true;
}

/* Compiles the name of a count since 1970, or returns NULL. The result is %s followed by the number
 * of digits that are finer than a second. */
static const char *find_epoch(const char *written) {
    static const char *const names[][2] = {
        {"%s", "%s0"},           {"epoch", "%s0"},    {"epoch_seconds", "%s0"}, {"epoch_s", "%s0"},
        {"epoch_millis", "%s3"}, {"epoch_ms", "%s3"}, {"epoch_micros", "%s6"},  {"epoch_us", "%s6"},
        {"epoch_nanos", "%s9"},  {"epoch_ns", "%s9"}};
    for (size_t i = 0; i < GK_COUNT(names); i++)
        if (strcmp(written, names[i][0]) == 0) return names[i][1];
    return NULL;
}

/* The digits are shifted as text, so that no count passes through a float. */
gk_parse_result gk_parse_epoch(gk_bytes text, const char *format, gk_datetime *instant) {
    bool negative = gk_scan_sign(&text);
    gk_bytes whole = {text.data, gk_scan_count_digits(text)};
    gk_datetime_parts fraction = {0};
    text = gk_bytes_after(text, whole.size);
    if (!whole.size || (gk_scan_text(&text, ".") && !gk_scan_fraction(&text, &fraction)) ||
        text.size)
        return GK_PARSE_MALFORMED;
    size_t finer = (size_t)(format[2] - '0');
    if (whole.size > finer + 12) return GK_PARSE_OUT_OF_RANGE;
    for (size_t i = 0; i < finer; i++) {
        int digit = whole.size ? whole.data[--whole.size] - '0' : 0;
        fraction.below_nanosecond |= fraction.nanos % 10 != 0;
        fraction.nanos = fraction.nanos / 10 + digit * (GK_NANOS / 10);
    }
    int64_t seconds = 0;
    for (size_t i = 0; i < whole.size; i++)
        seconds = seconds * 10 + (whole.data[i] - '0');
    bool borrows = negative && fraction.nanos;
    instant->seconds = negative ? -seconds - borrows : seconds;
    instant->nanos = borrows ? GK_NANOS - fraction.nanos : fraction.nanos;
    return fraction.below_nanosecond ? GK_PARSE_INEXACT : GK_PARSE_OK;
}

gk_status gk_date_format_compile(const char *written, gk_arena *arena, const char **format,
                                 gk_convention *convention, gk_error *error) {
    if (find_epoch(written)) {
        *format = find_epoch(written);
        *convention = GK_CONVENTION_UNKNOWN;
        return GK_OK;
    }
    size_t size = strlen(written);
    char *compiled = gk_arena_alloc(arena, 2 * size + 1, 1);
    if (!compiled) return gk_fail_memory(error, arena->budget);
    if (strchr(written, '%'))
        memcpy(compiled, written, size + 1);
    else
        translate_letters(written, compiled);
    const char *day = find_directive(compiled, "de");
    const char *month = find_directive(compiled, "mbB");
    const char *year = find_directive(compiled, "Yy");
    if (!directives_known(compiled) || !day || !month || !year)
        return gk_fail(error, GK_INVALID,
                       "%s is not a date format; write one with a year, a month and a day, such as "
                       "%%d/%%m/%%Y, from %%Y %%y %%m %%b %%d %%a %%H %%I %%M %%S %%f %%p %%z, or "
                       "write epoch_seconds, epoch_millis, epoch_micros or epoch_nanos",
                       gk_quote_name(written).text);
    *format = compiled;
    *convention = year < day || year < month ? GK_CONVENTION_UNKNOWN
                  : day < month              ? GK_DAY_FIRST
                                             : GK_MONTH_FIRST;
    return GK_OK;
}

/* Reads a year of four digits or two. Two digits mean 1969 to 2068, as in POSIX. */
static bool scan_year(gk_bytes *text, size_t digits, gk_datetime_parts *parts) {
    int year;
    if (!gk_scan_number(text, digits, digits, &year)) return false;
    parts->date.year = digits == 4 ? year : year + (year < 69 ? 2000 : 1900);
    return true;
}

static bool scan_directive(gk_bytes *text, char directive, gk_datetime_parts *parts) {
    parts->has_time |= directive == 'H' || directive == 'I';
    switch (directive) {
    case 'Y': return scan_year(text, 4, parts);
    case 'y': return scan_year(text, 2, parts);
    case 'm': return gk_scan_number(text, 1, 2, &parts->date.month);
    case 'd':
    case 'e': return gk_scan_number(text, 1, 2, &parts->date.day);
    case 'b':
    case 'B': return gk_scan_month_name(text, parts);
    case 'a':
    case 'A': return gk_scan_weekday(text, parts);
    case 'H':
    case 'I': return gk_scan_number(text, 1, 2, &parts->hour);
    case 'M': return gk_scan_number(text, 2, 2, &parts->minute);
    case 'S': return gk_scan_number(text, 2, 2, &parts->second);
    case 'f': return gk_scan_fraction(text, parts);
    case 'p': return gk_scan_am_pm(text, parts);
    case 'z': return gk_scan_offset(text, parts);
    default: return gk_scan_text(text, "%");
    }
}

bool gk_scan_formatted(gk_bytes *text, const char *format, gk_datetime_parts *parts) {
    for (; *format; format++) {
        if (*format == '%') {
            if (!scan_directive(text, *++format, parts)) return false;
        } else if (*format == ' ') {
            gk_scan_spaces(text);
        } else if (!gk_scan_any(text, (char[]){*format, '\0'})) {
            return false;
        }
    }
    return !gk_scan_count_digits(*text);
}
