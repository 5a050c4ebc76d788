#include "compare/same_runs.h"

#include <stdlib.h>

/* Whether two readings of one run count some of the same frames. */
static bool share_a_section(const struct run_record *a, const struct run_record *b)
{
    for (size_t i = 0; i < MIN(a->section_count, b->section_count); i++)
        if (section_counts(&a->sections[i]) && section_counts(&b->sections[i]))
            return true;
    return false;
}

static bool is_same_run(const struct comparison_terms *terms, const struct recorded_run *a,
                        const struct recorded_run *b)
{
    const struct run_record *own = a->record, *other = b->record;

    if (terms->is_of_sections && a->configuration != b->configuration)
        return own->identity == other->identity && share_a_section(own, other);
    return (own->identity != 0 && own->identity == other->identity) ||
           (!terms->is_bench && own->digest != 0 && own->digest == other->digest &&
            span_equals_ignoring_case(span_of(a->game), b->game));
}

/* Runs that are the same have one of their keys in common. */
struct keys {
    uint64_t items[2];
    size_t count;
};

static struct keys keys_of(const struct comparison_terms *terms, const struct recorded_run *run)
{
    const struct run_record *record = run->record;
    struct keys keys = {0};

    if (record->identity != 0 || terms->is_of_sections)
        keys.items[keys.count++] = record->identity;
    if (record->digest != 0 && !terms->is_bench)
        keys.items[keys.count++] = record->digest + run->game_index;
    return keys;
}

struct keyed_run {
    uint64_t key;
    size_t index;
};

/* In the order of their keys, and then of their runs. */
struct keyed_runs {
    const struct run_list *runs;
    struct keyed_run *items;
    size_t count;
};

static int by_key(const void *left, const void *right)
{
    const struct keyed_run *a = left, *b = right;

    if (a->key != b->key)
        return a->key > b->key ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static struct keyed_runs sort_by_key(const struct comparison_terms *terms,
                                     const struct run_list *runs)
{
    struct keyed_runs keyed = {runs, memory_new(2 * runs->count, sizeof *keyed.items), 0};

    for (size_t i = 0; i < runs->count; i++) {
        const struct keys keys = keys_of(terms, &runs->items[i]);

        for (size_t k = 0; k < keys.count; k++)
            keyed.items[keyed.count++] = (struct keyed_run){keys.items[k], i};
    }
    qsort(keyed.items, keyed.count, sizeof *keyed.items, by_key);
    return keyed;
}

static size_t find_with_key(const struct comparison_terms *terms, const struct keyed_runs *keyed,
                            const struct recorded_run *run, uint64_t key)
{
    size_t first = 0;

    for (size_t end = keyed->count; first < end;) {
        const size_t middle = first + (end - first) / 2;

        if (keyed->items[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < keyed->count && keyed->items[i].key == key; i++)
        if (is_same_run(terms, run, &keyed->runs->items[keyed->items[i].index]))
            return keyed->items[i].index;
    return keyed->runs->count;
}

size_t *same_runs_find(const struct comparison_terms *terms, const struct run_list *runs,
                       const struct run_list *others)
{
    const struct keyed_runs keyed = sort_by_key(terms, others);
    size_t *firsts = memory_new(runs->count, sizeof *firsts);

    for (size_t i = 0; i < runs->count; i++) {
        const struct keys keys = keys_of(terms, &runs->items[i]);

        firsts[i] = others->count;
        for (size_t k = 0; k < keys.count; k++) {
            const size_t first = find_with_key(terms, &keyed, &runs->items[i], keys.items[k]);

            firsts[i] = MIN(firsts[i], first);
        }
    }
    free(keyed.items);
    return firsts;
}
