#include "launch/diagnosis.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "launch/log_dir.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/usual_folders.h"

#define START_ANY_GAME "with \"frametail run -- GAME\"."

void diagnosis_add_obstacle(struct diagnosis *diagnosis, const char *key, const char *value,
                            const char *place, const char *effect, enum obstacle_reach reach)
{
    struct obstacle obstacle = {.effect = effect, .reach = reach};
    char setting[sizeof obstacle.setting];

    text_format(setting, sizeof setting, "%s=%s", key, value);
    text_clean(obstacle.setting, sizeof obstacle.setting, span_of(setting));
    text_clean(obstacle.place, sizeof obstacle.place, span_of(place));
    diagnosis->obstacles = memory_grow(diagnosis->obstacles, diagnosis->obstacle_count,
                                       &diagnosis->obstacle_capacity, sizeof obstacle);
    diagnosis->obstacles[diagnosis->obstacle_count++] = obstacle;
}

void diagnosis_advise(struct diagnosis *diagnosis, const char *format, ...)
{
    char step[sizeof diagnosis->next_step];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
    if (diagnosis->next_step[0] == '\0')
        text_clean(diagnosis->next_step, sizeof diagnosis->next_step, span_of(step));
}

static void weigh_loose_logs(struct diagnosis *diagnosis, const char *log_dir)
{
    struct strings paths = {0};
    struct file_status status;

    directory_list(log_dir, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = text_base_name(paths.items[i]);

        if ((!log_name_is_plausible(name) && !log_dir_is_own_name(name)) ||
            !file_status_of_entry(paths.items[i], &status) || status.kind != FILE_REGULAR)
            continue;
        diagnosis->loose_count++;
        diagnosis->loose_bytes += (uint64_t)status.size_bytes;
    }
    strings_free(&paths);
}

static void advise_on_starting(struct diagnosis *diagnosis)
{
    char steps[sizeof diagnosis->next_step] = "";

    if (diagnosis->steam_count == 0) {
        diagnosis_advise(diagnosis, "Start the game " START_ANY_GAME);
        return;
    }
    if (diagnosis->steam_count == 1)
        sandbox_append_steps(steps, sizeof steps, &diagnosis->steams[0]);
    else
        text_append(steps, sizeof steps,
                    "In Steam, set the launch option that \"frametail doctor\" lists for it");
    diagnosis_advise(diagnosis, "%s. Start other games " START_ANY_GAME, steps);
}

void diagnosis_make(struct diagnosis *diagnosis, const char *asked_path)
{
    struct logger_install chosen;
    char log_dir[PATH_SIZE];
    struct error error;

    logger_find(&chosen, LOGGER_AUTOMATIC, asked_path);
    *diagnosis = (struct diagnosis){
        .chosen = chosen.logger, .uses_layer = chosen.has_layer, .unlogged = unlogged_recall()};
    if (!log_dir_find(log_dir, chosen.logger, &error) || !log_dir_is_writable(log_dir, &error))
        diagnosis_advise(diagnosis, "%s", error.message);
    weigh_loose_logs(diagnosis, log_dir);
    if (!chosen.logger->traces)
        usual_folders(log_dir, &diagnosis->folders);
    for (enum steam_kind kind = 0; kind < STEAM_KIND_COUNT && !chosen.logger->traces; kind++)
        if (sandbox_steam_is_installed(kind))
            sandbox_steam_setup(kind, &diagnosis->steams[diagnosis->steam_count++]);
    for (unsigned i = 0; loggers[i] != NULL; i++) {
        if (!logger_is_for_this_system(loggers[i]))
            continue;

        struct logger_install *install = &diagnosis->installs[diagnosis->install_count++];
        if (loggers[i] == chosen.logger)
            *install = chosen;
        else
            logger_find(install, i, asked_path);
        if (loggers[i]->diagnose != NULL)
            loggers[i]->diagnose(install, diagnosis);
    }
    advise_on_starting(diagnosis);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    free(diagnosis->obstacles);
    strings_free(&diagnosis->folders);
}
