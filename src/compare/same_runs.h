/* Finding a run that is given more than once. */
#ifndef FRAMETAIL_COMPARE_SAME_RUNS_H
#define FRAMETAIL_COMPARE_SAME_RUNS_H

#include "compare/runs.h"

/* For each run, the index of the first among others that is the same run: the same file, or in one
 * game a copy of it frame for frame. It is the count of the others for none. The caller frees them.
 */
size_t *same_runs_find(const struct comparison_terms *terms, const struct run_list *runs,
                       const struct run_list *others);

#endif
