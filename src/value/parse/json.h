/* JSON (RFC 8259) to values, in an arena.
 *
 * Jansson would allocate for every value, and refuses or rounds large numbers. Here a number that
 * no int or float can stand for is kept as its text, with the type GK_JSON. */
#ifndef GK_VALUE_PARSE_JSON_H
#define GK_VALUE_PARSE_JSON_H

#include "base/buf.h"
#include "value/type.h"

enum { GK_JSON_DEPTH = 200 };

/* Zero it and set the stack's budget to start; release the stack at the end. */
typedef struct {
    gk_arena *arena; /* NULL: only check the syntax */
    bool non_finite; /* Read NaN, Infinity and -Infinity as floats, as Python writes them. */
    gk_buf stack;
    gk_bytes rest;     /* the text, which must be UTF-8; after a failure, from where that was */
    const char *fault; /* NULL after a failure means that memory ran out */
} gk_json_parser;

/* Reads a value that is all of the text. Strings may point into that. */
bool gk_json_parse(gk_json_parser *json, gk_bytes text, gk_value *value);

/* Whether gk_json_parse would take the text: its syntax, its depth, and no key twice. */
bool gk_json_is_valid(gk_bytes text);

/* Takes the text of the next item from what is left of a sound array. What is no array is its own
 * one item. */
gk_bytes gk_json_take_item(gk_bytes *array);

/* Goes through an object that is all of the text, giving each member's name and text. */
typedef bool (*gk_json_member_visitor)(void *context, gk_bytes name, gk_bytes text);
bool gk_json_visit_members(gk_json_parser *json, gk_bytes text, gk_json_member_visitor visit,
                           void *context);

#endif
