#include "output/chart/area.h"

#include <math.h>

#include "output/format.h"

static double share_of(double value, double from, double to)
{
    return fmin(fmax((value - from) / (to - from), 0), 1);
}

double area_x(const struct area *area, double value)
{
    return AREA_LEFT + share_of(value, area->from_x, area->to_x) * (AREA_RIGHT - AREA_LEFT);
}

double area_y(const struct area *area, double value)
{
    return area_bottom(area) -
           share_of(value, area->bottom_y, area->top_y) * (area_bottom(area) - AREA_TOP);
}

struct area area_of_time(int64_t from_ns, int64_t to_ns, double top_y, int height)
{
    return (struct area){.from_x = ns_to_s(from_ns),
                         .to_x = fmax(ns_to_s(to_ns), ns_to_s(from_ns) + 1e-6),
                         .top_y = top_y,
                         .height = height};
}

void area_put_grid(const struct page *page, const struct area *area, const char *unit)
{
    const double step = plot_round_step(area->top_y - area->bottom_y, area->height / 40);

    for (long i = lround(ceil(area->bottom_y / step - 1e-4));
         (double)i <= area->top_y / step + 1e-4; i++) {
        const double value = (double)i * step;

        fprintf(page->out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>",
                i == 0 && area->bottom_y < 0 ? "axis" : "grid", AREA_LEFT, area_y(area, value),
                AREA_RIGHT);
        svg_label(page, AREA_LEFT - 8, area_y(area, value) + 4, "text-anchor=\"end\"",
                  format_short("%g", value).text);
    }
    if (svg_text_width(unit, FIGURE_TEXT_PX) < AREA_LEFT - 10)
        svg_label(page, AREA_LEFT - 8, AREA_TOP - 13, "text-anchor=\"end\"", unit);
    else
        svg_label(page, FIGURE_MARGIN, AREA_TOP - 13, "", unit);
}

double area_tick_x(const struct area *area, double value, const char *label)
{
    const double reach = svg_text_width(label, FIGURE_TEXT_PX) / 2 + 2;

    return fmin(fmax(area_x(area, value), reach), FIGURE_WIDTH - reach);
}

void area_put_tick(const struct page *page, const struct area *area, double value,
                   const char *label)
{
    fprintf(page->out, "<path class=\"grid\" d=\"M%.1f %.0fv5\"/>", area_x(area, value),
            area_bottom(area));
    svg_label(page, area_tick_x(area, value, label), area_bottom(area) + 19,
              "text-anchor=\"middle\"", label);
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

void area_put_time_axis(const struct page *page, const struct area *area)
{
    const double step_s = time_step_s(area->to_x - area->from_x);

    for (long i = lround(ceil(area->from_x / step_s)); (double)i * step_s <= area->to_x; i++)
        area_put_tick(page, area, (double)i * step_s,
                      (step_s < 1 ? format_short("%g s", (double)i * step_s)
                                  : format_clock((double)i * step_s, 0))
                          .text);
}
