#include "output/chart/svg.h"

#include <math.h>

#include "output/format.h"

#define AXIS_ROOM 26

double svg_x(const struct svg_area *area, double value)
{
    return SVG_LEFT + (value - area->from_x) / (area->to_x - area->from_x) * (SVG_RIGHT - SVG_LEFT);
}

double svg_y(const struct svg_area *area, double value)
{
    return area->bottom - fmin(value / area->top_y, 1) * (area->bottom - SVG_TOP);
}

void svg_label(const struct page *page, double x, double y, const char *attributes,
               const char *text)
{
    fprintf(page->out, "<text x=\"%.1f\" y=\"%.1f\" %s", x, y, attributes);
    page_enclose(page, ">", text, "</text>\n");
}

struct svg_area svg_open_area(const struct page *page, int height, const char *description,
                              double from_x, double to_x, double top_y, const char *unit)
{
    const struct svg_area area = {page->out, height - AXIS_ROOM, from_x, to_x, top_y};
    const double step = plot_round_step(top_y, height / 40);

    fprintf(page->out, "<svg viewBox=\"0 0 %d %d\" role=\"img\"", SVG_WIDTH, height);
    page_enclose(page, " aria-label=\"", description, "\">\n");
    for (int i = 0; i * step <= top_y * 1.0001; i++) {
        fprintf(page->out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", SVG_LEFT,
                svg_y(&area, i * step), SVG_RIGHT);
        svg_label(page, SVG_LEFT - 8, svg_y(&area, i * step) + 4, "text-anchor=\"end\"",
                  format_short("%g", i * step).text);
    }
    svg_label(page, SVG_LEFT - 8, SVG_TOP - 13, "text-anchor=\"end\"", unit);
    return area;
}

void svg_tick(const struct page *page, const struct svg_area *area, double value, const char *label)
{
    fprintf(page->out, "<path class=\"grid\" d=\"M%.1f %.0fv5\"/>", svg_x(area, value),
            area->bottom);
    svg_label(page, svg_x(area, value), area->bottom + 19, "text-anchor=\"middle\"", label);
}

static double time_step_s(double length_s)
{
    static const double steps_s[] = {10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};

    for (size_t i = 0; length_s > 50 && i < COUNT_OF(steps_s); i++)
        if (length_s / steps_s[i] <= 10)
            return steps_s[i];
    return length_s > 50 ? 3600 * plot_round_step(length_s / 3600, 10)
                         : plot_round_step(length_s, 10);
}

struct svg_area svg_open_time_area(const struct page *page, int height, const char *description,
                                   int64_t from_ns, int64_t to_ns, double top_y, const char *unit)
{
    const double from_s = ns_to_s(from_ns), to_s = fmax(ns_to_s(to_ns), from_s + 1e-6);
    const struct svg_area area =
        svg_open_area(page, height, description, from_s, to_s, top_y, unit);
    const double step_s = time_step_s(to_s - from_s);

    for (long i = lround(ceil(from_s / step_s)); (double)i * step_s <= to_s; i++)
        svg_tick(page, &area, (double)i * step_s,
                 (step_s < 1 ? format_short("%g s", (double)i * step_s)
                             : format_clock((double)i * step_s, 0))
                     .text);
    return area;
}
