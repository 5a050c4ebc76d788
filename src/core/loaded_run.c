#include "core/loaded_run.h"

#include <stdlib.h>

static void append(struct loaded_runs *runs, const struct loaded_run *run)
{
    runs->items = memory_grow(runs->items, runs->count, &runs->capacity, sizeof *run);
    runs->items[runs->count++] = *run;
}

void loaded_runs_add(struct loaded_runs *runs, struct monitor *monitor)
{
    append(runs, &(struct loaded_run){.monitor = monitor});
}

void loaded_runs_move(struct loaded_runs *runs, struct loaded_runs *other)
{
    for (size_t i = 0; i < other->count; i++)
        append(runs, &other->items[i]);
    free(other->items);
    *other = (struct loaded_runs){0};
}

void loaded_runs_truncate(struct loaded_runs *runs, size_t count)
{
    while (runs->count > count)
        monitor_free(runs->items[--runs->count].monitor);
}

void loaded_runs_free(struct loaded_runs *runs)
{
    loaded_runs_truncate(runs, 0);
    free(runs->items);
}
