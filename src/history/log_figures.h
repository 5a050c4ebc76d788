/* From a finished log to its figures, in steps that are short enough to go between live frames. */
#ifndef FRAMETAIL_HISTORY_LOG_FIGURES_H
#define FRAMETAIL_HISTORY_LOG_FIGURES_H

#include "core/monitor.h"
#include "core/snapshot.h"
#include "sources/loader.h"

/* Which frames of a log count, and how their figures are given. */
struct log_options {
    const char *process; /* or NULL */
    struct column_choice column;
    struct measure_options measure;
    struct display_options display;
};

/* All zeros has read nothing. */
struct log_figures {
    struct monitor *monitor; /* NULL until the log is open */
    struct loader loader;
};

/* Read one step. LOAD_DONE gives a snapshot that has figures, and holds until the log is closed. */
enum load_state log_figures_step(struct log_figures *log, const char *path,
                                 const struct log_options *options, struct snapshot *snapshot,
                                 struct error *error);
/* It is all zeros afterwards. */
void log_figures_close(struct log_figures *log);

/* False if --process, --frames, --section, --skip or --until leaves none of the figures asked for.
 */
bool log_has_figures(const struct snapshot *snapshot, const char *path, struct error *error);

#endif
