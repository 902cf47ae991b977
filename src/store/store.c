/* Opening a store checks the seal, lets LMDB map the file, lists its blocks and reads the
 * schema. */
#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/temp_file.h"
#include "store/catalog/connections.h"
#include "store/container/btree.h"

static gk_status status_of(const gk_store *store, int result, gk_error *error) {
    if (result == ENOMEM) return gk_fail_memory(error, NULL);
    if (result > 0) return gk_fail_system(error, result, "cannot open %s", store->path);
    /* The seal has vouched for the meta pages, so if LMDB refuses them the fault is its own. */
    if (result == MDB_VERSION_MISMATCH || result == MDB_INVALID)
        return gk_fail_lmdb_version(error, "open", store->path);
    return result ? gk_fail_damaged(error, store->path, mdb_strerror(result)) : GK_OK;
}

static int map_file(gk_store *store) {
    MDB_stat stat;
    unsigned flags = MDB_RDONLY | MDB_NOSUBDIR | MDB_NOLOCK;
    int result = mdb_env_create(&store->env);
    if (!result) result = mdb_env_set_maxdbs(store->env, GK_TABLES);
    if (!result) result = mdb_env_set_mapsize(store->env, store->seal.size);
    if (!result) result = mdb_env_open(store->env, store->path, flags, 0);
    if (!result) result = mdb_env_stat(store->env, &stat);
    if (!result) store->page_size = stat.ms_psize;
    return result;
}

int gk_store_descriptor(const gk_store *store) {
    int fd = -1;
    mdb_env_get_fd(store->env, &fd);
    return fd;
}

static bool is_mapped_file(const gk_store *store, const struct stat *file) {
    struct stat mapped;
    return fstat(gk_store_descriptor(store), &mapped) == 0 && gk_same_file(&mapped, file);
}

/* Checks the seal and maps the file. LMDB opens the path again, so this gives GK_DONE if a rebuild
 * has put another file there in between. */
static gk_status check_and_map(gk_store *store, int fd, gk_error *error) {
    struct stat file;
    if (fstat(fd, &file)) return status_of(store, errno, error);
    if (!S_ISREG(file.st_mode))
        return gk_fail(error, GK_DAMAGED, "%s is not a graphkiln store, which is a regular file",
                       store->path);
    store->file = file;
    gk_status status = gk_seal_check(fd, store->path, gk_store_size(store), &store->seal, error);
    if (!status) status = status_of(store, map_file(store), error);
    if (status || is_mapped_file(store, &file)) return status;
    mdb_env_close(store->env);
    store->env = NULL;
    return GK_DONE;
}

static gk_status open_file(gk_store *store, gk_error *error) {
    for (int attempt = 0; attempt < 10; attempt++) {
        int fd = open(store->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd < 0) return status_of(store, errno, error);
        gk_status status = check_and_map(store, fd, error);
        close(fd);
        if (status != GK_DONE) return status;
    }
    return status_of(store, EAGAIN, error);
}

/* Returns the part of the map from the first block to the end of the last. The blocks' addresses
 * come from the tree, which the seal has vouched for. */
static gk_bytes find_map(const gk_store *store) {
    gk_bytes map = gk_block_pages(store->tables[GK_TABLE_SCHEMA].blocks);
    for (const gk_table *table = store->tables; table < store->tables + GK_TABLES; table++) {
        for (size_t i = 0; i < table->block_count; i++) {
            gk_bytes pages = gk_block_pages(&table->blocks[i]);
            const uint8_t *end = pages.data + pages.size > map.data + map.size
                                     ? pages.data + pages.size
                                     : map.data + map.size;
            map = gk_bytes_between(pages.data < map.data ? pages.data : map.data, end);
        }
    }
    return map;
}

static gk_status read_schema(gk_store *store, gk_error *error) {
    gk_catalog *catalog = &store->catalog;
    gk_chunk chunk;
    gk_status status = gk_table_seek(&store->tables[GK_TABLE_SCHEMA], 0, &chunk, error);
    if (status == GK_DONE) return gk_fail_damaged(error, store->path, "it has no schema");
    if (!status) store->map = find_map(store);
    if (!status) status = gk_catalog_read(catalog, chunk.bytes, store->path, error);
    if (!status && catalog->schema.format != store->seal.format)
        status = gk_fail_damaged(error, store->path, "its schema and its seal name two formats");
    if (!status) status = gk_connections_read(catalog, &store->tables[GK_TABLE_CONNECTIONS], error);
    return status || gk_connections_reserve_json(catalog) ? status : gk_fail_memory(error, NULL);
}

/* Returns an absolute copy of the path, or NULL when out of memory. The path stays relative if the
 * current folder has no name. */
static char *make_absolute(const char *path) {
    char folder[PATH_MAX];
    char *whole;
    if (*path == '/' || !getcwd(folder, sizeof folder)) return strdup(path);
    return asprintf(&whole, "%s/%s", folder, path) < 0 ? NULL : whole;
}

gk_status gk_store_open(const char *path, gk_store **opened, gk_error *error) {
    gk_store *store = gk_alloc(NULL, 1, sizeof *store);
    if (store) pthread_mutex_init(&store->json_lock, NULL);
    if (store) store->path = strdup(path);
    if (store) store->absolute_path = make_absolute(path);
    gk_status status = store && store->path && store->absolute_path ? open_file(store, error)
                                                                    : gk_fail_memory(error, NULL);
    if (!status)
        status = status_of(store, gk_btree_list(store->env, store->path, store->tables), error);
    /* The blocks' addresses can be trusted only if the tree was still the one that was sealed. */
    if (!status) status = gk_store_check_unchanged(store, error);
    if (!status) status = read_schema(store, error);
    if (status) gk_store_close(store);
    *opened = status ? NULL : store;
    return status;
}

gk_store *gk_store_retain(gk_store *store) {
    atomic_fetch_add(&store->further_references, 1);
    return store;
}

void gk_store_close(gk_store *store) {
    if (!store || atomic_fetch_sub(&store->further_references, 1) > 0) return;
    gk_catalog_release(&store->catalog);
    gk_btree_release(store->tables);
    if (store->env) mdb_env_close(store->env);
    gk_buf_release(&store->seal.optional_features);
    free(store->path);
    free(store->absolute_path);
    pthread_mutex_destroy(&store->json_lock);
    gk_free(store);
}

const gk_schema *gk_store_schema(const gk_store *store) {
    gk_store *own = (gk_store *)store;
    if (!atomic_load_explicit(&own->has_json, memory_order_acquire)) {
        pthread_mutex_lock(&own->json_lock);
        if (!own->has_json) gk_connections_write_json(&own->catalog);
        own->has_json = true;
        pthread_mutex_unlock(&own->json_lock);
    }
    return &store->catalog.schema;
}

gk_column_reader gk_store_columns(const gk_store *store, gk_table_id table, gk_budget *budget) {
    const gk_dictionary *names = store->catalog.dictionaries;
    bool of_edges = table == GK_TABLE_EDGE_COLUMNS;
    return (gk_column_reader){&store->tables[table],
                              names[of_edges ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES].count,
                              of_edges ? 0 : names[GK_LABELS].count, .arena.budget = budget};
}

uint64_t gk_store_size(const gk_store *store) {
    return (uint64_t)store->file.st_size;
}

gk_status gk_store_check_unchanged(const gk_store *store, gk_error *error) {
    struct stat now;
    if (fstat(gk_store_descriptor(store), &now)) return status_of(store, errno, error);
    if (gk_same_content(&now, &store->file)) return GK_OK;
    return gk_fail(error, GK_DAMAGED,
                   "%s changed while it was being read; try again when nothing writes to it",
                   store->path);
}

enum { BLOCKS_BETWEEN_RELEASES = 256 };

bool gk_store_blocks_are_intact(const gk_store *store) {
    for (const gk_table *table = store->tables; table < store->tables + GK_TABLES; table++) {
        for (size_t i = 0; i < table->block_count; i++) {
            if (i % BLOCKS_BETWEEN_RELEASES == 0) gk_store_release_pages(store);
            if (!gk_block_is_intact(&table->blocks[i])) return false;
        }
    }
    return true;
}

gk_status gk_store_check_blocks(const gk_store *store, gk_error *error) {
    gk_status status = GK_OK;
    gk_chunk chunk;
    for (const gk_table *table = store->tables; table < store->tables + GK_TABLES; table++) {
        for (size_t i = 0; !status && i < table->block_count; i++) {
            if (i % BLOCKS_BETWEEN_RELEASES == 0) gk_store_release_pages(store);
            status = gk_table_seek_block(table, i, &chunk, error);
        }
    }
    return status;
}

void gk_store_release_pages(const gk_store *store) {
    gk_release_pages(store->map);
}
