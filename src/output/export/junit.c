#include "output/export/junit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "output/page.h"

void junit_add(struct junit *junit, const char *subject, const char *name, enum status status,
               const char *finding)
{
    junit->cases = memory_grow(junit->cases, junit->count, &junit->capacity, sizeof *junit->cases);

    struct junit_case *added = &junit->cases[junit->count++];
    text_clean(added->subject.text, sizeof added->subject.text, span_of(subject));
    text_clean(added->name.text, sizeof added->name.text, span_of(name));
    text_clean(added->finding.text, sizeof added->finding.text, span_of(finding));
    added->status = status;
}

void junit_add_gate(struct junit *junit, const char *subject, const struct gate_result *result)
{
    for (const struct finding *each = result->findings; each < result->findings + result->count;
         each++)
        junit_add(junit, subject,
                  format_short("%s %s %g", metric_key(each->requirement.metric).text,
                               each->requirement.is_maximum ? "<=" : ">=", each->requirement.limit)
                      .text,
                  each->status, wording_finding(each).text);
}

static void put_cases(const struct page *page, const struct junit *junit)
{
    size_t passes = 0, failures = 0;

    for (size_t i = 0; i < junit->count; i++) {
        passes += junit->cases[i].status == STATUS_OK;
        failures += junit->cases[i].status == STATUS_FAILED;
    }
    fprintf(page->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
            "name=\"frametail\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
            junit->count, failures, junit->count - passes - failures);
    for (const struct junit_case *each = junit->cases; each < junit->cases + junit->count; each++) {
        page_enclose(page, "<testcase classname=\"", each->subject.text, "\"");
        page_enclose(page, " name=\"", each->name.text, "\">");
        if (each->status == STATUS_OK)
            page_enclose(page, "<system-out>", each->finding.text, "</system-out>");
        else
            page_enclose(
                page, each->status == STATUS_FAILED ? "<failure message=\"" : "<error message=\"",
                each->finding.text, "\"/>");
        fputs("</testcase>\n", page->out);
    }
    fputs("</testsuite>\n</testsuites>\n", page->out);
}

static bool save(const struct junit *junit, const char *path, bool force, struct error *error)
{
    const int fd = file_create(path, force, error);

    if (fd < 0)
        return false;

    const struct page page = {.out = file_stream(fd, "w"), .format = PAGE_HTML};
    if (page.out != NULL)
        put_cases(&page, junit);

    const bool had_failed = page.out == NULL || ferror(page.out) != 0;
    return (page.out != NULL && fclose(page.out) == 0 && !had_failed) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

bool junit_finish(struct junit *junit, const char *path, bool force, struct error *error)
{
    const bool is_saved = path == NULL || save(junit, path, force, error);

    free(junit->cases);
    *junit = (struct junit){0};
    return is_saved;
}
