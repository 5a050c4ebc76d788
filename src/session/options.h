/* What a session is asked to do. */
#ifndef FRAMETAIL_SESSION_OPTIONS_H
#define FRAMETAIL_SESSION_OPTIONS_H

#include "core/gate/gate.h"
#include "core/metadata.h"
#include "history/log_figures.h"
#include "sources/net/address.h"
#include "sources/probe/probe.h"
#include "tui/view_options.h"

/* What the dashboard keeps for its next start, when the user asks. */
struct saved_view {
    struct view_options options;
    int64_t window_ns;
    enum low_kind lows;
    bool is_scripted; /* so the window and the lows did not come from the file */
};

/* Paths and addresses are NULL, and numbers 0, when they were not given. */
struct session_options {
    struct log_options log;
    struct metadata notes;
    struct gate gate;
    bool from_start;
    int64_t interval_ns, duration_ns;
    const char *record_path, *metrics_address, *junit_path;
    bool requires_whole_run; /* as a gate does, though there is no requirement on a figure */
    bool json, force;
    struct probe_options probe;
    struct allow_list allowed;
    double speed;
    struct view_options view;
    /* It gives the file's path. NULL if the configuration file is to be left alone. */
    bool (*save_view)(const struct saved_view *view, char path[PATH_SIZE], struct error *error);
    bool is_scripted;     /* the file's preferences that change figures were passed over */
    bool looks_for_games; /* in the usual folders, since no source is named */
};

/* Whether its exit status says anything of the frames. */
static inline bool session_is_judged(const struct session_options *options)
{
    return options->gate.count > 0 || options->requires_whole_run;
}

/* Whether it is a test, whose game is to end however the session does. */
static inline bool session_is_test(const struct session_options *options)
{
    return options->duration_ns > 0 || options->log.measure.until_ns > 0 ||
           options->requires_whole_run;
}

#endif
