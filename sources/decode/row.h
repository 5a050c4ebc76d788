/* One line cut into cells. */
#ifndef FRAMETAIL_SOURCES_DECODE_ROW_H
#define FRAMETAIL_SOURCES_DECODE_ROW_H

#include "sources/decode/numbers.h"

#define ROW_MAX_CELLS 1024
#define NO_COLUMN (-1)
#define SEPARATORS ",;\t|"

struct row {
    const char *text; /* the line, or `unquoted` */
    int count;        /* past ROW_MAX_CELLS, the line may have more cells still */
    int placed;       /* the first so many can be read */
    char separator;
    char decimal_separator;
    bool has_quotes;
    uint32_t starts[ROW_MAX_CELLS + 66]; /* one more than the cells, and room to overshoot */
    char *unquoted;
    size_t unquoted_capacity;
};

void row_split(struct row *row, struct span line, char separator);
/* The same, but cells after the first so many may only be counted, and then read as empty. */
void row_split_start(struct row *row, struct span line, char separator, int wanted);

/* Empty for NO_COLUMN and past the last cell. */
static inline struct span row_cell(const struct row *row, int column)
{
    if ((unsigned)column >= (unsigned)row->placed)
        return (struct span){"", 0};
    return (struct span){row->text + row->starts[column],
                         row->starts[column + 1] - row->starts[column] - 1};
}

/*
 * Several cells with their separators, for telling whether a row repeats another. Empty if the row
 * lacks one of them, or has quotes, with which the same text can be cut into other cells.
 */
static inline struct span row_cells(const struct row *row, int first, int last)
{
    if ((unsigned)last >= (unsigned)row->placed || row->has_quotes)
        return (struct span){"", 0};
    return (struct span){row->text + row->starts[first],
                         row->starts[last + 1] - row->starts[first] - 1};
}

/* NAN where the cell is missing or is no number. */
static inline double row_number(const struct row *row, int column)
{
    if ((unsigned)column >= (unsigned)row->placed)
        return __builtin_nan("");

    const uint32_t start = row->starts[column];
    return number_parse_within(
        (struct span){row->text + start, row->starts[column + 1] - start - 1},
        row->decimal_separator, start);
}

/* Whether a cell is this word, whatever its case and the blanks around it. */
bool row_cell_is(const struct row *row, int column, const char *word);

/* A cell, trimmed and safe to show. */
void row_text(const struct row *row, int column, char *out, size_t size);

/* The number of cells, not counting empty ones at the end. */
int row_filled(const struct row *row);

/* Make one cell of this one and so many after it, separators included. */
void row_join(struct row *row, int column, int more);

void row_free(struct row *row);

#endif
