/* Reads a manifest's schema: its vertex types, its edges, and the names under which db_profile
 * stores them. */
#ifndef GK_DIALECT_GRAFLO_SCHEMA_H
#define GK_DIALECT_GRAFLO_SCHEMA_H

#include "dialect/graflo/manifest.h"

typedef struct {
    const gk_yaml *node;
    const char *name;
    const char *label; /* its name in db_profile, or NULL */
    gk_yaml *properties;
    gk_yaml *types;           /* a map from properties to their declared types */
    gk_yaml *identity;        /* the properties that form its key */
    gk_yaml *identity_inputs; /* those properties, and the fields that are hashed to make them */
    gk_yaml *secondaries;     /* a map from the names of secondary identities to their fields */
    bool generated_id;        /* It is `blank` or `assigned`: a mention without an id is new. */
    bool hidden_key;          /* Its key is stored as text, apart from the properties. */
    bool filtered;            /* Some step has applied its filters. */
} gk_schema_vertex;

typedef struct {
    const gk_yaml *node;
    const gk_schema_vertex *ends[2];
    const char *relation; /* NULL for any */
    gk_yaml *properties;
    gk_yaml *identity;     /* the properties that tell edges apart; NULL for all of them */
    const char *stored_as; /* the relation's name in db_profile, or NULL */
} gk_schema_edge;

/* Fills in the manifest's vertex types and edges. */
void gk_graflo_read_schema(gk_manifest *manifest, const gk_yaml *schema);

/* Returns the vertex type of that name, and fails if there is none. */
gk_schema_vertex *gk_graflo_find_vertex(const gk_manifest *manifest, const char *name);

/* Returns the names under `properties`. Unless `types` is NULL, their types are added to that
 * map. */
gk_yaml *gk_graflo_read_properties(gk_translator *tr, const gk_yaml *owner, gk_yaml *types);

#endif
