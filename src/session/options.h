/* What a session is asked to do. */
#ifndef FRAMETAIL_SESSION_OPTIONS_H
#define FRAMETAIL_SESSION_OPTIONS_H

#include "core/gate/gate.h"
#include "core/metadata.h"
#include "core/monitor.h"
#include "sources/decode/column_choice.h"
#include "sources/net/address.h"
#include "sources/probe/probe.h"
#include "tui/view_options.h"

/* Which frames of a log count, and how their figures are given. */
struct log_options {
    const char *process; /* or NULL */
    struct column_choice column;
    struct measure_options measure;
    struct display_options display;
};

/* Paths and addresses are NULL, and numbers 0, when they were not given. */
struct session_options {
    struct log_options log;
    struct metadata notes;
    struct gate gate;
    bool from_start;
    int64_t interval_ns, duration_ns;
    const char *record_path, *metrics_address, *junit_path;
    const char
        *bench_game; /* in one run of a bench, what to call the game; it is ended with the run */
    bool json, force;
    struct probe_options probe;
    struct allow_list allowed;
    double speed;
    struct view_options view;
};

#endif
