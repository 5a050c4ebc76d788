/* One session after another, as the user goes from the history to a replay and back. */
#include <string.h>

#include "session/session.h"

static bool open_nothing(void *self, const struct input_wiring *wiring, struct error *error)
{
    (void)self, (void)wiring, (void)error;
    return true;
}

static void tick_nothing(void *self, int64_t now_ns)
{
    (void)self, (void)now_ns;
}

static struct input_state state_of_nothing(const void *self)
{
    (void)self;
    return (struct input_state){.label = "", .waiting = "", .written_ns = INT64_MAX};
}

static void close_nothing(void *self, bool can_print)
{
    (void)self, (void)can_print;
}

/* What lies under the list when it is the only screen. */
static struct input input_of_nothing(void)
{
    static const struct input_hooks hooks = {.open = open_nothing,
                                             .tick = tick_nothing,
                                             .state = state_of_nothing,
                                             .close = close_nothing};

    return (struct input){&hooks, NULL, ""};
}

static enum status run_next(const struct session_options *options, struct input input,
                            struct browser *browser)
{
    browser->chosen[0] = browser->chosen[1] = NO_ROW;
    browser->was_quit = browser->wants_demo = false;
    browser->list.mode = HISTORY_CHOOSING;
    return session_run_one(options, input, browser);
}

/* Whether the user comes back from it. Its log is read again, since a section may have been
 * dropped, and so that the row of one that failed says why. */
static bool replay_chosen(const struct session_options *options, struct browser *browser)
{
    const size_t a = browser->chosen[0], b = browser->chosen[1];
    const struct history_row *rows = browser->reader.history.rows;

    browser->list.is_alone = false;

    const enum status status = run_next(
        options, input_of_replay(rows[a].path, b != NO_ROW ? rows[b].path : NULL), browser);
    history_reader_forget(&browser->reader, a);
    if (status == STATUS_OK)
        return browser->was_quit || browser->chosen[0] != NO_ROW;
    if (b != NO_ROW)
        history_reader_forget(&browser->reader, b);
    text_format(browser->list.notice, sizeof browser->list.notice,
                "The replay failed. The reason is on the terminal when you quit.");
    return true;
}

static enum status browse(const struct session_options *options, struct browser *browser)
{
    enum status status = STATUS_OK;

    browser->is_in_charge = true;
    browser->list.asks_before_replay = false;
    do {
        while (browser->chosen[0] != NO_ROW)
            if (!replay_chosen(options, browser))
                return STATUS_OK;
        browser->list.is_alone = true;
        status = run_next(options, input_of_nothing(), browser);
    } while (status == STATUS_OK && browser->chosen[0] != NO_ROW);
    return status;
}

enum status session_browse(const struct session_options *options, const char *folder)
{
    struct browser browser = {
        .folder = folder, .options = &options->log, .chosen = {NO_ROW, NO_ROW}};

    browser_list(&browser);

    const enum status status = browse(options, &browser);
    browser_free(&browser);
    return status;
}

/* Why a session must not be ended for a replay, or NULL. */
static const char *duty_of(const struct session_options *options, struct input input)
{
    if (options->record_path != NULL)
        return "is recording";
    if (options->gate.count > 0)
        return "is checking requirements";
    if (input.hooks->start != NULL)
        return "has started the game";
    return options->metrics_address != NULL ? "is serving metrics" : NULL;
}

/* What was said of one source does not hold for other runs. How things are shown does. */
static struct session_options options_for_others(const struct session_options *options)
{
    struct session_options others = *options;

    others.log = (struct log_options){.measure = {.window_ns = options->log.measure.window_ns},
                                      .display = {SERIES_AUTOMATIC, options->log.display.lows}};
    others.notes = (struct metadata){0};
    others.duration_ns = 0;
    others.looks_for_games = false;
    return others;
}

/* `comes_back` is set if the user has been to the demo, and has quit that. */
static enum status run_from(const struct session_options *options, struct input input,
                            bool *comes_back)
{
    const struct session_options others = options_for_others(options);
    struct browser browser = {
        .options = &others.log,
        .list = {.refusal = duty_of(options, input),
                 /* Only a replay of a file can be had again. */
                 .asks_before_replay = input.hooks->obey == NULL || strcmp(input.path, "-") == 0}};

    history_list_reset(&browser.list, &browser.reader.history);

    enum status status = run_next(options, input, &browser);
    *comes_back = browser.wants_demo;
    if (browser.wants_demo) {
        browser.list.asks_before_replay = false;
        status = run_next(&others, input_of_demo(), &browser);
        *comes_back = browser.was_quit;
    }
    if (browser.chosen[0] != NO_ROW) {
        const enum status later = browse(&others, &browser);

        status = status != STATUS_OK ? status : later;
    }
    browser_free(&browser);
    return status;
}

enum status session_run(const struct session_options *options, struct input input)
{
    bool comes_back = false;

    return run_from(options, input, &comes_back);
}

enum status session_watch(const struct session_options *options, const char *name)
{
    enum status status = STATUS_OK;

    for (bool comes_back = true; comes_back;)
        status = run_from(options, input_of_source(name), &comes_back);
    return status;
}
