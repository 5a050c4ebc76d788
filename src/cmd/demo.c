/* frametail demo: the dashboard on a simulated game. */
#include "cmd/commands.h"
#include "session/session.h"

static enum status run(const struct common_options *common, void *own)
{
    (void)own;
    if (common->operand_count > 0)
        return command_misused(&command_demo, "demo takes no source");
    return session_run(&common->session, input_of_demo());
}

const struct command command_demo = {
    .name = "demo",
    .synopsis = "",
    .summary = "show the dashboard on a simulated game",
    .common_options = {options_measure, options_view, options_json, options_following,
                       options_session, options_gate, options_each_section},
    .run = run,
};
