/* frametail's own Vulkan layer, which the program carries and writes out. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/diagnosis.h"
#include "launch/layer_files.h"
#include "launch/log_dir.h"
#include "layer/log_format.h"
#include "os/system.h"

static bool is_turned_off(void)
{
    return getenv(LAYER_DISABLE_VARIABLE) != NULL;
}

static bool find(struct logger_install *install, const char *asked_path, struct error *error)
{
    const unsigned embedded = layer_files_embedded();
    const char *state = "logs live";

    (void)asked_path;
    if (embedded == 0)
        state = "not in this build";
    else if (is_turned_off())
        state = "turned off by " LAYER_DISABLE_VARIABLE;
    else if ((embedded & LAYER_FOR_32_BITS) == 0)
        state = "logs live, but this build sees no 32-bit game";
    text_format(install->summary, sizeof install->summary, "frametail's Vulkan layer: %s", state);
    install->is_built_in = embedded != 0;
    install->advice = "that it draws with Vulkan; for OpenGL, leave out --with layer";
    if (embedded == 0 || is_turned_off())
        return error_set(error, "%s; leave out --with layer and --gpu-timing", install->summary);
    install->timing = LOG_TIMING_LIVE;
    return true;
}

static bool set_up(struct logger_setup *setup, const struct logger_install *install,
                   const struct logger_request *request, struct error *error)
{
    const char *shared = system_variable("XDG_DATA_DIRS");
    char state[PATH_SIZE], data[PATH_SIZE];

    (void)install;
    if (!log_dir_state_folder(state, error) || !layer_files_write(state, data, error))
        return false;
    if (shared[0] == '\0')
        shared = SHARED_DATA_FOLDERS;

    /* The layer that is found first is nearest to the game, and so sees none of a HUD's calls. */
    const size_t size = strlen(data) + strlen(shared) + 2;
    char *folders = memory_new(size, 1);
    text_format(folders, size, "%s:%s", data, shared);
    logger_setup_set(setup, "XDG_DATA_DIRS", folders);
    free(folders);
    logger_setup_set(setup, LAYER_ENABLE_VARIABLE, "1");
    logger_setup_set(setup, LAYER_FOLDER_VARIABLE, request->folder);
    if (request->times_gpu)
        logger_setup_set(setup, LAYER_GPU_VARIABLE, "1");
    return true;
}

const struct logger logger_layer = {
    .name = "layer",
    .title = "Vulkan layer",
    .unfit_characters = ":",
    .log_shapes = {LAYER_LOG_PREFIX "0000" LAYER_LOG_SUFFIX},
    .find = find,
    .set_up = set_up,
};
