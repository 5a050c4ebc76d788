#include "tui/canvas.h"

#include <stdlib.h>
#include <string.h>

#include "os/system.h"

/* Middle tones, which show on light and dark alike. Blue against orange suits colour-blind eyes. */
const struct style_info style_info[STYLE_COUNT] = {
    [STYLE_PLAIN] = {.of_256 = OWN_COLOUR, .of_8 = OWN_COLOUR},
    [STYLE_LABEL] = {.of_256 = 244, .of_8 = OWN_COLOUR, .is_dim = true},
    [STYLE_VALUE] = {.of_256 = OWN_COLOUR, .of_8 = OWN_COLOUR, .is_bold = true},
    [STYLE_BORDER] = {.of_256 = 242, .of_8 = OWN_COLOUR, .is_dim = true},
    [STYLE_ACCENT] = {.of_256 = 33, .of_8 = BASIC_CYAN, .is_bold = true},
    [STYLE_GOOD] = {.of_256 = 36, .of_8 = BASIC_GREEN, .is_bold = true},
    [STYLE_WARN] = {.of_256 = 166, .of_8 = BASIC_MAGENTA, .is_bold = true},
    [STYLE_BAD] = {.of_256 = 197, .of_8 = BASIC_RED, .is_bold = true},
    [STYLE_SELECTED] = {.of_256 = OWN_COLOUR, .of_8 = OWN_COLOUR, .is_reversed = true},
    [STYLE_GRAPH] = {.of_256 = 26, .of_8 = BASIC_CYAN},
    [STYLE_GRAPH + 1] = {.of_256 = 32, .of_8 = BASIC_CYAN},
    [STYLE_GRAPH + 2] = {.of_256 = 38, .of_8 = BASIC_CYAN},
    [STYLE_GRAPH + 3] = {.of_256 = 37, .of_8 = BASIC_CYAN},
};

bool styles_may_have_colour(void)
{
    return system_variable("NO_COLOR")[0] == '\0';
}

void canvas_reset(struct canvas *canvas, int columns, int rows)
{
    ASSERT(columns >= 0 && rows >= 0);
    columns = MIN(columns, CANVAS_COLUMNS_MAX);
    rows = MIN(rows, CANVAS_ROWS_MAX);

    const size_t count = (size_t)columns * (size_t)rows;

    if (canvas->cells == NULL || columns != canvas->columns || rows != canvas->rows)
        canvas->cells = memory_resize(canvas->cells, count, sizeof *canvas->cells);
    canvas->columns = columns;
    canvas->rows = rows;
    canvas->buttons.count = 0;
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){' ', STYLE_PLAIN};
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
}

bool canvas_match_size(struct canvas *shown, const struct canvas *next)
{
    if (shown->columns == next->columns && shown->rows == next->rows)
        return false;
    canvas_reset(shown, next->columns, next->rows);
    return true;
}

int canvas_next_change(struct canvas *shown, const struct canvas *next, int from)
{
    ASSERT(shown->columns == next->columns && shown->rows == next->rows);
    for (int i = from; i < next->columns * next->rows; i++) {
        const struct cell old = shown->cells[i], cell = next->cells[i];

        shown->cells[i] = cell;
        if ((cell.character != old.character || cell.style != old.style) &&
            cell.character != CELL_COVERED)
            return i;
    }
    return -1;
}

struct area area_part(struct area area, struct rect rect)
{
    const int x = clamp_int(rect.x, 0, area.rect.width), y = clamp_int(rect.y, 0, area.rect.height);

    area.rect = (struct rect){area.rect.x + x, area.rect.y + y,
                              clamp_int(rect.width, 0, area.rect.width - x),
                              clamp_int(rect.height, 0, area.rect.height - y)};
    return area;
}

struct area area_cut(struct area area, int x, int y, int width, int height)
{
    return area_part(area, (struct rect){x, y, width, height});
}

struct area area_line(struct area area, int y)
{
    return area_cut(area, 0, y, area.rect.width, 1);
}

void area_fill(struct area area, enum style style, uint32_t character)
{
    for (int y = 0; y < area.rect.height; y++)
        for (int x = 0; x < area.rect.width; x++)
            area_put(area, x, y, style, character);
}

void area_restyle(struct area area, enum style style)
{
    for (int y = area.rect.y; y < area.rect.y + area.rect.height; y++)
        for (int x = area.rect.x; x < area.rect.x + area.rect.width; x++)
            area.canvas->cells[y * area.canvas->columns + x].style = style;
}

/* Half a wide character cannot be shown, so writing over either half removes both. */
static void set_cell(struct canvas *canvas, int x, int y, struct cell cell)
{
    struct cell *at = &canvas->cells[y * canvas->columns + x];

    if (at->character == CELL_COVERED && x > 0)
        at[-1].character = ' ';
    if (x + 1 < canvas->columns && at[1].character == CELL_COVERED)
        at[1].character = ' ';
    *at = cell;
}

void area_put(struct area area, int x, int y, enum style style, uint32_t character)
{
    if (x < 0 || y < 0 || x >= area.rect.width || y >= area.rect.height)
        return;
    if (character > 0x7F && area.canvas->glyphs != GLYPHS_BRAILLE)
        character = plot_plain_character(area.canvas->glyphs, character);
    if (character > 0x7F && !area.canvas->has_unicode)
        character = '?';
    if (area.is_dimmed && style != STYLE_BORDER)
        style = STYLE_LABEL;
    set_cell(area.canvas, area.rect.x + x, area.rect.y + y,
             (struct cell){character,
                           character == ' ' && style != STYLE_SELECTED ? STYLE_PLAIN : style});
}

int area_text(struct area area, int x, int y, enum style style, const char *text)
{
    for (struct span rest = span_of(text); rest.length > 0 && x < area.rect.width;) {
        const uint32_t character = text_next(&rest);
        const int width = area.canvas->has_unicode ? character_width(character) : 1;

        if (x + width + (rest.length > 0) > area.rect.width) {
            area_put(area, x++, y, style, U'…');
            break;
        }
        if (width > 0)
            area_put(area, x, y, style, character);
        if (width > 1 && x >= 0)
            area_put(area, x + 1, y, style, CELL_COVERED);
        x += width;
    }
    return x;
}

int area_right(struct area area, int end, int y, enum style style, const char *text)
{
    const int x = MAX(end - text_width(text), 0);

    area_text(area, x, y, style, text);
    return x;
}

void area_centre(struct area area, int y, enum style style, const char *text)
{
    area_text(area, MAX((area.rect.width - text_width(text)) / 2, 0), y, style, text);
}

int area_wrap(struct area area, int y, enum style style, const char *text)
{
    char line[1024];

    for (; *text != '\0'; y++) {
        const size_t length = text_line_length(text, area.rect.width);

        text_format(line, sizeof line, "%.*s", (int)length, text);
        area_text(area, 0, y, style, line);
        text += length + strspn(text + length, " ");
    }
    return y;
}

/* The right caption is left out when both do not fit. */
static void put_captions(struct area area, int y, enum style left_style, const char *left,
                         const char *right)
{
    const struct area line = area_cut(area, 2, y, area.rect.width - 4, 1);
    int used = 0;

    if (left != NULL && left[0] != '\0') {
        used = area_text(line, 0, 0, left_style, left);
        area_put(area, 1, y, STYLE_PLAIN, ' ');
        area_put(area, used + 2, y, STYLE_PLAIN, ' ');
    }
    if (right != NULL && right[0] != '\0' &&
        used + (used > 0 ? 3 : 0) + text_width(right) <= line.rect.width) {
        area_put(area, area_right(line, line.rect.width, 0, STYLE_LABEL, right) + 1, y, STYLE_PLAIN,
                 ' ');
        area_put(area, area.rect.width - 2, y, STYLE_PLAIN, ' ');
    }
}

struct area area_box(struct area area, struct captions captions)
{
    const int right = area.rect.width - 1, bottom = area.rect.height - 1;

    for (int x = 1; x < right; x++) {
        area_put(area, x, 0, STYLE_BORDER, U'─');
        area_put(area, x, bottom, STYLE_BORDER, U'─');
    }
    for (int y = 1; y < bottom; y++) {
        area_put(area, 0, y, STYLE_BORDER, U'│');
        area_put(area, right, y, STYLE_BORDER, U'│');
    }
    area_put(area, right, 0, STYLE_BORDER, U'╮');
    area_put(area, 0, 0, STYLE_BORDER, U'╭');
    area_put(area, right, bottom, STYLE_BORDER, U'╯');
    area_put(area, 0, bottom, STYLE_BORDER, U'╰');
    put_captions(area, 0, STYLE_VALUE, captions.title, captions.top_right);
    put_captions(area, bottom, STYLE_PLAIN, captions.bottom_left, captions.bottom_right);
    return area_cut(area, 2, 1, right - 3, bottom - 1);
}

void area_columns(struct area area, const double *heights, enum style style)
{
    const int rows = area.rect.height;

    for (int row = 0; row < rows; row++)
        for (int x = 0; x < area.rect.width; x++)
            area_put(area, x, rows - 1 - row,
                     style == STYLE_GRAPH && rows > 1 ? graph_shade(row, rows) : style,
                     plot_column_cell(area.canvas->glyphs, row, rows, heights[x]));
}

int area_labelled(struct area line, int x, enum style label_style, const char *label,
                  enum style style, const char *value)
{
    if (x + text_width(label) + 1 + text_width(value) > line.rect.width)
        return line.rect.width;
    x = area_text(line, x, 0, label_style, label) + (label[0] != '\0');
    return area_text(line, x, 0, style, value) + 2;
}

int area_hint(struct area line, int x, const char *key, const char *text)
{
    const int width = text_width(key) + 1 + text_width(text);
    struct buttons *buttons = &line.canvas->buttons;

    if (x + width <= line.rect.width && line.rect.height > 0 && buttons->count < BUTTONS_MAX)
        buttons->items[buttons->count++] =
            (struct button){{line.rect.x + x, line.rect.y, width, 1}, key};
    return area_labelled(line, x, STYLE_ACCENT, key, STYLE_LABEL, text);
}
