#include "core/gate/gate_conclusion.h"

#include <math.h>

#include "base/text.h"
#include "core/gate/gate_program.h"

#define WHOLE_SHARE 0.98
/* Frames arrive in bursts, and a game takes a moment to exit. */
#define ARRIVAL_SLACK_S 1

/* Where the test was to end, counted from its start; 0 if it was left open. */
static int64_t asked_end_ns(const struct measure_options *measure, const struct test_course *course)
{
    return measure->until_ns > 0 && course->duration_ns > 0
               ? MIN(measure->until_ns, course->duration_ns)
               : MAX(measure->until_ns, course->duration_ns);
}

static int64_t closing_silence_ns(const struct gate_program *program,
                                  const struct test_course *course)
{
    return course->is_live ? course->ended_ns - MIN(program->last_arrived_ns, course->written_ns)
                           : 0;
}

static const char *find_silence(const struct gate_program *program,
                                const struct test_course *course)
{
    const int64_t duration_ns = course->duration_ns;
    const int64_t wanted_ns =
        duration_ns > 0 ? asked_end_ns(&program->test->streams->measure, course) : 0;
    const int64_t tolerated_ns =
        duration_ns > 0 ? MIN(MAX(duration_ns / 2, NS_PER_S), STALE_AFTER_NS) : STALE_AFTER_NS;

    if (!course->is_live)
        return NULL;
    if (program->unexplained_ns > STALE_AFTER_NS)
        return "the stream went silent for a while";
    if (course->ended_in_order &&
        (double)program->furthest->axis.now_ns >= WHOLE_SHARE * (double)wanted_ns)
        return NULL;
    if (closing_silence_ns(program, course) > tolerated_ns)
        return "the stream went silent before the time was up";
    return duration_ns > 0 && !course->time_is_up ? "it ended before the time was up" : NULL;
}

static double asked_s(const struct gate_program *program, const struct test_course *course)
{
    const struct measure_options *measure = &program->test->streams->measure;
    const double logged_s = ns_to_s(program->furthest->axis.now_ns);
    const double watched_s =
        course->is_live
            ? ns_to_s(MIN(course->ended_ns, course->written_ns) - program->first_arrived_ns)
            : 0;
    const double end_s = asked_end_ns(measure, course) > 0 ? ns_to_s(asked_end_ns(measure, course))
                         : watched_s > logged_s + ARRIVAL_SLACK_S ? watched_s
                                                                  : logged_s;

    return fmax(end_s - ns_to_s(measure->skip_ns), 0);
}

static struct gate_result judge_program(const struct gate_program *program, const struct gate *gate,
                                        struct display_options display,
                                        const struct test_course *course)
{
    const char *shortfall = find_silence(program, course);
    const char *doubt = course->doubt != NULL ? course->doubt : shortfall;
    struct gate_result result = gate_program_judge(program, gate, display, doubt);
    const double wanted_s = asked_s(program, course);

    if (doubt == NULL && result.covered_s < GATE_LEAST_COVERAGE * wanted_s &&
        result.covered_s > 0) {
        shortfall = "the frames cover under half of the time that was asked for";
        result = gate_program_judge(program, gate, display, shortfall);
    }
    result.asked_s = wanted_s;
    result.shortfall = shortfall;
    if (doubt == NULL && shortfall == NULL &&
        asked_end_ns(&program->test->streams->measure, course) == 0 &&
        closing_silence_ns(program, course) > STALE_AFTER_NS)
        result.exit_s = ns_to_s(closing_silence_ns(program, course));
    return result;
}

static struct gate_result judge_nothing(struct gate_sink *test, const struct gate *gate,
                                        struct display_options display,
                                        const struct test_course *course)
{
    const struct snapshot none = snapshot_take(test->programs, NULL, display);
    const char *doubt = course->doubt != NULL ? course->doubt : course->why_no_frames;

    if (doubt == NULL && test->passed_over[0] != '\0' &&
        test->streams->stream_table.wanted == NULL) {
        text_format(test->doubt, sizeof test->doubt,
                    "only programs that are not games presented, such as %s; to test one, name it "
                    "with --process",
                    test->passed_over);
        doubt = test->doubt;
    }
    return gate_judge(gate, &none, doubt);
}

/* Another program that leaves it open which one is the game, or NULL. */
static const struct stream *find_rival(const struct gate_program *game, const struct gate *gate,
                                       struct display_options display)
{
    const struct stream_table *table = &game->test->streams->stream_table;

    for (size_t i = 0; i < table->count; i++) {
        const struct gate_program other = gate_program_of(game->test, table->streams[i]);

        if (other.id.key == game->id.key || other.furthest != table->streams[i])
            continue;

        const enum rivalry rivalry = gate_program_rivalry(game, &other);
        if (rivalry == RIVAL_SIDE_BY_SIDE ||
            (rivalry == RIVAL_IN_TURN && gate_program_judge(&other, gate, display, NULL).status !=
                                             gate_program_judge(game, gate, display, NULL).status))
            return other.furthest;
    }
    return NULL;
}

struct gate_result gate_conclude(struct gate_sink *test, const struct gate *gate,
                                 struct display_options display, const struct test_course *course)
{
    const struct stream *furthest = gate_sink_furthest(test);

    if (furthest == NULL)
        return judge_nothing(test, gate, display, course);

    const struct gate_program game = gate_program_of(test, furthest);
    const struct stream *rival = find_rival(&game, gate, display);
    struct gate_result result = judge_program(&game, gate, display, course);
    if (rival != NULL)
        gate_withdraw(&result, gate_program_doubt_between(test, &furthest->id, &rival->id));
    return result;
}
