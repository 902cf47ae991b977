/* Binds a source's rules to the columns of a schema. Each worker has its own binding.
 *
 * What a rule does with a row depends on the label or edge type, which may come from a column. An
 * element plan is the rule for one label or type: which columns to read, as which types, and under
 * which names. */
#ifndef GK_MAPPING_LOAD_BIND_H
#define GK_MAPPING_LOAD_BIND_H

#include "base/u64_map.h"
#include "mapping/load/source_schema.h"

/* A column, and the property or part of a key that it gives. */
typedef struct {
    uint32_t column; /* Past those of the schema come the late keys of JSON. */
    gk_type_code code;
    bool declared;  /* if not, text is a string and any other value keeps its type */
    bool only_text; /* an untyped key from a store, whose values must not turn into text */
    uint16_t name;  /* the registry's number for the property */
    const char *property;
    gk_parse_options notation;
    bool inferred;
    bool required;
    const gk_property_type *typed; /* if its values have limits, or may be dates; otherwise NULL */
    gk_type_code kernel_type; /* the code, or GK_LABEL, which no kernel takes, if `typed` has more
                                 than a range to check */
    uint64_t least;           /* of that range */
    uint64_t span;
} gk_property_plan;

/* Returns whether the property reads 1.200 as 1.2 without a look at the rest of its column. */
static inline bool gk_property_trusts_point(const gk_property_plan *target) {
    return gk_type_code_item(target->code) == GK_FLOAT && !target->notation.ambiguous_point;
}

typedef struct {
    gk_declaration declaration;
    const char *fault;  /* why no row can have this plan, or NULL */
    gk_key_space space; /* enough of it to make keys */
    uint32_t number;    /* among the plans of its rule */
    bool word_key;      /* Its keys are words. */
    gk_property_plan *key;
    gk_property_plan *properties; /* the other properties, in byte order of their names */
    size_t property_count;
    /* For JSON, whose batches lack most columns: the properties that are looked at in every batch,
     * and the one of each other column, or NULL. */
    gk_property_plan **constant;
    size_t constant_count;
    gk_property_plan **by_column;
    uint64_t key_elements; /* the bits of `each` on which the key and the properties depend */
    uint64_t property_elements;
    const gk_space_entry *space_entry; /* These two are NULL until a good row has had the plan. */
    const gk_type_entry *type_entry;
    gk_texts by;                 /* If there are any, `key` is these properties. */
    const gk_index_entry *index; /* the index on `by` */
} gk_element_plan;

typedef struct {
    const gk_rule *rule;
    gk_rule_kind kind; /* the rule's */
    bool guarded;      /* Some rows may be unwanted: by its test, an end's, or a delete. */
    uint32_t test_column;
    uint32_t delete_column;
    uint32_t update_column;
    uint32_t name_column;
    gk_element_plan *fixed; /* for the rule's fixed or default name, or NULL */
    gk_string_set names;    /* met in that column */
    gk_buf elements;        /* a pointer for each */
    uint32_t *list_columns[GK_NAME_LISTS];
    uint32_t members_column;
    gk_string_set members; /* each a plan's address and a member's name, */
    gk_buf member_plans;   /* and a pointer for each */
    gk_u64_map late_plans; /* by a plan's number and a late key: a position in the list, plus one */
    gk_buf late_list;
} gk_bound_rule;

/* All zeros is a binding to nothing. */
typedef struct {
    gk_load *load;
    gk_source_schema *schema;
    gk_zone_cache *zones;
    gk_arena arena;
    gk_bound_rule *rules;
    size_t rule_count;
    bool deletes; /* Some rule may delete. */
    uint32_t *warning_columns;
    uint32_t *rejection_columns;
} gk_binding;

/* Releases what the binding held before. */
gk_status gk_bind(gk_binding *binding, gk_load *load, gk_source_schema *schema,
                  gk_zone_cache *zones, gk_error *error);
void gk_binding_release(gk_binding *binding);

/* Gives the plan for a name from the rule's column. */
gk_status gk_binding_element_plan(gk_binding *binding, gk_bound_rule *bound, gk_bytes name,
                                  gk_element_plan **element, gk_error *error);

/* Gives the plan for a member of the rule's object, which is a part of the key if that has its
 * name. */
gk_status gk_binding_member(gk_binding *binding, gk_bound_rule *bound,
                            const gk_element_plan *element, gk_bytes name,
                            gk_property_plan **target, gk_error *error);

/* Gives the plan for a late key of JSON, which a rule takes with the rest of the columns. */
gk_status gk_binding_late_key(gk_binding *binding, gk_bound_rule *bound,
                              const gk_element_plan *element, size_t key, gk_property_plan **target,
                              gk_error *error);

/* Returns whether a row that has the header's names is data. In another spelling it is, if its
 * columns are all text. An exact repeat is too, if there is also just one column or the names are
 * single letters. */
bool gk_binding_takes_names_for_values(const gk_binding *binding, bool exact);

#endif
