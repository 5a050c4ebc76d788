#include "output/run/section_wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/metric.h"
#include "output/run/limit_wording.h"
#include "output/wording.h"

#define ROWS_MOST 12
#define LISTED_OF_MANY 8
#define NAMES_LISTED 8
#define BLEND_RATIO 2

struct sentence wording_section(const struct section *section)
{
    struct sentence words = {""};

    SAY(words, "%s", section->name);
    if (section->kind != SECTION_PART)
        SAY(words, "%s%s", section->name[0] != '\0' ? ", " : "",
            section_kind_info[section->kind].label);
    return words;
}

const char *wording_present_advice(const struct snapshot *snapshot)
{
    if (snapshot->has_frames && snapshot_last_section(snapshot)->kind != SECTION_PART)
        return "No advice in this section";
    return wording_advice(&snapshot->present);
}

static void say_time(struct sentence *words, int64_t length_ns, const char *phrase,
                     int64_t *left_ns)
{
    const char *link = *left_ns > length_ns ? ", " : " and ";

    if (length_ns == 0)
        return;
    SAY(*words, "%s%s %s", words->text[0] != '\0' ? link : "",
        format_duration(ns_to_s(length_ns)).text, phrase);
    *left_ns -= length_ns;
}

struct sentence wording_set_aside(const struct set_aside *set_aside)
{
    struct sentence words = {""};
    int64_t left_ns = set_aside->total_ns;

    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        say_time(&words, set_aside->by_kind_ns[kind], section_kind_info[kind].phrase, &left_ns);
    say_time(&words, set_aside->dropped_ns, "dropped in a replay", &left_ns);
    say_time(&words, set_aside->unpicked_ns, "that --section does not pick", &left_ns);
    return words;
}

static bool is_first_of_its_name(const struct account *account, size_t index)
{
    const char *name = account_section(account, index)->name;

    for (size_t i = 0; i < index; i++)
        if (strcmp(account_section(account, i)->name, name) == 0)
            return false;
    return name[0] != '\0';
}

struct sentence wording_unmatched_pick(const struct snapshot *snapshot)
{
    const struct account *account = snapshot->account;
    const uint64_t count = snapshot_last_section(snapshot)->number;
    struct sentence words = {""};
    char pick[SECTION_NAME_SIZE];
    size_t named = 0;

    text_clean(pick, sizeof pick, span_of(account->unmatched_pick));
    SAY(words, "no section matches \"%s\"; the run has %" PRIu64 " section%s", pick, count,
        text_plural(count));
    for (size_t i = 0; i < account->count; i++)
        if (is_first_of_its_name(account, i) && named++ < NAMES_LISTED)
            SAY(words, "%s\"%s\"", named == 1 ? ", named " : ", ",
                account_section(account, i)->name);
    if (named == 0)
        SAY(words, " and no names, so give a number");
    else if (named > NAMES_LISTED)
        SAY(words, " and %zu more", named - NAMES_LISTED);
    return words;
}

/* What the table gives of a section. */
struct row {
    const struct section *section;
    double avg_fps, low_fps, max_ms, hitches;
    const char *limit;
    bool is_listed;
};

/* The caller frees them. */
static struct row *measure_rows(const struct snapshot *snapshot)
{
    struct row *rows = memory_new(snapshot->account->count, sizeof *rows);

    for (size_t i = 0; i < snapshot->account->count; i++) {
        const struct snapshot own = snapshot_of_section(snapshot, i);
        const struct section *section = account_section(snapshot->account, i);
        const enum verdict verdict = own.run.evidence.verdict;
        const bool has_limit =
            verdict != VERDICT_UNKNOWN && !section_kind_info[section->kind].is_loading;

        rows[i] = (struct row){section,
                               metric_value(&own, METRIC_AVG_FPS),
                               metric_value(&own, METRIC_LOW_1),
                               metric_value(&own, METRIC_MAX_MS),
                               metric_value(&own, METRIC_HITCHES),
                               has_limit ? verdict_info[verdict].label : "",
                               false};
    }
    return rows;
}

/* Whether it counts, and is long enough for its rate to be a state of the game. */
static bool has_own_rate(const struct row *row)
{
    return section_class_of(row->section) == CLASS_ORDINARY && !isnan(row->avg_fps) &&
           2 * section_length_ns(row->section) >= HOLD_NS;
}

/* Of those rows; NULL if there is none. The sign is 1 for the fastest and -1 for the slowest. */
static struct row *find_extreme(struct row *rows, size_t count, int sign)
{
    struct row *found = NULL;

    for (struct row *row = rows; row < rows + count; row++)
        if (has_own_rate(row) && (found == NULL || sign * row->avg_fps > sign * found->avg_fps))
            found = row;
    return found;
}

struct sentence wording_blend(const struct snapshot *snapshot)
{
    struct sentence words = {""};

    if (snapshot_section_count(snapshot) < 2)
        return words;

    struct row *rows = measure_rows(snapshot);
    const struct row *slowest = find_extreme(rows, snapshot->account->count, -1),
                     *fastest = find_extreme(rows, snapshot->account->count, 1);
    if (slowest != NULL && fastest != NULL && fastest->avg_fps >= BLEND_RATIO * slowest->avg_fps)
        SAY(words,
            "These figures blend very different sections, from %s FPS (section %" PRIu64
            ") to %s (section %" PRIu64 ")%s.",
            format_fps(slowest->avg_fps).text, slowest->section->number,
            format_fps(fastest->avg_fps).text, fastest->section->number,
            snapshot->measure.selection.count == 0 ? "; --section picks one" : "");
    free(rows);
    return words;
}

/* The slowest and the fastest part, the worst frame that counts, and then the longest sections. */
static void choose_rows(struct row *rows, size_t count)
{
    struct row *chosen[] = {find_extreme(rows, count, -1), find_extreme(rows, count, 1), NULL};
    size_t listed = 0;

    for (struct row *row = rows; row < rows + count; row++)
        if (section_counts(row->section) && (chosen[2] == NULL || row->max_ms > chosen[2]->max_ms))
            chosen[2] = row;
    for (size_t i = 0; i < COUNT_OF(chosen); i++) {
        if (chosen[i] != NULL && !chosen[i]->is_listed) {
            chosen[i]->is_listed = true;
            listed++;
        }
    }
    for (; listed < (count <= ROWS_MOST ? count : LISTED_OF_MANY); listed++) {
        struct row *longest = NULL;

        for (struct row *row = rows; row < rows + count; row++)
            if (!row->is_listed && (longest == NULL || section_length_ns(row->section) >
                                                           section_length_ns(longest->section)))
                longest = row;
        ASSERT(longest != NULL);
        longest->is_listed = true;
    }
}

/* A section that is too short for a figure leaves its cell empty. */
static void add_figure(struct table *table, double value, struct short_text text)
{
    table_add(table, isnan(value) ? "" : text.text);
}

static void add_row(struct table *table, const struct snapshot *snapshot, const struct row *row)
{
    const struct section *section = row->section;

    table_addf(table, "%" PRIu64 " %s", section->number, wording_section(section).text);
    table_add(table, format_clock(ns_to_s(section->from_ns), 1).text);
    table_add(table, format_duration(ns_to_s(section_length_ns(section))).text);
    add_figure(table, row->avg_fps, format_fps(row->avg_fps));
    add_figure(table, row->low_fps, wording_low(snapshot, row->low_fps));
    add_figure(table, row->hitches, format_number(row->hitches, 0));
    table_add(table, section_counts(section) ? row->limit : section_omission_word(section));
}

static void say_unlisted(struct sentence *words, const struct row *rows, size_t count,
                         enum section_kind kind)
{
    int64_t length_ns = 0;
    size_t unlisted = 0;

    for (const struct row *row = rows; row < rows + count; row++) {
        if (!row->is_listed && row->section->kind == kind) {
            length_ns += section_length_ns(row->section);
            unlisted++;
        }
    }
    if (unlisted > 0)
        SAY(*words, "%s%zu %s (%s)", words->text[0] != '\0' ? ", " : "", unlisted,
            unlisted == 1 ? section_kind_info[kind].label : section_kind_info[kind].plural,
            format_duration(ns_to_s(length_ns)).text);
}

void section_table_put(struct page *page, const struct snapshot *snapshot)
{
    const size_t count = snapshot_section_count(snapshot);
    struct sentence rest = {""};

    if (count < 2)
        return;

    struct row *rows = measure_rows(snapshot);
    struct table table = table_with_header("Section|from|length|avg FPS|1% low|hitches|limit");
    table.left_columns = 1U << 6;
    choose_rows(rows, count);
    for (const struct row *row = rows; row < rows + count; row++)
        if (row->is_listed)
            add_row(&table, snapshot, row);
    page_gap(page);
    page_table(page, &table);
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        say_unlisted(&rest, rows, count, kind);
    if (rest.text[0] != '\0')
        page_paragraph(page, "Not in the table: %s. --json lists them.", rest.text);
    if (snapshot->account->unlisted > 0)
        page_paragraph(page, "The first %s sections are too far back to be listed.",
                       format_count(snapshot->account->unlisted).text);
    page_gap(page);
    free(rows);
}
