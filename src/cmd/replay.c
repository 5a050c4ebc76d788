/* frametail replay: the dashboard on a recording. */
#include "cmd/commands.h"
#include "history/launches.h"
#include "session/session.h"
#include "tui/terminal.h"

static enum status run(const struct common_options *common, void *own)
{
    char paths[2][PATH_SIZE];
    struct error error;

    (void)own;
    if (common->operand_count < 1 || common->operand_count > 2)
        return command_misused(&command_replay,
                               "replay takes one log, or two to draw over each other");
    if (common->operand_count == 2 && (common->session.json || !terminal_can_draw()))
        return command_misused(
            &command_replay,
            "two logs can be replayed only on a terminal; compare gives their figures");
    for (size_t i = 0; i < common->operand_count; i++)
        if (!launches_resolve(common->operands[i], paths[i], &error))
            return complain_unusable(&error);
    return session_run(&common->session,
                       input_of_replay(paths[0], common->operand_count == 2 ? paths[1] : NULL));
}

const struct command command_replay = {
    .name = "replay",
    .synopsis = "FILE [SECOND]",
    .summary = "play a recorded log with seeking, or two over each other",
    .common_options = {options_speed, options_measure, options_column, options_view, options_json,
                       options_following},
    .run = run,
};
