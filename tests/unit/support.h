/* What the unit tests share. */
#ifndef FRAMETAIL_TESTS_UNIT_SUPPORT_H
#define FRAMETAIL_TESTS_UNIT_SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"
#include "core/monitor.h"
#include "core/snapshot.h"
#include "os/system.h"

#define RUN_TESTS(...)                                    \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        system_prepare();                                 \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

/* Unlike cmocka's own, this fails on NAN. */
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

/* A monitor with a 30 s window. */
struct monitor *new_monitor(void);
struct stream_id id_of(const char *process, int64_t pid);
/* A presented frame. The busy time may be NAN. */
struct frame frame_of(double ms, double gpu_busy_ms);
void add_frames(struct monitor *monitor, size_t count, double ms);
void add_frame(struct monitor *monitor, struct frame frame);
struct snapshot main_snapshot(const struct monitor *monitor);
/* All that a monitor shows, as JSON that the caller frees. */
char *describe(const struct monitor *monitor);

/* The bytes of a file in tests/fixtures. They last until the next call. */
struct span read_fixture(const char *name);
/* Decode bytes that come in two parts, cut at an offset. */
void decode(struct sink sink, struct span bytes, size_t cut);

#endif
