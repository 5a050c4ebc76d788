#include "sources/usual_folders.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"
#include "os/trace.h"
#include "sources/loader.h"
#include "sources/log_index.h"

const struct steam_info steam_info[STEAM_KIND_COUNT] = {
    [STEAM_NATIVE] = {.name = "native", .title = "Steam", .folder = ".steam"},
    [STEAM_FLATPAK] = {.name = "flatpak",
                       .title = "Flatpak's Steam",
                       .folder = ".var/app/com.valvesoftware.Steam",
                       .variable = "FLATPAK_ID",
                       .value = "com.valvesoftware.Steam"},
    [STEAM_SNAP] = {.name = "snap",
                    .title = "Snap's Steam",
                    .folder = "snap/steam/common",
                    .variable = "SNAP_NAME",
                    .value = "steam"},
};

bool usual_steam_folder(enum steam_kind kind, char path[PATH_SIZE])
{
    const char *home = system_variable("HOME");

    text_join_path(path, PATH_SIZE, home, steam_info[kind].folder);
    return home[0] == '/' && file_is(path, FILE_FOLDER);
}

static bool has_folder(const struct strings *folders, const char *path)
{
    for (size_t i = 0; i < folders->count; i++)
        if (strcmp(folders->items[i], path) == 0 ||
            path_is_file(folders->items[i], STANDARD_INPUT, path))
            return true;
    return false;
}

/* Any program in a sandbox can make a link there that leads to the user's own files. */
static bool has_link_after(const char *path, size_t trusted_bytes)
{
    char part[PATH_SIZE];
    struct file_status status;

    for (const char *end = path + trusted_bytes; *end != '\0';) {
        end += 1 + strcspn(end + 1, "/");
        text_format(part, sizeof part, "%.*s", (int)(end - path), path);
        if (file_status_of_entry(part, &status) && status.kind != FILE_FOLDER)
            return true;
    }
    return false;
}

void usual_sandbox_folders(const char *inner, struct strings *folders)
{
    char path[PATH_SIZE];

    for (enum steam_kind kind = 0; kind < STEAM_KIND_COUNT; kind++) {
        if (steam_info[kind].variable == NULL || !usual_steam_folder(kind, path))
            continue;

        const size_t home_bytes = strlen(path);
        text_append(path, sizeof path, "%s%s", inner[0] != '\0' ? "/" : "", inner);
        if (!has_link_after(path, home_bytes) && !has_folder(folders, path))
            strings_add(folders, path);
    }
}

static void add_once(struct strings *folders, const char *path)
{
    if (folders->count < LOG_INDEX_ROOTS_MAX)
        strings_add_once(folders, path);
}

/* Add the folder that MangoHud settings name: a file's line, or the variable's list. */
static void add_output_folder(struct strings *folders, const char *settings, const char *home)
{
    const char *key = strstr(settings, "output_folder");
    char path[PATH_SIZE];

    if (key == NULL || memchr(settings, '#', (size_t)(key - settings)) != NULL)
        return;
    const char *value = key + strlen("output_folder");
    value += strspn(value, " \t=");
    const struct span folder = span_trim((struct span){value, strcspn(value, ",#\r\n")});
    const bool in_home = span_starts_with(folder, "~");
    if (folder.length == 0)
        return;
    text_format(path, sizeof path, "%s%.*s", in_home ? home : "", (int)folder.length - in_home,
                folder.text + in_home);
    add_once(folders, path);
}

static void add_configured_folders(struct strings *folders, const char *pattern, const char *home)
{
    char line[PATH_SIZE];
    struct strings files = {0};

    directory_match(pattern, &files);
    for (size_t i = 0; i < files.count; i++) {
        FILE *file = file_stream(file_open(files.items[i]), "r");

        if (file == NULL)
            continue;
        while (fgets(line, sizeof line, file) != NULL)
            add_output_folder(folders, line, home);
        fclose(file);
    }
    strings_free(&files);
}

/* Each sandbox has a home of its own, which is what "~" means in its settings. */
static void add_sandboxes_settings(struct strings *folders, const char *home)
{
    static const char *const configs[] = {"config", ".config"};
    char path[PATH_SIZE];
    struct strings homes = {0};

    text_format(path, sizeof path, "%s/.var/app/*", home);
    directory_match(path, &homes);
    usual_sandbox_folders("", &homes);
    for (size_t i = 0; i < homes.count; i++) {
        for (size_t c = 0; c < COUNT_OF(configs); c++) {
            text_format(path, sizeof path, "%s/%s/MangoHud/*.conf", homes.items[i], configs[c]);
            add_configured_folders(folders, path, homes.items[i]);
        }
    }
    strings_free(&homes);
}

/* Flatpak's Steam has its home at the path of the user's, so a folder under that lies in its own.
 */
static void add_moved_folders(struct strings *folders, const char *home)
{
    const size_t count = folders->count, length = strlen(home);
    char path[PATH_SIZE];

    for (size_t i = 0; i < count; i++) {
        const char *folder = folders->items[i];

        if (strncmp(folder, home, length) != 0 || folder[length] != '/' ||
            !usual_steam_folder(STEAM_FLATPAK, path))
            continue;
        text_append(path, sizeof path, "%s", folder + length);
        if (file_is(path, FILE_FOLDER) && !has_folder(folders, path))
            add_once(folders, path);
    }
}

void usual_folders(const char *run_folder, struct strings *folders)
{
    const char *home = system_variable("HOME");
    const char *config = system_variable("XDG_CONFIG_HOME");
    char path[PATH_SIZE];

    add_once(folders, run_folder);
    if (system_has_event_tracing())
        return; /* The rest are Linux's. */
    usual_sandbox_folders(SANDBOX_LOG_FOLDER, folders);
    add_once(folders, home);
    usual_sandbox_folders("", folders);
    add_output_folder(folders, system_variable("MANGOHUD_CONFIG"), home);
    add_configured_folders(folders, system_variable("MANGOHUD_CONFIGFILE"), home);
    text_format(path, sizeof path, "%s%s/MangoHud/*.conf", config[0] != '\0' ? config : home,
                config[0] != '\0' ? "" : "/.config");
    add_configured_folders(folders, path, home);
    add_configured_folders(folders, "/etc/MangoHud.conf", home);
    add_sandboxes_settings(folders, home);
    add_moved_folders(folders, home);
}
