/* Values as characters: graph cells, sparklines, bars and round scales. */
#ifndef FRAMETAIL_OUTPUT_CHART_PLOT_H
#define FRAMETAIL_OUTPUT_CHART_PLOT_H

#include "core/histogram.h"

/* For time that does not count. */
#define PLOT_SHADE U'░'

enum glyphs { GLYPHS_BRAILLE, GLYPHS_BLOCKS, GLYPHS_ASCII, GLYPHS_AUTOMATIC };

/* How many values stand side by side in one cell of a graph. */
static inline int plot_dots_across(enum glyphs glyphs)
{
    return glyphs == GLYPHS_BRAILLE ? 2 : 1;
}

/*
 * One cell of a filled graph that is `rows` high, counted from the bottom. The heights are shares
 * of the whole; NAN draws nothing, and anything else at least one dot. Only braille shows `right`.
 */
uint32_t plot_graph_cell(enum glyphs glyphs, int row, int rows, double left, double right);
/* The same for one value a cell, in blocks where the glyphs allow. */
uint32_t plot_column_cell(enum glyphs glyphs, int row, int rows, double height);
/* One cell of a horizontal bar. */
uint32_t plot_bar_cell(enum glyphs glyphs, int column, int columns, double share);
/* What stands in for a character that these glyphs lack. */
uint32_t plot_plain_character(enum glyphs glyphs, uint32_t character);

/* The least round number that is no less than a positive value, and whose half is round too. */
double plot_round_top(double value);
/* 1, 2 or 5 times a power of ten, that cuts a range into at most so many steps. */
double plot_round_step(double range, int steps);

/* The part of a distribution that is worth drawing. */
struct plot_range {
    double from_ms, to_ms, step_ms;
};
struct plot_range plot_range_of(const struct histogram *histogram, int labels);
/* Turn counts into heights. The square root keeps a few slow frames visible beside the peak. */
void plot_scale_bins(double *bins, size_t count);

#endif
