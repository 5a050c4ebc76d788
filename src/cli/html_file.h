/* The file that --html names. */
#ifndef FRAMETAIL_CLI_HTML_FILE_H
#define FRAMETAIL_CLI_HTML_FILE_H

#include "base/lists.h"
#include "cli/common_options.h"
#include "output/page.h"

/* Before the work: false if the file may not be written. It is never one of the logs. */
bool html_file_check(const struct common_options *common, const struct strings *inputs,
                     struct error *error);
/* Start the page. "-" is standard output. */
bool html_file_open(const struct common_options *common, struct page *page, const char *title,
                    struct error *error);
bool html_file_close(const struct common_options *common, struct page *page, struct error *error);
/* Whether standard output gets the usual page, and not JSON, CSV or the HTML. */
bool html_file_leaves_page(const struct common_options *common);

#endif
