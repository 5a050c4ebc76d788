/* Finding the builds and their logs under the operands of trend. */
#ifndef FRAMETAIL_BATCH_BUILD_FINDING_H
#define FRAMETAIL_BATCH_BUILD_FINDING_H

#include "base/lists.h"
#include "sources/loader.h"

/* A log, or something that shows that one is missing. */
struct found_run {
    char *path;
    char *top;   /* the path of its build; empty where a note names the builds */
    char *build; /* that build's name */
    char *place; /* its path under the build's, without the ending */
    char *fault; /* why there is no log to read, or NULL */
};

/* All zeros is none. */
struct found_builds {
    struct found_run *items;
    size_t count, capacity;
    struct strings paths; /* of those without a fault, in the same order */
};

struct build_search {
    struct column_choice column;
    bool is_by_note;
    const char *charts_folder; /* which is no build; or NULL */
};

/* A log or a launch is one build, and any other folder holds builds. The operand may be @N. */
bool builds_find(struct found_builds *found, const char *operand, struct build_search search,
                 struct error *error);
void found_builds_free(struct found_builds *found);

/* With its dot, and without ".gz"; empty if the last name has none. */
struct span path_ending(const char *path);

#endif
