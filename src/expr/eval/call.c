#include "expr/eval/call.h"

const char *gk_argument_mismatch(char letter, gk_type type) {
    switch (letter) {
    case 's': return type == GK_STRING ? NULL : "a string";
    case 'i': return type == GK_INT ? NULL : "an int";
    case 'n': return gk_type_is_number(type) ? NULL : "a number";
    case 'l': return type == GK_LIST ? NULL : "a list";
    case 'm': return type == GK_MAP ? NULL : "a map";
    case 'v': return type == GK_VERTEX ? NULL : "a vertex";
    case 'e': return type == GK_EDGE ? NULL : "an edge";
    case 'g': return gk_type_is_element(type) ? NULL : "a vertex or an edge";
    case 'p': return type == GK_PATH ? NULL : "a path";
    case 'k':
        return type == GK_MAP || gk_type_is_element(type) ? NULL : "a map, a vertex or an edge";
    case 'z': return type == GK_STRING || type == GK_LIST ? NULL : "a string or a list";
    case 't': return gk_type_is_temporal(type) ? NULL : "a date or a time";
    default: return NULL;
    }
}

bool gk_call_check(const gk_call *call) {
    for (size_t i = 0; i < call->count; i++) {
        const char *needs =
            gk_argument_mismatch(call->expr->function->signature[i], call->arguments[i].type);
        if (needs) return gk_call_fail_type(call, i, needs);
    }
    return true;
}
