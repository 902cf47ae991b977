#include "store/container/btree.h"

#include <errno.h>
#include <setjmp.h>

#include "base/file.h"

_Static_assert(sizeof(size_t) == 8 && __BYTE_ORDER == __LITTLE_ENDIAN,
               "LMDB's pages have the layout of the format only on 64-bit little-endian machines");

gk_status gk_fail_lmdb_version(gk_error *error, const char *verb, const char *path) {
    return gk_fail(error, GK_UNSUPPORTED,
                   "cannot %s %s: a store has LMDB's data version %d, which the library in use "
                   "(%s) does not; use a release of LMDB 0.9",
                   verb, path, GK_LMDB_DATA_VERSION, mdb_version(NULL, NULL, NULL));
}

/* The library does not tell its data version, and its own number is no guide: the pre-releases of
 * 1.0 are called 0.9.90. So this looks at what it wrote behind the first page's header. */
int gk_btree_check_data_version(int fd) {
    const uint32_t magic = 0xBEEFC0DE;
    uint8_t meta[8];
    int cause = gk_read_at(fd, meta, sizeof meta, GK_PAGE_HEADER_SIZE);
    if (cause) return cause;
    bool same = gk_load32(meta) == magic && gk_load32(meta + 4) == GK_LMDB_DATA_VERSION;
    return same ? 0 : MDB_VERSION_MISMATCH;
}

static int list_blocks(MDB_cursor *cursor, gk_table *table, size_t count) {
    table->blocks = gk_alloc(NULL, count, sizeof *table->blocks);
    if (!table->blocks) return ENOMEM;
    while (table->block_count < count) {
        MDB_val key;
        MDB_val value;
        int result = mdb_cursor_get(cursor, &key, &value, MDB_NEXT);
        if (result) return result;
        if (key.mv_size != GK_BLOCK_KEY_SIZE) return MDB_CORRUPTED;
        gk_block *block = &table->blocks[table->block_count++];
        block->position = gk_load64_big(key.mv_data);
        block->checksum = gk_load64_big((const uint8_t *)key.mv_data + 16);
        block->bytes = (gk_bytes){value.mv_data, value.mv_size};
    }
    return 0;
}

static int list_table(MDB_txn *txn, gk_table *table, MDB_cursor **cursor) {
    MDB_dbi dbi;
    MDB_stat stat;
    int result = mdb_dbi_open(txn, gk_table_name(table->id), 0, &dbi);
    if (result == MDB_NOTFOUND) return 0; /* Format 1 has no table of connections. */
    if (!result) result = mdb_stat(txn, dbi, &stat);
    if (!result) result = mdb_cursor_open(txn, dbi, cursor);
    return result ? result : list_blocks(*cursor, table, stat.ms_entries);
}

static void on_assertion(MDB_env *env, const char *message) {
    (void)message;
    longjmp(*(jmp_buf *)mdb_env_get_userctx(env), 1);
}

/* The seal has vouched for the tree, but the file may be written to while it is being read. LMDB
 * would then abort the process on a page that makes no sense. `cursor` is the caller's to close. */
static int list_guarded(MDB_txn *txn, gk_table *table, MDB_cursor **cursor) {
    jmp_buf escape;
    mdb_env_set_userctx(mdb_txn_env(txn), &escape);
    if (setjmp(escape)) return MDB_CORRUPTED;
    return list_table(txn, table, cursor);
}

/* The blocks outlive the transaction, since nothing writes to the file or moves its map. */
int gk_btree_list(MDB_env *env, const char *path, gk_table tables[static GK_TABLES]) {
    MDB_txn *txn;
    int result = mdb_txn_begin(env, NULL, MDB_RDONLY, &txn);
    if (result) return result;
    mdb_env_set_assert(env, on_assertion);
    for (gk_table_id id = 0; id < GK_TABLES && !result; id++) {
        MDB_cursor *cursor = NULL;
        tables[id] = (gk_table){.path = path, .id = id};
        result = list_guarded(txn, &tables[id], &cursor);
        mdb_cursor_close(cursor);
        gk_table_make_guide(&tables[id]);
    }
    mdb_env_set_assert(env, NULL);
    mdb_txn_abort(txn);
    return result;
}

void gk_btree_release(gk_table tables[static GK_TABLES]) {
    for (gk_table_id id = 0; id < GK_TABLES; id++) {
        gk_table_release_caches(&tables[id]);
        gk_free(tables[id].blocks);
        tables[id] = (gk_table){0};
    }
}
