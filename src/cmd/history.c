/* frametail history: past launches, or the logs under a folder. */
#include "cmd/commands.h"
#include "os/directory.h"
#include "output/export/json.h"
#include "output/run/history_columns.h"
#include "session/session.h"
#include "tui/terminal.h"

static void print_list(const struct common_options *common, const char *folder)
{
    struct page page = console_page();
    struct history_reader reader;

    history_reader_open(&reader, folder, &common->session.log);
    while (history_reader_work(
        &reader, (struct history_work){.until_ns = INT64_MAX, .uses_all_cores = true}))
        continue;
    if (common->session.json)
        json_print(stdout, to_json_history(&reader.history), JSON_INDENTED);
    else if (reader.history.count > 0)
        history_put_table(&page, &reader.history);
    else if (folder != NULL)
        complain("%s: there are no logs under this folder", folder);
    else
        complain("there are no launches yet. %s", HISTORY_EMPTY_ADVICE);
    history_reader_close(&reader);
}

static bool check_folder(const char *folder, struct error *error)
{
    struct file_status status;

    if (!file_status_of(folder, &status))
        return path_error(error, folder);
    if (status.kind != FILE_FOLDER)
        return error_set(error, "%s: not a folder; report and replay take a single log", folder);
    return directory_is_readable(folder) || path_error(error, folder);
}

static enum status run(const struct common_options *common, void *own)
{
    const char *folder = common->operand_count > 0 ? common->operands[0] : NULL;
    struct error error;

    (void)own;
    if (common->operand_count > 1)
        return command_misused(&command_history, "history takes one folder, or none");
    if (folder != NULL && !check_folder(folder, &error))
        return complain_unusable(&error);
    if (!common->session.json && terminal_can_draw())
        return session_browse(&common->session, folder);
    print_list(common, folder);
    return STATUS_OK;
}

const struct command command_history = {
    .name = "history",
    .synopsis = "[FOLDER]",
    .summary = "list past launches, or the logs under a folder, and replay them",
    .common_options = {options_measure, options_column, options_view, options_json},
    .run = run,
};
