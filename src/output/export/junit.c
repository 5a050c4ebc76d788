#include "output/export/junit.h"

#include <stdlib.h>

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
        junit_add(junit, subject, wording_requirement(each->requirement).text, each->status,
                  wording_finding(each).text);
}

static void print_cases(void *context, FILE *out)
{
    const struct junit *junit = context;
    const struct page *page = &(struct page){.out = out, .format = PAGE_HTML, .is_private = true};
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
        if (each->status == STATUS_OK) {
            page_enclose(page, "<system-out>", each->finding.text, "</system-out>");
        } else {
            /* Some CI systems show only the message, and others only the body. */
            const char *element = each->status == STATUS_FAILED ? "failure" : "error";

            fprintf(out, "<%s", element);
            page_enclose(page, " message=\"", each->finding.text, "\">");
            page_enclose(page, "", each->finding.text, "");
            fprintf(out, "</%s>", element);
        }
        fputs("</testcase>\n", page->out);
    }
    fputs("</testsuite>\n</testsuites>\n", page->out);
}

bool junit_finish(struct junit *junit, const char *path, bool force, struct error *error)
{
    const bool is_saved = path == NULL || file_export(path, force, print_cases, junit, error);

    free(junit->cases);
    *junit = (struct junit){0};
    return is_saved;
}
