#include "session/browser.h"

#include "os/clock.h"

#define SLICE_NS (10 * NS_PER_MS)
#define REDRAW_EVERY_NS (100 * NS_PER_MS)

void browser_list(struct browser *browser)
{
    history_reader_close(&browser->reader);
    history_reader_open(&browser->reader, browser->folder, browser->options);
    history_list_reset(&browser->list, &browser->reader.history);
    history_list_arrange(&browser->list);
}

bool browser_tick(struct browser *browser)
{
    struct history_list *list = &browser->list;

    if (!list->is_open)
        return false;

    const int64_t until_ns = clock_now_ns() + SLICE_NS;
    const bool was_listed = list->history->is_listed;
    const int first = MIN(list->scroll, list->count);
    const size_t in_sight = (size_t)MIN(list->lines_in_sight, list->count - first);
    /* Beside a dashboard a game may be running, which is to keep the other cores. */
    const bool is_busy = history_reader_work(
        &browser->reader, (struct history_work){.wanted = list->lines + first,
                                                .wanted_count = in_sight,
                                                .until_ns = until_ns,
                                                .uses_all_cores = browser->is_in_charge});

    browser->has_news |= is_busy;
    /* Drawing decides which rows are in sight, so it comes between finding and reading. */
    if (browser->has_news && (!is_busy || list->history->is_listed != was_listed ||
                              until_ns - browser->revised_ns >= REDRAW_EVERY_NS)) {
        list->revision++;
        browser->revised_ns = until_ns;
        browser->has_news = false;
    }
    return is_busy;
}

static void delete_launch(struct browser *browser, size_t row)
{
    struct history_list *list = &browser->list;
    struct error error;

    if (!history_reader_delete(&browser->reader, row, &error))
        text_clean(list->notice, sizeof list->notice, span_of(error.message));
    if (list->history->rows[row].is_removed &&
        (row == list->selected[0] || row == list->selected[1]))
        history_list_toggle(list, row);
    history_list_arrange(list);
}

static void switch_protection(struct browser *browser, size_t place)
{
    struct history_row *row = &browser->reader.history.rows[place];
    struct error error;

    if (launches_protect(row->path, !row->is_protected, &error))
        row->is_protected = !row->is_protected;
    else
        text_clean(browser->list.notice, sizeof browser->list.notice, span_of(error.message));
    history_list_arrange(&browser->list);
}

bool browser_obey(struct browser *browser, const struct request *request)
{
    /* After a replay from the list, the user's place in it is worth more than news. */
    if (request->task == TASK_LIST && !browser->is_in_charge)
        browser_list(browser);
    else if (request->task == TASK_DELETE)
        delete_launch(browser, request->rows[0]);
    else if (request->task == TASK_PROTECT)
        switch_protection(browser, request->rows[0]);
    if (request->task != TASK_REPLAY)
        return false;
    browser->chosen[0] = request->rows[0];
    browser->chosen[1] = request->rows[1];
    return true;
}

void browser_free(struct browser *browser)
{
    history_reader_close(&browser->reader);
    history_list_free(&browser->list);
}
