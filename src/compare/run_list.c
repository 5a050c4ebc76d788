#include "compare/run_list.h"

#include <stdlib.h>

#include "core/monitor.h"

void run_list_add(struct run_list *runs, struct monitor *monitor)
{
    runs->items = memory_grow(runs->items, runs->count, &runs->capacity, sizeof *runs->items);
    runs->items[runs->count++] = (struct recorded_run){.monitor = monitor};
}

void run_list_move(struct run_list *runs, struct run_list *other)
{
    for (size_t i = 0; i < other->count; i++) {
        run_list_add(runs, NULL);
        runs->items[runs->count - 1] = other->items[i];
    }
    free(other->items);
    *other = (struct run_list){0};
}

void run_list_truncate(struct run_list *runs, size_t count)
{
    while (runs->count > count)
        monitor_free(runs->items[--runs->count].monitor);
}

void run_list_free(struct run_list *runs)
{
    run_list_truncate(runs, 0);
    free(runs->items);
}
