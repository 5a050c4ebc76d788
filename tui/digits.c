#include "tui/digits.h"

#include <math.h>
#include <string.h>

#define SHAPE_ROWS 5
#define WORD_COLUMNS 11 /* three shapes, and the gaps between them */

/* Three pixels across and five down, an octal digit a row. They are stretched to any size. */
static const char characters[] = "0123456789GPUCAMIX?";
static const uint16_t shapes[sizeof characters] = {
    075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717,
    074557, 075744, 055557, 074447, 075755, 057755, 072227, 055255, 071302};

/* In pixels, which are one column wide and half a row high; a whole row in ASCII. */
struct font {
    int width, height, stroke_across, stroke_down, gap;
};

static bool shape_has(char character, int column, int row)
{
    const char *found = strchr(characters, character);

    return found != NULL && column < 3 && row < SHAPE_ROWS &&
           (shapes[found - characters] >> (3 * (4 - row) + 2 - column) & 1) != 0;
}

static void put_halves(struct area area, int x, int y, enum style style, bool upper, bool lower)
{
    static const uint32_t halves[] = {' ', U'▀', U'▄', U'█'};

    area_put(area, x, y, style, halves[upper + 2 * lower]);
}

static int pixels_per_row(struct area area)
{
    return area.canvas->glyphs == GLYPHS_ASCII ? 1 : 2;
}

/* A height of 0 means that no font fits. */
static struct font choose_font(struct area area, int count)
{
    const int per_row = pixels_per_row(area);

    for (int height = area.rect.height * per_row; height >= SHAPE_ROWS; height--) {
        const int half_rows = height * 2 / per_row;
        const int across = MAX((half_rows + 1) / 7, 1), down = MAX(across * per_row / 2, 1);
        const int widest = (area.rect.width + across) / count - across;
        const struct font font = {MIN(half_rows * 2 / 3 + 1, widest), height, across, down, across};

        /* The middle bar must lie in the middle. */
        if ((height - down) % 2 == 0 && font.width >= 3 * across && font.width * 5 >= half_rows * 2)
            return font;
    }
    return (struct font){0};
}

static bool is_inked(const struct font *font, char digit, int x, int y)
{
    const int gap = (font->height - 3 * font->stroke_down) / 2;
    const int stem = (font->width - font->stroke_across + 1) / 2;
    const int first_across = digit == '1' ? stem : font->stroke_across;
    const int last_across =
        digit == '1' ? stem + font->stroke_across : font->width - font->stroke_across;
    const int column = (x >= first_across) + (x >= last_across);
    const int band = y / (font->stroke_down + gap), within = y % (font->stroke_down + gap);
    const int row = 2 * band + (within >= font->stroke_down);

    if (y < 0 || y >= font->height)
        return false;
    /* The flag of the one is a stroke, and not the whole of its stretched row. */
    if (digit == '1' && column == 0 && row < 2)
        return row == 0 && x >= stem - font->stroke_across;
    return shape_has(digit, column, row);
}

int digits_rows(struct area area, int count)
{
    return MAX((choose_font(area, count).height + pixels_per_row(area) - 1) / pixels_per_row(area),
               1);
}

void digits_draw(struct area area, enum style style, double value)
{
    const struct short_text number =
        isnan(value) ? (struct short_text){"?"} : format_number(value, value < 0.95);
    const int count = (int)strlen(number.text), per_row = pixels_per_row(area);
    /* The size stays the same from two digits to three. */
    const struct font font = choose_font(area, MAX(count, 3));

    if (font.height == 0 || !(value >= 0.95)) {
        area_centre(area, (area.rect.height - 1) / 2, style, number.text);
        return;
    }

    const int left = (area.rect.width - count * (font.width + font.gap) + font.gap) / 2;
    const int top = (area.rect.height * per_row - font.height + 1) / 2;
    for (int y = 0; y < area.rect.height; y++) {
        for (int i = 0; i < count * font.width; i++) {
            const char digit = number.text[i / font.width];
            const int x = i % font.width, pixel = y * per_row - top;

            put_halves(area, left + i + i / font.width * font.gap, y, style,
                       is_inked(&font, digit, x, pixel),
                       is_inked(&font, digit, x, pixel + per_row - 1));
        }
    }
}

void digits_draw_word(struct area area, enum style style, const char *word)
{
    /* Each pixel is so many half rows high, and as many columns wide. */
    int scale = MIN(2 * area.rect.height / SHAPE_ROWS, area.rect.width / WORD_COLUMNS);

    ASSERT(strlen(word) == 3);
    if (area.canvas->glyphs == GLYPHS_ASCII)
        scale -= scale % 2;
    for (int y = 0; y < area.rect.height; y++) {
        for (int x = 0; x < WORD_COLUMNS * scale; x++) {
            const char letter = word[x / scale / 4];

            put_halves(area, (area.rect.width - WORD_COLUMNS * scale) / 2 + x, y, style,
                       shape_has(letter, x / scale % 4, 2 * y / scale),
                       shape_has(letter, x / scale % 4, (2 * y + 1) / scale));
        }
    }
}
