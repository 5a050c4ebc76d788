/* Which of the programs that present are games, where frametail has started none.
 *
 * A game is no known part of the desktop, and has presented steadily with its window in front. A
 * program's latest rows are held until then, so that its launch begins with its first frames. */
#ifndef FRAMETAIL_LAUNCH_CAPTURE_GAME_SORTER_H
#define FRAMETAIL_LAUNCH_CAPTURE_GAME_SORTER_H

#include "launch/capture/rows.h"

/* One process. A game that starts again is another. */
struct sorted_program {
    char name[NAME_SIZE];
    int64_t pid;
    int64_t row_ns;   /* of its latest row */
    int64_t trial_ns; /* since when its rows in front are counted */
    uint64_t trial_rows;
    bool is_game;
    struct row_buffer rows; /* the caller empties those of a game, which begin with the header */
    void *launch;           /* the caller's */
};

/* Set the first two, and leave the rest zero. */
struct game_sorter {
    const char *wanted; /* the name or the PID of the only game; may be NULL */
    bool takes_all;     /* that are no part of the desktop, so that a test sees each rival */
    struct row_buffer header;
    struct sorted_program *programs;
    size_t count, capacity;
};

/* `front_pid` has the window in front; 0 if that may be any program. */
void game_sorter_add(struct game_sorter *sorter, struct span lines, int64_t front_pid,
                     int64_t now_ns);
/* The latest program to present that is not taken for a game; NULL if none does now. */
const char *game_sorter_passed_over(const struct game_sorter *sorter, int64_t now_ns);
/* The last program takes its place. */
void game_sorter_forget(struct game_sorter *sorter, struct sorted_program *program);
void game_sorter_free(struct game_sorter *sorter);

#endif
