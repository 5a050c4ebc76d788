/* frametail watch: the live dashboard. */
#include "cmd/commands.h"
#include "history/launches.h"
#include "os/file.h"
#include "os/trace.h"
#include "session/session.h"

static bool is_piped_in(void)
{
    struct file_status input;

    return file_status_of_open(STANDARD_INPUT, &input) && input.kind != FILE_DEVICE;
}

/* NULL if none is named. What is piped in goes before --source. */
static const char *source_name(const struct common_options *common)
{
    if (common->operand_count > 0)
        return common->operands[0];
    return is_piped_in() ? NULL : common->source;
}

static enum status run(const struct common_options *common, void *own)
{
    const char *name = source_name(common);
    const bool is_udp = name != NULL && span_starts_with(span_of(name), UDP_SCHEME);
    char path[PATH_SIZE];
    struct error error;

    (void)own;
    if (common->operand_count > 1)
        return command_misused(&command_watch,
                               "watch takes one source; to follow several logs, name their folder");
    if (is_udp && !address_check(name + sizeof UDP_SCHEME - 1, &error))
        return command_misused(&command_watch, "%s: %s", name, error.message);
    if (!is_udp && common->session.allowed.count > 0)
        return command_misused(&command_watch, "--allow is for a udp:// source");
    if (name == NULL && !is_piped_in() && system_has_event_tracing())
        return launching_trace(&common->session, &common->launch);
    if (name != NULL && !launches_resolve(name, path, &error))
        return complain_unusable(&error);

    struct session_options options = common->session;
    options.looks_for_games = name == NULL && !is_piped_in();
    return session_watch(&options, name != NULL ? path : NULL);
}

const struct command command_watch = {
    .name = "watch",
    .synopsis = "[FILE | FOLDER | - | udp://[ADDR]:PORT]",
    .summary = "show a log, a folder, a pipe or a UDP port live",
    .common_options = {options_measure, options_column, options_view, options_json,
                       options_following, options_probe, options_session, options_gate,
                       options_each_section, options_listening, options_source, options_launching,
                       options_presentmon},
    .run = run,
};
