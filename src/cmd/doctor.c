/* frametail doctor: what can log frames here, and what is in the way. */
#include "cmd/commands.h"
#include "launch/diagnosis.h"
#include "os/file.h"
#include "os/trace.h"
#include "output/export/json.h"
#include "output/format.h"
#include "output/page.h"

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

static json_t *steams_as_json(const struct diagnosis *found)
{
    json_t *steams = json_array();

    for (const struct steam_setup *at = found->steams; at < found->steams + found->steam_count;
         at++)
        json_array_append_new(steams,
                              json_pack("{s:s, s:o, s:o, s:o}", "kind", steam_info[at->kind].name,
                                        "launch_option", to_json_text(at->launch_option), "copy_to",
                                        to_json_text(at->copy), "copy_command",
                                        to_json_text(at->copy_command)));
    return steams;
}

static void print_json(const struct diagnosis *found)
{
    json_t *installs = json_array(), *obstacles = json_array(), *folders = json_array();
    const char *sandbox =
        sandbox_around_us() != STEAM_NATIVE ? steam_info[sandbox_around_us()].name : NULL;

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
    json_print(
        stdout,
        json_pack("{s:i, s:o, s:s, s:b, s:o*, s:b, s:s?, s:o, s:o, s:o, s:{s:I, s:I}, s:o, s:o}",
                  "schema", JSON_SCHEMA, "loggers", installs, "run_uses", found->chosen->name,
                  "run_uses_layer", found->uses_layer, "may_trace",
                  found->chosen->traces ? json_boolean(trace_is_allowed()) : NULL, "gamescope",
                  found->is_under_gamescope, "sandbox", sandbox, "steams", steams_as_json(found),
                  "obstacles", obstacles, "folders", folders, "loose_logs", "count",
                  (json_int_t)found->loose_count, "bytes", (json_int_t)found->loose_bytes,
                  "unlogged_launch", unlogged_as_json(&found->unlogged), "next_step",
                  to_json_text(found->next_step)),
        JSON_INDENTED);
}

/* On a line of its own, however long, so that it can be pasted. */
static void print_command(const char *command)
{
    char clean[STEAM_COMMAND_SIZE];

    text_clean(clean, sizeof clean, span_of(command));
    printf("    %s\n", clean);
}

static void print_steam(const struct steam_setup *setup)
{
    printf("\n%s\n", steam_info[setup->kind].title);
    if (setup->kind != STEAM_NATIVE && setup->kind == sandbox_around_us())
        puts("  This runs inside its sandbox, so all of this is as its games see it.");
    if (setup->copy_command[0] != '\0') {
        puts("  It cannot see this machine's programs. Copy frametail into its home:");
        print_command(setup->copy_command);
    } else if (setup->copy[0] != '\0') {
        puts("  It cannot see this machine's programs or libraries. Build the static\n"
             "  frametail with \"./bootstrap package static\", and copy that to:");
        print_command(setup->copy);
    }
    puts("  Launch option:");
    print_command(setup->launch_option);
}

/* What matters only where a logger is loaded into the game. */
static void print_settings(const struct diagnosis *found)
{
    char folder[PATH_SIZE];

    printf("  \"frametail run\" uses %s%s.\n", found->chosen->title,
           found->uses_layer ? " for OpenGL, and its own layer for Vulkan" : "");
    if (found->is_under_gamescope)
        puts("  gamescope runs this session. Its overlay, mangoapp, logs as MangoHud does.");
    for (size_t i = 0; i < found->steam_count; i++)
        print_steam(&found->steams[i]);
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

/* Lines end at blanks that are not inside a quoted command. */
static void print_wrapped(const char *text)
{
    size_t column = 0;

    while (*text != '\0') {
        size_t length = 0;

        for (bool is_quoted = false; text[length] != '\0' && (is_quoted || text[length] != ' ');
             length++)
            is_quoted ^= text[length] == '"';
        if (column > 0 && column + 1 + length > PAGE_COLUMNS) {
            putchar('\n');
            column = 0;
        }
        column += (size_t)printf("%s%.*s", column == 0 ? "  " : " ", (int)length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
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
    puts("\nNext step");
    print_wrapped(found->next_step);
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
