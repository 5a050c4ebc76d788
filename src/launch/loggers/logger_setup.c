#include "launch/loggers/logger_setup.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/log_dir.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"

#define FIRST_LIVE_VERSION 609
#define LIBRARY_MAX_BYTES (64 << 20)

static int parse_version(const char *text)
{
    int version = 0;

    for (int part = 0; part < 3; part++) {
        char *end = NULL;
        const long number = is_digit(*text) ? strtol(text, &end, 10) : -1;
        if (number < 0 || number > 99 || (part < 2 && *end != '.'))
            return 0;
        version = version * 100 + (int)number;
        text = end + 1;
    }
    return version;
}

/* The version that follows a mark in a file of text or code; 0 if there is none. */
static int version_in(const char *path, const char *mark)
{
    FILE *file = file_stream(file_open(path), "r");
    char after[16];
    size_t matched = 0;
    int version = 0;

    if (file == NULL)
        return 0;
    for (int c, count = 0; version == 0 && count < LIBRARY_MAX_BYTES && (c = getc(file)) != EOF;
         count++) {
        matched = c == mark[matched] ? matched + 1 : c == mark[0];
        if (mark[matched] != '\0')
            continue;

        const size_t length = fread(after, 1, sizeof after - 1, file);
        after[length] = '\0';
        version = parse_version(after);
        fseek(file, -(long)length, SEEK_CUR);
        matched = 0;
    }
    fclose(file);
    return version;
}

/* Old launchers have no --version. The library beside them holds the version as text. */
static int library_version(struct span bin)
{
    static const char *const places[] = {"lib*/mangohud", "lib/*/mangohud", "lib/mangohud/lib*",
                                         "lib*"};
    char pattern[PATH_SIZE];
    int version = 0;

    for (size_t i = 0; version == 0 && i < COUNT_OF(places); i++) {
        struct strings found = {0};

        text_format(pattern, sizeof pattern, "%.*s../%s/libMangoHud.so", (int)bin.length, bin.text,
                    places[i]);
        directory_match(pattern, &found);
        if (found.count > 0)
            version = version_in(found.items[0], "MangoHud v");
        if (found.count > 0 && version == 0)
            version = version_in(found.items[0], "MangoHud ");
        strings_free(&found);
    }
    return version;
}

struct mangohud_install mangohud_find(void)
{
    struct mangohud_install install = {0};

    if (!process_find_program("mangohud", install.launcher))
        return install;
    /* Later launchers are scripts that answer --version with an echo. */
    install.version = version_in(install.launcher, "echo v");
    if (install.version == 0)
        install.version = version_in(install.launcher, "echo ");
    if (install.version == 0)
        install.version = library_version((struct span){
            install.launcher, (size_t)(text_base_name(install.launcher) - install.launcher)});
    return install;
}

bool mangohud_logs_live(const struct mangohud_install *install)
{
    return install->version >= FIRST_LIVE_VERSION;
}

const char *logger_name(unsigned kind)
{
    static const char *const names[LOGGER_AUTOMATIC] = {
        [LOGGER_MANGOHUD] = "mangohud", [LOGGER_MESA] = "mesa"};

    return names[kind];
}

void mangohud_describe(const struct mangohud_install *install, char *text, size_t size)
{
    text_format(text, size, "MangoHud");
    if (install->version > 0)
        text_append(text, size, " %d.%d.%d", install->version / 10000, install->version / 100 % 100,
                    install->version % 100);
}

static void set(struct logger_setup *setup, const char *name, const char *value)
{
    setup->variables[setup->count++] = (struct variable){name, text_copy(value)};
}

/* Add to a list in the environment; `otherwise` stands in for one that is not there. */
static void append(struct logger_setup *setup, const char *name, const char *otherwise,
                   char separator, const char *more)
{
    const char *before = system_variable(name)[0] != '\0' ? system_variable(name) : otherwise;
    const size_t size = strlen(before) + strlen(more) + 2;
    char *value = memory_new(size, 1);

    text_format(value, size, "%s%.*s%s", before, before[0] != '\0', &separator, more);
    setup->variables[setup->count++] = (struct variable){name, value};
}

static void set_up_mangohud(struct logger_setup *setup)
{
    set(setup, "MANGOHUD", "1");
    /* As --dlsym does. Before 0.8, OpenGL that is loaded with dlopen is not seen without it. */
    if (system_variable("MANGOHUD_DLSYM")[0] == '\0')
        set(setup, "MANGOHUD_DLSYM", "1");
}

void logger_add_mangohud_settings(struct logger_setup *setup, const char *folder, int stop_after_s)
{
    char settings[PATH_SIZE + 200];

    text_format(settings, sizeof settings,
                "output_folder=%s,autostart_log=1,log_interval=0,log_duration=%d", folder,
                stop_after_s);
    /* Without read_cfg, the variable would replace the user's own file. */
    append(setup, "MANGOHUD_CONFIG", "read_cfg", ',', settings);
}

static void set_up_mesa(struct logger_setup *setup, const char *folder)
{
    char settings[PATH_SIZE + 200];

    text_format(settings, sizeof settings,
                "output_file=%s/" MESA_LOG_NAME ",fps_sampling_period=0,no_display", folder);
    append(setup, "VK_INSTANCE_LAYERS", "", ':', "VK_LAYER_MESA_overlay");
    set(setup, "VK_LAYER_MESA_OVERLAY_CONFIG", settings);
    set(setup, "GALLIUM_HUD", "frametime");
    set(setup, "GALLIUM_HUD_PERIOD", "0");
    set(setup, "GALLIUM_HUD_VISIBLE", "false");
    set(setup, "GALLIUM_HUD_DUMP_DIR", folder);
}

bool logger_set_up(struct logger_setup *setup, enum logger_kind kind, const char *folder,
                   struct error *error)
{
    const char *awkward = strpbrk(folder, kind == LOGGER_MESA ? ",:;= " : ",:;=#");

    *setup = (struct logger_setup){0};
    if (awkward != NULL)
        return error_set(error,
                         "%s: the logger's settings cannot hold a path with \"%c\" in it; set "
                         "XDG_STATE_HOME to a plainer one",
                         folder, *awkward);
    if (kind == LOGGER_MANGOHUD)
        set_up_mangohud(setup);
    else
        set_up_mesa(setup, folder);
    /* Steam's container hides every path that is not shared with it. */
    append(setup, SHARED_FOLDERS_VARIABLE, "", ':', folder);
    return true;
}

void logger_free(struct logger_setup *setup)
{
    for (size_t i = 0; i < setup->count; i++)
        free(setup->variables[i].value);
}
