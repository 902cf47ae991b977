#include "builder/declaration.h"

#include "base/error.h"
#include "base/text.h"
#include "value/type.h"

const char *gk_name_fault(gk_bytes name) {
    if (name.size == 0) return "is empty";
    if (name.size > GK_MAX_NAME_SIZE) return "is longer than 1,024 bytes";
    return gk_text_is_valid(name) ? NULL : "is not UTF-8, or has a NUL";
}

gk_status gk_name_check(gk_bytes name, gk_error *error) {
    const char *fault = gk_name_fault(name);
    return fault ? gk_fail(error, GK_INVALID, "the name %s %s", gk_quote(name).text, fault) : GK_OK;
}

/* Checks names, the first members of items `stride` apart, and that none comes twice. */
static gk_status check_names(const void *items, size_t count, size_t stride, gk_error *error) {
    for (size_t i = 0; i < count; i++) {
        const char *name = *(const char *const *)((const char *)items + i * stride);
        if (!name) return gk_fail(error, GK_INVALID, "a name is missing");
        gk_status status = gk_name_check(gk_bytes_of(name), error);
        if (status) return status;
        for (size_t j = 0; j < i; j++)
            if (strcmp(name, *(const char *const *)((const char *)items + j * stride)) == 0)
                return gk_fail(error, GK_INVALID, "%s is named twice; name it once",
                               gk_quote_name(name).text);
    }
    return GK_OK;
}

static gk_status check_parts(const void *items, size_t count, size_t stride, gk_error *error) {
    if (count <= GK_MAX_KEY_PARTS) return check_names(items, count, stride, error);
    return gk_fail(error, GK_INVALID, "a key, an identity or an index has at most %d properties",
                   GK_MAX_KEY_PARTS);
}

static gk_status check_rule(gk_on_conflict rule, gk_on_conflict last, gk_error *error) {
    if ((unsigned)rule <= last) return GK_OK;
    return gk_fail(error, GK_INVALID, "on_conflict is %d; give a gk_on_conflict%s", (int)rule,
                   last == GK_CONFLICT_REJECT ? "" : " other than GK_CONFLICT_REJECT");
}

gk_status gk_new_key_space_check(const gk_new_key_space *space, gk_error *error) {
    gk_status status = check_names(&space->name, 1, 0, error);
    if (!status) status = check_parts(space->key, space->key_count, sizeof *space->key, error);
    if (!status && space->labels)
        status = check_names(space->labels, space->label_count, sizeof(char *), error);
    if (!status)
        status = check_names(space->exceptions, space->exception_count, sizeof *space->exceptions,
                             error);
    if (!status) status = check_rule(space->on_conflict, GK_CONFLICT_REJECT, error);
    for (size_t i = 0; !status && i < space->exception_count; i++)
        status = check_rule(space->exceptions[i].on_conflict, GK_CONFLICT_COLLECT, error);
    for (size_t i = 0; !status && i < space->key_count; i++)
        if (!gk_type_is_scalar(space->key[i].type))
            status =
                gk_fail(error, GK_INVALID, "the key part %s needs a type, and one that is no list",
                        gk_quote_name(space->key[i].name).text);
    return status;
}

gk_status gk_new_edge_type_check(const gk_new_edge_type *type, gk_error *error) {
    gk_status status = check_names(&type->name, 1, 0, error);
    if (!status) status = check_parts(type->identity, type->identity_count, sizeof(char *), error);
    if (!status && (unsigned)type->match > GK_MATCH_ALL)
        return gk_fail(error, GK_INVALID, "match is %d; give a gk_edge_match", (int)type->match);
    return status ? status : check_rule(type->on_conflict, GK_CONFLICT_REJECT, error);
}

gk_status gk_new_index_check(const char *const *properties, size_t count, gk_error *error) {
    if (count == 0) return gk_fail(error, GK_INVALID, "an index needs a property");
    return check_parts(properties, count, sizeof *properties, error);
}
