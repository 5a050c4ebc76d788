/* Where logs are looked for when no source is named, which includes each kind of Steam's home. */
#ifndef FRAMETAIL_SOURCES_USUAL_FOLDERS_H
#define FRAMETAIL_SOURCES_USUAL_FOLDERS_H

#include "base/lists.h"

/* Where frametail keeps its state and its launches in a sandbox's home. */
#define SANDBOX_STATE_FOLDER ".local/state/frametail"
#define SANDBOX_LOG_FOLDER SANDBOX_STATE_FOLDER "/logs"

enum steam_kind { STEAM_NATIVE, STEAM_FLATPAK, STEAM_SNAP, STEAM_KIND_COUNT };

struct steam_info {
    const char *name; /* for JSON */
    const char *title;
    const char *folder; /* in the user's home, once it has run. A sandbox has that as its home. */
    const char *variable, *value; /* that every process in its sandbox has; NULL without one */
};

extern const struct steam_info steam_info[STEAM_KIND_COUNT];

/* Give the path of its folder, and say whether that exists. */
bool usual_steam_folder(enum steam_kind kind, char path[PATH_SIZE]);
/* Add a folder in the home of each sandbox that exists, unless the list has it under any name or
 * a link leads to it. It need not exist yet. */
void usual_sandbox_folders(const char *inner, struct strings *folders);

/* Fill an empty list: `run`'s folders first, then MangoHud's, each once. They need not exist. */
void usual_folders(const char *run_folder, struct strings *folders);

#endif
