/* The verdict on a whole test: on which program, and on how much evidence. */
#ifndef FRAMETAIL_CORE_GATE_GATE_CONCLUSION_H
#define FRAMETAIL_CORE_GATE_GATE_CONCLUSION_H

#include "core/gate/gate.h"
#include "core/gate/gate_sink.h"

/* How a test went, apart from its frames. All zeros is a log that was read whole. */
struct test_course {
    int64_t duration_ns; /* that was asked for by the clock, or 0 */
    bool is_live;        /* frames came as they were made, so the rest applies */
    bool time_is_up;
    bool ended_in_order;       /* and not because something hung */
    int64_t ended_ns;          /* by the test's clock */
    int64_t written_ns;        /* no frame is newer than this */
    const char *doubt;         /* why the frames are not the whole run, or NULL */
    const char *why_no_frames; /* or NULL */
};

/* The result points into the test and the course. */
struct gate_result gate_conclude(struct gate_sink *test, const struct gate *gate,
                                 struct display_options display, const struct test_course *course);

#endif
