#include "compare/likeness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/same_runs.h"
#include "core/run/process_name.h"

/* A timed test agrees this closely in length, and a timed demo in frames. */
#define AGREEING_SHARE 0.05
/* Runs that change their resolution spend shares of their time at each that agree this closely. */
#define AGREEING_POINTS 5
#define WAY_TEXT_SIZE                                                           \
    (2 * (size_t)REASON_SIZE) /* so that the cut to a reason falls after a word \
                               */
#define MULTIPLICATION_SIGN 0xD7
#define NO_BREAK_SPACE 0xA0

static double side_mean(const struct side *side, double (*figure)(const struct recorded_run *run))
{
    double sum = 0;

    for (size_t i = 0; i < side->runs.count; i++)
        sum += figure(&side->runs.items[i]);
    return sum / (double)side->runs.count;
}

bool likeness_lengths_agree(double a, double b)
{
    return fmax(a, b) <= (1 + AGREEING_SHARE) * fmin(a, b);
}

static bool find_lengths(const struct comparison *pair, char text[WAY_TEXT_SIZE])
{
    const struct side *a = &pair->sides[0], *b = &pair->sides[1];
    const double a_s = side_mean(a, run_duration_s), b_s = side_mean(b, run_duration_s);
    const double a_frames = side_mean(a, run_frames), b_frames = side_mean(b, run_frames);

    text_format(text, WAY_TEXT_SIZE,
                "the runs differ in length: %.1f s and %.0f frames (%s) against %.1f s and %.0f "
                "frames (%s)",
                a_s, a_frames, a->name, b_s, b_frames, b->name);
    return !likeness_lengths_agree(a_s, b_s) && !likeness_lengths_agree(a_frames, b_frames);
}

/* A single run can be suspected wrongly, so this goes by most of a side's runs. */
static bool find_generating_side(const struct comparison *pair, char text[WAY_TEXT_SIZE])
{
    const struct side *a = &pair->sides[0], *b = &pair->sides[1];

    text_format(text, WAY_TEXT_SIZE,
                "only one side seems to use frame generation: %zu of %zu runs (%s) against %zu of "
                "%zu (%s)",
                side_generating_runs(a), a->runs.count, a->name, side_generating_runs(b),
                b->runs.count, b->name);
    return side_alone_generating(pair->sides) != NULL;
}

static bool find_shared_run(const struct comparison *pair, char text[WAY_TEXT_SIZE])
{
    const struct side *a = &pair->sides[0], *b = &pair->sides[1];
    size_t *same = same_runs_find(pair->terms, &a->runs, &b->runs);
    size_t i = 0;

    while (i < a->runs.count && same[i] == b->runs.count)
        i++;
    if (i < a->runs.count)
        text_format(text, WAY_TEXT_SIZE, "the same run is on both sides: %s (%s) and %s (%s)",
                    a->runs.items[i].record->name, a->name, b->runs.items[same[i]].record->name,
                    b->name);
    free(same);
    return i < a->runs.count;
}

static const char *program_of(const struct recorded_run *run)
{
    return run->record->program;
}

static const char *start_of(const struct recorded_run *run)
{
    return run->record->traits.skips_start ? "left out by its own --skip" : "counted";
}

static const char *resolution_of(const struct recorded_run *run)
{
    return run->figures->has_resolution ? run->figures->resolution : NULL;
}

static const char *marked_generation_of(const struct recorded_run *run)
{
    if (run->record->traits.marks_generated)
        return "on";
    return run->record->traits.has_uneven_presents ? NULL : "off";
}

static const char *basis_of(const struct recorded_run *run)
{
    return series_names[run->record->traits.basis];
}

static const char *sampling_of(const struct recorded_run *run)
{
    return run->record->traits.is_sampled ? "samples" : "every frame";
}

/* The next character that is no blank, in lower case, and "x" for any sign of that; 0 at the end.
 */
static uint32_t next_of_resolution(struct span *rest)
{
    while (rest->length > 0) {
        const uint32_t character = text_next(rest);

        if (character == MULTIPLICATION_SIGN || character == '*')
            return 'x';
        if (character != ' ' && character != NO_BREAK_SPACE)
            return character < 0x80 ? (uint32_t)to_lower((char)character) : character;
    }
    return 0;
}

static bool is_same_size(const char *a, const char *b)
{
    struct span a_rest = span_of(a), b_rest = span_of(b);

    while (a_rest.length + b_rest.length > 0)
        if (next_of_resolution(&a_rest) != next_of_resolution(&b_rest))
            return false;
    return true;
}

static int share_of_size(const char *sizes, const char *size)
{
    char listed[NOTE_TEXT_SIZE];

    for (int share_pct; (share_pct = picture_text_next(&sizes, listed)) > 0;)
        if (is_same_size(listed, size))
            return share_pct;
    return 0;
}

static bool has_shares_of(const char *sizes, const char *other_sizes)
{
    char size[NOTE_TEXT_SIZE];

    for (int share_pct; (share_pct = picture_text_next(&other_sizes, size)) > 0;)
        if (abs(share_of_size(sizes, size) - share_pct) > AGREEING_POINTS)
            return false;
    return true;
}

bool likeness_is_same_resolution(const char *a, const char *b)
{
    return has_shares_of(a, b) && has_shares_of(b, a);
}

bool likeness_is_same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* Whether the runs are grouped by a note whose key has this name, whatever stands between its
 * words.
 */
static bool is_grouped_by(const struct comparison_terms *terms, const char *name, bool as_a_part)
{
    char letters[NOTE_KEY_SIZE] = "";

    for (const char *at = terms->varied_note; at != NULL && *at != '\0'; at++)
        if (strchr(" _-.", *at) == NULL)
            text_append(letters, sizeof letters, "%c", to_lower(*at));
    return as_a_part ? strstr(letters, name) != NULL : strcmp(letters, name) == 0;
}

bool likeness_compares_programs(const struct comparison_terms *terms)
{
    static const char *const keys[] = {"program", "process", "exe", "game"};
    bool is_compared = terms->is_bench || terms->changed[CHANGED_PROGRAM];

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_compared |= is_grouped_by(terms, keys[i], false);
    return is_compared;
}

static bool compares_programs(const struct comparison *pair)
{
    return likeness_compares_programs(pair->terms);
}

static bool compares_resolutions(const struct comparison *pair)
{
    return pair->terms->is_bench || pair->terms->is_of_sections ||
           pair->terms->changed[CHANGED_RESOLUTION] ||
           is_grouped_by(pair->terms, "resolution", false);
}

static bool compares_generation(const struct comparison *pair)
{
    static const char *const keys[] = {"fg", "mfg", "dlssfg", "fsrfg", "generation"};
    bool is_compared = pair->terms->is_bench || pair->terms->changed[CHANGED_GENERATION] ||
                       is_grouped_by(pair->terms, "framegen", true);

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_compared |= is_grouped_by(pair->terms, keys[i], false);
    return is_compared;
}

/* A log that marks generated frames has the rendered ones for its basis. */
static bool compares_bases(const struct comparison *pair)
{
    return pair->terms->is_bench ||
           (compares_generation(pair) && side_alone_generating(pair->sides) != NULL);
}

/* Each has a test of the two sides, or a trait in which any two runs must agree, or both. */
static const struct way {
    bool (*find)(const struct comparison *pair, char text[WAY_TEXT_SIZE]);
    const char *trait;
    const char *(*read)(const struct recorded_run *run); /* NULL where the log does not tell */
    bool (*is_same)(const char *a, const char *b);
    /* Whether the sides may differ in it. The runs of one side never may. */
    bool (*is_compared)(const struct comparison *pair);
    const char *advice;
    const char *section_advice; /* in its place for two sections of the same runs, or NULL */
    const char *cut_advice;     /* in its place when --until was given, or NULL */
} ways[] = {
    {.find = find_shared_run,
     .advice = "Give each side runs of its own.",
     .section_advice = "Give each side sections of its own."},
    {.trait = "program",
     .read = program_of,
     .is_same = process_name_is,
     .is_compared = compares_programs,
     .advice = "To compare programs, give --changed program."},
    {.trait = "resolution",
     .read = resolution_of,
     .is_same = likeness_is_same_resolution,
     .is_compared = compares_resolutions,
     .advice = "To compare resolutions, give --changed resolution."},
    {.find = find_generating_side,
     .trait = "frame generation",
     .read = marked_generation_of,
     .is_same = likeness_is_same_text,
     .is_compared = compares_generation,
     .advice = "To compare with and without it, give --changed frame-generation."},
    {.trait = "the frames that are counted (the basis)",
     .read = basis_of,
     .is_same = likeness_is_same_text,
     .is_compared = compares_bases,
     .advice = "--frames chooses one basis for all runs."},
    {.trait = "sampling",
     .read = sampling_of,
     .is_same = likeness_is_same_text,
     .advice = "Log every frame, with log_interval=0."},
    {.trait = "the start of the run",
     .read = start_of,
     .is_same = likeness_is_same_text,
     .advice = "--skip gives all runs one start."},
    {.find = find_lengths,
     .advice = "The sides must agree within 5% in length or in frames; --until cuts all runs to "
               "one length.",
     .cut_advice =
         "The sides must agree within 5% in length or in frames; cut them where the shortest ends.",
     .section_advice = "A gate needs sections that agree within 5% in length or in frames."},
};

/* The first run of a side whose trait is known, and is not `other` if that is given. */
static const char *trait_in(const struct way *way, const struct side *side, const char *other)
{
    for (size_t i = 0; i < side->runs.count; i++) {
        const char *value = way->read(&side->runs.items[i]);

        if (value != NULL && (other == NULL || !way->is_same(value, other)))
            return value;
    }
    return NULL;
}

static bool find_trait(const struct way *way, const struct side *a, const struct side *b,
                       char text[WAY_TEXT_SIZE])
{
    const char *a_value = way->read != NULL ? trait_in(way, a, NULL) : NULL;
    const char *b_value = a_value != NULL ? trait_in(way, b, a_value) : NULL;

    if (b_value != NULL)
        text_format(text, WAY_TEXT_SIZE, "the runs differ in %s: %s (%s) against %s (%s)",
                    way->trait, a_value, a->name, b_value, b->name);
    return b_value != NULL;
}

struct unlikeness likeness_judge(const struct comparison *pair)
{
    const struct side *a = &pair->sides[0], *b = &pair->sides[1];
    struct unlikeness found = {.text = "", .advice = ""};
    char all[WAY_TEXT_SIZE] = "";

    ASSERT(comparison_has_logs(pair));
    for (const struct way *way = ways; way < ways + COUNT_OF(ways); way++) {
        char text[WAY_TEXT_SIZE];
        const bool is_between =
            (way->is_compared == NULL || !way->is_compared(pair)) &&
            ((way->find != NULL && way->find(pair, text)) || find_trait(way, a, b, text));

        if (!is_between && !find_trait(way, a, a, text) && !find_trait(way, b, b, text))
            continue;
        if (all[0] == '\0' && is_between && pair->terms->is_of_sections &&
            way->section_advice != NULL)
            found.advice = way->section_advice;
        else if (all[0] == '\0' && is_between && way->cut_advice != NULL &&
                 a->runs.items[0].record->traits.has_until)
            found.advice = way->cut_advice;
        else if (all[0] == '\0')
            found.advice = is_between ? way->advice : "The runs of one side must be alike.";
        text_append(all, sizeof all, "%s%s", all[0] != '\0' ? "; " : "", text);
    }
    text_clean_words(found.text, sizeof found.text, all);
    return found;
}
