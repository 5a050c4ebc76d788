/* What every SVG chart has around its drawing: a heading, the test system, a legend and a footnote.
 */
#ifndef FRAMETAIL_OUTPUT_CHART_FIGURE_H
#define FRAMETAIL_OUTPUT_CHART_FIGURE_H

#include "base/text.h"
#include "output/page.h"

#define FIGURE_WIDTH 900
#define FIGURE_MARGIN 16
#define FIGURE_TEXT_PX 12
#define FIGURE_COLOURS 8 /* the classes c0, c1, ... */
#define FIGURE_DASHES 4  /* and d0, d1, ... */

/* The rules that charts need in a page. They take its colours, which may be dark. */
extern const char figure_page_style[];

/* How a line or a bar is told from others. */
struct pen {
    unsigned colour, dash;
    bool is_grey;
};

enum pen_use { PENS_FOR_BARS, PENS_FOR_LINES };

/*
 * Names that begin with the same word, after any words that all share, are a group with one colour.
 * With more groups than colours, a bar that is alone in its group is grey. Lines have no name
 * beside them, so they go without groups where two would otherwise look alike. The caller frees the
 * pens.
 */
struct pen *pens_by_group(const struct strings *names, enum pen_use use);

struct legend_entry {
    const char *label;
    const char *classes; /* of the sample */
    enum { SAMPLE_LINE, SAMPLE_BOX, SAMPLE_HATCHED_BOX, SAMPLE_DOT } sample;
};

/* Texts but the first two may be NULL. */
struct figure {
    const char *subject, *name; /* the words of its file's name; the first may be NULL */
    const char *title;          /* what it shows */
    const char *scope;          /* of which game or run */
    const char *footnote;
    bool is_titled_by_page; /* so that there it needs only its legend */
    const struct legend_entry *legend;
    size_t legend_count;
    int height; /* of the drawing, whose top is at 0 */
};

void figure_open(struct page *page, const struct figure *figure);
void figure_close(struct page *page);
void chart_files_free(struct chart_files *files);

/* Lay stripes over a box, which mark generated frames. */
void figure_hatch(const struct page *page, double x, double y, double width, double height);
void svg_label(const struct page *page, double x, double y, const char *attributes,
               const char *text);
/* Generous, since the reader's font is not known. */
double svg_text_width(const char *text, double size_px);
/* A text as the page will show it, in lines of at most a width. Together they are the whole
 * text, so one may begin with a blank. The caller frees them. */
struct strings svg_wrap(const struct page *page, const char *text, double size_px, double width);

/* The greatest of some values, but for one that is so far above all others that it would flatten a
 * chart. Sorts them. */
double figure_top_of(double *values, size_t count);

#endif
