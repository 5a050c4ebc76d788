/* A picture as a grid of styled cells. Panes draw on it, and it knows nothing of curses. */
#ifndef FRAMETAIL_TUI_CANVAS_H
#define FRAMETAIL_TUI_CANVAS_H

#include "output/chart/plot.h"
#include "output/format.h"

#define CANVAS_COLUMNS_MAX 1000
#define CANVAS_ROWS_MAX 400
#define GRAPH_SHADES 4
#define BUTTONS_MAX 48
/* In the cell that the right half of a wide character covers. */
#define CELL_COVERED 0

enum style {
    STYLE_PLAIN,
    STYLE_LABEL,
    STYLE_VALUE,
    STYLE_BORDER,
    STYLE_ACCENT,
    STYLE_GOOD,
    STYLE_WARN,
    STYLE_BAD,
    STYLE_SELECTED,
    STYLE_GRAPH, /* the lowest of GRAPH_SHADES */
    STYLE_COUNT = STYLE_GRAPH + GRAPH_SHADES
};

/* As terminals number them. */
enum basic_colour {
    OWN_COLOUR = -1,
    BASIC_RED = 1,
    BASIC_GREEN = 2,
    BASIC_MAGENTA = 5,
    BASIC_CYAN = 6
};

struct style_info {
    int of_256; /* or OWN_COLOUR */
    enum basic_colour of_8;
    bool is_bold, is_reversed;
    bool is_dim; /* where its grey, which is one of the 256, cannot be had */
};

extern const struct style_info style_info[STYLE_COUNT];

/* Whether NO_COLOR leaves colours to be used. */
bool styles_may_have_colour(void);

struct cell {
    uint32_t character;
    enum style style;
};

struct rect {
    int x, y, width, height;
};

/* A key's hint, which can be clicked. It starts with the key's name. */
struct button {
    struct rect rect;
    const char *key_name;
};

struct buttons {
    struct button items[BUTTONS_MAX];
    size_t count;
};

/* All zeros is a canvas of no size. */
struct canvas {
    int columns, rows;
    enum glyphs glyphs;
    bool has_unicode; /* else any character that has no stand-in becomes "?" */
    struct cell *cells;
    struct buttons buttons;
};

/* A part of a canvas. Positions count from its corner, and nothing is drawn outside it. */
struct area {
    struct canvas *canvas;
    struct rect rect;
    bool is_dimmed;
};

/* What is written into a box's border. Any may be NULL. */
struct captions {
    const char *title, *top_right, *bottom_left, *bottom_right;
};

/* Give it a size, up to the largest allowed, and blank it. */
void canvas_reset(struct canvas *canvas, int columns, int rows);
void canvas_free(struct canvas *canvas);
/* If `shown` has another size than `next`, reset it to that size and return true. */
bool canvas_match_size(struct canvas *shown, const struct canvas *next);
/* Bring `shown` up to date from a cell on, as far as one that must be sent. Returns it, or -1. */
int canvas_next_change(struct canvas *shown, const struct canvas *next, int from);

/* The part of an area that a rectangle covers. */
struct area area_part(struct area area, struct rect rect);
struct area area_cut(struct area area, int x, int y, int width, int height);
struct area area_line(struct area area, int y);
void area_fill(struct area area, enum style style, uint32_t character);
/* Give all that has been drawn one style. */
void area_restyle(struct area area, enum style style);
void area_put(struct area area, int x, int y, enum style style, uint32_t character);
/* Returns the column after the text. Text that does not fit ends in an ellipsis. */
int area_text(struct area area, int x, int y, enum style style, const char *text);
/* Text that ends before column `end`. Returns the column at which it starts. */
int area_right(struct area area, int end, int y, enum style style, const char *text);
void area_centre(struct area area, int y, enum style style, const char *text);
/* Text wrapped at blanks. Returns the row after it. */
int area_wrap(struct area area, int y, enum style style, const char *text);
/* Draw a border, and return the inside, less a blank column on either side. */
struct area area_box(struct area area, struct captions captions);
/* A label and a value on a line, if both fit. Returns the column for the next such pair. */
int area_labelled(struct area line, int x, enum style label_style, const char *label,
                  enum style style, const char *value);
/* The same for a key and what it does, which is a button too. The name must outlive the canvas. */
int area_hint(struct area line, int x, const char *key, const char *text);
/* One height a column, standing on the area's bottom edge. */
void area_columns(struct area area, const double *heights, enum style style);

static inline bool rect_contains(struct rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* A shade of the graph, for a row counted from the bottom. */
static inline enum style graph_shade(int row, int rows)
{
    return (enum style)(STYLE_GRAPH + row * GRAPH_SHADES / rows);
}

#endif
