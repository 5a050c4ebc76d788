/* The records on their way from any of the game's threads to the writer. Nobody waits for it. */
#ifndef FRAMETAIL_LAYER_RING_H
#define FRAMETAIL_LAYER_RING_H

#include <stdbool.h>

#include "layer/each_frame.h"
#include "layer/record.h"

/* Eight seconds at 1,000 frames a second, for a disk that stalls. */
#define RING_RECORDS 8192

/*
 * Take `count` places in a row, each of which must then be filled. False if there is no room; the
 * caller then says what was lost. The last few places are only for what `is_rare`.
 */
RUNS_EACH_FRAME bool ring_reserve(uint32_t count, bool is_rare, uint32_t *first_place);
RUNS_EACH_FRAME void ring_fill(uint32_t place, const struct record *record);
/* The losses become a record in front of whatever is reserved next. */
void ring_lose(uint32_t presents, uint32_t other_lines);
RUNS_EACH_FRAME bool ring_is_half_full(void);

/* Write to all of its memory, so that the game's threads take no page faults there. */
void ring_touch(void);
/* For the writer alone. False if the next record is not ready. */
bool ring_take(struct record *record);
/* In the child of a fork. */
void ring_forget(void);

#endif
