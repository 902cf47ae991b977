#include "source/stream/read_ahead.h"

#include <pthread.h>

enum {
    BLOCKS = 4,
    LARGEST_BLOCK = 128 * 1024,
    SMALLEST_BLOCK = 4 * 1024,
    BUDGET_DIVISOR = 16,
    LEAST_FILE_LEFT = 1024 * 1024,
    STACK_SIZE = 512 * 1024
};

typedef struct {
    uint8_t *data;
    size_t size;
    uint64_t offset; /* the position in the file once this block had been filled */
    bool last;       /* The end of the stream, or an error, follows these bytes. */
} ring_block;

/* Block number n is ring[n % BLOCKS]. Those from `emptied` up to `filled` belong to the reader, and
 * the others to the thread, so neither holds the lock while it works on a block. */
typedef struct {
    gk_stream stream;
    pthread_t thread;
    size_t block_size;
    ring_block ring[BLOCKS];
    gk_status status; /* The thread sets this and `failure` before it hands over the last block. */
    gk_error failure;
    size_t taken;         /* the bytes of the reader's first block that have been handed out */
    pthread_mutex_t lock; /* guards `filled`, `emptied` and `closing` */
    pthread_cond_t changed;
    size_t filled;
    size_t emptied;
    bool closing;
    uint8_t bytes[];
} ahead_layer;

/* Waits for a block that the thread may fill. Returns NULL once the stream is being closed. */
static ring_block *await_empty_block(ahead_layer *layer) {
    pthread_mutex_lock(&layer->lock);
    while (layer->filled - layer->emptied == BLOCKS && !layer->closing)
        pthread_cond_wait(&layer->changed, &layer->lock);
    ring_block *block = layer->closing ? NULL : &layer->ring[layer->filled % BLOCKS];
    pthread_mutex_unlock(&layer->lock);
    return block;
}

static const ring_block *await_filled_block(ahead_layer *layer) {
    pthread_mutex_lock(&layer->lock);
    while (layer->filled == layer->emptied)
        pthread_cond_wait(&layer->changed, &layer->lock);
    const ring_block *block = &layer->ring[layer->emptied % BLOCKS];
    pthread_mutex_unlock(&layer->lock);
    return block;
}

/* Gives a block to the other side, by advancing `filled` or `emptied`. */
static void hand_over(ahead_layer *layer, size_t *counter) {
    pthread_mutex_lock(&layer->lock);
    ++*counter;
    pthread_mutex_unlock(&layer->lock);
    pthread_cond_signal(&layer->changed);
}

static void fill_block(ahead_layer *layer, ring_block *block) {
    gk_stream *below = layer->stream.below;
    block->size = 0;
    while (block->size < layer->block_size && !block->last) {
        size_t got = 0;
        layer->status = below->read(below, block->data + block->size,
                                    layer->block_size - block->size, &got, &layer->failure);
        block->last = layer->status || got == 0;
        if (!block->last) block->size += got;
    }
    block->offset = gk_stream_offset(below);
}

static void *run_thread(void *argument) {
    ahead_layer *layer = argument;
    ring_block *block;
    for (bool last = false; !last && (block = await_empty_block(layer));) {
        fill_block(layer, block);
        last = block->last;
        hand_over(layer, &layer->filled);
    }
    return NULL;
}

/* The reader keeps the last block, so that each later read finds the same end or error. */
static gk_status read_ring(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                           gk_error *error) {
    ahead_layer *layer = (ahead_layer *)stream;
    const ring_block *block = await_filled_block(layer);
    stream->offset = block->offset;
    *got = gk_min(size, block->size - layer->taken);
    if (layer->taken == block->size) {
        if (layer->status) *error = layer->failure;
        return layer->status;
    }
    memcpy(to, block->data + layer->taken, *got);
    layer->taken += *got;
    if (layer->taken == block->size && !block->last) {
        layer->taken = 0;
        hand_over(layer, &layer->emptied);
    }
    return GK_OK;
}

static void destroy_lock(ahead_layer *layer) {
    pthread_cond_destroy(&layer->changed);
    pthread_mutex_destroy(&layer->lock);
}

static void release_ring(gk_stream *stream) {
    ahead_layer *layer = (ahead_layer *)stream;
    pthread_mutex_lock(&layer->lock);
    layer->closing = true;
    pthread_mutex_unlock(&layer->lock);
    pthread_cond_signal(&layer->changed);
    pthread_join(layer->thread, NULL);
    destroy_lock(layer);
}

/* Like the workers of base/parallel.c, the thread inherits the signal mask of its caller. */
static bool start_thread(ahead_layer *layer) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(&layer->thread, &attributes, run_thread, layer) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static bool is_worth_a_thread(const gk_stream *top) {
    bool decodes = false;
    for (const gk_stream *layer = top; layer; layer = layer->below) {
        if (layer->reads_ahead) return false;
        decodes |= layer->decodes;
    }
    return decodes && gk_stream_offset(top) + LEAST_FILE_LEFT <= top->input->size;
}

static size_t choose_block_size(const gk_budget *budget) {
    size_t size = LARGEST_BLOCK;
    for (; budget; budget = budget->parent)
        size = gk_min(size, (budget->limit - atomic_load(&budget->used)) / BUDGET_DIVISOR / BLOCKS);
    return size;
}

gk_status gk_stream_read_ahead(gk_stream **top, gk_error *error) {
    gk_stream *below = *top;
    size_t block_size = choose_block_size(below->budget);
    if (block_size < SMALLEST_BLOCK || !is_worth_a_thread(below)) return GK_OK;
    ahead_layer *layer =
        gk_stream_push(top, sizeof *layer + BLOCKS * block_size, read_ring, release_ring);
    if (!layer) return gk_fail_memory(error, below->budget);
    layer->stream.reads_ahead = true;
    layer->stream.offset = gk_stream_offset(below);
    layer->block_size = block_size;
    for (size_t i = 0; i < BLOCKS; i++)
        layer->ring[i].data = layer->bytes + i * block_size;
    pthread_mutex_init(&layer->lock, NULL);
    pthread_cond_init(&layer->changed, NULL);
    if (start_thread(layer)) return GK_OK;
    *top = below;
    destroy_lock(layer);
    gk_free(layer);
    return GK_OK;
}
