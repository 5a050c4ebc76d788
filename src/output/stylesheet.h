/* The look of the HTML pages. */
#ifndef FRAMETAIL_OUTPUT_STYLESHEET_H
#define FRAMETAIL_OUTPUT_STYLESHEET_H

/* How many of the classes c0, c1, ... there are. */
#define STYLESHEET_COLOURS 8

extern const char stylesheet[];

#endif
