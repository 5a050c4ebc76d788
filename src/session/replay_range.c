#include "session/replay_range.h"

#include "output/format.h"
#include "sinks/recorder.h"
#include "sources/replay/excerpt.h"

static int64_t whole_ms(int64_t ns)
{
    return ns / NS_PER_MS * NS_PER_MS;
}

void replay_range_select(struct range *range, struct player *player, int64_t one_ns,
                         int64_t other_ns)
{
    const struct stream *stream = player_whole_stream(player);
    const struct measure_options measure = player->options.measure;

    replay_range_clear(range);
    if (stream == NULL)
        return;

    const int64_t end_ns = measure.until_ns > 0 ? measure.until_ns : stream->run->to_ns + NS_PER_MS;
    range->from_ns = whole_ms(MIN(MAX(MIN(one_ns, other_ns), measure.skip_ns), end_ns));
    range->to_ns = MAX(whole_ms(MIN(MAX(one_ns, other_ns), end_ns)), range->from_ns + NS_PER_MS);
    range->monitor = excerpt_measure(&player->buffer, &player->lead_ins, stream_run_key(stream),
                                     (struct time_limits){range->from_ns, range->to_ns});
}

void replay_range_save(struct range *range, const struct player *player, struct event_base *base,
                       const char *path)
{
    const struct stream *stream = player_whole_stream(player);
    struct error error;

    if (range->monitor == NULL || stream == NULL)
        return;

    struct recorder *recorder = recorder_open(base, path, false, &error);
    uint64_t frames = 0;
    if (recorder != NULL)
        frames = excerpt_send(&player->buffer, stream,
                              (struct time_limits){range->from_ns, range->to_ns},
                              recorder_sink(recorder));
    if (recorder == NULL || !recorder_close(recorder, &error))
        text_format(range->outcome, sizeof range->outcome, "Not saved: %s", error.message);
    else if (frames == 0)
        text_format(range->outcome, sizeof range->outcome, "Not saved: no frame starts in it");
    else
        text_format(range->outcome, sizeof range->outcome, "Saved %s frame%s in %s",
                    format_count(frames).text, text_plural(frames), path);
}

void replay_range_clear(struct range *range)
{
    monitor_free(range->monitor);
    *range = (struct range){0};
}
