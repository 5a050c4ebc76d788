#include "launch/game.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/log_dir.h"
#include "os/debug_log.h"
#include "os/file.h"

#define LOOK_EVERY_NS NS_PER_S
#define IDLE_CPU_NS (30 * NS_PER_MS) /* between two looks */
/* Frames may be read so long after the process that wrote them has ended. */
#define LAG_NS (500 * NS_PER_MS)

static bool refuse(const char *program, struct error *error)
{
    error_about(error, "cannot be started");
    return error_about(error, program);
}

bool game_find(const char *command, char path[PATH_SIZE], struct error *error)
{
    return process_resolve_command(command, path, error) || refuse(command, error);
}

static bool is_windows_program(const char *word)
{
    return span_ends_with(span_of(word), ".exe");
}

static bool is_program(const char *word)
{
    char path[PATH_SIZE];
    struct error error;

    return (is_windows_program(word) && file_is(word, FILE_REGULAR)) ||
           process_resolve_command(word, path, &error);
}

/* Such a program draws nothing, and starts the one that follows its own options. */
static bool is_wrapper(const char *word)
{
    static const char *const names[] = {"env",
                                        "exec",
                                        "nice",
                                        "ionice",
                                        "chrt",
                                        "taskset",
                                        "nohup",
                                        "setsid",
                                        "stdbuf",
                                        "time",
                                        "timeout",
                                        "sh",
                                        "bash",
                                        "bwrap",
                                        "firejail",
                                        "xvfb-run",
                                        "mangohud",
                                        "gamescope",
                                        "prime-run",
                                        "primusrun",
                                        "gamemoderun",
                                        "obs-gamecapture",
                                        "optirun",
                                        "switcherooctl",
                                        "steam-run",
                                        "systemd-inhibit",
                                        "game-performance"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(text_base_name(word), names[i]) == 0)
            return true;
    return false;
}

const char *game_in_command(char *const *command)
{
    const char *name = command[0];

    for (size_t i = 1; command[i] != NULL; i++) {
        const bool follows_wrapper =
            is_wrapper(name) || (strcmp(command[i - 1], "--") == 0 && !is_windows_program(name));

        if ((follows_wrapper || is_windows_program(command[i])) && is_program(command[i]))
            name = command[i];
    }
    return name;
}

bool game_start(struct game *game, char *const *arguments, const char *folder, bool is_tied,
                struct error *error)
{
    char output_path[PATH_SIZE];

    *game = (struct game){.folder = folder};
    text_join_path(output_path, sizeof output_path, folder, GAME_OUTPUT_NAME);
    if (!process_group_start(&game->processes, arguments, output_path, is_tied, error))
        return refuse(arguments[0], error);
    debug_log("game: started %s as process %" PRId64, arguments[0], game->processes.pid);
    return true;
}

void game_become(char *const *arguments, struct error *error)
{
    debug_log("game: going on as %s", arguments[0]);
    process_become(arguments, error);
    refuse(arguments[0], error);
}

void game_add_frames(struct game *game, int64_t now_ns)
{
    struct game_outcome *outcome = &game->outcome;

    if (outcome->first_frame_ns == 0)
        outcome->first_frame_ns = now_ns;
    outcome->last_frame_ns = now_ns;
    game->has_ended_with_frames &= now_ns <= game->ended_ns + LAG_NS;
    if (!outcome->failure_is_certain && now_ns > outcome->failure_ns + LAG_NS)
        outcome->failure_ns = 0;
}

/* Whether the frames had already stopped with a process that exited with 0. */
static bool game_has_ended_well(const struct game_outcome *outcome, struct process_end end,
                                int64_t now_ns)
{
    const bool saw_frames_flow = outcome->first_frame_ns + LAG_NS < outcome->clean_end_ns;
    const bool is_late_service = end.is_detached && now_ns > outcome->last_frame_ns + LAG_NS;

    return outcome->first_frame_ns > 0 && outcome->clean_end_ns > 0 &&
           outcome->clean_end_ns + LAG_NS >= outcome->last_frame_ns &&
           (saw_frames_flow || is_late_service);
}

static void add_end(struct game_outcome *outcome, struct process_end end, int64_t now_ns)
{
    const bool is_crash = end.signal != 0 && !process_signal_is_request(end.signal);
    const bool is_certain = end.is_first || (is_crash && !end.is_detached);

    if (end.exit_status == 0 && end.signal == 0) {
        outcome->clean_end_ns = now_ns;
        return;
    }
    if (outcome->failure_is_certain ||
        (!is_certain && (outcome->failure_ns > 0 || game_has_ended_well(outcome, end, now_ns))))
        return;
    outcome->failure = end;
    outcome->failure_ns = now_ns;
    outcome->failure_is_certain = is_certain;
}

bool game_end_is_clean(struct process_end end, struct error *error)
{
    if (end.signal != 0)
        return error_set(error, "the game crashed or was killed (%s)",
                         process_signal_name(end.signal));
    return end.exit_status == 0 ||
           error_set(error, "the game exited with status %d", end.exit_status);
}

bool game_is_well(const struct game *game, int64_t now_ns, struct error *error)
{
    const struct game_outcome *outcome = &game->outcome;
    const bool frames_have_stopped =
        game->is_over || (outcome->last_frame_ns > 0 && now_ns > outcome->failure_ns + 2 * LAG_NS);

    if (outcome->failure_ns == 0 || !(outcome->failure_is_certain || frames_have_stopped))
        return true;
    return game_end_is_clean(outcome->failure, error);
}

/*
 * A service such as wineserver may stay long after the game. A game in a session of its own differs
 * from one: it has yet to give frames, gives them, has its log open, or is busy loading.
 */
static bool only_services_remain(struct game *game, int64_t now_ns)
{
    if (game->outcome.last_frame_ns == 0 || now_ns - game->looked_ns < LOOK_EVERY_NS ||
        !process_group_has_only_detached(&game->processes))
        return false;

    bool is_idle = game->outcome.last_frame_ns < game->looked_ns;
    struct process_table table = process_group_table(&game->processes);
    int64_t cpu_ns = 0;

    for (size_t i = 0; i < table.count; i++) {
        cpu_ns += table.rows[i].cpu_ns;
        is_idle = is_idle && !log_dir_is_logged_to_by(game->folder, table.rows[i].pid);
    }
    free(table.rows);
    is_idle = is_idle && cpu_ns - game->looked_cpu_ns < IDLE_CPU_NS;
    game->looked_ns = now_ns;
    game->looked_cpu_ns = cpu_ns;
    return is_idle;
}

bool game_poll(struct game *game, int64_t now_ns)
{
    bool has_news = false;

    for (struct process_end end; process_group_next_end(&game->processes, &end);) {
        debug_log("game: %s process ended with status %d and signal %d",
                  end.is_first ? "its first" : "a later", end.exit_status, end.signal);
        add_end(&game->outcome, end, now_ns);
        if (!game->has_ended_with_frames)
            game->ended_ns = now_ns;
        game->has_ended_with_frames |= end.is_first && game->outcome.first_frame_ns > 0 &&
                                       game->outcome.first_frame_ns + LAG_NS < now_ns;
        has_news = true;
    }
    game->is_over = game->is_over || game->processes.is_over || only_services_remain(game, now_ns);
    return has_news;
}

void game_end(struct game *game)
{
    debug_log("game: ending it");
    process_group_end(&game->processes);
}

void game_close(struct game *game)
{
    process_group_close(&game->processes);
}
