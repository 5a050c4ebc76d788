/* Mesa: its overlay layer logs Vulkan, and its HUD logs OpenGL. */
#include <string.h>

#include "base/text.h"
#include "launch/diagnosis.h"
#include "os/file.h"
#include "os/system.h"

#define OVERLAY_LOG_NAME "mesa-overlay.csv"

_Static_assert(LOGGER_FOLDER_MAX_BYTES + sizeof "/" OVERLAY_LOG_NAME <= 256,
               "the overlay layer holds a path in 256 bytes");

/* In the folders where Vulkan looks for layers. */
static void find_layer(char path[PATH_SIZE])
{
    const char *shared = system_variable("XDG_DATA_DIRS");
    char folders[2 * PATH_SIZE];

    text_format(folders, sizeof folders, "/etc:%s/.local/share:%s", system_variable("HOME"),
                shared[0] != '\0' ? shared : SHARED_DATA_FOLDERS);
    for (const char *rest = folders; *rest != '\0'; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");

        text_format(path, PATH_SIZE, "%.*s/vulkan/explicit_layer.d/VkLayer_MESA_overlay.json",
                    (int)length, rest);
        if (file_is(path, FILE_REGULAR))
            return;
        rest += length;
    }
    path[0] = '\0';
}

/* The HUD is part of the drivers, so a launch is worth trying even without the layer. */
static bool find(struct logger_install *install, const char *asked_path, struct error *error)
{
    (void)asked_path, (void)error;
    find_layer(install->path);
    if (install->path[0] != '\0')
        install->timing = LOG_TIMING_LIVE;
    text_format(install->summary, sizeof install->summary, "Mesa's overlay layer: %s",
                install->path[0] != '\0' ? "logs live" : "not installed");
    install->advice = "that it draws with Vulkan or with Mesa's OpenGL, and that Mesa's overlay "
                      "layer is installed; or try --with mangohud";
    if (install->has_layer)
        install->advice = "that it draws with Vulkan or with Mesa's OpenGL; other OpenGL drivers "
                          "need MangoHud 0.6.9 or later";
    return true;
}

static void diagnose(const struct logger_install *install, struct diagnosis *diagnosis)
{
    if (diagnosis->chosen == install->logger && install->path[0] == '\0' && !install->has_layer)
        diagnosis_advise(
            diagnosis,
            "Install MangoHud 0.6.9 or later, or Mesa's Vulkan layer VK_LAYER_MESA_overlay.");
}

static bool set_up(struct logger_setup *setup, const struct logger_install *install,
                   const struct logger_request *request, struct error *error)
{
    char settings[PATH_SIZE + 200];

    (void)error;
    text_format(settings, sizeof settings,
                "output_file=%s/" OVERLAY_LOG_NAME ",fps_sampling_period=0,no_display",
                request->folder);
    if (!install->has_layer) {
        logger_setup_append(setup, "VK_INSTANCE_LAYERS", "", ':', "VK_LAYER_MESA_overlay");
        logger_setup_set(setup, "VK_LAYER_MESA_OVERLAY_CONFIG", settings);
    }
    logger_setup_set(setup, "GALLIUM_HUD", "frametime");
    logger_setup_set(setup, "GALLIUM_HUD_PERIOD", "0");
    logger_setup_set(setup, "GALLIUM_HUD_VISIBLE", "false");
    logger_setup_set(setup, "GALLIUM_HUD_DUMP_DIR", request->folder);
    return true;
}

const struct logger logger_mesa = {
    .name = "mesa",
    .title = "Mesa",
    .unfit_characters = ",:;= ",
    .log_shapes = {OVERLAY_LOG_NAME, "frametime_(ms)"},
    .find = find,
    .diagnose = diagnose,
    .set_up = set_up,
};
