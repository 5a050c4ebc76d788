/* The columns of a list of past runs: what each says, how it sorts, and the table of them. */
#ifndef FRAMETAIL_OUTPUT_RUN_HISTORY_COLUMNS_H
#define FRAMETAIL_OUTPUT_RUN_HISTORY_COLUMNS_H

#include "core/history.h"
#include "output/format.h"
#include "output/page.h"

#define HISTORY_EMPTY_ADVICE                                                                     \
    "Start a game with \"frametail run -- COMMAND\", or in Steam with the launch option "        \
    "that \"frametail doctor\" gives. \"frametail history FOLDER\" lists logs that you already " \
    "have."

#define HISTORY_PROTECTED "protected"

enum history_column {
    HISTORY_NUMBER,
    HISTORY_DATE,
    HISTORY_GAME,
    HISTORY_LENGTH,
    HISTORY_AVERAGE,
    HISTORY_LOW,
    HISTORY_HITCHES,
    HISTORY_LIMIT,
    HISTORY_WORST,
    HISTORY_NAME,
    HISTORY_COLUMN_COUNT
};

struct history_column_info {
    const char *heading;
    /* It has either a text, which is NULL when unknown, or a number in a format. */
    const char *(*text)(const struct history_row *row);
    struct short_text (*format)(double value);
    bool starts_descending;
    bool is_left_aligned;
    bool is_figure; /* it is known only once the log has been read */
};

extern const struct history_column_info history_columns[HISTORY_COLUMN_COUNT];

struct history_order {
    enum history_column column;
    bool is_descending;
};

#define HISTORY_NEWEST_FIRST ((struct history_order){HISTORY_DATE, true})

/* A cell's text, which may lie in `space`. NULL when it is unknown. */
const char *history_cell(const struct history_row *row, enum history_column column,
                         struct short_text *space);
/*
 * The places of the rows that have every word of the filter in their game, name, date or limit.
 * Unknown values come last, and equal ones newest first. The caller frees the result.
 */
size_t *history_arrange(const struct history *history, struct history_order order,
                        const char *filter, size_t *count);
/* All of it, newest first. */
void history_put_table(struct page *page, const struct history *history);

#endif
