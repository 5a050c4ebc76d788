#include "session/guidance.h"

#include "launch/diagnosis.h"
#include "launch/log_dir.h"
#include "os/process_table.h"

void guidance_diagnose(struct guidance *guidance)
{
    struct diagnosis found;
    struct sentence line = {""};

    if (guidance->has_diagnosis)
        return;
    guidance->has_diagnosis = true;
    diagnosis_make(&found, NULL);
    for (size_t i = 0; i < found.install_count; i++)
        strings_add(&guidance->loggers, found.installs[i].summary);
    if (found.unlogged.date_s != 0) {
        SAY(line, "The last game was started without logging: %s", found.unlogged.reason);
        strings_add(&guidance->loggers, line.text);
    }
    text_clean(guidance->next_step.text, sizeof guidance->next_step.text, span_of(found.next_step));
    diagnosis_free(&found);
}

/* The command comes before the name, which may be long, so that a narrow line keeps it. */
static struct sentence advise_on(const struct game_search *search)
{
    struct sentence advice = {"A game has no log. "}, clean;
    struct strings variables = {0};
    struct steam_setup setup;

    process_environment(search->pid, &variables);
    if (strings_has_start(&variables, "SteamGameId=")) {
        sandbox_steam_setup(sandbox_of_environment(&variables), &setup);
        sandbox_append_steps(advice.text, sizeof advice.text, &setup);
    } else {
        SAY(advice, "Restart it with \"frametail run -- GAME\"");
    }
    strings_free(&variables);
    SAY(advice, " to log %s.", search->name);
    text_clean(clean.text, sizeof clean.text, span_of(advice.text));
    return clean;
}

static bool is_not_launched(int32_t pid)
{
    char log_dir[PATH_SIZE];

    log_dir_path(log_dir);
    return !log_dir_has_started(log_dir, pid) && !log_dir_has_started(SANDBOX_LOG_FOLDER, pid);
}

void guidance_search(struct guidance *guidance, bool is_idle, int64_t now_ns)
{
    const struct game_search *search = &guidance->search;

    if (is_idle)
        game_search_tick(&guidance->search, is_not_launched, now_ns);
    else
        game_search_stop(&guidance->search);
    if (search->pid == 0)
        guidance->unlogged_game = (struct sentence){""};
    else if (search->looked_ns == now_ns)
        guidance->unlogged_game = advise_on(search);
}

void guidance_put(const struct guidance *guidance, struct input_status *status)
{
    if (guidance->has_diagnosis) {
        status->loggers = &guidance->loggers;
        status->next_step = guidance->next_step.text;
    }
    if (guidance->unlogged_game.text[0] != '\0')
        status->unlogged_game = guidance->unlogged_game.text;
}

void guidance_free(struct guidance *guidance)
{
    strings_free(&guidance->loggers);
    game_search_stop(&guidance->search);
}
