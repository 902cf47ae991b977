/* The similarity of two lists of numbers, from 0 to 1. As in Neo4j, a result has the precision of a
 * 32-bit float. */
#include <float.h>
#include <math.h>

#include "expr/functions/registry.h"

/* Returns an item as a float. What is no number gives NaN, which the sums carry to the end. */
static inline double coordinate(const gk_value *item) {
    if (item->type == GK_FLOAT) return item->as.real;
    return item->type == GK_INT ? (double)item->as.integer : (double)NAN;
}

static bool check_dimensions(const gk_call *call) {
    size_t a = call->arguments[0].as.list.count;
    size_t b = call->arguments[1].as.list.count;
    if (a == 0) return gk_call_fail_type(call, 0, "a list of numbers");
    return a == b || gk_eval_fail(call->eval, "%s needs lists of one length, not of %zu and %zu",
                                  call->expr->function->name, a, b);
}

static bool cosine(const gk_call *call) {
    const gk_value *a = call->arguments[0].as.list.items;
    const gk_value *b = call->arguments[1].as.list.items;
    double product = 0;
    double squares[2] = {0};
    if (!check_dimensions(call)) return false;
    for (size_t i = 0; i < call->arguments->as.list.count; i++) {
        double x = coordinate(&a[i]);
        double y = coordinate(&b[i]);
        product += x * y;
        squares[0] += x * x;
        squares[1] += y * y;
    }
    for (size_t i = 0; i < 2; i++)
        if (!(squares[i] > 0 && isfinite(squares[i])))
            return gk_call_fail_type(call, i, "finite numbers that are not all 0");
    float angle_cosine = (float)(product / sqrt(squares[0]) / sqrt(squares[1]));
    return gk_set_float(call->result, fmaxf((1 + angle_cosine) / 2, 0));
}

static bool euclidean(const gk_call *call) {
    const gk_value *a = call->arguments[0].as.list.items;
    const gk_value *b = call->arguments[1].as.list.items;
    double squares = 0;
    if (!check_dimensions(call)) return false;
    for (size_t i = 0; i < call->arguments->as.list.count; i++) {
        double x = coordinate(&a[i]);
        double y = coordinate(&b[i]);
        if (!(fabs(x) <= FLT_MAX && fabs(y) <= FLT_MAX))
            return gk_call_fail_type(call, fabs(x) <= FLT_MAX, "numbers that fit in 32-bit floats");
        double step = (double)(float)x - (double)(float)y;
        squares += step * step;
    }
    return gk_set_float(call->result, (float)(1 / (1 + squares)));
}

const gk_function *gk_vector_functions(void) {
    static const gk_function all[] = {
        {"vector.similarity.cosine", cosine, 2, 2, "ll", 0, {0}},
        {"vector.similarity.euclidean", euclidean, 2, 2, "ll", 0, {0}},
        {0},
    };
    return all;
}
