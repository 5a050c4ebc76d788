/* The table of commands. */
#ifndef FRAMETAIL_CMD_COMMANDS_H
#define FRAMETAIL_CMD_COMMANDS_H

#include "cli/command.h"

extern const struct command command_watch, command_demo, command_replay, command_history,
    command_report, command_export, command_compare, command_bench, command_trend, command_send,
    command_mark, command_run, command_doctor, command_calc, command_estimate;

/* It ends with NULL. The first is the one that runs when none is named. */
extern const struct command *const commands[];

#endif
