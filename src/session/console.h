/* Standard output and standard error, when no screen is being drawn. */
#ifndef FRAMETAIL_SESSION_CONSOLE_H
#define FRAMETAIL_SESSION_CONSOLE_H

#include "output/format.h"
#include "output/page.h"

/* One line on standard error, with whatever is unsafe in it made plain. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);
/* Complain, and return STATUS_UNUSABLE. */
enum status complain_unusable(const struct error *error);

/* Standard output as a page of text that suits the terminal. */
struct page console_page(void);
/* From now on, a reader that has stalled holds up a complaint only for a moment. */
void console_stop_waiting(void);
/* Print a line without waiting for the reader. Far behind, it is left out and counted. */
void console_queue(void (*print)(void *context, FILE *out), void *context);
/* Write out the queue, and then what `print` prints, giving up on a reader that has stalled. */
void console_finish(void (*print)(void *context), void *context);
/* False once anything written to standard output has failed to get there. */
bool console_flush(void);
/* Complain of that, and return the status. A reader that has merely left is no failure. */
enum status console_failure(void);

#endif
