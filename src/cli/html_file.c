#include "cli/html_file.h"

#include "cli/output_file.h"

bool html_file_leaves_page(const struct common_options *common)
{
    return !common->session.json && !common->csv && !output_file_is_standard(common->html_path) &&
           !output_file_is_standard(common->review.svg_path);
}

bool html_file_check(const struct common_options *common, const struct strings *inputs,
                     struct error *error)
{
    return output_file_check(common->html_path, "html", common->session.force, inputs, error);
}

bool html_file_open(const struct common_options *common, struct page *page, const char *title,
                    struct error *error)
{
    *page = (struct page){.out = output_file_open(common->html_path, common->session.force, error),
                          .format = PAGE_HTML};
    if (page->out != NULL)
        page_begin(page, title);
    return page->out != NULL;
}

bool html_file_close(const struct common_options *common, struct page *page, struct error *error)
{
    page_end(page);
    return output_file_close(page->out, common->html_path, error);
}
