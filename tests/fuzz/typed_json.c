/* The parameters of a request in the Query API's typed JSON. */
#include "server/http/typed_json.h"

#include "base/text.h"
#include "fuzz.h"
#include "value/parse/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_arena arena = {0};
    gk_json_parser json = {.arena = &arena};
    gk_zone_cache zones = {0};
    gk_buf text = {0};
    gk_value map;
    gk_error error;
    gk_buf_add(&text, data, size);
    if (size && gk_text_is_valid(gk_buf_bytes(&text)) &&
        gk_json_parse(&json, gk_buf_bytes(&text), &map) && map.type == GK_MAP) {
        gk_status status = gk_typed_json_read_items(&map, &zones, &error);
        require(status == GK_OK || status == GK_INVALID);
    }
    gk_zone_cache_release(&zones);
    gk_buf_release(&json.stack);
    gk_buf_release(&text);
    gk_arena_release(&arena);
    return 0;
}
