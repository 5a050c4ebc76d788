/* Adds to a recording what its log does not say: the date, the machine, --skip and --until. */
#ifndef FRAMETAIL_SINKS_ANNOTATOR_H
#define FRAMETAIL_SINKS_ANNOTATOR_H

#include "core/metadata.h"
#include "core/options.h"

#define ANNOTATED_ORIGINS_MAX 64

/* The caller fills in the first four, and leaves the rest zero. */
struct annotator {
    struct sink out;
    const struct measure_options *measure; /* a monitor's, which may take a log's own limits */
    bool (*is_local)(void *context);       /* whether the log that begins is from this machine */
    void *context;

    struct metadata notes;                   /* all that have been passed on */
    uint64_t origins[ANNOTATED_ORIGINS_MAX]; /* hashes of the latest that have had frames */
    size_t origin_count;
};

struct sink annotator_sink(struct annotator *annotator);
void annotator_free(struct annotator *annotator);

#endif
