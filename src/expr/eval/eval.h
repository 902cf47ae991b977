/* Evaluates a compiled expression by walking its tree. context.h says where the values lie and how
 * failures are reported. */
#ifndef GK_EXPR_EVAL_EVAL_H
#define GK_EXPR_EVAL_EVAL_H

#include "expr/eval/context.h"

bool gk_evaluate(gk_eval *eval, const gk_expr *expr, gk_value *value);

/* Gives the truth of a bool or a null, and fails for any other value. */
bool gk_truth_of(gk_eval *eval, const gk_value *value, gk_truth *truth);

/* Applies STARTS WITH, ENDS WITH or CONTAINS. The text needs GK_SLACK. */
bool gk_text_has(gk_expr_kind kind, gk_bytes text, gk_bytes part);

/* Evaluates a condition, which must give a bool or null, and frees what it put in the arena. */
bool gk_evaluate_truth(gk_eval *eval, const gk_expr *expr, gk_truth *truth);

/* Applies the operator IN to two values, by a linear search. */
bool gk_is_in(gk_eval *eval, const gk_value *item, const gk_value *list, gk_value *value);

/* Fails if the evaluator is strict and text would be compared with another type of scalar. Text
 * never equals a number, so `age > 30` on text would quietly hold for no row. `ordered` is true for
 * <, <=, > and >=. */
bool gk_check_comparable(gk_eval *eval, const gk_value *a, const gk_value *b, bool ordered);

#endif
