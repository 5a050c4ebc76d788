#include "sources/usual_folders.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"
#include "os/trace.h"
#include "sources/log_index.h"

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

/* Each Flatpak application has a home of its own, which is what "~" means in its settings. */
static void add_flatpak_folders(struct strings *folders, const char *home)
{
    static const char *const configs[] = {"config", ".config"};
    char path[PATH_SIZE];
    struct strings homes = {0};

    text_format(path, sizeof path, "%s/.var/app/*", home);
    directory_match(path, &homes);
    for (size_t i = 0; i < homes.count; i++) {
        for (size_t c = 0; c < COUNT_OF(configs); c++) {
            text_format(path, sizeof path, "%s/%s/MangoHud/*.conf", homes.items[i], configs[c]);
            add_configured_folders(folders, path, homes.items[i]);
        }
    }
    strings_free(&homes);
}

void usual_folders(const char *run_folder, struct strings *folders)
{
    const char *home = system_variable("HOME");
    const char *config = system_variable("XDG_CONFIG_HOME");
    char path[PATH_SIZE];

    add_once(folders, run_folder);
    if (system_has_event_tracing())
        return; /* The rest are MangoHud's. */
    add_once(folders, home);
    text_format(path, sizeof path, "%s/.var/app/com.valvesoftware.Steam", home);
    add_once(folders, path);
    add_output_folder(folders, system_variable("MANGOHUD_CONFIG"), home);
    add_configured_folders(folders, system_variable("MANGOHUD_CONFIGFILE"), home);
    text_format(path, sizeof path, "%s%s/MangoHud/*.conf", config[0] != '\0' ? config : home,
                config[0] != '\0' ? "" : "/.config");
    add_configured_folders(folders, path, home);
    add_flatpak_folders(folders, home);
}
