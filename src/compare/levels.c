#include "compare/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For normal noise, the difference between two neighbours has this median and this mean. */
#define MEDIAN_DIFFERENCE 0.954
#define MEAN_DIFFERENCE 1.128
#define OUTLIER_NOISES 4
#define OUTLIER_NEIGHBOURS 5
#define OUTLIERS_MOST_SHARE 0.15 /* more are no bad nights, but what the figure is like */
#define STEP_LEAST_SHARE 0.02
#define SHUFFLES 999
#define SEED 1
/* Under ten builds cannot be shuffled in enough ways to prove any step. One this clear needs none.
 */
#define PLAIN_STEP_NOISES 4
/* A level that came and went. A longer one is found by splitting, and a shorter one is bad nights.
 */
#define SPELL_LEAST_BUILDS 4
#define SPELL_MOST_BUILDS 40
#define SPELL_P_SHARE 0.2
#define FAILING_NOISES 2

struct search {
    struct level_terms terms;
    size_t count;
    double *values;  /* as logarithms, unless they can be zero */
    double *cleaned; /* with the median of its neighbours in place of each outlier */
    double *scratch;
    double noise;
    double *cut_p; /* for each build that begins a level; negative for the others */
    struct random random;
};

static double median_in(const struct search *search, const double *values, size_t first, size_t end)
{
    memcpy(search->scratch, values + first, (end - first) * sizeof *values);
    return median_of(search->scratch, end - first);
}

static double median_between(const struct search *search, size_t first, size_t end)
{
    return median_in(search, search->values, first, end);
}

static bool differ_enough(const struct search *search, double a, double b)
{
    if (search->terms.can_be_zero)
        return fabs(a - b) > fmax(STEP_LEAST_SHARE * fmax(a, b), search->noise);
    return fabs(a - b) >= STEP_LEAST_SHARE;
}

static bool is_far(const struct search *search, double value, double usual)
{
    return fabs(value - usual) > OUTLIER_NOISES * search->noise &&
           differ_enough(search, value, usual);
}

/* Returns how many outliers there are. */
static size_t clean(struct search *search)
{
    const size_t span = MIN(OUTLIER_NEIGHBOURS, search->count);
    size_t outliers = 0;

    for (size_t i = 0; i < search->count; i++) {
        const size_t first = MIN(i - MIN(i, span / 2), search->count - span);
        const double usual = median_between(search, first, first + span);
        const bool is_outlier = is_far(search, search->values[i], usual);

        search->cleaned[i] = is_outlier ? usual : search->values[i];
        outliers += is_outlier;
    }
    return outliers;
}

/* The median of the differences is blind to steps and to bad nights. But a figure that jumps
 * between a few values, such as a count of hitches, has its noise in just those jumps. */
static void find_noise(struct search *search)
{
    const size_t count = search->count - 1;
    double sum = 0;

    for (size_t i = 0; i < count; i++) {
        search->scratch[i] = fabs(search->values[i + 1] - search->values[i]);
        sum += search->scratch[i];
    }
    search->noise = count > 0 ? median_of(search->scratch, count) / MEDIAN_DIFFERENCE : NAN;

    const double outliers = (double)clean(search);
    if (search->terms.can_be_zero ||
        outliers > fmax(OUTLIERS_MOST_SHARE * (double)search->count, 2)) {
        search->noise = sum / (double)count / MEAN_DIFFERENCE;
        clean(search);
    }
}

/* Some builds that stand out from the others around them. */
struct cut {
    size_t first, end;
    double score;
};

/* Each takes values about their mean. */
typedef struct cut cut_finder(const double *values, size_t count);

static double score_of(double sum, size_t inside, size_t count)
{
    return sum * sum / ((double)inside * (double)(count - inside));
}

static struct cut best_split(const double *values, size_t count)
{
    struct cut best = {0, count, 0};
    double sum = 0;

    for (size_t k = 1; k + LEVEL_LEAST_BUILDS <= count; k++) {
        sum += values[k - 1];
        if (k >= LEVEL_LEAST_BUILDS && score_of(sum, k, count) > best.score)
            best = (struct cut){k, count, score_of(sum, k, count)};
    }
    return best;
}

static struct cut best_spell(const double *values, size_t count)
{
    struct cut best = {0, count, 0};

    for (size_t first = LEVEL_LEAST_BUILDS; first < count; first++) {
        double sum = 0;

        for (size_t length = 1;
             length <= SPELL_MOST_BUILDS && first + length + LEVEL_LEAST_BUILDS <= count;
             length++) {
            sum += values[first + length - 1];
            if (length >= SPELL_LEAST_BUILDS &&
                sum * sum > best.score * (double)(length * (count - length)))
                best = (struct cut){first, first + length, score_of(sum, length, count)};
        }
    }
    return best;
}

/* The best cut of some builds, which is left about their mean in the scratch space. */
static struct cut find_cut(struct search *search, size_t first, size_t end, cut_finder *find)
{
    double mean = 0;

    for (size_t i = first; i < end; i++)
        mean += search->cleaned[i] / (double)(end - first);
    for (size_t i = first; i < end; i++)
        search->scratch[i - first] = search->cleaned[i] - mean;

    const struct cut cut = find(search->scratch, end - first);
    return (struct cut){first + cut.first, first + cut.end, cut.score};
}

/* The share of shuffles that cut as well. It stops early once that must come to more than `most_p`.
 */
static double shuffled_p(struct search *search, size_t first, size_t end, cut_finder *find,
                         double most_p)
{
    const double score = find_cut(search, first, end, find).score * (1 - 1e-9);
    double *values = search->scratch;
    double as_well = 1;
    int shuffles = 0;

    for (; shuffles < SHUFFLES && as_well <= most_p * (SHUFFLES + 1); shuffles++) {
        for (size_t i = end - first - 1; i > 0; i--) {
            const size_t other = (size_t)(random_uniform(&search->random) * (double)(i + 1));
            const double value = values[i];

            values[i] = values[other];
            values[other] = value;
        }
        as_well += find(values, end - first).score >= score;
    }
    return as_well / (shuffles + 1);
}

/* Whether every build on one side is far beyond every build on the other. */
static bool is_plain_step(const struct search *search, size_t first, size_t at, size_t end)
{
    const double sign =
        median_between(search, at, end) > median_between(search, first, at) ? 1 : -1;
    double before = -INFINITY, after = INFINITY;

    for (size_t i = first; i < end; i++) {
        before = i < at ? fmax(before, sign * search->cleaned[i]) : before;
        after = i < at ? after : fmin(after, sign * search->cleaned[i]);
    }
    return after - before > PLAIN_STEP_NOISES * search->noise;
}

/* The sides must differ with and without their bad nights. And a side has not its least number of
 * builds if it only has them through one that belongs to the other side. */
static bool are_two_levels(const struct search *search, size_t first, size_t at, size_t end)
{
    const double before = median_between(search, first, at),
                 after = median_between(search, at, end);
    const double middle = (before + after) / 2;

    if ((at - first == LEVEL_LEAST_BUILDS &&
         (search->values[at - 1] > middle) != (before > middle)) ||
        (end - at == LEVEL_LEAST_BUILDS && (search->values[at] > middle) != (after > middle)))
        return false;
    return differ_enough(search, before, after) &&
           differ_enough(search, median_in(search, search->cleaned, first, at),
                         median_in(search, search->cleaned, at, end));
}

static bool try_split(struct search *search, size_t first, size_t end)
{
    const struct cut cut = find_cut(search, first, end, best_split);

    if (cut.first == first || !are_two_levels(search, first, cut.first, end))
        return false;

    const double most_p = is_plain_step(search, first, cut.first, end) ? 1 : search->terms.most_p;
    const double p = shuffled_p(search, first, end, best_split, most_p);
    search->cut_p[cut.first] = p <= most_p ? p : -1;
    return p <= most_p;
}

/* Three quarters of its builds must be off the usual level, which some bad nights close together
 * are not. */
static bool try_spell(struct search *search, size_t first, size_t end)
{
    const struct cut cut = find_cut(search, first, end, best_spell);
    const double usual = median_between(search, first, end),
                 own = median_between(search, cut.first, cut.end);
    size_t near = 0;

    for (size_t i = cut.first; i < cut.end; i++)
        near += (search->values[i] > usual) != (own > usual) ||
                !differ_enough(search, search->values[i], usual);
    if (cut.first == first || near > (cut.end - cut.first - 1) / 4)
        return false;

    const double most_p = fmax(SPELL_P_SHARE * search->terms.most_p, 1.0 / (SHUFFLES + 1));
    const double p = shuffled_p(search, first, end, best_spell, most_p);
    search->cut_p[cut.first] = search->cut_p[cut.end] = p <= most_p ? p : -1;
    return p <= most_p;
}

static bool begins_level(const struct search *search, size_t build)
{
    return build == search->count || !(search->cut_p[build] < 0);
}

static size_t level_end(const struct search *search, size_t first)
{
    size_t end = first + 1;

    while (!begins_level(search, end))
        end++;
    return end;
}

static void find_cuts(struct search *search)
{
    for (size_t first = 0; first < search->count;) {
        const size_t end = level_end(search, first);

        if (end - first < HISTORY_LEAST_BUILDS ||
            !(try_split(search, first, end) || try_spell(search, first, end)))
            first = end;
    }
}

/* A first cut between several steps can leave two like levels side by side. */
static void join_like_levels(struct search *search)
{
    for (size_t first = 0, at = level_end(search, 0); at < search->count;
         at = level_end(search, first)) {
        if (at != search->terms.accepted &&
            !differ_enough(search, median_between(search, first, at),
                           median_between(search, at, level_end(search, at))))
            search->cut_p[at] = -1;
        else
            first = at;
    }
}

struct levels levels_find(const double *values, size_t count, struct level_terms terms)
{
    ASSERT(count > 0 && terms.accepted < count);

    double *space = memory_new(4 * count, sizeof *space);
    struct search search = {.terms = terms,
                            .count = count,
                            .values = space,
                            .cleaned = space + count,
                            .scratch = space + 2 * count,
                            .cut_p = space + 3 * count,
                            .random = {SEED}};
    struct levels levels = {.items = memory_new(count, sizeof *levels.items),
                            .is_outlier = memory_new(count, sizeof *levels.is_outlier)};

    for (size_t i = 0; i < count; i++) {
        search.values[i] = terms.can_be_zero ? values[i] : log(values[i]);
        search.cut_p[i] = i == 0 || i == terms.accepted ? NAN : -1;
    }
    find_noise(&search);
    find_cuts(&search);
    join_like_levels(&search);
    levels.noise = search.noise;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = level_end(&search, first);

        const double median = median_between(&search, first, end);
        levels.items[levels.count++] =
            (struct level){first, terms.can_be_zero ? median : exp(median), search.cut_p[first]};
        for (size_t i = first; i < end; i++)
            levels.is_outlier[i] = is_far(&search, search.values[i], median);
    }
    free(space);
    return levels;
}

size_t levels_index_at(const struct levels *levels, size_t build)
{
    size_t index = levels->count - 1;

    while (levels->items[index].first > build)
        index--;
    return index;
}

bool levels_differ(const struct levels *levels, size_t index, struct level_terms terms)
{
    const double before = levels->items[index - 1].median, after = levels->items[index].median;
    const struct search search = {.terms = terms, .noise = levels->noise};

    return terms.can_be_zero ? differ_enough(&search, before, after)
                             : differ_enough(&search, log(before), log(after));
}

void levels_free(struct levels *levels)
{
    free(levels->items);
    free(levels->is_outlier);
    *levels = (struct levels){0};
}

/* The latest level, unless it came by a loss that was neither allowed nor accepted. Such a level
 * would let the loss pass as soon as it had lasted. */
static size_t find_standard(const struct levels *levels, struct level_terms terms,
                            double allowed_pct)
{
    size_t standard = 0;

    for (size_t i = 1; i < levels->count; i++) {
        const double before = levels->items[standard].median;
        const double loss = (terms.lower_is_better ? 1 : -1) * (levels->items[i].median - before);

        if (levels->items[i].first <= terms.accepted || loss <= before * allowed_pct / 100)
            standard = i;
    }
    return standard;
}

struct level_check levels_check_newest(const double *values, size_t count, struct level_terms terms,
                                       double allowed_pct)
{
    ASSERT(count > HISTORY_LEAST_BUILDS);

    struct levels history = levels_find(values, count - 1, terms);
    const size_t standard = find_standard(&history, terms, allowed_pct);
    const struct level level = history.items[standard];
    const size_t end = standard + 1 < history.count ? history.items[standard + 1].first : count - 1;
    struct level_check check = {.status = STATUS_INCONCLUSIVE,
                                .level = level,
                                .loss_first = end < count - 1 ? end : 0,
                                .noise = history.noise};
    /* The level is a median of few builds, and has noise of its own. */
    const double noise = history.noise * (terms.can_be_zero ? 1 : level.median) *
                         sqrt(1 + M_PI_2 / (double)(end - level.first));
    const double loss = (terms.lower_is_better ? 1 : -1) * (values[count - 1] - level.median);
    const double allowed = level.median * (allowed_pct / 100 + 1e-9);

    if (loss + noise <= allowed)
        check.status = STATUS_OK;
    else if (loss > allowed && loss > FAILING_NOISES * noise)
        check.status = STATUS_FAILED;
    levels_free(&history);
    return check;
}
