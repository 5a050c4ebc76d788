/* frametail doctor: what can log frames here, and what is in the way. */
#include "cmd/commands.h"
#include "launch/diagnosis.h"
#include "os/file.h"
#include "os/trace.h"
#include "output/export/json.h"
#include "output/format.h"

static json_t *logger_as_json(const struct logger_install *install)
{
    return json_pack(
        "{s:s, s:b, s:o, s:o, s:o}", "name", install->logger->name, "installed",
        install->path[0] != '\0' || install->is_built_in, "path", to_json_text(install->path),
        "version", to_json_text(install->version), "logs_live",
        install->timing == LOG_TIMING_UNKNOWN ? json_null()
                                              : json_boolean(install->timing == LOG_TIMING_LIVE));
}

static json_t *unlogged_as_json(const struct unlogged_launch *launch)
{
    if (launch->date_s == 0)
        return json_null();
    return json_pack("{s:o, s:o}", "started", to_json_date(launch->date_s), "reason",
                     to_json_text(launch->reason));
}

static void print_json(const struct diagnosis *found)
{
    json_t *installs = json_array(), *obstacles = json_array(), *folders = json_array();

    for (size_t i = 0; i < found->install_count; i++)
        json_array_append_new(installs, logger_as_json(&found->installs[i]));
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
    json_print(stdout,
               json_pack("{s:i, s:o, s:s, s:b, s:o*, s:b, s:o, s:o, s:{s:I, s:I}, s:o, s:o}",
                         "schema", JSON_SCHEMA, "loggers", installs, "run_uses",
                         found->chosen->name, "run_uses_layer", found->uses_layer, "may_trace",
                         found->chosen->traces ? json_boolean(trace_is_allowed()) : NULL,
                         "gamescope", found->is_under_gamescope, "obstacles", obstacles, "folders",
                         folders, "loose_logs", "count", (json_int_t)found->loose_count, "bytes",
                         (json_int_t)found->loose_bytes, "unlogged_launch",
                         unlogged_as_json(&found->unlogged), "next_step",
                         to_json_text(found->next_step)),
               JSON_INDENTED);
}

/* What matters only where a logger is loaded into the game. */
static void print_settings(const struct diagnosis *found)
{
    char folder[PATH_SIZE];

    printf("  \"frametail run\" uses %s%s.\n", found->chosen->title,
           found->uses_layer ? " for OpenGL, and its own layer for Vulkan" : "");
    if (found->is_under_gamescope)
        puts(
            "  gamescope runs this session. Its overlay is mangoapp, which logs as MangoHud does.");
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
}

static void print_text(const struct diagnosis *found)
{
    puts("Loggers");
    for (size_t i = 0; i < found->install_count; i++)
        printf("  %s\n", found->installs[i].summary);
    if (found->chosen->traces)
        printf("\nRights\n  This user %s trace frames.\n", trace_is_allowed() ? "may" : "may not");
    else
        print_settings(found);
    if (found->loose_count > 0)
        printf(
            "\nLoose logs\n  %s in %s file%s straight in the log folder. They are never removed.\n",
            format_bytes(found->loose_bytes).text, format_count(found->loose_count).text,
            text_plural(found->loose_count));
    if (found->unlogged.date_s != 0)
        printf("\nThe last game was started without logging (%s)\n  %s\n",
               format_date(found->unlogged.date_s, "%Y-%m-%d %H:%M").text, found->unlogged.reason);
    printf("\nNext step\n  %s\n", found->next_step);
}

static enum status run(const struct common_options *common, void *own)
{
    struct diagnosis found;

    (void)own;
    if (common->operand_count > 0)
        return command_misused(&command_doctor, "doctor takes no source");
    diagnosis_make(&found, common->launch.presentmon_path);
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
    .survives_config_mistakes = true,
    .common_options = {options_json, options_presentmon},
    .run = run,
};
