/* What the name of a process tells. */
#ifndef FRAMETAIL_CORE_RUN_PROCESS_NAME_H
#define FRAMETAIL_CORE_RUN_PROCESS_NAME_H

#include "base/base.h"

/* Whether a name is this one, with or without ".exe" on either. */
bool process_name_is(const char *process, const char *name);

/* Whether a log has no name for it, or one of PresentMon's stand-ins. */
bool process_name_is_unknown(const char *process);

/* A scaler or frame generator, which captures a game's frames and presents its own beside them. */
bool process_name_is_scaler(const char *process);

/* Compositors, browsers, launchers, overlays, terminals and scalers present frames too. */
bool process_name_is_background(const char *process);

#endif
