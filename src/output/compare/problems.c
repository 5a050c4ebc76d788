#include "output/compare/problems.h"

#include <string.h>

#include "output/format.h"

#define IN_FULL_MOST 5
#define LEFT_OUT_NAMED_MOST 4
#define SUBJECTS_COLUMNS 38

/* Worst first: what changes the result, what makes it unfair, what makes it unsure. */
static const struct problem {
    const char *code;
    const char *label; /* at most 32 characters */
    bool leaves_out;   /* so each is named in full too */
} problems[] = {
    {"other-program", "Run of another program set aside", true},
    {"unreadable-run", "Log that cannot be read", true},
    {"crashed-run", "Run that crashed twice", true},
    {"aborted-run", "Aborted run set aside", true},
    {"partial-run", "Run not whole, and left out", true},
    {"unmatched-logs", "Logs left out", true},
    {"doubtful-unit", "Unit is doubtful", false},
    {"impossible-frame", "Impossible frame", false},
    {"different-process", "Different programs", false},
    {"several-programs", "Unsure which program is the game", false},
    {"duplicate-run", "Run given twice", false},
    {"not-comparable", "Not comparable", false},
    {"dropped-frames", "Over 10% of frames not displayed", false},
    {"unfinished", "Unfinished", false},
    {"game-left-out", "No run of a game", false},
    {"unordered-builds", "Order of builds is doubtful", false},
    {"disturbed-run", "Disturbed run kept", true},
    {"different-basis", "Different frames are counted", false},
    {"different-sampling", "Sampled beside whole logs", false},
    {"different-frame-generation", "Seems to generate frames", false},
    {"uneven-presents", "Run that may generate frames", false},
    {"different-duration", "Runs differ in length", false},
    {"different-context", "Runs differ in a note", false},
    {"partial", "Frames cover only a part", false},
    {"gaps", "Gaps in a log", false},
    {"truncated", "Log was truncated", false},
    {"lost-datagrams", "Lost datagrams", false},
    {"streams-dropped", "Too many streams", false},
    {"skipped-rows", "Damaged rows skipped", false},
    {"no-such-series", "Series is missing", false},
    {"present-mode-changed", "Present mode changed", false},
    {"not-interleaved", "Not interleaved with baseline", false},
    {"assumed-baseline", "Baseline was assumed", true},
    {"outlier", "Run over 3% from its median", false},
    {"not-gpu-bound", "Both capped or CPU-bound", false},
    {"above-cap", "Both above the cap", false},
    {"no-spread", "Runs have no spread", false},
    {"different-latency", "Another kind of latency", false},
    {"sampled", "Sampled log", false},
    {"display-times", "Faulty display times", false},
    {"repeated-run", "Run was repeated", false},
    {"short", "Under 100 frames", false},
    {"few-runs", "Fewer than 3 runs", false},
    {"short-runs", "Runs under 60 s", false},
    {NULL, "Other", false},
};

static const struct problem *problem_of(const char *code)
{
    const struct problem *problem = problems;

    while (problem->code != NULL && strcmp(problem->code, code) != 0)
        problem++;
    return problem;
}

/* As many whole subjects as fit in the line, and always the first. */
static void add_row(struct table *table, const struct problem *problem,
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
    table_addf(table, "%zu", subjects->count);
    table_addf(table, "%s%s", where.text, named < subjects->count ? "; …" : "");
}

static void add_problem(struct table *table, struct messages *in_full,
                        const struct problem *problem, const struct messages *warnings)
{
    struct strings subjects = {0};
    size_t count = 0;

    for (size_t i = 0; i < warnings->count; i++) {
        const struct message *warning = &warnings->items[i];

        if (problem_of(warning->code) != problem)
            continue;
        if (problem->leaves_out)
            strings_add(&subjects, warning->subject);
        else
            strings_add_once(&subjects, warning->subject);
        if (warnings->count <= IN_FULL_MOST ||
            (problem->leaves_out && count++ < LEFT_OUT_NAMED_MOST))
            messages_append(in_full, warning);
    }
    if (subjects.count > 0)
        add_row(table, problem, &subjects);
    strings_free(&subjects);
}

void problems_put(struct page *page, const struct messages *warnings)
{
    struct table table = table_with_header("Problem|cases|where");
    struct messages in_full = {0};

    table.left_columns = 1U << 2;
    table.wraps = true;
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        add_problem(&table, &in_full, &problems[i], warnings);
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
