/* What the user asks to have measured, and how the figures are to be shown. */
#ifndef FRAMETAIL_CORE_OPTIONS_H
#define FRAMETAIL_CORE_OPTIONS_H

#include "core/frame.h"
#include "core/histogram.h"
#include "core/hitch_finder.h"
#include "core/section/section.h"

#define PERCENTILES_MAX 8
#define PER_PERCENT 1000

/* Of frame time, in thousandths of a percent. */
struct percentiles {
    uint32_t items[PERCENTILES_MAX];
    size_t count;
};

struct measure_options {
    int64_t window_ns; /* 0 keeps no rolling window */
    int64_t skip_ns;
    int64_t until_ns;         /* 0 for the end */
    bool has_skip, has_until; /* they were given, so those of a recording do not apply */
    double cap_fps;           /* 0 when unknown */
    double vram_gib;          /* likewise */
    struct hitch_rule hitch_rule;
    struct selection selection;
    bool picks_only_play; /* a name there picks no load or stall, and nothing that is set aside */
    bool keeps_sections;  /* the frames of each, so that they can be joined or measured anew */
    bool keeps_hitches;   /* all of them, and not only the latest and the worst */
    bool keeps_readings;  /* over the whole run, and not only its last minutes */
    bool keeps_parts;     /* which rows of the log a run is made of */
    struct percentiles percentiles; /* that are given beside the usual figures */
};

/* For `frames` below: let the log decide. */
#define SERIES_AUTOMATIC SERIES_COUNT

/* How the user wants figures shown. */
struct display_options {
    enum series_kind frames;
    enum low_kind lows;
};

#endif
