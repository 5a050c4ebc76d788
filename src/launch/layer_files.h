/* The Vulkan layer's libraries, which the program carries, and the files that make a game load
 * them. */
#ifndef FRAMETAIL_LAUNCH_LAYER_FILES_H
#define FRAMETAIL_LAUNCH_LAYER_FILES_H

#include "base/text.h"

enum { LAYER_FOR_64_BITS = 1, LAYER_FOR_32_BITS = 2 };

/* The build makes the file that defines these. One that it could not build is empty. */
extern const struct span layer_library_for_64_bits, layer_library_for_32_bits;

/* The sum of those that this program carries. */
unsigned layer_files_embedded(void);

/*
 * Write the libraries and vulkan/implicit_layer.d under STATE_FOLDER/layer/DIGEST, unless they are
 * already there and right. No file is changed in place, so a parallel launch and a running game are
 * safe. `data_folder` is that folder, for XDG_DATA_DIRS.
 */
bool layer_files_write(const char *state_folder, char data_folder[PATH_SIZE], struct error *error);

#endif
