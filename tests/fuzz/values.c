/* Text as every type, and as a date format. A value that is read must read the same once printed.
 */
#include "fuzz.h"
#include "value/cell.h"
#include "value/parse.h"
#include "value/parse/date_format.h"
#include "value/print.h"
#include "value/validate.h"

static void check_round_trip(const gk_value *value, gk_zone_cache *zones) {
    gk_buf text = {0}, before = {0}, after = {0};
    gk_value again;
    gk_print_scalar(&text, value);
    gk_buf_text(&text);
    gk_parse_options plain = {value->type == GK_FLOAT ? GK_DECIMAL_POINT : GK_CONVENTION_UNKNOWN,
                              .zones = zones};
    require(!gk_value_validate(value));
    require(gk_parse_scalar(value->type, gk_buf_bytes(&text), &plain, &again) == GK_PARSE_OK);
    gk_payload_add(&before, value);
    gk_payload_add(&after, &again);
    require(gk_bytes_equal(gk_buf_bytes(&before), gk_buf_bytes(&after)));
    gk_buf_release(&text);
    gk_buf_release(&before);
    gk_buf_release(&after);
}

static void read_as_all(gk_bytes text, const gk_parse_options *spelling) {
    gk_list_buffer space = {0};
    gk_value value;
    gk_bytes culprit;
    for (int type = GK_INT; type <= GK_LAST_TYPE; type++) {
        if (gk_parse_scalar((gk_type)type, text, spelling, &value) == GK_PARSE_OK)
            check_round_trip(&value, spelling->zones);
        gk_parse_implied_convention((gk_type)type, text, spelling);
        gk_parse_list((gk_type)type, text, spelling, &space, &value, &culprit);
    }
    gk_buf_release(&space.items);
    gk_buf_release(&space.text);
}

/* A first line, if there are two, is the date format. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    gk_arena arena = {0};
    gk_zone_cache zones = {0};
    gk_error error;
    gk_parse_options spelling = {take_choice(&input, 3), .zones = &zones};
    char *text = gk_arena_text(&arena, input);
    char *end = strchr(text, '\n');
    if (end) *end = 0;
    if (gk_text_is_valid(input) &&
        !(end && gk_date_format_compile(text, &arena, &spelling.date_format, &spelling.convention,
                                        &error)))
        read_as_all(gk_bytes_of(end ? end + 1 : text), &spelling);
    gk_zone_cache_release(&zones);
    gk_arena_release(&arena);
    return 0;
}
