#include "dialect/graflo/declarations.h"

#include "base/text.h"
#include "dialect/graflo/pipeline.h"

static gk_type declared_type(const gk_schema_vertex *type, const char *field) {
    static const struct {
        const char *word;
        gk_type type;
    } types[] = {{"string", GK_STRING}, {"uuid", GK_STRING}, {"datetime", GK_STRING},
                 {"int", GK_INT},       {"uint", GK_INT},    {"float", GK_FLOAT},
                 {"double", GK_FLOAT},  {"bool", GK_BOOL}};
    const gk_yaml *name = gk_yaml_get(type->types, field);
    for (size_t i = 0; name && i < GK_COUNT(types); i++)
        if (gk_text_is_word(gk_bytes_of(name->text), types[i].word)) return types[i].type;
    return GK_NULL;
}

/* Returns the type that a field has wherever it is stored, or GK_NULL if it may have several. The
 * type that the schema declares is used only where the type would depend on the data. */
static gk_type type_of(const gk_manifest *manifest, const gk_schema_vertex *type,
                       const char *field) {
    gk_type found = GK_NULL;
    for (size_t i = 0; i < manifest->pipelines.count; i++) {
        const gk_graflo_pipeline *pipeline = manifest->pipelines.items[i];
        for (size_t j = 0; j < pipeline->vertices.count; j++) {
            const gk_vertex_template *vertex = pipeline->vertices.items[j];
            const gk_term *value = vertex->type == type && !vertex->lookup_only
                                       ? gk_graflo_fields_get(&vertex->fields, field)
                                       : NULL;
            if (value && (!value->type || (found && found != value->type)))
                return declared_type(type, field);
            if (value) found = value->type;
        }
    }
    return found ? found : GK_STRING;
}

/* Where a table gives a key, even a string must be declared, or it would get the column's type. */
static void emit_types(const gk_manifest *manifest, const gk_schema_vertex *type,
                       const gk_yaml *fields) {
    gk_translator *tr = manifest->tr;
    for (size_t i = 0; i < fields->count; i++) {
        gk_type own = type_of(manifest, type, gk_yaml_text_at(fields, i));
        if (own && (own != GK_STRING || manifest->has_tables))
            gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, gk_emit_label(tr, type->name), "types"),
                             gk_yaml_text_at(fields, i), gk_type_code_name((gk_type_code)own));
    }
}

/* Declares a vertex type. A key must have one type, so an identity that may have several stays
 * among the properties as it is, with an index, and its text becomes the key. */
static void declare_label(const gk_manifest *manifest, gk_schema_vertex *type) {
    gk_translator *tr = manifest->tr;
    gk_manifest_enter(tr, type->node, "a vertex", NULL);
    gk_yaml *entry = gk_emit_label(tr, type->name);
    for (size_t i = 0; i < type->identity->count; i++)
        type->hidden_key |= !type_of(manifest, type, gk_yaml_text_at(type->identity, i));
    for (size_t i = 0; i < type->identity->count; i++) {
        const char *part = gk_translator_format(tr, "%s%s", gk_yaml_text_at(type->identity, i),
                                                type->hidden_key ? " as text" : "");
        gk_yaml_add_text(tr, gk_yaml_ensure_list(tr, entry, "key"), part);
        if (type->hidden_key && manifest->has_tables)
            gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, entry, "types"), part, "string");
    }
    gk_yaml_set_text(tr, entry, "label", type->label);
    if (type->hidden_key) gk_yaml_set_text(tr, entry, "keep_key", "false");
    if (type->hidden_key) gk_emit_index(tr, entry, type->identity);
    if (type->identity->count > 1) gk_yaml_set_text(tr, entry, "partial_key", "true");
    gk_yaml_set_text(tr, entry, "on_conflict", "last");
    emit_types(manifest, type, type->identity);
    for (size_t i = 0; i < type->secondaries->count; i++) {
        emit_types(manifest, type, gk_yaml_value(type->secondaries, i));
        gk_emit_index(tr, entry, gk_yaml_value(type->secondaries, i));
    }
    if (!type->filtered && gk_yaml_count(gk_yaml_get(type->node, "filters")))
        gk_translator_warn(
            tr,
            "the filters of %s do nothing: as in GraFlo, they apply only to what a transform gives",
            type->name);
}

/* Returns whether an edge may get that type. A relation from the data may turn out to be any. */
static bool may_have_type(const gk_edge_template *edge, const char *name) {
    return !edge->undeclared && (edge->relation || gk_same_text(edge->type, name));
}

static void check_identity(gk_translator *tr, const gk_edge_template *edge, const char *name,
                           const gk_yaml *identity) {
    tr->at = edge->at;
    for (size_t i = 0; i < identity->count; i++) {
        const char *field = gk_yaml_text_at(identity, i);
        if (gk_graflo_fields_find(&edge->fields, field) && !gk_yaml_has(edge->identity, field))
            gk_translator_fail(
                tr,
                "%s tells some edges of the relation %s apart but not these, which is not "
                "supported; give them the same identities",
                gk_quote_name(field).text, gk_quote_name(name).text);
    }
}

/* Declares an edge type, which has one identity whatever its ends are. */
static void declare_edge_type(gk_translator *tr, const gk_ptrs *edges, const char *name) {
    if (gk_yaml_get(gk_yaml_get(tr->root, "edge_types"), name)) return;
    gk_yaml *entry = gk_emit_edge_type(tr, name);
    gk_yaml *identity = gk_yaml_new_list(tr);
    for (size_t i = 0; i < edges->count; i++) {
        const gk_edge_template *edge = edges->items[i];
        for (size_t j = 0; may_have_type(edge, name) && j < edge->identity->count; j++)
            gk_yaml_add_once(tr, identity, gk_yaml_text_at(edge->identity, j));
    }
    gk_yaml_set(tr, entry, "unique", identity->count ? identity : gk_yaml_new_text(tr, "true"));
    gk_yaml_set_text(tr, entry, "on_conflict", "last");
    for (size_t i = 0; i < edges->count; i++)
        if (may_have_type(edges->items[i], name))
            check_identity(tr, edges->items[i], name, identity);
}

void gk_graflo_declare(gk_manifest *manifest) {
    gk_translator *tr = manifest->tr;
    gk_ptrs edges = {0};
    for (size_t i = 0; i < manifest->vertex_types.count; i++)
        declare_label(manifest, manifest->vertex_types.items[i]);
    for (size_t i = 0; i < manifest->pipelines.count; i++) {
        const gk_graflo_pipeline *pipeline = manifest->pipelines.items[i];
        for (size_t j = 0; j < pipeline->edges.count; j++)
            gk_ptrs_add(tr, &edges, pipeline->edges.items[j]);
    }
    for (size_t i = 0; i < edges.count; i++) {
        const gk_edge_template *edge = edges.items[i];
        tr->at = edge->at;
        if (!edge->undeclared)
            declare_edge_type(tr, &edges, edge->relation ? GK_ANY_NAME : edge->type);
    }
}
