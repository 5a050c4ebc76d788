/* What the name of a process tells. */
#ifndef FRAMETAIL_CORE_RUN_PROCESS_NAME_H
#define FRAMETAIL_CORE_RUN_PROCESS_NAME_H

#include "core/frame.h"

/* Whether a name is this one, with or without ".exe" on either. */
bool process_name_is(const char *process, const char *name);

/* What PresentMon calls a process that it may not open. */
bool process_name_is_stand_in(const char *process);

/* Whether a name or a PID that the user gave is this process's. */
bool process_is_named(const char *process, int64_t pid, const char *given);

/* Whether a log has no name for it, or only a stand-in. */
bool process_name_is_unknown(const char *process);

/* A scaler or frame generator, which captures a game's frames and presents its own beside them. */
bool process_name_is_scaler(const char *process);

/* Compositors, browsers, launchers, overlays, terminals and scalers present frames too. */
bool process_name_is_background(const char *process);

#endif
