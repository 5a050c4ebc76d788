/* frametail send: relay frames to another machine. */
#include <string.h>

#include "batch/log_reading.h"
#include "cmd/commands.h"
#include "history/launches.h"
#include "session/sending.h"

static enum status play(const struct common_options *common, const char *name, const char *target)
{
    struct replay_buffer buffer;
    struct error error;

    replay_buffer_init(&buffer, common->session.log.measure, NULL);
    const enum status status =
        log_load(name, common->session.log.column, replay_buffer_sink(&buffer), &error) == LOAD_DONE
            ? sending_run(&common->session, name, &buffer, target)
            : complain_unusable(&error);
    replay_buffer_free(&buffer);
    return status;
}

static enum status run(const struct common_options *common, void *own)
{
    const char *name = common->operand_count == 2 ? common->operands[0] : NULL;
    const char *target =
        common->operand_count > 0 ? common->operands[common->operand_count - 1] : "";
    const bool is_udp = span_starts_with(span_of(target), UDP_SCHEME);
    char path[PATH_SIZE];
    struct error error;

    (void)own;
    if (common->operand_count > 2 || (!is_udp && strcmp(target, "-") != 0))
        return command_misused(&command_send, "send takes a source, and then udp://HOST:PORT or -");
    if (is_udp && !address_check(target + strlen(UDP_SCHEME), &error))
        return command_misused(&command_send, "%s: %s", target, error.message);
    if (common->session.speed > 0 && name == NULL)
        return command_misused(&command_send, "--speed needs a recording to play");
    if (name != NULL && !launches_resolve(name, path, &error))
        return complain_unusable(&error);
    if (common->session.speed > 0)
        return play(common, path, target);
    return sending_run(&common->session, name != NULL ? path : NULL, NULL, target);
}

const struct command command_send = {
    .name = "send",
    .synopsis = "[SOURCE] udp://HOST:PORT | -",
    .summary = "relay frames to a monitor on another machine",
    .common_options = {options_speed, options_column, options_following, options_probe,
                       options_listening},
    .run = run,
};
