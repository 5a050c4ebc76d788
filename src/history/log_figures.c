#include "history/log_figures.h"

#include "output/run/section_wording.h"
#include "output/wording.h"

#define STEP_BYTES (512 << 10) /* keys and live frames wait behind a step */

static bool open_log(struct log_figures *log, const char *path, const struct log_options *options,
                     struct error *error)
{
    struct measure_options measure = options->measure;

    measure.window_ns = 0;
    measure.keeps_hitches = false;
    log->monitor = monitor_new(&measure, options->process);
    if (!loader_open(&log->loader, path, options->column, monitor_sink(log->monitor), error)) {
        monitor_free(log->monitor);
        *log = (struct log_figures){0};
        return false;
    }
    log->loader.step_bytes = STEP_BYTES;
    return true;
}

enum load_state log_figures_step(struct log_figures *log, const char *path,
                                 const struct log_options *options, struct snapshot *snapshot,
                                 struct error *error)
{
    if (log->monitor == NULL && !open_log(log, path, options, error))
        return LOAD_FAILED;

    struct monitor *monitor = log->monitor;
    const enum load_state state = loader_step(&log->loader, error);
    if (state != LOAD_DONE)
        return state;
    *snapshot = snapshot_of_game(monitor, options->display);
    return log_has_figures(snapshot, path, error) ? LOAD_DONE : LOAD_FAILED;
}

void log_figures_close(struct log_figures *log)
{
    if (log->monitor != NULL)
        loader_close(&log->loader);
    monitor_free(log->monitor);
    *log = (struct log_figures){0};
}

bool log_has_figures(const struct snapshot *snapshot, const char *path, struct error *error)
{
    if (!snapshot->has_frames)
        return error_set(error, "%s: %s", path_label(path), wording_no_frames(snapshot).text);
    if (snapshot->account->unmatched_pick != NULL)
        return error_set(error, "%s: %s", path_label(path), wording_unmatched_pick(snapshot).text);
    if (snapshot->account->counted_sums.rows == 0)
        return error_set(error, "%s: every section is dropped or set aside; give --section all",
                         path_label(path));
    if (snapshot->warnings[WARNING_NO_SUCH_SERIES])
        return error_set(error, "%s: the log has no %s frames; try --frames %s", path_label(path),
                         series_names[snapshot->display.frames], series_names[snapshot->basis]);
    return true;
}
