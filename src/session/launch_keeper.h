/* What is done for a launch's folder while its game runs, by a session or by the launch's helper.
 */
#ifndef FRAMETAIL_SESSION_LAUNCH_KEEPER_H
#define FRAMETAIL_SESSION_LAUNCH_KEEPER_H

#include "core/snapshot.h"

/* Set the folder, and leave the rest zero. */
struct launch_keeper {
    const char *folder;
    int64_t output_look_ns, output_bytes; /* when to look next */
    char full_disk[NOTE_TEXT_SIZE];       /* what is said of a disk that was full; else empty */
};

/* Before the game starts: store its limits, and set room aside for the journal's last lines. */
void launch_keeper_begin(const char *folder, const struct measure_options *measure);
/* Watch the disk, and keep the game's output short. */
void launch_keeper_tick(struct launch_keeper *keeper, int64_t now_ns);
/* Find out whether the disk is full, whatever room it is said to have. */
void launch_keeper_try_disk(struct launch_keeper *keeper);
/* Store a note in the journal. */
void launch_keeper_note(const struct launch_keeper *keeper, const char *key, const char *text);
/* The game has ended, and all is stored. */
void launch_keeper_close(struct launch_keeper *keeper);

/* Whether the disk that a folder is on has hardly any room, and if so what to say of it. */
bool disk_is_nearly_full(const char *folder, char message[NOTE_TEXT_SIZE]);

#endif
