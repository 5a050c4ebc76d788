/* Successive builds, with no more of their runs than the figures, so that thousands take little
 * memory. */
#ifndef FRAMETAIL_COMPARE_BUILDS_H
#define FRAMETAIL_COMPARE_BUILDS_H

#include "compare/comparison.h"

/* The figures of some frames of a run. */
struct run_part_figures {
    enum frames_kind {
        FRAMES_COUNTED,
        FRAMES_EVERY, /* with what is set aside, for a gate */
        FRAMES_SECTION
    } kind;
    char *section; /* its name; else empty */
    double values[METRIC_SLOTS_MAX];
};

/* A log that could not be read is a run without parts. Every text is its own, and may be empty. */
struct build_run {
    char *file;
    char *place; /* its path under its build's, without the ending */
    char *program;
    char *game;           /* once build_games_name has been called */
    char *flaw;           /* why it is not whole */
    char *doubt;          /* why it is no evidence for the gated metrics */
    bool is_left_out;     /* of the figures, for its flaw */
    struct strings notes; /* keys and values by turns */
    double duration_s, frames;
    enum series_kind basis;
    enum value_kind latency_kind;
    bool is_sampled, generates;
    struct run_part_figures *parts;
    size_t part_count;
    struct finding *findings; /* one for each of --min and --max */
};

struct build {
    char *name;
    int64_t date_s; /* of its earliest run that has one; else 0 */
    struct build_run *runs;
    size_t run_count;
};

/* All zeros is none. */
struct builds {
    struct build *items;
    size_t count, capacity;
};

/* The builds move when another is added. */
void builds_add(struct builds *builds, const char *name);
/* The flaw is why the run is not whole, or empty. */
void build_add_run(struct build *build, const struct run_record *record, const char *place,
                   const char *flaw, const struct comparison_terms *terms, size_t limit_count);
void build_add_failure(struct build *build, const char *file, const char *place,
                       const char *reason);
/* The first run that has figures, or NULL. */
const struct build_run *build_first_run(const struct build *build);
/* The text of a run's note, or NULL. */
const char *build_run_note(const struct build_run *run, const char *key);

/* Each of these frees what it removes. */
void builds_remove(struct builds *builds, size_t index);
void build_remove_run(struct build *build, size_t index);
void build_run_remove_part(struct build_run *run, size_t index);
void builds_free(struct builds *builds);

#endif
