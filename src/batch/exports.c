#include "batch/exports.h"

#include <string.h>

#include "session/console.h"
#include "sources/loader.h"

bool export_is_standard(const char *path)
{
    return path != NULL && strcmp(path, "-") == 0;
}

static void folder_of(const char *path, char folder[PATH_SIZE])
{
    text_format(folder, PATH_SIZE, "%.*s.", (int)(text_base_name(path) - path), path);
}

bool export_is_same(const char *path, const char *other)
{
    char folder[PATH_SIZE], other_folder[PATH_SIZE];

    if (path == NULL || other == NULL)
        return false;
    if (export_is_standard(path) || export_is_standard(other))
        return strcmp(path, other) == 0;
    folder_of(path, folder);
    folder_of(other, other_folder);
    return path_is_file(path, STANDARD_OUTPUT, other) ||
           (strcmp(text_base_name(path), text_base_name(other)) == 0 &&
            (strcmp(folder, other_folder) == 0 ||
             path_is_file(folder, STANDARD_OUTPUT, other_folder)));
}

static bool check_file(const char *path, const char *option, bool force, const struct strings *logs,
                       struct error *error)
{
    if (path == NULL || export_is_standard(path))
        return true;
    for (size_t i = 0; i < logs->count; i++)
        if (path_is_file(logs->items[i], STANDARD_INPUT, path))
            return error_set(error,
                             "%s: --%s names one of the logs; give the output a name of its own",
                             path, option);
    return file_may_create(path, force, error);
}

bool exports_check(const struct exports *exports, const struct strings *logs, struct error *error)
{
    return check_file(exports->html_path, "html", exports->force, logs, error) &&
           check_file(exports->svg_path, "svg", exports->force, logs, error);
}

static void put_findings(struct page *page, const struct document *document, bool are_results)
{
    const struct messages *findings = document->findings;

    for (size_t i = 0; i < findings->count; i++)
        if ((strcmp(findings->items[i].code, FINDING_RESULT) == 0) == are_results)
            page_paragraph(page, "%s", findings->items[i].text);
}

/* A terminal shows the end of a page, and a CI system's summary the start. */
static void put_document(struct page *page, const struct document *document)
{
    if (page->format == PAGE_MARKDOWN) {
        put_findings(page, document, true);
        put_findings(page, document, false);
    }
    document->put(page, document->subject);
    page_gap(page);
    for (size_t i = 0; page->format != PAGE_MARKDOWN && i < document->findings->count; i++)
        page_paragraph(page, "%s", document->findings->items[i].text);
}

static void print_html(void *context, FILE *out)
{
    const struct document *document = context;
    struct page page = {.out = out, .format = PAGE_HTML};

    page_begin(&page, document->title);
    put_document(&page, document);
    page_end(&page);
}

bool exports_write(const struct exports *exports, const struct document *document,
                   struct error *error)
{
    struct page page =
        exports->markdown ? (struct page){.out = stdout, .format = PAGE_MARKDOWN} : console_page();

    if (exports->json || exports->csv || export_is_standard(exports->html_path) ||
        export_is_standard(exports->svg_path)) {
        for (size_t i = 0; i < document->findings->count; i++)
            complain("%s", document->findings->items[i].text);
    } else {
        put_document(&page, document);
    }
    return exports->html_path == NULL ||
           file_export(exports->html_path, exports->force, print_html, (void *)document, error);
}
