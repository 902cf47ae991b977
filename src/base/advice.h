/* Remedies for bad rows in the words of another tool's import, such as neo4j-admin's flags. Where a
 * member is NULL, a message names the setting of our own mapping. */
#ifndef GK_BASE_ADVICE_H
#define GK_BASE_ADVICE_H

typedef struct {
    const char *escape;        /* to have a backslash escape quotes */
    const char *no_quote;      /* to have quotes be plain text */
    const char *encoding;      /* to name an encoding, which the message adds */
    const char *null_marker;   /* to have a field mean "absent"; the message adds the field */
    const char *extra_fields;  /* to accept rows that are wider than the header */
    const char *multiline;     /* to accept line ends in fields */
    const char *comment;       /* to say whether the first lines are rows */
    const char *missing_end;   /* for an edge to a vertex that does not exist, */
    const char *empty_end;     /* and for one that names none */
    const char *empty_delete;  /* for a row that deletes, and has no key */
    const char *no_type;       /* for an edge without one */
    const char *repeat;        /* for a key that is given twice */
    const char *several_edges; /* for a row that matches more than one edge */
    const char *conflict;      /* for two values of a property */
} gk_advice;

#define GK_ADVICE(advice, member, usual) ((advice) && (advice)->member ? (advice)->member : (usual))

#endif
