/* The notes by which a launch says what it ran on. */
#ifndef FRAMETAIL_LAUNCH_MACHINE_NOTES_H
#define FRAMETAIL_LAUNCH_MACHINE_NOTES_H

#include "core/metadata.h"
#include "os/system.h"

/* In place of "GPU", when it is not known which of them the game draws on. */
#define INSTALLED_GPUS_NOTE "Installed GPUs"

/* The GPUs that can draw, from Linux's /sys and /proc under a root folder. */
struct gpus machine_find_gpus(const char *root);

/* Note the GPU and its driver if a game has no other choice, and else what there is to choose. */
void machine_note_gpus(struct metadata *notes, const struct gpus *gpus, bool draws_in_software);

/* Of this machine, for a game with this command. The caller frees them. */
struct metadata machine_notes(char *const *command);

#endif
