/* Parses JSON (RFC 8259) into values in an arena.
 *
 * A library such as Jansson would allocate for every value, and refuse or round large numbers. Here
 * a number that no int or float can stand for is kept as its text, with the type GK_JSON. */
#ifndef GK_VALUE_PARSE_JSON_H
#define GK_VALUE_PARSE_JSON_H

#include "base/buf.h"
#include "value/type.h"

enum { GK_JSON_DEPTH = 200 };

/* Zero the parser and set the stack's budget to start. Release the stack at the end. */
typedef struct {
    gk_arena *arena; /* NULL to check only the syntax */
    bool non_finite; /* NaN, Infinity and -Infinity are floats, as Python writes them. */
    gk_buf stack;
    gk_bytes rest;     /* the unread text; after a failure it starts where the fault is */
    const char *fault; /* the reason for a failure, or NULL if memory ran out */
} gk_json_parser;

/* Parses all of the text, which must be UTF-8, as one value. Strings may point into the text. */
bool gk_json_parse(gk_json_parser *json, gk_bytes text, gk_value *value);

/* Returns whether gk_json_parse would accept the text, by its syntax, its depth and its keys, of
 * which none may come twice in an object. */
bool gk_json_is_valid(gk_bytes text);

/* Parses the value at the start of `rest`, and gives its text. */
bool gk_json_take_value(gk_json_parser *json, gk_bytes rest, gk_value *value, gk_bytes *text);

/* Gives the value of a text that is a number by the grammar. */
void gk_json_number_value(gk_bytes text, gk_value *value);

/* Takes the text of the next item off what is left of a valid array. A value that is no array is
 * returned whole, as if it were the only item. */
gk_bytes gk_json_take_item(gk_bytes *array);

/* Calls `visit` with the name and the text of each member of the object that is all of `text`. The
 * visitor returns false to stop with a failure. */
typedef bool (*gk_json_member_visitor)(void *context, gk_bytes name, gk_bytes text);
bool gk_json_visit_members(gk_json_parser *json, gk_bytes text, gk_json_member_visitor visit,
                           void *context);

#endif
