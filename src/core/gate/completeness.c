#include "core/gate/completeness.h"

#include <math.h>

#define WHOLE_SHARE 0.98
/* Frames arrive in bursts, and a game takes a moment to exit. */
#define ARRIVAL_SLACK_S 1

/* Where the test was to end, counted from its start; 0 if it was left open. */
static int64_t asked_end_ns(const struct snapshot *snapshot)
{
    const int64_t until_ns = snapshot->measure.until_ns, duration_ns = snapshot->course.duration_ns;

    return until_ns > 0 && duration_ns > 0 ? MIN(until_ns, duration_ns)
                                           : MAX(until_ns, duration_ns);
}

static double asked_s(const struct snapshot *snapshot)
{
    const struct course *course = &snapshot->course;
    double end_s = ns_to_s(snapshot->length_ns);

    if (asked_end_ns(snapshot) > 0) {
        end_s = ns_to_s(asked_end_ns(snapshot));
    } else if (course->is_live) {
        const double watched_s = ns_to_s(MIN(course->ended_ns, course->written_ns) -
                                         snapshot->activity.first_arrived_ns);

        if (watched_s > end_s + ARRIVAL_SLACK_S)
            end_s = watched_s;
    }
    return fmax(end_s - ns_to_s(snapshot->measure.skip_ns), 0);
}

static int64_t closing_silence_ns(const struct snapshot *snapshot)
{
    const struct course *course = &snapshot->course;

    if (!course->is_live)
        return 0;
    return course->ended_ns - MIN(snapshot->activity.arrived_ns, course->written_ns);
}

static const char *find_silence(const struct snapshot *snapshot)
{
    const struct course *course = &snapshot->course;
    const int64_t duration_ns = course->duration_ns;
    const int64_t wanted_ns = duration_ns > 0 ? asked_end_ns(snapshot) : 0;
    const int64_t tolerated_ns =
        duration_ns > 0 ? MIN(MAX(duration_ns / 2, NS_PER_S), STALE_AFTER_NS) : STALE_AFTER_NS;

    if (!course->is_live)
        return NULL;
    if (snapshot->activity.unexplained_ns > STALE_AFTER_NS)
        return "the stream went silent for a while";
    if (course->ended_in_order && (double)snapshot->length_ns >= WHOLE_SHARE * (double)wanted_ns)
        return NULL;
    if (closing_silence_ns(snapshot) > tolerated_ns)
        return "the stream went silent before the time was up";
    return duration_ns > 0 && !course->time_is_up ? "it ended before the time was up" : NULL;
}

static const char *find_doubt(const struct snapshot *snapshot, const char *shortfall)
{
    const struct {
        bool holds;
        const char *text;
    } doubts[] = {
        {snapshot->warnings[WARNING_LOST_DATAGRAMS], "datagrams were lost"},
        {snapshot->log.damage.skipped_rows * 100 > snapshot->log.rows + 100,
         "over 1% of the rows were damaged"},
        {snapshot->gap_s * 100 > snapshot->duration_s,
         "the log's clock shows time that no frame covers"},
        {snapshot->log.evicted_a_game, "there were too many streams to keep them all"},
        {true, snapshot->course.doubt},
        {true, shortfall},
        {snapshot->warnings[WARNING_PARTIAL],
         "the figures cover only part of the time that the program was presenting"},
        {true, snapshot_note(snapshot, GAME_FAILURE_NOTE)},
        {true, snapshot_note(snapshot, INCOMPLETE_TEST_NOTE)},
    };

    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i].holds && doubts[i].text != NULL)
            return doubts[i].text;
    return NULL;
}

struct completeness completeness_of(const struct snapshot *snapshot)
{
    struct completeness result = {.covered_s = known_or(snapshot->duration_s, 0)};

    if (snapshot->key == 0 || !snapshot->is_game) {
        result.doubt = snapshot->course.doubt != NULL ? snapshot->course.doubt
                                                      : snapshot->course.why_no_frames;
        return result;
    }
    result.asked_s = asked_s(snapshot);
    result.shortfall = find_silence(snapshot);
    if (result.shortfall == NULL && result.covered_s > 0 &&
        result.covered_s < GATE_LEAST_COVERAGE * result.asked_s)
        result.shortfall = "the frames cover under half of the time that was asked for";
    result.doubt = find_doubt(snapshot, result.shortfall);
    if (result.doubt == NULL && asked_end_ns(snapshot) == 0 &&
        closing_silence_ns(snapshot) > STALE_AFTER_NS)
        result.exit_s = ns_to_s(closing_silence_ns(snapshot));
    return result;
}
