#include "compare/review_limits.h"

/* Each finding is that of the worst run. */
static void judge_runs(const struct review *review, size_t configuration,
                       struct limit_finding *findings)
{
    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++) {
        if (run->configuration != configuration || run->exclusion != EXCLUSION_NONE)
            continue;
        for (size_t i = 0; i < review->limits.count; i++)
            if (finding_tally_add(&findings[i].worst, &run->record->statements.findings[i]))
                findings[i].run = run;
    }
}

void review_judge_limits(struct review *review)
{
    const size_t count = review->limits.count;

    review->limit_findings =
        memory_new(count * review->names.count, sizeof *review->limit_findings);
    for (size_t i = 0; count > 0 && i < review->names.count; i++) {
        struct limit_finding *findings = review->limit_findings + review->limit_finding_count;
        const char *doubt = review_why_not_whole(review, i);

        if (i == review->baseline && !review->lacks_baseline)
            continue;
        judge_runs(review, i, findings);
        for (size_t k = 0; k < count; k++) {
            findings[k].configuration = i;
            finding_tally_doubt(&findings[k].worst, review->limits.requirements[k], doubt);
            review->status = status_graver(review->status, findings[k].worst.finding.status);
        }
        review->limit_finding_count += count;
    }
}
