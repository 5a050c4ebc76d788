/* What the SVG charts share: their size, plot area, axes and labels. */
#ifndef FRAMETAIL_OUTPUT_CHART_SVG_H
#define FRAMETAIL_OUTPUT_CHART_SVG_H

#include "output/page.h"

#define SVG_WIDTH 900
#define SVG_LEFT 52
#define SVG_RIGHT 880
#define SVG_TOP 24

/* A plot area, and the values at its edges. */
struct svg_area {
    FILE *out;
    double bottom;
    double from_x, to_x, top_y;
};

double svg_x(const struct svg_area *area, double value);
double svg_y(const struct svg_area *area, double value);

/* With the grid and the labels of its vertical axis. The caller closes the element. */
struct svg_area svg_open_area(const struct page *page, int height, const char *description,
                              double from_x, double to_x, double top_y, const char *unit);
/* With a time axis too, in seconds. */
struct svg_area svg_open_time_area(const struct page *page, int height, const char *description,
                                   int64_t from_ns, int64_t to_ns, double top_y, const char *unit);

void svg_label(const struct page *page, double x, double y, const char *attributes,
               const char *text);
void svg_tick(const struct page *page, const struct svg_area *area, double value,
              const char *label);

#endif
