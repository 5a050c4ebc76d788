#include "output/compare/problems.h"

#include <string.h>

#include "base/text_index.h"
#include "output/format.h"

#define NAMED_MOST 3
#define SUBJECTS_COLUMNS 38

/* Worst first: what changes the result, what makes it unfair, what makes it unsure. */
static const struct problem {
    const char *code;
    const char *label; /* at most 32 characters */
    bool is_named;     /* the first few are given in full too, since they say what to do */
} problems[] = {
    {.code = "other-program", .label = "Run of another program set aside", .is_named = true},
    {.code = "unreadable-run", .label = "Log that cannot be read", .is_named = true},
    {.code = "crashed-run", .label = "Run that crashed twice", .is_named = true},
    {.code = "aborted-run", .label = "Aborted run set aside", .is_named = true},
    {.code = "partial-run", .label = "Run not whole, and left out", .is_named = true},
    {.code = "unmatched-logs", .label = "Logs left out", .is_named = true},
    {.code = "doubtful-unit", .label = "Unit is doubtful"},
    {.code = "impossible-frame", .label = "Impossible frame"},
    {.code = "different-process", .label = "Different programs"},
    {.code = "several-programs", .label = "Unsure which program is the game"},
    {.code = "duplicate-run", .label = "Run given twice"},
    {.code = "not-comparable", .label = "Not comparable", .is_named = true},
    {.code = "dropped-frames", .label = "Over 10% of frames not displayed"},
    {.code = "unfinished", .label = "Unfinished"},
    {.code = "game-left-out", .label = "No run of a game"},
    {.code = "unordered-builds", .label = "Order of builds is doubtful"},
    {.code = "disturbed-run", .label = "Disturbed run kept", .is_named = true},
    {.code = "different-basis", .label = "Different frames are counted"},
    {.code = "different-sampling", .label = "Sampled beside whole logs"},
    {.code = "different-frame-generation", .label = "Seems to generate frames"},
    {.code = "uneven-presents", .label = "Run that may generate frames"},
    {.code = "different-duration", .label = "Runs differ in length"},
    {.code = "different-context", .label = "Runs differ in a note"},
    {.code = "partial", .label = "Frames cover only a part"},
    {.code = "gaps", .label = "Gaps in a log"},
    {.code = "truncated", .label = "Log was truncated"},
    {.code = "lost-datagrams", .label = "Lost datagrams"},
    {.code = "streams-dropped", .label = "Too many streams"},
    {.code = "skipped-rows", .label = "Damaged rows skipped"},
    {.code = "no-such-series", .label = "Series is missing"},
    {.code = "present-mode-changed", .label = "Present mode changed"},
    {.code = "bad-pacing", .label = "Bad pacing under a cap"},
    {.code = "not-interleaved", .label = "Not interleaved with baseline"},
    {.code = "assumed-baseline", .label = "Baseline was assumed", .is_named = true},
    {.code = "outlier", .label = "Run over 3% from its median"},
    {.code = "not-gpu-bound", .label = "Both capped or CPU-bound"},
    {.code = "above-cap", .label = "Both above the cap"},
    {.code = "no-spread", .label = "Runs have no spread"},
    {.code = "different-latency", .label = "Another kind of latency"},
    {.code = "sampled", .label = "Sampled log"},
    {.code = "display-times", .label = "Faulty display times"},
    {.code = "repeated-run", .label = "Run was repeated"},
    {.code = "short", .label = "Under 100 frames"},
    {.code = "few-runs", .label = "Fewer than 3 runs"},
    {.code = "short-runs", .label = "Runs under 60 s"},
    {.label = "Other"},
};

static const struct problem *problem_of(const char *code)
{
    const struct problem *problem = problems;

    while (problem->code != NULL && strcmp(problem->code, code) != 0)
        problem++;
    return problem;
}

/* As many whole subjects as fit in the line, and always the first. */
static void add_row(struct table *table, const struct problem *problem, size_t cases,
                    const struct strings *subjects)
{
    struct sentence where = {""};
    size_t named = 0;

    for (; named < subjects->count; named++) {
        const int room =
            SUBJECTS_COLUMNS - text_width(where.text) - (named + 1 < subjects->count) * 3;

        if (named > 0 && 2 + text_width(subjects->items[named]) > room)
            break;
        SAY(where, "%s%s", where.text[0] != '\0' ? "; " : "", subjects->items[named]);
    }
    table_add(table, problem->label);
    table_addf(table, "%zu", cases);
    table_addf(table, "%s%s", where.text, named < subjects->count ? "; …" : "");
}

static void add_problem(struct table *table, struct messages *in_full,
                        const struct problem *problem, const struct messages *warnings,
                        size_t in_full_most)
{
    struct text_index subjects = {0};
    size_t count = 0;

    for (size_t i = 0; i < warnings->count; i++) {
        const struct message *warning = &warnings->items[i];

        if (problem_of(warning->code) != problem)
            continue;
        text_index_add(&subjects, warning->subject);
        if (++count <= (problem->is_named ? NAMED_MOST : 0) || warnings->count <= in_full_most)
            messages_append(in_full, warning);
    }
    if (count > 0)
        add_row(table, problem, problem->is_named ? count : subjects.texts.count, &subjects.texts);
    text_index_free(&subjects);
}

void problems_put(struct page *page, const struct messages *warnings, size_t in_full_most)
{
    struct table table = table_with_header("Problem|cases|where");
    struct messages in_full = {0};

    table.left_columns = 1U << 2;
    table.wraps = true;
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        add_problem(&table, &in_full, &problems[i], warnings, in_full_most);
    if (in_full.count < warnings->count) {
        page_heading(page, "Before you rely on this");
        page_table_kept(page, &table);
    }
    page_messages(page, "Warning", &in_full);
    if (in_full.count < warnings->count)
        page_paragraph(page, "--json has all %zu warnings in full.", warnings->count);
    page_gap(page);
    strings_free(&table.cells);
    messages_free(&in_full);
}
