/* The far end of the data flow, for fuzzers to push whatever they decoded through. */
#ifndef FRAMETAIL_TESTS_FUZZ_OUTPUTS_H
#define FRAMETAIL_TESTS_FUZZ_OUTPUTS_H

#include "core/monitor.h"

/* libFuzzer's entry point. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct monitor *fuzz_monitor(void);
/* Write every kind of output, abort if any holds a control character, and free the monitor. */
void fuzz_outputs(struct monitor *monitor);

#endif
