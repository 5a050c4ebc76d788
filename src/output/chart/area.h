/* The plot area of an SVG chart, with its grid and axes. */
#ifndef FRAMETAIL_OUTPUT_CHART_AREA_H
#define FRAMETAIL_OUTPUT_CHART_AREA_H

#include "output/chart/figure.h"

#define AREA_LEFT 52
#define AREA_RIGHT 880
#define AREA_TOP 24
#define AREA_AXIS_ROOM 26

/* The values at its edges. */
struct area {
    double from_x, to_x;
    double bottom_y, top_y;
    int height; /* with its axes */
};

static inline double area_bottom(const struct area *area)
{
    return area->height - AREA_AXIS_ROOM;
}

/* From a value to the drawing. One beyond the area is put on its edge. */
double area_x(const struct area *area, double value);
double area_y(const struct area *area, double value);

/* The area of a stretch of a run's clock, in seconds. */
struct area area_of_time(int64_t from_ns, int64_t to_ns, double top_y, int height);

/* The grid, and the labels of the vertical axis. */
void area_put_grid(const struct page *page, const struct area *area, const char *unit);
/* The middle of a tick's label, which is kept inside the figure. */
double area_tick_x(const struct area *area, double value, const char *label);
void area_put_tick(const struct page *page, const struct area *area, double value,
                   const char *label);
void area_put_time_axis(const struct page *page, const struct area *area);

#endif
