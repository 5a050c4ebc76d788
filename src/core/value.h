/* The times and sensor readings that a frame can carry. */
#ifndef FRAMETAIL_CORE_VALUE_H
#define FRAMETAIL_CORE_VALUE_H

#include "base/base.h"

enum value_kind {
    VALUE_CPU_BUSY_MS,
    VALUE_GPU_BUSY_MS,
    VALUE_DISPLAY_LATENCY_MS, /* from Present to the screen */
    VALUE_PC_LATENCY_MS,
    VALUE_INPUT_LATENCY_MS,
    VALUE_ANIMATION_ERROR_MS,
    VALUE_GPU_LOAD_PCT,
    VALUE_CPU_LOAD_PCT,
    VALUE_GPU_TEMP_C,
    VALUE_CPU_TEMP_C,
    VALUE_GPU_CLOCK_MHZ,
    VALUE_VRAM_CLOCK_MHZ,
    VALUE_CPU_CLOCK_MHZ,
    VALUE_GPU_POWER_W,
    VALUE_CPU_POWER_W,
    VALUE_VRAM_USED_GIB,
    VALUE_VRAM_SIZE_GIB,
    VALUE_RAM_USED_GIB,
    /* No log has the rest. They come from the probe, and have no column in a recording. */
    VALUE_GAME_CPU_PCT, /* of one core */
    VALUE_GAME_RAM_GIB,
    VALUE_CPU_PRESSURE_PCT,
    VALUE_IO_PRESSURE_PCT,
    VALUE_MEMORY_PRESSURE_PCT,
    VALUE_COUNT,
    VALUE_LOGGED_COUNT = VALUE_GAME_CPU_PCT,
    VALUE_FIRST_LATENCY = VALUE_DISPLAY_LATENCY_MS,
    VALUE_FIRST_SENSOR = VALUE_GPU_LOAD_PCT /* those before it are times of one frame */
};

#define LATENCY_KINDS (VALUE_INPUT_LATENCY_MS + 1 - VALUE_FIRST_LATENCY)

static inline bool value_is_latency(enum value_kind kind)
{
    return kind >= VALUE_FIRST_LATENCY && kind < VALUE_FIRST_LATENCY + LATENCY_KINDS;
}

struct value_info {
    const char *key; /* in JSON and recordings */
    const char *label;
    const char *unit;
    double least, most; /* a reading outside these is a logger's placeholder or fault */
    int decimals;
    const char *prometheus_name; /* NULL when it is not served */
    double prometheus_scale;     /* from `unit` to the base unit */
    const char *trend_label;     /* at most 9 characters; NULL when it has no trend line */
    int trend_rank;              /* from 1; the highest is hidden first when room is short */
    /* Loggers write 0 when they cannot read it, so it counts only once it has been other than 0. */
    bool is_zero_until_readable;
};

extern const struct value_info value_info[VALUE_COUNT];

/* NULL for VALUE_COUNT, which stands for no reading. */
static inline const char *value_key(enum value_kind kind)
{
    return kind != VALUE_COUNT ? value_info[kind].key : NULL;
}

#endif
