#include "cmd/commands.h"

const struct command *const commands[] = {
    &command_watch,  &command_demo,   &command_replay,   &command_history,
    &command_report, &command_export, &command_compare,  &command_bench,
    &command_trend,  &command_send,   &command_run,      &command_mark,
    &command_doctor, &command_calc,   &command_estimate, NULL,
};
