/* The lines of a recording that hold what the probe found: "#cause" and "#load". */
#ifndef FRAMETAIL_FORMATS_RECORDING_PROBE_H
#define FRAMETAIL_FORMATS_RECORDING_PROBE_H

#include "core/sink.h"
#include "sources/decode/row.h"

/* In both, the origin is the cell after the line's name. */
#define PROBE_ORIGIN_COLUMN 1

/* Write the cells after that name, each followed by a comma, and return their length. */
size_t recording_write_probe(char *out, size_t size, const struct log_event *event);
/* False if the line makes no sense, as one from a later version may not. */
bool recording_read_cause(const struct row *row, struct cause_report *report);
bool recording_read_load(const struct row *row, struct load_report *report);

#endif
