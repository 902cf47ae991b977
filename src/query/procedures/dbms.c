/* The procedures and commands with which Neo4j's tools ask what they are connected to. */
#include "query/procedures/registry.h"

#define DATABASE "neo4j"
#define USER "graphkiln"

static bool ping(gk_invocation *call) {
    return GK_YIELD(call, gk_bool(true));
}

static bool info(gk_invocation *call) {
    return GK_YIELD(call, gk_string(call->schema->digest), gk_string(DATABASE));
}

static bool components(gk_invocation *call) {
    static const char *const kernel[] = {GK_NEO4J_VERSION};
    static const char *const cypher[] = {"5", "25"};
    static const char *const own[] = {GK_VERSION};
    return GK_YIELD(call, gk_string("Neo4j Kernel"), gk_text_list(call->eval, kernel, 1),
                    gk_string("community")) &&
           GK_YIELD(call, gk_string("Cypher"), gk_text_list(call->eval, cypher, 2),
                    gk_string("")) &&
           GK_YIELD(call, gk_string("graphkiln"), gk_text_list(call->eval, own, 1), gk_string(""));
}

/* Lists the settings of Neo4j's that say something true of every store. */
static bool settings(gk_invocation *call) {
    static const struct {
        const char *name;
        const char *description;
        const char *value;
        bool for_clients;
    } all[] = {
        {"browser.post_connect_cmd", "Neo4j Browser runs nothing when it connects.", "", true},
        {"client.allow_telemetry", "Clients are asked not to report their use.", "false", true},
        {"db.query.default_language", "Results are those of Cypher 5.", "CYPHER_5", false},
        {"initial.dbms.default_database", "The store goes by this name.", DATABASE, false},
        {"server.databases.default_to_read_only", "A store is never changed.", "true", false}};
    const char *wanted = gk_name_argument(call, 0);
    bool listed = wanted != NULL;
    for (size_t i = 0; listed && i < GK_COUNT(all); i++) {
        gk_value value = gk_string(all[i].value);
        if (strstr(all[i].name, wanted) && (all[i].for_clients || !gk_invocation_variant(call)))
            listed = GK_YIELD(call, gk_string(all[i].name), gk_string(all[i].description), value,
                              gk_bool(false), value, value, gk_bool(false), value);
    }
    return listed;
}

static bool user_procedure(gk_invocation *call) {
    return GK_YIELD(call, gk_string(USER), gk_list_of(NULL, 0), gk_list_of(NULL, 0));
}

static bool user_command(gk_invocation *call) {
    return GK_YIELD(call, gk_string(USER), gk_null(), gk_bool(false));
}

/* The two lists of columns differ in `default` and `home`, which only SHOW DATABASES has. */
#define DATABASE_COLUMNS(...)                                                                      \
    {                                                                                              \
        {"name", "STRING", false}, {"type", "STRING", false}, {"aliases", "LIST<STRING>", false},  \
            {"access", "STRING", false}, {"databaseID", "STRING", true},                           \
            {"serverID", "STRING", true}, {"address", "STRING", false}, {"role", "STRING", false}, \
            {"writer", "BOOLEAN", false}, {"requestedStatus", "STRING", false},                    \
            {"currentStatus", "STRING", false}, {"statusMessage", "STRING", false},                \
            __VA_ARGS__{"currentPrimariesCount", "INTEGER", true},                                 \
            {"currentSecondariesCount", "INTEGER", true},                                          \
            {"requestedPrimariesCount", "INTEGER", true},                                          \
            {"requestedSecondariesCount", "INTEGER", true},                                        \
            {"creationTime", "ZONED DATETIME", true}, {"lastStartTime", "ZONED DATETIME", true},   \
            {"lastStopTime", "ZONED DATETIME", true}, {"store", "STRING", true},                   \
            {"lastCommittedTxn", "INTEGER", true}, {"replicationLag", "INTEGER", true},            \
            {"constituents", "LIST<STRING>", false}, {"defaultLanguage", "STRING", true},          \
            {"options", "MAP", true},                                                              \
    }

static const gk_procedure_column of_databases[] =
    DATABASE_COLUMNS({"default", "BOOLEAN", false}, {"home", "BOOLEAN", false}, );
static const gk_procedure_column of_one_database[] = DATABASE_COLUMNS();

/* Gives the one database. Since any name means the store, it has the name that was asked for. */
static bool database(gk_invocation *call) {
    gk_buf_format(&call->eval->text, "graphkiln-%u", call->schema->format);
    const gk_property known[] = {
        {"name", call->arguments->type ? *call->arguments : gk_string(DATABASE)},
        {"type", gk_string("standard")},
        {"aliases", gk_list_of(NULL, 0)},
        {"access", gk_string("read-only")},
        {"databaseID", gk_string(call->schema->digest)},
        {"role", gk_string("primary")},
        {"writer", gk_bool(false)},
        {"requestedStatus", gk_string("online")},
        {"currentStatus", gk_string("online")},
        {"statusMessage", gk_string("")},
        {"default", gk_bool(true)},
        {"home", gk_bool(true)},
        {"currentPrimariesCount", gk_int(1)},
        {"currentSecondariesCount", gk_int(0)},
        {"store", gk_taken_text(call->eval)},
        {"constituents", gk_list_of(NULL, 0)},
        {"defaultLanguage", gk_string("CYPHER 5")},
        {"options", gk_map_of(NULL, 0)}};
    gk_value row[GK_COUNT(of_databases)] = {0};
    for (size_t column = 0; column < call->procedure->width; column++)
        for (size_t i = 0; i < GK_COUNT(known); i++)
            if (strcmp(known[i].name, call->procedure->columns[column].name) == 0)
                row[column] = known[i].value;
    return gk_yield(call, row, GK_COUNT(row));
}

static const gk_procedure_column of_ping[] = {{"success", "BOOLEAN", false}};
static const gk_procedure_column of_info[] = {
    {"id", "STRING", false}, {"name", "STRING", false}, {"creationDate", "STRING", false}};
static const gk_procedure_column of_components[] = {
    {"name", "STRING", false}, {"versions", "LIST<STRING>", false}, {"edition", "STRING", false}};
static const gk_procedure_column of_settings[] = {
    {"name", "STRING", false},           {"description", "STRING", false},
    {"value", "STRING", false},          {"dynamic", "BOOLEAN", false},
    {"defaultValue", "STRING", false},   {"startupValue", "STRING", false},
    {"explicitlySet", "BOOLEAN", false}, {"validValues", "STRING", false}};
static const gk_procedure_column of_user_procedure[] = {{"username", "STRING", false},
                                                        {"roles", "LIST<STRING>", false},
                                                        {"flags", "LIST<STRING>", false}};
static const gk_procedure_column of_user_command[] = {{"user", "STRING", false},
                                                      {"roles", "LIST<STRING>", false},
                                                      {"passwordChangeRequired", "BOOLEAN", false},
                                                      {"suspended", "BOOLEAN", false},
                                                      {"home", "STRING", false},
                                                      {"tags", "LIST<STRING>", true}};

const gk_procedure *gk_dbms_procedures(void) {
    static const gk_procedure all[] = {
        {{"db.ping", .signature = ""}, ping, GK_COLUMNS(of_ping), "Answers true."},
        {{"db.info", .signature = ""},
         info,
         GK_COLUMNS(of_info),
         "Gives the store's digest as its id."},
        {{"dbms.components", .signature = ""},
         components,
         GK_COLUMNS(of_components),
         "Gives graphkiln's version, and those of Neo4j and Cypher that it answers as."},
        {{"dbms.listConfig", NULL, 0, 1, "s", 0, {false}},
         settings,
         GK_COLUMNS(of_settings),
         "Lists the settings whose names contain a text.",
         {"searchString = ''"}},
        {{"dbms.clientConfig", NULL, 0, 0, "", 0, {true}},
         settings,
         GK_COLUMNS(of_settings),
         "Lists the settings that are meant for clients."},
        {{"dbms.showCurrentUser", .signature = ""},
         user_procedure,
         GK_COLUMNS(of_user_procedure),
         "Names the one user."},
        {{"SHOW CURRENT USER", .signature = ""}, user_command, GK_COLUMNS(of_user_command)},
        {{"SHOW DATABASES", NULL, 0, 1, "s", 0, {0}}, database, GK_COLUMNS(of_databases)},
        {{"SHOW HOME DATABASE", .signature = ""}, database, GK_COLUMNS(of_one_database)},
        {.run = NULL}};
    return all;
}
