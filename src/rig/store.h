/* The folder in which `run` keeps its logs, one folder inside it for each launch. */
#ifndef FRAMETAIL_RIG_STORE_H
#define FRAMETAIL_RIG_STORE_H

#include <limits.h>

#include "core/base.h"

#define STORE_DEFAULT_BYTES (UINT64_C(1) << 30)

/* $XDG_STATE_HOME/frametail/logs, by default under ~/.local/state. */
void store_path(char path[PATH_MAX]);

/* Make the store, and whatever is missing above it. */
bool store_make(const char *path, struct error *error);

/*
 * Make a launch's folder, and return a descriptor that marks it as in use for as long as any
 * process holds it, or -1.
 */
int store_add_run(const char *path, const char *program, char folder[PATH_MAX],
                  struct error *error);

/* Remove the oldest until the rest fits. It follows no link, and leaves folders in use alone. */
void store_prune(const char *path, uint64_t keep_bytes);

#endif
