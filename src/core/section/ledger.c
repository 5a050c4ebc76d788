#include "core/section/ledger.h"

#include <stdlib.h>
#include <string.h>

/*
 * What is usual in a run is known only once its opening menu is outweighed. So a section is retired
 * only after it is followed by this much and twice its own length, unless memory demands it.
 */
#define RETIRE_AFTER_NS (900 * NS_PER_S)
#define RETIRE_OLD_FROM_BYTES ((size_t)512 << 10)
#define RETIRE_ANY_FROM_BYTES ((size_t)3 << 20)
#define PIECES_MOST 256
#define HITCHES_FORGOTTEN_AT_ONCE 24

enum section_class section_class_of(const struct section *section)
{
    if (!section_counts(section))
        return CLASS_UNCOUNTED;
    return section_kind_info[section->kind].is_loading ? CLASS_LOADING : CLASS_ORDINARY;
}

const struct hitch_list *section_context_hitches(const struct section_context *context)
{
    static const struct hitch_list none;
    const struct series *series = context->series[context->basis];

    return series != NULL ? &series->finder.list : &none;
}

struct section_plan ledger_plan(const struct ledger *ledger, const struct traits *pieces,
                                size_t count)
{
    const struct section_plan plan =
        section_plan_of(pieces, count, ledger != NULL ? &ledger->usual : NULL);

    for (size_t i = 0; i < plan.count; i++)
        plan.sections[i].number = (ledger != NULL ? ledger->retired : 0) + i + 1;
    if (ledger != NULL)
        plan.sections[0].from_ns = ledger->next_from_ns;
    return plan;
}

/* Add hitches to the tallies of their pieces: those up to a moment, but for the latest so many. */
static void file_hitches(const struct cutter *cutter, const struct section_context *context,
                         int64_t until_ns, size_t spared)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        if (context->series[kind] == NULL)
            continue;

        struct hitch_finder *finder = &context->series[kind]->finder;
        struct hitch_list *list = &finder->list;
        for (; list->filed < finder->settled && list->filed + spared < list->count &&
               list->items[list->filed].worst_end_ns <= until_ns;
             list->filed++)
            tally_add_hitch(cutter_tally_at(cutter, list->items[list->filed].worst_end_ns), kind,
                            &list->items[list->filed]);

        const size_t old = MIN(list->filed, list->count - MIN(list->count, HITCHES_RECENT));
        if (!context->measure->keeps_hitches && old >= HITCHES_FORGOTTEN_AT_ONCE)
            hitch_finder_forget(finder, old);
    }
}

static void free_retired(struct retired_section *retired)
{
    if (retired->tally != NULL)
        tally_free(retired->tally);
    free(retired->tally);
}

static struct ledger *own_ledger(struct sections *sections)
{
    struct ledger *shared = sections->ledger;

    if (shared == NULL)
        return sections->ledger = memory_new(1, sizeof *shared);
    if (shared->sharers == 0)
        return shared;
    shared->sharers--;

    struct ledger *own = memory_copy(shared, 1, sizeof *shared);
    own->sharers = 0;
    own->sections = memory_copy(shared->sections, shared->capacity, sizeof *shared->sections);
    for (size_t i = 0; i < own->count; i++) {
        own->sections[i].tally = memory_copy(own->sections[i].tally, 1, sizeof(struct tally));
        if (own->sections[i].tally != NULL)
            tally_unshare(own->sections[i].tally);
    }
    for (enum section_class class = 0; class < CLASS_COUNT; class ++)
        tally_unshare(&own->tallies[class]);
    return sections->ledger = own;
}

static void list_retired(struct ledger *ledger, const struct retired_section *retired)
{
    if (ledger->count == RETIRED_LISTED_MOST) {
        const size_t unlisted = RETIRED_LISTED_MOST / 10;

        for (size_t i = 0; i < unlisted; i++)
            free_retired(&ledger->sections[i]);
        ledger->count -= unlisted;
        memmove(ledger->sections, ledger->sections + unlisted, ledger->count * sizeof *retired);
    }
    ledger->sections =
        memory_grow(ledger->sections, ledger->count, &ledger->capacity, sizeof *retired);
    ledger->sections[ledger->count++] = *retired;
    ledger->retired++;
}

static void flag_uncounted_hitches(const struct section_context *context,
                                   const struct section *section)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        if (context->series[kind] == NULL)
            continue;

        const struct hitch_list *list = &context->series[kind]->finder.list;
        for (size_t i = hitch_list_find(list, section->from_ns);
             i < list->filed && list->items[i].worst_end_ns <= section->to_ns; i++)
            list->items[i].is_uncounted = true;
    }
}

/* It takes the piece's tally over. */
static void retire(struct ledger *ledger, struct section section, struct piece *piece,
                   const struct section_context *context)
{
    memcpy(section.name, piece->name, sizeof section.name);
    ledger->matched_picks |=
        section_decide(&section, (struct counting_rule){&context->measure->selection,
                                                        context->measure->picks_only_play, false});
    ledger->counted_by_default_ns +=
        section_counts_by_default(&section) ? section_length_ns(&section) : 0;
    set_aside_add(&ledger->set_aside, &section);
    if (!section_counts(&section))
        flag_uncounted_hitches(context, &section);

    struct retired_section retired = {section, tally_measure(&piece->tally, &context->terms), NULL};
    tally_merge(&ledger->tallies[section_class_of(&section)], &piece->tally,
                section_counts(&section) ? TALLY_SUMS : TALLY_INTERVALS_TOO);
    if (ledger->count > 0 && !section_counts(&ledger->sections[ledger->count - 1].section))
        tally_move_first_change(&ledger->tallies[section_class_of(&section)], &piece->tally,
                                &ledger->tallies[CLASS_UNCOUNTED]);
    if (context->measure->keeps_sections)
        retired.tally = memory_copy(&piece->tally, 1, sizeof piece->tally);
    else
        tally_free(&piece->tally);
    list_retired(ledger, &retired);
}

/* Merge some pieces into the last of them. */
static struct piece *gather(struct cutter *cutter, size_t first, size_t last)
{
    struct tally all = cutter->pieces[first].tally;

    cutter->pieces[first].tally = (struct tally){0};
    for (size_t i = first + 1; i <= last; i++) {
        tally_merge(&all, &cutter->pieces[i].tally, TALLY_INTERVALS_TOO);
        tally_free(&cutter->pieces[i].tally);
    }
    cutter->pieces[last].tally = all;
    return &cutter->pieces[last];
}

/* Retire the sections before a piece. Its own section so far is merged into it, and keeps its kind.
 */
static void retire_before(struct sections *sections, const struct section_plan *plan, size_t piece,
                          const struct section_context *context)
{
    struct cutter *cutter = &sections->cutter;
    struct ledger *ledger = own_ledger(sections);
    struct traits *first = &cutter->row.items[piece];
    size_t index = 0;

    file_hitches(cutter, context, first->from_ns, 0);
    for (; plan->first_pieces[index + 1] <= piece; index++)
        retire(ledger, plan->sections[index],
               gather(cutter, plan->first_pieces[index], plan->first_pieces[index + 1] - 1),
               context);
    gather(cutter, plan->first_pieces[index], piece);
    for (size_t i = 0; i < piece; i++)
        usual_add(&ledger->usual, &cutter->row.items[i]);
    ledger->next_from_ns = plan->sections[index].from_ns;
    first->is_fixed = true;
    first->fixed_kind = plan->sections[index].kind;
    first->is_unfocused |= plan->sections[index].is_known;
    cutter_forget(cutter, piece);
}

/* The last piece that lies far enough back, or 0. */
static size_t find_last_old(const struct row_of_pieces *row, const struct section_plan *plan)
{
    const int64_t now_ns = row->items[row->placed - 1].to_ns;
    size_t last = 0;

    for (size_t i = 0, index = 0; i + 1 < row->placed; last = i++) {
        const int64_t end_ns = row->items[i].to_ns;

        index += plan->first_pieces[index + 1] == i;
        if (now_ns - end_ns <
            RETIRE_AFTER_NS + 2 * MIN(end_ns - plan->sections[index].from_ns, RETIRE_AFTER_NS))
            break;
    }
    return last;
}

static void relieve(struct sections *sections, const struct section_context *context)
{
    const struct row_of_pieces *row = &sections->cutter.row;
    const size_t bytes = cutter_bytes(&sections->cutter);
    const bool is_full = bytes > RETIRE_ANY_FROM_BYTES || row->placed > PIECES_MOST;

    if (row->placed < 3 ||
        (!is_full && (bytes < RETIRE_OLD_FROM_BYTES ||
                      row->items[row->placed - 1].to_ns - row->items[1].to_ns < RETIRE_AFTER_NS)))
        return;

    struct section_plan plan = ledger_plan(sections->ledger, row->items, row->placed);
    const size_t old = find_last_old(row, &plan);
    const size_t piece = is_full ? MAX(old, row->placed / 3) : old;
    if (piece > 0)
        retire_before(sections, &plan, piece, context);
    section_plan_free(&plan);
}

void sections_review(struct sections *sections, const struct section_context *context)
{
    const struct row_of_pieces *row = &sections->cutter.row;
    const size_t before = row->placed;

    cutter_place(&sections->cutter, section_context_hitches(context));
    if (row->placed > 0)
        file_hitches(&sections->cutter, context, row->items[row->placed - 1].to_ns, HITCHES_RECENT);
    if (row->placed > before)
        relieve(sections, context);
}

size_t sections_bytes(const struct sections *sections)
{
    const struct ledger *ledger = sections->ledger;
    size_t bytes = cutter_bytes(&sections->cutter);

    if (ledger != NULL)
        bytes += (sizeof *ledger + ledger->capacity * sizeof *ledger->sections +
                  tally_bytes(&ledger->tallies[CLASS_UNCOUNTED])) /
                 (ledger->sharers + 1);
    return bytes;
}

void sections_unshare(struct sections *sections)
{
    cutter_unshare(&sections->cutter);
    if (sections->ledger != NULL)
        sections->ledger->sharers++;
}

void sections_free(struct sections *sections)
{
    struct ledger *ledger = sections->ledger;

    cutter_free(&sections->cutter);
    if (ledger == NULL || ledger->sharers-- > 0)
        return;
    for (size_t i = 0; i < ledger->count; i++)
        free_retired(&ledger->sections[i]);
    for (enum section_class class = 0; class < CLASS_COUNT; class ++)
        tally_free(&ledger->tallies[class]);
    free(ledger->sections);
    free(ledger);
}
