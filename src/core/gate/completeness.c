#include "core/gate/completeness.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* Of --until. The sides of a comparison must agree as closely. */
#define UNTIL_SHARE 0.95
/* Of --duration, for a game that exits just before the time is up. */
#define DURATION_SHARE 0.98
/* Frames arrive in bursts, and a game takes a moment to exit. */
#define ARRIVAL_SLACK_S 1

/* A doubt that is there already is not added again. */
static void add_doubt(struct completeness *result, const char *note_key, const char *text)
{
    struct doubt doubt = {.note_key = note_key};

    text_format(doubt.text, sizeof doubt.text, "%s", text);
    for (size_t i = 0; i < result->count; i++)
        if (strcmp(result->doubts[i].text, doubt.text) == 0)
            return;
    if (result->count < DOUBTS_MAX)
        result->doubts[result->count++] = doubt;
}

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
    } else if (course->is_live && snapshot->ending != ENDING_SEEN) {
        const double watched_s = ns_to_s(MIN(course->ended_ns, course->written_ns) -
                                         snapshot->activity.first_arrived_ns);

        if (watched_s > end_s + ARRIVAL_SLACK_S)
            end_s = watched_s;
    }
    return fmax(end_s - ns_to_s(snapshot->measure.skip_ns), 0);
}

/* What a log does not show, and whoever watched it or read it to its end has noted. */
static void add_noted_doubts(struct completeness *result, const struct snapshot *snapshot)
{
    for (enum doubt_kind kind = 0; kind < DOUBT_COUNT; kind++) {
        const char *text = snapshot_noted_doubt(snapshot, kind);

        if (text != NULL)
            add_doubt(result, NULL, text);
    }
}

/* With advice to say where the test ends, unless that was said. */
static void add_doubt_of_end(struct completeness *result, const struct snapshot *snapshot,
                             const char *note_key, const char *doubt, const char *advice)
{
    char text[NOTE_TEXT_SIZE];

    text_format(text, sizeof text, "%s; %s", doubt, advice);
    add_doubt(result, note_key, asked_end_ns(snapshot) > 0 ? doubt : text);
}

static void add_silent_end(struct completeness *result, const struct snapshot *snapshot,
                           const char *note_key, double silence_s)
{
    char text[NOTE_TEXT_SIZE];

    text_format(text, sizeof text,
                "the stream was silent for its last %.1f s, as when a game hangs", silence_s);
    add_doubt_of_end(result, snapshot, note_key, text,
                     "--until or --duration suits a game that is slow to exit");
}

/* The Vulkan layer's log says when the game stopped drawing, unless it crashed first. Its exit
 * status tells better, where that was seen. */
static void add_doubts_of_ending(struct completeness *result, const struct snapshot *snapshot)
{
    const struct course *course = &snapshot->course;

    if (snapshot->has_unended_log)
        add_doubt(result, course->is_live ? doubt_info[DOUBT_GAME_FAILURE].note_key : NULL,
                  "the game began again before it had ended its drawing, as after a crash");
    if (snapshot_reaches_until(snapshot))
        return;
    if (snapshot->ending == ENDING_SEEN && snapshot->last_idle_s > ns_to_s(STALE_AFTER_NS))
        add_silent_end(result, snapshot, NULL, snapshot->last_idle_s);
    if (snapshot->ending != ENDING_AWAITED)
        return;
    if (course->game_is_gone && course->seen_pid != snapshot->id->pid)
        add_doubt_of_end(
            result, snapshot, doubt_info[DOUBT_ABRUPT_END].note_key,
            "the game was gone before it had ended its drawing, as when it crashes or is killed",
            "--until judges the frames before that");
    else if (!course->is_live && snapshot_note(snapshot, LOGGER_NOTE) == NULL)
        add_doubt_of_end(
            result, snapshot, NULL,
            "the log stops before the game ended its drawing: it still runs, crashed or was killed",
            "--until judges the frames before that");
}

/* A game that hangs sends no frames at all, so its log shows nothing slow. */
static void add_doubts_of_course(struct completeness *result, const struct snapshot *snapshot)
{
    const struct course *course = &snapshot->course;
    const char *incomplete = doubt_info[DOUBT_INCOMPLETE].note_key;
    const int64_t duration_ns = course->duration_ns;
    const int64_t silence_ns =
        course->ended_ns - MIN(snapshot->activity.arrived_ns, course->written_ns);

    if (snapshot->activity.unexplained_ns > STALE_AFTER_NS)
        add_doubt(result, incomplete, "the stream went silent for a while");
    if (snapshot_reaches_until(snapshot))
        return;
    if (duration_ns == 0) {
        if (course->had_new_frames && silence_ns > STALE_AFTER_NS &&
            snapshot->ending != ENDING_SEEN)
            add_silent_end(result, snapshot, doubt_info[DOUBT_SILENT_END].note_key,
                           ns_to_s(silence_ns));
        if (course->was_interrupted)
            add_doubt_of_end(result, snapshot, doubt_info[DOUBT_UNFINISHED].note_key,
                             "the test was stopped before its game ended",
                             "--until or --duration ends one");
        return;
    }
    if (course->ended_in_order &&
        (double)snapshot->length_ns >= DURATION_SHARE * (double)asked_end_ns(snapshot))
        return;
    if (silence_ns > MIN(MAX(duration_ns / 2, NS_PER_S), STALE_AFTER_NS))
        add_doubt(result, incomplete, "the stream went silent before the time was up");
    else if (!course->time_is_up)
        add_doubt(result, incomplete, "it ended before the time was up");
}

static void add_doubts_of_log(struct completeness *result, const struct snapshot *snapshot)
{
    const struct {
        bool holds;
        const char *text;
    } doubts[] = {
        {snapshot->warnings[WARNING_LOST_DATAGRAMS], "datagrams were lost"},
        {snapshot->log.damage.skipped_rows * 100 > snapshot->log.rows + 100,
         "over 1% of the rows were damaged"},
        {snapshot->gaps > 0, "the log's clock shows time that no frame covers"},
        {snapshot->log.evicted_a_game, "there were too many streams to keep them all"},
        {snapshot->warnings[WARNING_PARTIAL],
         "the figures cover only part of the time that the program was presenting"},
    };

    /* Only the watcher can tell that a log was rewritten between two of its looks. */
    if (snapshot->warnings[WARNING_TRUNCATED])
        add_doubt(result, snapshot->course.is_live ? doubt_info[DOUBT_ERASED].note_key : NULL,
                  "part of the log was erased before it was read");
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i].holds)
            add_doubt(result, NULL, doubts[i].text);
}

static void add_doubts_of_coverage(struct completeness *result, const struct snapshot *snapshot)
{
    const int64_t until_ns = snapshot->measure.until_ns;
    char text[NOTE_TEXT_SIZE];

    text_format(text, sizeof text, "the frames end at %.1f s, before --until %gs",
                ns_to_s(snapshot->length_ns), ns_to_s(until_ns));
    if (result->covered_s > 0 && result->covered_s < GATE_LEAST_COVERAGE * result->asked_s)
        add_doubt(result,
                  until_ns == 0 && result->count == 0 ? doubt_info[DOUBT_INCOMPLETE].note_key
                                                      : NULL,
                  "the frames cover under half of the time that was asked for");
    else if (result->covered_s > 0 && until_ns > 0 &&
             (double)(snapshot->length_ns - snapshot->measure.skip_ns) <
                 UNTIL_SHARE * (double)(until_ns - snapshot->measure.skip_ns))
        add_doubt(result, NULL, text);
}

struct completeness completeness_of(const struct snapshot *snapshot)
{
    struct completeness result = {.covered_s = known_or(snapshot->whole_duration_s, 0)};

    if (snapshot->course.doubt != NULL)
        add_doubt(&result, NULL, snapshot->course.doubt);
    add_noted_doubts(&result, snapshot);
    if (snapshot->key == 0 || !snapshot->is_game) {
        if (result.count == 0 && snapshot->course.why_no_frames != NULL)
            add_doubt(&result, NULL, snapshot->course.why_no_frames);
        return result;
    }
    result.asked_s = asked_s(snapshot);
    if (snapshot->course.is_live)
        add_doubts_of_course(&result, snapshot);
    add_doubts_of_ending(&result, snapshot);
    add_doubts_of_log(&result, snapshot);
    add_doubts_of_coverage(&result, snapshot);
    return result;
}
