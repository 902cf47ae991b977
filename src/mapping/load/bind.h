/* A source's rules, fitted to the columns of a sheet. Each worker has its own binding.
 *
 * What a rule does with a row depends on the label or edge type, which may come from a column. A
 * shape is the rule for one of them: which columns to read, as which types, under which names. */
#ifndef GK_MAPPING_LOAD_BIND_H
#define GK_MAPPING_LOAD_BIND_H

#include "mapping/load/load.h"

/* A column, and the property or part of a key that it gives. */
typedef struct {
    uint32_t column;
    gk_type_code code;
    bool declared;  /* if not, text is a string and any other value keeps its type */
    bool only_text; /* an untyped key from a store, whose values must not turn into text */
    uint16_t name;  /* the registry's number for the property */
    const char *property;
    gk_parse_options spelling;
    bool surveyed;
    bool required;
    const gk_property_type *typed; /* if its values have limits, or may be dates; otherwise NULL */
    gk_type_code quick; /* the code, or GK_NULL if `typed` has more than a range to check */
    uint64_t least;     /* of that range */
    uint64_t span;
} gk_property_plan;

/* Whether it reads 1.200 as 1.2 without a survey. */
static inline bool gk_property_trusts_point(const gk_property_plan *slot) {
    return gk_type_code_item(slot->code) == GK_FLOAT && !slot->spelling.doubt_point;
}

typedef struct {
    gk_declaration declaration;
    const char *fault;  /* why no row can have this shape, or NULL */
    gk_key_space space; /* enough of it to make keys */
    bool plain;         /* it has a key that must be whole, and has no limits */
    gk_property_plan *key;
    gk_property_plan *slots; /* the other properties, in byte order of their names */
    size_t slot_count;
    uint64_t key_elements; /* the bits of `each` on which those two depend */
    uint64_t slot_elements;
    const gk_space_entry *space_entry; /* NULL until a row has come out whole */
    const gk_type_entry *type_entry;
    gk_texts by;                 /* if there are any, `key` is those properties, */
    const gk_index_entry *index; /* which this has */
} gk_element_plan;

/* What a rule made of the current row. */
typedef struct {
    gk_element_plan *shape; /* NULL if the row has no such vertex or edge */
    size_t key;             /* offsets in the converter's buffer */
    size_t cells;
    size_t end;
    bool unwanted;     /* it has no shape because the row failed a test */
    bool repeated;     /* An earlier element of the same row has made just this. */
    uint64_t identity; /* the bits of `each` that decide which vertex it is */
    bool listed;       /* there are several keys, each with its length */
} gk_rule_output;

typedef struct {
    const gk_rule *rule;
    gk_rule_kind kind; /* the rule's */
    gk_rule_output made;
    bool guarded; /* it has a test, or an end of it has */
    uint32_t test_column;
    uint32_t name_column;
    gk_element_plan *fixed; /* for the rule's fixed or default name, or NULL */
    gk_string_set names;    /* met in that column */
    gk_buf shapes;          /* a pointer for each */
    uint32_t *label_columns;
    uint32_t members_column;
    gk_string_set members; /* each a shape's address and a member's name, */
    gk_buf member_slots;   /* and a pointer for each */
} gk_bound_rule;

/* All zeros is a binding to nothing. */
typedef struct {
    gk_load *run;
    gk_source_schema *sheet;
    gk_zone_cache *zones;
    gk_arena arena;
    gk_bound_rule *rules;
    size_t rule_count;
    uint32_t *warning_columns;
    uint32_t *rejection_columns;
} gk_binding;

/* Releases what the binding held before. */
gk_status gk_bind(gk_binding *binding, gk_load *run, gk_source_schema *sheet, gk_zone_cache *zones,
                  gk_error *error);
void gk_binding_release(gk_binding *binding);

/* A new shape, in the binding's arena. GK_INVALID if the rule does not fit. */
gk_status gk_element_plan_make(gk_binding *binding, const gk_rule *rule, const char *name,
                               gk_element_plan **made, gk_error *error);

/* The shape for a name from the rule's column. */
gk_status gk_binding_element_plan(gk_binding *binding, gk_bound_rule *bound, gk_bytes name,
                                  gk_element_plan **shape, gk_error *error);

/* The slot for a member of the rule's object, which is a part of the key if that has its name. */
gk_status gk_binding_member(gk_binding *binding, gk_bound_rule *bound, const gk_element_plan *shape,
                            gk_bytes name, gk_property_plan **slot, gk_error *error);

/* Whether a row with the header's names is data. In another spelling it is, if its columns are all
 * text. An exact repeat is too, if there is also just one column or the names are single letters.
 */
bool gk_binding_takes_names_for_values(const gk_binding *binding, bool exact);

/* Gives a shape its entry in the registry. */
gk_status gk_element_plan_register(gk_load *run, gk_rule_kind kind, gk_element_plan *shape,
                                   gk_error *error);

/* Settles a slot's convention from all the values in its column, if they agree. GK_BAD_DATA if they
 * put a value in doubt that has been read already. */
gk_status gk_infer_convention(gk_binding *binding, gk_property_plan *slot, gk_error *error);

#endif
