/* The code and the words of each warning about one log. */
#include <inttypes.h>

#include "output/wording.h"

static void say_uneven_presents(struct sentence *sentence, const struct snapshot *snapshot)
{
    const struct figures *displayed = &snapshot->totals[SERIES_DISPLAYED];
    const double low_fps = displayed->low_fps[LOW_1][snapshot->display.lows];

    SAY(*sentence, "Possibly frame generation: presents alternate or come in bursts, so the rate "
                   "may count generated frames.");
    if (low_fps > 0)
        SAY(*sentence, " The displayed frames have a 1%% low of %s FPS%s.",
            format_fps(low_fps).text,
            snapshot->basis != SERIES_DISPLAYED ? " (--frames displayed)" : "");
}

static void say_no_such_series(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence, "The log has no %s frames, so %s ones are shown.",
        series_names[snapshot->display.frames], series_names[snapshot->basis]);
}

static void say_lost_datagrams(struct sentence *sentence, const struct snapshot *snapshot)
{
    const uint64_t lost = snapshot->log.damage.lost_datagrams;

    SAY(*sentence, "%s datagram%s lost: the frames in them are missing from every figure.",
        format_count(lost).text, text_plural(lost));
}

static void say_skipped_rows(struct sentence *sentence, const struct snapshot *snapshot)
{
    const struct damage *damage = &snapshot->log.damage;

    SAY(*sentence, "%s damaged row%s skipped; the first", format_count(damage->skipped_rows).text,
        text_plural(damage->skipped_rows));
    if (damage->first_skipped_line > 0)
        SAY(*sentence, ", at line %" PRIu64, damage->first_skipped_line);
    SAY(*sentence, ": %s.", damage->first_skipped_reason);
}

static void say_streams_dropped(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence, "Over %d streams: %s idle ones, with %s rows, were dropped.", STREAMS_MAX,
        format_count(snapshot->log.evicted_streams).text,
        format_count(snapshot->log.evicted_rows).text);
}

static void say_several_runs(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence, "The capture's %" PRIu64 " runs are taken as one; compare keeps them apart.",
        snapshot->log.runs);
}

static void say_display_times(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence,
        snapshot->display_faulty
            ? "Faulty display times: displayed FPS is counted from rows, and its lows are unknown."
            : "Some display times are out of range, and are left out of the displayed figures.");
}

static void say_several_programs(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence, "These figures are of %s, but %s presented too and could be the game; %s.",
        stream_id_name(snapshot->id), stream_id_name(snapshot->other_program),
        snapshot_process_advice(snapshot));
}

static void say_doubtful_unit(struct sentence *sentence, const struct snapshot *snapshot)
{
    static const struct {
        const char *unit, *option;
    } doubts[UNIT_DOUBT_COUNT] = {
        [UNIT_SECONDS] = {"seconds", "--unit s"},
        [UNIT_MICROSECONDS] = {"microseconds", "--unit us"},
    };

    /* Their unit may have been given. */
    if (snapshot->unit_doubt == UNIT_CLOCK) {
        SAY(*sentence, "The numbers were read as frame times, but look like a running clock. If "
                       "so, every figure is wrong: give --cumulative.");
        return;
    }
    SAY(*sentence,
        "The numbers were read as milliseconds, but look like %s. If so, every figure is wrong: "
        "give %s. If not, give --unit ms.",
        doubts[snapshot->unit_doubt].unit, doubts[snapshot->unit_doubt].option);
}

static void say_impossible_frame(struct sentence *sentence, const struct snapshot *snapshot)
{
    const bool has_limit = snapshot->measure.has_skip || snapshot->measure.has_until;

    SAY(*sentence,
        "These figures may be wrong: a frame is longer than the log's own clock allows. Use the "
        "original log, or %s.",
        has_limit ? "count a part without that frame"
                  : "leave the frame out with --skip or --until");
}

static void say_gaps(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence,
        "The log's clock shows %s that no frame covers, in %s gap%s. Rows are missing, or the game "
        "paused; the figures leave that time out.",
        format_duration(snapshot->gap_s).text, format_count(snapshot->gaps).text,
        text_plural(snapshot->gaps));
}

static void say_partial(struct sentence *sentence, const struct snapshot *snapshot)
{
    SAY(*sentence, "These figures cover only %s of the time that the program was presenting.",
        format_share(snapshot->coverage).text);
}

/* Each has a fixed text, or else a function that words it. */
static const struct warning_info {
    const char *code;
    const char *text;
    void (*say)(struct sentence *sentence, const struct snapshot *snapshot);
} warning_info[WARNING_COUNT] = {
    [WARNING_UNFINISHED] = {.code = "unfinished",
                            .text = "This run was cut off or is still going on, so its end is "
                                    "unknown."},
    [WARNING_SAMPLED] = {.code = "sampled",
                         .text = "Sampled log: lows and hitches are approximate. Set "
                                 "log_interval=0 in MangoHud to log every frame."},
    [WARNING_UNEVEN_PRESENTS] = {.code = WORDING_UNEVEN_PRESENTS, .say = say_uneven_presents},
    [WARNING_NO_SUCH_SERIES] = {.code = "no-such-series", .say = say_no_such_series},
    [WARNING_LOST_DATAGRAMS] = {.code = "lost-datagrams", .say = say_lost_datagrams},
    [WARNING_SKIPPED_ROWS] = {.code = "skipped-rows", .say = say_skipped_rows},
    [WARNING_TRUNCATED] = {.code = "truncated",
                           .text = "Another program truncated the log while it was being written; "
                                   "what it erased is missing."},
    [WARNING_STREAMS_DROPPED] = {.code = "streams-dropped", .say = say_streams_dropped},
    [WARNING_SEVERAL_RUNS] = {.code = "several-runs", .say = say_several_runs},
    [WARNING_DISPLAY_TIMES] = {.code = "display-times", .say = say_display_times},
    [WARNING_SEVERAL_PROGRAMS] = {.code = "several-programs", .say = say_several_programs},
    [WARNING_DOUBTFUL_UNIT] = {.code = "doubtful-unit", .say = say_doubtful_unit},
    [WARNING_IMPOSSIBLE_FRAME] = {.code = "impossible-frame", .say = say_impossible_frame},
    [WARNING_GAPS] = {.code = "gaps", .say = say_gaps},
    [WARNING_PARTIAL] = {.code = "partial", .say = say_partial},
    [WARNING_SHORT] = {.code = "short", .text = "Under 100 frames: too few for a 1% low."},
};

void wording_warnings(const struct snapshot *snapshot, struct messages *messages)
{
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++) {
        const struct warning_info *info = &warning_info[warning];

        if (!snapshot->warnings[warning])
            continue;

        struct sentence sentence = {""};
        if (info->say != NULL)
            info->say(&sentence, snapshot);
        messages_add(messages, info->code, "%s", info->say != NULL ? sentence.text : info->text);
    }
}

void wording_listed_warnings(const struct snapshot *snapshot, struct messages *messages)
{
    const struct sentence modes = wording_mode_changes(snapshot),
                          pacing = wording_bad_pacing(&snapshot_total(snapshot)->bad_pacing);

    wording_warnings(snapshot, messages);
    if (modes.text[0] != '\0')
        messages_add(messages, "present-mode-changed", "%s", modes.text);
    if (pacing.text[0] != '\0')
        messages_add(messages, "bad-pacing", "%s", pacing.text);
}

void wording_run_warnings(const struct snapshot *snapshot, const char *name,
                          struct messages *messages)
{
    struct messages own = {0};

    wording_listed_warnings(snapshot, &own);
    for (size_t i = 0; i < own.count; i++)
        messages_add(messages, own.items[i].code, "%s: %s", name, own.items[i].text);
    messages_free(&own);
}

void wording_strain(const struct strain *strain, struct messages *messages)
{
    const struct {
        bool is_seen;
        const char *code, *text;
    } signs[] = {
        {.is_seen = strain->heat_limited,
         .code = "heat-limit",
         .text = "Throttling: the GPU reports its temperature limit."},
        {.is_seen = strain->power_limited,
         .code = "power-limit",
         .text = "Throttling: the GPU reports its power limit."},
        {.is_seen = strain->clock_fell,
         .code = "clock-fell",
         .text = "Throttling: under full load the GPU's clock fell as it got hotter."},
        {.is_seen = strain->memory_pressed,
         .code = "memory-pressure",
         .text = "Memory pressure: hitches with video memory over 95% full. Lower the textures."},
        {.is_seen = strain->has_stale_readings,
         .code = "stale-readings",
         .text = "GPU readings that stood still are left out; a hidden mangoapp repeats its last."},
    };

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (signs[i].is_seen)
            messages_add(messages, signs[i].code, "%s", signs[i].text);
}
