#include "session/progress.h"

#include <math.h>

#include "output/export/json.h"
#include "output/wording.h"
#include "session/console.h"

struct progress progress_start(int64_t interval_ns, bool json)
{
    return (struct progress){.json = json, .interval_ns = interval_ns, .next_line_ns = interval_ns};
}

bool progress_takes_waiting(struct progress *progress, const char *waiting)
{
    const uint64_t before = progress->said_waiting;

    if (waiting[0] != '\0')
        progress->said_waiting = span_hash(span_of(waiting), 0);
    return progress->said_waiting != before;
}

void progress_print_news(struct progress *progress, const struct input_status *status,
                         bool is_waiting)
{
    if (is_waiting && progress_takes_waiting(progress, status->waiting))
        complain("%s", status->waiting);
    if (status->probe_notice != NULL && !progress->said_probe_notice) {
        complain("%s", status->probe_notice);
        progress->said_probe_notice = true;
    }
    if (status->trouble != NULL && !progress->said_trouble) {
        complain("%s", status->trouble);
        progress->said_trouble = true;
    }
}

struct progress_line {
    const struct progress *progress;
    const struct snapshot *snapshot;
    const struct input_status *status;
    int64_t elapsed_ns;
};

static void write_line(void *context, FILE *out)
{
    const struct progress_line *line = context;
    const struct input_status *status = line->status;
    const struct short_text clock =
        format_clock(ns_to_s(line->elapsed_ns), line->progress->interval_ns % NS_PER_S != 0);

    if (line->progress->json)
        json_print(out, to_json_live(status->label, line->snapshot, status->state, status->age_s),
                   JSON_ONE_LINE);
    else if (!line->snapshot->has_frames)
        fprintf(out, "%s waiting\n", clock.text);
    else if (status->state == STATE_STALE)
        fprintf(out, "%s %s  no frame for %s\n", clock.text,
                snapshot_silence(line->snapshot) != NULL ? snapshot_silence(line->snapshot)
                                                         : "stale",
                format_duration(floor(status->age_s)).text);
    else
        fprintf(out, "%s live  %s\n", clock.text, wording_progress(line->snapshot).text);
}

void progress_print_line(struct progress *progress, const struct snapshot *snapshot,
                         const struct input_status *status, int64_t elapsed_ns)
{
    progress->next_line_ns = (elapsed_ns / progress->interval_ns + 1) * progress->interval_ns;
    console_queue(write_line, &(struct progress_line){progress, snapshot, status, elapsed_ns});
}
