#include "core/cause/presenter.h"

#include <math.h>

/* In rows. A sample can fall between a frame's writes, or just after its rows were read. */
#define MISFIT_SLACK 2
#define CLEARLY_WORSE 2 /* times the best */

/*
 * By how many rows a thread's writes are off, if it makes the same number for each row. An audio
 * thread writes by the clock, also during a hitch. INFINITY if it mostly writes nothing as rows
 * come.
 */
static double misfit_of(const struct sample_counts *writes, const struct sample_counts *rows)
{
    double ratios[PRESENTER_SAMPLES], row_sum = 0, misfit = 0;
    size_t count = 0;

    for (size_t i = 0; i < PRESENTER_SAMPLES; i++) {
        if (rows->items[i] > 0)
            ratios[count++] = (double)writes->items[i] / rows->items[i];
        row_sum += rows->items[i];
    }

    const double ratio = count > 0 ? median_of(ratios, count) : 0;
    if (ratio <= 0)
        return INFINITY;
    /* A burst of other writes counts for no more than one usual sample. */
    for (size_t i = 0; i < PRESENTER_SAMPLES; i++)
        misfit += fmin(fabs(writes->items[i] / ratio - rows->items[i]), row_sum / (double)count);
    return misfit;
}

int32_t presenter_choose(const struct writing_thread *threads, size_t count,
                         const struct sample_counts *rows, int32_t chosen)
{
    const struct writing_thread *busiest = NULL;
    double least = INFINITY;

    for (size_t i = 0; i < count; i++)
        least = fmin(least, misfit_of(&threads[i].writes, rows));
    if (isinf(least))
        return chosen;
    for (const struct writing_thread *thread = threads; thread < threads + count; thread++) {
        if (misfit_of(&thread->writes, rows) > CLEARLY_WORSE * least + MISFIT_SLACK)
            continue;
        if (thread->id == chosen)
            return chosen;
        if (busiest == NULL || thread->run_ns > busiest->run_ns)
            busiest = thread;
    }
    ASSERT(busiest != NULL);
    return busiest->id;
}
