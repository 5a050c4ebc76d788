/* Finding programs by name. It also has os/process.h's two functions for that. */
#ifndef FRAMETAIL_OS_WINDOWS_SEARCH_PATH_H
#define FRAMETAIL_OS_WINDOWS_SEARCH_PATH_H

#include "base/lists.h"

/* Add the folders of the PATH. */
void search_path_folders(struct strings *folders);

#endif
