/* A run in the layout of MangoHud's log, which other tools read. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_MANGOHUD_H
#define FRAMETAIL_OUTPUT_EXPORT_MANGOHUD_H

#include <stdio.h>

#include "core/snapshot.h"

/* FlightlessSomething refuses a run with more. */
#define MANGOHUD_UPLOAD_ROWS_MAX 500000

/* The caller fills in the first two, and leaves the rest zero. */
struct mangohud_writer {
    FILE *out;
    const struct snapshot *snapshot;

    uint32_t columns; /* a bit for each value_kind */
    uint32_t readable;
    uint64_t rows;
    int64_t now_ns;     /* on the run's clock */
    int64_t elapsed_ns; /* on that of the file */
    struct frame readings;
    int64_t readings_ns;
};

/* Write the header. The sink takes an excerpt on the run's clock. */
struct sink mangohud_begin(struct mangohud_writer *writer);

#endif
