#include "launch/loggers/mangohud_settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/file.h"
#include "os/process_table.h"
#include "os/system.h"

#define SETTING_SIZE 8192

struct mangohud_program mangohud_program_of(const char *executable, char *const *arguments)
{
    struct mangohud_program program = {0};

    text_format(program.executable, sizeof program.executable, "%s", executable);
    for (size_t i = 0; arguments[i] != NULL; i++) {
        const char *name = text_base_name(arguments[i]), *backslash = strrchr(name, '\\');

        name = backslash != NULL ? backslash + 1 : name;
        if (span_ends_with(span_of(name), ".exe"))
            text_format(program.wine_name, sizeof program.wine_name, "%.*s",
                        (int)(strlen(name) - strlen(".exe")), name);
    }
    return program;
}

void mangohud_settings_folder(char path[PATH_SIZE])
{
    system_user_folder(USER_SETTINGS, path);
    text_append(path, PATH_SIZE, "/MangoHud");
}

bool mangohud_reads_a_file(void)
{
    struct strings settings = {0};

    mangohud_read_variable(&settings);

    const bool reads = settings.count == 0 || mangohud_setting_is_on(&settings, "read_cfg");
    strings_free(&settings);
    return reads;
}

bool mangohud_find_settings(const struct mangohud_program *program, char path[PATH_SIZE])
{
    const char *name = text_base_name(program->executable);
    char folder[PATH_SIZE];

    text_format(path, PATH_SIZE, "%s", system_variable("MANGOHUD_CONFIGFILE"));
    if (path[0] != '\0')
        return false;
    mangohud_settings_folder(folder);
    text_format(path, PATH_SIZE, "%s/wine-%s.conf", folder, program->wine_name);
    if (program->wine_name[0] != '\0' && file_is(path, FILE_REGULAR))
        return true;
    text_format(path, PATH_SIZE, "%.*sMangoHud.conf", (int)(name - program->executable),
                program->executable);
    if (name[0] != '\0' && file_is(path, FILE_REGULAR))
        return true;
    text_format(path, PATH_SIZE, "%s/%s.conf", folder, name);
    if (name[0] != '\0' && file_is(path, FILE_REGULAR))
        return true;
    if (program->has_system_file)
        text_format(path, PATH_SIZE, MANGOHUD_SYSTEM_FILE);
    else
        text_format(path, PATH_SIZE, "%s/MangoHud.conf", folder);
    return false;
}

bool mangohud_overlay_shares(const char *variable)
{
    char ours[PATH_SIZE];
    bool is_shared = false;

    if (system_variable(variable)[0] == '\0')
        return false;
    text_format(ours, sizeof ours, "%s=%s", variable, system_variable(variable));

    const struct process_table table = process_table_of_all();
    for (size_t i = 0; i < table.count && !is_shared; i++) {
        struct strings variables = {0};

        if (strcmp(table.rows[i].name, "mangoapp") == 0)
            process_environment(table.rows[i].pid, &variables);
        is_shared = strings_find(&variables, ours) < variables.count;
        strings_free(&variables);
    }
    free(table.rows);
    return is_shared;
}

/* A key without a value is set to 1. */
static void add_setting(struct strings *settings, const char *text)
{
    const char *equals = strchr(text, '=');
    const struct span key = span_trim((struct span){text, strcspn(text, "=")});
    const struct span value = span_trim(span_of(equals != NULL ? equals + 1 : "1"));
    char setting[SETTING_SIZE];

    text_format(setting, sizeof setting, "%.*s=%.*s", (int)key.length, key.text, (int)value.length,
                value.text);
    if (key.length > 0)
        strings_add(settings, setting);
}

void mangohud_read_file(const char *path, struct strings *settings)
{
    FILE *file = file_is(path, FILE_REGULAR) ? file_stream(file_open(path), "r") : NULL;
    char line[SETTING_SIZE];

    if (file == NULL)
        return;
    while (fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "#\r\n")] = '\0';
        add_setting(settings, line);
    }
    fclose(file);
}

/* Commas, colons and semicolons divide the settings, unless a backslash stands before them. */
void mangohud_read_variable(struct strings *settings)
{
    char text[SETTING_SIZE];

    for (const char *rest = system_variable("MANGOHUD_CONFIG"); *rest != '\0';) {
        size_t length = 0;

        for (; *rest != '\0' && strchr(",:;\n", *rest) == NULL; rest++) {
            rest += rest[0] == '\\' && rest[1] != '\0' && strchr(",:;=", rest[1]) != NULL;
            if (length < sizeof text - 1)
                text[length++] = *rest;
        }
        text[length] = '\0';
        add_setting(settings, text);
        rest += *rest != '\0';
    }
}

const char *mangohud_setting(const struct strings *settings, const char *key)
{
    const size_t length = strlen(key);

    for (size_t i = settings->count; i-- > 0;)
        if (strncmp(settings->items[i], key, length) == 0 && settings->items[i][length] == '=')
            return settings->items[i] + length + 1;
    return NULL;
}

bool mangohud_setting_is_on(const struct strings *settings, const char *key)
{
    const char *value = mangohud_setting(settings, key);

    return value != NULL && strcmp(value, "0") != 0;
}
