/* Where the result of a report or a comparison goes. As a path, "-" is standard output. */
#ifndef FRAMETAIL_BATCH_EXPORTS_H
#define FRAMETAIL_BATCH_EXPORTS_H

#include "output/page.h"

struct exports {
    bool json, csv, markdown; /* at most one, for standard output */
    bool force;
    const char *html_path, *svg_path, *junit_path; /* or NULL */
};

/* Before the work: false if the HTML or the SVG may not be written. Neither may be one of the logs.
 */
bool exports_check(const struct exports *exports, const struct strings *logs, struct error *error);

/* The code of a finding that is a pass or not. Any other says what was judged. */
#define FINDING_RESULT "gate"

/* A result as a page, and the findings of its gate. */
struct document {
    const char *title;
    void (*put)(struct page *page, const void *subject);
    const void *subject;
    const struct messages *findings;
};

/* Write it to standard output, and to the HTML file if there is one. If something else takes
 * standard output, the findings go to standard error. */
bool exports_write(const struct exports *exports, const struct document *document,
                   struct error *error);

/* Any path may be NULL. */
bool export_is_standard(const char *path);
/* Whether two paths lead to one file, which need not exist yet. */
bool export_is_same(const char *path, const char *other);

#endif
