#include "value/type.h"

#include "base/text.h"
#include "value/calendar.h"

static const char *const names[][2] = {
    [GK_STRING] = {"string", "string[]"}, [GK_INT] = {"int", "int[]"},
    [GK_FLOAT] = {"float", "float[]"},    [GK_BOOL] = {"bool", "bool[]"},
    [GK_DATE] = {"date", "date[]"},       [GK_DATETIME] = {"datetime", "datetime[]"},
};

const char *gk_code_name(gk_code code) {
    gk_type item = gk_code_item(code);
    return gk_type_is_scalar(item) ? names[item][code != item] : "null";
}

gk_code gk_code_from_name(gk_bytes name) {
    for (int type = GK_STRING; type <= GK_LAST_TYPE; type++) {
        if (gk_text_is_word(name, names[type][0])) return (gk_code)type;
        if (gk_text_is_word(name, names[type][1])) return (gk_code)(GK_LIST | type);
    }
    return GK_NULL;
}

gk_value gk_string(const char *text) {
    return (gk_value){.type = GK_STRING, .as.string = {text, strlen(text)}};
}

gk_value gk_int(int64_t integer) {
    return (gk_value){.type = GK_INT, .as.integer = integer};
}

gk_value gk_float(double real) {
    return (gk_value){.type = GK_FLOAT, .as.real = real};
}

gk_value gk_bool(bool boolean) {
    return (gk_value){.type = GK_BOOL, .as.boolean = boolean};
}

gk_value gk_value_from_word(gk_type type, uint64_t word) {
    if (type == GK_FLOAT) return gk_float(gk_float_from_bits(word));
    if (type == GK_BOOL) return gk_bool(word != 0);
    return (gk_value){.type = type, .as.integer = (int64_t)word};
}

static bool is_utf8(gk_bytes text) {
    for (;;) {
        size_t valid = gk_text_valid_prefix(text);
        if (valid == text.size || text.data[valid] != '\0') return valid == text.size;
        text = gk_bytes_after(text, valid + 1);
    }
}

static const char *scalar_fault(const gk_value *value) {
    switch (value->type) {
    case GK_STRING: return is_utf8(gk_value_text(value)) ? NULL : "the string is not UTF-8";
    case GK_DATE:
        return gk_days_in_range(value->as.days) ? NULL : "the date is outside the years 0 to 9999";
    case GK_DATETIME:
        return gk_datetime_in_range(value->as.datetime) ? NULL : "the datetime is out of range";
    default: return gk_type_is_scalar(value->type) ? NULL : "the type is unknown";
    }
}

const char *gk_value_fault(const gk_value *value) {
    if (value->type != GK_LIST) return scalar_fault(value);
    if (!gk_type_is_scalar(value->as.list.item_type)) return "the list's item_type is unknown";
    for (size_t i = 0; i < value->as.list.count; i++) {
        const gk_value *item = &value->as.list.items[i];
        if (item->type != value->as.list.item_type) return "an item is not of the list's item_type";
        const char *fault = scalar_fault(item);
        if (fault) return fault;
    }
    return NULL;
}
