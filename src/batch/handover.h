/* A sink that passes everything on to another, in the same order, on a thread of its own. So a log
 * is decoded and counted at the same time. */
#ifndef FRAMETAIL_BATCH_HANDOVER_H
#define FRAMETAIL_BATCH_HANDOVER_H

#include "core/sink.h"

struct handover;

/* Nothing else may use what is behind `next` until the handover is finished. */
struct handover *handover_new(struct sink next);
struct sink handover_sink(struct handover *handover);
/* Wait until all has been passed on, and free it. NULL does nothing. */
void handover_finish(struct handover *handover);

#endif
