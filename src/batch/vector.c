#include "batch/vector.h"

#include "value/cell.h"

bool gk_vector_allocate(gk_vector *vector, size_t count, gk_arena *arena) {
    vector->types = gk_arena_take(arena, count, sizeof *vector->types);
    vector->words = gk_arena_take(arena, count, sizeof *vector->words);
    vector->payloads = gk_arena_take(arena, count, sizeof *vector->payloads);
    return !arena->failed;
}

bool gk_vector_set(const gk_vector *vector, size_t row, const gk_value *value, gk_buf *scratch,
                   gk_arena *arena) {
    gk_type_code type = vector->types[row] = gk_type_code_of(value);
    if (gk_type_code_is_word(type)) {
        vector->words[row] =
            type == GK_FLOAT ? gk_float_bits(value->as.real) : (uint64_t)gk_value_integral(value);
        return true;
    }
    gk_bytes payload = gk_value_text(value);
    if (type != GK_STRING && type != GK_JSON) {
        scratch->size = 0;
        gk_payload_add(scratch, value);
        payload = gk_buf_bytes(scratch);
    }
    uint8_t *copy = scratch->failed ? NULL : gk_arena_take(arena, payload.size, 1);
    if (copy && payload.size) memcpy(copy, payload.data, payload.size);
    vector->payloads[row] = (gk_bytes){copy, payload.size};
    if (!copy) vector->types[row] = GK_NULL;
    return copy != NULL;
}

bool gk_vector_get(const gk_vector *vector, size_t row, gk_arena *arena, gk_value *value) {
    gk_type_code type = vector->types[row];
    if (type == GK_STRING)
        gk_value_set_text(value, vector->payloads[row]);
    else if (type == GK_NULL || gk_type_code_is_word(type))
        *value = gk_value_from_word((gk_type)type, type ? vector->words[row] : 0);
    else
        return gk_payload_read(type, vector->payloads[row], arena, value);
    return true;
}
