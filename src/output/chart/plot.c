#include "output/chart/plot.h"

#include <math.h>

#define BRAILLE_BLANK 0x2800
#define BLOCK_BELOW_LOWEST 0x2580
#define BLOCK_AFTER_THINNEST 0x2590

/* How many of a cell's steps a value fills. */
static int filled_steps(int cell, int cells, int steps, double share)
{
    if (isnan(share))
        return 0;
    return clamp_int(MAX((int)round_to_int64(MIN(MAX(share, 0), 1) * cells * steps), 1) -
                         cell * steps,
                     0, steps);
}

uint32_t plot_graph_cell(enum glyphs glyphs, int row, int rows, double left, double right)
{
    static const uint32_t left_dots[] = {0, 0x40, 0x44, 0x46, 0x47};
    static const uint32_t right_dots[] = {0, 0x80, 0xA0, 0xB0, 0xB8};

    if (glyphs != GLYPHS_BRAILLE)
        return plot_column_cell(glyphs, row, rows, left);
    const uint32_t dots =
        left_dots[filled_steps(row, rows, 4, left)] | right_dots[filled_steps(row, rows, 4, right)];
    return dots != 0 ? BRAILLE_BLANK + dots : ' ';
}

uint32_t plot_column_cell(enum glyphs glyphs, int row, int rows, double height)
{
    if (glyphs == GLYPHS_ASCII)
        return (uint32_t)(rows == 1 ? " _.-=+*#"[filled_steps(row, rows, 7, height)]
                                    : " .:#"[filled_steps(row, rows, 3, height)]);

    const int eighths = filled_steps(row, rows, 8, height);
    return eighths > 0 ? BLOCK_BELOW_LOWEST + (uint32_t)eighths : ' ';
}

uint32_t plot_bar_cell(enum glyphs glyphs, int column, int columns, double share)
{
    const int eighths = share > 0 ? filled_steps(column, columns, 8, share) : 0;

    if (glyphs != GLYPHS_BRAILLE)
        return eighths < 4 ? ' ' : plot_plain_character(glyphs, U'█');
    return eighths > 0 ? BLOCK_AFTER_THINNEST - (uint32_t)eighths : ' ';
}

uint32_t plot_plain_character(enum glyphs glyphs, uint32_t character)
{
    /* The middle column keeps to what the Linux console's fonts have. */
    static const uint32_t stand_ins[][3] = {
        {U'╭', U'┌', '+'}, {U'╮', U'┐', '+'}, {U'╰', U'└', '+'}, {U'╯', U'┘', '+'},
        {U'─', U'─', '-'}, {U'│', U'│', '|'}, {U'┤', U'┤', '+'}, {U'╌', '-', '-'},
        {U'┊', ':', ':'},  {U'━', U'═', '='}, {U'·', U'·', '-'}, {U'…', '~', '~'},
        {U'●', U'•', '*'}, {U'○', U'○', 'o'}, {U'■', U'■', '#'}, {U'▶', '>', '>'},
        {U'‖', U'║', '"'}, {U'▲', U'▲', '^'}, {U'▼', U'▼', 'v'}, {U'◆', U'♦', 'M'},
        {U'°', U'°', ' '}, {U'×', 'x', 'x'},  {U'–', '-', '-'},  {U'±', U'±', '~'},
        {U'├', U'├', '['}, {U'█', U'█', '#'}, {U'┴', U'┴', '+'}, {U'░', U'░', '/'},
    };

    for (size_t i = 0; glyphs != GLYPHS_BRAILLE && character > 0x7F && i < COUNT_OF(stand_ins); i++)
        if (stand_ins[i][0] == character)
            return stand_ins[i][glyphs == GLYPHS_BLOCKS ? 1 : 2];
    return character;
}

static double round_up(double value, const double *leads)
{
    double power = 1e-9;

    while (power * 10 <= value && power < 1e18)
        power *= 10;
    while (*leads < 10 && *leads * power < value * (1 - 1e-9))
        leads++;
    return *leads * power;
}

double plot_round_top(double value)
{
    static const double leads[] = {1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10};

    return round_up(value, leads);
}

double plot_round_step(double range, int steps)
{
    static const double leads[] = {1, 2, 5, 10};

    return round_up(range / MAX(steps, 1), leads);
}

struct plot_range plot_range_of(const struct histogram *histogram, int labels)
{
    const double median_ms = histogram_quantile_ms(histogram, 0.5);
    const double from_ms = fmin(histogram_quantile_ms(histogram, 0.005), 0.8 * median_ms);
    const double to_ms = fmax(fmin(1.1 * histogram_quantile_ms(histogram, 0.995),
                                   3 * histogram_quantile_ms(histogram, 0.9)),
                              1.3 * median_ms);
    const double step_ms = plot_round_step(to_ms - from_ms, labels - 1);

    return (struct plot_range){floor(from_ms / step_ms) * step_ms, ceil(to_ms / step_ms) * step_ms,
                               step_ms};
}

void plot_scale_bins(double *bins, size_t count)
{
    double most = 0;

    for (size_t i = 0; i < count; i++)
        most = MAX(most, bins[i]);
    for (size_t i = 0; i < count; i++)
        bins[i] = bins[i] > 0 ? sqrt(bins[i] / most) : NAN;
}
