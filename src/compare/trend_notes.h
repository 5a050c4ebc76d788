/* The notes that changed from one build to the next. */
#ifndef FRAMETAIL_COMPARE_TREND_NOTES_H
#define FRAMETAIL_COMPARE_TREND_NOTES_H

#include "compare/trend.h"

#define NOTE_CHANGES_MAX 16

struct note_change {
    const char *key, *before, *after; /* a value is NULL where the note is missing */
    size_t build;
    bool is_routine; /* it changes in most builds, as a commit does */
};

/* Find those that change in most builds of a track. The functions below need this first. */
void trend_find_routine_notes(struct trend *trend);

/* The notes that changed at a step, and then any that seldom do and changed within two builds of
 * it. Returns how many. */
size_t step_find_notes(const struct trend *trend, struct step step,
                       struct note_change changes[NOTE_CHANGES_MAX]);

/* Warn of those that seldom change, and changed with the newest build. */
void trend_warn_of_notes(struct trend *trend);

#endif
