/* Runs graphkiln-arrow, the helper program that reads and writes Parquet and Arrow IPC files.
 *
 * It is a program of its own so that other builds never load Arrow's libraries, and so that a crash
 * of a decoder is only an error here. Each process has one thread, and works only while its caller
 * waits for it. A job keeps its processes in a pool, and starts one whenever all are busy. What a
 * process holds for its file is charged to the pool's budget. */
#ifndef GK_COLUMNAR_HELPER_H
#define GK_COLUMNAR_HELPER_H

#include <pthread.h>

#include "columnar/protocol.h"

typedef struct gk_helper_pool gk_helper_pool;

typedef struct gk_helper {
    gk_helper_pool *pool;
    struct gk_helper *next; /* in the list of idle ones */
    pid_t process;          /* 0 once it has ended */
    int socket;
    bool failed;
    size_t charged;
    uint64_t file; /* the caller's number for the file that it has open, or 0 */
} gk_helper;

struct gk_helper_pool {
    gk_budget *budget;
    atomic_uint_fast64_t files; /* how many numbers have been given to files */
    pthread_mutex_t lock;       /* guards what follows */
    gk_helper *idle;
    size_t largest; /* the most that one process has held */
};

#define GK_HELPER_POOL_INIT ((gk_helper_pool){.lock = PTHREAD_MUTEX_INITIALIZER})

/* Ends all idle processes but `keep`. A pool without processes needs no release. */
void gk_helper_pool_trim(gk_helper_pool *pool, size_t keep);

/* Returns how much memory one process may need, judged by those so far. */
size_t gk_helper_pool_process_memory(gk_helper_pool *pool);

/* Gives a process for the caller alone, if possible one that has the file with that number open. If
 * the program is not installed it fails with GK_UNSUPPORTED, and says how to get it. */
gk_status gk_helper_acquire(gk_helper_pool *pool, uint64_t file, gk_helper **helper,
                            gk_error *error);

/* Gives it back to its pool, or ends it if a call has failed. It accepts NULL. */
void gk_helper_release(gk_helper *helper);

/* Sends a request, with a file unless `fd` is -1, and replaces `reply` by the answer. A crash is
 * GK_BAD_DATA, like any other fault of the file. The message does not name the file. */
gk_status gk_helper_call(gk_helper *helper, gk_helper_request request, gk_bytes body, int fd,
                         gk_buf *reply, gk_error *error);

#endif
