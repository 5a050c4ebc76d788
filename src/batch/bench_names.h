/* What may be said of a bench's commands, whose arguments can be secret. */
#ifndef FRAMETAIL_BATCH_BENCH_NAMES_H
#define FRAMETAIL_BATCH_BENCH_NAMES_H

#include "base/lists.h"

/* The place of the game's program among a command's words from shell_split; their count if it is
 * not known. */
size_t bench_names_find_program(const struct strings *words);
/* Add a name for each command: its program, and the words that not all of them have. */
void bench_names_of(char *const *commands, struct strings *names);

/* The program of a command that names none. */
#define BENCH_UNKNOWN_PROGRAM "game"

#endif
