/* Simulated series of nightly builds, and how often frametail trend's method is right about them.
 */
#include <math.h>
#include <stdio.h>

#include "compare/levels.h"

#define TRIALS 4000
#define BUILDS 90
#define BUILDS_BEFORE 60
#define NOISE_SHARE 0.01
#define BAD_NIGHT_CHANCE 0.03
#define BAD_NIGHT_SHARE 0.9
#define ALLOWED_PCT 3

static const struct level_terms average = {.most_p = AVERAGE_MOST_P};

/* A step of so many percent holds from one build up to another. */
struct scenario {
    size_t count, first, end;
    double change_pct, drift_pct, noise_share;
};

static void simulate(struct random *random, struct scenario scenario, double *fps)
{
    for (size_t i = 0; i < scenario.count; i++) {
        fps[i] = 100 * random_normal(random, 1, fmax(scenario.noise_share, NOISE_SHARE));
        fps[i] *= random_uniform(random) < BAD_NIGHT_CHANCE ? BAD_NIGHT_SHARE : 1;
        fps[i] *= i >= scenario.first && i < scenario.end ? 1 + scenario.change_pct / 100 : 1;
        fps[i] *= 1 + scenario.drift_pct / 100 * (double)i / (double)scenario.count;
    }
}

/* With no change it counts any step, and otherwise one within two builds of the true one. */
static void count_steps(const char *what, struct scenario scenario, const char *target)
{
    struct random random = {1};
    double fps[BUILDS];
    int found = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        simulate(&random, scenario, fps);

        struct levels levels = levels_find(fps, scenario.count, average);
        bool is_found = false;
        for (size_t i = 1; i < levels.count; i++)
            is_found |= scenario.change_pct == 0 || (levels.items[i].first + 2 >= scenario.first &&
                                                     levels.items[i].first <= scenario.first + 2);
        found += is_found;
        levels_free(&levels);
    }
    printf("%s\t%.1f%%\t%s\n", what, 100.0 * found / TRIALS, target);
}

/* Hitches come by chance, one in so many nights, and each takes a time of its own. */
static void count_hitch_alarms(const char *what, double hitches_a_night)
{
    struct random random = {2};
    int alarms = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double ms_per_s[BUILDS] = {0};

        for (size_t i = 0; i < BUILDS; i++)
            for (int chance = 0; chance < 20; chance++)
                if (random_uniform(&random) < hitches_a_night / 20)
                    ms_per_s[i] += exp(random_normal(&random, 0, 0.7));

        struct levels levels = levels_find(
            ms_per_s, BUILDS, (struct level_terms){.can_be_zero = true, .most_p = OTHERS_MOST_P});
        alarms += levels.count > 1;
        levels_free(&levels);
    }
    printf("%s\t%.1f%%\t\n", what, 100.0 * alarms / TRIALS);
}

static void count_verdicts(size_t history, double change_pct, const char *target)
{
    const struct scenario scenario = {
        .count = history + 1, .first = history, .end = history + 1, .change_pct = change_pct};
    struct random random = {3};
    double fps[BUILDS];
    int passes = 0, failures = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        simulate(&random, scenario, fps);

        const enum status status =
            levels_check_newest(fps, scenario.count, average, ALLOWED_PCT).status;
        passes += status == STATUS_OK;
        failures += status == STATUS_FAILED;
    }
    printf("gate after %zu builds, %+g%%\t%.1f%% pass, %.1f%% fail\t%s\n", history, change_pct,
           100.0 * passes / TRIALS, 100.0 * failures / TRIALS, target);
}

static struct scenario step_after(size_t builds, double change_pct)
{
    return (struct scenario){.count = BUILDS_BEFORE + builds,
                             .first = BUILDS_BEFORE,
                             .end = BUILDS,
                             .change_pct = change_pct};
}

int main(void)
{
    static const size_t histories[] = {HISTORY_LEAST_BUILDS, 15, BUILDS_BEFORE};

    count_steps("false alarm, 90 builds", (struct scenario){.count = BUILDS}, "2%");
    count_steps("  8 builds", (struct scenario){.count = 8}, "");
    count_steps("  3% noise", (struct scenario){.count = BUILDS, .noise_share = 0.03}, "");
    count_steps("  2% drift", (struct scenario){.count = BUILDS, .drift_pct = 2}, "");
    count_steps("  4% drift", (struct scenario){.count = BUILDS, .drift_pct = 4}, "");
    count_hitch_alarms("  hitch time, 0.5 a night", 0.5);
    count_hitch_alarms("  hitch time, 3 a night", 3);
    count_steps("3% step found after 3 builds", step_after(3, -3), "");
    count_steps("3% step found after 7", step_after(7, -3), "90%");
    count_steps("3% step found after 30", step_after(30, -3), "");
    count_steps("5% for 10 builds of 90 found",
                (struct scenario){.count = BUILDS, .first = 40, .end = 50, .change_pct = -5}, "");
    count_steps("8% for 4 builds of 90 found",
                (struct scenario){.count = BUILDS, .first = 40, .end = 44, .change_pct = -8}, "");
    count_steps("10% step in 8 builds found",
                (struct scenario){.count = 8, .first = 4, .end = 8, .change_pct = -10}, "");
    for (size_t i = 0; i < COUNT_OF(histories); i++) {
        count_verdicts(histories[i], 0, "90% pass");
        count_verdicts(histories[i], -4, "");
        count_verdicts(histories[i], -8, "fail");
    }
    return 0;
}
