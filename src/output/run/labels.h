/* Short labels for logs: the parts of each path that tell it from the others. */
#ifndef FRAMETAIL_OUTPUT_RUN_LABELS_H
#define FRAMETAIL_OUTPUT_RUN_LABELS_H

#include "base/text_index.h"

/* What some paths have in common. */
struct log_labels {
    size_t shared_length;              /* of the start that all have */
    struct text_index names_in_all;    /* of folders, with their slashes on both sides */
    struct text_index crowded_folders; /* those that hold several of the logs */
};

struct log_labels log_labels_of(const struct strings *paths);
/* The path is one of them. */
void log_label(char *out, size_t size, const char *path, const struct log_labels *labels);
void log_labels_free(struct log_labels *labels);

#endif
