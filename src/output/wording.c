#include "output/wording.h"

#include <inttypes.h>
#include <math.h>

#include "output/run/limit_wording.h"

#define STREAMS_LISTED 12
#define MODE_CHANGES_LISTED 3

struct short_text wording_low_of(double fps, bool is_sampled)
{
    return format_short("%s%s", is_sampled && !isnan(fps) ? "~" : "", format_fps(fps).text);
}

struct short_text wording_low(const struct snapshot *snapshot, double fps)
{
    return wording_low_of(fps, snapshot->sampled);
}

struct sentence wording_subject(const struct snapshot *snapshot)
{
    const struct stream_id *id = snapshot->id;
    struct sentence sentence = {""};

    if (id->process[0] != '\0' || id->origin[0] != '\0')
        SAY(sentence, "%s · ", stream_id_name(id));
    SAY(sentence, "%s · %s frames%s", id->format, series_names[snapshot->basis],
        snapshot->sampled ? ", sampled" : "");
    if (snapshot->stream_count > 1)
        SAY(sentence, " · %zu streams joined", snapshot->stream_count);
    return sentence;
}

struct sentence wording_stream_summary(const struct stream_summary *stream)
{
    const struct stream_id *id = stream->id;
    struct sentence sentence = {""};

    SAY(sentence, "%s (", stream_id_name(id));
    if (id->pid != PID_UNKNOWN)
        SAY(sentence, "PID %" PRId64 ", ", id->pid);
    if (id->process[0] != '\0' && id->origin[0] != '\0')
        SAY(sentence, "%s, ", id->origin);
    SAY(sentence, "%s row%s)", format_count(stream->rows).text, text_plural(stream->rows));
    return sentence;
}

struct sentence wording_no_frames(const struct snapshot *snapshot)
{
    const struct log_summary *log = &snapshot->log;
    struct sentence sentence = {""};
    char wanted[NAME_SIZE];

    switch (log->empty_reason) {
    case EMPTY_OUT_OF_RANGE:
        SAY(sentence, "no frames are left after --skip and --until: the log holds %s",
            format_duration(ns_to_s(log->game_length_ns)).text);
        break;
    case EMPTY_NO_FRAME_TIMES:
        SAY(sentence, "no frames: no row has a usable frame time");
        break;
    case EMPTY_NO_SUCH_PROCESS:
        text_clean(wanted, sizeof wanted, span_of(log->wanted));
        SAY(sentence, "no process matches \"%s\"; the log has", wanted);
        for (size_t i = 0; i < MIN(log->stream_count, STREAMS_LISTED); i++)
            SAY(sentence, "%s %s", i > 0 ? "," : "", wording_stream_summary(&log->streams[i]).text);
        if (log->stream_count > STREAMS_LISTED)
            SAY(sentence, " and %zu more", log->stream_count - STREAMS_LISTED);
        break;
    }
    return sentence;
}

const char *wording_status(enum status status)
{
    if (status == STATUS_OK)
        return "pass";
    return status == STATUS_FAILED ? "fail" : "inconclusive";
}

struct short_text wording_requirement(struct requirement requirement)
{
    return format_short("%s %s %g", metric_key(requirement.metric).text,
                        requirement.is_maximum ? "<=" : ">=", requirement.limit);
}

struct short_text wording_allowance(enum metric metric, double allowed_pct)
{
    return format_short("%s at most %g%% worse", metric_key(metric).text, allowed_pct);
}

struct sentence wording_finding(const struct finding *finding)
{
    const struct requirement *requirement = &finding->requirement;
    struct sentence sentence = {""};
    int decimals = metric_row(requirement->metric)->decimals;

    /* A near miss must not read as if it were at the limit. */
    while (finding->status == STATUS_FAILED && decimals < 9 &&
           fabs(finding->measured - requirement->limit) < pow(10, -decimals) / 2)
        decimals++;
    SAY(sentence, "%s: %s, measured %s", wording_status(finding->status),
        wording_requirement(*requirement).text, format_number(finding->measured, decimals).text);
    if (finding->latency.samples > 0 && !isnan(finding->measured))
        SAY(sentence, " (%s; %s)", value_info[finding->latency_kind].label,
            wording_latency(finding->latency).text);
    if (finding->scope[0] != '\0')
        SAY(sentence, " %s", finding->scope);
    if (finding->reason[0] != '\0')
        SAY(sentence, " (%s)", finding->reason);
    return sentence;
}

struct sentence wording_finding_tally(const struct finding_tally *tally, const char *path)
{
    struct sentence sentence = wording_finding(&tally->finding);

    if (tally->runs > 1)
        SAY(sentence, "; that is %s, the worst of %zu runs", text_base_name(path), tally->runs);
    if (tally->runs > 1 && tally->failed > 0)
        SAY(sentence, ", of which %zu failed", tally->failed);
    return sentence;
}

struct sentence wording_coverage(const struct gate_result *result)
{
    struct sentence sentence = {""};

    if (!isnan(gate_coverage(result)))
        SAY(sentence, "judged: %s; coverage %s (%s of %s)", result->source,
            format_share(gate_coverage(result)).text,
            format_duration(result->completeness.covered_s).text,
            format_duration(result->completeness.asked_s).text);
    return sentence;
}

struct sentence wording_progress(const struct snapshot *snapshot)
{
    const struct figures *window = &snapshot->window;
    struct sentence sentence = {""};

    SAY(sentence, "%s  %s FPS %s", stream_id_name(snapshot->id),
        format_fps(snapshot->current_fps[snapshot->basis]).text, series_names[snapshot->basis]);
    if (snapshot->generated && snapshot->basis != SERIES_DISPLAYED)
        SAY(sentence, ", %s displayed", format_fps(snapshot->current_fps[SERIES_DISPLAYED]).text);
    SAY(sentence, "  avg %s  1%% low %s  worst %s  hitches %s  %s",
        format_fps(window->avg_fps).text,
        wording_low(snapshot, window->low_fps[LOW_1][snapshot->display.lows]).text,
        format_length(window->max_ms).text, format_number(window->hitches, 0).text,
        wording_verdict(&snapshot->present));
    if (snapshot->has_frames && !section_counts(snapshot_last_section(snapshot)))
        SAY(sentence, "  (%s)", section_omission_word(snapshot_last_section(snapshot)));
    return sentence;
}

struct short_text wording_hitch_length(const struct hitch *hitch)
{
    const struct short_text length = format_length(ns_to_ms(hitch->length_ns));

    return hitch->frames > 1
               ? format_short("%s in %s frames", length.text, format_count(hitch->frames).text)
               : length;
}

struct short_text wording_dropped(double dropped_pct, double displayed_fps)
{
    struct short_text text = format_short("%.0f%% dropped", dropped_pct);

    if (!isnan(displayed_fps))
        SAY(text, ", %s FPS displayed", format_fps(displayed_fps).text);
    return text;
}

struct short_text wording_latency(struct latency latency)
{
    return format_short("median %.1f ms of %s sample%s", latency.median_ms,
                        format_count(latency.samples).text, text_plural(latency.samples));
}

struct short_text wording_latency_cell(double mean_ms, struct latency latency)
{
    if (isnan(mean_ms))
        return (struct short_text){"?"};
    return format_short("%.1f (%.1f; %s)", mean_ms, latency.median_ms,
                        format_count(latency.samples).text);
}

struct sentence wording_mode_changes(const struct snapshot *snapshot)
{
    struct mode_change changes[PICTURE_CHANGES_MAX];
    const size_t count = snapshot_mode_changes(snapshot, changes);
    struct sentence sentence = {""};

    if (count == 0)
        return sentence;
    SAY(sentence, "The present mode changed from %s", changes[0].from);
    for (size_t i = 0; i < MIN(count, MODE_CHANGES_LISTED); i++)
        SAY(sentence, "%s to %s at %s", i > 0 ? "," : "", changes[i].to,
            format_clock(ns_to_s(changes[i].at_ns), 1).text);
    if (count > MODE_CHANGES_LISTED)
        SAY(sentence, ", and %s%zu more time%s",
            snapshot->modes->count == PICTURE_CHANGES_MAX ? "at least " : "",
            count - MODE_CHANGES_LISTED, text_plural(count - MODE_CHANGES_LISTED));
    SAY(sentence, ".");
    return sentence;
}

struct sentence wording_bad_pacing(const struct bad_pacing *pacing)
{
    struct sentence sentence = {""};

    if (bad_pacing_is_seen(pacing))
        SAY(sentence,
            "bad pacing: %s of frames are whole refreshes off at %.0f Hz (%s early, %s late). %s",
            format_share(pacing->early_share + pacing->late_share).text, pacing->refresh_hz,
            format_share(pacing->early_share).text, format_share(pacing->late_share).text,
            bad_pacing_misses_cap(pacing)
                ? "The game misses its cap: lower a setting, or try variable refresh."
                : "Try another limiter, or variable refresh.");
    return sentence;
}

struct short_text wording_metric(enum metric metric, double value)
{
    if (isnan(value))
        return (struct short_text){"?"};
    return format_number(value, metric_row(metric)->table_decimals);
}
