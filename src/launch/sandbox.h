/*
 * Starting frametail from each kind of Steam.
 *
 * Flatpak's and Snap's Steam see neither this machine's programs nor its libraries, so the static
 * program is copied into their home.
 */
#ifndef FRAMETAIL_LAUNCH_SANDBOX_H
#define FRAMETAIL_LAUNCH_SANDBOX_H

#include "sources/usual_folders.h"

#define STEAM_COMMAND_SIZE (2 * PATH_SIZE + 40)

/* Commands are quoted for a shell. */
struct steam_setup {
    enum steam_kind kind;
    char launch_option[STEAM_COMMAND_SIZE];
    char copy[PATH_SIZE]; /* where the static program must be put first; empty if it is there */
    char copy_command[STEAM_COMMAND_SIZE]; /* empty unless this program is one that will do */
};

/* The sandbox that this program runs in, or that another process does. Outside any it is
 * STEAM_NATIVE. */
enum steam_kind sandbox_around_us(void);
enum steam_kind sandbox_of_environment(const struct strings *variables);

/* From inside a sandbox, only its own Steam is seen. */
bool sandbox_steam_is_installed(enum steam_kind kind);
void sandbox_steam_setup(enum steam_kind kind, struct steam_setup *setup);
/* Add the steps in words, without the last full stop. */
void sandbox_append_steps(char *out, size_t size, const struct steam_setup *setup);

#endif
