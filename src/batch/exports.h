/* Where the result of a report or a comparison goes. As a path, "-" is standard output. */
#ifndef FRAMETAIL_BATCH_EXPORTS_H
#define FRAMETAIL_BATCH_EXPORTS_H

#include "output/page.h"

struct exports {
    bool json, csv, markdown, prometheus; /* at most one, for standard output */
    bool force;
    bool are_files_checked; /* before work that took long; they are then replaced without force */
    const char *html_path, *svg_path, *junit_path, *charts_folder; /* or NULL */
    const char *title;                                             /* of the charts, or NULL */
};

static inline bool exports_have_charts(const struct exports *exports)
{
    return exports->html_path != NULL || exports->svg_path != NULL ||
           exports->charts_folder != NULL;
}

static inline bool exports_may_replace(const struct exports *exports)
{
    return exports->force || exports->are_files_checked;
}

/* Before the work: false if the HTML, the SVG or the charts cannot be written. None may be one of
 * the logs. */
bool exports_check(const struct exports *exports, const struct strings *logs, struct error *error);
/* The same for the chart of this name, which is sure to be among them. */
bool exports_check_chart(const struct exports *exports, const char *name, struct error *error);

/* The code of a finding that is a pass or not. Any other says what was judged. */
#define FINDING_RESULT "gate"

/* A result as a page, and the findings of its gate. */
struct document {
    const char *title;
    void (*put)(struct page *page, const void *subject);
    const void *subject;
    const struct messages *findings;
};

/*
 * Write it to standard output, and to the files of HTML and charts. The SVG file gets the first
 * chart. If something else takes standard output, the findings go to standard error. Returns the
 * status that it was given, unless it had to complain of a file.
 */
enum status exports_write(const struct exports *exports, const struct document *document,
                          enum status status);

/* For outputs that have no place for them: print warnings on standard error. */
void exports_complain_of(const struct messages *warnings);

/* Any path may be NULL. */
bool export_is_standard(const char *path);
/* Whether two paths lead to one file, which need not exist yet. */
bool export_is_same(const char *path, const char *other);

#endif
