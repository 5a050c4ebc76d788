/* Finding PresentMon's console program, and learning what its version can do. */
#ifndef FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_INSTALL_H
#define FRAMETAIL_LAUNCH_LOGGERS_PRESENTMON_INSTALL_H

#include "base/lists.h"

#define PRESENTMON_RIGHTS_ADVICE                                                              \
    "Join the Performance Log Users group: in an administrator's Command Prompt, run  net "   \
    "localgroup \"Performance Log Users\" %USERNAME% /add  and then sign out and in. Or run " \
    "frametail as an administrator."

struct presentmon_install {
    char path[PATH_SIZE];
    char version[32]; /* empty if it does not say */
    bool tracks_frame_type;
    const char *stop_option;
};

/* `asked` is the file or folder from --presentmon, or NULL. The error says what to do. */
bool presentmon_find(struct presentmon_install *install, const char *asked, struct error *error);

/* Add what a pipe holds to a text, waiting at most so long for each piece. The excess is dropped.
 */
void presentmon_read_messages(int fd, int wait_ms, char *text, size_t size);

#endif
