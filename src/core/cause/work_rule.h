/*
 * The rule that names a slow frame by the work that the Vulkan layer or PresentMon timed in it.
 *
 * Creating pipelines explains a frame if it covers half of the frame's excess, and the game had to
 * wait for it. That is so on a thread that draws. Another thread must have begun with the frame,
 * have finished shortly before its present, and rest afterwards. Where threads are not told apart,
 * the work must have ended with the frame, and begun at most a few frames before it.
 */
#ifndef FRAMETAIL_CORE_CAUSE_WORK_RULE_H
#define FRAMETAIL_CORE_CAUSE_WORK_RULE_H

#include "core/sink.h"

#define WORK_THREADS_MAX 32
#define WORK_USUAL_FRAMES 9
#define WORK_ALL_THREADS UINT64_MAX /* in place of a thread, for the work of a whole process */

/* What one thread did between two presents. */
struct thread_work {
    uint64_t thread;
    char name[TASK_NAME_SIZE];
    uint64_t pipelines, submits;
    int64_t creating_ns, allocating_ns;
    int64_t quiet_ns; /* from the end of its creating to the present; 0 if it was still at it */
};

struct frame_work {
    int64_t interval_ns, excess_ns; /* the excess is 0 unless the frame is slow */
    uint64_t presenter;
    /* The frames on time that led up to it, in a row, in which all threads' work is counted. */
    struct lead_in {
        uint64_t busy_frames, pipelines;
    } lead_in;
    size_t count;
    struct thread_work threads[WORK_THREADS_MAX];
};

/* All zeros has seen nothing. A frame is judged once the next has come. */
struct work_judge {
    struct frame_work frames[3]; /* by their numbers */
    uint64_t number;             /* of the frame that is being drawn */
    int64_t intervals_ns[WORK_USUAL_FRAMES];

    /* Frames in a row that have one cause are one hitch. Its kind is not probed if there is none.
     */
    struct cause_report open;
    int64_t open_excess_ns, unexplained_ns; /* of its frames with a cause, and of those without */
};

void work_judge_add_work(struct work_judge *judge, const struct thread_work *work);
/* Call it after the sink has had the frame. It sends EVENT_CAUSE and EVENT_BYSTANDER. */
void work_judge_add_frame(struct work_judge *judge, int64_t interval_ns, uint64_t presenter,
                          const struct sink *sink, const char *origin);
/* No frame follows on the latest, so judge it and start afresh. */
void work_judge_finish(struct work_judge *judge, const struct sink *sink, const char *origin);

#endif
