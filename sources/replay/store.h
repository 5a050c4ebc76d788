/* Frames packed in blocks. They come back bit for bit. */
#ifndef FRAMETAIL_SOURCES_REPLAY_STORE_H
#define FRAMETAIL_SOURCES_REPLAY_STORE_H

#include "core/frame.h"

#define STORE_BLOCK_FRAMES 128

struct replay_frame {
    int64_t at_ns;   /* when it ends, on the log's clock; never less than the frame before */
    int64_t run_ns;  /* the same on its run's clock */
    uint32_t stream; /* an index into the ids */
    bool is_kept;    /* between --skip and --until */
    struct frame frame;
};

struct store_block {
    int64_t last_ns; /* the at_ns of its last frame */
    uint8_t *bytes;
    size_t size;
};

/* All zeros is an empty store. A frame keeps its index when those before it are forgotten. */
struct store {
    size_t count;
    struct store_block *blocks; /* the full ones, but for those that are forgotten */
    size_t block_capacity, forgotten_blocks;
    size_t bytes;                                 /* that those take */
    struct replay_frame open[STORE_BLOCK_FRAMES]; /* the frames after them */
};

/* It holds one block unpacked, so reading near the last frame is cheap in both directions. Set
 * `store`, and leave the rest zero. */
struct store_reader {
    const struct store *store;
    size_t end; /* the index after the frames that it holds */
    struct replay_frame frames[STORE_BLOCK_FRAMES];
};

void store_add(struct store *store, const struct replay_frame *item);

/* The frame holds until the reader's next use. */
const struct replay_frame *store_read(struct store_reader *reader, size_t index);

/* How many frames have ended by this time. Those that are forgotten count. */
size_t store_count_until(const struct store *store, int64_t at_ns);

/* Free the blocks that lie wholly before an index. */
void store_forget(struct store *store, size_t index);

void store_free(struct store *store);

#endif
