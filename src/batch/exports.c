#include "batch/exports.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/directory.h"
#include "output/chart/figure.h"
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

static bool check_folder(const char *path, struct error *error)
{
    struct file_status status;

    return path == NULL || !file_status_of(path, &status) ||
           (status.kind == FILE_FOLDER && file_has_access_to_write(path)) ||
           error_set(error, "%s: --charts needs a folder that can be written to", path);
}

static void chart_path(const struct exports *exports, const char *name, char path[PATH_SIZE])
{
    text_join_path(path, PATH_SIZE, exports->charts_folder, name);
    text_append(path, PATH_SIZE, ".svg");
}

bool exports_check_chart(const struct exports *exports, const char *name, struct error *error)
{
    char path[PATH_SIZE];

    if (exports->charts_folder == NULL || !file_is(exports->charts_folder, FILE_FOLDER))
        return true;
    chart_path(exports, name, path);
    return file_may_create(path, exports->force, error);
}

/* Whether a file is to go into the charts' folder, which is still to be made. */
static bool awaits_folder(const struct exports *exports, const char *path)
{
    char beside[PATH_SIZE];

    if (path == NULL || exports->charts_folder == NULL ||
        file_is(exports->charts_folder, FILE_FOLDER))
        return false;
    text_join_path(beside, sizeof beside, exports->charts_folder, text_base_name(path));
    return strcmp(beside, path) == 0;
}

bool exports_check(const struct exports *exports, const struct strings *logs, struct error *error)
{
    return (awaits_folder(exports, exports->html_path) ||
            check_file(exports->html_path, "html", exports_may_replace(exports), logs, error)) &&
           (awaits_folder(exports, exports->svg_path) ||
            check_file(exports->svg_path, "svg", exports->force, logs, error)) &&
           check_folder(exports->charts_folder, error);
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

struct printing {
    const struct document *document;
    const char *title;
    struct chart_files *files; /* NULL for a whole page */
};

static void print_html(void *context, FILE *out)
{
    const struct printing *printing = context;
    struct page page = {
        .out = out, .format = PAGE_HTML, .title = printing->title, .files = printing->files};

    page_begin(&page, printing->title != NULL ? printing->title : printing->document->title,
               figure_page_style);
    put_document(&page, printing->document);
    page_end(&page);
}

static void print_span(void *context, FILE *out)
{
    const struct span *span = context;

    fwrite(span->text, 1, span->length, out);
}

static bool write_chart(const char *path, bool force, const char *page, struct chart_place place,
                        struct error *error)
{
    return file_export(path, force, print_span,
                       &(struct span){page + place.from, (size_t)(place.to - place.from)}, error);
}

/* None is written unless all may be. */
static bool write_folder(const struct exports *exports, const struct chart_files *files,
                         const char *page, struct error *error)
{
    char path[PATH_SIZE];

    if (!directory_make_path(exports->charts_folder, directory_make_usual, path))
        return error_set(error, "%s: cannot make the folder: %s", path, strerror(errno));
    for (size_t i = 0; i < files->names.count; i++)
        if (!exports_check_chart(exports, files->names.items[i], error))
            return false;
    for (size_t i = 0; i < files->names.count; i++) {
        chart_path(exports, files->names.items[i], path);
        if (!write_chart(path, exports->force, page, files->places[i], error))
            return false;
    }
    return true;
}

/* The charts are those of the HTML page, which is written for them and then dropped. */
static bool write_charts(const struct exports *exports, const struct document *document,
                         struct error *error)
{
    struct chart_files files = {0};
    size_t length = 0;
    char *page =
        file_capture(print_html, &(struct printing){document, exports->title, &files}, &length);
    bool is_written = false;

    if (page == NULL)
        error_set(error, "cannot draw the charts: %s", strerror(errno));
    else if (files.names.count == 0)
        error_set(error, "there is nothing to chart: no log has frame times that can be trusted");
    else
        is_written =
            (exports->charts_folder == NULL || write_folder(exports, &files, page, error)) &&
            (exports->svg_path == NULL ||
             write_chart(exports->svg_path, exports_may_replace(exports), page, files.places[0],
                         error));
    chart_files_free(&files);
    free(page);
    return is_written;
}

void exports_complain_of(const struct messages *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        complain("warning: %s", warnings->items[i].text);
}

enum status exports_write(const struct exports *exports, const struct document *document,
                          enum status status)
{
    struct page page =
        exports->markdown ? (struct page){.out = stdout, .format = PAGE_MARKDOWN} : console_page();
    struct error error;

    if (exports->json || exports->csv || exports->prometheus ||
        export_is_standard(exports->html_path) || export_is_standard(exports->svg_path)) {
        for (size_t i = 0; i < document->findings->count; i++)
            complain("%s", document->findings->items[i].text);
    } else {
        put_document(&page, document);
    }
    if ((exports->svg_path != NULL || exports->charts_folder != NULL) &&
        !write_charts(exports, document, &error))
        status = complain_unusable(&error);
    if (exports->html_path != NULL &&
        !file_export(exports->html_path, exports_may_replace(exports), print_html,
                     &(struct printing){document, exports->title, NULL}, &error))
        status = complain_unusable(&error);
    return status;
}
