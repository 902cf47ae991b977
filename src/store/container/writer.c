#include "store/container/writer.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "store/container/btree.h"
#include "store/container/seal.h"

enum {
    LARGE_BLOCK_SIZE = 4 * GK_BLOCK_SIZE,
    COMMIT_SIZE = 1 << 20,
    MAP_STEP = 16 << 20,
};

typedef struct {
    MDB_dbi dbi;
    gk_buf chunks; /* the chunks of the open block */
    gk_buf directory;
    uint64_t position;
    uint64_t sequence;
} table_builder;

struct gk_store_writer {
    gk_atomic_file *file;
    gk_budget *budget;
    MDB_env *env;
    MDB_txn *txn;
    size_t page_size;
    size_t map_size;
    size_t uncommitted;
    table_builder tables[GK_TABLES];
};

/* LMDB reports a short write as EIO. One more write at the end brings out the real cause. */
static int true_cause(const gk_store_writer *writer, int cause) {
    static const uint8_t zeros[GK_BLOCK_SIZE];
    struct stat info;
    if (cause != EIO || fstat(writer->file->fd, &info)) return cause;
    int second = gk_write_at(writer->file->fd, zeros, sizeof zeros, (uint64_t)info.st_size);
    return second ? second : cause;
}

static gk_status status_of(const gk_store_writer *writer, int result, gk_error *error) {
    const char *path = writer->file->path;
    if (result == 0) return GK_OK;
    if (result == ENOMEM) return gk_fail_memory(error, writer->budget);
    if (result == MDB_VERSION_MISMATCH) return gk_fail_lmdb_version(error, "write", path);
    if (result < 0)
        return gk_fail(error, GK_SYSTEM, "cannot write %s: %s", path, mdb_strerror(result));
    return gk_fail_system(error, true_cause(writer, result), "cannot write %s", path);
}

static uint64_t used_size(const gk_store_writer *writer) {
    MDB_envinfo info;
    mdb_env_info(writer->env, &info);
    return (info.me_last_pgno + 1) * writer->page_size;
}

static int commit(gk_store_writer *writer) {
    if (!writer->txn) return 0;
    int result = mdb_txn_commit(writer->txn);
    writer->txn = NULL;
    writer->uncommitted = 0;
    if (result) return result;
    gk_atomic_file_start_writeback(writer->file, used_size(writer));
    gk_background_sync_offer(&writer->file->sync, writer->file->fd, used_size(writer));
    return 0;
}

/* Ensures that a transaction is open which can take `size` more bytes. */
static int make_room(gk_store_writer *writer, size_t size) {
    if (writer->txn && writer->uncommitted + size <= COMMIT_SIZE) return 0;
    int result = commit(writer);
    size_t needed = used_size(writer) + size + (size_t)4 * COMMIT_SIZE;
    if (!result && needed > writer->map_size) {
        writer->map_size = (needed / MAP_STEP + 1) * MAP_STEP;
        result = mdb_env_set_mapsize(writer->env, writer->map_size);
    }
    return result ? result : mdb_txn_begin(writer->env, NULL, 0, &writer->txn);
}

static int create_tables(gk_store_writer *writer) {
    MDB_stat stat;
    unsigned flags = MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC;
    int result = mdb_env_create(&writer->env);
    if (!result) result = mdb_env_set_maxdbs(writer->env, GK_TABLES);
    if (!result) result = mdb_env_open(writer->env, writer->file->alias, flags, 0666);
    if (!result) result = gk_btree_check_data_version(writer->file->fd);
    if (!result) result = mdb_env_stat(writer->env, &stat);
    if (result) return result;
    writer->page_size = stat.ms_psize;
    result = make_room(writer, 0);
    for (gk_table_id id = 0; id < GK_TABLES && !result; id++)
        result = mdb_dbi_open(writer->txn, gk_table_name(id), MDB_CREATE, &writer->tables[id].dbi);
    return result;
}

gk_status gk_store_writer_open(gk_atomic_file *file, gk_budget *budget, gk_store_writer **opened,
                               gk_error *error) {
    if (!gk_budget_charge(budget, COMMIT_SIZE)) return gk_fail_memory(error, budget);
    gk_store_writer *writer = *opened = gk_alloc(budget, 1, sizeof *writer);
    if (!writer) {
        gk_budget_refund(budget, COMMIT_SIZE);
        return gk_fail_memory(error, budget);
    }
    writer->file = file;
    writer->budget = budget;
    for (gk_table_id id = 0; id < GK_TABLES; id++)
        writer->tables[id].chunks.budget = writer->tables[id].directory.budget = budget;
    return status_of(writer, create_tables(writer), error);
}

static size_t filled_size(const table_builder *table) {
    return GK_PAGE_HEADER_SIZE + table->chunks.size + table->directory.size + GK_BLOCK_FOOTER_SIZE;
}

static size_t padding_of(const table_builder *table, size_t page_size) {
    return (page_size - filled_size(table) % page_size) % page_size;
}

/* Pads the chunks and puts the directory behind them, so that the block ends with its last page. */
static bool complete_block(table_builder *table, size_t page_size) {
    uint8_t footer[GK_BLOCK_FOOTER_SIZE];
    gk_store32(footer, (uint32_t)(table->directory.size / GK_BLOCK_ENTRY_SIZE));
    gk_buf_add_zeros(&table->chunks, padding_of(table, page_size));
    gk_buf_add_bytes(&table->chunks, gk_buf_bytes(&table->directory));
    gk_buf_add(&table->chunks, footer, sizeof footer);
    return !table->chunks.failed && !table->directory.failed;
}

static int put_block(gk_store_writer *writer, table_builder *table) {
    if (table->directory.size == 0) return 0;
    if (!complete_block(table, writer->page_size)) return ENOMEM;
    uint8_t name[GK_BLOCK_KEY_SIZE];
    gk_store64_big(name, table->position);
    gk_store64_big(name + 8, table->sequence++);
    gk_store64_big(name + 16, gk_hash(gk_buf_bytes(&table->chunks), 0));
    MDB_val key = {sizeof name, name};
    MDB_val value = {table->chunks.size, table->chunks.data};
    int result = make_room(writer, value.mv_size);
    if (!result) result = mdb_put(writer->txn, table->dbi, &key, &value, MDB_APPEND);
    writer->uncommitted += table->chunks.size;
    table->directory.size = 0;
    gk_buf_reset(&table->chunks, (size_t)2 * LARGE_BLOCK_SIZE);
    return result;
}

/* A block is closed at GK_BLOCK_SIZE. But large chunks may leave most of its last page empty, and
 * then it takes more of them, until they happen to fill a page or it is four times as large. */
static bool is_full(const table_builder *table, size_t next_chunk, size_t page_size) {
    enum { PADDING_SHARE = 128 };
    size_t filled = filled_size(table);
    bool snug = next_chunk < page_size || padding_of(table, page_size) * PADDING_SHARE <= filled;
    return filled + next_chunk + GK_BLOCK_ENTRY_SIZE > (snug ? GK_BLOCK_SIZE : LARGE_BLOCK_SIZE);
}

static int add_chunk(gk_store_writer *writer, table_builder *table, uint64_t position,
                     gk_bytes chunk) {
    if (position < table->position) return MDB_KEYEXIST;
    if (is_full(table, chunk.size, writer->page_size)) {
        int result = put_block(writer, table);
        if (result) return result;
    }
    gk_buf_add_bytes(&table->chunks, chunk);
    uint8_t *entry = gk_buf_extend(&table->directory, GK_BLOCK_ENTRY_SIZE);
    if (!entry || table->chunks.failed) return ENOMEM;
    gk_store64(entry, position);
    gk_store32(entry + 8, (uint32_t)table->chunks.size);
    table->position = position;
    return 0;
}

gk_status gk_store_writer_add(gk_store_writer *writer, gk_bytes chunks, gk_error *error) {
    int result = 0;
    while (chunks.size && !result) {
        gk_chunk_header header;
        gk_bytes chunk = gk_chunk_buffer_next(&chunks, &header);
        result = add_chunk(writer, &writer->tables[header.table], header.position, chunk);
    }
    return status_of(writer, result, error);
}

static int list_extents(const gk_store_writer *writer, gk_buf *extents) {
    gk_table tables[GK_TABLES] = {0};
    int result = gk_btree_list(writer->env, writer->file->path, tables);
    if (!result) {
        const uint8_t *map = gk_block_map(tables[GK_TABLE_SCHEMA].blocks, writer->page_size);
        for (gk_table_id id = 0; id < GK_TABLES; id++) {
            for (size_t i = 0; i < tables[id].block_count; i++) {
                gk_bytes pages = gk_block_pages(&tables[id].blocks[i]);
                gk_extent extent = {(uint64_t)(pages.data - map), pages.size};
                gk_buf_add(extents, &extent, sizeof extent);
            }
        }
    }
    gk_btree_release(tables);
    return extents->failed ? ENOMEM : result;
}

/* LMDB may leave free pages at the end unwritten, so the length is set here. */
static gk_status seal(gk_store_writer *writer, gk_error *error) {
    gk_buf extents = {0};
    int fd = writer->file->fd;
    uint64_t size = used_size(writer);
    int result = ftruncate(fd, (off_t)size) ? errno : list_extents(writer, &extents);
    gk_status status = status_of(writer, result, error);
    if (!status)
        status = gk_seal_write(fd, writer->file->path, size, GK_ITEMS(gk_extent, &extents),
                               GK_LENGTH(gk_extent, &extents), error);
    gk_buf_release(&extents);
    return status;
}

gk_status gk_store_writer_finish(gk_store_writer *writer, const char *schema, uint64_t *size,
                                 gk_error *error) {
    int result = add_chunk(writer, &writer->tables[GK_TABLE_SCHEMA], 0, gk_bytes_of(schema));
    for (gk_table_id id = 0; id < GK_TABLES && !result; id++)
        result = put_block(writer, &writer->tables[id]);
    if (!result) result = commit(writer);
    gk_status status = result ? status_of(writer, result, error) : seal(writer, error);
    if (!status) *size = (uint64_t)lseek(writer->file->fd, 0, SEEK_END);
    return status;
}

void gk_store_writer_free(gk_store_writer *writer) {
    if (!writer) return;
    if (writer->txn) mdb_txn_abort(writer->txn);
    if (writer->env) mdb_env_close(writer->env);
    for (gk_table_id id = 0; id < GK_TABLES; id++) {
        gk_buf_release(&writer->tables[id].chunks);
        gk_buf_release(&writer->tables[id].directory);
    }
    gk_budget_refund(writer->budget, COMMIT_SIZE);
    gk_free(writer);
}
