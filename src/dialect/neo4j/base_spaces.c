#include "dialect/neo4j/base_spaces.h"

#include <inttypes.h>

#include "base/text.h"

gk_ptrs gk_neo4j_base_spaces(gk_translator *tr) {
    gk_bases bases = tr->mapping->bases;
    gk_ptrs all = {0};
    for (size_t i = 0; i < bases.count; i++) {
        const gk_schema *schema = gk_store_schema(bases.stores[i]);
        for (size_t j = 0; j < schema->key_space_count; j++) {
            gk_base_space *base = gk_translator_alloc(tr, sizeof *base);
            *base = (gk_base_space){bases.stores[i], &schema->key_spaces[j]};
            gk_ptrs_add(tr, &all, base);
        }
    }
    return all;
}

uint64_t gk_base_count_label(const gk_base_space *base, const char *label) {
    const gk_label *found = gk_schema_label(gk_store_schema(base->store), label);
    for (size_t i = 0; found && i < found->use_count; i++)
        if (found->uses[i].key_space == base->space) return found->uses[i].count;
    return 0;
}

uint64_t gk_count_uses(const gk_property_use *uses, size_t count, const char *property) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(uses[i].name, property) == 0) total += uses[i].count;
    return total;
}

uint64_t gk_base_count_property(const gk_base_space *base, const char *property) {
    const gk_key_space *space = base->space;
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        if (strcmp(space->key[i].name, property) == 0) return space->count;
    return gk_count_uses(space->properties, space->property_count, property);
}

/* Sets `same` to whether a vertex is found by the value of one of its properties. */
static gk_status is_found_by(gk_reader *reader, const gk_base_space *base, gk_id vertex,
                             gk_value value, bool *same, gk_error *error) {
    gk_buf text = {0};
    gk_id found = 0;
    if (value.type == GK_INT) gk_buf_format(&text, "%" PRId64, value.as.integer);
    if (value.type == GK_STRING) gk_buf_add_bytes(&text, gk_value_text(&value));
    const char *key = gk_buf_text(&text);
    gk_status status = gk_buf_check(&text, error);
    *same = !status && !gk_reader_find_text(reader, base->space->name, &key, 1, &found, error) &&
            found == vertex;
    gk_buf_release(&text);
    return status;
}

/* A key that is no property may still be a copy of one, as where the files of one id space named
 * their ids differently. The first vertex that has the property tells. */
static bool copies_key(gk_translator *tr, const gk_base_space *base, const char *property) {
    const gk_key_space *space = base->space;
    gk_error *error = tr->dec.error;
    gk_reader *reader = NULL;
    gk_value value = {.type = GK_NULL};
    gk_id next = space->first;
    bool same = true;
    gk_status status = gk_reader_open(base->store, &reader, error);
    while (!status && value.type == GK_NULL && next < space->first + space->count)
        status = gk_reader_property(reader, next++, property, &value, error);
    if (!status && (value.type == GK_INT || value.type == GK_STRING))
        status = is_found_by(reader, base, next - 1, value, &same, error);
    gk_reader_close(reader);
    gk_translator_check(tr, status);
    return same;
}

/* Returns the first named id of a header that is not the key of a base's key space, or NULL. */
static const gk_header_cell *find_misfit(gk_translator *tr, const gk_neo4j_header *header,
                                         const gk_base_space *base) {
    const gk_key_space *space = base->space;
    for (size_t i = 0; i < header->cells[GK_CELL_ID].count; i++) {
        const gk_header_cell *cell = gk_header_at(header, GK_CELL_ID, i);
        if (!cell->name) continue;
        if (!space->hidden_key &&
            (i >= space->key_count || strcmp(cell->name, space->key[i].name) != 0))
            return cell;
        if (space->hidden_key && space->key_count == 1 && header->cells[GK_CELL_ID].count == 1 &&
            gk_base_count_property(base, cell->name) && !copies_key(tr, base, cell->name))
            return cell;
    }
    return NULL;
}

void gk_neo4j_check_base_key(gk_translator *tr, const gk_neo4j_header *header, const char *name) {
    gk_ptrs bases = gk_neo4j_base_spaces(tr);
    gk_translator_locate(tr, header->path, header->line);
    for (size_t i = 0; i < bases.count; i++) {
        const gk_base_space *base = bases.items[i];
        const gk_key_space *space = base->space;
        const gk_header_cell *cell =
            strcmp(space->name, name) == 0 ? find_misfit(tr, header, base) : NULL;
        if (!cell) continue;
        const char *key = space->hidden_key || !space->key_count ? "an id that is no property"
                                                                 : space->key[0].name;
        for (size_t j = 1; !space->hidden_key && j < space->key_count; j++)
            key = gk_translator_format(tr, "%s and %s", key, space->key[j].name);
        gk_translator_fail(tr,
                           "the base finds the nodes of %s by %s, and not by %s; use that id, or "
                           "for other nodes name a new id space, as in :ID(New)",
                           gk_quote_name(name).text, key, gk_quote_name(cell->name).text);
    }
}

/* Returns the key spaces with a key that have a name, or with `label` also vertices of that label.
 * A NULL name stands for any. Those whose key fits the header's ids are preferred. */
static gk_yaml *candidates(gk_translator *tr, const gk_neo4j_header *header, const char *name,
                           bool label) {
    gk_ptrs bases = gk_neo4j_base_spaces(tr);
    gk_yaml *all = gk_yaml_new_list(tr);
    gk_yaml *fitting = gk_yaml_new_list(tr);
    for (size_t i = 0; i < bases.count; i++) {
        const gk_base_space *base = bases.items[i];
        if (!base->space->key_count || (name && strcmp(base->space->name, name) != 0 &&
                                        !(label && gk_base_count_label(base, name))))
            continue;
        gk_yaml_add_once(tr, all, base->space->name);
        if (!find_misfit(tr, header, base)) gk_yaml_add_once(tr, fitting, base->space->name);
    }
    return fitting->count ? fitting : all;
}

const char *gk_neo4j_find_base_space(gk_neo4j_import *import, const gk_neo4j_header *header,
                                     gk_cell_kind kind, const gk_yaml *labels) {
    gk_translator *tr = import->tr;
    const gk_header_cell *cell = gk_header_at(header, kind, 0);
    const char *own = cell->space ? cell->space : gk_neo4j_default_space(import);
    const gk_yaml *found = candidates(tr, header, own, false);
    if (cell->label) {
        const gk_yaml *labelled = candidates(tr, header, cell->label, true);
        if (labelled->count && !gk_yaml_has(labelled, own)) found = labelled;
    }
    for (size_t i = 0; !cell->space && !found->count && i < gk_yaml_count(labels); i++)
        found = candidates(tr, header, gk_yaml_text_at(labels, i), true);
    if (!cell->space && !found->count && !cell->label && !gk_yaml_count(labels))
        found = candidates(tr, header, NULL, false);
    if (found->count > 1)
        gk_translator_fail(tr,
                           "the column %s may refer to the base's %s or to its %s; name one as its "
                           "id space, as in :%sID(%s)",
                           gk_quote_name(cell->column).text, gk_yaml_text_at(found, 0),
                           gk_yaml_text_at(found, 1),
                           kind == GK_CELL_ID      ? ""
                           : kind == GK_CELL_START ? "START_"
                                                   : "END_",
                           gk_yaml_text_at(found, 0));
    return found->count ? gk_yaml_text_at(found, 0) : NULL;
}
