/* The file that --html names. */
#ifndef FRAMETAIL_CMD_EXPORT_H
#define FRAMETAIL_CMD_EXPORT_H

#include "cmd/logs.h"
#include "output/page.h"

/* Before the work: false if the file may not be written. It is never one of the logs. */
bool export_check(const struct paths *inputs, struct error *error);
/* Start the page. "-" is standard output. */
bool export_open(struct page *page, const char *title, struct error *error);
bool export_close(struct page *page, struct error *error);
/* Whether standard output gets the usual page, and not JSON, CSV or the HTML. */
bool export_leaves_page(void);

#endif
