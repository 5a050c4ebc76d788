/* frametail doctor: what can log frames here, and what is in the way. */
#include <string.h>

#include "cmd/commands.h"
#include "launch/diagnosis.h"
#include "launch/loggers/presentmon_install.h"
#include "os/file.h"
#include "os/trace.h"
#include "output/export/json.h"

static json_t *logger_as_json(enum logger_kind kind, const char *path, const char *version,
                              bool logs_live)
{
    return json_pack(
        "{s:s, s:b, s:o, s:o, s:o}", "name", logger_name(kind), "installed", path[0] != '\0',
        "path", to_json_text(path), "version", to_json_text(version), "logs_live",
        path[0] == '\0' || (kind == LOGGER_MANGOHUD && version == NULL) ? json_null()
                                                                        : json_boolean(logs_live));
}

static void print_json(const struct diagnosis *found)
{
    json_t *obstacles = json_array(), *folders = json_array();
    char mangohud[32];

    mangohud_describe(&found->mangohud, mangohud, sizeof mangohud);
    for (size_t i = 0; i < found->obstacle_count; i++) {
        const struct obstacle *obstacle = &found->obstacles[i];

        json_array_append_new(
            obstacles, json_pack("{s:o, s:o, s:s, s:b}", "setting", to_json_text(obstacle->setting),
                                 "place", to_json_text(obstacle->place), "effect", obstacle->effect,
                                 "affects_run", obstacle->reach != OBSTACLE_NOT_FOR_RUN));
    }
    for (size_t i = 0; i < found->folders.count; i++)
        json_array_append_new(folders,
                              json_pack("{s:o, s:b}", "path", to_json_text(found->folders.items[i]),
                                        "exists", file_is(found->folders.items[i], FILE_FOLDER)));

    const char *space = strchr(mangohud, ' ');
    json_print(
        stdout,
        json_pack("{s:i, s:[o, o], s:s, s:b, s:o, s:o, s:o}", "schema", JSON_SCHEMA, "loggers",
                  logger_as_json(LOGGER_MANGOHUD, found->mangohud.launcher,
                                 space != NULL ? space + 1 : NULL,
                                 mangohud_logs_live(&found->mangohud)),
                  logger_as_json(LOGGER_MESA, found->mesa_layer, NULL, true), "run_uses",
                  logger_name(found->chosen), "gamescope", found->is_under_gamescope, "obstacles",
                  obstacles, "folders", folders, "next_step", to_json_text(found->next_step)),
        JSON_INDENTED);
}

static void print_loggers(const struct diagnosis *found)
{
    const struct mangohud_install *install = &found->mangohud;
    char mangohud[32];

    mangohud_describe(install, mangohud, sizeof mangohud);
    printf("Loggers\n  %s: %s\n", mangohud,
           install->launcher[0] == '\0' ? "not on the PATH"
           : install->version == 0      ? "its version is unknown, so it may not log live"
           : mangohud_logs_live(install)
               ? "logs live"
               : "writes only when logging stops; 0.6.9 and later log live");
    printf("  Mesa's overlay layer: %s\n",
           found->mesa_layer[0] != '\0' ? "logs live" : "not installed");
    printf("  \"frametail run\" uses %s.\n",
           found->chosen == LOGGER_MANGOHUD ? "MangoHud" : "Mesa");
    if (found->is_under_gamescope)
        puts(
            "  gamescope runs this session. Its overlay is mangoapp, which logs as MangoHud does.");
}

static void print_text(const struct diagnosis *found)
{
    char folder[PATH_SIZE];

    print_loggers(found);
    printf("\nSettings in the way\n%s", found->obstacle_count == 0 ? "  none\n" : "");
    for (size_t i = 0; i < found->obstacle_count; i++) {
        const struct obstacle *obstacle = &found->obstacles[i];

        printf("  %s in %s\n    %s%s\n", obstacle->setting, obstacle->place, obstacle->effect,
               obstacle->reach == OBSTACLE_NOT_FOR_RUN ? ", except under \"frametail run\"" : "");
    }
    puts("\nFolders that \"frametail\" watches");
    for (size_t i = 0; i < found->folders.count; i++) {
        text_clean(folder, sizeof folder, span_of(found->folders.items[i]));
        printf("  %s%s\n", folder,
               file_is(found->folders.items[i], FILE_FOLDER) ? "" : " (does not exist)");
    }
    printf("\nNext step\n  %s\n", found->next_step);
}

static json_t *presentmon_as_json(const struct presentmon_install *install, const char *next_step)
{
    const bool is_found = install != NULL;

    return json_pack("{s:i, s:[{s:s, s:b, s:o, s:o, s:o}], s:s, s:b, s:b, s:[], s:[], s:o}",
                     "schema", JSON_SCHEMA, "loggers", "name", "presentmon", "installed", is_found,
                     "path", to_json_text(is_found ? install->path : NULL), "version",
                     to_json_text(is_found ? install->version : NULL), "logs_live",
                     is_found ? json_true() : json_null(), "run_uses", "presentmon", "may_trace",
                     trace_is_allowed(), "gamescope", false, "obstacles", "folders", "next_step",
                     to_json_text(next_step));
}

static void examine_presentmon(const struct common_options *common)
{
    struct presentmon_install install;
    struct error error;
    const bool is_found = presentmon_find(&install, common->presentmon_path, &error);
    const char *next_step = !is_found            ? error.message
                            : trace_is_allowed() ? "Run \"frametail\", and start a game."
                                                 : PRESENTMON_RIGHTS_ADVICE;

    if (common->session.json) {
        json_print(stdout, presentmon_as_json(is_found ? &install : NULL, next_step),
                   JSON_INDENTED);
        return;
    }
    if (is_found)
        printf("Loggers\n  PresentMon %s: %s\n", install.version, install.path);
    else
        puts("Loggers\n  PresentMon: not found");
    printf("\nRights\n  This user %s trace frames.\n\nNext step\n  %s\n",
           trace_is_allowed() ? "may" : "may not", next_step);
}

static enum status run(const struct common_options *common, void *own)
{
    struct diagnosis found;

    (void)own;
    if (common->operand_count > 0)
        return command_misused(&command_doctor, "doctor takes no source");
    if (system_has_event_tracing()) {
        examine_presentmon(common);
        return STATUS_OK;
    }
    diagnosis_make(&found);
    if (common->session.json)
        print_json(&found);
    else
        print_text(&found);
    diagnosis_free(&found);
    return STATUS_OK;
}

const struct command command_doctor = {
    .name = "doctor",
    .synopsis = "",
    .summary = "say what can log frames here, and what is in the way",
    .common_options = {options_json, options_presentmon},
    .run = run,
};
