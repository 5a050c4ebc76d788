/* Whether the game has a swap chain and presents to it, and since when. Any thread may ask. */
#ifndef FRAMETAIL_LAYER_DRAWING_H
#define FRAMETAIL_LAYER_DRAWING_H

#include <stdbool.h>
#include <stdint.h>

#include "layer/each_frame.h"

/* The times are those of now_ns. */
struct drawing {
    bool has_swap_chain;
    bool is_presenting; /* from a present until the last swap chain is destroyed */
    uint32_t openings;  /* the swap chains so far */
    uint32_t turns;     /* how often `is_presenting` has changed */
    int64_t first_opened_ns;
    int64_t opened_ns; /* when it last went from no swap chain to one */
    int64_t began_ns;  /* of the first present after that */
    int64_t closed_ns; /* when a swap chain was last destroyed */
};

struct drawing drawing_now(void);

/* Before a swap chain is created. True if it is the only one. */
bool drawing_open(void);
/* After it has been destroyed, or could not be created. True if it was the last one. */
bool drawing_close(void);
/* At each present. True if the game was not presenting. */
RUNS_EACH_FRAME bool drawing_begin(int64_t at_ns);
/* Before the last swap chain is destroyed. True if the game was presenting. */
bool drawing_end(void);
/* In the child of a fork. */
void drawing_forget(void);

#endif
