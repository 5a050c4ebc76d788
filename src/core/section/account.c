#include "core/section/account.h"

#include <stdlib.h>
#include <string.h>

/* If less than this would be left, nothing is set aside by its kind. */
#define COUNTED_LEAST_NS NS_PER_S
/* If loads and stalls are so many times the rest, they are what the run is like. */
#define LOADING_MOST_RATIO 3

static size_t count_retired(const struct account *account)
{
    return account->ledger != NULL ? account->ledger->count : 0;
}

const struct section *account_section(const struct account *account, size_t index)
{
    ASSERT(index < account->count);
    if (account->ledger != NULL && index < account->ledger->count)
        return &account->ledger->sections[index].section;
    return &account->plan.sections[index - count_retired(account)];
}

size_t account_find(const struct account *account, int64_t end_ns)
{
    size_t low = 0, high = account->count - 1;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (account_section(account, middle)->to_ns >= end_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct section *account_section_at(const struct account *account, int64_t end_ns)
{
    const struct section *section = account_section(account, account_find(account, end_ns));

    return account->unlisted > 0 && end_ns <= section->from_ns ? NULL : section;
}

double account_counted_share(const struct account *account, int64_t from_ns, int64_t to_ns)
{
    int64_t uncounted_ns = 0;

    for (size_t i = account_find(account, from_ns);
         account->set_aside.total_ns > 0 && i < account->count &&
         account_section(account, i)->from_ns < to_ns;
         i++) {
        const struct section *section = account_section(account, i);

        if (!section_counts(section))
            uncounted_ns += MAX(MIN(section->to_ns, to_ns) - MAX(section->from_ns, from_ns), 0);
    }
    return 1 - (double)uncounted_ns / (double)MAX(to_ns - from_ns, 1);
}

/* The same within the plan, which takes whatever has not been filed. */
static size_t find_planned(const struct account *account, int64_t end_ns)
{
    return MAX(account_find(account, end_ns), count_retired(account)) - count_retired(account);
}

/* Where a planned section's parts begin; for the plan's count, where the last one's end. */
static size_t first_part(const struct account *account, size_t planned)
{
    return account->pieces.first_parts[account->plan.first_pieces[planned]];
}

static void add_unfiled_hitches(const struct account *account, size_t planned,
                                enum series_kind kind, struct tally *tally)
{
    const struct hitch_list *list = &account->series[kind]->finder.list;
    const struct section *section = &account->plan.sections[planned];
    const size_t first = planned > 0 ? hitch_list_find(list, section->from_ns) : 0;
    const size_t end =
        planned + 1 < account->plan.count ? hitch_list_find(list, section->to_ns) : list->count;

    for (size_t i = MAX(first, list->filed); i < end; i++)
        tally_add_hitch(tally, kind, &list->items[i]);
}

static void add_planned(const struct account *account, size_t planned, struct tally *tally,
                        enum tally_depth depth)
{
    for (size_t i = first_part(account, planned); i < first_part(account, planned + 1); i++)
        tally_merge(tally, &account->pieces.parts[i]->tally, depth);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (account->series[kind] != NULL)
            add_unfiled_hitches(account, planned, kind, tally);
    for (size_t i = 0; i < account->stretch_count; i++)
        if (find_planned(account, account->stretches[i].middle_ns) == planned)
            tally_add_stretch(tally, &account->stretches[i]);
}

static void add_section(const struct account *account, size_t index, struct tally *tally)
{
    if (account->ledger == NULL || index >= account->ledger->count) {
        add_planned(account, index - count_retired(account), tally, TALLY_INTERVALS_TOO);
        return;
    }
    ASSERT(account->ledger->sections[index].tally != NULL);
    tally_merge(tally, account->ledger->sections[index].tally, TALLY_INTERVALS_TOO);
}

struct measures account_measure(const struct account *account, size_t index,
                                const struct percentiles *percentiles)
{
    struct tally_terms terms = account->terms;
    struct tally tally = {0};

    if (account->ledger != NULL && index < account->ledger->count &&
        account->ledger->sections[index].tally == NULL)
        return account->ledger->sections[index].measures;
    terms.percentiles = *percentiles;
    add_section(account, index, &tally);

    const struct measures measures = tally_measure(&tally, &terms);
    tally_free(&tally);
    return measures;
}

struct measures account_measure_named(const struct account *account, const char *name,
                                      bool with_guesses)
{
    struct tally tally = {0};

    for (size_t i = 0; i < account->count; i++) {
        const struct section *section = account_section(account, i);

        if (section_is_named(section, name, with_guesses))
            add_section(account, i, &tally);
    }

    const struct measures measures = tally_measure(&tally, &account->terms);
    tally_free(&tally);
    return measures;
}

static void decide_what_counts(struct account *account, const struct measure_options *measure)
{
    const struct selection *selection = &measure->selection;
    const struct ledger *ledger = account->ledger;
    struct section *const first = account->plan.sections, *const end = first + account->plan.count;
    int64_t counted_ns = ledger != NULL ? ledger->counted_by_default_ns : 0;
    uint32_t matched = ledger != NULL ? ledger->matched_picks : 0;

    if (ledger != NULL)
        account->set_aside = ledger->set_aside;
    for (const struct section *section = first; section < end; section++)
        counted_ns += section_counts_by_default(section) ? section_length_ns(section) : 0;
    for (struct section *section = first; section < end; section++) {
        const struct piece *part =
            account->pieces.parts[first_part(account, (size_t)(section - first))];

        memcpy(section->name, part->name, sizeof section->name);
        matched |=
            section_decide(section, (struct counting_rule){selection, measure->picks_only_play,
                                                           counted_ns < COUNTED_LEAST_NS});
        set_aside_add(&account->set_aside, section);
    }
    for (size_t i = selection->count; i-- > 0;)
        if ((matched >> i & 1) == 0)
            account->unmatched_pick = selection->picks[i];
}

static void add_up(struct account *account)
{
    struct tally sums[CLASS_COUNT] = {0};

    for (enum section_class class = 0; account->ledger != NULL && class < CLASS_COUNT; class ++)
        tally_merge(&sums[class], &account->ledger->tallies[class], TALLY_SUMS);
    for (size_t i = 0; i < account->plan.count; i++) {
        const size_t index = count_retired(account) + i;
        struct tally *own = &sums[section_class_of(&account->plan.sections[i])];

        add_planned(account, i, own, TALLY_SUMS);
        /* The step out of a frame that does not count does not count either. */
        if (index > 0 && !section_counts(account_section(account, index - 1)))
            tally_move_first_change(own, &account->pieces.parts[first_part(account, i)]->tally,
                                    &sums[CLASS_UNCOUNTED]);
    }

    const bool is_mostly_loading =
        sums[CLASS_LOADING].length_ns > LOADING_MOST_RATIO * sums[CLASS_ORDINARY].length_ns;
    for (enum section_class class = 0; class < CLASS_COUNT; class ++) {
        tally_merge(&account->every_sums, &sums[class], TALLY_SUMS);
        if (class != CLASS_UNCOUNTED)
            tally_merge(&account->counted_sums, &sums[class], TALLY_SUMS);
        if (class == CLASS_ORDINARY || (class == CLASS_LOADING && is_mostly_loading))
            tally_merge(&account->ordinary_sums, &sums[class], TALLY_SUMS);
        tally_free(&sums[class]);
    }
}

/* Little is set aside as a rule, so that is taken from the whole. */
static const struct histogram *count_histogram(struct account *account, enum series_kind kind)
{
    const struct histogram *whole = &account->series[kind]->histogram;

    if (account->counted_sums.series[kind].total.count == whole->total.count)
        return whole;

    struct histogram *own = account->own_histograms[kind] = histogram_copy(whole);
    if (account->ledger != NULL)
        tally_take_out_of(&account->ledger->tallies[CLASS_UNCOUNTED], kind, own);
    for (size_t planned = 0; planned < account->plan.count; planned++)
        for (size_t i = first_part(account, planned);
             !section_counts(&account->plan.sections[planned]) &&
             i < first_part(account, planned + 1);
             i++)
            tally_take_out_of(&account->pieces.parts[i]->tally, kind, own);
    return own;
}

static void weigh_samples(struct account *account)
{
    struct histogram *weighed =
        tally_weigh_samples(&account->counted_sums, account->histograms[SERIES_PRESENTED]);

    if (weighed == NULL)
        return;
    histogram_delete(account->own_histograms[SERIES_PRESENTED]);
    account->histograms[SERIES_PRESENTED] = account->own_histograms[SERIES_PRESENTED] = weighed;
}

static void list_hitches(struct account *account, enum series_kind kind, bool lists_all)
{
    const struct hitch_list *all = &account->series[kind]->finder.list;

    for (size_t i = lists_all ? 0 : all->count - MIN(all->count, HITCHES_RECENT); i < all->count;
         i++) {
        const struct hitch *hitch = &all->items[i];
        const bool is_retired = i < all->filed && account->ledger != NULL &&
                                hitch->worst_end_ns <= account->ledger->next_from_ns;

        if (is_retired ? !hitch->is_uncounted
                       : section_counts(
                             &account->plan.sections[find_planned(account, hitch->worst_end_ns)]))
            hitch_list_add(&account->hitches[kind], hitch);
    }
}

struct account *account_new(const struct sections *sections, const struct bottleneck *bottleneck,
                            const struct section_context *context)
{
    struct account *account = memory_new(1, sizeof *account);
    const struct histogram *wholes[SERIES_COUNT] = {0};

    account->ledger = sections->ledger;
    account->series = context->series;
    account->terms = context->terms;
    cutter_end(&sections->cutter, section_context_hitches(context), &account->pieces);
    account->plan = ledger_plan(account->ledger, account->pieces.traits, account->pieces.count);
    account->count = count_retired(account) + account->plan.count;
    account->unlisted = account_section(account, 0)->number - 1;
    account->stretch_count = bottleneck_rest(
        bottleneck, account->plan.sections[account->plan.count - 1].from_ns, account->stretches);
    decide_what_counts(account, context->measure);
    add_up(account);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        if (context->series[kind] == NULL)
            continue;
        wholes[kind] = &context->series[kind]->histogram;
        account->histograms[kind] = count_histogram(account, kind);
        list_hitches(account, kind, context->measure->keeps_hitches);
    }
    account->counted =
        tally_measure_with(&account->counted_sums, account->histograms, &account->terms);
    if (account->ordinary_sums.limit != NULL)
        account->counted.run = limit_tally_verdict(account->ordinary_sums.limit);
    account->every = account->counted;
    if (account->every_sums.rows > account->counted_sums.rows)
        account->every = tally_measure_with(&account->every_sums, wholes, &account->terms);
    if (account->terms.is_sampled && account->histograms[SERIES_PRESENTED] != NULL)
        weigh_samples(account);
    return account;
}

void account_free(struct account *account)
{
    if (account == NULL)
        return;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        histogram_delete(account->own_histograms[kind]);
        free(account->hitches[kind].items);
    }
    tally_free(&account->counted_sums);
    tally_free(&account->every_sums);
    tally_free(&account->ordinary_sums);
    section_plan_free(&account->plan);
    ended_pieces_free(&account->pieces);
    free(account);
}
