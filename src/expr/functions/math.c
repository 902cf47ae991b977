/* Functions of numbers, of chance, and of points. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"
#include "expr/eval/arithmetic.h"
#include "expr/functions/registry.h"

static bool real(const gk_call *call) {
    return gk_set_float(call->result, call->expr->function->with.real(gk_real_of(call->arguments)));
}

static double cotangent(double x) {
    return 1 / tan(x);
}

static double hyperbolic_cotangent(double x) {
    return x == 0 ? (double)NAN : 1 / tanh(x);
}

static double degrees(double x) {
    return x * 180 / M_PI;
}

static double radians(double x) {
    return x / 180 * M_PI;
}

static double haversine(double x) {
    return (1 - cos(x)) / 2;
}

static bool arc_tangent(const gk_call *call) {
    return gk_set_float(call->result,
                        atan2(gk_real_of(&call->arguments[0]), gk_real_of(&call->arguments[1])));
}

static bool absolute(const gk_call *call) {
    const gk_value *n = call->arguments;
    if (n->type == GK_FLOAT) return gk_set_float(call->result, fabs(n->as.real));
    return gk_calculate(call->eval, GK_EXPR_MULTIPLY, n,
                        &(gk_value){GK_INT, .as.integer = n->as.integer < 0 ? -1 : 1},
                        call->result);
}

static bool sign(const gk_call *call) {
    return gk_set_int(call->result,
                      (gk_real_of(call->arguments) > 0) - (gk_real_of(call->arguments) < 0));
}

static bool is_nan(const gk_call *call) {
    return gk_set_truth(call->result, isnan(gk_real_of(call->arguments)) != 0);
}

typedef enum { UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN, HALF_EVEN, UNNECESSARY } rounding_mode;

static bool read_rounding_mode(const gk_call *call, rounding_mode *mode) {
    static const char *const names[] = {"UP",      "DOWN",      "CEILING",   "FLOOR",
                                        "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"};
    for (*mode = UP; *mode <= UNNECESSARY; ++*mode)
        if (gk_bytes_equal(gk_call_text(call, 2), gk_bytes_of(names[*mode]))) return true;
    return gk_call_fail_type(
        call, 2, "the mode UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN, HALF_EVEN or UNNECESSARY");
}

/* Returns whether `x`, whose magnitude is between `below` units and one more, moves away from zero.
 * `tie` is the magnitude in the middle. */
static bool rounds_away(rounding_mode mode, double x, double below, double tie) {
    if (mode == CEILING || mode == FLOOR) return (x > 0) == (mode == CEILING);
    if (mode == UP || mode == DOWN) return mode == UP;
    if (fabs(x) != tie) return fabs(x) > tie;
    return mode == HALF_UP || (mode == HALF_EVEN && fmod(below, 2) == 1);
}

/* Without a mode, ties go up to a whole number, and away from zero to decimal places. The number is
 * rounded as it is written: 1.005 counts as a tie, though the float for it is slightly less. */
static bool round_off(const gk_call *call) {
    double x = gk_real_of(call->arguments);
    double places = call->count > 1 ? trunc(gk_real_of(&call->arguments[1])) : 0;
    rounding_mode mode = HALF_UP;
    if (call->count == 3 && !read_rounding_mode(call, &mode)) return false;
    if (places == 0 && call->count < 3)
        return gk_set_float(call->result, floor(x) + (x - floor(x) >= 0.5));
    if (!(places >= 0 && places <= 22)) return gk_call_fail_type(call, 1, "from 0 to 22 places");
    double scale = pow(10, places);
    double below = floor(fabs(x) * scale);
    if (!(below < 0x1p52)) return gk_set_float(call->result, x);
    below +=
        ((below + 1) / scale <= fabs(x)) - (below / scale > fabs(x)); /* the product was rounded */
    if (below / scale != fabs(x)) {
        if (mode == UNNECESSARY)
            return gk_call_fail_type(call, 0, "a number that UNNECESSARY leaves as it is");
        below += rounds_away(mode, x, below, (below + 0.5) / scale);
    }
    return gk_set_float(call->result, below == 0 ? 0 : copysign(below / scale, x));
}

/* Rounds the float's exact value, with ties to the even digit, which is what printf(3) does. */
static bool round_even(const gk_call *call) {
    char text[400];
    int64_t places = call->arguments[1].as.integer;
    if (places < 0 || places > 22) return gk_call_fail_type(call, 1, "from 0 to 22 places");
    snprintf(text, sizeof text, "%.*f", (int)places, gk_real_of(call->arguments));
    return gk_set_float(call->result, strtod(text, NULL));
}

static bool constant(const gk_call *call) {
    return gk_set_float(call->result, gk_call_variant(call) ? M_PI : M_E);
}

static bool random_float(const gk_call *call) {
    return gk_set_float(call->result, (double)(gk_system_random() >> 11) * 0x1p-53);
}

static bool random_uuid(const gk_call *call) {
    unsigned long long high = gk_system_random();
    unsigned long long low = gk_system_random() >> 2 | 1ULL << 63;
    gk_buf_format(&call->eval->text, "%08llx-%04llx-4%03llx-%04llx-%012llx", high >> 32,
                  high >> 16 & 0xFFFF, high & 0xFFF, low >> 48, low & 0xFFFFFFFFFFFF);
    return gk_eval_take_text(call->eval, call->result);
}

/* Gives the distance between two points. For geographic ones it is in metres, along a sphere whose
 * radius is the equator's plus their mean height. */
static bool distance(const gk_call *call) {
    for (size_t i = 0; i < 2; i++)
        if (call->arguments[i].type != GK_POINT) return gk_call_fail_type(call, i, "a point");
    gk_point a = call->arguments[0].as.point;
    gk_point b = call->arguments[1].as.point;
    if (a.srid != b.srid) return gk_set_null(call->result);
    double flat = hypot(a.x - b.x, a.y - b.y);
    if (gk_srid_is_geographic(a.srid)) {
        double half = pow(sin(radians(a.y - b.y) / 2), 2) +
                      cos(radians(a.y)) * cos(radians(b.y)) * pow(sin(radians(a.x - b.x) / 2), 2);
        flat = (6378140 + (a.z + b.z) / 2) * 2 * asin(sqrt(fmin(half, 1)));
    }
    return gk_set_float(call->result, hypot(flat, a.z - b.z));
}

/* A geographic box whose west side lies east of its east side crosses the 180th meridian. */
static bool is_within_box(const gk_call *call) {
    for (size_t i = 0; i < 3; i++)
        if (call->arguments[i].type != GK_POINT ||
            call->arguments[i].as.point.srid != call->arguments->as.point.srid)
            return gk_set_null(call->result);
    gk_point at = call->arguments[0].as.point;
    gk_point low = call->arguments[1].as.point;
    gk_point high = call->arguments[2].as.point;
    bool wraps = gk_srid_is_geographic(at.srid) && low.x > high.x;
    bool across = wraps ? at.x >= low.x || at.x <= high.x : at.x >= low.x && at.x <= high.x;
    return gk_set_truth(call->result, across && at.y >= low.y && at.y <= high.y && at.z >= low.z &&
                                          at.z <= high.z);
}

/* clang-format off */
#define REAL(name, function) {name, real, 1, 1, "n", 0, {.real = (function)}}
/* clang-format on */

const gk_function *gk_math_functions(void) {
    static const gk_function all[] = {
        REAL("ceil", ceil),
        REAL("ceiling", ceil),
        REAL("floor", floor),
        REAL("sqrt", sqrt),
        REAL("exp", exp),
        REAL("log", log),
        REAL("ln", log),
        REAL("log10", log10),
        REAL("sin", sin),
        REAL("cos", cos),
        REAL("tan", tan),
        REAL("cot", cotangent),
        REAL("asin", asin),
        REAL("acos", acos),
        REAL("atan", atan),
        REAL("sinh", sinh),
        REAL("cosh", cosh),
        REAL("tanh", tanh),
        REAL("coth", hyperbolic_cotangent),
        REAL("degrees", degrees),
        REAL("radians", radians),
        REAL("haversin", haversine),
        {"point.distance", distance, 2, 2, "??", 0, {0}},
        {"point.withinBBox", is_within_box, 3, 3, "???", 0, {0}},
        {"atan2", arc_tangent, 2, 2, "nn", 0, {0}},
        {"abs", absolute, 1, 1, "n", 0, {0}},
        {"sign", sign, 1, 1, "n", 0, {0}},
        {"isNaN", is_nan, 1, 1, "n", 0, {0}},
        {"round", round_off, 1, 3, "nns", 0, {0}},
        {"roundEven", round_even, 2, 2, "ni", 0, {0}},
        {"e", constant, 0, 0, "", 0, {false}},
        {"pi", constant, 0, 0, "", 0, {true}},
        {"rand", random_float, 0, 0, "", GK_NONDETERMINISTIC | GK_VOLATILE, {0}},
        {"randomUUID", random_uuid, 0, 0, "", GK_NONDETERMINISTIC | GK_VOLATILE, {0}},
        {0},
    };
    return all;
}
