#include "sources/decode/clock_check.h"

#include <math.h>

#define TRUSTED 3
#define TRUST_MAX 8
#define LATENESS_MAX 8
#define MS_PER_SECOND 1000
#define MS_PER_HOUR 3.6e6
#define DRIFT_SHARE 0.001  /* by which two sound clocks may differ */
#define FURTHER_GAP_MS 100 /* the least that is reported once a stream has gaps */
#define GAP_MAX_MS 1e12
#define DATE_PARTS 6
#define PAUSE_LEAST_MS 1

/* All 14 real captures with a counter have 10 MHz, and match it to the tick. */
#define USUAL_TICKS_PER_MS 1e4
#define USUAL_RATE_SHARE 1e-4
/* Before 2018, Windows counted the processor's cycles in 1,024s: from 1 MHz to about 4.5. */
#define LEAST_TICKS_PER_MS 1e3
#define SLOW_MOST_TICKS_PER_MS 4.5e3
#define KNOWN_RATE_SHARE 0.001
/* Those captures, put on other counters, prove their rate within this many steps. With every
 * second row left out, none of them does. */
#define SEARCH_MOST_STEPS 24
#define PROVING_CHANGES 4
#define PROVING_SHARE 0.01 /* of a change in frame time, by which the step's change may differ */

double clock_read_date(struct span text)
{
    static const int days_before[] = {0, 31, 61, 92, 122, 153, 184, 214, 245, 275, 306, 337};
    static const char *const ends[DATE_PARTS - 1] = {"-/", "-/", " T", "::", "::"};
    int parts[DATE_PARTS - 1] = {0};
    size_t at = 0;

    text = span_trim(text);
    for (size_t part = 0; part < COUNT_OF(parts); part++, at++) {
        const size_t start = at;
        for (; at < text.length && at < start + 4 && is_digit(text.text[at]); at++)
            parts[part] = parts[part] * 10 + (text.text[at] - '0');
        if (at == start || at == text.length ||
            (text.text[at] != ends[part][0] && text.text[at] != ends[part][1]))
            return NAN;
    }
    if (parts[0] < 1000 || parts[1] < 1 || parts[1] > 12)
        return NAN;
    /* Years are counted from March, which puts the leap day last. */
    const int year = parts[0] - (parts[1] < 3);
    const int days = year * 365 + year / 4 - year / 100 + year / 400 +
                     days_before[(parts[1] + 9) % 12] + parts[2];
    const double seconds =
        number_parse((struct span){text.text + at, text.length - at}, SEPARATOR_UNKNOWN);
    return (days * 24.0 + parts[3]) * MS_PER_HOUR + (parts[4] * 60 + seconds) * MS_PER_SECOND;
}

/* A coarse clock in seconds has four significant digits. */
double clock_slack_ms(const struct clock_check *clock)
{
    return clock->resolution_ms > 0 && clock->ms_per_unit == MS_PER_SECOND
               ? MAX(clock->resolution_ms, MIN(fabs(clock->reading), 10 * clock->resolution_ms))
               : clock->resolution_ms;
}

bool clock_contradicts(const struct clock_check *clock, double reading, double interval_ms)
{
    return !clock_is_late(clock) && clock_contradicts_by_next(clock, reading, interval_ms);
}

bool clock_contradicts_by_next(const struct clock_check *clock, double next_reading,
                               double interval_ms)
{
    if (interval_ms <= CLOCK_TOLERANCE_MS || !clock->has_reading)
        return false;
    const double step = next_reading - clock->reading;

    /* On a stream's second row, only an interval that fits in none of the possible units. */
    if (!clock->has_moved && clock->intervals == 0)
        return step > 0 && clock->kind != CLOCK_TICKS &&
               interval_ms > step * (clock->kind == CLOCK_SECONDS_OR_MS ? MS_PER_SECOND : 1) +
                                 CLOCK_TOLERANCE_MS;
    /* A clock that has fitted on every row so far needs no longer record. */
    const bool is_trusted = clock->trust >= TRUSTED || (clock->trust > 0 && !clock->has_misfit);
    return is_trusted && step >= 0 && clock->covered_ms <= clock_slack_ms(clock) &&
           interval_ms > step * clock->ms_per_unit + clock_slack_ms(clock) + CLOCK_TOLERANCE_MS;
}

enum row_result clock_damaged(struct reader *reader, double interval_ms)
{
    return reader_damaged(reader, "the log's own clock contradicts a frame time of %.1f s",
                          interval_ms / MS_PER_SECOND);
}

/* Whether a step of the clock could be that of these intervals and of some rows left out. */
static bool fits(const struct clock_check *clock, double step_ms, double covered_ms)
{
    if (clock->kind == CLOCK_MS_SAMPLED)
        return fabs(step_ms - covered_ms) <= MAX(0.5, 0.1 * covered_ms);
    /* A counter's rate is found apart from this, so any number of rows may be left out. */
    return step_ms >= 0.5 * covered_ms &&
           (clock->kind == CLOCK_TICKS ||
            step_ms <= (clock->kind == CLOCK_MS ? 100 : CLOCK_STEP_MOST_FRAMES) * covered_ms);
}

static bool fits_unit(const struct clock_check *clock, double step, double ms_per_unit)
{
    return fits(clock, step * ms_per_unit, clock->covered_ms) ||
           (clock->kind != CLOCK_MS_SAMPLED && fits(clock, step * ms_per_unit, clock->previous_ms));
}

/* The rate of a counter whose steps did not prove one, from its mean rate; 0 for no counter. */
static double assume_ticks_per_ms(double mean_ticks_per_ms)
{
    /* The usual one, those of ARM machines, the ACPI timer and the HPET. */
    static const double known[] = {USUAL_TICKS_PER_MS, 19200, 24000, 1e6, 3579.545, 14318.18};

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (fabs(mean_ticks_per_ms / known[i] - 1) <= KNOWN_RATE_SHARE)
            return known[i];
    if (mean_ticks_per_ms > 2 * SLOW_MOST_TICKS_PER_MS)
        return USUAL_TICKS_PER_MS;
    return mean_ticks_per_ms >= LEAST_TICKS_PER_MS ? mean_ticks_per_ms / 2 : 0;
}

/*
 * Missing rows make a counter look faster. So a rate other than the usual one is believed only if
 * the steps change as the frame times do, row by row, or if it is that of a known counter.
 * Otherwise rows are taken to be missing: on the usual counter, or half of them on a slower one.
 * Returns 0 while the rate is open.
 */
static double search_ticks_per_ms(struct clock_check *clock, double step)
{
    struct rate_search *search = &clock->search;
    /* A step goes with its own interval, or with the one before if the clock is late. */
    const double intervals_ms[] = {clock->covered_ms, clock->previous_ms};

    search->ticks += step;
    search->ms += clock->previous_ms;
    for (size_t i = 0; i < COUNT_OF(intervals_ms); i++) {
        const double ms = intervals_ms[i], last_ms = search->last_ms[i];

        if (fabs(step / USUAL_TICKS_PER_MS - ms) <= USUAL_RATE_SHARE * ms)
            return USUAL_TICKS_PER_MS;
        if (search->steps > 0 &&
            fabs(last_ms * step / search->last_ticks - ms) < PROVING_SHARE * fabs(ms - last_ms) &&
            ++search->proofs[i] == PROVING_CHANGES)
            return step / ms;
        search->last_ms[i] = ms;
    }
    search->last_ticks = step;
    search->steps++;
    return search->steps >= SEARCH_MOST_STEPS && search->ms > 0
               ? assume_ticks_per_ms(search->ticks / search->ms)
               : 0;
}

/* Once the rate is found, the steps before this one count too. */
static bool learn_rate(struct clock_check *clock, double step)
{
    const double ticks_per_ms = search_ticks_per_ms(clock, step);

    clock->ms_per_unit = 0;
    if (ticks_per_ms == 0)
        return false;
    clock->ms_per_unit = 1 / ticks_per_ms;
    clock->uncovered_ms = (clock->search.ticks - step) * clock->ms_per_unit - clock->search.ms;
    clock->search = (struct rate_search){0};
    return true;
}

/* The unit in which this step fits, or 0. */
static double find_unit(const struct clock_check *clock, double step)
{
    if (clock->kind == CLOCK_SECONDS_OR_MS && fits_unit(clock, step, MS_PER_SECOND))
        return MS_PER_SECOND;
    return fits_unit(clock, step, 1) ? 1 : 0;
}

/* Start anew from this step. A single odd step before it counts if the clock proves sound. */
SELDOM_CALLED static bool learn_unit(struct clock_check *clock, double step)
{
    clock->resolution_ms = 0;
    if (clock->kind == CLOCK_TICKS)
        return learn_rate(clock, step);
    clock->ms_per_unit = find_unit(clock, step);
    clock->uncovered_ms = clock->has_moved ? 0 : -clock->previous_ms;
    if (clock->odd_step > 0)
        clock->uncovered_ms = MAX(0, clock->odd_step * clock->ms_per_unit - clock->odd_ms);
    clock->odd_step = clock->ms_per_unit == 0 && !clock->has_moved ? step : 0;
    clock->odd_ms = clock->covered_ms + clock->previous_ms;
    return clock->ms_per_unit > 0;
}

/* Weigh a step forward, and return the uncovered time that is now due to be reported. */
static double take_step(struct clock_check *clock, double step, double interval_ms)
{
    const bool was_trusted = clock->trust >= TRUSTED;
    const bool fitted =
        clock->trust > 0 ? fits_unit(clock, step, clock->ms_per_unit) : learn_unit(clock, step);
    const double step_ms = step * clock->ms_per_unit;
    const double excess_ms = step_ms - clock->covered_ms;
    const double late_excess_ms = step_ms - clock->previous_ms;

    if (fitted) {
        clock->trust += clock->trust < TRUST_MAX;
        if (clock->intervals > 1)
            clock->resolution_ms = step_ms;
        else if (fabs(late_excess_ms) < 0.1 * fabs(excess_ms) && clock->kind != CLOCK_MS_SAMPLED)
            clock->lateness += clock->lateness < LATENESS_MAX;
        else if (fabs(excess_ms) < 0.1 * fabs(late_excess_ms))
            clock->lateness -= clock->lateness > -LATENESS_MAX;
    } else {
        clock->has_misfit = true;
        /* A possible sampler is dropped soon. */
        if (was_trusted || !clock->last_fitted)
            clock->trust = MAX(0, clock->trust - (clock->kind == CLOCK_MS_SAMPLED ? 2 : 1));
    }
    clock->last_fitted = fitted;
    /* A sampler whose period is near the frame time drifts, but by less than a frame a row. */
    if (clock->kind != CLOCK_MS_SAMPLED || (!fitted && fabs(excess_ms) > 0.5 * clock->covered_ms))
        clock->uncovered_ms += excess_ms - DRIFT_SHARE * clock->covered_ms;
    /* The clock may yet confirm the latest interval, but no earlier one. */
    const double slack = clock_slack_ms(clock);
    clock->uncovered_ms = MAX(clock->uncovered_ms, -slack - interval_ms);

    const double gap_ms = clock->uncovered_ms - slack;
    if (gap_ms <= (clock->has_gaps ? FURTHER_GAP_MS : CLOCK_TOLERANCE_MS) ||
        (!was_trusted && clock->trust < TRUSTED))
        return 0;
    clock->has_gaps = true;
    clock->uncovered_ms = slack;
    return MIN(gap_ms, GAP_MAX_MS);
}

double clock_follow(struct clock_check *clock, double reading, double interval_ms)
{
    const double step = reading - clock->reading;
    double gap_ms = 0;

    clock->covered_ms += interval_ms;
    clock->intervals += interval_ms > 0 && clock->intervals < 2;
    if (isnan(reading) || (clock->has_reading && step == 0))
        return 0;
    /* After a step back, the next step may only be the return from one damaged reading. */
    if (clock->has_reading && step > 0 && !clock->stepped_back) {
        gap_ms = take_step(clock, step, interval_ms);
        clock->has_moved = true;
    } else {
        clock->uncovered_ms = -interval_ms;
        clock->stepped_back = clock->has_reading && step < 0;
        if (clock->stepped_back) {
            clock->has_moved = clock->has_misfit = true;
            clock->trust /= 2;
        }
    }
    clock->has_reading = true;
    clock->reading = reading;
    clock->previous_ms = clock->covered_ms;
    clock->covered_ms = 0;
    clock->intervals = 0;
    return gap_ms;
}

void clock_interrupt(struct clock_check *clock)
{
    clock->has_reading = false;
}

/* A game may load for any time after its splash screen. */
bool pause_counts(struct pause pause)
{
    return pause.presented_ms > ns_to_ms(STALE_AFTER_NS) && pause.length_ms >= PAUSE_LEAST_MS;
}

void pause_send(const struct reader *reader, struct pause pause)
{
    sink_event(&reader->sink,
               (struct log_event){.kind = EVENT_PAUSE,
                                  .count = (uint64_t)MIN(pause.length_ms, GAP_MAX_MS)});
}
