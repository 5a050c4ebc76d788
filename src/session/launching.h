/* Making a launch: its folder, its logger, its notes and its game, watched or not. */
#ifndef FRAMETAIL_SESSION_LAUNCHING_H
#define FRAMETAIL_SESSION_LAUNCHING_H

#include "launch/loggers/logger.h"
#include "session/options.h"

#define LAUNCH_KEEP_ALL UINT64_MAX

struct launch_options {
    bool times_gpu;
    unsigned logger;             /* the index of its row, or LOGGER_AUTOMATIC */
    const char *presentmon_path; /* or NULL */
    uint64_t keep_bytes;         /* of past launches */
};

/*
 * Start a command with its frames logged, and watch it. If nothing asks for watching, this process
 * becomes the game, even if its frames cannot be logged. The launch is named after `game`.
 */
enum status launching_run(const struct session_options *session,
                          const struct launch_options *options, char *const *command,
                          const char *game);

/* Where frames are traced: watch whichever games are started, each in a launch of its own. */
enum status launching_trace(const struct session_options *session,
                            const struct launch_options *options);

/* Hold past launches to their budget, and say what was removed. */
void launching_prune(const char *log_dir, uint64_t keep_bytes);

/* Start the helper that looks after a launch until it ends. A game that is running has a PID;
 * for 0, this process is about to become the game. False, with errno, on failure. */
bool unwatched_start(const char *folder, const struct session_options *options, int64_t game_pid);

#endif
