/*
 * Making a MangoHud that logs live do so under the user's own settings.
 *
 * Adding to those with read_cfg in MANGOHUD_CONFIG has MangoHud apply them twice, which doubles a
 * preset's HUD and breaks the control socket. So it gets one file: theirs, and then the launch's.
 * A hidden HUD ignores autostart_log, so a helper process starts each log through that socket. The
 * helper also keeps the file in step with the user's, and with the program that turns out to draw.
 * Only one program can listen under a name, so the file has the user's name while that is free, and
 * otherwise one of the launch's own.
 */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_MANGOHUD_LAUNCH_H
#define FRAMETAIL_LAUNCH_LOGGERS_MANGOHUD_LAUNCH_H

#include "launch/loggers/logger.h"

#define MANGOHUD_SETTINGS_NAME ".mangohud.conf"

/* Add the variables that give MangoHud its settings, and start the helper. */
bool mangohud_launch_prepare(struct logger_setup *setup, const struct logger_install *install,
                             const struct logger_request *request, struct error *error);

#endif
