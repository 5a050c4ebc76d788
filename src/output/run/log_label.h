/* A short name for one of several logs. */
#ifndef FRAMETAIL_OUTPUT_RUN_LOG_LABEL_H
#define FRAMETAIL_OUTPUT_RUN_LOG_LABEL_H

#include "base/lists.h"

/* The parts of its path that tell it from the others. The path is one of them. */
void log_label(char *out, size_t size, const char *path, const struct strings *all);

#endif
