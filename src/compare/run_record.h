/* All that a comparison or a trend needs of a run, taken as soon as its log has been read. */
#ifndef FRAMETAIL_COMPARE_RUN_RECORD_H
#define FRAMETAIL_COMPARE_RUN_RECORD_H

#include "compare/run_figures.h"
#include "compare/run_sketch.h"
#include "compare/terms.h"
#include "core/gate/gate.h"

/* The sections of one name, together. */
struct named_figures {
    const char *name;
    bool with_guesses; /* as for section_is_named */
    struct run_figures figures;
};

/* What is said differently of a run once the user has declared that it generates frames. */
struct run_statements {
    const char *why_unknown[METRIC_COUNT + 1]; /* by the row of a metric */
    struct finding *findings;                  /* one for each of --min and --max */
    char *json_changes; /* the members of its JSON that differ, if there is that; or NULL */
};

/* It owns all that it points to, and nothing in it points into a monitor. */
struct run_record {
    char *name;    /* the file, safe to show */
    char *program; /* NULL where the log does not tell */
    char *doubt;   /* why it is no evidence in a gate, or NULL */
    struct strings notes;
    struct run_traits traits;
    uint64_t digest; /* the same for copies frame for frame; 0 if all frames take the same time */
    double cause_ms_per_s[CAUSE_COUNT]; /* the hitch time of each */
    bool has_causes;                    /* or no hitches */

    struct run_figures counted;
    struct run_figures every; /* with what is set aside; of a side that is a section, its own */
    bool is_judged_whole_too; /* so a gate must hold on `every` too */
    bool has_more_than_play;  /* of the name that its side picks, so `every` differs */
    struct section *sections; /* the listed ones */
    size_t section_count;
    bool has_unlisted_sections;  /* and so no figures by name */
    struct named_figures *named; /* in the order of their first sections, those with guesses last */
    size_t named_count;

    struct run_statements statements;
    struct run_statements *declared; /* to take their place; NULL unless that was provided for */

    /* Whoever reads the log adds these, as far as they are wanted. */
    uint64_t identity;         /* the same for one run of a file by any name; 0 for a pipe */
    int64_t date_s;            /* when it was recorded; 0 if it does not say */
    struct messages warnings;  /* without its name */
    char *json;                /* the run as a LOG, or NULL */
    struct run_sketch *sketch; /* or NULL */
};

/* The snapshot must have frames, and its options must have kept sections. */
struct run_record *run_record_new(const char *name, const struct snapshot *snapshot,
                                  const struct comparison_terms *terms, const struct gate *limits);
/* Provide for run_record_declare_generation, with a snapshot of which that has been declared. */
void run_record_foresee_generation(struct run_record *record, const struct snapshot *declared,
                                   const struct gate *limits);
/* As snapshot_declare_generation. It does nothing unless it was provided for, or a second time. */
void run_record_declare_generation(struct run_record *record);
/* NULL if it has no such sections. The empty name and guesses need terms that judge each. */
const struct run_figures *run_record_named(const struct run_record *record, const char *name,
                                           bool with_guesses);
void run_record_free(struct run_record *record);

#endif
