/* The game and all that it starts, which may outlive the monitor. */
#ifndef FRAMETAIL_LAUNCH_GAME_H
#define FRAMETAIL_LAUNCH_GAME_H

#include "os/process.h"

/*
 * Whether a game ended well. A launcher may leave both the game and helpers behind, and the game is
 * told from those by the frames, which stop when it does. Times are 0 until their event has come.
 */
struct game_outcome {
    int64_t first_frame_ns, last_frame_ns;
    int64_t clean_end_ns;       /* of the latest process that exited with 0 */
    struct process_end failure; /* the earliest that may be the game's */
    int64_t failure_ns;         /* 0 if there is none */
    bool failure_is_certain;    /* later frames do not excuse it */
};

struct game {
    struct process_group processes;
    struct game_outcome outcome;
    const char *folder;
    int64_t ended_ns; /* when the process ended that the frames stopped with, or else the latest */
    bool has_ended_with_frames; /* its first process outlived them, so the rest are helpers */
    bool is_over;               /* though idle services that it started may remain */
    /* The last look at the processes that remain in other sessions. */
    int64_t looked_ns, looked_cpu_ns;
};

/* Find the file that a command would run. */
bool game_find(const char *command, char path[PATH_SIZE], struct error *error);
/* Start it with its output going to a launch's folder. If it `is_tied`, it ends with this process.
 */
bool game_start(struct game *game, char *const *arguments, const char *folder, bool is_tied,
                struct error *error);
/* Go on as the game. It returns only on failure. */
void game_become(char *const *arguments, struct error *error);
/* Take in which of its processes have ended. Returns whether any has since the last call. */
bool game_poll(struct game *game, int64_t now_ns);
/* Take in that frames were drawn at about this time. */
void game_add_frames(struct game *game, int64_t now_ns);
/* False, with the way it ended in words, only once it has been killed or exited with an error. */
bool game_is_well(const struct game *game, int64_t now_ns, struct error *error);
/* End it and all that it started: by asking, and after a few seconds by force. */
void game_end(struct game *game);
void game_close(struct game *game);

/*
 * The word of a command that names the game: the last program after any wrappers, such as env or
 * Steam's. It is stored, so a word that names no program is never taken: it may be a secret.
 */
const char *game_in_command(char *const *command);

/* False, with the words for it, after a signal or a status other than 0. */
bool game_end_is_clean(struct process_end end, struct error *error);

#endif
