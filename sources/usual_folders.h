/* Where logs are looked for when no source is named. */
#ifndef FRAMETAIL_SOURCES_USUAL_FOLDERS_H
#define FRAMETAIL_SOURCES_USUAL_FOLDERS_H

#include "base/lists.h"

/* Fill an empty list: `run`'s folder first, then MangoHud's, each once. They need not exist. */
void usual_folders(const char *run_folder, struct strings *folders);

#endif
