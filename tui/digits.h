/* A number, or a short word, as large as an area allows. */
#ifndef FRAMETAIL_TUI_DIGITS_H
#define FRAMETAIL_TUI_DIGITS_H

#include "tui/canvas.h"

/* The height in rows at which so many digits would be drawn there; 1 is plain text. */
int digits_rows(struct area area, int count);
/* Centred. A number that is not known reads "?". */
void digits_draw(struct area area, enum style style, double value);
/* Three capitals, centred. Only those in the banners of the verdicts have a shape. */
void digits_draw_word(struct area area, enum style style, const char *word);

#endif
