/* Which column holds the frames, and in what unit: as the user says, or as its name does. */
#ifndef FRAMETAIL_SOURCES_DECODE_COLUMN_CHOICE_H
#define FRAMETAIL_SOURCES_DECODE_COLUMN_CHOICE_H

#include "sources/decode/header.h"

enum column_unit {
    COLUMN_UNSTATED,
    COLUMN_S,
    COLUMN_MS,
    COLUMN_US,
    COLUMN_NS,
    COLUMN_FPS,
    COLUMN_UNIT_COUNT
};

/* --column, --unit and --cumulative. All zeros when none was given. */
struct column_choice {
    const char *name; /* or a number */
    enum column_unit unit;
    bool is_cumulative;
};

static inline bool column_choice_is_given(const struct column_choice *choice)
{
    return choice->name != NULL || choice->unit != COLUMN_UNSTATED || choice->is_cumulative;
}

/* The column that it gives by number, counted from 0 here; NO_COLUMN if it gives none so. */
int column_choice_place(const struct column_choice *choice);

/* Add advice to give those of the options that were not given, after `lead`. */
void column_choice_advise(const struct column_choice *choice, const char *lead, bool needs_column,
                          struct error *error);

/* As --unit spells it; NULL for COLUMN_UNSTATED. */
const char *column_unit_name(unsigned unit);

/* A number in milliseconds. One whose unit is unstated stays as it is. */
double column_unit_to_ms(enum column_unit unit, double number);

/* The unit that the first or last word of a column's name states. */
enum column_unit column_unit_of(struct span name);
/* Whether a name is one that running clocks are given, such as "Timestamp" or "elapsed_ms". */
bool column_names_clock(struct span name);

/* Whether the names are 0, 1, 2 and so on, as pandas writes them. A number is then a name. */
bool column_names_are_numbers(const struct row *row);

/* The column that the choice names, else one whose name says "frame time"; or NO_COLUMN. */
int column_choice_find(const struct column_choice *choice, const struct header *header);
/* A column that is named as a rate and nothing more, if another is named as a clock; or NO_COLUMN.
 */
int column_find_clocked_rate(const struct header *header);

#endif
